#pragma once

#include "engines/conversion.h"

// What each reader does with each pair of types, as recorded from the real engines in tests/data/recorded/matrix.

namespace hivemend::grids {

struct Parquet {
  ConversionGrid hive_1, hive_2, hive_3, hive_4, spark_2, spark_2_rows, spark_3, spark_4, trino, presto, impala;
};
struct Orc {
  ConversionGrid hive_1, hive_2, hive_3, hive_4, spark_2, spark_2_rows, spark_3, trino, presto, impala;
};
struct Avro {
  ConversionGrid hive_1, hive_2, hive_3, trino, presto;
};
/// From a partition's own column type to the table's.
struct Partition {
  ConversionGrid hive_1, hive_2, hive_3, hive_4, trino, presto;
};

const Parquet& ForParquet();
const Orc& ForOrc();
const Avro& ForAvro();
const Partition& ForPartitions();

}  // namespace hivemend::grids
