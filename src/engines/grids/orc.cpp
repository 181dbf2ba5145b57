#include "engines/grids.h"

namespace hivemend::grids {

const Orc& ForOrc() {
  // clang-format off
  // Declared as:      boolean | tinyint smallint int bigint | float double | decimal 9, 18, 38 |
  //                   string varchar char | binary | date timestamp
  static const ConversionGrid hive_1(Caster::kHive, Conversion::kFails, {
      {"boolean",                              "k vvvv vv vvv vvv v vv"},
      {"tinyint",                              "v kvvv vv vvv vvv v vv"},
      {"smallint",                             "v vkpp vv vvv vvv v vv"},
      {"int",                                  "v vvkp vv vvv vvv v vv"},
      {"bigint",                               "v vvvk vv vvv vvv v vv"},
      {"float",                                "v vvvv kv vvv vvv v vv"},
      {"double",                               "v vvvv vk vvv vvv v vv"},
      {"decimal",                              "v vvvv vv fff vvv v vv"},
      {"string",                               "v vvvv vv vvv === v vv"},
      {"varchar",                              "v vvvv vv vvv v=v v vv"},
      {"char",                                 "v vvvv vv vvv vv= v vv"},
      {"binary",                               "v vvvv vv vvv vvv k vv"},
      {"date",                                 "v vvvv vv vvv vvv v kv"},
      {"timestamp",                            "v vvvv vv vvv vvv v vk"},
  });
  static const ConversionGrid hive_2(Caster::kOrc, Conversion::kFails, {
      {"boolean tinyint smallint int bigint",  "= ==== == === === x x="},
      {"float double decimal",                 "= ==== == === === x x="},
      {"string varchar char",                  "= ==== == === === k =="},
      {"binary",                               "x xxxx xx xxx === k xx"},
      {"date",                                 "x xxxx xx xxx === x k="},
      {"timestamp",                            "= ==== == === === x =k"},
  });
  static const ConversionGrid hive_3 = hive_2.With({
      {"boolean tinyint smallint int bigint",  "= ==== == === === x xm"},
      {"float",                                "= ==== ko ooo ooo x xo"},
      {"double",                               "= ==== =k === === x xo"},
      {"string varchar char",                  "= ==== == === === v =="},
  });
  // Spark takes char and varchar for string, and so cuts nothing.
  static const ConversionGrid spark_3 = hive_2.With({
      {"boolean tinyint smallint int bigint",  "= ==== == === uuu x x="},
      {"float double decimal",                 "= ==== == === uuu x x="},
      {"string varchar char",                  "= ==== == === kkk k =="},
      {"binary",                               "x xxxx xx xxx uuu k xx"},
      {"date",                                 "x xxxx xx xxx uuu x k="},
      {"timestamp",                            "= ==== == === uuu x =k"},
  });
  static const ConversionGrid spark_2(Caster::kOrc, Conversion::kFails, {
      {"boolean",                              "k ==== vv vvv vvv v rv"},
      {"tinyint smallint int bigint date",     "g rrrr vv vvv vvv v rv"},
      {"float double",                         "v vvvv == vvv vvv v vv"},
      {"decimal",                              "v vvvv vv !!! vvv v vv"},
      {"string varchar char binary",           "v vvvv vv vvv kkk k vv"},
      {"timestamp",                            "v vvvv vv vvv vvv v vk"},
  });
  // With a nested column in the table, Spark 2 reads row by row, with other code.
  static const ConversionGrid spark_2_rows = hive_1.With({
      {"smallint",                             "v vkvv vv vvv vvv v vv"},
      {"int",                                  "v vvkv vv vvv vvv v vv"},
      {"decimal",                              "v vvvv vv fff vvv v vv"},
      {"string varchar char",                  "v vvvv vv vvv kkk v vv"},
  });
  static const ConversionGrid trino(Caster::kTrino, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx ==x x xx"},
      {"tinyint",                              "x kxxx x= xxx xxx x xx"},
      {"smallint int bigint",                  "x x!!= x= xxx xxx x Rx"},
      {"float",                                "x xxxx k= xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx =!x x xx"},
      {"decimal",                              "x xxxx xx ttt xxx x xx"},
      {"string varchar",                       "x xxxx x= xxx === k !="},
      {"char binary",                          "x xxxx xx xxx === k xx"},
      {"date",                                 "x xRRR xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx ==x x =k"},
  });
  static const ConversionGrid trino_476 = trino.With({
      {"tinyint",                              "x k=== x= === =!x x xx"},
      {"smallint int",                         "x x!!= x= === =!x x Rx"},
      {"bigint",                               "x x!!= xE === =!x x Rx"},
      {"float",                                "x xxxx k= !!! =!x x xx"},
      {"double",                               "x xxxx =k !!! =!x x xx"},
      {"decimal",                              "x ==== == !!! =!x x xx"},
      {"string varchar",                       "= ==== == xxx === k !="},
      {"binary",                               "x xxxx xx xxx gg= k xx"},
      {"date",                                 "x xRRR xx xxx =!x x kx"},
  });
  static const ConversionGrid presto = trino.With({
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint",                              "x kxxx xx xxx xxx x xx"},
      {"smallint int bigint",                  "x x!!= xx xxx xxx x Rx"},
      {"float",                                "x xxxx kx xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx xxx x xx"},
      {"string varchar",                       "x xxxx xx xxx === k xx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
  });
  static const ConversionGrid trino_nested = presto.With({
      {"float",                                "x xxxx k= xxx xxx x xx"},
  });
  // From its source, and untested.
  static const ConversionGrid impala(Caster::kOrc, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint smallint int bigint",          "x >>>> xx xxx xxx x xx"},
      {"float double",                         "x xxxx == xxx xxx x xx"},
      {"decimal",                              "x xxxx xx sss xxx x xx"},
      {"string varchar char binary",           "x xxxx xx xxx === k xx"},
      {"date",                                 "x xxxx xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
  });
  // clang-format on
  static const Orc all{hive_1, hive_2, hive_3, spark_3,      spark_2,  spark_2_rows,
                       trino,  presto, impala, trino_nested, trino_476};
  return all;
}

}  // namespace hivemend::grids
