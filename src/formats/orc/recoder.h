#pragma once

#include <orc/OrcFile.hh>

#include "formats/orc/lone_column.h"
#include "schema/column_mapping.h"
#include "storage/memory_file.h"

namespace hivemend {

/// Has the library encode one column that cannot be copied, because it is converted, filled or new. It writes a file of
/// that column alone, stripe by stripe, from which the streams are then taken. It throws what the library throws.
class OrcRecoder {
 public:
  /// `path` leads to the old column or, for one that is all NULL, to its parent.
  OrcRecoder(const OrcTail& tail, std::vector<std::size_t> path, const ColumnSource& source, Type stored);
  OrcRecoder(const OrcRecoder&) = delete;
  OrcRecoder& operator=(const OrcRecoder&) = delete;
  ~OrcRecoder();

  /// The column and all within it. Their streams last until the next call.
  Result<std::vector<OrcColumn>> Recode(const OrcStripe& stripe);

  /// Adds their types, numbered from the place that they get, and their statistics.
  Status Finish(Strings& types, Strings& statistics);

  /// Decodes the column of the new file, and compares it with what was written.
  Status Verify(const OrcTail& written, std::size_t id) const;

  std::size_t ColumnCount() const;

 private:
  class Window;

  Status ExecuteBatch(orc::ColumnVectorBatch& from, orc::ColumnVectorBatch& to, const std::optional<Value>& for_lost);
  Status LoosenDays(OrcColumn& column);
  std::size_t Depth() const { return path_.size() - (source_.from ? 1 : 0); }

  const OrcTail& tail_;
  std::vector<std::size_t> path_;
  const ColumnSource& source_;
  Type stored_;
  Type type_;
  std::unique_ptr<orc::Type> schema_;
  std::unique_ptr<Window> window_;
  std::unique_ptr<orc::Writer> writer_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  std::uint64_t checksum_ = 0;
  std::string loose_index_;
  MemoryFile loose_index_file_{""};
};

}  // namespace hivemend
