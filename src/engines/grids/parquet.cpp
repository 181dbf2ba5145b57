#include "engines/grids.h"

namespace hivemend::grids {

const Parquet& ForParquet() {
  // clang-format off
  // Declared as:      boolean | tinyint smallint int bigint | float double | decimal 9, 18, 38 |
  //                   string varchar char | binary | date timestamp
  static const ConversionGrid hive_1(Caster::kHive, Conversion::kUnknown, {
      {"boolean",                              "k vvvv vv vvv vvv v vv"},
      {"tinyint smallint int",                 "v ww=v vv vvv vvv v vv"},
      {"bigint",                               "v vvvk vv vvv vvv v vv"},
      {"float",                                "v vvvv kv vvv vvv v vv"},
      {"double",                               "v vvvv vk vvv vvv v vv"},
      {"decimal",                              "v vvvv vv fff vvv v vv"},
      {"string varchar char",                  "v vvvv vv vvv === v vv"},
      {"binary",                               "v vvvv vv vvv =vv k vv"},
      {"date",                                 "v vvvv vv vvv vvv v kv"},
      {"timestamp",                            "v vvvv vv vvv vvv v vk"},
      {"decimal32 decimal64",                  "v vvvv vv eee vvv v vv"},
      {"timestamp64",                          "v vvvr vv vvv vvv v ve"},
      {"unsigned08 unsigned16",                "v ww=v vv vvv vvv v vv"},
      {"unsigned32",                           "v nnnv vv vvv vvv v vv"},
      {"unsigned64",                           "v vvvn vv vvv vvv v vv"},
      {"nanos64",                              "v vvvr vv vvv vvv v ve"},
      {"null32",                               "k kkkk kk kkk kkk k kk"},
  });
  static const ConversionGrid hive_2 = hive_1.With({
      {"tinyint smallint int",                 "v ww=p pq vvv vvv v vv"},
      {"bigint",                               "v vvvk pp vvv vvv v vv"},
      {"float",                                "v vvvv kp vvv vvv v vv"},
      {"timestamp64",                          "v vvvr rr vvv vvv v ve"},
      {"unsigned08 unsigned16",                "v ww=p pq vvv vvv v vv"},
      {"unsigned32",                           "v nnnn ?n vvv vvv v vv"},
      {"unsigned64",                           "v vvvn ?n vvv vvv v vv"},
      {"nanos64",                              "v vvvr rr vvv vvv v ve"},
  });
  static const ConversionGrid hive_3 = hive_2.With({
      {"boolean",                              "k vvvv vv vvv ooo v vv"},
      {"tinyint smallint int",                 "v pppp pq ppp === v vv"},
      {"bigint",                               "v pppk pp ppp === v vv"},
      {"float",                                "v vvvv kp vvv === v vv"},
      {"double",                               "v vvvv vk vvv === v vv"},
      {"decimal",                              "v vvvv vv fff === v vv"},
      {"timestamp",                            "v vvvv vv vvv === v vk"},
      {"timestamp64",                          "v gggr rr ggg ggg v ve"},
      {"unsigned08 unsigned16",                "v pppp pq ppp === v vv"},
      {"unsigned32",                           "v NNNN ?N NNN NNN v vv"},
      {"unsigned64",                           "v NNNN ?N NNN NNN v vv"},
      {"nanos64",                              "v gggr rr ggg ggg v ve"},
  });
  static const ConversionGrid hive_4 = hive_3.With({
      {"float",                                "v iiii kp ppp === v vv"},
      {"double",                               "v iiii ik ppp === v vv"},
      {"decimal",                              "v iiii pp === ppp v vv"},
      {"decimal32 decimal64",                  "v iiii pp rrr vvv v vv"},
      {"timestamp",                            "v vvvg vv vvv === v vk"},
      {"timestamp64",                          "v gggr rr ggg ggg v vk"},
      {"nanos64",                              "v gggr rr ggg ggg v vk"},
  });
  static const ConversionGrid hive_4_vectorised = hive_4.With({
      {"tinyint smallint int",                 "v pppp pq ppp === v rv"},
      {"string varchar char",                  "v vvvv vv ggg === v vv"},
      {"date",                                 "v ??rr ?? ??? ggg v k?"},
      {"unsigned08 unsigned16",                "v ppp? ?? ppp === v ?v"},
      {"unsigned32",                           "v NNN? ?? NNN nnn v ?v"},
      {"unsigned64",                           "v NNNN ?N NNN nnn v vv"},
  });
  static const ConversionGrid spark_3(Caster::kHive, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint smallint int",                 "x ww=x xx xxx xxx x rx"},
      {"bigint",                               "x xxxk xx xxx xxx x xx"},
      {"float",                                "x xxxx kx xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx xxx x xx"},
      {"decimal",                              "x xxxx xx sss xxx r xx"},
      {"string varchar char binary",           "x xxxx xx xxx kkk k xx"},
      {"date",                                 "x rrrx xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
      {"decimal32",                            "x rrrx xx sxx xxx x rx"},
      {"decimal64",                            "x xxxr xx ssx xxx x xx"},
      {"timestamp64",                          "x xxxr xx xxx xxx x xk"},
      {"unsigned08 unsigned16",                "x ww=x xx xxx xxx x ?x"},
      {"unsigned32",                           "x xxx= xx xxx xxx x ?x"},
      {"unsigned64",                           "x xxxx xx xxs xxx x xx"},
      {"nanos64",                              "x xxxr xx xxx xxx x xx"},
      {"null32",                               "x kkkx xx xxx xxx x kx"},
  });
  static const ConversionGrid spark_2 = spark_3.WithNestedMismatch(Conversion::kGarbage).With({
      {"tinyint smallint int",                 "x ww=x xx rxx xxx x rx"},
      {"bigint",                               "x xxxk xx xrx xxx x xx"},
      {"decimal",                              "x xxxx xx rrr xxx x xx"},
      {"string varchar char binary",           "x xxxx xx xxg kkk k xg"},
      {"date",                                 "x rrrx xx rxx xxx x kx"},
      {"decimal32",                            "x rrrx xx rxx xxx x rx"},
      {"decimal64",                            "x xxxr xx xrx xxx x xx"},
      {"timestamp64",                          "x xxxr xx xrx xxx x xk"},
      {"decimal38",                            "x xxxx xx ggr xxx x xx"},
      {"unsigned08 unsigned16",                "x xxxx xx xxx xxx x xx"},
      {"unsigned32",                           "x xxxx xx xxx xxx x xx"},
      {"unsigned64",                           "x xxxx xx xxx xxx x xx"},
      {"nanos64",                              "x xxxr xx x?x xxx x xg"},
      {"null32",                               "k kkkk kk kkk kkk k kk"},
  });
  // With a nested column in the table, Spark 2 reads row by row, with other code.
  static const ConversionGrid spark_2_rows = spark_2.With({
      {"tinyint smallint int",                 "v ww=v vv rrr vvv v rv"},
      {"bigint",                               "v vvvk vv rrr vvv v v?"},
      {"float",                                "v vvvv kv vvv vvv v vv"},
      {"double",                               "v vvvv vk vvv vvv v vv"},
      {"decimal",                              "v vvvv vv rrr r?? ? vv"},
      {"string varchar char binary",           "v vvvv vv ggg kkk k vv"},
      {"date",                                 "v rrrv vv rrr vvv v kv"},
      {"decimal32",                            "v rrrv vv rrr vvv v rv"},
      {"decimal64",                            "v vvvr vv rrr vvv v v?"},
      {"decimal38",                            "v vvvv vv ggr r?? ? vv"},
  });
  static const ConversionGrid spark_4 = spark_3.With({
      {"tinyint smallint int",                 "x ww== x= x>> xxx x rx"},
      {"bigint",                               "x xxxk xx xx> xxx x xx"},
      {"float",                                "x xxxx k= xxx xxx x xx"},
      {"decimal",                              "x xxxx xx >>> xxx r xx"},
      {"date",                                 "x rrrr xr xxx xxx x kx"},
      {"decimal32",                            "x rrrr xr >>> xxx x rx"},
      {"decimal64",                            "x xxxr xx >>> xxx x xx"},
      {"unsigned08 unsigned16",                "x ww== x= x?x xxx x ?x"},
      {"unsigned32",                           "x xxx= xn x?x xxx x ?x"},
      {"null32",                               "x kkkk xk x?x xxx x kx"},
  });
  static const ConversionGrid trino(Caster::kTrino, Conversion::kUnknown, {
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint smallint",                     "x !!== gx RRx xxx x xx"},
      {"int",                                  "x !!== gx RRx xxx x rx"},
      {"bigint",                               "x !!!k gx xxx xxx x xx"},
      {"float",                                "x xxxx k= xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx xxx x xx"},
      {"decimal",                              "x xxxx xx !!! rxx r xx"},
      {"string varchar char binary",           "x xxxx xx xxx === k xx"},
      {"date",                                 "x xxxx xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
      {"decimal32 decimal64",                  "x xxxx xx !!! xxx x xx"},
      {"timestamp64",                          "x xxxr xx xxx xxx x xk"},
      {"unsigned08 unsigned16",                "x !!== ?x ??x xxx x ?x"},
      {"unsigned32",                           "x ??nn ?x ??x xxx x ?x"},
      {"unsigned64",                           "x ???n ?x xxx xxx x xx"},
      {"nanos64",                              "x xxxr xx xxx xxx x xk"},
      {"null32",                               "x kkkk ?x kkx xxx x kx"},
  });
  static const ConversionGrid trino_476 = trino.With({
      {"tinyint smallint int",                 "x !!== g= !!x =!x x rx"},
      {"bigint",                               "x !!!k gE xxx =!x x xx"},
      {"float",                                "x xxxx k= xxx =!x x xx"},
      {"double",                               "x xxxx xk xxx =!x x xx"},
      {"decimal decimal32 decimal64",          "x xxxx xx !!! =!x x xx"},
      {"timestamp",                            "x xxxx xx xxx ==x x xk"},
      {"timestamp64",                          "x xxxr xx xxx ??x x xk"},
      {"nanos64",                              "x xxxr xx xxx ??x x xk"},
      {"unsigned08 unsigned16",                "x !!== ?= ??x =!x x ?x"},
      {"unsigned32",                           "x ??nn ?n ??x n?x x ?x"},
      {"unsigned64",                           "x ???n ?n xxx n?x x xx"},
      {"null32",                               "x kkkk ?k kkx kk? x kx"},
  });
  static const ConversionGrid presto = trino.With({
      {"tinyint smallint int",                 "x !!== xx rrx xxx x rx"},
      {"bigint",                               "x xxxk xx rrx xxx x xm"},
      {"float",                                "x xxxx kx xxx xxx x xx"},
      {"decimal",                              "x xxxx xx rrx xxx x xx"},
      {"decimal38",                            "x xxxx xx xxr xxx x xx"},
      {"decimal32",                            "x RRRr xx rrx xxx x rx"},
      {"decimal64",                            "x xxxr xx rrx xxx x xg"},
      {"date",                                 "x RRRr xx rrx xxx x kx"},
      {"timestamp64",                          "x xxxg xx ggx xxx x xk"},
      {"unsigned64",                           "x xxxn xx ??x xxx x x?"},
      {"nanos64",                              "x xxxr xx ??x xxx x xg"},
      {"null32",                               "x kkkk xx kkk xxx x kx"},
  });
  // Presto's check of types misses the structs in an array. Its readers then write what they find as the declared type.
  static const ConversionGrid presto_nested = presto.With({
      {"tinyint smallint int",                 "v !!== gv rrv vvv v r?"},
      {"bigint",                               "v !!!k gv rrv vvv v ?m"},
      {"float",                                "v gggg kv ggv vvv v gg"},
      {"decimal decimal32 decimal64",          "v RRRr gv rrv vvv v ??"},
      {"decimal38",                            "v vvvv vv vvr ggg g vv"},
      {"string varchar char binary",           "v vvvv vv vvg === k vv"},
      {"date",                                 "v RRRr gv rrv vvv v km"},
  });
  // From its source, and untested.
  static const ConversionGrid impala(Caster::kHive, Conversion::kFails, {
      {"boolean",                              "k xxxx xx xxx xxx x xx"},
      {"tinyint smallint int",                 "x ww== x= xxx xxx x ?x"},
      {"bigint",                               "x xxxk xx xxx xxx x xx"},
      {"float",                                "x xxxx k= xxx xxx x xx"},
      {"double",                               "x xxxx xk xxx xxx x xx"},
      {"decimal",                              "x xxxx xx ??? xxx x xx"},
      {"string varchar char binary",           "x xxxx xx xxx === k xx"},
      {"date",                                 "x ???? xx xxx xxx x kx"},
      {"timestamp",                            "x xxxx xx xxx xxx x xk"},
      {"unsigned08 unsigned16",                "x ww== x= xxx xxx x ?x"},
  });
  // clang-format on
  static const Parquet all{hive_1,  hive_2, hive_3, hive_4, spark_3,       spark_2,           spark_2_rows,
                           spark_4, trino,  presto, impala, presto_nested, hive_4_vectorised, trino_476};
  return all;
}

}  // namespace hivemend::grids
