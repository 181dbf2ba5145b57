#include "repair/plan/stated_order.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/hash.h"
#include "base/wording.h"
#include "model/location.h"
#include "rules/analysis/file_sample.h"
#include "schema/column_mapping.h"
#include "whatif/table_files.h"

namespace hivemend {
namespace {

/// Files that end early agree with an order that goes on.
bool AgreeAsFarAsBothGo(const Strings& a, const Strings& b) {
  const auto [left, right] = std::ranges::mismatch(a, b, EqualsIgnoringCase);
  return left == a.end() || right == b.end();
}

bool Selects(const StatedOrder& statement, const TableFacts& facts, const FileReference& file) {
  return statement.partitions.Matches(facts.partitions[file.partition].name, facts.table.keys()) &&
         (statement.files.empty() ||
          GlobMatches(statement.files,
                      statement.files.starts_with("*/") ? file.location : std::string(BaseName(file.location))));
}

FileBatch InferredBatch(const TableFacts& facts, const FileSample& file_sample) {
  const Fields& columns = facts.table.columns();
  FileBatch batch{.layout = file_sample.layout, .truth = file_sample.truth};
  const EraOutcome* const recorded = file_sample.recorded;
  batch.is_recorded = recorded != nullptr && recorded->is_exact && !file_sample.is_doubtful &&
                      std::ranges::equal(NamesOf(batch.truth), recorded->owners | std::views::take(batch.truth.size()),
                                         EqualsIgnoringCase);
  const Strings owners = KnowledgeOf(file_sample, columns).owners;
  for (std::size_t i = 0; i < owners.size(); ++i) batch.truth[i].name = owners[i];
  return batch;
}

void SettleFiles(FileBatch& batch, const Layout& layout) {
  std::map<std::string_view, std::uint32_t> own;
  for (const FileReference& file : batch.files) {
    Append(batch.partitions, file.partition);
    own.emplace(file.location, file.partition);
  }
  for (const ValueGroup& group : layout.samples) {
    ValueGroup part{.rows = group.rows};
    for (const std::string& location : group.locations) {
      if (!own.contains(location)) continue;
      Append(part.partitions, own.at(location));
      if (part.files++ == 0) part.example = location;
    }
    if (part.files > 0) batch.samples.push_back(std::move(part));
  }
}

/// As `check` takes them. A file that gave no row goes with the first.
std::vector<FileBatch> InferredBatches(const TableFacts& facts) {
  std::vector<FileBatch> batches;
  const std::vector<FileSample> file_samples = FindFileSamples(facts);
  for (auto file_sample = file_samples.begin(); const Layout& layout : facts.layouts) {
    const std::span<const FileSample> own(file_sample, std::max<std::size_t>(layout.samples.size(), 1));
    file_sample += std::ssize(own);
    if (!layout.traits.schema || layout.traits.schema->named) {
      batches.push_back({&layout, own[0].truth, layout.partitions, layout.examples, layout.samples});
      continue;
    }
    std::map<std::string_view, std::size_t> groups;
    const std::size_t first = batches.size();
    for (std::size_t i = 0; i < own.size(); ++i) {
      batches.push_back(InferredBatch(facts, own[i]));
      for (const std::string& location :
           i > 0 ? std::span(layout.samples[i].locations) : std::span<const std::string>())
        groups.emplace(location, i);
    }
    for (const FileReference& file : layout.examples)
      batches[first + (groups.contains(file.location) ? groups.at(file.location) : 0)].files.push_back(file);
  }
  return batches;
}

/// One range, if it selects just these partitions; otherwise each by its name.
Strings SelectorsOf(const TableFacts& facts, std::span<const std::uint32_t> run) {
  const std::string& first = facts.partitions[run.front()].name;
  const std::string& last = facts.partitions[run.back()].name;
  if (first.empty()) return {"*"};
  const std::string range = ReplaceAll(first, "=", ">=") + "," + ReplaceAll(last, "=", "<=");
  const Result<PartitionFilter> filter = PartitionFilter::Parse({range});
  bool is_exact = filter && run.size() > 1;
  for (std::uint32_t i = 0; is_exact && i < facts.partitions.size(); ++i)
    is_exact = filter->Matches(facts.partitions[i].name, facts.table.keys()) == std::ranges::binary_search(run, i);
  if (is_exact) return {range};
  Strings names;
  for (const std::uint32_t partition : run) names.push_back(facts.partitions[partition].name);
  return names;
}

std::string GlobOfOnly(std::string_view path) {
  std::string glob = "*/";
  for (const char c : path) glob += std::string_view("*?[\\").contains(c) ? std::string{'\\', c} : std::string{c};
  return glob;
}

FileBatch StatedBatch(const Layout& layout, const StatedOrder& statement, const Fields& columns) {
  Fields stated;
  for (const std::string& name : statement.columns) {
    const std::optional<std::size_t> column = FindField(columns, name);
    stated.push_back(column ? columns[*column] : Field{name});
  }
  return {.layout = &layout, .truth = NamedInOrder(layout.traits.schema->columns, stated), .stated = &statement};
}

/// A parameter is too short for a wide table's names.
std::string DigestOf(const StatedOrder& statement) {
  return fmt::format("{:016x}", Hash(Lower(Join(statement.columns, ","))));
}

}  // namespace

std::string WithSpent(const Table& table, const std::vector<StatedOrder>& statements) {
  constexpr std::size_t kLongestParameter = 3000;
  std::string spent(Lookup(table.parameters, kRewrittenFrom));
  for (const StatedOrder& statement : statements)
    spent += fmt::format("{}{}:{}", spent.empty() ? "" : "|", statement.selector, DigestOf(statement));
  while (spent.size() > kLongestParameter && spent.contains('|')) spent.erase(0, spent.find('|') + 1);
  return spent;
}

std::string SpentStatement(const TableFacts& facts, const std::vector<StatedOrder>& statements) {
  const std::string_view recorded = Lookup(facts.table.parameters, kRewrittenFrom);
  if (recorded.empty() || statements.empty()) return "";
  const std::vector<FileBatch> batches = InferredBatches(facts);
  for (const std::string_view text : Split(recorded, '|')) {
    const Result<StatedOrder> spent = StatedOrder::Parse(std::string(text));
    for (const StatedOrder& statement : statements) {
      if (!spent || spent->columns != Strings{DigestOf(statement)}) continue;
      for (const FileBatch& batch : batches) {
        if (!batch.IsPositional() || AgreeAsFarAsBothGo(statement.columns, OrderOf(batch, facts.table.columns())))
          continue;
        const auto file = std::ranges::find_if(batch.files, [&](const FileReference& each) {
          return Selects(statement, facts, each) && Selects(*spent, facts, each);
        });
        if (file == batch.files.end()) continue;
        return fmt::format(
            "--file-columns covers files, such as {}, that were already rewritten from that order, and doing so twice "
            "would scramble them. If they are in that order again, unset the table's parameter {}",
            file->location, kRewrittenFrom);
      }
    }
  }
  return "";
}

Result<StatedOrder> StatedOrder::Parse(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const std::string selector = text.substr(0, colon);
  StatedOrder statement{.selector = selector};
  for (const std::string_view name : Split(std::string_view(text).substr(colon + 1), ','))
    statement.columns.emplace_back(Trim(name));
  if (selector.starts_with("*/") || selector.find_first_of("=<>") == std::string::npos) {
    statement.files = selector;
    return statement;
  }
  Result<PartitionFilter> filter = PartitionFilter::Parse({selector});
  if (!filter) return Within("--file-columns " + text, filter.error());
  statement.partitions = *std::move(filter);
  return statement;
}

Strings OrderOf(const FileBatch& batch, const Fields& columns) {
  Strings order = NamesOf(batch.truth);
  std::ranges::replace_if(order, [&](const std::string& name) { return !FindField(columns, name); }, kNoColumn);
  return order;
}

std::vector<FileBatch> FileBatches(const TableFacts& facts, const std::vector<StatedOrder>& statements) {
  std::vector<FileBatch> batches;
  for (FileBatch& whole : InferredBatches(facts)) {
    if (!whole.IsPositional()) {
      batches.push_back(std::move(whole));
      continue;
    }
    const Strings order = OrderOf(whole, facts.table.columns());
    std::map<const StatedOrder*, std::vector<FileReference>> parts;
    for (FileReference& file : std::exchange(whole.files, {})) {
      const auto found =
          std::ranges::find_if(statements, [&](const StatedOrder& each) { return Selects(each, facts, file); });
      parts[found == statements.end() ? nullptr : &*found].push_back(std::move(file));
    }
    for (auto& [statement, files] : parts) {
      FileBatch& batch = batches.emplace_back(
          statement == nullptr ? whole : StatedBatch(*whole.layout, *statement, facts.table.columns()));
      batch.seems_as_stated = statement != nullptr && AgreeAsFarAsBothGo(OrderOf(batch, facts.table.columns()), order);
      batch.files = std::move(files);
      SettleFiles(batch, *whole.layout);
    }
  }
  return batches;
}

std::optional<TableFacts> WithStatedOrders(const TableFacts& facts, const std::vector<FileBatch>& batches) {
  if (std::ranges::none_of(batches, &FileBatch::stated)) return std::nullopt;
  TableFacts stated = facts;
  stated.layouts.clear();
  for (const FileBatch& batch : batches) {
    Layout& layout = stated.layouts.emplace_back(*batch.layout);
    if (!batch.IsPositional()) continue;
    layout.known = {batch.truth, NamesOf(batch.truth)};
    if (batch.files.size() < layout.examples.size()) layout.files = batch.files.size();
    layout.partitions = batch.partitions;
    layout.examples = batch.files;
    layout.samples = batch.samples;
  }
  return stated;
}

std::string StatementFor(const TableFacts& facts, const std::vector<FileBatch>& batches, const FileBatch& batch) {
  constexpr std::size_t kMostSelectors = 50;  // The next plan asks for the rest.
  const Strings order = OrderOf(batch, facts.table.columns());
  PartitionSet alike;
  PartitionSet mixed;
  for (const FileBatch& each : batches) {
    if (!each.IsPositional() || !each.layout->HasRows()) continue;
    const bool agrees = OrderOf(each, facts.table.columns()) == order;
    if (!agrees || each.grade == Grade::kSuspected) AddTo(agrees ? alike : mixed, each.partitions);
  }
  PartitionSet whole;
  std::ranges::set_difference(alike, mixed, std::back_inserter(whole));
  Strings selectors;
  for (const auto run : whole | std::views::chunk_by([](std::uint32_t a, std::uint32_t b) { return a + 1 == b; })) {
    if (selectors.size() < kMostSelectors) selectors.append_range(SelectorsOf(facts, run));
  }
  for (const FileReference& file : batch.files) {
    const std::string directory = facts.LocationOf(file.partition);
    const std::size_t shown = facts.partitions[file.partition].odd_location.empty()
                                  ? ParentPath(facts.DataLocation()).size()
                                  : ParentPath(directory).size();
    if (std::ranges::binary_search(mixed, file.partition))
      selectors.push_back(GlobOfOnly(std::string_view(file.location).substr(shown + 1)));
  }
  selectors.resize(std::min(selectors.size(), kMostSelectors));
  for (std::string& selector : selectors)
    selector = "--file-columns " + ShellQuoted(fmt::format("{}:{}", selector, Join(order, ",")));
  return Join(selectors, " ");
}

}  // namespace hivemend
