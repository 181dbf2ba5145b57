// Tables as Sqoop, Kafka Connect and CSV exports leave them, each beside a near miss.

#include "fakes/fake_warehouse.h"
#include "operations/check.h"

namespace hivemend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

class Everyday : public FakeWarehouse {
 protected:
  /// Of a new table with one file.
  Report CheckFile(FakeDescriptor table, const std::string& content, const std::string& file = "000000_0") {
    const std::string name = fmt::format("shop.t{}", ++tables_);
    store.Put(AddTable(name, std::move(table)) + "/" + file, content);
    return Check({name});
  }

  Report CheckCsv(const std::string& columns, const std::string& content, const std::string& file = "000000_0") {
    return CheckFile({.columns = columns, .serde_parameters = {{"field.delim", ","}}}, content, file);
  }

  Report CheckWithSerde(const std::string& serde, const std::string& content) {
    const std::string name = fmt::format("shop.t{}", ++tables_);
    store.Put(AddTable(name, {.columns = "id:string,item:string"}) + "/000000_0", content);
    catalog.Execute(fmt::format("UPDATE SERDES SET SLIB = '{}'", serde));
    return Check({name});
  }

  Report CheckJson(const std::string& content) {
    return CheckWithSerde("org.apache.hive.hcatalog.data.JsonSerDe", content);
  }

 private:
  int tables_ = 0;
};

TEST_F(Everyday, QuotedCsvIsBlamedOnTheSerdeAndNotOnTypes) {
  const Report report = CheckCsv("id:int,item:string", "\"1\",\"desk\"\n\"2\",\"lamp\"\n\"3\",\"rug\"\n");
  EXPECT_THAT(Alarms(report), ElementsAre("text-quoted"));
  EXPECT_THAT(FindingOf(report, "text-quoted").next_step, HasSubstr("OpenCSVSerde"));
  EXPECT_THAT(Alarms(CheckCsv("id:int,saying:string", "1,\"yes\"\n2,\"no\"\n3,\"maybe\"\n")), IsEmpty());
  EXPECT_THAT(Alarms(CheckCsv("a:string,b:string,c:string", "x,12\",14\"\ny,9\",7\"\nz,3\",4\"\n")), IsEmpty());
}

TEST_F(Everyday, TheWordNullIsAnAlarmOnlyWhereTheWriterMeantNull) {
  const std::string columns = "item:string,amount:int";
  EXPECT_THAT(Alarms(CheckCsv(columns, "null,1\ndesk,null\nrug,2\nlamp,3\n")), ElementsAre("text-null-word"));
  EXPECT_THAT(Alarms(CheckCsv(columns, "null,1\ndesk,2\n", "part-m-00000")), ElementsAre("text-null-word"));
  EXPECT_THAT(Alarms(CheckCsv(columns, "null,1\ndesk,2\n")), IsEmpty());
  EXPECT_THAT(CheckCsv(columns, "null,1\ndesk,\\N\n", "part-m-00000").findings, IsEmpty());
  const FakeDescriptor declared{.columns = columns, .serde_parameters = {{"serialization.null.format", "null"}}};
  EXPECT_THAT(CheckFile(declared, TextFile({{"null", "null"}, {"desk", "2"}})).findings, IsEmpty());
}

TEST_F(Everyday, TextThatIsNotUtf8IsReportedForTheEnginesThatMisreadIt) {
  const std::string gbk = "1,\xD7\xC0\xD7\xD3\n2,\xB5\xC6\n";
  EXPECT_EQ(FindingOf(CheckCsv("id:int,item:string", gbk), "text-encoding").engines.size(), 3U);
  const FakeDescriptor declared{.columns = "id:int,item:string",
                                .serde_parameters = {{"field.delim", ","}, {"serialization.encoding", "GBK"}}};
  EXPECT_THAT(FindingOf(CheckFile(declared, gbk), "text-encoding").engines, ElementsAre(Key("trino-434")));
  EXPECT_THAT(FindingOf(CheckFile(declared, "1,桌子\n"), "text-encoding").engines,
              ElementsAre(Key("hive-2.3"), Key("spark-3.5")));
  EXPECT_THAT(CheckFile(declared, "1,desk\n").findings, IsEmpty());
  EXPECT_THAT(CheckCsv("id:int,item:string", "1,桌子\n2,灯\n").findings, IsEmpty());
  EXPECT_THAT(Alarms(CheckCsv("id:int,item:string", "1,caf\xE9\n2,tea\n")), IsEmpty());
}

TEST_F(Everyday, ALineBreakInQuotesBreaksTheRecord) {
  const std::string serde = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
  EXPECT_THAT(Alarms(CheckWithSerde(serde, "1,a\n2,\"ring\nthen knock\"\n3,c\n4,d\n")),
              ElementsAre("text-field-count"));
  EXPECT_THAT(Alarms(CheckWithSerde(serde, "1,\"a,b\"\n2,\"say \"\"hi\"\"\"\n")), IsEmpty());
}

TEST_F(Everyday, IntactJsonIsNeverCalledCorrupt) {
  for (const char* indented : {"{\n  \"id\": 1\n}\n{\n  \"id\": 2\n}\n", "[\n {\"id\": 1},\n {\"id\": 2}\n]\n",
                               "[{\n \"id\": 1\n}]", R"({"id":1}{"id":2})", R"([{"id":1},{"id":2}])", "{\"id\":NaN}\n"})
    EXPECT_THAT(Alarms(CheckJson(indented)), ElementsAre("format-mismatch")) << indented;
  const std::string deep = R"({"id":)" + std::string(401, '[') + std::string(401, ']') + "}\n";
  const Report report = CheckJson(deep);
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_EQ(report.not_checked.size(), 1U);
  for (const char* damaged : {"{\"id\": 1}\n{\"id\": \"2", "{\"id\": \n{\"id\": 2}\n"})
    EXPECT_THAT(Alarms(CheckJson(damaged)), ElementsAre("file-corrupt")) << damaged;
}

TEST_F(Everyday, ADelimiterOfSeveralBytesIsNamed) {
  for (const std::string delimiter : {"||", "|+|", "^|^", "þ"}) {
    const std::string lines = fmt::format("1{0}desk{0}7\n2{0}lamp{0}8\n", delimiter);
    for (const std::string& declared : {delimiter, std::string(",")}) {
      const Report report =
          CheckFile({.columns = "id:int,item:string,n:int", .serde_parameters = {{"field.delim", declared}}}, lines);
      EXPECT_THAT(FindingOf(report, "text-field-count").next_step, HasSubstr("MultiDelimitSerDe")) << delimiter;
    }
  }
  EXPECT_THAT(Alarms(CheckCsv("id:int,item:string", "1,,x\n2,,y\n")), IsEmpty());
}

TEST_F(Everyday, AHeaderIsKnownByItsShapeWhateverItsWords) {
  const std::string rows = "1,desk,3.25\n2,lamp,4.5\n3,rug,7.75\n";
  const std::string columns = "id:int,item:string,amount:double";
  EXPECT_THAT(Alarms(CheckCsv(columns, "编号,商品,金额\n" + rows)), ElementsAre("text-header"));
  EXPECT_THAT(Alarms(CheckCsv(columns, "N/A,desk,unknown\n" + rows + rows)), IsEmpty());
  const FakeDescriptor skipping{
      .columns = columns, .parameters = {{"skip.header.line.count", "1"}}, .serde_parameters = {{"field.delim", ","}}};
  EXPECT_THAT(FindingOf(CheckFile(skipping, rows), "text-header").engines,
              ElementsAre(Key("hive-2.3"), Key("trino-434")));
  EXPECT_THAT(FindingOf(CheckFile(skipping, "No,Thing,Sum\n" + rows), "text-header").engines,
              ElementsAre(Key("spark-3.5")));
}

TEST_F(Everyday, ABlankLineIsARowUnlessItIsAnEmptyString) {
  EXPECT_THAT(Alarms(CheckCsv("id:int,item:string", "1,desk\n\n2,lamp\n")), ElementsAre("text-field-count"));
  EXPECT_THAT(Alarms(CheckCsv("item:string", "desk\n\nlamp\n")), IsEmpty());
}

TEST_F(Everyday, TwoAttemptsOfATaskAreReportedOnlyIfTheirRowsAreTheSame) {
  const std::string location = AddTable("shop.sales", {.columns = "id:int"});
  store.Put(location + "/000001_0", "1\n");
  store.Put(location + "/000001_1", "2\n");
  store.Put(location + "/000002_1", "1\n");
  EXPECT_THAT(Alarms(Check()), IsEmpty());
  store.Put(location + "/000002_0", "1\n");
  EXPECT_THAT(Alarms(Check()), ElementsAre("task-output-repeated"));
}

TEST_F(Everyday, SparkReadsAnAcidTableAsEmpty) {
  AddTable("shop.sales", {.columns = "id:int", .parameters = {{"transactional", "true"}}});
  EXPECT_THAT(FindingOf(Check(), "table-format-unread").engines,
              ElementsAre(testing::Pair("spark-3.5", Effect::kMissingRows)));
}

TEST_F(Everyday, StringsThatHoldWhatEachOthersNameSaysAreSwapped) {
  const auto lines = [](std::string_view line) {
    std::string text;
    for (int i = 10; i < 40; ++i) text += fmt::format(fmt::runtime(line), i) + "\n";
    return text;
  };
  const std::string mail_then_phone = lines("u{0}@example.org,138000000{0}");
  EXPECT_THAT(Alarms(CheckCsv("shouji:string,youxiang:string", mail_then_phone)), ElementsAre("values-shifted"));
  EXPECT_THAT(Alarms(CheckCsv("email:string,phone_no:string", mail_then_phone)), IsEmpty());
  EXPECT_THAT(Alarms(CheckCsv("phone:string,contact:string", mail_then_phone)), IsEmpty());
  EXPECT_THAT(Alarms(CheckCsv("pay_time:string,fee:string", lines("{0}.25,2024-03-01 08:{0}:00"))),
              ElementsAre("values-shifted"));
}

TEST_F(Everyday, APartitionKeyThatIsAlsoAColumnFailsSparkAndTrino) {
  AddTable("shop.sales", {.columns = "id:int,region:string", .keys = "region:string"});
  const Finding finding = FindingOf(Check(), "partition-key-duplicated");
  EXPECT_THAT(finding.engines, ElementsAre(testing::Key("spark-3.5"), testing::Key("trino-434")));
}

TEST_F(Everyday, TheTextSerdeOverOrcFailsEveryEngine) {
  AddTable("shop.sales", {.columns = "id:int"});
  catalog.Execute("UPDATE SDS SET INPUT_FORMAT = 'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'");
  EXPECT_EQ(FindingOf(Check(), "format-mismatch").engines.size(), 3U);
}

TEST_F(Everyday, DataUnderATableWithNoPartitionIsAWarning) {
  store.Put(AddTable("shop.sales", {.columns = "id:int", .keys = "dt:string"}) + "/2024/03/01/a", "1\n");
  EXPECT_THAT(Alarms(Check()), ElementsAre("partition-unregistered"));
  AddPartition("shop.sales", "dt=1");
  EXPECT_THAT(Alarms(Check()), IsEmpty());
  ScanRequest filtered = Scan({"shop.sales"});
  filtered.partitions = {"dt>=1"};
  EXPECT_THAT(Alarms(Must(RunCheck(connection, {.scan = filtered}, observer)).report), IsEmpty());
}

TEST_F(Everyday, ATeamsOwnTableTypeIsNoTableFormat) {
  EXPECT_THAT(CheckFile({.columns = "id:int", .parameters = {{"table_type", "daily_delta"}}}, "1\n").recognised,
              IsEmpty());
  EXPECT_THAT(CheckFile({.columns = "id:int", .parameters = {{"table_type", "ICEBERG"}}}, "1\n").recognised,
              ElementsAre(testing::Key("iceberg")));
}

TEST_F(Everyday, HiveOnTezReadsSubdirectories) {
  store.Put(AddTable("shop.sales", {.columns = "id:int"}) + "/HIVE_UNION_SUBDIR_1/000000_0", "1\n");
  EXPECT_TRUE(FindingOf(Check(), "subdirectory-data").engines.contains("hive-2.3"));
  connection.site.settings = {{"hive.execution.engine", "tez", "--conf"}};
  EXPECT_FALSE(FindingOf(Check(), "subdirectory-data").engines.contains("hive-2.3"));
}

}  // namespace
}  // namespace hivemend
