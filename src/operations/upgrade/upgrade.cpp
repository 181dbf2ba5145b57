#include "operations/upgrade/upgrade.h"

#include <algorithm>

#include "base/fatal.h"
#include "engines/engine_settings.h"
#include "operations/chosen_engines.h"
#include "operations/upgrade/change_causes.h"
#include "operations/upgrade/read_sample.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

using EnginePairs = std::vector<std::pair<const EngineProfile*, const EngineProfile*>>;

bool NamesOneOf(const std::string& setting, const Strings& engines) {
  return std::ranges::any_of(engines, [&](const std::string& name) {
    return EqualsIgnoringCase(Trim(name), setting.substr(0, setting.find(':')));
  });
}

Result<Engines> EnginesOfSide(std::string_view option, const UpgradeRequest::Side& side, Strings switches,
                              const SiteFiles& site, UpgradeReport::Side& shown, UpgradeReport& report) {
  for (const std::string& setting : side.switches) {
    if (!NamesOneOf(setting, side.engines))
      return Invalid("{0}-set {1}: {0} does not name that engine", option, setting);
  }
  std::erase_if(switches, [&](const std::string& each) { return !NamesOneOf(each, side.engines); });
  switches.append_range(side.switches);
  HM_ASSIGN(Engines engines, FindEngines(side.engines));
  HM_ASSIGN(ChosenEngines chosen, ChosenEngines::Configure(std::move(engines), site, switches));
  for (const EngineProfile& engine : chosen.engines) {
    shown.engines.push_back(engine.name);
    if (!engine.tested) AddOnce(report.untested_engines, engine.name);
    for (const std::string& setting : engine.switches) shown.switches.push_back(engine.name + ":" + setting);
  }
  report.caveats.append_range(chosen.caveats);
  return std::move(chosen.engines);
}

/// An engine is replaced by those of its own family. One that has none on the other side is compared with all there.
EnginePairs PairUp(const Engines& from, const Engines& to) {
  EnginePairs pairs;
  for (const EngineProfile& old : from) {
    for (const EngineProfile& next : to) {
      const bool is_related = old.family == next.family ||
                              !std::ranges::contains(to, old.family, &EngineProfile::family) ||
                              !std::ranges::contains(from, next.family, &EngineProfile::family);
      if (is_related && (old.name != next.name || old.switches != next.switches)) pairs.emplace_back(&old, &next);
    }
  }
  return pairs;
}

class TableUpgrade {
 public:
  TableUpgrade(const ScanContext& context, const Table& table, const TableOutline& outline)
      : context_(context),
        facts_(ScanTable(context, table, outline)),
        sample_(SampleOfKinds(facts_, context.options.engines)) {}

  void Compare(const EngineProfile& from, const EngineProfile& to, UpgradeReport& report) {
    const auto add = [&](UpgradeChange change) {
      change.table = facts_.table.FullName();
      change.from = from.name;
      change.to = to.name;
      report.changes.push_back(std::move(change));
    };
    const auto add_unknown = [&](const std::string& reason) {
      report.unknown.push_back({facts_.table.FullName(), from.name, to.name, reason});
    };
    // A view changes with its tables, which are listed themselves.
    if (facts_.kind == TableKind::kView && from.reads_hive_views == to.reads_hive_views) return;
    const Result<AnswerDigest>& was = AnswerOf(from);
    const Result<AnswerDigest>& is = AnswerOf(to);
    if (!was || !is) return add_unknown((was ? is : was).error().message);
    if (was->IsUnknown() || is->IsUnknown()) {
      std::optional<UpgradeChange> change =
          ChangeToOrFromGarbage({from, *was, FindingsIn(from)}, {to, *is, FindingsIn(to)});
      return change ? add(*std::move(change)) : add_unknown(WhyUnknown(from, *was, to, *is));
    }
    if (std::optional<UpgradeChange> count = ChangeOfCount(facts_, from, to)) add(*std::move(count));
    if (was->IsSameAs(*is)) {
      if (!facts_.not_checked.empty()) add_unknown(facts_.not_checked[0].reason);
      return;
    }
    UpgradeChange change = ExplainChange({from, *was, FindingsIn(from)}, {to, *is, FindingsIn(to)});
    if (!was->Fails()) change.setting = SettingThatKeeps(*was, from, to);
    add(std::move(change));
  }

 private:
  static std::string WhyUnknown(const EngineProfile& from, const AnswerDigest& was, const EngineProfile& to,
                                const AnswerDigest& is) {
    const std::string why =
        was.IsUnknown() ? from.name + ": " + was.answer.unknown : to.name + ": " + is.answer.unknown;
    return was.Fails() || is.Fails() ? fmt::format("{}; {} fails", why, (was.Fails() ? from : to).name) : why;
  }

  Result<AnswerDigest> Read(const EngineProfile& engine) const {
    const ScanOptions& options = context_.options;
    return AnswerDigest::Read(
        context_.warehouse, facts_.table, engine,
        {.filter = options.filter,
         .sample = options.depth == Depth::kData || facts_.kind == TableKind::kView ? nullptr : &sample_});
  }

  const Result<AnswerDigest>& AnswerOf(const EngineProfile& engine) {
    if (!answers_.contains(&engine)) answers_.emplace(&engine, Read(engine));
    return answers_.at(&engine);
  }

  Findings FindingsIn(const EngineProfile& engine) const {
    const RuleOptions options{{engine}};
    Findings findings = CheckTable(AllRules(), TableCase(facts_, options));
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    return findings;
  }

  std::string SettingThatKeeps(const AnswerDigest& answer, const EngineProfile& from, const EngineProfile& to) const {
    Engines variants = WithEachSwitchSet(to);
    if (from.zone != to.zone)
      std::ignore = SetSwitch(variants.emplace_back(to), kZoneSetting, from.zone.empty() ? "UTC" : from.zone);
    for (const EngineProfile& variant : variants) {
      const Result<AnswerDigest> other = Read(variant);
      if (other && other->IsSameAs(answer)) return variant.switches.back();
    }
    return "";
  }

  const ScanContext& context_;
  TableFacts facts_;
  ReadSample sample_;
  std::map<const EngineProfile*, Result<AnswerDigest>> answers_;
};

UpgradeReport CompareTable(const ScanContext& context, const TableOutline& outline, const EnginePairs& pairs) {
  UpgradeReport report{.tables = 1};
  const auto give_up = [&](const std::string& reason) {
    for (const auto& [from, to] : pairs)
      report.unknown.push_back({outline.table.FullName(), from->name, to->name, reason});
  };
  const Result<Table> table = context.warehouse.catalog().ReadTable(outline);
  if (table && !context.options.filter.AppliesTo(table->keys())) return {};
  try {
    if (!table || !table->problem.empty()) {
      give_up(table ? table->problem : table.error().message);
      return report;
    }
    TableUpgrade upgrade(context, *table, outline);
    for (const auto& [from, to] : pairs) upgrade.Compare(*from, *to, report);
  } catch (const std::exception& error) {
    give_up(WordsFor(error));
  }
  return report;
}

}  // namespace

Result<UpgradeReport> RunUpgrade(const Connection& connection, const UpgradeRequest& request, Observer& observer) {
  for (const std::string& setting : request.scan.switches) {
    if (!NamesOneOf(setting, request.from.engines) && !NamesOneOf(setting, request.to.engines) &&
        !NamesOneOf(setting, request.scan.engines))
      return Invalid("--set {}: neither --from nor --to names that engine", setting);
  }
  if (request.scan.depth && request.scan.depth < Depth::kFooters)
    return Invalid("`upgrade` reads rows, so its --depth is footers or data");
  UpgradeReport report{.reads_every_row = request.scan.depth == Depth::kData};
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  HM_ASSIGN(const Engines from,
            EnginesOfSide("--from", request.from, request.scan.switches, site.files, report.from, report));
  HM_ASSIGN(const Engines to, EnginesOfSide("--to", request.to, request.scan.switches, site.files, report.to, report));
  const EnginePairs pairs = PairUp(from, to);
  if (pairs.empty())
    return Invalid("--from and --to are the same engines with the same settings; --to-set changes a setting");

  HM_ASSIGN(
      Session session,
      Session::Open(connection, {request.scan.tables, request.scan.partitions, request.scan.depth}, {}, observer));
  HM_ASSIGN(const std::vector<const TableOutline*> tables, session.warehouse->Select(request.scan.tables));
  HM_TRY(session.CheckFilter(tables));
  session.scan.engines = from;
  session.scan.engines.append_range(to);
  ScanPass pass(session, tables.size());
  std::vector<UpgradeReport> parts(tables.size());
  pass.workers.ForEach(tables.size(), [&](std::size_t i) {
    parts[i] = CompareTable(pass.context, *tables[i], pairs);
    ++pass.progress.tables;
  });
  for (UpgradeReport& part : parts) {
    report.tables += part.tables;
    std::ranges::move(part.changes, std::back_inserter(report.changes));
    std::ranges::move(part.unknown, std::back_inserter(report.unknown));
  }
  std::ranges::stable_sort(report.changes, {}, [](const UpgradeChange& each) {
    return std::tie(each.change, each.from, each.to, each.because, each.setting);
  });
  return report;
}

}  // namespace hivemend
