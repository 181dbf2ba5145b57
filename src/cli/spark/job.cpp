#include "cli/spark/job.h"

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/installation.h"
#include "base/output_file.h"
#include "base/shell.h"
#include "base/wording.h"
#include "cli/request.h"
#include "cli/site.h"
#include "cli/text_file.h"

namespace hivemend {
namespace {

constexpr const char* kAccessFile = "access.json";

/// Only what leads to the stores: an executor never talks to the metastore.
Json AccessOf(const Arguments& arguments, const Settings& site) {
  Json::Object settings;
  for (const char* prefix : {"fs.", "dfs.", "ssl.", "hadoop.security."}) {
    for (const Setting& setting : site.WithPrefix(prefix)) settings.emplace_back(setting.key, setting.value);
  }
  Json::Object environment{{"HADOOP_USER_NAME", HadoopUserName()}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(Split(*entry, '=').at(0));
    if (name.starts_with("AWS_")) environment.emplace_back(name, Environment(name));
  }
  const RequestPolicy& policy = arguments.policy;
  return Json::Object{{"map", PlacesOf(arguments)["map"]},
                      {"settings", std::move(settings)},
                      {"environment", std::move(environment)},
                      {"principal", arguments.principal},
                      {"jobs", arguments.jobs},
                      {"timeout", policy.timeout_seconds},
                      {"retries", policy.retries},
                      {"max_requests", policy.max_requests},
                      {"rate_limit", policy.rate_limit}};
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

Result<SparkJob> SparkJob::Prepare(const Arguments& arguments) {
  const std::string home = Environment("SPARK_HOME");
  const std::string usual = home.empty() ? "spark-submit" : ShellQuoted(home + "/bin/spark-submit");
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(ScratchDirectory directory, ScratchDirectory::Make(arguments.state_directory));
  SparkJob job(std::move(directory), arguments.spark_submit.empty() ? usual : arguments.spark_submit);
  job.files_.insert_range(InstalledFiles());
  if (!arguments.keytab.empty()) job.files_["keytab"] = arguments.keytab;
  if (!arguments.ca_file.empty()) job.files_["authorities"] = arguments.ca_file;
  HM_TRY(WriteOutput(job.Shipped(kAccessFile), AccessOf(arguments, site.access.site).Dump()));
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

Result<Arguments> SparkJob::ArgumentsOfTask() {
  HM_ASSIGN(const Json access, ReadTextFile(kAccessFile).and_then(Json::Parse));
  const auto number = [&](const char* name) { return static_cast<int>(access[name].AsInteger()); };
  Arguments arguments{.command = "task", .mappings = access["map"].AsStrings(), .jobs = number("jobs")};
  arguments.policy.timeout_seconds = number("timeout");
  arguments.policy.retries = number("retries");
  arguments.policy.max_requests = number("max_requests");
  arguments.policy.rate_limit = access["rate_limit"].AsDouble();
  for (const auto& [key, value] : access["settings"].Members())
    arguments.settings.push_back({key, value.AsString(), "the driver's site files"});
  for (const auto& [name, value] : access["environment"].Members()) setenv(name.c_str(), value.AsString().c_str(), 1);
  std::error_code failed;
  if (std::filesystem::exists("keytab", failed)) arguments.keytab = "keytab";
  if (std::filesystem::exists("authorities", failed)) arguments.ca_file = "authorities";
  arguments.principal = access["principal"].AsString();
  return arguments;
}

}  // namespace hivemend
