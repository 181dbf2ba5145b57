// A hash tells an edit, but any program can compute one.

#include <fstream>

#include "helpers.h"
#include "repair/plan_json.h"

namespace hivemend {
namespace {

std::string RefusalAfter(const std::function<void(Plan&)>& edit) {
  std::ifstream file(HIVEMEND_SOURCE "/tests/data/plan-v1-rewrite.json");
  const std::string text{std::istreambuf_iterator<char>(file), {}};
  Plan plan = Must(Json::Parse(text).and_then(PlanFromJson));
  edit(plan);
  return FailureOf(PlanFromJson(Seal(plan)));
}

TEST(PlanFile, IsRefusedWhenItsStepsDoNotFitItsTables) {
  using testing::HasSubstr;
  EXPECT_EQ(RefusalAfter([](Plan&) {}), "");
  EXPECT_THAT(RefusalAfter([](Plan& plan) { plan.steps.resize(1); }), HasSubstr("lacks a step"));
  EXPECT_THAT(RefusalAfter([](Plan& plan) { plan.tables[0].rewrite.reset(); }), HasSubstr("step 1 is damaged"));
  EXPECT_THAT(RefusalAfter([](Plan& plan) { plan.steps[1].table = "no.such"; }), HasSubstr("step 2 is damaged"));
  EXPECT_THAT(RefusalAfter([](Plan& plan) { plan.steps[0].changes.clear(); }), HasSubstr("step 1 is damaged"));
}

}  // namespace
}  // namespace hivemend
