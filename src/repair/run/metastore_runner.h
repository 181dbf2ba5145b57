#pragma once

#include "catalog/catalog_writer.h"
#include "repair/run/run_context.h"
#include "repair/run/step_runner.h"

namespace hivemend {

/// The steps that alter, add and drop what the metastore records.
class MetastoreRunner : public StepRunner {
 public:
  /// `extent` is how much of each item the journal must keep.
  explicit MetastoreRunner(const RunContext& context, Extent extent = {})
      : reader_(context.catalog), writer_(context.writer), extent_(std::move(extent)) {}

  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) override;
  Result<State> TargetState(const Change& change, const State& now) const override;
  Result<State> UndoTargetState(const JournalEntry& entry, const State& now) const override;
  Status Write(const PlanStep& step, std::span<const Transition> transitions) override;
  bool IsExact(std::string_view field) const override;
  std::size_t LeastBatch() const override { return writer_ == nullptr ? 1 : writer_->ItemsToACall(); }
  bool SettlesByLooking(const PlanStep& /*step*/) const override {
    return writer_ == nullptr || writer_->IsTransactional();
  }

 private:
  StateReader& reader_;
  CatalogWriter* writer_;
  Extent extent_;
};

Result<std::unique_ptr<StepRunner>> MakeMetastoreRunner(RunContext& context);

}  // namespace hivemend
