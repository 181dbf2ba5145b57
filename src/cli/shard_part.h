#pragma once

#include "cli/check_run.h"

namespace hivemend {

// A shard's report has the member `shard`, from which `merge` goes on. docs/scale.md has the rules.

/// Checks the tables that are the shard's, and its share of each one that is split.
Result<Report> RunShard(const Arguments& arguments, const Session& session, const CheckScope& scope,
                        const Shard& shard);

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
