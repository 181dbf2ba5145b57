// Runs that are refused, cut off, or left without an answer.

#include "fakes/fake_warehouse.h"

namespace hivemend {

namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// A table whose repair changes the metastore in several batches, and replaces a file in each partition.
class Executor : public FakeWarehouse {
 protected:
  static constexpr const char* kColumns = "id:bigint,name:string,note:string";

  Executor() {
    AddTable("shop.items", {.columns = kColumns, .format = "parquet", .keys = "dt:string"});
    for (const std::string day : {"1", "2"}) {
      store.Put(AddPartition("shop.items", "dt=" + day, {.columns = "id:bigint,title:string"}) + "/a",
                ParquetFile("id:bigint,title:string", {{day, "lamp"}}));
    }
    write.options.batch_size = 1;
    plan = PlanRepair("shop.items", {.renamed = {"title=name"}});
    states = catalog.States();
    files = store.Files();
  }

  /// Lets so many changes through. From then on, `hook` fails every access. False if the run needed no more.
  bool ApplyUntil(std::size_t changes, AccessLog::Hook AccessLog::* hook) {
    log.Clear();
    log.*hook = [&](const std::string& access) {
      return log.changes().size() < changes ? Status() : AccessLog::Failing("")(access);
    };
    const bool is_cut_off = !ComplaintsOf(Apply(plan)).empty();
    log.*hook = nullptr;
    return is_cut_off;
  }

  void ExpectUndoRestoresAll() {
    ASSERT_EQ(ComplaintsOf(Undo()), "");
    EXPECT_EQ(catalog.States(), states);
    EXPECT_EQ(store.Files(), files);
  }

  Plan plan;
  std::map<std::string, State> states;
  std::map<std::string, std::string> files;
};

TEST_F(Executor, ResumesAfterAnOutageAtAnyChange) {
  std::size_t changes = 1;
  for (; ApplyUntil(changes, &AccessLog::before) && !HasFailure(); ++changes) {
    SCOPED_TRACE(Join(log.changes(), "\n"));
    ASSERT_EQ(ComplaintsOf(Apply(plan)), "");
    EXPECT_THAT(Alarms(Check()), IsEmpty());
    EXPECT_EQ(catalog.ColumnsOf("shop.items", "dt=2"), kColumns);
    ExpectUndoRestoresAll();
  }
  EXPECT_GT(changes, 10U);
}

TEST_F(Executor, UndoesARunThatLostTheAnswerToAnyChange) {
  for (std::size_t changes = 1; !HasFailure(); ++changes) {
    const bool is_cut_off = ApplyUntil(changes, &AccessLog::after);
    const std::size_t made = log.changes().size();
    SCOPED_TRACE(Join(log.changes(), "\n"));
    ExpectUndoRestoresAll();
    if (!is_cut_off && made < changes) break;
  }
}

TEST_F(Executor, WritesNothingInADryRun) {
  write.dry_run = true;
  log.Clear();
  EXPECT_EQ(ComplaintsOf(Apply(plan)), "");
  EXPECT_THAT(log.changes(), IsEmpty());
}

TEST_F(Executor, WritesNothingUnlessConfirmed) {
  write.is_confirmed = false;
  log.Clear();
  EXPECT_THAT(ComplaintsOf(Apply(plan)), HasSubstr("--yes"));
  EXPECT_THAT(log.changes(), IsEmpty());
}

TEST_F(Executor, RefusesATableThatHasChangedSinceThePlan) {
  catalog.Execute("UPDATE COLUMNS_V2 SET TYPE_NAME = 'varchar(9)' WHERE COLUMN_NAME = 'note'");
  states = catalog.States();
  EXPECT_THAT(ComplaintsOf(Apply(plan)), HasSubstr("has changed since the plan was made"));
  EXPECT_EQ(catalog.States(), states);
  EXPECT_EQ(store.Files(), files);
}

TEST_F(Executor, KeepsAFileThatIsWrittenAgainDuringTheRun) {
  const std::string path = "/warehouse/shop.db/items/dt=1/a";
  const std::string later = ParquetFile("id:bigint,title:string", {{"9", "desk"}});
  log.after = [&](const std::string& access) {
    if (access.starts_with("create") && access.contains("dt=2")) store.Put(path, later, Now());
    return Status();
  };
  EXPECT_NE(ComplaintsOf(Apply(plan)), "");
  EXPECT_EQ(store.Files().at(path), later);
}

}  // namespace

}  // namespace hivemend
