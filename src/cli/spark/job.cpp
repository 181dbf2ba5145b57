#include "cli/spark/job.h"

#include <algorithm>

#include "base/wording.h"
#include "host/environment.h"
#include "host/installation.h"
#include "host/local_file.h"
#include "host/output_file.h"
#include "host/shell.h"
#include "site/site.h"

namespace hivemend {
namespace {

constexpr const char* kAccessFile = "access.json";

/// Only what leads to the stores: an executor never talks to the metastore.
Json AccessOf(Json options, const Settings& site) {
  Json::Object settings;
  for (const char* prefix : {"fs.", "dfs.", "ssl.", "hadoop.security."}) {
    for (const Setting& setting : site.WithPrefix(prefix)) settings.emplace_back(setting.key, setting.value);
  }
  Json::Object environment{{"HADOOP_USER_NAME", HadoopUserName()}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(Split(*entry, '=').at(0));
    if (name.starts_with("AWS_")) environment.emplace_back(name, Environment(name));
  }
  return Json::Object{
      {"options", std::move(options)}, {"settings", std::move(settings)}, {"environment", std::move(environment)}};
}

/// The line of a task's own error if there is one, or else the end.
std::string WhyItFailed(const std::string& log) {
  constexpr std::size_t kLinesShown = 5;
  const std::string text = ReadTextFile(log).value_or("");
  if (const std::size_t own = text.rfind("hivemend exited with");
      own != std::string::npos && !text.substr(own, 30).contains('{'))
    return text.substr(own, text.find('\n', own) - own);
  Strings lines;
  for (const std::string_view line : Split(text, '\n')) {
    if (!Trim(line).empty() && !Trim(line).starts_with("at ") && !line.contains(" INFO "))
      lines.emplace_back(Trim(line));
  }
  lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(kLinesShown, lines.size())));
  return Join(lines, " | ");
}

}  // namespace

void SparkOptions::AddTo(Options& options, const std::string& work) {
  using enum Trait;
  const std::string group = "On a cluster";
  options.Add({.names = "--runner",
               .help = "spark has executors " + work,
               .traits = {kInFile},
               .choices = {"local", "spark"},
               .group = group},
              Target::Choice([this](const std::string& runner) { is_chosen = runner == "spark"; }));
  options.Add({.names = "--spark-submit",
               .shape = "COMMAND",
               .help = "As in 'spark-submit --master yarn --num-executors 20'",
               .traits = {kInFile, kRunsCommand},
               .group = group},
              submit);
  options.Add({.names = "--tasks",
               .shape = "N",
               .help = "Spark tasks to share the work among; 64 by default",
               .traits = {kInFile},
               .group = group},
              Target::WholeIn(tasks, 1, Shard::kMost));
}

Result<SparkJob> SparkJob::Prepare(const Command& command, const SparkOptions& spark) {
  const std::string home = Environment("SPARK_HOME");
  const std::string usual = home.empty() ? "spark-submit" : ShellQuoted(home + "/bin/spark-submit");
  HM_ASSIGN(const Site site, Site::Load(command.connection.site));
  HM_ASSIGN(ScratchDirectory directory, ScratchDirectory::Make(command.connection.state_directory));
  SparkJob job(std::move(directory), spark.submit.empty() ? usual : spark.submit);
  job.files_.insert_range(InstalledFiles());
  Json options = command.options.Export(Trait::kForExecutor);
  for (const Option& option : command.options.all()) {
    if (!option.Has(Trait::kForExecutor) || !option.Has(Trait::kPath) || option.values.empty()) continue;
    job.files_[option.Name()] = option.values[0];
    options.Set(option.Name(), option.Name());
  }
  HM_TRY(WriteOutput(job.Shipped(kAccessFile), AccessOf(std::move(options), site.access.site).Dump()));
  HM_TRY(WriteOutput(job.directory_.Child("driver.py"), SparkDriverScript()));
  return job;
}

std::string SparkJob::Shipped(const std::string& name) { return files_[name] = directory_.Child(name); }

Result<Strings> SparkJob::Run(const Json::Array& tasks) const {
  Strings texts;
  for (const Json& task : tasks) texts.push_back(task.Dump());
  const Json job = Json::Object{{"files", Json::Object(files_.begin(), files_.end())}, {"tasks", texts}};
  HM_TRY(WriteOutput(directory_.Child("job.json"), job.Dump()));
  const std::string log = directory_.Child("log");
  const Status ran = RunShell(
      fmt::format("{} --deploy-mode client --name hivemend {} {} >{} 2>&1", command_,
                  ShellQuoted(directory_.Child("driver.py")), ShellQuoted(directory_.path()), ShellQuoted(log)),
      {{"HIVEMEND_PASSWORD", ""}});
  if (!ran)
    return Invalid("{}: {}: {}. --spark-submit gives another command", command_, ran.error().message, WhyItFailed(log));
  Strings results;
  while (results.size() < tasks.size()) {
    Result<std::string> result = ReadTextFile(directory_.Child(fmt::format("result-{}", results.size())));
    if (!result) return Invalid("{} ended with no result: {}", command_, WhyItFailed(log));
    results.push_back(*std::move(result));
  }
  return results;
}

Status SparkJob::Connect(Command& task) {
  HM_ASSIGN(const Json access, ReadTextFile(kAccessFile).and_then(Json::Parse));
  for (const auto& [key, value] : access["settings"].Members())
    task.connection.site.settings.push_back({key, value.AsString(), "the driver's site files"});
  for (const auto& [name, value] : access["environment"].Members()) setenv(name.c_str(), value.AsString().c_str(), 1);
  return task.options.Import(access["options"], false);
}

}  // namespace hivemend
