// Directories that are missing, unreadable, shared or unregistered.

#include "fakes/fake_warehouse.h"

namespace hivemend {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LocationRules : public FakeWarehouse {
 protected:
  const std::string orders = AddTable("shop.orders", {.columns = "id:bigint", .keys = "dt:string"});
};

TEST_F(LocationRules, ReportAMissingDirectory) {
  AddPartition("shop.orders", "dt=1");
  store.RemoveTree(AddPartition("shop.orders", "dt=2"));
  EXPECT_THAT(FindingOf(Check(), "location-missing").partitions, ElementsAre("dt=2"));
}

TEST_F(LocationRules, DoNotMistakeADeniedListingForAMissingDirectory) {
  AddPartition("shop.orders", "dt=1");
  log.before = AccessLog::Failing("list /warehouse/shop.db/orders/dt=1");
  const Report report = Check({"shop.orders"});
  EXPECT_THAT(report.findings, IsEmpty());
  ASSERT_EQ(report.not_checked.size(), 1U);
  EXPECT_THAT(report.not_checked[0].reason, HasSubstr("injected fault"));
}

TEST_F(LocationRules, DoNotCallADirectoryAnOrphanUnlessAllOfItWasListed) {
  store.Put(kRoot + "/shop.db/dropped/dt=1/000000_0", "1\n");
  EXPECT_THAT(Alarms(Check()), ElementsAre("orphan-data"));
  log.before = AccessLog::Failing("list /warehouse/shop.db/dropped/dt=1");
  EXPECT_THAT(Alarms(Check()), IsEmpty());
}

TEST_F(LocationRules, DoNotTakeANameThatOnlyStartsAlikeForNested) {
  AddTable("shop.orders_bak", {.columns = "id:bigint"});
  EXPECT_THAT(Check().findings, IsEmpty());
}

TEST_F(LocationRules, ReportAManagedTableOnAnothersPartition) {
  AddTable("shop.all", {.columns = "id:bigint", .keys = "dt:string", .parameters = {{"EXTERNAL", "TRUE"}}});
  AddTable("shop.one_day", {.columns = "id:bigint", .location = AddPartition("shop.all", "dt=1")});
  EXPECT_THAT(FindingOf(Check({"shop.all"}), "location-shared").message,
              HasSubstr("dropping shop.one_day destroys its data"));
}

TEST_F(LocationRules, ReportTwoPartitionsInOneDirectory) {
  const std::string first = AddPartition("shop.orders", "dt=1");
  store.Put(first + "/000000_0", "1\n");
  AddPartition("shop.orders", "dt=2", {.location = first});
  EXPECT_THAT(FindingOf(Check(), "location-shared").partitions, ElementsAre("dt=1", "dt=2"));
}

TEST_F(LocationRules, OpenOnlyTheDataFilesOfTheChosenTables) {
  store.Put(AddPartition("shop.orders", "dt=1") + "/_SUCCESS", "");
  store.Put(AddTable("shop.items", {.columns = "id:bigint", .format = "parquet"}) + "/a",
            ParquetFile("id:bigint", {{"1"}}));
  Check({"shop.orders"});
  EXPECT_THAT(log.StartingWith("open"), IsEmpty());
  Check({"shop.items"});
  EXPECT_THAT(log.StartingWith("open"), ElementsAre("open /warehouse/shop.db/items/a"));
  EXPECT_THAT(log.changes(), IsEmpty());
}

}  // namespace

}  // namespace hivemend
