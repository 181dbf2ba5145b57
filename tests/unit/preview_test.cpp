// What a statement would make worse.

#include "fakes/fake_warehouse.h"

namespace hivemend {

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Previews : public FakeWarehouse {
 protected:
  Previews() {
    AddTable("shop.orders", {.columns = "buyer:string,seller:string", .keys = "dt:string"});
    store.Put(AddPartition("shop.orders", "dt=1") + "/000000_0", TextFile({{"ann", "bob"}}));
  }
};

TEST_F(Previews, CatchASwapThatNoValueWouldShow) {
  const Report report = Preview("ALTER TABLE shop.orders CHANGE seller seller string FIRST CASCADE");
  ASSERT_EQ(report.CountOf(Severity::kError), 1U);
  EXPECT_THAT(report.findings[0].columns, testing::UnorderedElementsAre("buyer", "seller"));
  EXPECT_THAT(log.changes(), IsEmpty());
}

TEST_F(Previews, WarnOfAnAddedColumnOnlyWithoutCascade) {
  EXPECT_THAT(Alarms(Preview("ALTER TABLE shop.orders ADD COLUMNS (note string)")),
              ElementsAre("alter-without-cascade"));
  EXPECT_THAT(Alarms(Preview("ALTER TABLE shop.orders ADD COLUMNS (note string) CASCADE")), IsEmpty());
}

TEST_F(Previews, TellWhoseFilesADropDeletes) {
  AddTable("shop.report", {.columns = "buyer:string,seller:string",
                           .location = kRoot + "/shop.db/orders/dt=1",
                           .parameters = {{"EXTERNAL", "TRUE"}}});
  EXPECT_THAT(FindingOf(Preview("DROP TABLE shop.orders"), "location-shared").message, HasSubstr("shop.report"));
}

TEST_F(Previews, DoNotPassOverFilesThatCannotBeListed) {
  log.before = AccessLog::Failing("list /warehouse/shop.db/orders/dt=1");
  const Report report = Preview("ALTER TABLE shop.orders CHANGE seller seller string FIRST CASCADE");
  EXPECT_THAT(report.not_checked, Contains(testing::Field(&NotChecked::table, "shop.orders")));
}

}  // namespace

}  // namespace hivemend
