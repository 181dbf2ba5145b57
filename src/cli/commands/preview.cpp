#include "operations/preview.h"

#include "cli/findings_command.h"

namespace hivemend {

namespace {

class PreviewCommand : public FindingsCommand {
 public:
  PreviewCommand()
      : FindingsCommand("preview", "Show what SQL would break, before it runs",
                        {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport, Uses::kScan, Uses::kSql}) {
    using enum Trait;
    options.Add({.names = "files",
                 .help = "Scripts, in the order that they run; - for standard input",
                 .traits = {kPath},
                 .endings = kScriptEndings},
                request_.sources.files);
    options.Add({"-e,--execute", "SQL", "SQL to preview, after any files; repeatable"}, request_.sources.statements);
    options.Add({.names = "--as",
                 .shape = "E",
                 .help = "The Hive or Spark that runs it; the metastore's Hive by default",
                 .traits = {kInFile},
                 .suggestions = EngineNames()},
                request_.runner);
    options.Add(
        {"--fix", "",
         "Replace SELECT * with the column names, and wrap literals such as 0.00 in a CAST, in the files themselves"},
        request_.fixes);
    options.Add({"--no-metastore", "", "Only lint the text, even where a metastore is configured", {kInFile}},
                request_.lints_only);
    options.Add(
        {"--empty-metastore", "", "Check the scripts against their own DDL, in whatever order they lie", {kInFile}},
        request_.has_empty_metastore);
    options.Add({"--show-tables", "", "Also show the tables as they would be left", {kInFile}}, request_.shows_tables);
    AddDepthOption("How far to look; what a snapshot has saved, or else footers", Depth::kFooters, {kInFile});
    AddRuleOptions({});
  }

  Result<ExitCode> Run() override {
    request_.scan = scan;
    request_.rules = rules;
    shows_parameters = request_.shows_tables;
    HM_ASSIGN(const Report report, RunPreview(connection, request_, terminal));
    return Conclude(report);
  }

 private:
  PreviewRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakePreviewCommand() { return std::make_unique<PreviewCommand>(); }

}  // namespace hivemend
