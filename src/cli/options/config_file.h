#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "model/overview.h"
#include "rules/ignores.h"
#include "site/settings.h"
#include "sql/declared_consumer.h"

namespace hivemend {

/// What hivemend.toml holds.
struct ConfigFile {
  struct Option {
    std::string name;  ///< As on the command line, without its dashes.
    Strings values;
  };

  std::vector<Option> options;
  std::vector<Setting> settings;
  std::vector<Ignore> ignores;
  std::vector<DeclaredConsumer> consumers;
  std::vector<Team> teams;

  static Result<ConfigFile> Read(const std::string& path);
};

}  // namespace hivemend
