#include "cli/checking_command.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "host/local_file.h"
#include "report/report_json.h"

namespace hivemend {

namespace {

Result<Report> ReadBaseline(const std::string& path) {
  const Result<std::string> text = ReadTextFile(path);
  if (!text) return Invalid("--baseline {}", text.error().message);
  Result<Report> report = Json::Parse(*text).and_then(ReportFromJson);
  return report ? report : Within("--baseline " + path, report.error());
}

/// A table's parameter may hold anything, so a name that had to be changed gets a digest, and stays apart from others.
std::string FileNameOfTeam(const std::string& team) {
  constexpr std::size_t kLongest = 50;
  if (team == kNoTeam) return "no-team";
  std::string name(FirstCharacters(team, kLongest));
  std::ranges::replace_if(name, [](char c) { return !IsWordCharacter(c) && c != '-'; }, '_');
  return name == team && name != "no-team" ? name : fmt::format("{}-{:08x}", name, Hash(team) >> 32);
}

}  // namespace

CheckingCommand::CheckingCommand(std::string its_name, std::string its_help, const std::vector<Uses>& uses,
                                 bool is_typed)
    : FindingsCommand(std::move(its_name), std::move(its_help), uses) {
  using enum Trait;
  const std::vector<Trait> of_tables = is_typed ? std::vector{kOfQuestion} : std::vector{kOfQuestion, kNotTyped};
  std::vector<Trait> traits = of_tables;
  traits.push_back(kInFile);
  options.Add({"tables", "", "DB or DB.TABLE, with globs; none checks everything, orphans included", of_tables},
              scan.tables);
  AddDepthOption("How far to look; footers by default", Depth::kData, traits);
  AddRuleOptions(of_tables);
  options.Add({"--sample", "N", "Open only this many files of each partition, from its newest to its oldest", traits},
              Target::WholeIn(sample_, 1));
  options.Add({.names = "--split-above",
               .shape = "N",
               .help = "All shards share a table with more partitions; 5,000 by default",
               .traits = traits,
               .fallback = std::to_string(split_above_),
               .group = "On a cluster"},
              Target::WholeIn(split_above_, 0));
  options.Add({"--baseline", "OLD.json", "Report only what is new since this JSON report", {kInFile, kPath}},
              baseline_);
  options.Add({.names = "--team", .shape = "NAME", .help = "Only this team's tables; repeatable", .group = "Teams"},
              teams.only);
  options.Add({.names = "--team-parameter",
               .shape = "KEY",
               .help = "The table parameter that names a table's team, where no [[team]] does",
               .traits = {kInFile},
               .group = "Teams"},
              teams.parameter);
  options.Add({.names = "--team-reports",
               .shape = "DIR",
               .help = "Also write a report for each team there",
               .traits = {kInFile, kPath},
               .group = "Teams"},
              team_reports_);
}

Output CheckingCommand::OutputOfTeams() const {
  Output each{output.format, "", scan.samples ? Readers::kOwner : Readers::kAsUsual};
  if (each.format.empty()) each.format = output.Wants("json") ? "json" : output.Wants("sarif") ? "sarif" : "html";
  return each;
}

Status CheckingCommand::WriteTeamReports(const CheckResult& result) const {
  if (team_reports_.empty()) return {};
  HM_TRY(MakeDirectories(team_reports_));
  Output each = OutputOfTeams();
  static const Parameters endings{{"text", "txt"}, {"junit", "xml"}, {"prometheus", "prom"}};
  for (const auto& [team, report] : result.team_reports) {
    each.path = fmt::format("{}/{}.{}", team_reports_, FileNameOfTeam(team),
                            endings.contains(each.format) ? endings.at(each.format) : each.format);
    HM_TRY(WriteFindings(each, report, result.details));
  }
  return {};
}

Json CheckingCommand::Question() const {
  Json::Array consumers;
  for (const DeclaredConsumer& each : scan.consumers)
    consumers.emplace_back(Json::Object{{"name", each.name}, {"tables", each.tables}, {"engine", each.engine}});
  return options.Export(Trait::kOfQuestion).Set("consumers", std::move(consumers));
}

Status CheckingCommand::TakeQuestion(const Json& question) {
  scan.consumers.clear();
  for (const Json& each : question["consumers"].Items())
    scan.consumers.push_back({each["name"].AsString(), each["tables"].AsStrings(), each["engine"].AsString()});
  return options.Import(question, false);
}

CheckRequest CheckingCommand::Request() const {
  return {.scan = scan,
          .rules = rules,
          .sample = sample_,
          .no_cache = no_cache,
          .forgets_history = forgets_history,
          .changed_only = changed_only,
          .wants_details = output.Wants("html") || (!team_reports_.empty() && OutputOfTeams().Wants("html")),
          .teams = teams,
          .wants_team_reports = !team_reports_.empty()};
}

Result<ExitCode> CheckingCommand::CheckAndConclude(decltype(CheckRequest::shards) shards) {
  CheckRequest request = Request();
  request.shards = std::move(shards);
  if (!baseline_.empty()) {
    HM_ASSIGN(request.baseline, ReadBaseline(baseline_));
  }
  HM_ASSIGN(const CheckResult result, RunCheck(connection, request, terminal));
  HM_TRY(WriteTeamReports(result));
  return Conclude(result.report, result.details);
}

Result<Report> CheckingCommand::CheckOneShard(const std::string& shard) {
  HM_ASSIGN(const Shard share, Shard::Parse(shard));
  return CheckShard(connection, Request(), {share, split_above_, Question(), options.Export(Trait::kOfPlace)},
                    terminal);
}

}  // namespace hivemend
