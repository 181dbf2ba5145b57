#pragma once

#include <map>

#include "catalog/thrift/fields.h"
#include "model/partition_name.h"
#include "model/table.h"
#include "net/thrift_record.h"

namespace hivemend {

/// A partition comes back with its values and not its name, which another tool may have escaped in its own way.
class NameMatcher {
 public:
  explicit NameMatcher(const Strings& names) {
    for (const std::string& name : names) {
      Strings values;
      for (const PartitionValue& part : ParsePartitionName(name)) values.push_back(Normal(part.value));
      unmatched_.emplace(std::move(values), name);
    }
  }

  /// Empty for a partition whose values are in no name.
  std::string Take(const Record& partition) {
    Strings values;
    for (const Record& value : partition[field::partition::kValues].Items()) values.push_back(Normal(value.Text()));
    auto node = unmatched_.extract(values);
    return node ? std::move(node.mapped()) : "";
  }

  const std::multimap<Strings, std::string>& unmatched() const { return unmatched_; }

 private:
  static std::string Normal(std::string_view value) { return std::string(value.empty() ? kDefaultPartition : value); }

  std::multimap<Strings, std::string> unmatched_;
};

}  // namespace hivemend
