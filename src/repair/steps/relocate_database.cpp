// Changes a prefix in a database's locations, and in the resources of its functions.

#include "repair/run/metastore_runner.h"

namespace hivemend {
namespace {

class DatabaseRunner : public MetastoreRunner {
 public:
  explicit DatabaseRunner(RunContext& context) : MetastoreRunner(context), context_(context) {}

  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose /*purpose*/) override {
    return context_.catalog.ReadDatabase(step.table).transform([&](const State& state) {
      return std::vector(items.size(), state);
    });
  }

  Status Write(const PlanStep& step, std::span<const Transition> transitions) override {
    return transitions.empty() ? Status() : context_.writer->WriteDatabase(step.table, transitions[0]);
  }

 private:
  RunContext& context_;
};

Strings PrivilegesToRelocate(const BackEnd& /*back_end*/) {
  return {"alter the databases and their functions; in SQL, UPDATE on DBS and FUNC_RU"};
}

Result<std::unique_ptr<StepRunner>> MakeDatabaseRunner(RunContext& context) {
  return std::make_unique<DatabaseRunner>(context);
}

}  // namespace

const StepType step_type::kRelocateDatabase{.name = "relocate-database",
                                            .writes = StepType::Writes::kMetastore,
                                            .mark = '~',
                                            .validate = IsOfRelocation,
                                            .simulate = LeavesDraftAlone,
                                            .to_hiveql = HasNoHiveQl,
                                            .privileges = PrivilegesToRelocate,
                                            .make_runner = MakeDatabaseRunner};

}  // namespace hivemend
