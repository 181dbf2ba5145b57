// The SQL parser, the lineage, the fixes and the preview.

#include "targets.h"
#include "whatif/preview.h"

namespace hivemend {
namespace {

/// One empty database. The input makes its own tables.
class EmptyWarehouse : public WarehouseView {
 public:
  std::string MetastoreVersion() const override { return "2.3.0"; }
  std::vector<Database> Databases() const override { return {{"default", {"hdfs://cluster/warehouse"}}}; }
  Strings TableNames() const override { return {}; }
  Result<Table> ReadTable(const std::string& /*full_name*/) const override { return Fail(ErrorKind::kAbsent, "none"); }
  Result<std::vector<Partition>> ReadPartitions(const Table& /*table*/) const override { return {}; }
  TableFiles ReadFiles(const Table& /*table*/) const override { return {}; }
  std::optional<TableFiles> ReadDirectory(const Table& /*table*/) const override { return std::nullopt; }
  bool IsAbsent(const std::string& /*location*/) const override { return true; }
  std::string Identity(std::string_view location) const override { return std::string(location); }
  std::vector<Overlap> OverlapsOf(const Claims& /*subject*/, const std::vector<Claims>& /*changed*/,
                                  const std::set<std::string>& /*outdated*/) const override {
    return {};
  }
};

}  // namespace

void FuzzSql(std::string_view bytes) {
  const Result<Script> script = Script::Decode("input", std::string(bytes));
  if (!script) return;
  Require(script->Edited({}) == bytes);
  const std::vector<ParsedScript> scripts{ParsedScript::From(*script, {{"x", "t"}})};
  static const RuleOptions options{
      {FindEngine("hive-2.3").value(), FindEngine("spark-3.5").value(), FindEngine("trino-434").value()}};
  const EmptyWarehouse warehouse;
  Lineage lineage;
  lineage.AddScript(scripts[0]);
  Report report;
  Preview({.warehouse_view = &warehouse,
           .rules = AllRules(),
           .options_for = [](const std::string&) { return options; },
           .runner = "hive-2.3",
           .show_tables = true},
          scripts, lineage, report);
  std::vector<Edit> edits;
  for (const Finding& finding : report.findings) edits.append_range(finding.fix);
  static_cast<void>(script->Edited(edits));
}

}  // namespace hivemend
