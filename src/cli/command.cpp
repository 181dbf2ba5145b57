#include "cli/command.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "model/shown_parameters.h"
#include "rules/registry.h"

namespace hivemend {

// The one list. Each is defined in commands/.
// clang-format off
#define HM_EACH_COMMAND(X) \
  X(Demo) \
  X(Check) \
  X(Merge) \
  X(Task) \
  X(Explain) \
  X(Read) \
  X(Inspect) \
  X(Watch) \
  X(Upgrade) \
  X(Preview) \
  X(PlanRepair) \
  X(PlanAlter) \
  X(PlanReorder) \
  X(PlanCompact) \
  X(PlanMigrate) \
  X(PlanRename) \
  X(PlanRelocate) \
  X(PlanClean) \
  X(Apply) \
  X(Rehearse) \
  X(Undo) \
  X(Purge) \
  X(History) \
  X(Diff) \
  X(Snapshot) \
  X(Rules) \
  X(Engines) \
  X(Usage)
// clang-format on

#define HM_DECLARE_COMMAND(name) std::unique_ptr<Command> Make##name##Command();
HM_EACH_COMMAND(HM_DECLARE_COMMAND)

Commands AllCommands() {
  Commands commands;
#define HM_MAKE_COMMAND(name) commands.push_back(Make##name##Command());
  HM_EACH_COMMAND(HM_MAKE_COMMAND)
  return commands;
}

namespace {

/// Hidden unless the command uses any of these.
OptionSpec ShownFor(const std::vector<Uses>& wanted, const std::vector<Uses>& uses, OptionSpec spec) {
  if (std::ranges::find_first_of(uses, wanted) == uses.end()) spec.traits.push_back(Trait::kHidden);
  return spec;
}

Status AddSettings(const Strings& texts, std::vector<Setting>& settings) {
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) return Invalid("expected KEY=VALUE");
    const std::string key = text.substr(0, equals);
    if (IsSecretKey(key) || Lower(text).contains("password="))
      return Invalid("{} is a secret, which would show in the process list; put it in a site file or hivemend.toml",
                     key);
    settings.push_back({key, text.substr(equals + 1), "--conf"});
  }
  return {};
}

}  // namespace

Strings EngineNames() { return {std::from_range, KnownEngines() | std::views::transform(&EngineProfile::name)}; }

Strings RuleNames() {
  Strings names;
  for (const Rule* rule : AllRules()) names.emplace_back(rule->name);
  return names;
}

Command::Command(std::string its_name, std::string its_help, const std::vector<Uses>& uses)
    : name(std::move(its_name)), help(std::move(its_help)) {
  AddWarehouseOptions(uses);
  AddConnectingOptions(uses);
}

void Command::AddWarehouseOptions(const std::vector<Uses>& uses) {
  using enum Trait;
  using enum Uses;
  const auto add = [&](Uses use, OptionSpec spec, Target target) {
    options.Add(ShownFor({use}, uses, std::move(spec)), std::move(target));
  };
  add(kMetastore,
      {.names = "-m,--metastore",
       .shape = "WHERE",
       .help = "thrift://HOST:PORT, mysql:// or postgresql://USER@HOST/DB, a dump (- for standard input) or a "
               "snapshot; by default what hive-site.xml names",
       .traits = {kInFile, kPath, kOfPlace, kInHints},
       .endings = {".sql", ".gz"}},
      connection.metastore);
  add(kFiles,
      {"--map",
       "FROM=TO",
       "Reach locations under the prefix FROM at TO, a directory or a URL; repeatable",
       {kInFile, kMapping, kOfPlace, kForExecutor, kInHints}},
      connection.mappings);
  add(kEngines,
      {.names = "--engine",
       .shape = "E[,E]",
       .help = "The engines that read the tables; `hivemend engines` lists them",
       .traits = {kInFile, kCommaList, kOfQuestion, kInHints},
       .suggestions = EngineNames()},
      scan.engines);
  add(kEngines, {"--set", "E:KEY=VALUE", "An engine's setting, by its real name", {kInFile, kOfQuestion, kInHints}},
      scan.switches);
  add(kEngines,
      {"--partition",
       "EXPR",
       "Only partitions that satisfy this, as in 'dt>=2024-05-20'",
       {kInFile, kOfQuestion, kInPlanHints}},
      scan.partitions);
  add(kReport, {"--format", "", "text by default, or what the ending of -o says", {kInFile}, {"text", "json"}},
      output.format);
  options.Add({"-o,--output", "FILE", "Write to this file"}, output.path);
  add(kScan,
      {.names = "--samples",
       .help = "Allow cell values in findings",
       .traits = {kInFile, kOfQuestion},
       .fallback = "false"},
      scan.samples);
  add(kScan,
      {"--jobs",
       "N",
       "Threads; one for each core by default, or --max-requests with a remote store",
       {kInFile, kForExecutor}},
      Target::WholeIn(connection.jobs, 1, 1024));
  add(kMetastore,
      {"--state-dir",
       "DIR",
       "Where to keep the journal and the history of columns, in place of ~/.local/state/hivemend, and the working "
       "copy of the metastore",
       {kInFile, kPath}},
      connection.state_directory);
  add(kHistory,
      {.names = "--since",
       .shape = "OLD",
       .help =
           "An earlier dump or snapshot of the metastore. Files that predate it are taken to be in its column order",
       .traits = {kPath, kOfPlace, kInHints, kInPlanHints},
       .endings = {".sql", ".gz"}},
      scan.since);
  add(kSql,
      {.names = "--sql-dir",
       .shape = "DIR",
       .help = "Scripts that read and fill the tables, to tell who else is affected; repeatable",
       .traits = {kInFile, kPath, kOfPlace, kInHints},
       .endings = kScriptEndings},
      scan.scripts.directories);
  add(kSql, {"--var", "NAME=VALUE", "What ${NAME} and {{ NAME }} stand for in scripts; repeatable", {kInFile}},
      scan.scripts.variables);
  add(kSql, {"--file-var", "GLOB:NAME=VALUE", "As --var, for the scripts whose paths end so; repeatable", {kInFile}},
      scan.scripts.file_variables);
  add(kSql,
      {"--encoding",
       "NAME",
       "The encoding of scripts without a byte-order mark, such as gbk or latin1; UTF-8 by default",
       {kInFile, kOfPlace, kInHints}},
      scan.scripts.encoding);
  options.Add({"--no-cache", "", "Open every file, and keep nothing for the next check", {kInFile, kHidden}}, no_cache);
}

void Command::AddConnectingOptions(const std::vector<Uses>& uses) {
  using enum Trait;
  SiteOptions& site = connection.site;
  const auto add = [&](OptionSpec spec, Target target) {
    spec.group = "Connecting";
    options.Add(ShownFor({Uses::kMetastore, Uses::kFiles, Uses::kConnecting}, uses, std::move(spec)),
                std::move(target));
  };
  add({"--config", "FILE", "Options from this file; ./hivemend.toml by default", {kPath, kInHints}},
      configuration_file);
  add({.names = "--conf-dir",
       .shape = "DIR",
       .help = "Where hive-site.xml, core-site.xml and the like are; repeatable. By default HIVE_CONF_DIR, "
               "HADOOP_CONF_DIR and SPARK_CONF_DIR, or /etc",
       .traits = {kInFile, kPath, kOfPlace, kInHints},
       .endings = {"-site.xml", ".conf", ".properties"}},
      site.conf_directories);
  add({"--conf",
       "KEY=VALUE",
       "A Hadoop or Hive setting, overriding those files; repeatable",
       {kInFile, kOfPlace, kInHints}},
      {Target::Takes::kMany, [&site](const Strings& texts) { return AddSettings(texts, site.settings); }});
  add({"--keytab",
       "FILE",
       "Log in to Kerberos from this keytab, in place of kinit's ticket",
       {kInFile, kPath, kForExecutor, kInHints}},
      site.keytab);
  add({"--principal", "NAME", "Who to log in as; the keytab's first by default", {kInFile, kForExecutor, kInHints}},
      site.principal);
  add({"--ca-file",
       "FILE",
       "The authorities to trust for TLS: PEM, JKS or PKCS#12",
       {kInFile, kPath, kForExecutor, kInHints}},
      site.ca_file);
  add({"--password-file",
       "FILE",
       "Holds the database's password; or set HIVEMEND_PASSWORD",
       {kInFile, kPath, kInHints}},
      site.password_file);
  add({"--timeout", "SECONDS", "How long a server may be silent; 60 by default", {kInFile, kForExecutor}},
      Target::WholeIn(site.policy.timeout_seconds, 1, 86400));
  add({"--retries", "N", "Further tries of a request that got no answer; 5 by default", {kInFile, kForExecutor}},
      Target::WholeIn(site.policy.retries, 0, 100));
  add({"--max-requests", "N", "Requests in flight to one service; 16 by default", {kInFile, kForExecutor}},
      Target::WholeIn(site.policy.max_requests, 1, 1024));
  add({"--rate-limit", "N", "Requests a second to one service; no limit by default", {kInFile, kForExecutor}},
      Target::Real(site.policy.rate_limit, 0.01, 1e9));
}

std::string Command::ConnectionFromAnywhere() const {
  const auto absolute = [](const std::string& path) {
    std::error_code failed;
    return Strings{path.empty() ? path : std::filesystem::absolute(path, failed).string()};
  };
  std::map<std::string, Strings> instead{{"config", absolute(configuration_read)}};
  const Json exported = options.Export(Trait::kInHints);
  for (const Option& option : options.all()) {
    const Json& value = exported[option.Name()];
    if (!option.is_from_file)
      instead.try_emplace(option.Name(), value.IsString() ? Strings{value.AsString()} : value.AsStrings());
  }
  return options.Text(Trait::kInHints, instead) + OptionText("--state-dir", absolute(connection.state_directory));
}

void Command::AddTableOperand() {
  options.Add({"table", "", "DB.TABLE", {Trait::kRequired}}, Target::Single(scan.tables));
}

void Command::AddDepthOption(const std::string& about, Depth deepest, std::vector<Trait> traits) {
  const Strings depths(kDepthNames.begin(), kDepthNames.begin() + std::to_underlying(deepest) + 1);
  options.Add({"--depth", "", about, std::move(traits), depths, "footers"},
              Target::Choice([this](const std::string& depth) { scan.depth = DepthNamed(depth); }));
}

void Command::AddRuleOptions(const std::vector<Trait>& traits) {
  const auto add = [&](const char* names, const char* about, Strings& target) {
    OptionSpec spec{.names = names, .shape = "ID", .help = about, .traits = traits, .suggestions = RuleNames()};
    spec.traits.append_range(std::array{Trait::kCommaList, Trait::kInFile});
    options.Add(std::move(spec), target);
  };
  add("--rule", "Run only this rule; repeatable", rules.only);
  add("--skip-rule", "Leave this rule out; repeatable", rules.skipped);
}

}  // namespace hivemend
