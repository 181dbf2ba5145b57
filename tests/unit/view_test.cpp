// `read` answers for a view only if that just picks columns.

#include "fakes/fake_warehouse.h"
#include "operations/read.h"
#include "report/report_json.h"

namespace hivemend {
namespace {

class Views : public FakeWarehouse {
 protected:
  Views() {
    store.Put(AddTable("db.t", {.columns = "a:string,b:string"}) + "/000000_0", TextFile({{"1", "2"}}));
    catalog.AddTable("db.v", {.columns = "x:string,a:string"});
    catalog.Execute("ALTER TABLE TBLS ADD VIEW_EXPANDED_TEXT text");
  }

  Json Read(const std::string& query) {
    catalog.Execute(fmt::format(
        "UPDATE TBLS SET TBL_TYPE = 'VIRTUAL_VIEW', VIEW_EXPANDED_TEXT = '{}' WHERE TBL_NAME = 'v'", query));
    return ToJson(Must(RunRead(connection, {.scan = {.tables = {"db.v"}, .engines = {"hive-2.3"}}}, observer)).answer);
  }
};

TEST_F(Views, ThatPickColumnsAreRead) {
  EXPECT_EQ(Read("SELECT `t`.`b` AS `x`, a FROM `db`.`t`")["rows"].DumpExactly(), R"([["2","1"]])");
}

TEST_F(Views, ThatDoMoreAreUnknown) {
  for (const char* query :
       {"SELECT b, a FROM db.t WHERE a > 1", "SELECT b + 1, a FROM db.t", "SELECT DISTINCT b, a FROM db.t",
        "SELECT b.field, a FROM db.t", "SELECT b, a FROM db.t LIMIT 0", "SELECT b, a FROM db.t GROUP BY a, b",
        "SELECT b, a FROM db.t UNION ALL SELECT b, a FROM db.t", "SELECT t.b, t.a FROM db.t t JOIN db.t u"}) {
    EXPECT_THAT(Read(query)["unknown"].AsString(), testing::HasSubstr("does more than pick columns")) << query;
  }
}

}  // namespace
}  // namespace hivemend
