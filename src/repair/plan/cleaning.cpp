#include "repair/plan/cleaning.h"

#include "base/unicode.h"
#include "base/wording.h"
#include "model/tally.h"
#include "repair/move_safety.h"
#include "repair/plan/back_end_limits.h"
#include "repair/plan/file_tree.h"
#include "repair/steps/hiveql.h"
#include "scan/garbage.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr const char* kOrphanRule = "orphan-data";

Result<std::map<std::string, Garbage>> GarbageUnder(const PlanContext& context, const References& references,
                                                    const CleaningOptions& options) {
  HM_TRY(references.CheckCanShowGarbage());
  if (!references.may_hide_tables().empty() && !options.sees_all_tables)
    return Invalid(
        "{} was read through Thrift or from Glue, which leave out the tables that this user may not see, with no "
        "error. Give -m with the database or, if no authorizer hides anything from this user, --thrift-sees-all or "
        "--glue-sees-all",
        Listed(references.may_hide_tables()));
  const Resolver& resolver = context.scan.warehouse.resolver();
  std::map<std::string, Garbage> by_identity;
  for (const std::string& root : options.roots) {
    Result<std::vector<Garbage>> found = FindGarbage(resolver, references, root, context.scan.workers);
    if (!found) return options.roots.size() > 1 ? Within(root, found.error()) : std::unexpected(found.error());
    for (Garbage& each : *found) by_identity.emplace(resolver.Identity(each.location) + "/", std::move(each));
  }
  // Roots may be nested. With its slash, a directory comes just before all that is in it.
  for (auto outer = by_identity.begin(); outer != by_identity.end(); ++outer) {
    while (std::next(outer) != by_identity.end() && std::next(outer)->first.starts_with(outer->first))
      by_identity.erase(std::next(outer));
  }
  return by_identity;
}

Status AddMove(const PlanContext& context, const References& references, const Garbage& garbage, Plan& plan) {
  const Resolver& resolver = context.scan.warehouse.resolver();
  if (!garbage.objection.empty()) return Invalid("{}", garbage.objection);
  if (!IsUtf8(garbage.location)) return Invalid("its name is not UTF-8, so it cannot be stored in a plan");
  const std::string age = Age(std::max<std::int64_t>(Now() - garbage.newest, 0));
  if (plan.older_than > 0 && garbage.newest > Now() - plan.older_than)
    return Invalid("a file in it was written {} ago, and it must be older than {}", age, Age(plan.older_than));
  // A dump tells its time in a zone that is not known.
  if (const auto& copy = references.oldest_copy();
      copy && garbage.newest + std::min(plan.older_than, kSecondsPerDay) > copy->first)
    return Invalid(
        "a file in it was written {} ago, and {} is a copy from {} ago, which may be older than the directory's table",
        age, copy->second, Age(std::max<std::int64_t>(Now() - copy->first, 0)));
  HM_ASSIGN(const std::string target,
            PlaceInQuarantine(resolver, references, garbage.location, context.options.quarantine));
  PlanStep step =
      MoveStep(kOrphanRule, garbage.is_staging ? "quarantine a job's scratch directory" : "quarantine it",
               Proved(fmt::format("the directory holds only job output, nothing in the metastore refers to it, it was "
                                  "last written {} ago, and it stays in quarantine until `purge`",
                                  age)),
               {{{garbage.location},
                 {{state::kPlace, garbage.location}, {state::kListing, garbage.listing}},
                 {{state::kPlace, target}}}});
  step.table = garbage.location;
  step.id = static_cast<int>(plan.steps.size()) + 1;
  HM_TRY(CheckMovable(resolver, {&step}));
  if (context.options.as_hiveql) HM_TRY(HiveQlFor(step, {}, plan.hive_version));
  plan.steps.push_back(std::move(step));
  plan.tables.push_back({.name = garbage.location, .is_orphan = true});
  return {};
}

}  // namespace

void PlanCleaning(const PlanContext& context, const CleaningOptions& options, Plan& plan) {
  plan.is_cleanup = true;
  const Result<const References*> references = context.references();
  const auto found = references.and_then([&](const References* read) { return GarbageUnder(context, *read, options); });
  if (!found) return plan.declined.push_back({Listed(options.roots), kOrphanRule, found.error().message});

  for (const auto& [identity, garbage] : *found) {
    // A running job's own directory is not worth a word.
    if (garbage.is_staging && plan.older_than > 0 && garbage.newest > Now() - plan.older_than) continue;
    if (const Status added = AddMove(context, **references, garbage, plan); !added)
      plan.declined.push_back({garbage.location, kOrphanRule,
                               fmt::format("{} ({})", added.error().message, Tally::In(garbage.listing).Words())});
  }
  if (const std::string caution = CopyCaution(context.scan.warehouse, options.roots.at(0)); !caution.empty())
    plan.cautions.push_back(caution);
  plan.privileges = PrivilegesFor(plan);
}

}  // namespace hivemend
