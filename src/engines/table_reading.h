#pragma once

#include <optional>
#include <string>

#include "engines/profile.h"
#include "model/table.h"

namespace hivemend {

/// Why an engine's query fails, in the terms that rules sort faults by.
enum class Cause : std::uint8_t {
  kCorruptFile,
  kWrongFormat,
  kUnsupported,
  kSubdirectory,
  kPartitionList,
  kExtraColumns,
  kAmbiguousName,
  kAvroSchema,
  kSparkSchema,
  kSerde,
  kJsonLines,
  kDuplicateKey,
  kProjection,
};

struct Refusal {
  Cause cause = Cause::kUnsupported;
  std::string reason;
  std::string advice;  ///< For what is intact but unsupported: how to make it readable.
};

/// What an engine makes of a table before it opens any file.
struct TableReading {
  Fields columns;  ///< As `SELECT *` names them.
  Fields keys;
  std::optional<Fields> decoding_columns;  ///< A rival list that rows are decoded with, from `columns` properties.
  std::optional<FileFormat> only_format;   ///< For Spark's own readers, which ignore each partition's format.
  Strings locations;                       ///< Of an unpartitioned table.
  bool discovers_partitions = false;       ///< From directories, and not from the metastore.
  bool opens_first_file = false;           ///< For its schema, even if it is empty.
  Strings selected;                        ///< The columns that a query names; empty for all.
  PartitionSource partitions = PartitionSource::kMetastore;
  std::string injected_key;  ///< Each query must give its value.
  std::optional<Refusal> refusal;
  std::string unknown;  ///< Why the model cannot say.

  bool Finds(const StorageDescriptor& storage) const { return storage.found_by.Has(partitions); }
  bool Selects(const std::string& column) const { return selected.empty() || Contains(selected, Lower(column)); }
};

/// `avro_schema` is the text behind `avro.schema.literal` or `avro.schema.url`, if the table has either.
TableReading ReadTableAs(const EngineProfile& engine, const Table& table, std::string_view avro_schema);

/// Whether the table's parameters hold an Avro schema, or point to one.
bool HasAvroSchemaProperty(const Table& table);

/// The column list that `columns` and `columns.types` parameters spell, with what they leave out taken from `real`.
std::optional<Fields> ColumnsProperty(const Parameters& parameters, const Fields& real);

}  // namespace hivemend
