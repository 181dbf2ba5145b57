#include "cli/request.h"

#include <filesystem>

#include "model/location.h"

namespace hivemend {
namespace {

constexpr auto kQuestionLists = std::to_array<std::pair<const char*, Strings Arguments::*>>({
    {"tables", &Arguments::subjects},
    {"engine", &Arguments::engines},
    {"set", &Arguments::switches},
    {"partition", &Arguments::partitions},
    {"rule", &Arguments::rules},
    {"skip-rule", &Arguments::skipped_rules},
});

constexpr auto kPlaceLists = std::to_array<std::pair<const char*, Strings Arguments::*>>({
    {"conf-dir", &Arguments::conf_directories},
    {"sql-dir", &Arguments::sql_directories},
});

/// What names nothing on this host stays as it is.
std::string FromAnywhere(const std::string& path) {
  std::error_code failed;
  return std::filesystem::exists(path, failed) ? std::filesystem::absolute(path, failed).string()
                                               : WithoutCredentials(path);
}

std::string MappingFromAnywhere(const std::string& mapping) {
  for (std::size_t equals = mapping.find('='); equals != std::string::npos; equals = mapping.find('=', equals + 1)) {
    if (std::error_code failed; std::filesystem::is_directory(mapping.substr(equals + 1), failed))
      return WithoutCredentials(mapping.substr(0, equals + 1)) + FromAnywhere(mapping.substr(equals + 1));
  }
  return WithoutCredentials(mapping);
}

Strings EachAs(Strings texts, std::string (*change)(const std::string&)) {
  for (std::string& text : texts) text = change(text);
  return texts;
}

}  // namespace

Json QuestionOf(const Arguments& arguments) {
  Json::Array consumers;
  for (const DeclaredConsumer& each : arguments.consumers)
    consumers.emplace_back(Json::Object{{"name", each.name}, {"tables", each.tables}, {"engine", each.engine}});
  Json question = Json::Object{{"depth", arguments.depth.empty() ? "footers" : arguments.depth},
                               {"sample", arguments.sample},
                               {"samples", arguments.samples},
                               {"split-above", arguments.split_above},
                               {"consumers", std::move(consumers)}};
  for (const auto& [name, list] : kQuestionLists) question.Set(name, arguments.*list);
  return question;
}

void ApplyQuestion(const Json& question, Arguments& arguments) {
  for (const auto& [name, list] : kQuestionLists) arguments.*list = question[name].AsStrings();
  arguments.depth = question["depth"].AsString();
  arguments.sample = static_cast<std::size_t>(question["sample"].AsInteger());
  arguments.samples = question["samples"].AsBool();
  arguments.split_above = static_cast<std::size_t>(question["split-above"].AsInteger());
  arguments.consumers.clear();
  for (const Json& each : question["consumers"].Items())
    arguments.consumers.push_back({each["name"].AsString(), each["tables"].AsStrings(), each["engine"].AsString()});
}

Json PlacesOf(const Arguments& arguments) {
  Json places = Json::Object{{"metastore", FromAnywhere(arguments.metastore)},
                             {"map", EachAs(arguments.mappings, MappingFromAnywhere)},
                             {"conf", arguments.conf}};
  for (const auto& [name, list] : kPlaceLists) places.Set(name, EachAs(arguments.*list, FromAnywhere));
  return places;
}

void ApplyPlaces(const Json& places, Arguments& arguments) {
  if (arguments.metastore.empty()) arguments.metastore = places["metastore"].AsString();
  if (arguments.mappings.empty()) arguments.mappings = places["map"].AsStrings();
  for (const auto& [name, list] : kPlaceLists) {
    if ((arguments.*list).empty()) arguments.*list = places[name].AsStrings();
  }
  if (!arguments.conf.empty()) return;
  arguments.conf = places["conf"].AsStrings();
  for (const std::string& text : arguments.conf)
    arguments.settings.push_back({text.substr(0, text.find('=')), text.substr(text.find('=') + 1), "--conf"});
}

}  // namespace hivemend
