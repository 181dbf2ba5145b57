#include "cli/options/definitions.h"

#include <CLI/CLI.hpp>

#include "cli/run_control.h"
#include "model/shard.h"

namespace hivemend {
namespace {

/// Repeatable, but taking one word each time, so that it does not swallow the tables after it.
CLI::Option* AddList(CLI::App& command, const std::string& name, Strings& target, const std::string& help,
                     const std::string& shape) {
  return command.add_option(name, target, help)->allow_extra_args(false)->type_name(shape);
}

void AddCount(CLI::App& command, const std::string& name, std::optional<std::size_t>& target, const std::string& help) {
  const auto store = [&target](const std::string& text) {
    target = static_cast<std::size_t>(ParseInteger(text).value_or(0));
  };
  const auto check = [](const std::string& text) {
    return ParseInteger(text).value_or(-1) >= 0 ? "" : "expected a whole number, 0 or more";
  };
  command.add_option_function<std::string>(name, store, help)->type_name("N")->check(check);
}

void AddSpan(CLI::App& command, const std::string& name, std::optional<std::int64_t>& target, const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&target](const std::string& text) { target = ParseSpan(text); }, help)
      ->type_name("SPAN")
      ->check([](const std::string& text) { return ParseSpan(text) ? "" : "expected a span such as 30m, 12h or 3d"; });
}

void AddQuietFor(CLI::App& command, Arguments& arguments) {
  AddSpan(command, "--quiet-for", arguments.quiet_for, "Refuse a table that was written within this span, such as 30m");
}

void AddConnectionOptions(CLI::App& command, Arguments& arguments, const std::string& group) {
  const auto add = [&](const std::string& name, auto& target, const std::string& shape, const std::string& help) {
    return command.add_option(name, target, help)->type_name(shape)->group(group);
  };
  add("--config", arguments.config, "FILE", "Options from this file; ./hivemend.toml by default");
  AddList(
      command, "--conf-dir", arguments.conf_directories,
      "Where hive-site.xml, core-site.xml and the like are; repeatable. By default HIVE_CONF_DIR, HADOOP_CONF_DIR and "
      "SPARK_CONF_DIR, or /etc",
      "DIR")
      ->group(group);
  AddList(command, "--conf", arguments.conf, "A setting, over those files; repeatable", "KEY=VALUE")->group(group);
  add("--keytab", arguments.keytab, "FILE", "Log in to Kerberos from this keytab, in place of kinit's ticket");
  add("--principal", arguments.principal, "NAME", "Who to log in as; the keytab's first by default");
  add("--ca-file", arguments.ca_file, "FILE", "The authorities to trust for TLS: PEM, JKS or PKCS#12");
  add("--password-file", arguments.password_file, "FILE", "Holds the database's password; or set HIVEMEND_PASSWORD");
  RequestPolicy& policy = arguments.policy;
  add("--timeout", policy.timeout_seconds, "SECONDS", "How long a server may be silent; 60 by default")
      ->check(CLI::Range(1, 86400).description(""));
  add("--retries", policy.retries, "N", "Further tries of a request that got no answer; 5 by default")
      ->check(CLI::Range(0, 100).description(""));
  add("--max-requests", policy.max_requests, "N", "Requests in flight to one service; 16 by default")
      ->check(CLI::Range(1, 1024).description(""));
  add("--rate-limit", policy.rate_limit, "N", "Requests a second to one service; no limit by default")
      ->check(CLI::Range(0.01, 1e9).description(""));
}

// Every command accepts these, so that one set of options can be passed to all. Help shows those that it uses.
CLI::App& AddCommand(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
                     const Strings& uses) {
  CLI::App& command = *app.add_subcommand(name, help);
  const auto in = [&](const std::string& group) { return Contains(uses, group) ? "Options" : ""; };
  command
      .add_option(
          "-m,--metastore", arguments.metastore,
          "thrift://HOST:PORT, mysql:// or postgresql://USER@HOST/DB, a dump (- for standard input) or a snapshot; "
          "by default what hive-site.xml names")
      ->type_name("WHERE")
      ->group(in("metastore"));
  AddList(command, "--map", arguments.mappings,
          "Reach locations under the prefix FROM at TO, a directory or a URL; repeatable", "FROM=TO")
      ->group(in("files"));
  AddList(command, "--engine", arguments.engines, "The engines that read the tables; `hivemend engines` lists them",
          "E[,E]")
      ->delimiter(',')
      ->group(in("engines"));
  AddList(command, "--set", arguments.switches, "Set an engine's switch, by its real name", "E:KEY=VALUE")
      ->group(in("engines"));
  AddList(command, "--partition", arguments.partitions, "Only partitions that satisfy this, as in 'dt>=2024-05-20'",
          "EXPR")
      ->group(in("engines"));
  const bool has_findings = Contains({"check", "merge", "preview"}, name);
  command.add_option("--format", arguments.format, "text by default, or what the ending of -o says")
      ->check(CLI::IsMember(has_findings        ? Strings{"text", "json", "html", "junit", "sarif", "prometheus"}
                            : name == "history" ? Strings{"text", "json", "markdown"}
                                                : Strings{"text", "json"}))
      ->group(in("report"));
  command.add_option("-o,--output", arguments.output, "Write to this file")->type_name("FILE");
  command.add_flag("--samples", arguments.samples, "Allow cell values in findings")->group(in("scan"));
  command
      .add_option("--jobs", arguments.jobs,
                  "Threads; one for each core by default, or --max-requests with a remote store")
      ->check(CLI::Range(1, 1024))
      ->group(in("scan"));
  command
      .add_option(
          "--state-dir", arguments.state_directory,
          "Where to keep the journal, in place of ~/.local/state/hivemend, and the working copy of the metastore")
      ->type_name("DIR")
      ->group(in("metastore"));
  AddList(command, "--sql-dir", arguments.sql_directories,
          "Scripts that read and fill the tables, to tell who else is hit; repeatable", "DIR")
      ->group(in("sql"));
  AddList(command, "--var", arguments.variables, "What ${NAME} and {{ NAME }} stand for in scripts; repeatable",
          "NAME=VALUE")
      ->group(in("sql"));
  command.add_flag("--no-cache", arguments.no_cache, "Open every file, and keep nothing for the next check")
      ->group(name == "check" ? "Options" : "");
  AddConnectionOptions(
      command, arguments,
      Contains(uses, "metastore") || Contains(uses, "files") || Contains(uses, "connecting") ? "Connecting" : "");
  command.callback([&arguments, full = app.get_parent() == nullptr ? name : app.get_name() + " " + name] {
    arguments.command = full;
  });
  return command;
}

void AddDepth(CLI::App& command, Arguments& arguments, const std::string& help) {
  Strings depths{"metastore", "listing", "footers"};
  if (command.get_name() == "check") depths.emplace_back("data");
  command.add_option("--depth", arguments.depth, help)->check(CLI::IsMember(depths));
}

void AddRunner(CLI::App& command, Arguments& arguments, const std::string& work) {
  const std::string group = "On a cluster";
  command.add_option("--runner", arguments.runs_on, fmt::format("spark has executors {}", work))
      ->check(CLI::IsMember({"local", "spark"}))
      ->group(group);
  command.add_option("--spark-submit", arguments.spark_submit, "As in 'spark-submit --master yarn --num-executors 20'")
      ->type_name("COMMAND")
      ->group(group);
  command.add_option("--tasks", arguments.tasks, "Spark tasks to share the work among; 64 by default")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, Shard::kMost).description(""))
      ->group(group);
}

void AddRuleOptions(CLI::App& command, Arguments& arguments) {
  AddList(command, "--rule", arguments.rules, "Run only this rule; repeatable", "ID")->delimiter(',');
  AddList(command, "--skip-rule", arguments.skipped_rules, "Leave this rule out; repeatable", "ID")->delimiter(',');
}

void AddVerdictOptions(CLI::App& command, Arguments& arguments) {
  if (command.get_name() != "merge") AddRuleOptions(command, arguments);
  command.add_option("--fail-on", arguments.fail_on, "Exit 1 from this severity up; warning by default")
      ->check(CLI::IsMember({"error", "warning", "note"}));
  AddCount(command, "--max-unchecked", arguments.max_unchecked,
           "Exit 3, findings or not, when more things than this could not be checked");
  command.add_flag("--notes", arguments.notes, "Show each note, and not only their counts");
}

void AddCheck(CLI::App& app, Arguments& arguments) {
  CLI::App& check = AddCommand(app, arguments, "check", "Find where metastore, files and engines disagree",
                               {"metastore", "files", "engines", "report", "scan", "sql"});
  check.add_option("tables", arguments.subjects,
                   "DB or DB.TABLE, with globs; none checks everything, orphans included");
  AddDepth(check, arguments, "How far to look; footers by default");
  check
      .add_option("--sample", arguments.sample,
                  "Open only so many files of each partition, from its newest to its oldest")
      ->type_name("N")
      ->check(CLI::Range(1, INT_MAX).description(""));
  check.add_option("--shard", arguments.shard, "Do one of N shares of the work, for `merge`")
      ->type_name("I/N")
      ->group("On a cluster");
  check
      .add_option("--split-above", arguments.split_above,
                  "All shards share a table with more partitions; 5,000 by default")
      ->type_name("N")
      ->check(CLI::Range(0, INT_MAX).description(""))
      ->group("On a cluster");
  AddRunner(check, arguments, "check the shards");
  CLI::App& merge = AddCommand(app, arguments, "merge", "Join the results of check --shard into one report",
                               {"metastore", "files", "report", "sql"});
  merge.add_option("parts", arguments.subjects, "The JSON report of each shard")->required();
  for (CLI::App* command : {&check, &merge}) {
    command->add_option("--baseline", arguments.baseline, "Report only what is new since this JSON report")
        ->type_name("OLD.json");
    AddVerdictOptions(*command, arguments);
  }
  AddCommand(app, arguments, "task", "What --runner spark runs on an executor", {}).group("");
}

void AddPreview(CLI::App& app, Arguments& arguments) {
  CLI::App& preview = AddCommand(app, arguments, "preview", "Show what SQL would break, before it runs",
                                 {"metastore", "files", "engines", "report", "scan", "sql"});
  preview.add_option("files", arguments.subjects, "Scripts, in the order that they run; - for standard input");
  AddList(preview, "-e,--execute", arguments.statements, "SQL to preview, after any files; repeatable", "SQL");
  preview.add_option("--as", arguments.runner, "The Hive or Spark that runs it; the metastore's Hive by default")
      ->type_name("E");
  preview.add_flag("--fix", arguments.fix, "Expand stars and type zeros, in the files themselves");
  preview.add_flag("--no-metastore", arguments.no_metastore,
                   "Only lint the text, even where a metastore is configured");
  preview.add_flag("--show-tables", arguments.show_tables, "Also show the tables as they would be left");
  AddDepth(preview, arguments, "How far to look; what a snapshot has saved, or else footers");
  AddVerdictOptions(preview, arguments);
}

CLI::Option* AddSubject(CLI::App& command, Arguments& arguments, const std::string& name, const std::string& help) {
  return command.add_option_function<std::string>(
      name, [&arguments](const std::string& text) { arguments.subjects = {text}; }, help);
}

void AddRewriteOptions(CLI::App& repair, CLI::App& reorder, Arguments& arguments) {
  AddSubject(reorder, arguments, "table", "DB.TABLE")->required();
  AddList(reorder, "--columns", arguments.columns, "Every column, in the order wanted", "A,B,C")
      ->delimiter(',')
      ->required();
  reorder.add_option("--via", arguments.via, "The route; rewrite by default")
      ->check(CLI::IsMember({"view", "rewrite", "metadata"}));
  reorder.add_option("--view-name", arguments.view_name, "TABLE_reordered by default")->type_name("NAME");
  repair.add_option("--via", arguments.via, "Rewrite no file, or rewrite them in place of changing the table's order")
      ->check(CLI::IsMember({"metadata", "rewrite"}));
  AddList(repair, "--fill", arguments.fills, "What one table's lost ORC decimals become: a number, or NULL; repeatable",
          "COLUMN=VALUE");
  repair.add_flag("--null-unplaced", arguments.null_unplaced,
                  "A stripe whose surviving decimals cannot be tied to their rows becomes NULL");
  for (CLI::App* command : {&repair, &reorder}) {
    AddList(*command, "--renamed", arguments.renamed,
            "The table's name for a column of its files, or - if it was dropped; repeatable", "OLD=NEW");
    command->add_flag("--backup-table,!--no-backup-table", arguments.backup_table,
                      "Make a table over a rewrite's old files. No policy of the first table covers it");
  }
}

void AddPlan(CLI::App& app, Arguments& arguments) {
  CLI::App& plan =
      *app.add_subcommand("plan", "Work out a repair, a safe ALTER, a new order, a rename or a clean-up, and prove it")
           ->require_subcommand(1);
  const Strings uses{"metastore", "files", "engines", "report", "scan", "sql"};
  CLI::App& repair = AddCommand(plan, arguments, "repair", "Plan the repair of what `check` finds", uses);
  repair.add_option("tables", arguments.subjects, "DB or DB.TABLE, with globs; none is everything");
  AddRuleOptions(repair, arguments);
  repair.add_flag("--notes", arguments.notes, "Also repair what does no harm today, as for a table named in full");
  CLI::App& alter =
      AddCommand(plan, arguments, "alter", "Plan ADD, CHANGE or REPLACE COLUMNS, cascaded in batches", uses);
  alter.add_option("files", arguments.subjects, "Scripts that hold only such statements");
  AddList(alter, "-e,--execute", arguments.statements, "An ALTER TABLE statement; repeatable", "SQL");
  repair.add_option("--keep", arguments.keep, "Which side of one split table to keep")
      ->check(CLI::IsMember({"location", "path", "both"}));

  CLI::App& reorder = AddCommand(plan, arguments, "reorder", "Plan a new order of a table's columns", uses);
  AddRewriteOptions(repair, reorder, arguments);

  CLI::App& rename =
      AddCommand(plan, arguments, "rename", "Plan a table's new name, with its directory, `path` and partitions", uses);
  AddSubject(rename, arguments, "table", "DB.TABLE")->required();
  rename.add_option("new", arguments.new_name, "DB.NEW")->required();

  CLI::App& clean = AddCommand(plan, arguments, "clean", "Plan the move of orphaned directories into a quarantine",
                               {"metastore", "files", "report"});
  AddList(clean, "--root", arguments.roots,
          "Where to look, and your word that no other metastore owns data there; repeatable", "PREFIX")
      ->required();
  AddSpan(clean, "--older-than", arguments.older_than, "Leave what was written within this span; 3d by default");
  AddList(clean, "--also-metastore", arguments.other_metastores, "Another that owns data there, as for -m; repeatable",
          "WHERE");
  clean.add_flag("--thrift-sees-all", arguments.thrift_sees_all, "Your word that Thrift hides no table from this user");
  for (CLI::App* command : {&repair, &reorder, &clean})
    command
        ->add_option("--quarantine", arguments.quarantine, "Make the quarantine here, and not beside what goes into it")
        ->type_name("LOCATION");

  for (CLI::App* command : {&repair, &alter, &reorder, &rename, &clean}) {
    AddQuietFor(*command, arguments);
    command->get_option("--output")->description("Save the plan in this file, for `apply`");
    command->add_option("--emit", arguments.emit, "Print HiveQL, its rollback and queries to verify it with")
        ->check(CLI::IsMember({"sql"}));
  }
  for (CLI::App* command : {&repair, &alter, &reorder}) {
    AddList(
        *command, "--file-columns", arguments.file_columns,
        "The order that one table's nameless files are really in; 'dt<2024-06:A,B,C' or 'GLOB:A,B,C' for some of them",
        "A,B,C");
    command->add_flag("--lift-type-check", arguments.lift_type_check,
                      "Have a server of Hive 3 or later skip its positional type check");
    AddDepth(*command, arguments, "How far to look; footers by default, which most changes need");
  }
}

void AddRuns(CLI::App& app, Arguments& arguments) {
  CLI::App& apply =
      AddCommand(app, arguments, "apply", "Carry out a plan, or resume it", {"metastore", "files", "report"});
  AddSubject(apply, arguments, "plan", "A file that `plan -o` saved")->required();
  apply.add_option("--hash", arguments.hash, "Refuse any plan but the approved one, whose hash starts so")
      ->type_name("HEX");
  apply.add_flag("--copy-only", arguments.copy_only,
                 "Write and verify a rewrite's copies, which needs no --offline, and stop");
  AddRunner(apply, arguments, "write a rewrite's copies");
  CLI::App& rehearse =
      AddCommand(app, arguments, "rehearse", "Run a plan on a copy of the metastore and some partitions",
                 {"metastore", "files", "report", "scan"});
  AddSubject(rehearse, arguments, "plan", "A file that `plan -o` saved")->required();
  rehearse.add_option("--into", arguments.into, "A new or empty local directory for the copy")
      ->type_name("DIR")
      ->required();
  rehearse.get_option("--partition")->group("Options");
  CLI::App& undo = AddCommand(app, arguments, "undo", "Put back what a run changed", {"metastore", "files", "report"});
  AddSubject(undo, arguments, "run", "A run's id, or `last`")->required();
  AddQuietFor(apply, arguments);
  CLI::App& purge = AddCommand(app, arguments, "purge", "Delete for good what runs put into quarantine",
                               {"metastore", "files", "report"});
  purge.add_option("runs", arguments.subjects, "Runs' ids, or `last`")->required();
  AddSpan(purge, "--retention,--older-than", arguments.retention,
          "Leave what was moved within this span; 14d by default");
  purge.add_flag("--allow-reused", arguments.allow_reused,
                 "Also purge an orphan whose old place something now points to");
  AddList(purge, "--also-metastore", arguments.other_metastores, "The other owners, in place of those of the plan",
          "WHERE");
  for (CLI::App* command : {&apply, &undo, &purge}) {
    command->add_flag("-y,--yes", arguments.yes, "Do not ask first");
    command->add_flag("--dry-run", arguments.dry_run, "Make every check, and write nothing");
    command->add_option("--sandbox", arguments.sandbox, "With a snapshot, the only place in which files may change")
        ->type_name("DIR");
  }
  for (CLI::App* command : {&apply, &undo}) {
    command->add_flag("--offline", arguments.offline, "Nothing reads or writes the tables meanwhile");
    command
        ->add_option("--batch-size", arguments.batch_size,
                     "Partitions or files to a write; by default as many as take two seconds")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000).description(""));
    command
        ->add_option("--stop-at", arguments.stop_at,
                     "Start no batch after this time, such as 06:00, or this span, such as 90m")
        ->type_name("WHEN");
    command
        ->add_option("--before", arguments.before_hook,
                     "A shell command to run before each table, which is $HIVEMEND_TABLE")
        ->type_name("COMMAND");
    command->add_option("--after", arguments.after_hook, "The same after each table, however that went")
        ->type_name("COMMAND");
    AddCount(*command, "--settle", arguments.settle_seconds,
             "Seconds for which a write that got no answer may still land; 600 by default");
  }
  CLI::App& history =
      AddCommand(app, arguments, "history", "List the runs, or show one; as Markdown, its change ticket",
                 {"metastore", "files", "report", "scan"});
  AddSubject(history, arguments, "run", "A run's id, or `last`");
  CLI::App& diff = AddCommand(app, arguments, "diff", "Show what differs between two metastores, dumps or snapshots",
                              {"report", "connecting"});
  const auto filled = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  diff.add_option("old", arguments.old_metastore, "As for -m")->required()->check(filled);
  diff.add_option("new", arguments.new_metastore, "As for -m")->required()->check(filled);
  diff.add_option("tables", arguments.subjects, "DB or DB.TABLE, with globs; none is everything");
}

}  // namespace

void DefineCommandLine(CLI::App& app, Arguments& arguments) {
  app.name("hivemend");
  app.description("Finds where a Hive metastore, its files and its engines disagree, and repairs it with an undo.");
  app.set_version_flag("--version", "hivemend " HIVEMEND_VERSION);
  app.require_subcommand(1);
  app.footer("Exit codes: 0 clean, 1 findings or a refusal, 2 could not run, 3 something could not be checked.");
  AddSubject(AddCommand(app, arguments, "demo", "Lay out a small sick warehouse and check it", {"report"}), arguments,
             "directory", "A new or empty directory; a temporary one by default");
  AddCheck(app, arguments);
  CLI::App& explain = AddCommand(app, arguments, "explain", "Show a table's metastore, files and engines side by side",
                                 {"metastore", "files", "engines", "report", "scan", "sql"});
  AddSubject(explain, arguments, "table", "DB.TABLE")->required();
  AddCount(explain, "--rows", arguments.rows, "Sample rows to show of each layout; 2 by default");
  CLI::App& read = AddCommand(app, arguments, "read", "Show what SELECT * would return in one engine",
                              {"metastore", "files", "engines", "report"});
  AddSubject(read, arguments, "table", "DB.TABLE")->required();
  AddCount(read, "--limit", arguments.rows, "Rows to show; 20 by default, 0 for all");
  CLI::App& inspect =
      AddCommand(app, arguments, "inspect", "Show a file's schema, statistics and streams", {"files", "report"});
  AddSubject(inspect, arguments, "file", "A local file, or a location that --map reaches")->required();
  AddCount(inspect, "--rows", arguments.rows, "Rows to show; none by default");
  AddPreview(app, arguments);
  AddPlan(app, arguments);
  AddRuns(app, arguments);
  CLI::App& snapshot = AddCommand(app, arguments, "snapshot",
                                  "Save the metastore as a SQLite file, which opens at once", {"metastore", "files"});
  snapshot.get_option("--output")->required();
  AddDepth(snapshot, arguments, "footers also saves the files' schemas, for preview; the default with --map");
  AddSubject(AddCommand(app, arguments, "rules", "List the rules, or explain one", {"report"}), arguments, "rule",
             "A rule's name");
  AddCommand(app, arguments, "engines", "List the engines and how each reads", {"report"});
  CLI::App& usage = *app.add_subcommand("usage", "Print the man page or a shell's completions")->group("");
  AddSubject(usage, arguments, "form", "")->required()->check(CLI::IsMember({"man", "bash", "zsh"}));
  usage.callback([&arguments] { arguments.command = "usage"; });
}

}  // namespace hivemend
