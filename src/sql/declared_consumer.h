#pragma once

#include "base/text.h"

namespace hivemend {

/// A reader of tables that has no SQL to show for it, from hivemend.toml.
struct DeclaredConsumer {
  std::string name;
  Strings tables;  ///< As `check` takes them.
  std::string engine;
};

}  // namespace hivemend
