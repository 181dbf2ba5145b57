#pragma once

#include "formats/parquet/leaf.h"
#include "net/thrift_record.h"
#include "schema/column_mapping.h"
#include "schema/rewrite_recipe.h"

namespace hivemend {

/// The numbers of the fields of a Parquet footer.
namespace parquet_field {
enum File : std::uint8_t { kSchema = 2, kAllRows = 3, kRowGroups = 4, kPairs = 5, kColumnOrders = 7, kEncryption = 8 };
enum Element : std::uint8_t { kRepetition = 3, kName = 4, kChildren = 5, kConvertedType = 6, kFieldId = 9 };
enum Group : std::uint8_t {
  kChunks = 1,
  kPlainSize = 2,
  kRows = 3,
  kSortedBy = 4,
  kGroupOffset = 5,
  kStoredSize = 6,
  kOrdinal = 7
};
enum Chunk : std::uint8_t {
  kOtherFile = 1,
  kChunkOffset = 2,
  kDetails = 3,
  kOffsetIndex = 4,
  kOffsetIndexSize = 5,
  kColumnIndex = 6,
  kColumnIndexSize = 7
};
enum Details : std::uint8_t {
  kPath = 3,
  kChunkPlainSize = 6,
  kChunkStoredSize = 7,
  kDataPage = 9,
  kIndexPage = 10,
  kDictionaryPage = 11,
  kChunkStatistics = 12,
  kBloomFilter = 14,
  kBloomFilterSize = 15
};
/// A pair's key, a sorted column's number, an index's pages, a page's offset, and a bloom filter's size.
inline constexpr std::uint8_t kFirst = 1;
inline constexpr std::uint8_t kPairValue = 2;
}  // namespace parquet_field

/// A leaf column of the new file.
struct NewLeaf {
  Strings path;
  /// The old leaf that is copied or converted. For one that is all NULL, any below the same parent; none at the top.
  std::optional<int> old;
  /// Unless it is copied: the root of a schema that holds this leaf alone, at the same levels.
  std::shared_ptr<parquet::schema::GroupNode> alone;
  ColumnSource conversion;    ///< It has a type to become only if it is converted.
  int parent_definition = 0;  ///< The levels of the nearest node above a NULL one that the old file has.
  int parent_repetition = 0;
};

struct NewSchema {
  std::vector<Record> elements;
  std::vector<NewLeaf> leaves;
};

/// What is copied keeps its own elements, with their repetition, annotations and, unless it is for Iceberg, layout of
/// lists.
Result<NewSchema> MapParquetSchema(const parquet::SchemaDescriptor& old, const std::vector<Record>& elements,
                                   const RewriteRecipe& recipe);

/// The footer of a whole file in memory.
Result<Record> FooterRecordOf(const InputFile& file);

/// A file of one row group that holds the leaf alone. These throw what the library throws.
Result<std::string> EncodeLeaf(const NewLeaf& leaf, parquet::RowGroupReader& group, const CachedSchema& old);
std::string EmptyParquetFile(const std::shared_ptr<parquet::schema::GroupNode>& root);

}  // namespace hivemend
