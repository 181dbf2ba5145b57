#include <algorithm>

#include "model/latin1_column.h"
#include "rules/rule.h"

namespace hivemend::comment_garbled {
namespace {

constexpr std::string_view kManual = R"(
A MySQL metastore is latin1 unless someone converted it. Chinese text stored there becomes question marks, which
cannot be undone, or is encoded twice, which can be undone. A note.

**What to do.** Convert the comment and parameter columns to UTF-8, then set the comments again.
)";

bool IsGarbled(std::string_view comment) {
  const auto marks = static_cast<std::size_t>(std::ranges::count(comment, '?'));
  return (comment.contains("??") && marks * 3 >= comment.size()) || comment.contains("\xEF\xBF\xBD") ||
         IsDoubleEncoded(comment);
}

constexpr std::string_view kNextStep = "Convert the metastore's comment columns to UTF-8, then set the comments again.";

void Check(const TableCase& subject, Findings& findings) {
  Finding finding{.next_step = std::string(kNextStep)};
  for (const ColumnList* list : {subject.table.storage->columns.get(), subject.table.partition_keys.get()}) {
    for (const ColumnRecord& record : list->records) {
      if (IsGarbled(record.comment)) finding.columns.push_back(record.name);
    }
  }
  Strings whose = finding.columns;
  if (IsGarbled(Lookup(subject.table.parameters, "comment"))) whose.insert(whose.begin(), "the table");
  if (whose.empty()) return;
  finding.message = fmt::format("the comment of {} is garbled", Listed(whose));
  findings.push_back(std::move(finding));
}

void CheckWarehouse(const WarehouseFacts& warehouse, Findings& findings) {
  for (const Database& database : warehouse.databases) {
    if (!IsGarbled(database.comment)) continue;
    findings.push_back({.message = fmt::format("the comment of the database {} is garbled", database.name),
                        .next_step = std::string(kNextStep),
                        .cause = database.name});
  }
}

}  // namespace

extern const Rule kRule{.name = "comment-garbled",
                        .summary = "comments damaged by a latin1 metastore",
                        .summary_zh = "注释因 latin1 元数据库而乱码",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check,
                        .check_warehouse = CheckWarehouse,
                        .traits = {.is_housekeeping = true, .grouping = Grouping::kByRule}};

}  // namespace hivemend::comment_garbled
