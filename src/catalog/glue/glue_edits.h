#pragma once

#include <map>

#include "catalog/glue/glue_objects.h"

namespace hivemend {

/// One table of a Data Catalog, read and written as it is now.
class GlueEdits {
 public:
  static constexpr std::size_t kPartitionsToAWrite = 100;

  /// By item; the table's is the empty name.
  using Objects = std::map<std::string, Json>;

  GlueEdits(const GlueApi& api, std::string table) : api_(api), table_(std::move(table)) {}

  /// Those that exist.
  Result<Objects> Fetch(const Strings& items) const;

  /// Makes changes of one kind, all additions, alterations or drops, to objects that were `seen` so. What Glue is too
  /// busy for is read again, compared and sent again. `make` gives a new object. After kUnreadable, some got no answer.
  Status Write(std::span<const Transition> changes, const Objects& seen,
               const std::function<Json(const Transition&)>& make) const;

 private:
  struct Pending {
    const Transition* change = nullptr;
    Json object;  ///< As it was last seen or, for an addition, as it is to be.
  };

  Status FetchPartitions(const Strings& names, Objects& found) const;
  Status WriteBatch(std::vector<Pending> batch) const;
  Result<Json> Send(const std::vector<Pending>& batch) const;
  Result<Json> SendTable(const Pending& table) const;
  Status Refresh(std::vector<Pending>& batch) const;

  const GlueApi& api_;
  std::string table_;
};

/// Refuses a table that cannot be written back as it was read.
Status CheckGlueTableWritable(const std::string& name, const Json& table, bool changes_columns);

}  // namespace hivemend
