#include "cli/options/option.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace hivemend {

std::optional<std::int64_t> ParseSpan(std::string_view text) {
  if (text == "0") return 0;
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("smhdw").find(text.back());
  const std::string_view digits = text.substr(0, text.size() - 1);
  if (unit == std::string_view::npos || digits.empty() || !AllDigits(digits) || digits.size() > 8) return std::nullopt;
  return ParseInteger(digits).value_or(0) * std::array{1, 60, 3600, 86'400, 604'800}.at(unit);
}

Target::Target(bool& flag)
    : takes(Takes::kNothing), store([&flag](const Strings& texts) -> Status {
        if (texts.back() != "true" && texts.back() != "false") return Invalid("expected true or false");
        flag = texts.back() == "true";
        return {};
      }) {}

Target::Target(std::string& text) : Target(Choice([&text](const std::string& value) { text = value; })) {}

Target::Target(Strings& texts)
    : takes(Takes::kMany), store([&texts](const Strings& given) {
        texts = given;
        return Status();
      }) {}

Target Target::Single(Strings& texts) {
  return Choice([&texts](const std::string& value) { texts = {value}; });
}

Target Target::Choice(std::function<void(const std::string&)> set) {
  return {Takes::kOne, [set = std::move(set)](const Strings& texts) {
            set(texts[0]);
            return Status();
          }};
}

Target Target::Real(double& number, double least, double most) {
  return {Takes::kOne, [&number, least, most](const Strings& texts) -> Status {
            number = ParseDouble(texts[0]).value_or(least - 1);
            return number >= least && number <= most ? Status() : Invalid("expected a number, {} or more", least);
          }};
}

Target Target::Span(std::function<void(std::int64_t)> set) {
  return {Takes::kOne, [set = std::move(set)](const Strings& texts) -> Status {
            const std::optional<std::int64_t> seconds = ParseSpan(texts[0]);
            if (!seconds) return Invalid("expected a span such as 30m, 12h or 3d");
            set(*seconds);
            return {};
          }};
}

Target Target::SizeIn(std::uint64_t& bytes) {
  return {Takes::kOne, [&bytes](const Strings& texts) -> Status {
            const std::string text = Lower(texts[0]);
            const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
            const std::string unit = text.substr(digits);
            const std::size_t power = unit.empty() ? 0 : std::string_view("bkmg").find(unit[0]);
            const std::int64_t number = digits > 10 ? 0 : ParseInteger(text.substr(0, digits)).value_or(0);
            constexpr std::uint64_t kLargest = std::uint64_t{4} << 30;
            if (number == 0 || power == std::string_view::npos ||
                !Contains({"", "b", "ib"}, unit.empty() ? "" : unit.substr(1)) ||
                std::cmp_greater(number, kLargest >> (10 * power)))
              return Invalid("expected a size such as 128M or 1G, of 4G at most");
            bytes = static_cast<std::uint64_t>(number) << (10 * power);
            return {};
          }};
}

Target Target::Whole(std::function<void(std::int64_t)> set, std::int64_t least, std::int64_t most) {
  return {Takes::kOne, [set = std::move(set), least, most](const Strings& texts) -> Status {
            const std::int64_t number = ParseInteger(texts[0]).value_or(least - 1);
            if (number < least || number > most)
              return most >= INT32_MAX ? Invalid("expected a whole number, {} or more", least)
                                       : Invalid("expected a whole number from {} to {}", least, most);
            set(number);
            return {};
          }};
}

std::string Option::Name() const {
  const std::string_view rest = std::string_view(spec.names).substr(IsOperand() ? 0 : spec.names.find("--") + 2);
  return std::string(Split(rest, ',')[0]);
}

bool Option::Has(Trait trait) const { return std::ranges::contains(spec.traits, trait); }

Status Option::Set(Strings texts) {
  if (texts.empty()) return {};
  values.clear();
  for (std::string& text : texts) {
    Has(Trait::kCommaList) ? values.append_range(std::ranges::to<Strings>(Split(text, ',')))
                           : values.push_back(std::move(text));
  }
  if (Has(Trait::kCommaList)) std::erase(values, "");
  const std::string name = (IsOperand() ? "" : "--") + Name();
  if (target.takes == Target::Takes::kOne && values.size() > 1)
    return Invalid("{}: expected one value, and got {}", name, values.size());
  if (!spec.choices.empty() && !Contains(spec.choices, values[0]))
    return Invalid("{} {}: expected one of {}", name, values[0], Join(spec.choices, ", "));
  const Status stored = target.store(values);
  return stored ? stored : Within(name, stored.error());
}

}  // namespace hivemend
