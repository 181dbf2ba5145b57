#include "rules/analysis/recorded_order.h"

#include <algorithm>

namespace hivemend {
namespace {

using Certainty = WrittenUnder::Certainty;

/// On the scale of docs/values-shifted.md.
constexpr double kClearlyWorse = 2;

std::shared_ptr<const ColumnList> PartitionColumnsThen(const ColumnHistory& history, const Layout& layout,
                                                       const WrittenUnder& under) {
  if (under.partition_columns != nullptr) return std::make_shared<ColumnList>(*under.partition_columns);
  const std::shared_ptr<const ColumnList>& listed = layout.storage->columns;
  const bool is_cascaded = std::ranges::any_of(std::span(history.eras).subspan(under.era), [&](const ColumnEra& era) {
    return SameFields(era.columns->fields, listed->fields);
  });
  return is_cascaded ? history.eras[under.era].columns : listed;
}

/// The table as it was in an era, with only the files of that time.
TableFacts FactsThen(const TableFacts& facts, std::size_t era, std::vector<const Layout*>& originals) {
  TableFacts then{.table = facts.table, .kind = facts.kind, .depth = facts.depth};
  const auto with_columns = [&](StorageDescriptor storage, std::shared_ptr<const ColumnList> columns) {
    storage.columns = std::move(columns);
    return then.storages.emplace_back(std::make_shared<StorageDescriptor>(std::move(storage)));
  };
  then.table.storage = with_columns(*facts.table.storage, facts.history->eras[era].columns);
  for (const Layout& layout : facts.layouts) {
    const std::optional<WrittenUnder>& under = layout.written_under;
    if (layout.known || !under || under->era != era || under->certainty == Certainty::kBetween) continue;
    originals.push_back(&layout);
    then.layouts.emplace_back(layout).storage =
        with_columns(*layout.storage, PartitionColumnsThen(*facts.history, layout, *under)).get();
  }
  if (!originals.empty()) then.partitions = facts.partitions;
  return then;
}

/// A feed is often changed first, and its table after it.
bool FitsPresentBetter(const FileSample& then, const Fields& written, const Fields& present) {
  const Fields& stored = then.layout->traits.schema->columns;
  if (stored.size() > written.size() && stored.size() == present.size()) return true;
  const FieldEvidence values{stored, then.rows, ProfileColumns(then.rows, stored.size(), then.layout->format.text)};
  return MisfitInOrder(values, written) >= MisfitInOrder(values, present) + kClearlyWorse;
}

void NoteRecordedOrder(const TableFacts& facts, std::size_t era, const FileSample& then, FileSample& now) {
  const Fields& columns = facts.history->eras[era].columns->fields;
  const Fields& present = facts.table.columns();
  const EraOutcome& outcome = facts.history->outcomes[era];
  const FileTraits& traits = then.layout->traits;
  const bool is_named = traits.schema->named;
  const Fields& written = then.basis == Basis::kPartitionList ? then.layout->storage->columns->fields : columns;
  if (then.reordering || !then.layout->HasRows() || !traits.other_delimiter.empty() || traits.quoted) return;
  if (is_named ? !outcome.is_exact : outcome.is_moved && FitsPresentBetter(then, written, present)) return;

  KnownColumns known = KnowledgeOf(then, columns);
  for (std::string& owner : known.owners) {
    if (const std::optional<std::size_t> column = FindField(columns, owner)) owner = outcome.owners[*column];
  }
  const Fields in_present_order = NamedInOrder(traits.schema->columns, present);
  for (std::size_t i = 0; !is_named && i < known.truth.size(); ++i) {
    // A field that had no column then is there for the one that was added since.
    if (i >= written.size() && !Contains(known.owners, in_present_order[i].name)) {
      known.truth[i] = in_present_order[i];
      known.owners[i] = in_present_order[i].name;
    }
    known.truth[i].name = known.owners[i];
  }
  const bool may_have_lost_field =
      !is_named && known.truth.size() < written.size() && known.truth.size() == present.size();
  now.is_doubtful = (outcome.is_moved && may_have_lost_field) || !outcome.is_same_table ||
                    then.layout->written_under.value_or({}).certainty != Certainty::kCertain;
  if (outcome.is_moved) now.all_null = then.all_null;
  now.known = std::move(known);
  now.recorded = &outcome;
}

}  // namespace

void NoteRecordedOrders(const TableFacts& facts, std::span<FileSample> file_samples) {
  for (std::size_t era = 0; era + 1 < facts.history->eras.size(); ++era) {
    std::vector<const Layout*> originals;
    const TableFacts then = FactsThen(facts, era, originals);
    const std::vector<FileSample> judged = FindFileSamples(then);
    for (auto next = judged.begin(); FileSample& now : file_samples) {
      if (std::ranges::contains(originals, now.layout)) NoteRecordedOrder(facts, era, *next++, now);
    }
  }
}

bool IsBetweenOrders(const TableFacts& facts, const Layout& layout) {
  return facts.history && !layout.known && layout.HasRows() && layout.written_under &&
         layout.written_under->certainty == Certainty::kBetween;
}

std::vector<Fields> OrdersAround(const TableFacts& facts, const Layout& layout) {
  std::vector<Fields> orders;
  if (!IsBetweenOrders(facts, layout)) return orders;
  const std::size_t first = layout.written_under.value_or({}).era;
  for (const std::size_t era : {first, first + 1}) {
    Fields& order = orders.emplace_back(facts.history->eras[era].columns->fields);
    for (std::size_t i = 0; i < order.size(); ++i) order[i].name = facts.history->outcomes[era].owners[i];
  }
  return orders;
}

}  // namespace hivemend
