// Each planner, and the laws that every repair obeys.

#include "fakes/fake_warehouse.h"

namespace hivemend {

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Planner : public FakeWarehouse {
 protected:
  static constexpr const char* kColumns = "id:bigint,name:string";

  const std::string items = AddTable("shop.items", {.columns = kColumns, .format = "parquet", .keys = "dt:string"});
  const std::string one_row = ParquetFile(kColumns, {{"1", "lamp"}});
};

TEST_F(Planner, CascadesToAPartitionWithOldColumns) {
  store.Put(AddPartition("shop.items", "dt=1", {.columns = "id:bigint"}) + "/a", one_row);
  const Plan plan = PlanRepair("shop.items");
  EXPECT_THAT(StepKinds(plan), ElementsAre("alter-partitions"));
  EXPECT_THAT(log.changes(), IsEmpty());
  ExpectRepairLaws("shop.items", plan);
}

TEST_F(Planner, RegistersADirectoryOnlyOnceItsLoadIsOver) {
  store.Put(items + "/dt=1/a", one_row);
  store.Put(items + "/dt=2/a", one_row, Now());
  const Plan plan = PlanRepair("shop.items");
  ASSERT_THAT(StepKinds(plan), ElementsAre("add-partitions"));
  EXPECT_THAT(plan.steps[0].changes[0].items, ElementsAre("dt=1"));
  ASSERT_EQ(plan.declined.size(), 1U);
  EXPECT_THAT(plan.declined[0].partitions, ElementsAre("dt=2"));
}

TEST_F(Planner, UnregistersAMissingDirectoryOnlyWhenAsked) {
  store.Put(AddPartition("shop.items", "dt=1") + "/a", one_row);
  store.RemoveTree(AddPartition("shop.items", "dt=2"));
  EXPECT_THAT(PlanRepair("shop.items").steps, IsEmpty());
  const Plan plan = PlanRepair("shop.items", {.rules = {.only = {"location-missing"}}});
  EXPECT_THAT(StepKinds(plan), ElementsAre("drop-partitions"));
  ExpectRepairLaws("shop.items", plan);
}

TEST_F(Planner, RewritesFilesUnderAColumnsNewName) {
  store.Put(AddPartition("shop.items", "dt=1") + "/a", ParquetFile("id:bigint,title:string", {{"1", "lamp"}}));
  EXPECT_THAT(PlanRepair("shop.items").steps, IsEmpty());
  const Plan plan = PlanRepair("shop.items", {.renamed = {"title=name"}});
  EXPECT_THAT(StepKinds(plan), Contains("replace-files"));
  ExpectRepairLaws("shop.items", plan);
}

TEST_F(Planner, ChangesNoColumnsWhileOneFileCannotBeRead) {
  store.Put(AddPartition("shop.items", "dt=1", {.columns = "id:bigint"}) + "/a", one_row);
  log.before = AccessLog::Failing("open");
  const Plan plan = PlanAlter("ALTER TABLE shop.items CHANGE name name varchar(2)");
  EXPECT_THAT(plan.steps, IsEmpty());
  ASSERT_THAT(plan.declined, testing::Not(IsEmpty()));
  EXPECT_THAT(plan.declined[0].reason, HasSubstr("injected fault"));
}

TEST_F(Planner, NarrowsATypeOnlyIfEveryValueFits) {
  store.Put(AddPartition("shop.items", "dt=1") + "/a", one_row);
  EXPECT_THAT(PlanAlter("ALTER TABLE shop.items CHANGE name name varchar(3)").steps, IsEmpty());
  EXPECT_THAT(StepKinds(PlanAlter("ALTER TABLE shop.items CHANGE name name varchar(4)")), Contains("alter-table"));
}

TEST_F(Planner, AsksForAManualRefreshOnlyIfTheCatalogFiresNoEvents) {
  store.Put(AddPartition("shop.items", "dt=1", {.columns = "id:bigint"}) + "/a", one_row);
  const Plan plan = PlanRepair("shop.items");
  EXPECT_THAT(plan.privileges, Contains("write to the fake"));
  EXPECT_THAT(Must(Apply(plan)).advice, Contains(HasSubstr("INVALIDATE METADATA")));
  catalog.capabilities().fires_events = true;
  EXPECT_THAT(Must(Undo()).advice, testing::Not(Contains(HasSubstr("INVALIDATE METADATA"))));
}

}  // namespace

}  // namespace hivemend
