#include "formats/parquet/parquet.h"

namespace hivemend {

HM_EXPORT(ParquetModule, parquet){
    DescribeParquetByLibrary, ParseParquetSchema, ReadParquetRows, ReadParquetBounds, DecodeParquet,
    InspectParquet,           RewriteParquet,     MergeParquet,    ProfileParquet,    ReadParquetLeaves};

}  // namespace hivemend
