#include "scan/engine_read.h"

#include <algorithm>
#include <deque>

#include "base/wording.h"
#include "engines/admission.h"
#include "engines/bucket_hash.h"
#include "engines/evaluate.h"
#include "engines/filters.h"
#include "formats/data_file.h"
#include "formats/orc/orc.h"
#include "model/partition_name.h"
#include "scan/directory_scan.h"
#include "scan/projected_partitions.h"
#include "sql/script_reader.h"

namespace hivemend {
namespace {

constexpr int kMaxViewDepth = 20;

/// Why a sound file's rows cannot be predicted, if there is a reason.
std::string Doubt(const Binding& binding, const FileTraits& file) {
  const std::string& charset = binding.format.text.charset;
  if (!charset.empty() && file.container == Container::kRcFile)
    return "how it reads text in " + charset + " is not modelled";
  if (!charset.empty() && !charset.starts_with("ISO-8859") &&
      (file.bytes == TextBytes::kUtf8UnderOtherCharset || file.bytes == TextBytes::kInvalid))
    return "it returns garbage for bytes that are not " + charset;
  return "";
}

/// ORC's Java library reads text as binary only where the writer chose not to use a dictionary.
Status CheckOrcTextAsBinary(const InputFile& file, const Binding& binding) {
  if (binding.format.serde != Serde::kOrc) return {};
  for (const ColumnBinding& column : binding.columns) {
    if (!column.source || !column.stored.IsText() || column.type.kind != Kind::kBinary) continue;
    if (column.steps.front().caster != Caster::kOrc) continue;
    HM_ASSIGN(const bool dictionary, Module<OrcModule>().uses_dictionary(file, *column.source));
    if (dictionary) return Invalid("column {}: it cannot read a dictionary of text as binary", column.name);
  }
  return {};
}

/// Impala's `*` stands for the other columns alone.
void LeaveOutNestedColumns(Answer& answer) {
  for (auto i = std::ssize(answer.columns); i-- > 0;) {
    if (!answer.columns[static_cast<std::size_t>(i)].type.IsNested()) continue;
    answer.columns.erase(answer.columns.begin() + i);
    for (Values& row : answer.rows) row.erase(row.begin() + i);
  }
}

void KeepColumns(Answer& answer, const Strings& names) {
  const Fields all = std::exchange(answer.columns, {});
  std::vector<std::size_t> places;
  for (const std::string& name : names)
    answer.columns.push_back(all[places.emplace_back(FindField(all, name).value_or(0))]);
  for (Values& row : answer.rows) {
    const Values cells = std::exchange(row, {});
    for (const std::size_t place : places) row.push_back(cells[place]);
  }
}

class EngineReader {
 public:
  EngineReader(const Warehouse& warehouse, const Table& table, const EngineProfile& engine, const ReadOptions& options)
      : warehouse_(warehouse), table_(table), engine_(engine), options_(options) {}

  Result<Answer> Read() && {
    HM_ASSIGN(const std::string avro_schema, LoadAvroSchema(table_, warehouse_.resolver()));
    reading_ = ReadTableAs(engine_, table_, avro_schema);
    if (reading_.refusal) return Answer{.error = reading_.refusal->reason};
    if (reading_.discovers_partitions)
      reading_.unknown = "Spark finds this table's partitions by listing its directory";
    if (!reading_.unknown.empty()) return Answer{.unknown = reading_.unknown};
    if (!reading_.injected_key.empty() && options_.filter.empty())
      return Answer{.error = fmt::format("the key {} is injected, so a query must give its value; give --partition",
                                         reading_.injected_key)};
    answer_.columns = reading_.columns;
    answer_.columns.append_range(reading_.keys);
    HM_TRY(ChooseColumns());
    if (!answer_.error.empty()) return std::move(answer_);
    Status status;
    if (table_.IsPartitioned()) {
      const auto read = [&](const std::vector<Partition>& batch) {
        for (const Partition& partition : batch) {
          if (status && answer_.error.empty() && options_.filter.Matches(partition.name, table_.keys()))
            status = ReadPartition(partition);
        }
      };
      HM_TRY(reading_.partitions == PartitionSource::kMetastore ? warehouse_.catalog().ReadPartitions(table_, read)
                                                                : ReadFoundPartitions(warehouse_, table_, read));
    } else {
      for (const std::string& location : reading_.locations) {
        if (status) status = ReadPartition({.location = location, .storage = table_.storage});
      }
    }
    HM_TRY(status);
    if (may_break_on_next_file_ && files_read_ > 1 && answer_.unknown.empty())
      answer_.unknown = "a decimal that does not fit may fail the query at the next file";
    if (engine_.family == Family::kImpala && options_.columns.empty()) LeaveOutNestedColumns(answer_);
    if (!options_.columns.empty()) KeepColumns(answer_, options_.columns);
    return std::move(answer_);
  }

 private:
  Status ChooseColumns() {
    Strings named = options_.columns;
    if (options_.equality) named.push_back(options_.equality->first);
    for (const std::string& name : named) {
      if (!FindField(answer_.columns, name)) {
        if (!FindField(table_.columns(), name)) return Invalid("{}", NoSuch("column", name, NamesOf(answer_.columns)));
        answer_.error = "its own schema of the table has no column " + name;
      }
      if (!options_.columns.empty()) reading_.selected.push_back(Lower(name));
    }
    if (options_.equality) filtered_ = FindField(answer_.columns, options_.equality->first);
    return {};
  }

  Error Named(Error error) const {
    if (error.kind == ErrorKind::kInvalid) error.message = WithErrorName(error.message, engine_.bad_data_error);
    return error;
  }

  bool PassesFilter(const Values& row) const {
    if (!options_.equality || !filtered_) return true;
    const Value& cell = row[*filtered_];
    const std::string& wanted = options_.equality->second;
    return answer_.columns[*filtered_].type.kind == Kind::kString ? BytesOf(cell) == wanted
                                                                  : !cell.IsNull() && SameMeaning(cell, {wanted});
  }

  /// Records what the engine does. Only a failure to reach something is hivemend's own.
  Status Note(std::string_view place, const Error& error) {
    if (error.kind == ErrorKind::kUnreadable || error.kind == ErrorKind::kAbsent) return Within(place, error);
    std::string& slot = error.kind == ErrorKind::kInvalid ? answer_.error : answer_.unknown;
    if (slot.empty()) slot = fmt::format("{}: {}", place, error.message);
    return {};
  }

  Status CheckBuckets(const StorageDescriptor& storage, const BucketFiles& files) const {
    if (!engine_.checks_buckets || !IsBucketedByHive(table_)) return {};
    const bool regrouped =
        storage.buckets != table_.storage->buckets || (!files.any_unnumbered && files.highest >= storage.buckets);
    if (regrouped && !engine_.checks_rows_bucket) return Unsupported("it may drop files that fit no bucket, or fail");
    const std::string fault = BucketFault(table_, storage, files);
    if (!fault.empty()) return Invalid("{}", fault);
    return {};
  }

  Status ReadPartition(const Partition& partition) {
    if (options_.sample != nullptr && table_.IsPartitioned() && !options_.sample->partitions.contains(partition.name))
      return {};
    if (!partition.storage) return Note(partition.name, {ErrorKind::kUnsupported, partition.problem});
    if (!reading_.Finds(*partition.storage)) return {};
    const BindingContext context{engine_, table_, reading_, *partition.storage};
    if (const std::optional<Refusal> refusal = CheckPartitionList(context))
      return Note(partition.name, {.message = refusal->reason});
    const Result<Address> address = warehouse_.resolver().Resolve(partition.location);
    const Result<Listing> listing = address.and_then([](const Address& top) { return ListTree(top); });
    if (!listing && listing.error().kind == ErrorKind::kAbsent && warehouse_.resolver().ProvesAbsence(*address)) {
      const bool fails = OnMissingDirectory(context, partition.location) == Reaction::kFails;
      return fails ? Note(partition.location, {.message = "the directory does not exist"}) : Status();
    }
    if (!listing) return Within(partition.location, listing.error());
    if (!listing->marks.empty()) {
      return Note(partition.location,
                  {ErrorKind::kUnsupported, fmt::format("it holds {} data", NameOf(listing->marks[0]))});
    }
    BucketFiles buckets;
    for (const ListedFile& file : listing->files) buckets.Add(BaseName(file.path));
    if (const Status usable = CheckBuckets(*partition.storage, buckets); !usable) {
      return Note(partition.location, usable.error());
    }
    const Reaction reaction =
        listing->has_subdirectory ? OnSubdirectory(context) : Reaction::kReads;  // Even an empty one.
    if (reaction == Reaction::kFails || reaction == Reaction::kUnknown) {
      return Note(partition.location, {reaction == Reaction::kFails ? ErrorKind::kInvalid : ErrorKind::kUnsupported,
                                       "it tries to read a sub-directory as a file"});
    }
    if (!listing->files.empty() && std::exchange(reading_.opens_first_file, false) && listing->files[0].size == 0) {
      return Note(partition.location, {.message = "it infers the schema from the first file, which is empty"});
    }
    shares_directory_ = listing->files.size() > 1;
    std::size_t place = 0;
    for (std::int64_t index = 0; const ListedFile& file : listing->files) {
      file_bucket_ = buckets.any_unnumbered ? index++ : BucketNumber(BaseName(file.path)).value_or(0);
      location_ = JoinPath(partition.location, file.path);
      if (!IsSampled(place++) || (file.placement.archived && engine_.skips_archived)) continue;
      const Status read = ReadFile(context, partition, address->Child(file.path), file.placement);
      if (!read) HM_TRY(Note(location_, read.error()));
    }
    return {};
  }

  bool IsSampled(std::size_t place) const {
    const ReadSample* const sample = options_.sample;
    return sample == nullptr || place < ReadSample::kFirstFiles || sample->files.contains(location_) ||
           sample->whole_files.contains(location_);
  }

  Result<Values> KeyValues(const BindingContext& context, const Partition& partition) const {
    const std::vector<PartitionValue> parts = ParsePartitionName(partition.name);
    if (parts.size() != reading_.keys.size()) return Unsupported("the partition's name does not fit the table's keys");
    Values values;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      HM_ASSIGN(values.emplace_back(), EvaluatePartitionValue(context, parts[i].value, reading_.keys[i].type));
    }
    return values;
  }

  Status ReadFile(const BindingContext& context, const Partition& partition, const Address& address,
                  Placement placement) {
    HM_ASSIGN(const std::unique_ptr<InputFile> file, address.Open());
    const FileFormat format = FormatAsRead(context);
    FileFacts facts;
    if (format.IsKnown()) {
      // A JSON key, or a stray byte, may first appear on any line.
      HM_ASSIGN(facts, DescribeFile(*file, address.path,
                                    {format, nullptr, format.IsJson() || !format.text.charset.empty() ? SIZE_MAX : 1},
                                    schemas_));
    }
    facts.traits.placement = placement;
    const Binding binding = Bind(context, facts.traits);
    if (binding.refusal) return Invalid("{}", binding.refusal->reason);
    if (!binding.unknown.empty()) return Unsupported("{}", binding.unknown);
    if (binding.skipped || (facts.counts.rows == 0 && facts.counts.rows_exact)) return {};
    if (const std::optional<Error> obstacle = ObstacleAtOpen(binding, facts.traits))
      return std::unexpected(Named(*obstacle));
    if (const std::string doubt = Doubt(binding, facts.traits); !doubt.empty()) return Unsupported("{}", doubt);
    if (engine_.family != Family::kImpala) HM_TRY(CheckOrcTextAsBinary(*file, binding));
    const Reaction filtering = filtered_ && *filtered_ < binding.columns.size()
                                   ? OnFilter(context, facts.traits, binding.columns[*filtered_])
                                   : Reaction::kReads;
    if (filtering == Reaction::kFails) return Invalid("it cannot filter on a column that it converts");
    if (filtering == Reaction::kSkips)
      return Unsupported("it may leave out rows when it filters on a column that it converts");
    HM_ASSIGN(const Values keys, KeyValues(context, partition));
    return answer_.truncated ? Status() : TakeRows(*file, binding, facts.traits, *partition.storage, keys);
  }

  /// Hive's fetch task reads every file with the same objects. Spark makes new ones for each.
  ReaderMemory::Past PastOfNextFile() const {
    using enum ReaderMemory::Past;
    if (engine_.family != Family::kHive) return kNothing;
    return shares_directory_ ? kSameDirectory : files_read_ > 0 ? kOtherDirectories : kNothing;
  }

  /// Hive prints such a cell of a binary RCFile as NULL, but does not compare it as one.
  bool FiltersDamagedDecimal(const Binding& binding, const Values& stored, const Values& row) const {
    if (engine_.family != Family::kHive || !filtered_ || *filtered_ >= binding.columns.size()) return false;
    const ColumnBinding& column = binding.columns[*filtered_];
    return column.stored.encoding == Encoding::kHiveBytes && column.type.kind == Kind::kDecimal && column.source &&
           *column.source < stored.size() && !stored[*column.source].IsNull() && row[*filtered_].IsNull();
  }

  Status TakeRows(const InputFile& file, const Binding& binding, const FileTraits& traits,
                  const StorageDescriptor& storage, const Values& keys) {
    const TextOptions& text = binding.format.text;
    const bool skips = engine_.skips_header || binding.format.serde == Serde::kSparkCsv;
    std::int64_t header_left = skips ? text.header_lines : 0;
    std::deque<Values> held_back;  // Lines that may turn out to be the footer.
    ReaderMemory memory{.past = PastOfNextFile()};
    ++files_read_;
    Status status;
    std::size_t lines_left = options_.sample == nullptr || options_.sample->whole_files.contains(location_)
                                 ? SIZE_MAX
                                 : ReadSample::kFirstRows;
    HM_TRY(ReadRows(file, binding.format, traits, [&](Values stored) {
      if (lines_left-- == 0) return false;
      if (header_left-- > 0) return true;
      held_back.push_back(std::move(stored));
      if (skips && std::ssize(held_back) <= text.footer_lines) return true;
      answer_.truncated = options_.limit != 0 && answer_.rows.size() == options_.limit;
      if (answer_.truncated) return false;
      Result<Values> row = EvaluateRow(binding, held_back.front(), &memory);
      if (row && FiltersDamagedDecimal(binding, held_back.front(), *row))
        row = Unsupported("it may fail when it filters on a cell that is no decimal");
      held_back.pop_front();
      if (row && engine_.checks_rows_bucket && IsBucketedByHive(table_)) {
        if (const Status placed = CheckRowBucket(table_, storage, *row, file_bucket_); !placed)
          row = std::unexpected(placed.error());
      }
      // Past a value that the model cannot predict there may be one that is sure to fail the query.
      if (!row && (status || row.error().kind == ErrorKind::kInvalid)) status = std::unexpected(Named(row.error()));
      if (row) row->append_range(keys);
      if (row && options_.take_row) options_.take_row(location_, binding, answer_.columns, *row);
      if (row && !options_.take_row && PassesFilter(*row)) answer_.rows.push_back(*std::move(row));
      return status || status.error().kind != ErrorKind::kInvalid;
    }));
    if (memory.breaks_next_file && engine_.family == Family::kHive) may_break_on_next_file_ = true;
    return status;
  }

  const Warehouse& warehouse_;
  const Table& table_;
  const EngineProfile& engine_;
  const ReadOptions& options_;
  TableReading reading_;
  SchemaCache schemas_;
  std::optional<std::size_t> filtered_;
  std::string location_;  ///< Of the file that is being read.
  std::int64_t file_bucket_ = 0;
  std::size_t files_read_ = 0;
  bool shares_directory_ = false;
  bool may_break_on_next_file_ = false;
  Answer answer_;
};

/// A view that only picks columns of one table.
struct SimpleView {
  std::string table;
  Strings columns;  ///< Empty for `*`.
};

/// Nothing for a view that filters, joins or computes.
std::optional<SimpleView> AsSimpleView(const Table& view) {
  const Statement statement = ParseViewText(view);
  const auto* create = statement.If<CreateView>();
  if (create == nullptr || create->query->branches.size() != 1) return std::nullopt;
  const Select& select = create->query->branches[0];
  if (select.changes_rows || select.hides_columns || select.sources.size() != 1) return std::nullopt;
  const Source& source = select.sources[0];
  if (source.table.empty() || !source.column_aliases.empty()) return std::nullopt;
  SimpleView simple{source.table};
  if (select.items.size() == 1 && select.items[0].is_star && select.items[0].expression.path.empty()) return simple;
  for (const SelectItem& item : select.items) {
    const Strings& path = item.expression.path;
    // `a.b` may also be a field of the struct a.
    const bool is_column = path.size() == 1 || (path.size() == 2 && path[0] == source.alias);
    if (item.is_star || item.expression.kind != Expression::Kind::kColumn || !is_column) return std::nullopt;
    simple.columns.push_back(path.back());
  }
  return simple;
}

/// The view's own columns, picked from the answer for the table behind it.
Answer Project(const Table& view, const SimpleView& query, const Answer& source) {
  const Strings names = query.columns.empty() ? NamesOf(source.columns) : query.columns;
  Answer answer{
      .columns = view.columns(), .rows = std::vector<Values>(source.rows.size()), .truncated = source.truncated};
  if (names.size() != answer.columns.size()) return {.unknown = "the view's columns are not those of its query"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::optional<std::size_t> found = FindField(source.columns, names[i]);
    if (!found) return {.error = fmt::format("the view selects {}, which its table no longer has", names[i])};
    if (!SameType(source.columns[*found].type, answer.columns[i].type))
      return {.unknown = names[i] + " changed type after the view was made"};
    for (std::size_t row = 0; row < source.rows.size(); ++row) answer.rows[row].push_back(source.rows[row][*found]);
  }
  return answer;
}

Result<Answer> ReadAny(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                       const ReadOptions& options, int depth) {
  if (KindOf(table) != TableKind::kView) return EngineReader(warehouse, table, engine, options).Read();
  if (!options.columns.empty() || options.equality)
    return Invalid("--columns and --where are for tables, and {} is a view", table.FullName());
  if (IsTrue(table.parameters, "presto_view")) return Answer{.unknown = "Trino's own views are not modelled"};
  if (!engine.reads_hive_views) return Answer{.error = "it does not read Hive views in its default setup"};
  const std::optional<SimpleView> query = AsSimpleView(table);
  if (!query || depth > kMaxViewDepth) return Answer{.unknown = "the view does more than pick columns of one table"};
  const Result<const TableOutline*> outline = warehouse.Find(query->table);
  if (!outline) return Answer{.error = fmt::format("the view reads {}, which does not exist", query->table)};
  HM_ASSIGN(const Table behind, warehouse.catalog().ReadTable(**outline));
  HM_ASSIGN(Answer source, ReadAny(warehouse, behind, engine, options, depth + 1));
  if (source.error.empty() && source.unknown.empty()) return Project(table, *query, source);
  // An engine that reads only some columns may never meet what fails SELECT *.
  const bool picks_all =
      query->columns.empty() || query->columns.size() >= behind.columns().size() + behind.keys().size();
  if (!picks_all && !source.error.empty()) return Answer{.unknown = "its table fails as a whole: " + source.error};
  return source;
}

}  // namespace

Result<Answer> ReadAsEngine(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                            const ReadOptions& options) {
  return ReadAny(warehouse, table, engine, options, 0);
}

}  // namespace hivemend
