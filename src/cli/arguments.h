#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/request_gate.h"
#include "base/settings.h"
#include "rules/ignores.h"
#include "sql/declared_consumer.h"

namespace hivemend {

enum class ExitCode : std::uint8_t { kClean = 0, kFindings = 1, kCouldNotRun = 2, kIncomplete = 3 };

struct Arguments {
  std::string command;
  Strings subjects;  ///< Tables, a file, a rule or a directory, as the command takes.

  std::string metastore;
  Strings mappings;
  Strings engines;
  Strings switches;
  Strings partitions;
  std::string format;  ///< Empty when not given.
  std::string output;
  std::string state_directory;
  int jobs = 0;
  bool samples = false;

  std::string config;
  Strings conf_directories;
  Strings conf;                   ///< KEY=VALUE, as typed.
  std::vector<Setting> settings;  ///< Those, and the configuration file's before them.
  std::string keytab;
  std::string principal;
  std::string ca_file;
  std::string password_file;
  RequestPolicy policy;
  std::string connection_options;  ///< ConnectionOptions of what was typed.
  std::vector<Ignore> ignores;
  std::vector<DeclaredConsumer> consumers;

  std::string depth;  ///< Empty when not given.
  std::size_t sample = 0;
  bool no_cache = false;
  std::string shard;
  std::size_t split_above = 5000;
  std::string runs_on;  ///< --runner
  std::string spark_submit;
  std::size_t tasks = 64;
  Strings site_switches;  ///< For an executor, those that the driver's site files set.
  Strings rules;
  Strings skipped_rules;
  std::string baseline;
  std::string fail_on = "warning";
  std::optional<std::size_t> max_unchecked;
  bool notes = false;
  Strings sql_directories;
  Strings variables;  ///< NAME=VALUE
  Strings statements;
  std::string runner;
  bool fix = false;
  bool no_metastore = false;
  bool show_tables = false;
  std::string emit;
  Strings file_columns;
  bool lift_type_check = false;
  Strings columns;
  std::string via;
  std::string view_name;
  Strings fills;
  Strings renamed;
  bool null_unplaced = false;
  bool backup_table = false;
  std::string keep;
  std::string new_name;
  Strings roots;
  Strings other_metastores;
  bool thrift_sees_all = false;
  std::string quarantine;
  bool allow_reused = false;
  // In seconds.
  std::optional<std::int64_t> older_than;
  std::optional<std::int64_t> quiet_for;
  std::optional<std::int64_t> retention;

  bool yes = false;
  bool dry_run = false;
  bool offline = false;
  bool copy_only = false;
  std::string into;
  std::string hash;
  std::string sandbox;
  std::size_t batch_size = 0;
  std::string stop_at;
  std::optional<std::size_t> settle_seconds;
  std::string before_hook;
  std::string after_hook;

  std::string old_metastore;
  std::string new_metastore;

  std::optional<std::size_t> rows;  ///< --rows, or read's --limit.
};

/// " NAME VALUE" for each value that is not empty, ready to append to a command. It leaves out keys within a URL.
std::string OptionText(std::string_view name, const Strings& values);
/// The options that reach the same warehouse again, ready to append to a command.
std::string ConnectionOptions(const Arguments& arguments);

}  // namespace hivemend
