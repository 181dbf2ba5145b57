#include "operations/upgrade/change_causes.h"

#include <algorithm>

#include "repair/plan/planning.h"
#include "rules/analysis/statistics.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

struct ValueCause {
  const char* name;
  const char* because;
  const char* advice = "";
  const char* advice_for_spark = "";
};

constexpr ValueCause kOtherColumns{"other-columns", "the engines take the table's columns from different places"};
constexpr ValueCause kMatching{"column-matching",
                               "the engines match the files' columns to the table's in different ways"};
constexpr ValueCause kPadding{
    "char-padding", "only one of the engines pads CHAR values with spaces",
    "Declare the columns as VARCHAR or STRING, or use rtrim() in queries.",
    "Spark 3.4 and later have spark.sql.readSideCharPadding=false, which hivemend does not model."};
constexpr ValueCause kCalendar{
    "calendar", "the engines count days before 1582 in different calendars",
    "Use NULL or a date after 1582 for unknown dates.",
    "Spark 3 and later have spark.sql.parquet.datetimeRebaseModeInRead, which hivemend does not model."};
constexpr ValueCause kZone{"time-zone", "the engines shift stored timestamps to different time zones",
                           "Run both in UTC, or write the timestamps as INT96 in UTC."};
constexpr ValueCause kPrecision{"timestamp-precision", "the engines keep different fractions of a second"};
constexpr ValueCause kParsing{"text-parsing", "the engines parse some text as different values, or as NULL",
                              "Correct those values, or declare the columns as STRING and cast them in a view."};
constexpr ValueCause kConversion{"type-conversion",
                                 "the engines convert the files' types to the table's in different ways",
                                 "Declare the types that the files have, or rewrite the files."};
constexpr ValueCause kKeyValues{"partition-values",
                                "the engines parse the values in partitions' names in different ways"};

bool HasSameSources(const ColumnBinding& a, const ColumnBinding& b) {
  return a.source == b.source &&
         (a.children.empty() || b.children.empty() || std::ranges::equal(a.children, b.children, HasSameSources));
}

bool HoldsKind(const Type& type, Kind kind) {
  return type.kind == kind ||
         std::ranges::any_of(type.children, [&](const Field& child) { return HoldsKind(child.type, kind); });
}

const ValueCause& CauseInColumn(const AnswerDigest::File& from, const AnswerDigest::File& to, std::size_t i) {
  const Binding& was = *from.binding;
  const Binding& is = *to.binding;
  if (i >= was.columns.size() || i >= is.columns.size()) return kKeyValues;
  if (!HasSameSources(was.columns[i], is.columns[i])) return kMatching;
  if (from.columns[i].unpadded == to.columns[i].unpadded) return kPadding;
  if (from.columns[i].whole_seconds == to.columns[i].whole_seconds) return kPrecision;
  const Type& stored = is.columns[i].stored;
  if (!is.format.HasSchema()) return stored.encoding == Encoding::kHiveBytes ? kConversion : kParsing;
  const bool has_times = HoldsKind(stored, Kind::kTimestamp) || HoldsKind(stored, Kind::kTimestampLocal);
  if (has_times && was.zones.For(stored) != is.zones.For(stored)) return kZone;
  const bool is_as_declared = SameType(stored, is.columns[i].type);
  return is_as_declared && was.calendar != is.calendar && (has_times || HoldsKind(stored, Kind::kDate)) ? kCalendar
                                                                                                        : kConversion;
}

void ExplainValues(const EngineAnswer& from, const EngineAnswer& to, UpgradeChange& change) {
  const Fields& columns = to.digest.answer.columns;
  const bool has_same_columns =
      std::ranges::equal(NamesOf(from.digest.answer.columns), NamesOf(columns), EqualsIgnoringCase);
  const ValueCause* cause = has_same_columns ? nullptr : &kOtherColumns;
  for (const auto& [location, is] : to.digest.files) {
    const AnswerDigest::File& was = from.digest.files.at(location);
    for (std::size_t i = 0; has_same_columns && i < std::min({columns.size(), was.columns.size(), is.columns.size()});
         ++i) {
      if (was.columns[i].exact == is.columns[i].exact) continue;
      AddOnce(change.columns, columns[i].name);
      if (cause != nullptr && cause != &kPadding && cause != &kPrecision) continue;  // Those two do the least harm.
      cause = &CauseInColumn(was, is, i);
      change.detail = "as in " + location;
    }
  }
  if (cause == nullptr) cause = &kOtherColumns;
  change.cause = cause->name;
  change.because = cause->because;
  change.advice =
      Trim(fmt::format("{} {}", cause->advice, to.engine.family == Family::kSpark ? cause->advice_for_spark : ""));
}

/// The finding, if any, in which the engine has one of these effects.
const Finding* FindingWith(const EngineAnswer& side, std::initializer_list<Effect> effects) {
  const auto found = std::ranges::find_if(side.findings, [&](const Finding& each) {
    const auto effect = each.engines.find(side.engine.name);
    return effect != each.engines.end() && std::ranges::contains(effects, effect->second);
  });
  return found == side.findings.end() ? nullptr : &*found;
}

void BlameFinding(const EngineAnswer& side, const Finding& finding, UpgradeChange& change) {
  change.cause = finding.rule;
  change.because = FindRule(finding.rule).transform([](const Rule* rule) { return rule->summary; }).value_or("");
  change.detail = fmt::format("{}: {}", side.engine.name,
                              Lookup({finding.engine_details.begin(), finding.engine_details.end()}, side.engine.name));
  change.columns = finding.columns;
  change.advice = finding.next_step;
}

bool CountsFromStatistics(const EngineProfile& engine, const Table& table) {
  return engine.counts_from_statistics && (engine.trusts_external_statistics || !IsTrue(table.parameters, "EXTERNAL"));
}

}  // namespace

UpgradeChange ExplainChange(const EngineAnswer& from, const EngineAnswer& to) {
  using enum Effect;
  UpgradeChange change{.cause = "other", .because = "`hivemend read` shows both answers"};
  if (from.digest.Fails() || to.digest.Fails()) {
    const EngineAnswer& failing = to.digest.Fails() ? to : from;
    change.change = to.digest.Fails() ? AnswerShift::kStartsFailing : AnswerShift::kStopsFailing;
    if (const Finding* finding = FindingWith(failing, {kFails})) BlameFinding(failing, *finding, change);
    const Finding* const wrong =
        from.digest.Fails() ? FindingWith(to, {kWrongValues, kNulls, kMissingRows, kExtraRows}) : nullptr;
    if (from.digest.Fails() && wrong == nullptr) change.advice.clear();
    if (wrong != nullptr) {
      BlameFinding(to, *wrong, change);
      change.because += "; wrong data takes the place of the failure";
    }
  } else if (!from.digest.HasSameRows(to.digest)) {
    change.change = AnswerShift::kRows;
    for (const EngineAnswer* side : {&from, &to}) {
      if (const Finding* finding = FindingWith(*side, {kMissingRows, kExtraRows}))
        BlameFinding(*side, *finding, change);
    }
  } else {
    ExplainValues(from, to, change);
  }
  change.has_repair = std::ranges::any_of(to.findings, [](const Finding& each) {
    return each.severity > Severity::kNote && !each.engines.empty() && HasRepair(each);
  });
  return change;
}

std::optional<UpgradeChange> ChangeToOrFromGarbage(const EngineAnswer& from, const EngineAnswer& to) {
  const EngineAnswer& vague = from.digest.IsUnknown() ? from : to;
  const EngineAnswer& other = from.digest.IsUnknown() ? to : from;
  const Finding* const wrong = FindingWith(vague, {Effect::kWrongValues});
  if (other.digest.IsUnknown() || wrong == nullptr || wrong->severity < Severity::kError ||
      (!other.digest.Fails() && FindingWith(other, {Effect::kWrongValues}) != nullptr))
    return std::nullopt;
  UpgradeChange change{.change = to.digest.Fails()     ? AnswerShift::kStartsFailing
                                 : from.digest.Fails() ? AnswerShift::kStopsFailing
                                                       : AnswerShift::kValues,
                       .has_repair = HasRepair(*wrong)};
  BlameFinding(vague, *wrong, change);
  return change;
}

std::optional<UpgradeChange> ChangeOfCount(const TableFacts& facts, const EngineProfile& from,
                                           const EngineProfile& to) {
  const bool now_counts = CountsFromStatistics(to, facts.table);
  if (facts.kind != TableKind::kPlain || CountsFromStatistics(from, facts.table) == now_counts ||
      !FindMiscounts(facts).rows_proven)
    return std::nullopt;
  return UpgradeChange{.change = AnswerShift::kCount,
                       .cause = "stats-stale",
                       .because = fmt::format("only {} answers count(*) from statistics, which the files contradict",
                                              (now_counts ? to : from).name),
                       .setting = now_counts ? "hive.compute.query.using.stats=false" : "",
                       .advice = "Compute the statistics again.",
                       .has_repair = true};
}

}  // namespace hivemend
