#include "operations/shards.h"

#include <algorithm>

#include "base/base64.h"
#include "base/wording.h"
#include "operations/confirm_findings.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr int kPartFormatVersion = 1;

/// What a host's own files and metastore add to the question.
Json SettingOf(const Session& session) {
  Report report = EmptyReport(session);
  std::ranges::sort(report.switches);
  return Json::Object{{"warehouse", session.warehouse->resolver().warehouse().ToString()},
                      {"engines", report.engines},
                      {"switches", report.switches}};
}

Status CheckAgree(const Json& one, const Json& other, std::string_view first, std::string_view second) {
  for (const auto& [name, value] : one.Members()) {
    if (value.Dump() != other[name].Dump())
      return Invalid("{} and {} differ in `{}`: {} and {}", first, second, name, value.Dump(), other[name].Dump());
  }
  return {};
}

/// Nothing for a table that one shard checks whole.
std::optional<Table> IfSplit(const ShardRequest& request, const Session& session, const TableOutline& outline) {
  CatalogReader& catalog = session.warehouse->catalog();
  if (session.scan.depth == Depth::kMetastore ||
      catalog.CountPartitions(outline.table).value_or(0) <= request.split_above)
    return std::nullopt;
  Result<Table> table = catalog.ReadTable(outline);
  if (!table || !table->problem.empty() || !session.scan.filter.AppliesTo(table->keys())) return std::nullopt;
  const TableKind kind = KindOf(*table);
  return HasPlainFiles(kind) || kind == TableKind::kAcid ? std::optional(*std::move(table)) : std::nullopt;
}

}  // namespace

Result<Report> RunShard(const Session& session, const CheckScope& scope, const ShardRequest& request) {
  const Shard& shard = request.shard;
  const std::int64_t began = Now();
  ScanPass pass(session, scope.tables.size());
  const ScanContext& context = pass.context;
  std::vector<TableOutcome> outcomes(scope.tables.size());
  std::vector<Result<std::string>> pieces(scope.tables.size());
  pass.workers.ForEach(outcomes.size(), [&](std::size_t i) {
    const std::string name = scope.tables[i]->table.FullName();
    if (const std::optional<Table> table = IfSplit(request, session, *scope.tables[i])) {
      pieces[i] = ScanPiece(context, *table, shard);
    } else if (shard.Owns(name)) {
      outcomes[i] = ScanAndCheck(context, session.RulesFor(name), scope.rules, *scope.tables[i], true);
    }
    ++pass.progress.tables;
  });
  std::erase_if(outcomes, [](const TableOutcome& each) { return each.table.empty(); });
  Report report = EmptyReport(session);
  std::vector<Orphan> no_orphans;
  ConfirmFindings(context, session, scope.rules, outcomes, no_orphans, report.not_checked);

  ShardResults results{.directories_skipped = pass.progress.directories_skipped};
  NoteSkippedDirectories(results.directories_skipped, report);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    HM_ASSIGN(std::string piece, std::move(pieces[i]));
    if (!piece.empty()) results.pieces[scope.tables[i]->table.FullName()].push_back(std::move(piece));
  }
  for (const TableOutcome& outcome : outcomes) results.outcomes[outcome.table] = outcome;
  AddOutcomes(std::move(outcomes), report);
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  report.caveats.push_back({"", fmt::format("this is shard {} of {}; other shards' tables, {} that all share, and "
                                            "orphans are judged by `hivemend merge`",
                                            shard.number, shard.count, Count(results.pieces.size(), "large table"))});
  report.shard = Json::Object{{"format_version", kPartFormatVersion},
                              {"release", HIVEMEND_VERSION},
                              {"number", shard.number},
                              {"count", shard.count},
                              {"began_at", began},
                              {"question", request.question},
                              {"setting", SettingOf(session)},
                              {"places", request.places},
                              {"results", ToBase64(Pack(results))}};
  return report;
}

Result<ShardPart> ShardPart::FromReport(std::string name, std::string_view text) {
  const Result<Json> report = Json::Parse(text);
  if (!report) return Within(name, report.error());
  const Json& part = (*report)["shard"];
  const Result<Shard> shard = Shard::Parse(fmt::format("{}/{}", part["number"].AsInteger(), part["count"].AsInteger()));
  if (!shard) return Invalid("{} is not the JSON output of hivemend check --shard", name);
  if (part["format_version"].AsInteger() != kPartFormatVersion || part["release"].AsString() != HIVEMEND_VERSION)
    return Unsupported("{} was made by hivemend {}; merge it with that release", name, part["release"].AsString());
  return ShardPart{std::move(name), part};
}

Status CheckPartsAreWhole(const std::vector<ShardPart>& parts) {
  const ShardPart& first = parts.at(0);
  const std::int64_t count = first.json["count"].AsInteger();
  std::map<std::int64_t, std::string> names;
  for (const auto& [name, json] : parts) {
    if (json["count"].AsInteger() != count)
      return Invalid("{} is one of {} shards, and {} one of {}", first.name, count, name, json["count"].AsInteger());
    HM_TRY(CheckAgree(first.json["question"], json["question"], first.name, name));
    if (const auto [other, is_new] = names.try_emplace(json["number"].AsInteger(), name); !is_new)
      return Invalid("{} and {} are both shard {}/{}", other->second, name, other->first, count);
  }
  Strings missing;
  for (std::int64_t number = 1; number <= count; ++number) {
    if (!names.contains(number)) missing.push_back(fmt::format("{}/{}", number, count));
  }
  if (missing.empty()) return {};
  return Invalid("{} {} {} missing", Agree(missing, "shard", "shards"), Listed(missing, 10),
                 Agree(missing, "is", "are"));
}

Result<ShardResults> JoinParts(std::vector<ShardPart> parts, Session& session) {
  constexpr std::int64_t kLongestNight = kSecondsPerDay / 2;
  ShardResults joined;
  if (parts.empty()) return joined;
  const auto began = [](const ShardPart& part) { return part.json["began_at"].AsInteger(); };
  const auto [oldest, newest] = std::ranges::minmax_element(parts, {}, began);
  if (const std::int64_t apart = began(*newest) - began(*oldest); apart > kLongestNight)
    session.caveats.push_back({"", fmt::format("{} is {} hours older than {}; is it from an earlier run?", oldest->name,
                                               apart / 3600, newest->name)});
  const Json setting = SettingOf(session);
  for (auto& [name, json] : parts) {
    HM_TRY(CheckAgree(setting, json["setting"], "this host", name));
    Result<ShardResults> results = FromBase64(json["results"].AsString()).and_then(Unpack<ShardResults>);
    if (!results) return Within(name, results.error());
    json = {};
    joined.outcomes.merge(results->outcomes);
    joined.directories_skipped += results->directories_skipped;
    for (auto& [table, pieces] : results->pieces) std::ranges::move(pieces, std::back_inserter(joined.pieces[table]));
  }
  return joined;
}

}  // namespace hivemend
