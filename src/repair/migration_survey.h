#pragma once

#include <functional>

#include "base/workers.h"
#include "repair/plan.h"
#include "storage/resolver.h"

namespace hivemend {

/// One data file of a table that is migrated.
struct SurveyedFile {
  std::string location;
  Address address;
  std::uint64_t size = 0;
  const Values* partition = nullptr;
  FileTraits traits;
  FileProfile profile;
  IcebergFit fit;

  /// The table does without the others.
  bool HasRows() const { return profile.rows > 0; }
};

/// A partition's values in the types of the keys. Fails on one that is no such value.
Result<Values> PartitionValuesOf(const std::string& name, const Fields& declared, const IcebergFields& keys);

/// Shows every file of the planned partitions to `visit`, from any thread. A plan and its run both go by this, so they
/// cannot judge a file differently. Of several failures it gives that of the first file.
Status SurveyMigration(const Resolver& resolver, Workers& workers, const Preconditions& planned,
                       const Migration& migration, const std::function<Status(SurveyedFile&)>& visit);

/// A location as Iceberg must have it: with its file system, and no slash at its end.
std::string FullLocation(const Resolver& resolver, std::string_view given);

}  // namespace hivemend
