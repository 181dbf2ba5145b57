#include "engines/grids.h"

namespace hivemend::grids {

const Partition& ForPartitions() {
  // clang-format off
  // Declared as:      boolean | tinyint smallint int bigint | float double | decimal 9, 18, 38 |
  //                   string varchar char | binary | date timestamp
  static const ConversionGrid hive_1(Caster::kHive, Conversion::kFails, {
      {"boolean tinyint smallint int bigint",  "= wwww == === === v vm"},
      {"float double decimal",                 "= wwww == === === v v="},
      {"string",                               "= ==== == === === = =="},
      {"varchar char",                         "v ==== == === === = =="},
      {"binary",                               "v vvvv vv vvv === k vv"},
      {"date",                                 "v vvvv vv vvv === v k="},
      {"timestamp",                            "= wwww == === === v =k"},
  });
  static const ConversionGrid hive_2 = hive_1.With({
      {"decimal",                              "= ==== == === === v v="},
      {"string",                               "= ==== == === === = ll"},
      {"varchar char",                         "v ==== == === === = ll"},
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
  // clang-format on
  static const Partition all{hive_1, hive_2, hive_2, hive_2, trino, trino};
  return all;
}

}  // namespace hivemend::grids
