#include "rules/analysis/file_sample.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "engines/text_value.h"
#include "rules/analysis/column_meaning.h"
#include "rules/analysis/recorded_order.h"
#include "schema/spark_schema.h"

namespace hivemend {
namespace {

const Fields& StoredOf(const FileSample& file_sample) { return file_sample.layout->traits.schema->columns; }

/// Gives a field its column's name. Text has no types either, so it takes the column's for the names within.
void Name(Field& field, const Field& column) {
  field.name = column.name;
  if (field.type.encoding == Encoding::kText || field.type.encoding == Encoding::kHiveBytes) field.type = column.type;
}

FieldEvidence EvidenceOf(const TableFacts& facts, const FileSample& file_sample) {
  const Fields& stored = StoredOf(file_sample);
  FieldEvidence evidence{stored, file_sample.rows,
                         ProfileColumns(file_sample.rows, stored.size(), file_sample.layout->format.text)};
  evidence.has_timestamp_formats = !file_sample.layout->format.text.timestamp_formats.empty();
  if (facts.column_statistics.empty()) return evidence;
  const Fields& columns = facts.table.columns();
  evidence.statistics.resize(columns.size());
  const std::string& partition = facts.partitions[file_sample.partitions[0]].name;
  for (const ColumnStatistics& statistics : facts.column_statistics) {
    const std::optional<std::size_t> column = FindField(columns, statistics.column);
    if (column && (statistics.partition.empty() || statistics.partition == partition))
      evidence.statistics[*column] = &statistics;
  }
  return evidence;
}

/// A partition's old list describes its files unless they were written again since, which their shape then shows.
bool FollowsPartitionList(const FieldEvidence& evidence, const Fields& listed, const Fields& columns) {
  const std::size_t count = evidence.stored.size();
  if (SameFields(listed, columns) || (count == columns.size() && count != listed.size())) return false;
  const FieldEvidence by_values{evidence.stored, evidence.rows, evidence.profiles};
  return MisfitInOrder(by_values, listed) < MisfitInOrder(by_values, columns) + 2;
}

std::size_t CountValues(const Value& value) {
  const auto* parts = value.If<Values>();
  if (parts == nullptr) return value.IsNull() ? 0 : 1;
  std::size_t count = 0;
  for (const Value& part : *parts) count += CountValues(part);
  return count;
}

/// How many sampled values of a nested text field parse as that type.
std::size_t CountParsed(const FileSample& file_sample, std::size_t field, const Type& type) {
  std::size_t count = 0;
  for (const Values& row : file_sample.rows) {
    if (field >= row.size()) continue;
    count += CountValues(
        ParseTextValue(ToString(row[field]), type, {file_sample.layout->format.text, {}}).value_or(Value()));
  }
  return count;
}

/// Fields past the list were written since, as were nested ones that hold more than it declares.
Fields NamedByPartitionList(const FileSample& file_sample, const Fields& listed, const Fields& columns) {
  Fields truth = NamedInOrder(StoredOf(file_sample), listed);
  for (std::size_t i = 0; i < std::min(truth.size(), columns.size()); ++i) {
    const bool nested_text = columns[i].type.IsNested() && StoredOf(file_sample)[i].type.encoding == Encoding::kText;
    const bool grew = i < listed.size() && nested_text && EqualsIgnoringCase(listed[i].name, columns[i].name) &&
                      CountParsed(file_sample, i, columns[i].type) > CountParsed(file_sample, i, listed[i].type);
    if (i >= listed.size() || grew) truth[i] = file_sample.truth[i];
  }
  return truth;
}

/// A row that was written again may still hold no more of a widened struct than the old list declares.
void NarrowUnfilledStructs(FileSample& file_sample, const Fields& listed, const Fields& columns) {
  for (std::size_t i = 0; i < std::min({file_sample.truth.size(), listed.size(), columns.size()}); ++i) {
    const Type& old = listed[i].type;
    const bool widened = old.kind == Kind::kStruct && columns[i].type.kind == Kind::kStruct &&
                         old.children.size() < columns[i].type.children.size();
    if (widened && StoredOf(file_sample)[i].type.encoding == Encoding::kText && !file_sample.rows.empty() &&
        EqualsIgnoringCase(listed[i].name, columns[i].name) &&
        CountParsed(file_sample, i, columns[i].type) == CountParsed(file_sample, i, old)) {
      file_sample.truth[i].type = old;
    }
  }
}

void Adopt(FileSample& file_sample, Reordering reordering, const Fields& columns) {
  file_sample.truth = StoredOf(file_sample);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (const std::optional<std::size_t> field = reordering.intent[i]) Name(file_sample.truth[*field], columns[i]);
  }
  const bool typed = file_sample.layout->format.HasSchema();
  file_sample.basis = typed && reordering.types_rule_out_declared ? Basis::kTypes : Basis::kValues;
  file_sample.reordering = std::move(reordering);
}

struct Candidate {
  FileSample* file_sample;
  FieldEvidence evidence;
  double misfit;
};

/// The metastore has only a placeholder for the columns of Spark's own CSV tables.
Fields ColumnsMeant(const TableFacts& facts) {
  const std::optional<SparkSchema> own = facts.kind == TableKind::kSparkOnly
                                             ? ReadSparkSchema(facts.table.parameters).value_or(std::nullopt)
                                             : std::nullopt;
  return own ? own->columns : facts.table.columns();
}

void AdoptKnown(FileSample& file_sample, const Fields& columns) {
  if (!file_sample.known) return;
  const Fields& listed = file_sample.layout->storage->columns->fields;
  file_sample.truth = file_sample.known->truth;
  file_sample.basis =
      !SameFields(listed, columns) && SameFields(listed, file_sample.truth) ? Basis::kPartitionList : Basis::kKnown;
}

bool IsMovedByRecord(const FileSample& file_sample) {
  return file_sample.recorded != nullptr && !file_sample.layout->traits.schema->named &&
         (file_sample.recorded->is_moved ||
          file_sample.layout->written_under.value_or({}).partition_columns != nullptr);
}

/// Names the fields of files that have none. Returns those that, each on its own, seem to be in the table's order.
std::vector<Candidate> NameFields(const TableFacts& facts, std::vector<FileSample>& file_samples) {
  const Fields columns = ColumnsMeant(facts);
  std::vector<Candidate> in_order;
  for (FileSample& file_sample : file_samples) {
    const Layout& layout = *file_sample.layout;
    if (!layout.traits.schema || layout.traits.schema->named) continue;
    if (layout.known || IsMovedByRecord(file_sample)) {
      AdoptKnown(file_sample, columns);
      continue;
    }
    file_sample.basis = Basis::kTableList;
    file_sample.truth = NamedInOrder(file_sample.truth, columns);
    if (!layout.HasRows() || facts.kind != TableKind::kPlain || !layout.traits.other_delimiter.empty() ||
        layout.traits.quoted)
      continue;
    FieldEvidence evidence = EvidenceOf(facts, file_sample);
    for (const ColumnProfile& profile : evidence.profiles) {
      if (!layout.format.HasSchema()) file_sample.all_null.push_back(profile.values == 0 && profile.nulls > 0);
    }
    if (const Fields& listed = layout.storage->columns->fields; FollowsPartitionList(evidence, listed, columns)) {
      file_sample.basis = Basis::kPartitionList;
      file_sample.truth = NamedByPartitionList(file_sample, listed, columns);
      if (!IsInOrder(IntendedSources(columns, file_sample.truth), file_sample.truth.size())) continue;
    } else {
      NarrowUnfilledStructs(file_sample, listed, columns);
    }
    std::optional<Reordering> reordering = FindTrueOrder(evidence, columns);
    if (!reordering && evidence.stored.size() == columns.size() && layout.format.serde != Serde::kColumnarBinary)
      reordering = FindSwapsByMeaning(file_sample.rows, *facts.table.storage->columns, layout.format.text);
    if (reordering) {
      Adopt(file_sample, *std::move(reordering), columns);
    } else if (!file_sample.rows.empty()) {
      const double misfit = MisfitInOrder(evidence, columns);
      in_order.push_back({&file_sample, std::move(evidence), misfit});
    }
  }
  return in_order;
}

/// When the first of a file sample's partitions was last written.
std::int64_t FirstWritten(const TableFacts& facts, const Candidate& candidate) {
  std::int64_t first = INT64_MAX;
  for (const std::uint32_t partition : candidate.file_sample->partitions)
    first = std::min(first, facts.partitions[partition].directory.newest);
  return first;
}

/// Files with a field for each column are right before others, and then those that fit the types best. Of equals, the
/// latest are if the table was altered after the first were written, and else the first. How many are alike plays no
/// part, or the blame would flip as a broken feed goes on.
void CompareWithEachOther(const TableFacts& facts, std::vector<Candidate>& candidates) {
  if (candidates.size() < 2) return;
  constexpr std::int64_t kOneLoad = 3600;  // Within it, partitions go by their names.
  std::int64_t began = INT64_MAX;
  for (const Candidate& candidate : candidates) began = std::min(began, FirstWritten(facts, candidate));
  const bool altered =
      ParseInteger(Lookup(facts.table.parameters, "last_modified_time")).value_or(INT64_MIN) >= began - kOneLoad;
  const auto rank = [&](const Candidate& candidate) {
    const PartitionSet& partitions = candidate.file_sample->partitions;
    const std::int64_t lateness = (FirstWritten(facts, candidate) - began) / kOneLoad;
    return std::tuple(candidate.evidence.stored.size() == facts.table.columns().size(),
                      -static_cast<int>(candidate.misfit), altered ? std::int64_t{partitions.back()} : -lateness,
                      -std::int64_t{partitions.front()},
                      altered ? &candidate - candidates.data() : candidates.data() - &candidate);
  };
  std::vector<Candidate*> ranked;
  ranked.reserve(candidates.size());
  for (Candidate& candidate : candidates) ranked.push_back(&candidate);
  std::ranges::stable_sort(ranked, std::greater(), [&](const Candidate* each) { return rank(*each); });
  // Values drift, so a candidate that is far from the first is also held against the nearest that passed.
  const Candidate* nearest = ranked[0];
  for (Candidate* candidate : ranked | std::views::drop(1)) {
    const auto is_shifted_from = [&](const Candidate& reference) {
      candidate->evidence.reference = reference.evidence.profiles;
      std::optional<Reordering> reordering = FindTrueOrder(candidate->evidence, facts.table.columns());
      if (!reordering) return false;
      Adopt(*candidate->file_sample, *std::move(reordering), facts.table.columns());
      candidate->file_sample->compared_with = reference.file_sample->example;
      return true;
    };
    if (!is_shifted_from(*ranked[0]) && (nearest == ranked[0] || !is_shifted_from(*nearest))) nearest = candidate;
  }
}

/// A job that inserts by position goes on writing the old order after the columns have moved.
void CompareWithRecorded(const TableFacts& facts, std::span<const FileSample> all, std::vector<Candidate>& candidates) {
  const auto old =
      std::ranges::find_if(all, [](const FileSample& each) { return IsMovedByRecord(each) && !each.rows.empty(); });
  if (old == all.end()) return;
  const Fields& columns = facts.table.columns();
  const std::vector<ColumnProfile> profiles = EvidenceOf(facts, *old).profiles;
  std::vector<ColumnProfile> reference;
  for (const Field& column : columns) {
    const std::optional<std::size_t> field = FindField(old->truth, column.name);
    reference.push_back(field ? profiles[*field] : ColumnProfile());
  }
  for (Candidate& candidate : candidates) {
    if (candidate.file_sample->reordering) continue;
    candidate.evidence.reference = reference;
    if (std::optional<Reordering> reordering = FindTrueOrder(candidate.evidence, columns)) {
      Adopt(*candidate.file_sample, *std::move(reordering), columns);
      candidate.file_sample->compared_with = old->example;
    }
  }
}

/// Where no column has moved, the history adds only the names and types that the fields were written under.
void AdoptUnmovedRecord(FileSample& file_sample, const Fields& columns) {
  if (file_sample.recorded == nullptr || file_sample.layout->traits.schema->named || IsMovedByRecord(file_sample))
    return;
  if (!file_sample.reordering) return AdoptKnown(file_sample, columns);
  file_sample.known.reset();
  file_sample.recorded = nullptr;
}

}  // namespace

KnownColumns KnowledgeOf(const FileSample& file_sample, const Fields& columns) {
  if (file_sample.recorded != nullptr && file_sample.known) return *file_sample.known;
  KnownColumns known{file_sample.truth, NamesOf(file_sample.truth)};
  if (file_sample.reordering) return known;
  const Intent intent = IntendedSources(columns, file_sample.truth);
  for (std::size_t i = 0; i < intent.size(); ++i) {
    if (const std::optional<std::size_t> source = intent[i]) known.owners[*source] = columns[i].name;
  }
  return known;
}

Fields NamedInOrder(Fields stored, const Fields& columns) {
  for (std::size_t i = 0; i < std::min(stored.size(), columns.size()); ++i) Name(stored[i], columns[i]);
  return stored;
}

std::vector<FileSample> FindFileSamples(const TableFacts& facts) {
  std::vector<FileSample> file_samples;
  for (const Layout& layout : facts.layouts) {
    FileSample whole{&layout, layout.partitions, layout.examples[0].location};
    whole.all_null = layout.all_null;
    whole.known = layout.known;
    if (layout.traits.schema) whole.truth = layout.known ? layout.known->truth : layout.traits.schema->columns;
    if (layout.samples.empty()) file_samples.push_back(whole);
    for (const ValueGroup& group : layout.samples) {
      // When all samples agree they speak for the partitions that were not sampled too.
      FileSample& sampled = file_samples.emplace_back(whole);
      if (layout.samples.size() > 1) sampled.partitions = group.partitions;
      sampled.example = group.example;
      sampled.rows = group.rows;
      sampled.header = group.header;
    }
  }
  if (facts.history) NoteRecordedOrders(facts, file_samples);
  std::vector<Candidate> in_order = NameFields(facts, file_samples);
  CompareWithEachOther(facts, in_order);
  CompareWithRecorded(facts, file_samples, in_order);
  for (FileSample& file_sample : file_samples) AdoptUnmovedRecord(file_sample, facts.table.columns());
  return file_samples;
}

}  // namespace hivemend
