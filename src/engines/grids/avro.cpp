#include "engines/grids.h"

namespace hivemend::grids {

const Avro& ForAvro() {
  // clang-format off
  // Declared as:      boolean | tinyint smallint int bigint | float double | decimal 9, 18, 38 |
  //                   string varchar char | binary | date timestamp
  static const ConversionGrid hive_1(Caster::kHive, Conversion::kFailsOnValue, {
      {"boolean",                              "k vvvv vv vvv vvv v vv"},
      {"tinyint smallint int",                 "v kk== v= vvv vvv v rm"},
      {"bigint",                               "v vvvk v= vvv vvv v vm"},
      {"float",                                "v vvvv k= vvv vvv v vv"},
      {"double",                               "v vvvv vk vvv vvv v vv"},
      {"decimal",                              "v vvvv vv === b?? b vv"},
      {"string",                               "v vvvv vv bbb =vv k vv"},
      {"varchar char",                         "v vvvv vv bbb === k vv"},
      {"binary",                               "v vvvv vv ??? k?? k vv"},
      {"date",                                 "v ??rr vr vvv vvv v km"},
      {"timestamp",                            "v vvvr vr vvv vvv v vk"},
  });
  static const ConversionGrid hive_2 = hive_1.With({
      {"tinyint smallint int",                 "v kk== == vvv vvv v rm"},
      {"bigint",                               "v vvvk == vvv vvv v vm"},
      {"date",                                 "v ??rr rr vvv vvv v km"},
      {"timestamp",                            "v vvvr rr vvv vvv v vk"},
  });
  static const ConversionGrid trino = hive_2.With({
      {"decimal",                              "v vvvv vv rrr b?? b vv"},
      {"string varchar char",                  "v vvvv vv bbb === k vv"},
      {"tinyint smallint int",                 "v ee== == vvv vvv v rm"},
  });
  static const ConversionGrid presto = hive_2.With({
      {"tinyint smallint int",                 "v !!== == vvv vvv v rm"},
  });
  static const ConversionGrid presto_nested = hive_2.With({
      {"tinyint smallint int",                 "v ee== == vvv vvv v rm"},
  });
  // clang-format on
  static const Avro all{hive_1, hive_2, trino, presto, presto_nested};
  return all;
}

}  // namespace hivemend::grids
