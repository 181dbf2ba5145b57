#include "model/partition_filter.h"

#include <algorithm>
#include <compare>

#include "model/partition_name.h"
#include "types/decimal.h"

namespace hivemend {
namespace {

/// The length of the joiner that `text` starts with, if a further comparison follows it; else 0.
std::size_t JoinerLength(std::string_view text) {
  std::size_t length = 0;
  if (text.starts_with('/') || text.starts_with(',')) length = 1;
  if (EqualsIgnoringCase(text.substr(0, 5), " and ")) length = 5;
  const std::string_view rest = Trim(text.substr(length));
  const std::string_view key(rest.begin(), std::ranges::find_if_not(rest, IsWordCharacter));
  return !key.empty() && Trim(rest.substr(key.size())).find_first_of("<>=!") == 0 ? length : 0;
}

std::strong_ordering Compare(const std::string& value, const std::string& wanted, const Type& type) {
  const std::optional<Decimal> left = type.IsNumber() ? Decimal::Parse(value) : std::nullopt;
  const std::optional<Decimal> right = type.IsNumber() ? Decimal::Parse(wanted) : std::nullopt;
  return left && right ? left->Compare(*right) : value <=> wanted;
}

}  // namespace

Result<PartitionFilter::Comparison> PartitionFilter::TakeComparison(std::string_view& text) {
  const std::size_t start = text.find_first_of("<>=!");
  if (start == std::string_view::npos) return Invalid("expected KEY=VALUE, or one of != < <= > >= for the =");
  const std::size_t end = std::min(text.find_first_not_of("<>=!", start), text.size());
  Comparison comparison{Lower(Trim(text.substr(0, start))), std::string(text.substr(start, end - start)), ""};
  if (!Contains({"=", "==", "!=", "<>", "<", "<=", ">", ">="}, comparison.operation)) {
    return Invalid("'{}' is not a comparison", comparison.operation);
  }
  text = Trim(text.substr(end));
  if (comparison.key.empty() || text.empty()) return Invalid("a comparison needs a key and a value");
  std::size_t length = 0;
  if (text[0] == '\'' || text[0] == '"') {
    length = text.find(text[0], 1) + 1;
    if (length == 0) return Invalid("a quote is not closed");
    comparison.value = text.substr(1, length - 2);
  } else {
    while (length < text.size() && JoinerLength(text.substr(length)) == 0) ++length;
    comparison.value = UnescapePathName(Trim(text.substr(0, length)));
    if (Lower(comparison.value).contains(" or ")) return Invalid("comparisons can be joined by AND, but not by OR");
  }
  text.remove_prefix(length);
  if (!text.empty() && JoinerLength(text) == 0) return Invalid("comparisons are joined by '/', ',' or AND");
  text.remove_prefix(JoinerLength(text));
  return comparison;
}

Result<PartitionFilter> PartitionFilter::Parse(const Strings& expressions) {
  PartitionFilter filter;
  filter.text_ = Join(expressions, "/");
  for (const std::string& expression : expressions) {
    std::string_view text = Trim(expression);
    do {
      Result<Comparison> comparison = TakeComparison(text);
      if (!comparison) return Within("--partition '" + expression + "'", comparison.error());
      filter.comparisons_.push_back(*std::move(comparison));
    } while (!text.empty());
  }
  return filter;
}

Strings PartitionFilter::Keys() const {
  Strings keys;
  for (const Comparison& comparison : comparisons_) AddOnce(keys, comparison.key);
  return keys;
}

bool PartitionFilter::AppliesTo(const Fields& partition_keys) const {
  return std::ranges::all_of(comparisons_,
                             [&](const Comparison& each) { return FindField(partition_keys, each.key).has_value(); });
}

bool PartitionFilter::Matches(std::string_view partition_name, const Fields& partition_keys) const {
  if (empty()) return true;
  const std::vector<PartitionValue> values = ParsePartitionName(partition_name);
  return std::ranges::all_of(comparisons_, [&](const Comparison& comparison) {
    const auto part = std::ranges::find(values, comparison.key, &PartitionValue::key);
    const std::optional<std::size_t> key = FindField(partition_keys, comparison.key);
    if (part == values.end() || !key) return false;
    const std::string& operation = comparison.operation;
    const std::strong_ordering order = Compare(part->value, comparison.value, partition_keys[*key].type);
    if (operation == "!=" || operation == "<>") return order != 0;
    if (order == 0) return operation.contains('=');
    return part->value != kDefaultPartition && operation.contains(order < 0 ? '<' : '>');
  });
}

}  // namespace hivemend
