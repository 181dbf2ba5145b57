#pragma once

#include "operations/check_tables.h"

namespace hivemend {

// A shard's report has the member `shard`, from which `merge` goes on. docs/scale.md has the rules.

struct ShardRequest {
  Shard shard;
  std::size_t split_above = 5000;  ///< All shards share a table with more partitions.
  Json question;                   ///< The options that all shards must agree on.
  Json places;                     ///< Those that tell `merge` where the warehouse is.
};

/// Checks the tables that are the shard's, and its share of each one that is split.
Result<Report> RunShard(const Session& session, const CheckScope& scope, const ShardRequest& request);

/// The member `shard` of one part.
struct ShardPart {
  std::string name;  ///< For messages.
  Json json;

  static Result<ShardPart> FromReport(std::string name, std::string_view text);
};

/// Refuses parts that are not each shard of one check, once.
Status CheckPartsAreWhole(const std::vector<ShardPart>& parts);

/// Refuses parts that were made for another warehouse than the session's, or with other engines.
Result<ShardResults> JoinParts(std::vector<ShardPart> parts, Session& session);

}  // namespace hivemend
