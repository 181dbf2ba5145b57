#include "report/migration_report.h"

#include "base/wording.h"
#include "report/static_page.h"

namespace hivemend {
namespace {

constexpr std::array kVerdictTitles{"can go as it is", "can go with some files copied", "needs a repair first",
                                    "needs a decision first", "cannot go"};

std::string StockWords(const MigrationVerdict::Stock& stock) {
  constexpr std::array kOutcomes{"right", "wrong answers", "unreadable afterwards", "refused"};
  return fmt::format("{}'s own migrate: {}{}{}", stock.engine, kOutcomes.at(std::to_underlying(stock.outcome)),
                     stock.because.empty() ? "" : ", for ", Join(stock.because, "; "));
}

std::string MigrationHeadline(const std::vector<MigrationVerdict>& verdicts) {
  std::array<std::uint64_t, kVerdictTitles.size()> counts{};
  Tally copied;
  for (const MigrationVerdict& verdict : verdicts) {
    ++counts.at(std::to_underlying(verdict.kind));
    if (verdict.kind == MigrationVerdict::Kind::kWithCopies) copied.Add(verdict.copied);
  }
  return fmt::format(
      "Of {}: {} as they are, {} with copies of {}, {} after a repair, {} after a decision, {} not at all.",
      Count(verdicts.size(), "table"), Grouped(counts[0]), Grouped(counts[1]), ByteSize(copied.bytes),
      Grouped(counts[2]), Grouped(counts[3]), Grouped(counts[4]));
}

}  // namespace

void WriteVerdicts(Page& page, const std::vector<MigrationVerdict>& verdicts) {
  if (verdicts.empty()) return;
  std::vector<Spans> rows;
  for (const MigrationVerdict& verdict : verdicts) {
    rows.push_back({{verdict.table, Style::kBold},
                    {kVerdictTitles.at(std::to_underlying(verdict.kind)),
                     verdict.reason.empty() ? Style::kGreen : Style::kYellow}});
    if (verdict.spark) rows.push_back({"", {StockWords(*verdict.spark), Style::kDim}});
    if (verdict.trino) rows.push_back({"", {StockWords(*verdict.trino), Style::kDim}});
  }
  page.Grid(rows, 0);
  page.Line({{MigrationHeadline(verdicts), Style::kBold}});
  page.Line();
}

std::string MigrationHtml(const std::vector<MigrationVerdict>& verdicts) {
  pugi::xml_document document;
  const pugi::xml_node body = BeginStaticPage(document, "hivemend plan migrate");
  AddText(body, "h1", MigrationHeadline(verdicts));
  std::map<MigrationVerdict::Kind, std::vector<const MigrationVerdict*>> groups;
  for (const MigrationVerdict& verdict : verdicts) groups[verdict.kind].push_back(&verdict);
  for (const auto& [kind, group] : groups) {
    AddText(body, "h2", fmt::format("What {}", kVerdictTitles.at(std::to_underlying(kind))));
    pugi::xml_node table = AddList(body, group.size());
    for (const MigrationVerdict* verdict : group) {
      pugi::xml_node row = table.append_child("tr");
      AddText(row, "td", verdict->table);
      const pugi::xml_node cell = row.append_child("td");
      AddText(cell, "p", verdict->reason.empty() ? verdict->files.Words() : verdict->reason);
      for (const std::string& reason : verdict->CopyReasons()) AddText(cell, "p", "Copies the " + reason);
      for (const std::string& change : verdict->changes_of_meaning) AddText(cell, "p", "Changes: " + change);
      if (verdict->spark) AddText(cell, "p", StockWords(*verdict->spark));
      if (verdict->trino) AddText(cell, "p", StockWords(*verdict->trino));
    }
  }
  return StaticPageText(document);
}

}  // namespace hivemend
