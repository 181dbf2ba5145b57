#pragma once

#include "formats/parquet/new_schema.h"
#include "storage/new_file.h"

namespace hivemend {

/// Refuses a file whose chunks cannot be copied, and gives its footer.
Result<Record> FooterToCopy(const InputFile& file, parquet::ParquetFileReader& reader);

/// Puts a file together from the column chunks of others, with their page indexes and bloom filters.
class ParquetAssembler {
 public:
  struct CopiedChunk {
    std::int64_t start = 0;  ///< In the file that it came from.
    std::uint64_t hash = 0;
  };

  explicit ParquetAssembler(NewFile& output) : output_(output) {}

  Status BeginGroup();
  /// With no path, it keeps its own.
  Result<CopiedChunk> AddChunk(const InputFile& file, Record chunk, const Strings& path = {});
  /// `file` has the bloom filters of the group's chunks.
  Status EndGroup(Record record, const InputFile& file);
  /// Gives the footer the row groups, and writes it.
  Status Finish(Record footer);

 private:
  /// What follows the chunks in the file.
  struct Indexes {
    std::string of_column;
    std::string of_offsets;
  };

  struct Group {
    std::int64_t start = 0;
    Record record;
    std::vector<Record> chunks;
    std::vector<Indexes> indexes;
  };

  std::int64_t Position() const { return static_cast<std::int64_t>(output_.Size()); }
  Status Begin() { return output_.Size() == 0 ? output_.Append("PAR1") : Status(); }
  Status AddBloomFilter(const InputFile& file, Record& chunk);
  Status AddIndexes();

  NewFile& output_;
  std::vector<Group> groups_;
  bool is_all_indexed_ = true;  ///< Trino fails a filtered query if only some chunks have a page index.
};

}  // namespace hivemend
