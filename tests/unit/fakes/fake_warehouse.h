#pragma once

#include "../helpers.h"
#include "fake_catalog.h"
#include "fake_store.h"
#include "file_contents.h"
#include "host/scratch_directory.h"
#include "operations/apply.h"
#include "operations/plan.h"

namespace hivemend {

/// A test with a fake catalog and a fake store, on which it calls the operations with the usual three engines.
class FakeWarehouse : public testing::Test {
 protected:
  static inline const std::string kRoot = std::string(FakeStore::kFileSystem) + "/warehouse";

  FakeWarehouse();

  // These also make the directory, and give its location.
  std::string AddTable(const std::string& name, FakeDescriptor descriptor);
  std::string AddPartition(const std::string& table, const std::string& name, FakeDescriptor descriptor = {});

  static ScanRequest Scan(Strings tables = {});
  Report Check(Strings tables = {});
  Report Preview(const std::string& sql);
  Plan PlanRepair(const std::string& table, PlanRequest request = {});
  Plan PlanAlter(const std::string& sql);

  /// Confirmed and offline. The plan goes through its stored form.
  Result<RunReport> Apply(Plan plan);
  Result<RunReport> Undo();
  /// The plan clears the table's warnings and errors, a second plan is empty, and an undo restores all that was there.
  void ExpectRepairLaws(const std::string& table, const Plan& plan);

  AccessLog log;
  FakeStore store{log};
  const ScratchDirectory scratch = Must(ScratchDirectory::Make(""));
  FakeCatalog catalog{log, scratch.Child("metastore.db"), kRoot};
  Connection connection;
  WriteRequest write;
  Observer observer;
};

/// The rules of the warnings and errors.
Strings Alarms(const Report& report);
/// Fails the test unless the rule has exactly one.
Finding FindingOf(const Report& report, std::string_view rule);
Strings StepKinds(const Plan& plan);
/// Empty if the run succeeded.
std::string ComplaintsOf(const Result<RunReport>& report);

}  // namespace hivemend
