#include "engines/grids.h"

namespace hivemend::grids {

const Partition& ForPartitions() {
  // clang-format off
  // Declared as:      boolean | tinyint smallint int bigint | float double | decimal 9, 18, 38 |
  //                   string varchar char | binary | date timestamp
  static const ConversionGrid hive_1(Caster::kHive, Conversion::kFails, {
      {"boolean tinyint smallint int bigint",  "= wwww == === === v vm"},
      {"float double",                         "= wwww == === === v vf"},
      {"decimal",                              "= wwww == === === v v="},
      {"string",                               "= wwww == === === = =="},
      {"varchar char",                         "v ==== == === === = =="},
      {"binary",                               "v vvvv vv vvv === k vv"},
      {"date",                                 "v vvvv vv vvv === v k="},
      {"timestamp",                            "= wwww == === === v =k"},
  });
  static const ConversionGrid hive_2 = hive_1.With({
      {"decimal",                              "= ==== == === === v v="},
      {"string",                               "= wwww == === === = ll"},
      {"varchar char",                         "v ==== == === === = ll"},
      {"float double",                         "= wwww == === === v v="},
  });
  static const ConversionGrid hive_1_parquet = hive_1.With({
      {"boolean",                              "k wwww == === o== v vm"},
      {"string",                               "= ==== == === === = =="},
  });
  static const ConversionGrid hive_2_parquet = hive_2.With({
      {"boolean",                              "k wwww == === o== v vm"},
      {"string",                               "= ==== == === === = ll"},
  });
  static const ConversionGrid hive_3_parquet = hive_2.With({
      {"string",                               "= ==== == === === = ll"},
  });
  static const ConversionGrid hive_4_parquet = hive_3_parquet.With({
      {"bigint",                               "= wwww == === === v vv"},
      {"decimal",                              "v ==== == === vvv v vv"},
      {"string",                               "= ==== == === =vv = ll"},
      {"varchar",                              "v ==== == === ==v = ll"},
      {"char",                                 "v ==== == === =v= = ll"},
      {"timestamp",                            "= wwwv == === === v =k"},
  });
  static const ConversionGrid trino(Caster::kTrino, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx ==x x xx"},
      {"tinyint smallint int bigint",          "x >>>> x= xxx =!x x xx"},
      {"float",                                "x xxxx k= !!! xxx x xx"},
      {"double",                               "x xxxx =k !!! =!x x xx"},
      {"decimal",                              "x ==== == !!! =!x x xx"},
      {"string varchar",                       "x ==== x= xxx ==x x !="},
      {"char",                                 "x xxxx xx xxx xx= x xx"},
      {"binary",                               "x xxxx xx xxx xxx k xx"},
      {"date",                                 "x xxxx xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx ==x x =k"},
  });
  static const ConversionGrid trino_476 = trino.With({
      {"tinyint smallint int bigint",          "x >>>> xE === =!x x xx"},
      {"float",                                "x xxxx k= !!! =!x x xx"},
      {"string varchar",                       "y ==== == xxx === x !="},
      {"char",                                 "x xxxx xx xxx === x xx"},
      {"binary",                               "x xxxx xx xxx ??x k xx"},
      {"date",                                 "x xxxx xx xxx =!x x kx"},
  });
  static const ConversionGrid trino_476_orc = trino_476.With({
      {"string varchar",                       "= ==== == xxx === x !="},
  });
  static const ConversionGrid presto(Caster::kTrino, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint smallint int bigint",          "x >>>> xx xxx =fx x xx"},
      {"float",                                "x xxxx k= xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx xxx x xx"},
      {"decimal",                              "x xxxx xx xxx xxx x xx"},
      {"string varchar",                       "x ==== xx xxx xxx x xx"},
      {"char",                                 "x xxxx xx xxx xxx x xx"},
      {"binary",                               "x xxxx xx xxx xxx k xx"},
      {"date",                                 "x xxxx xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
  });
  static const ConversionGrid presto_text = presto.With({
      {"float",                                "x xxxx ko xxx xxx x xx"},
      {"string varchar",                       "x wwww xx xxx xxx x xx"},
  });
  // clang-format on
  static const Partition all{hive_1, hive_2, hive_1_parquet, hive_2_parquet, hive_3_parquet, hive_4_parquet,
                             trino,  presto, presto_text,    trino_476,      trino_476_orc};
  return all;
}

}  // namespace hivemend::grids
