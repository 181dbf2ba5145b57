#include "repair/proof/value_fit.h"

#include <algorithm>
#include <ranges>

#include "engines/bind.h"
#include "engines/evaluate.h"
#include "scan/directory_scan.h"
#include "scan/full_read.h"
#include "types/exact_cast.h"

namespace hivemend {
namespace {

/// A column whose values may not all survive.
struct Risk {
  Field before;
  std::size_t place = 0;      ///< In the list that it comes from.
  std::optional<Type> after;  ///< Nothing if it is dropped.
};

struct ListChange {
  std::vector<Risk> risks;
  Fields listed;          ///< The partition's columns, and the table's past those.
  Fields appended;        ///< The table's new last columns.
  std::size_t width = 0;  ///< Of the table before them.
  bool refuses_drops = false;

  std::string Words() const {
    std::string words = ToString(appended);
    for (const Risk& risk : risks)
      words += fmt::format(" {}:{}>{}", risk.before.name, ToString(risk.before.type),
                           ToString(risk.after.value_or(Type::Of(Kind::kVoid))));
    return words;
  }
};

/// A struct's field by its name or, if it was renamed, its place.
const Type* PartIn(const Type& whole, const Type& old, std::size_t part) {
  if (const auto named =
          whole.kind == Kind::kStruct ? FindField(whole.children, old.children[part].name) : std::nullopt)
    return &whole.children[*named].type;
  const bool is_free = part < whole.children.size() &&
                       (whole.kind != Kind::kStruct || !FindField(old.children, whole.children[part].name));
  return is_free ? &whole.children[part].type : nullptr;
}

bool HoldsEvery(const Type& from, const Type& to, bool refuses_drops) {
  if (!from.IsNested()) return Widens(from, to) || to.kind == Kind::kString;
  for (std::size_t i = 0; from.kind == to.kind && i < from.children.size(); ++i) {
    const Type* part = PartIn(to, from, i);
    if (part == nullptr ? refuses_drops : !HoldsEvery(from.children[i].type, *part, refuses_drops)) return false;
  }
  return from.kind == to.kind;
}

bool Survives(const Value& value, const Type& from, const Type& to, bool refuses_drops) {
  if (value.IsNull() || HoldsEvery(from, to, refuses_drops)) return true;
  if (const auto* parts = value.If<Values>()) {
    if (from.kind != to.kind || from.kind == Kind::kUnion) return false;
    for (std::size_t i = 0; i < parts->size(); ++i) {
      const std::size_t child = i % from.children.size();
      const Type* part = PartIn(to, from, child);
      const Value& each = (*parts)[i];
      if (part == nullptr ? refuses_drops && !each.IsNull()
                          : !Survives(each, from.children[child].type, *part, refuses_drops))
        return false;
    }
    return true;
  }
  if (!HasExactCast(from, to)) return false;
  const Result<Value> cast = CastExactly(value, from, to);
  // Engines differ on "1e3" and " 7" as whole numbers.
  return cast && (!to.IsInteger() || !BytesOf(value) || ToString(*cast) == ToString(value));
}

void AddRisks(const Fields& before, const Fields& after, const Renames& renames, ListChange& change) {
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto renamed = renames.find(Lower(before[i].name));
    std::optional<std::size_t> place = FindField(after, renamed == renames.end() ? before[i].name : renamed->second);
    if (!place && i < after.size() && !FindField(before, after[i].name)) place = i;
    const Risk risk{before[i], i, place.transform([&](std::size_t at) { return after[at].type; })};
    const bool is_listed = std::ranges::any_of(change.risks, [&](const Risk& each) {
      return each.place == i && SameType(each.before.type, risk.before.type) &&
             SameType(each.after.value_or(Type::Of(Kind::kVoid)), risk.after.value_or(Type::Of(Kind::kVoid)));
    });
    if (!is_listed &&
        (risk.after ? !HoldsEvery(risk.before.type, *risk.after, change.refuses_drops) : change.refuses_drops))
      change.risks.push_back(risk);
  }
}

/// Judges the rows of one file.
class FileFit {
 public:
  FileFit(const Engines& engines, const Table& table, const FileFormat& format, const FileTraits& traits,
          const ListChange& change, const Fields* stated)
      : format_(format), change_(change) {
    const Fields& stored = traits.schema->columns;
    const Fields& order = traits.schema->named ? stored : stated != nullptr ? *stated : change.listed;
    for (const Risk& risk : change.risks) {
      std::optional<std::size_t> field = FindField(order, risk.before.name);
      if (!field && (risk.place >= order.size() || !FindField(table.columns(), order[risk.place].name)))
        field = risk.place;
      const auto add = [&](std::size_t place) {
        if ((format.HasSchema() || format.IsJson()) && place >= stored.size()) return;
        if (!format.HasSchema()) {
          AddParsed(engines, table, traits, order, risk, place);
        } else if (!risk.after || !HoldsEvery(stored[place].type, *risk.after, change.refuses_drops)) {
          checks_.push_back({&risk, place, stored[place].type});
        }
      };
      if (field) add(*field);
      // A partition's old columns do not prove its files' order: they may have been loaded again in the table's.
      if (!traits.schema->named && risk.after && field != risk.place) add(risk.place);
    }
    for (std::size_t i = 0; !format.HasSchema() && !format.IsJson() && i < change.appended.size(); ++i) {
      const std::size_t field = change.width + i;
      const bool is_its_own = FindField(order, change.appended[i].name).has_value();
      if (!is_its_own && (stated == nullptr || field >= order.size() || !FindField(table.columns(), order[field].name)))
        spare_fields_.push_back(field);
    }
  }

  bool NeedsRows() const { return !checks_.empty() || !spare_fields_.empty(); }

  Status Check(const Values& row) const {
    for (const ColumnCheck& check : checks_) {
      if (check.field >= row.size() || IsKept(check, row)) continue;
      const Risk& risk = *check.risk;
      return risk.after ? Invalid("{} has a value that {} cannot hold", risk.before.name, ToString(*risk.after))
                        : Invalid("the values of {} would be hidden", risk.before.name);
    }
    for (const std::size_t field : spare_fields_) {
      const std::string_view text = field < row.size() ? BytesOf(row[field]).value_or("") : "";
      if (!text.empty() && text != format_.text.null_text)
        return Invalid(
            "the line has a field {}, which would be read as {}; if it belongs to that column, confirm that with "
            "--file-columns",
            field + 1, change_.appended[field - change_.width].name);
    }
    return {};
  }

 private:
  struct ColumnCheck {
    const Risk* risk = nullptr;
    std::size_t field = 0;
    Type from;
    /// For text, how one engine parses it before and after.
    std::optional<std::pair<Binding, Binding>> parsers;
  };

  void AddParsed(const Engines& engines, const Table& table, const FileTraits& traits, Fields order, const Risk& risk,
                 std::size_t field) {
    order.resize(std::max(order.size(), field + 1));
    const std::size_t before = checks_.size();
    for (const EngineProfile& engine : engines) {
      const auto bind_as = [&](const Type& type) {
        order[field].type = type;
        return Bind({engine, table, {.columns = order, .only_format = format_}, *table.storage}, traits);
      };
      std::pair parsers(bind_as(risk.before.type), bind_as(risk.after.value_or(risk.before.type)));
      if (!parsers.first.columns.empty() && !parsers.second.columns.empty())
        checks_.push_back({&risk, field, risk.before.type, std::move(parsers)});
    }
    if (checks_.size() == before) checks_.push_back({&risk, field, Type::Of(Kind::kString)});
  }

  /// Text that was unreadable before loses nothing.
  bool IsKept(const ColumnCheck& check, const Values& row) const {
    const auto parsed = [&](const Binding& binding) {
      return EvaluateColumn(binding, binding.columns[check.field], row).value_or(Value());
    };
    const Value value = check.parsers ? parsed(check.parsers->first) : row[check.field];
    const std::optional<Type>& to = check.risk->after;
    if (value.IsNull() || (!format_.HasSchema() && BytesOf(value) == "")) return true;
    if (!to) return false;
    if (!check.parsers || check.from.kind == to->kind || HasExactCast(check.from, *to))
      return Survives(value, check.from, *to, change_.refuses_drops);
    const Value now = parsed(check.parsers->second);
    return to->IsNested() ? !now.IsNull() : SameMeaning(value, now) || to->kind == Kind::kString;
  }

  FileFormat format_;
  const ListChange& change_;
  std::vector<ColumnCheck> checks_;
  std::vector<std::size_t> spare_fields_;
};

ListChange ChangeOfLists(const Table& before, const StorageDescriptor& old, const Table& after,
                         const StorageDescriptor& fresh, const Renames& renames, bool refuses_drops) {
  ListChange change{.listed = old.columns->fields, .width = before.columns().size(), .refuses_drops = refuses_drops};
  change.listed.append_range(before.columns() | std::views::drop(change.listed.size()));
  AddRisks(before.columns(), after.columns(), renames, change);
  const FileFormat format = DeclaredFormat(before, old);
  // Whether a partition's list hides a column of files that have a schema is in their footers.
  change.refuses_drops = refuses_drops && !format.HasSchema();
  AddRisks(old.columns->fields, fresh.columns->fields, renames, change);
  change.refuses_drops = refuses_drops;
  if (!refuses_drops && !format.HasSchema() && !format.IsJson())
    change.appended.append_range(after.columns() | std::views::drop(change.width));
  return change;
}

}  // namespace

Parameters ValueFit::Losses(const TableFacts& before, const TableFacts& after, const Renames& renames,
                            const Strings* among) {
  struct Place {
    std::string name;
    std::string location;
    FileFormat format;
    const ListChange* change = nullptr;
    std::string key;
    DirectoryScan scan;
  };
  std::map<std::pair<const StorageDescriptor*, const StorageDescriptor*>, ListChange> changes;
  std::map<std::string_view, const StorageDescriptor*> storages;
  for (const PartitionFacts& partition : after.partitions) storages.emplace(partition.name, partition.storage);
  std::vector<Place> places;
  for (std::uint32_t i = 0; i < before.partitions.size(); ++i) {
    const PartitionFacts& partition = before.partitions[i];
    const auto kept = storages.find(partition.name);
    if (kept == storages.end() || partition.directory.files == 0 ||
        (among != nullptr && !std::ranges::binary_search(*among, partition.name)))
      continue;
    const auto [change, is_new] = changes.try_emplace({partition.storage, kept->second});
    if (is_new)
      change->second = ChangeOfLists(before.table, *partition.storage, after.table, *kept->second, renames,
                                     drops_ == Drops::kMustBeEmpty);
    if (const std::string words = change->second.Words(); !words.empty())
      places.push_back({partition.name, before.LocationOf(i), IntendedFormat(before.table, *partition.storage),
                        &change->second, before.LocationOf(i) + " " + words});
  }

  SchemaCache schemas;
  std::vector<Place*> unread;
  for (Place& place : places) {
    if (known_.try_emplace(place.key).second) unread.push_back(&place);
  }
  context_.workers.ForEach(unread.size(), [&](std::size_t i) {
    Place& place = *unread[i];
    // A JSON key may first appear on any line.
    const Expectation expected{place.format, &before.table.columns(),
                               place.format.IsJson() ? SIZE_MAX : Expectation().lines};
    place.scan = ScanDirectory(context_, place.location, expected, &schemas);
  });
  std::vector<std::pair<const Place*, const ScannedFile*>> files;
  for (const Place* place : unread) {
    if (place->scan.failure) known_[place->key] = place->scan.failure->message;
    for (const ScannedFile& file : place->scan.files) files.emplace_back(place, &file);
  }
  std::vector<Status> verdicts(files.size());
  ForEachFileReadWhole(context_, files.size(), [&](std::size_t i) {
    const auto& [place, file] = files[i];
    const std::string location = JoinPath(place->location, file->listed.path);
    if (!file->facts) return void(verdicts[i] = Within(location, file->facts.error()));
    const FileTraits& traits = file->facts->traits;
    if (!traits.schema) return;  // It is empty, or no engine gets a row out of it.
    const FileFit fit(context_.options.engines, before.table, place->format, traits, *place->change,
                      order_of_ ? order_of_(location) : nullptr);
    if (fit.NeedsRows())
      verdicts[i] = ReadEveryRow(context_.warehouse.resolver(), location, place->format, traits,
                                 [&](const Values& row) { return fit.Check(row); });
  });
  for (std::size_t i = files.size(); i-- > 0;) {
    if (!verdicts[i]) known_[files[i].first->key] = verdicts[i].error().message;
  }

  Parameters losses;
  for (const Place& place : places) {
    if (!known_.at(place.key).empty()) losses[place.name] = known_.at(place.key);
  }
  return losses;
}

}  // namespace hivemend
