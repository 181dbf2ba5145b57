#include "repair/plan/stated_order.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "model/column_mapping.h"
#include "model/location.h"
#include "repair/plan/file_order.h"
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
         (statement.files.empty() || GlobMatches(statement.files, std::string(BaseName(file.location))));
}

/// A field that is read by position under a new name has been renamed. One that has moved as well may have been.
FileBatch InferredBatch(const TableFacts& facts, const Specimen& specimen) {
  const Fields& columns = facts.table.columns();
  FileBatch batch{.layout = specimen.layout, .truth = specimen.truth};
  const Strings owners = KnowledgeOf(specimen, columns).owners;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (!EqualsIgnoringCase(owners[i], batch.truth[i].name) && FindField(columns, owners[i]) != i)
      batch.is_proven = false;
    batch.truth[i].name = owners[i];
  }
  batch.is_proven = batch.is_proven && (specimen.basis == Basis::kTableList || IsProven(facts, specimen, owners));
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
  const std::vector<Specimen> specimens = FindSpecimens(facts);
  for (auto specimen = specimens.begin(); const Layout& layout : facts.layouts) {
    const std::span<const Specimen> own(specimen, std::max<std::size_t>(layout.samples.size(), 1));
    specimen += std::ssize(own);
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

bool IsNameless(const FileBatch& batch) { return batch.layout->traits.schema && !batch.layout->traits.schema->named; }

bool SelectsSeveralOrders(const StatedOrder& statement, const TableFacts& facts,
                          const std::vector<FileBatch>& batches) {
  std::vector<Strings> orders;
  for (const FileBatch& batch : batches) {
    if (!IsNameless(batch) || !batch.layout->HasRows() ||
        std::ranges::none_of(batch.files, [&](const FileReference& file) { return Selects(statement, facts, file); }))
      continue;
    const Strings order = OrderOf(batch, facts.table.columns());
    if (!std::ranges::all_of(orders, [&](const Strings& each) { return AgreeAsFarAsBothGo(each, order); })) return true;
    orders.push_back(order);
  }
  return false;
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
        if (!IsNameless(batch) || AgreeAsFarAsBothGo(statement.columns, OrderOf(batch, facts.table.columns())))
          continue;
        const auto file = std::ranges::find_if(batch.files, [&](const FileReference& each) {
          return Selects(statement, facts, each) && Selects(*spent, facts, each);
        });
        if (file == batch.files.end()) continue;
        return fmt::format(
            "--file-columns speaks of files, such as {}, that were already rewritten from that order, and doing so "
            "twice would scramble them. If they are in that order again, unset the table's parameter {}",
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
  if (selector.find_first_of("=<>") == std::string::npos) {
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
  std::vector<FileBatch> inferred = InferredBatches(facts);
  std::set<const StatedOrder*> only_confirming;
  for (const StatedOrder& statement : statements) {
    if (SelectsSeveralOrders(statement, facts, inferred)) only_confirming.insert(&statement);
  }
  std::vector<FileBatch> batches;
  for (FileBatch& whole : inferred) {
    if (!IsNameless(whole)) {
      batches.push_back(std::move(whole));
      continue;
    }
    const Strings order = OrderOf(whole, facts.table.columns());
    std::map<const StatedOrder*, std::vector<FileReference>> parts;
    for (FileReference& file : std::exchange(whole.files, {})) {
      const auto found = std::ranges::find_if(statements, [&](const StatedOrder& each) {
        return Selects(each, facts, file) &&
               (!only_confirming.contains(&each) || AgreeAsFarAsBothGo(each.columns, order));
      });
      parts[found == statements.end() ? nullptr : &*found].push_back(std::move(file));
    }
    for (auto& [statement, files] : parts) {
      FileBatch& batch = batches.emplace_back(
          statement == nullptr ? whole : StatedBatch(*whole.layout, *statement, facts.table.columns()));
      batch.files = std::move(files);
      SettleFiles(batch, *whole.layout);
    }
  }
  return batches;
}

TableFacts WithStatedOrders(const TableFacts& facts, const std::vector<StatedOrder>& statements) {
  TableFacts stated = facts;
  if (statements.empty()) return stated;
  stated.layouts.clear();
  for (FileBatch& batch : FileBatches(facts, statements)) {
    Layout& layout = stated.layouts.emplace_back(*batch.layout);
    if (!IsNameless(batch)) continue;
    if (batch.stated != nullptr || !batch.is_proven) layout.known = {batch.truth, NamesOf(batch.truth)};
    if (batch.files.size() < layout.examples.size()) layout.files = batch.files.size();
    layout.partitions = std::move(batch.partitions);
    layout.examples = std::move(batch.files);
    layout.samples = std::move(batch.samples);
  }
  return stated;
}

}  // namespace hivemend
