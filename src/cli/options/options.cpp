#include "cli/options/options.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "base/wording.h"
#include "model/location.h"

namespace hivemend {

namespace {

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

}  // namespace

Option* Options::Find(std::string_view name) {
  const auto found = std::ranges::find(all_, name, &Option::Name);
  return found == all_.end() ? nullptr : &*found;
}

Option& Options::At(std::string_view name) {
  if (Option* option = Find(name)) return *option;
  throw std::logic_error(fmt::format("there is no option {}", name));
}

Json Options::Export(Trait trait) const {
  Json::Object exported;
  for (const Option& option : all_) {
    if (!option.Has(trait)) continue;
    Strings values = option.values;
    if (values.empty() && !option.spec.fallback.empty()) values = {option.spec.fallback};
    for (std::string& value : values) {
      if (option.Has(Trait::kPath)) value = FromAnywhere(value);
      if (option.Has(Trait::kMapping)) value = MappingFromAnywhere(value);
    }
    const bool is_list = option.target.takes == Target::Takes::kMany;
    exported.emplace_back(option.Name(), is_list ? Json(values) : values.empty() ? Json() : Json(values.back()));
  }
  return exported;
}

Status Options::Import(const Json& values, bool keeps_own) {
  for (const auto& [name, value] : values.Members()) {
    Option* option = Find(name);
    if (option == nullptr || (keeps_own && !option->values.empty())) continue;
    option->is_from_file = false;
    option->values.clear();
    HM_TRY(value.IsString()                           ? option->Set({value.AsString()})
           : value.Items().empty() && value.IsArray() ? option->target.store({})
                                                      : option->Set(value.AsStrings()));
  }
  return {};
}

std::string Options::Text(Trait trait, const std::map<std::string, Strings>& instead) const {
  std::string text;
  for (const Option& option : all_) {
    const auto other = instead.find(option.Name());
    if (!option.Has(trait) || (option.is_from_file && other == instead.end())) continue;
    const Strings& values = other == instead.end() ? option.values : other->second;
    if (option.target.takes == Target::Takes::kNothing) {
      if (!values.empty() && values.back() == "true") text += " --" + option.Name();
      continue;
    }
    text += OptionText(Split(option.spec.names, ',')[0],
                       option.Has(Trait::kCommaList) ? Strings{Join(values, ",")} : values);
  }
  return text;
}

std::string OptionText(std::string_view name, const Strings& values) {
  std::string text;
  for (const std::string& value : values) {
    if (!value.empty()) text += fmt::format(" {} {}", name, ShellQuoted(WithoutCredentials(value)));
  }
  return text;
}

}  // namespace hivemend
