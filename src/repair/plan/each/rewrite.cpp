#include <algorithm>

#include "repair/plan/lost_decimals.h"
#include "repair/plan/repairs.h"
#include "repair/plan/rewriting.h"

namespace hivemend {
namespace {

constexpr const char* kLostRule = "orc-decimal-lost";
constexpr const char* kUnreadableRule = "engine-cannot-read";
constexpr const char* kStaleRule = "partition-columns-stale";

/// The rules that a symptom may have been reported under, if new files would end it.
Strings RulesOf(const Symptom& symptom) {
  using enum Symptom::Kind;
  if (symptom.severity == Severity::kNote || symptom.blame == Symptom::Blame::kColumnsProperty) return {};
  if (symptom.kind == kMisbound) return {"column-misbound", "values-shifted", "column-index-broken", kStaleRule};
  if (symptom.blame == Symptom::Blame::kPartitionList || symptom.IsRefusal(Cause::kPartitionList)) return {kStaleRule};
  if (symptom.kind == kReadsNull) return {"column-reads-null", kStaleRule};
  if (symptom.kind == kEncoding) return {kUnreadableRule};
  if (symptom.kind == kConversion) return {"type-mismatch", kStaleRule};
  return symptom.IsRefusal(Cause::kExtraColumns) ? Strings{kUnreadableRule, "column-misbound"} : Strings();
}

/// The partitions that are still misread for what their files hold, and the rule that says so.
RewriteRequest MisreadPartitions(const TablePlanner& planner) {
  const TableCase now(planner.current.facts, planner.draft.options());
  RewriteRequest request;
  std::set<std::string> names;
  const auto add = [&](const Strings& rules, const PartitionSet& partitions) {
    const auto rule = std::ranges::find_if(rules, [&](const std::string& each) { return planner.Wants(each); });
    if (rule == rules.end()) return;
    if (request.change.rule.empty()) request.change.rule = *rule;
    for (const std::uint32_t partition : partitions) names.insert(now.facts.partitions[partition].name);
  };
  for (const Layout& layout : now.facts.layouts) {
    if (layout.counts.decimals_lost > 0) add({kLostRule}, layout.partitions);
  }
  for (const Symptom& symptom : now.symptoms) {
    if (symptom.kind != Symptom::Kind::kEncoding || planner.context.options.wishes.reencodes)
      add(RulesOf(symptom), symptom.file_sample->partitions);
  }
  // Where new files would be just like the old ones, or cannot be written, the rule's own advice stands.
  const TableFacts& facts = planner.scanned;
  std::set<std::string> helped;
  for (const FileBatch& batch : names.empty() ? std::span<const FileBatch>() : planner.batches) {
    const BatchRewrite rewrite = RewriteOfBatch(planner, batch, now.table.columns(), planner.context.options.wishes);
    if (!IsRewritable(batch.layout->format) || (!rewrite.ChangesAnything() && !rewrite.HasLostDecimals())) continue;
    for (const std::uint32_t partition : batch.partitions) helped.insert(facts.partitions[partition].name);
  }
  std::ranges::set_intersection(names, helped, std::back_inserter(request.partitions));
  return request;
}

/// The files are sound, so it is for the user to say whether an old engine is worth writing them again.
void OfferNewEncodings(TablePlanner& planner) {
  const TableCase now(planner.current.facts, planner.draft.options());
  const Symptoms unread = now.Where([](const Symptom& each) {
    return each.kind == Symptom::Kind::kEncoding && each.file_sample->layout->format.serde == Serde::kParquet;
  });
  if (unread.empty()) return;
  if (planner.context.options.wishes.reencodes) {
    if (std::ranges::any_of(now.table.columns(), [](const Field& each) { return each.type.IsTimestamp(); }))
      planner.Caution(
          "Timestamps are written as INT96. If the cluster is not in UTC, plan again with --conf user.timezone=ZONE, "
          "since engines shift those.");
    return;
  }
  planner.Decline(kUnreadableRule,
                  fmt::format("{} {}. To rewrite the files in the encodings that Hive writes: {}", unread[0].engine,
                              unread[0].reason, planner.Ask({fmt::format("--rule {}", kUnreadableRule)})));
}

/// Until then it is not known which partitions are the misread ones.
bool AwaitsOrder(const TablePlanner& planner) {
  return std::ranges::any_of(planner.declined, [](const Declined& each) {
    return !each.awaits_rewrite && each.partition_count == 0 &&
           Contains({"column-misbound", "values-shifted", "column-index-broken", kStaleRule}, each.rule);
  });
}

/// It takes the place of the declines that called for it.
void PlanRewrite(TablePlanner& planner, RewriteRequest request) {
  const std::vector<Declined> earlier = std::exchange(planner.declined, {});
  Status planned = ProposeRewrite(planner, request);
  if (!planned && request.takes_all && !planner.context.options.as_hiveql) {
    // An engine may not read the other files as the wider type.
    RewriteRequest whole{request.change, {}, true};
    for (const Partition& place : planner.draft.subject().Places()) whole.partitions.push_back(place.name);
    if (whole.partitions != request.partitions && ProposeRewrite(planner, whole)) planned = {};
  }
  if (!planned) planner.Decline(request.change.rule, planned.error().message, request.partitions);
  const auto is_answered = [&](const Declined& each) {
    return each.awaits_rewrite &&
           (each.partitions.empty() || std::ranges::binary_search(request.partitions, each.partitions[0]));
  };
  std::ranges::remove_copy_if(earlier, std::inserter(planner.declined, planner.declined.begin()), is_answered);
  planner.has_tried_rewrite = true;
}

}  // namespace

void RepairLostDecimals(TablePlanner& planner) {
  const PlanOptions& options = planner.context.options;
  if (options.wishes.fills.empty() || options.via == Via::kMetadata) return;
  RewriteRequest request = MisreadPartitions(planner);
  const bool widens = planner.context.scan.options.filter.empty();
  const Table& table = planner.draft.table();
  Result<std::vector<ColumnRecord>> columns = ColumnsForFills(table, options.wishes.fills, widens);
  if (!columns || request.change.rule != kLostRule || request.partitions.empty() ||
      ColumnsField(*columns) == ColumnsField(table.storage->columns->records))
    return;
  request.change = {
      .rule = kLostRule,
      .summary = "widen the decimal to have a digit before the point, so that the old writer keeps its zeros",
      .evidence = Proved("every value fits the wider type"),
      .columns = *std::move(columns)};
  request.takes_all = true;
  PlanRewrite(planner, std::move(request));
}

void RepairByRewrite(TablePlanner& planner) {
  if (planner.has_tried_rewrite || planner.context.options.via == Via::kMetadata || AwaitsOrder(planner)) return;
  if (planner.Wants(kUnreadableRule)) OfferNewEncodings(planner);
  RewriteRequest request = MisreadPartitions(planner);
  if (request.partitions.empty()) return;
  request.change.columns = planner.draft.table().storage->columns->records;
  PlanRewrite(planner, std::move(request));
}

}  // namespace hivemend
