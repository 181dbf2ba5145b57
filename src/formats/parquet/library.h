#pragma once

// The Parquet library's types stop at the files that include this one.

#include <parquet/metadata.h>
#include <parquet/schema.h>

#include "formats/parquet/footer/facts.h"
#include "formats/schema_cache.h"
#include "types/value.h"

namespace hivemend {

/// Parses a whole footer, refusing one that nests too deep for the library to survive.
Result<std::shared_ptr<parquet::FileMetaData>> ParseParquetFooter(std::string_view footer);
/// See ParquetSchemaOf.
Result<CachedSchema> ConvertParquetSchema(const parquet::SchemaDescriptor& schema);
/// See WrapsElement.
bool IsElementWrapper(const parquet::schema::Node& list, const parquet::schema::Node& repeated);
Codec CodecOf(parquet::Compression::type compression);

/// A stored run of bytes as the value that its logical type makes of it.
Value ParquetBytes(std::string_view stored, const Type& type);
/// The same for a minimum or maximum of the statistics.
Value ParquetBound(const std::string& encoded, parquet::Type::type physical, const Type& type);

}  // namespace hivemend
