#include "sql/host/sql_calls.h"

#include <algorithm>

namespace hivemend {
namespace {

bool HasAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return text.contains(word); });
}

}  // namespace

SqlCalls::SqlCalls(std::string_view program, HostFindings& found)
    : found_(found),
      uses_spark_(HasAnyOf(Lower(program), {"spark", "hivecontext"}) && !HasAnyOf(program, {"snowpark"})),
      uses_hive_driver_(HasAnyOf(program, {"pyhive", "pyhs2", "jdbc:hive2", "HiveServer2Hook"}) &&
                        !HasAnyOf(Lower(program), {"mysql", "psycopg", "sqlite", "presto", "trino"})) {}

void SqlCalls::Run(SqlClient client, const HostString& sql, TextRange at, EmbeddedSql run) {
  // Airflow takes the name of a template's file too.
  if (sql && !sql->text().contains(' ') && !sql->text().starts_with("${")) return;
  AppendValue(run.sql, sql, "sql", at);
  run.client = client;
  run.temporary_views = std::exchange(temporary_views_, {});
  found_.Run(std::move(run));
}

bool SqlCalls::TakeOperator(const std::string& name, const CallArguments& arguments, TextRange at) {
  const auto named = [&](const char* keyword) { return arguments.Find(keyword, SIZE_MAX); };
  if (const HostString command = named("bash_command")) {
    ReadShell(*command, found_);
    return true;
  }
  if (!arguments.named.contains("hql") && !arguments.named.contains("sql")) return false;
  const HostString sql = named("hql") ? named("hql") : named("sql");
  const std::string system = Lower(name + (named("conn_id") ? named("conn_id")->text() : ""));
  const bool is_spark = HasAnyOf(system, {"spark", "databricks"});
  if (is_spark || system.contains("hive")) {
    Run(is_spark ? SqlClient::kSpark : SqlClient::kHive, sql, at,
        {.has_own_session = true, .database = named("schema") ? named("schema")->text() : ""});
  } else {
    found_.RunElsewhere(sql);
  }
  return true;
}

bool SqlCalls::Take(const std::string& receiver, const std::string& method, const CallArguments& arguments,
                    TextRange at) {
  if (method.ends_with("Operator")) return TakeOperator(method, arguments, at);
  if (arguments.positional.empty() && arguments.named.empty()) return false;
  const HostString first = arguments.Find(arguments.named.contains("hql") ? "hql" : "sqlQuery", 0);
  if (method.ends_with("TempView") || method == "registerTempTable") {
    if (first) temporary_views_.push_back(Lower(first->text()));
  } else if (method == "sql" && uses_spark_ && !receiver.contains("duck")) {
    // PySpark fills in the arguments that follow.
    Run(SqlClient::kSpark, first && !arguments.named.empty() ? found_.Keep(FormatBraces(*first, arguments, {})) : first,
        at);
  } else if (method == "run_cli" || (method.starts_with("execute") && uses_hive_driver_)) {
    Run(SqlClient::kHive, first, at);
  } else if (Contains({"sql", "execute", "executemany", "executescript", "executeSql", "execute_sql", "sqlUpdate",
                       "executeUpdate", "prepareStatement", "read_sql"},
                      method) &&
             !HasAnyOf(Lower(receiver), {"hive", "spark"}) && !receiver.empty()) {
    found_.RunElsewhere(first);
  } else if (first && (receiver == "os" || receiver == "subprocess" || receiver == "commands") &&
             Contains({"system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput",
                       "getstatusoutput"},
                      method)) {
    ReadShell(*first, found_);
  } else {
    return false;
  }
  return true;
}

}  // namespace hivemend
