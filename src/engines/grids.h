#pragma once

#include "engines/conversion.h"

// What each reader does with each pair of types, as recorded from the real engines in tests/data/recorded/matrix.

namespace hivemend::grids {

struct Parquet {
  ConversionGrid hive_1, hive_2, hive_3, hive_4, spark_3, spark_2, spark_2_rows, spark_4, trino, presto, impala,
      presto_nested, hive_4_vectorised, trino_476;
};
const Parquet& ForParquet();

struct Orc {
  ConversionGrid hive_1, hive_2, hive_3, spark_3, spark_2, spark_2_rows, trino, presto, impala, trino_nested, trino_476;
};
const Orc& ForOrc();

struct Avro {
  ConversionGrid hive_1, hive_2, trino, presto, presto_nested;
};
const Avro& ForAvro();

/// From a partition's own column type to the table's.
struct Partition {
  ConversionGrid hive_1, hive_2, hive_1_parquet, hive_2_parquet, hive_3_parquet, hive_4_parquet, trino, presto,
      presto_text, trino_476, trino_476_orc;
};
const Partition& ForPartitions();

}  // namespace hivemend::grids
