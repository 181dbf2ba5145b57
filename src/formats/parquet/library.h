#pragma once

// The Parquet library's types stop at the files that include this one.

#include <parquet/metadata.h>
#include <parquet/schema.h>

#include "formats/file_tail.h"
#include "formats/schema_cache.h"
#include "types/value.h"

namespace hivemend {

/// The footer's bytes, whose length and magic have been checked.
Result<std::string_view> ParquetFooterBytes(FileTail& tail);
/// Parses a whole footer, refusing one that nests too deep for the library to survive.
Result<std::shared_ptr<parquet::FileMetaData>> ParseParquetFooter(std::string_view footer);
/// The schema in Hive's types, by the format's rules for the older layouts of lists and maps.
Result<CachedSchema> ConvertParquetSchema(const parquet::SchemaDescriptor& schema);
/// Whether a list's repeated node only wraps the element. In the older layouts it is the element.
bool IsElementWrapper(const parquet::schema::Node& list, const parquet::schema::Node& repeated);
Codec CodecOf(parquet::Compression::type compression);

/// A stored integer or run of bytes as the value that its logical type makes of it.
Value ParquetInteger(std::int64_t stored, const Type& type);
Value ParquetBytes(std::string_view stored, const Type& type);
/// The same for a minimum or maximum of the statistics.
Value ParquetBound(const std::string& encoded, parquet::Type::type physical, const Type& type);

}  // namespace hivemend
