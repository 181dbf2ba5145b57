#include <algorithm>
#include <span>

#include "sql/host/host_state.h"

namespace hivemend {
namespace {

using Words = std::span<const MappedText>;

/// "hive" for $HIVE_HOME/bin/hive, and for a variable such as $HIVE_CMD whose value is not known.
std::string ProgramNamed(const std::string& word) {
  std::string name = Lower(word.substr(word.rfind('/') + 1));
  if (!name.starts_with("${") || !name.ends_with('}')) return name;
  for (const char* client : {"beeline", "spark", "hive", "mysql", "psql"}) {
    if (name.contains(client) && !name.contains("submit"))
      return std::string_view(client) == "spark" ? "spark-sql" : client;
  }
  return name;
}

SqlClient ClientNamed(const std::string& program) {
  if (program == "hive" || program == "beeline") return SqlClient::kHive;
  return program.starts_with("spark") && program.ends_with("-sql") ? SqlClient::kSpark : SqlClient::kUnknown;
}

bool IsOtherClient(const std::string& program) {
  return Contains(
      {"mysql", "mariadb", "psql", "sqlite3", "sqlplus", "sqlcmd", "clickhouse", "clickhouse-client", "impala-shell",
       "trino", "presto", "sqoop", "duckdb", "bq", "snowsql", "cqlsh", "odpscmd", "sql-client.sh", "sqlline.py"},
      program);
}

/// Such a command runs the one that follows its own options.
bool IsWrapper(const std::string& program) {
  return Contains({"sudo", "nohup", "time", "timeout", "exec", "env", "nice", "command", "docker", "docker-compose",
                   "kubectl", "kerberos-run-command"},
                  program);
}

std::string DatabaseOfUrl(std::string_view url) {
  url = url.substr(0, url.find_first_of(";?#"));
  const std::size_t slash = url.find('/', url.find("//") + 2);
  return url.contains("//") && slash != std::string_view::npos ? std::string(url.substr(slash + 1)) : "";
}

void ReadOptions(Words words, EmbeddedSql& run) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& option = words[i].text();
    if (option.starts_with("--database=")) run.database = option.substr(option.find('=') + 1);
    if (i + 1 == words.size()) break;
    const std::string& value = words[i + 1].text();
    if (option == "-e") {
      if (!run.sql.text().empty()) run.sql.Replace(words[i].ToSource({0, 1}), "\n;");
      run.sql.Append(words[++i]);
    } else if (option == "--database" || option == "-database") {
      run.database = value;
    } else if (option == "-u") {
      run.database = DatabaseOfUrl(value);
    } else if (Contains({"--hivevar", "-hivevar", "--hiveconf", "-hiveconf", "-d", "--define", "--conf"}, option) &&
               value.contains('=')) {
      run.variables[value.substr(0, value.find('='))] = value.substr(value.find('=') + 1);
    }
  }
}

}  // namespace

bool ReadClientCommand(const std::vector<MappedText>& words, const HostString& input, HostFindings& found) {
  if (words.empty()) return false;
  const bool is_wrapped = IsWrapper(ProgramNamed(words[0].text()));
  for (std::size_t i = 0; i < (is_wrapped ? words.size() : 1); ++i) {
    if (i > 0 && words[i - 1].text() == "-u") continue;  // The user hive.
    const std::string program = ProgramNamed(words[i].text());
    const Words rest = Words(words).subspan(i + 1);
    const bool has_other_url = std::ranges::any_of(rest, [](const MappedText& each) {
      return each.text().starts_with("jdbc:") && !each.text().starts_with("jdbc:hive") &&
             !each.text().starts_with("jdbc:kyuubi");
    });
    if (IsOtherClient(program) || (program == "beeline" && has_other_url)) {
      for (std::size_t j = 0; j < rest.size(); ++j) {
        const bool is_sql = j > 0 && Contains({"-e", "-c", "-q", "--query", "--execute"}, rest[j - 1].text());
        if (is_sql || rest[j].text().contains(' ')) found.RunElsewhere(found.Keep(rest[j]));
      }
      if (input) found.RunElsewhere(input);
      return true;
    }
    EmbeddedSql run{.client = ClientNamed(program), .has_own_session = true};
    if (run.client == SqlClient::kUnknown) continue;
    ReadOptions(rest, run);
    if (run.sql.text().empty() && input) run.sql = *input;
    if (!run.sql.text().empty()) found.Run(std::move(run));
    return true;
  }
  return false;
}

}  // namespace hivemend
