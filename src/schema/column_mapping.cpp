#include "schema/column_mapping.h"

#include <algorithm>
#include <set>

#include "types/exact_cast.h"

namespace hivemend {
namespace {

/// Parquet has one type for all text, and writers need not mark the width of a small integer.
bool IsStoredAlike(Container container, const Type& stored, const Type& declared) {
  if (SameType(stored, declared)) return true;
  if (container != Container::kParquet) return false;
  const bool holds_text = stored.IsText() || (stored.kind == Kind::kBinary && stored.encoding == Encoding::kPlain);
  return (holds_text && declared.IsText()) ||
         (stored.kind == Kind::kInt && declared.IsInteger() && declared.kind < Kind::kInt);
}

bool IsNewerEncoding(const Type& stored, const Type& declared) {
  if (stored.kind == Kind::kVoid) return !declared.IsNested();
  if (stored.IsTimestamp()) return stored.encoding != Encoding::kInt96 && declared.kind == Kind::kTimestamp;
  const bool is_integer_decimal = stored.encoding == Encoding::kInt32 || stored.encoding == Encoding::kInt64;
  return stored.IsNumber() && declared.IsNumber() && (is_integer_decimal || stored.encoding == Encoding::kUnsigned);
}

class ColumnMapper {
 public:
  ColumnMapper(Container container, const MappingWishes& wishes) : container_(container), wishes_(wishes) {}

  struct Paths {
    std::string stored;
    std::string declared;
    Kind parent = Kind::kStruct;
  };

  ColumnMapping Map(const Fields& stored, const Fields& declared, const Paths& above) const {
    ColumnMapping mapping;
    for (const Field& column : declared) {
      const std::optional<std::size_t> from =
          above.parent == Kind::kStruct ? SourceOf(column, stored, above) : std::optional(mapping.size());
      ColumnSource& source = mapping.emplace_back(column.name, from);
      if (!from) {
        source.becomes = column.type;
        continue;
      }
      const Field& old = stored[*from];
      // Old Spark matches Parquet's names by its own letter case, and Hive 2.3 matches ORC's by the metastore's.
      if (container_ == Container::kParquet && EqualsIgnoringCase(old.name, column.name)) source.name = old.name;
      if (container_ != Container::kText)
        Descend(source, old.type, column.type,
                {ChildPath(above.stored, above.parent, old.name), ChildPath(above.declared, above.parent, column.name),
                 column.type.kind});
    }
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const bool is_dropped = stored[i].name == kNoColumn || NewNameOf(stored[i], above) == kNoColumn;
      if (!is_dropped && !std::ranges::contains(mapping, i, &ColumnSource::from))
        mapping.emplace_back(stored[i].name, i);
    }
    return mapping;
  }

 private:
  /// Empty unless the user gave one.
  std::string_view NewNameOf(const Field& stored, const Paths& above) const {
    return above.parent == Kind::kStruct
               ? Lookup(wishes_.renamed, Lower(ChildPath(above.stored, Kind::kStruct, stored.name)))
               : "";
  }

  /// An override comes first, then the very name, then the name in another case.
  std::optional<std::size_t> SourceOf(const Field& column, const Fields& stored, const Paths& above) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const std::string_view new_name = wishes_.renamed.empty() ? "" : NewNameOf(stored[i], above);
      if (EqualsIgnoringCase(new_name, column.name)) return i;
      if (new_name.empty() && EqualsIgnoringCase(stored[i].name, column.name) &&
          (!found || stored[i].name == column.name))
        found = i;
    }
    return found;
  }

  void Descend(ColumnSource& source, const Type& stored, const Type& declared, const Paths& paths) const {
    if (stored.IsNested()) {
      if (stored.kind == declared.kind && stored.kind != Kind::kUnion)
        source.children = Map(stored.children, declared.children, paths);
      return;
    }
    if (!IsStoredAlike(container_, stored, declared) && HasExactCast(stored, declared)) source.becomes = declared;
    if (wishes_.reencodes && container_ == Container::kParquet && IsNewerEncoding(stored, declared))
      source.becomes = declared;
    const auto fill = wishes_.fills.find(Lower(paths.declared));
    if (fill == wishes_.fills.end() || container_ != Container::kOrc || stored.kind != Kind::kDecimal ||
        declared.kind != Kind::kDecimal)
      return;
    source.becomes = declared;
    source.fill = fill->second;
    source.nulls_unplaced = wishes_.nulls_unplaced || fill->second == kNullFill;
  }

  Container container_;
  const MappingWishes& wishes_;
};

Result<Value> MappedCell(const Value& cell, const Type& stored, const ColumnSource& source) {
  if (cell.IsNull()) return cell;
  if (source.becomes) return ConvertedCell(cell, stored, source);
  const auto* parts = cell.If<Values>();
  if (parts == nullptr || source.children.empty()) return cell;
  if (stored.kind == Kind::kStruct)
    return MappedRow(*parts, stored.children, source.children).transform([](Values row) { return Value{row}; });
  Values items;
  for (const Value& part : *parts) {
    const std::size_t child = items.size() % source.children.size();
    HM_ASSIGN(items.emplace_back(), MappedCell(part, stored.children[child].type, source.children[child]));
  }
  return Value{std::move(items)};
}

void AddDropped(const Fields& stored, const ColumnMapping& mapping, const std::string& above, Kind parent,
                Strings& paths) {
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::string path = ChildPath(above, parent, stored[i].name);
    const auto source = std::ranges::find(mapping, i, &ColumnSource::from);
    if (source == mapping.end()) {
      paths.push_back(path);
    } else if (!source->children.empty()) {
      AddDropped(stored[i].type.children, source->children, path, stored[i].type.kind, paths);
    }
  }
}

}  // namespace

ColumnMapping MapColumns(Container container, const Fields& stored, const Fields& declared,
                         const MappingWishes& wishes) {
  return ColumnMapper(container, wishes).Map(stored, declared, {});
}

Fields WrittenAs(const Fields& stored, const ColumnMapping& mapping) {
  Fields written;
  for (const ColumnSource& source : mapping) {
    Type type = source.becomes ? *source.becomes : stored.at(source.from.value_or(0)).type;
    if (!source.children.empty()) type.children = WrittenAs(type.children, source.children);
    written.push_back({source.name, std::move(type)});
  }
  return written;
}

Result<Value> ConvertedCell(const Value& cell, const Type& stored, const ColumnSource& source) {
  if (!source.becomes) return cell;
  if (const auto* day = cell.If<Date>(); day != nullptr && source.becomes->kind == Kind::kDate)
    return Value{source.rebases_days ? day->Rebased() : *day};
  if (const auto* time = cell.If<Timestamp>(); time != nullptr && source.becomes->encoding == Encoding::kMicros)
    return Value{Timestamp{time->seconds, time->nanos / 1000 * 1000}};
  return CastExactly(cell, stored, *source.becomes);
}

Result<Values> MappedRow(const Values& row, const Fields& stored, const ColumnMapping& mapping) {
  Values mapped;
  for (const ColumnSource& source : mapping) {
    const std::size_t from = source.from.value_or(row.size());
    Result<Value> cell = from < row.size() ? MappedCell(row[from], stored.at(from).type, source) : Value();
    if (!cell) return Within(source.name, cell.error());
    mapped.push_back(*std::move(cell));
  }
  return mapped;
}

std::string NameTakenTwice(const ColumnMapping& mapping) {
  std::set<std::string_view> names;
  for (const ColumnSource& source : mapping) {
    if (!names.insert(source.name).second) return source.name;
    if (const std::string inner = NameTakenTwice(source.children); !inner.empty()) return source.name + "." + inner;
  }
  return "";
}

Strings DroppedBy(const Fields& stored, const ColumnMapping& mapping) {
  Strings paths;
  AddDropped(stored, mapping, "", Kind::kStruct, paths);
  return paths;
}

Status CheckMappingFits(const Fields& stored, const ColumnMapping& mapping) {
  for (const ColumnSource& source : mapping) {
    const bool fits = source.from ? *source.from < stored.size() : source.becomes.has_value();
    if (!fits) return Invalid("it has no column for {} where the plan expects one", source.name);
    if (source.from) HM_TRY(CheckMappingFits(stored[*source.from].type.children, source.children));
  }
  return {};
}

std::string MappingWords(const Fields& stored, const ColumnMapping& mapping) {
  const Fields written = WrittenAs(stored, mapping);
  Strings words;
  for (const ColumnSource& source : mapping) {
    std::string& word = words.emplace_back(source.name);
    if (!source.from) {
      word += " <- NULL";
      continue;
    }
    const Field& old = stored[*source.from];
    const std::string was = ToString(old.type);
    const std::string is = ToString(written[words.size() - 1].type);
    if (old.name != source.name || was != is) word += " <- " + old.name;
    if (was != is) word += fmt::format(" {} as {}", was, is);
  }
  return Join(words, ", ");
}

}  // namespace hivemend
