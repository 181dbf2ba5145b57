#include "catalog/copy/copy_gaps.h"
#include "helpers.h"
#include "model/location.h"
#include "model/partition_filter.h"
#include "model/partition_name.h"
#include "schema/avro_schema.h"
#include "schema/delimited.h"
#include "schema/spark_schema.h"
#include "types/value.h"

namespace hivemend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TypeParser, ReadsEverySpellingAndPrintsHives) {
  const std::map<std::string, std::string> spellings{
      {"INTEGER", "int"},
      {"Double Precision", "double"},
      {"numeric", "decimal(10,0)"},
      {" decimal ( 38 , 38 ) ", "decimal(38,38)"},
      {"timestamp with local time zone('Asia/Shanghai')", "timestamp with local time zone"},
      {"interval_day_time", "interval_day_time"},
      {"MAP<varchar(3), ARRAY<uniontype<int,char(2)>>>", "map<varchar(3),array<uniontype<int,char(2)>>>"},
      {"struct<>", "struct<>"},
      {"struct<`a:``b`:int COMMENT 'it\\'s, >', 名称 : string, x-y z:void>",
       "struct<`a:``b`:int,名称:string,`x-y z`:void>"},
  };
  for (const auto& [given, printed] : spellings) EXPECT_EQ(ToString(Must(ParseType(given))), printed);
  EXPECT_EQ(Must(ParseTypeList("string:decimal(18,2),struct<a:int,b:int>;int")).size(), 4U);
}

TEST(TypeParser, SaysWhatIsWrong) {
  const std::map<std::string, std::string> mistakes{
      {"", "expected a type"},         {"strng", "'strng' is not a type"}, {"decimal(39,2)", "from 1 to 38"},
      {"decimal(2,3)", "from 0 to 2"}, {"varchar", "expected '('"},        {"map<int>", "a map two"},
      {"array<int>>", "character 11"}, {"struct<a int>", "expected ':'"},  {"struct<`a:int>", "a closing `"},
  };
  for (const auto& [given, why] : mistakes) EXPECT_THAT(FailureOf(ParseType(given)), HasSubstr(why)) << given;
}

std::string Fitted(std::string_view text, int precision, int scale) {
  return Decimal::Parse(text)
      .and_then([&](Decimal number) { return number.Fit(precision, scale); })
      .transform(&Decimal::ToString)
      .value_or("NULL");
}

TEST(Decimal, RoundsHalfUpAndKnowsItsLimits) {
  EXPECT_EQ(Fitted("19.955", 9, 2), "19.96");
  EXPECT_EQ(Fitted("-0.005", 9, 2), "-0.01");
  EXPECT_EQ(Fitted("9999999.995", 9, 2), "NULL");
  EXPECT_EQ(Fitted("+1.5e-1", 2, 2), "0.15");
  EXPECT_EQ(Fitted("0e9999", 2, 2), "0.00");
  EXPECT_EQ(Fitted(std::string(38, '9'), 38, 0), std::string(38, '9'));
  EXPECT_EQ(Fitted(std::string(38, '9'), 38, 38), "NULL");
  EXPECT_EQ(Fitted("0." + std::string(60, '3'), 38, 38), "0." + std::string(38, '3'));
  for (const char* bad : {"", ".", "-", "1e", "1.2.3", " 1", "1e39"}) EXPECT_EQ(Fitted(bad, 38, 0), "NULL") << bad;
}

TEST(Value, IsSpeltAsJavaSpellsIt) {
  EXPECT_EQ(ToString(Value{0.1F}), "0.1");
  EXPECT_EQ(ToString(Value{1e7}), "1.0E7");
  EXPECT_EQ(ToString(Value{-0.00025}), "-2.5E-4");
  EXPECT_EQ(ToString(Value{Timestamp::FromUnits(-1, 1000)}), "1969-12-31 23:59:59.999");
  EXPECT_TRUE(SameMeaning({std::string("7.50")}, {7.5}));
  EXPECT_FALSE(SameMeaning({std::int64_t{7}}, {Decimal{7, 2}}));
}

TEST(PartitionName, EscapesWhatHiveEscapes) {
  EXPECT_EQ(MakePartitionName({{"DT", "a/b=c%d:e"}, {"city", "北京 +,}"}, {"x", ""}}),
            "dt=a%2Fb%3Dc%25d%3Ae/city=北京 +,}/x=__HIVE_DEFAULT_PARTITION__");
  EXPECT_EQ(UnescapePathName("100%25%zz%3a%4"), "100%%zz:%4");
}

TEST(PartitionFilter, ComparesByTheKeysType) {
  const Fields keys = Columns("dt:string,hour:int");
  const auto matches = [&](const std::string& filter, std::string_view name) {
    return Must(PartitionFilter::Parse({filter})).Matches(name, keys);
  };
  EXPECT_TRUE(matches("hour>9", "dt=a/hour=10"));
  EXPECT_FALSE(matches("dt>9", "dt=10/hour=1"));
  EXPECT_TRUE(matches("DT >= '2024-05-20' and hour=3", "dt=2024-05-20/hour=03"));
  EXPECT_TRUE(matches("dt=a/b/hour!=2", "dt=a%2Fb/hour=1"));
  EXPECT_FALSE(matches("dt>=2024", "dt=__HIVE_DEFAULT_PARTITION__/hour=1"));
  EXPECT_THAT(FailureOf(PartitionFilter::Parse({"dt=1 OR dt=2"})), HasSubstr("not by OR"));
}

TEST(Location, HasOneSpelling) {
  EXPECT_EQ(Location::Parse("S3A://Bucket//a/./b/../C/").ToString(), "s3://bucket/a/C");
  EXPECT_EQ(Location::Parse("hdfs://nn:8020/a%3Ab").ToString(), "hdfs://nn/a%3Ab");
  EXPECT_EQ(Location::Parse("file:/tmp/x").ToString(), Location::Parse("file:///tmp/x").ToString());
  EXPECT_TRUE(IsWithin("/a/t/x", "/a/t"));
  EXPECT_FALSE(IsWithin("/a/t_bak", "/a/t"));
}

TEST(SparkSchema, IsJoinedFromPartsAndSplitFromItsKeys) {
  const SparkSchema schema =
      Must(ReadSparkSchema(
               {{"spark.sql.sources.schema.numParts", "2"},
                {"spark.sql.sources.schema.part.0", R"({"type":"struct","fields":[{"name":"dt","type":"date"},{"na)"},
                {"spark.sql.sources.schema.part.1",
                 R"(me":"m","type":{"type":"map","keyType":"short","valueType":"long"}}]})"},
                {"spark.sql.sources.schema.numPartCols", "1"},
                {"spark.sql.sources.schema.partCol.0", "dt"}}))
          .value_or(SparkSchema());
  EXPECT_EQ(ToString(schema.columns), "m map<smallint,bigint>");
  EXPECT_EQ(ToString(schema.partition_keys), "dt date");
}

TEST(AvroSchema, RefusesARecursiveType) {
  EXPECT_THAT(
      FailureOf(ParseAvroSchema(R"({"type":"record","name":"n","fields":[{"name":"next","type":["null","n"]}]})")),
      HasSubstr("recursive"));
}

TEST(Delimited, KeepsAnEscapedDelimiterInItsField) {
  EXPECT_THAT(SplitDelimited("a\\,b,,c\\", ",", '\\'), ElementsAre("a\\,b", "", "c\\"));
  EXPECT_THAT(SplitDelimited("a||b|c", "||", std::nullopt), ElementsAre("a", "b|c"));
}

TEST(CopyGaps, AreToldByTheCaveatsOfAnOldSnapshot) {
  SqliteDatabase database = Must(SqliteDatabase::OpenForWriting(""));
  EXPECT_FALSE(Must(CopyGaps::Load(database)).may_hide_tables);
  Must(
      database.Execute("CREATE TABLE HIVEMEND_GAPS (KIND TEXT, SUBJECT TEXT, DETAIL TEXT); INSERT INTO HIVEMEND_GAPS "
                       "VALUES ('part of rule', 'orphan-data', ''), ('rule', 'column-index-broken', '')"));
  const CopyGaps gaps = Must(CopyGaps::Load(database));
  EXPECT_TRUE(gaps.may_hide_tables && gaps.lacks_statistics_and_grants);
}

}  // namespace
}  // namespace hivemend
