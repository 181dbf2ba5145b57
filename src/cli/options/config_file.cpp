#include "cli/options/config_file.h"

#include <toml++/toml.h>

#include "base/wording.h"
#include "host/local_file.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

std::unexpected<Error> At(const toml::node& node, const std::string& message) {
  return Invalid("line {}: {}", node.source().begin.line, message);
}

Result<Strings> ValuesOf(const toml::node& node) {
  if (const auto* text = node.as_string()) return Strings{text->get()};
  if (const auto* number = node.as_integer()) return Strings{std::to_string(number->get())};
  if (const auto* number = node.as_floating_point()) return Strings{fmt::to_string(number->get())};
  if (const auto* flag = node.as_boolean()) return Strings{flag->get() ? "true" : "false"};
  if (!node.is_array())
    return At(node,
              "expected text, a number, true, false or a list; the sections are [conf], [[ignore]], [[consumer]] and "
              "[[team]]");
  Strings values;
  for (const toml::node& item : *node.as_array()) {
    HM_ASSIGN(const Strings more, ValuesOf(item));
    values.append_range(more);
  }
  return values;
}

/// Unquoted, a key such as fs.defaultFS is a nest of tables to TOML.
Status ReadSettings(const toml::node& node, const std::string& key, const std::string& path,
                    std::vector<Setting>& settings) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, child] : *table) {
      HM_TRY(ReadSettings(child, fmt::format("{}{}{}", key, key.empty() ? "" : ".", name.str()), path, settings));
    }
    return {};
  }
  HM_ASSIGN(const Strings values, ValuesOf(node));
  settings.push_back({key, Join(values, ","), path});
  return {};
}

Result<Ignore> ReadIgnore(const toml::node& node) {
  if (!node.is_table()) return At(node, "each ignore is an [[ignore]] section");
  Ignore ignore;
  for (const auto& [key, child] : *node.as_table()) {
    HM_ASSIGN(const Strings values, ValuesOf(child));
    if (key == "table") {
      ignore.tables = values;
    } else if (key == "path") {
      ignore.paths = values;
    } else if (key == "rule") {
      ignore.rules = values;
    } else if (key == "reason") {
      ignore.reason = Trim(Join(values, " "));
    } else {
      return At(child, NoSuch("key of [[ignore]]", key.str(), {"table", "path", "rule", "reason"}));
    }
  }
  for (const std::string& rule : ignore.rules) {
    if (const Result<const Rule*> found = FindRule(rule); !found) return At(node, found.error().message);
  }
  if (ignore.tables.empty() && ignore.paths.empty()) return At(node, "an [[ignore]] needs a table or a path");
  if (ignore.reason.empty()) return At(node, "an [[ignore]] needs a reason, for whoever reads it next");
  return ignore;
}

Result<DeclaredConsumer> ReadConsumer(const toml::node& node) {
  if (!node.is_table()) return At(node, "each consumer is a [[consumer]] section");
  DeclaredConsumer consumer;
  for (const auto& [key, child] : *node.as_table()) {
    HM_ASSIGN(const Strings values, ValuesOf(child));
    if (key == "name") {
      consumer.name = Trim(Join(values, " "));
    } else if (key == "table" || key == "tables") {
      consumer.tables = values;
    } else if (key == "engine") {
      const Result<EngineProfile> engine = FindEngine(Join(values, ","));
      if (!engine) return At(child, engine.error().message);
      consumer.engine = engine->name;
    } else {
      return At(child, NoSuch("key of [[consumer]]", key.str(), {"name", "table", "engine"}));
    }
  }
  if (consumer.name.empty() || consumer.tables.empty()) return At(node, "a [[consumer]] needs a name and a table");
  return consumer;
}

Result<Team> ReadTeam(const toml::node& node) {
  if (!node.is_table()) return At(node, "each team is a [[team]] section");
  Team team;
  for (const auto& [key, child] : *node.as_table()) {
    HM_ASSIGN(const Strings values, ValuesOf(child));
    if (key == "name") {
      team.name = Trim(Join(values, " "));
    } else if (key == "table" || key == "tables") {
      team.tables = values;
    } else {
      return At(child, NoSuch("key of [[team]]", key.str(), {"name", "table"}));
    }
  }
  if (team.name.empty() || team.tables.empty()) return At(node, "a [[team]] needs a name and a table");
  return team;
}

template <typename Section>
Status ReadSections(const toml::node& node, std::string_view name, Result<Section> (*read)(const toml::node&),
                    std::vector<Section>& sections) {
  if (!node.is_array()) return At(node, fmt::format("write [[{}]], with two brackets", name));
  for (const toml::node& item : *node.as_array()) {
    HM_ASSIGN(sections.emplace_back(), read(item));
  }
  return {};
}

Result<ConfigFile> Interpret(const toml::table& document, const std::string& path) {
  ConfigFile config;
  for (const auto& [key, node] : document) {
    const std::string name = ReplaceAll(key.str(), "_", "-");
    if (name == "conf" && node.is_table()) {
      HM_TRY(ReadSettings(node, "", path, config.settings));
    } else if (name == "ignore") {
      HM_TRY(ReadSections(node, name, ReadIgnore, config.ignores));
    } else if (name == "team") {
      HM_TRY(ReadSections(node, name, ReadTeam, config.teams));
    } else if (name == "consumer") {
      HM_TRY(ReadSections(node, name, ReadConsumer, config.consumers));
    } else {
      HM_ASSIGN(Strings values, ValuesOf(node));
      config.options.push_back({name, std::move(values)});
    }
  }
  return config;
}

}  // namespace

Result<ConfigFile> ConfigFile::Read(const std::string& path) {
  HM_ASSIGN(const std::string text, ReadTextFile(path));
  try {
    Result<ConfigFile> config = Interpret(toml::parse(text), path);
    if (!config) return Within(path, config.error());
    return config;
  } catch (const toml::parse_error& error) {
    return Invalid("{}: line {}: {}", path, error.source().begin.line, error.description());
  }
}

}  // namespace hivemend
