#pragma once

#include <map>
#include <vector>

#include "catalog/catalog_reader.h"
#include "host/sqlite.h"

namespace hivemend {

/// The SD_ID of a partition that a server named and did not hand over.
inline constexpr std::int64_t kUnreturnedDescriptor = -1;

inline constexpr std::int64_t kEveryTable = -1;

/// What a copy lacks. It is kept in the copy, so that a snapshot says the same.
struct CopyGaps {
  std::vector<Caveat> caveats;
  std::map<std::int64_t, std::string> unread_tables;      ///< By TBL_ID, with the reason.
  std::map<std::int64_t, std::string> unread_statistics;  ///< Likewise, or under kEveryTable.
  Strings unknown_locations;     ///< Why some places that the metastore points to are not known.
  Strings omissions;             ///< Why it may lack rows that name places. A check can do without, and a move cannot.
  bool may_hide_tables = false;  ///< The server leaves out those that this user may not see, with no error.
  bool lacks_statistics_and_grants = false;
  std::set<std::int64_t> governed_tables;  ///< By Lake Formation, which may hide their columns, and other tables.
  /// By TBL_ID, where the partitions of a table that was not chosen lie outside it.
  std::multimap<std::int64_t, std::string> outside_partitions;

  static Result<CopyGaps> Load(const SqliteDatabase& database);
  Status Save(SqliteDatabase& database) const;
};

/// For a check of a few tables, how much of the others a service is asked for, to see whether their partitions overlap
/// them.
inline constexpr std::size_t kMaxOtherTables = 200;
inline constexpr std::size_t kMaxOtherPartitions = 5000;

/// Says that only the chosen tables' partitions were read.
Caveat OtherPartitionsUnread();

}  // namespace hivemend
