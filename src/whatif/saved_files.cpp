#include "whatif/saved_files.h"

#include <array>

#include "types/type_parser.h"

namespace hivemend {
namespace {

constexpr int kFormatVersion = 1;

// Stored by name, each list in the order of its enum, so that an enum can grow.
constexpr auto kEncodings =
    std::to_array<std::string_view>({"plain", "int32", "int64", "int96", "fixed", "bytes", "millis", "micros", "nanos",
                                     "unsigned", "text", "hive-bytes"});
constexpr auto kContainers =
    std::to_array<std::string_view>({"text", "parquet", "orc", "avro", "sequence", "rcfile", "unknown"});
constexpr auto kSerdes =
    std::to_array<std::string_view>({"delimited", "opencsv", "json", "parquet", "orc", "avro", "columnar-text",
                                     "columnar-binary", "spark-csv", "spark-json", "openx-json", "regex", "unknown"});
constexpr auto kCodecs = std::to_array<std::string_view>(
    {"none", "gzip", "zlib", "deflate", "bzip2", "snappy", "lz4", "lz4-raw", "zstd", "lzo", "brotli", "xz"});
constexpr auto kConditions = std::to_array<std::string_view>({"sound", "empty", "corrupt"});
constexpr auto kPresences = std::to_array<std::string_view>({"unknown", "present", "absent"});
constexpr auto kNestedKinds = std::to_array<std::string_view>({"array", "map", "struct", "uniontype"});

template <typename Enum, typename Names>
Json Named(const Names& names, Enum value) {
  return names.at(std::to_underlying(value));
}

template <typename Enum, typename Names>
Enum ValueNamed(const Names& names, const Json& name) {
  const auto found = std::ranges::find(names, name.AsString());
  return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

std::uint64_t CountIn(const Json& json) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(json.AsInteger(), 0));
}

Json Save(const Fields& fields) {
  Json::Array list;
  for (const Field& field : fields) {
    const Type& type = field.type;
    const std::string spelling = ToString(type);
    Json& saved =
        list.emplace_back(Json::Object{{"name", field.name},
                                       {"type", type.IsNested() ? spelling.substr(0, spelling.find('<')) : spelling},
                                       {"encoding", Named(kEncodings, type.encoding)}});
    if (type.IsNested()) saved.Set("children", Save(type.children));
  }
  return list;
}

Result<Fields> LoadFields(const Json& list) {
  Fields fields;
  for (const Json& saved : list.Items()) {
    const std::string& spelling = saved["type"].AsString();
    Type type = ParseType(spelling).value_or(Type{.kind = Kind::kOther, .spelling = spelling});
    if (const auto* const nested = std::ranges::find(kNestedKinds, spelling); nested != kNestedKinds.end()) {
      type = Type::Of(static_cast<Kind>(std::to_underlying(Kind::kArray) + (nested - kNestedKinds.begin())));
      HM_ASSIGN(type.children, LoadFields(saved["children"]));
      const std::size_t needed = type.kind == Kind::kArray ? 1 : type.kind == Kind::kMap ? 2 : type.children.size();
      if (type.children.size() != needed) return Invalid("a saved {} lacks its parts", spelling);
    }
    type.encoding = ValueNamed<Encoding>(kEncodings, saved["encoding"]);
    fields.push_back({saved["name"].AsString(), std::move(type)});
  }
  return fields;
}

Json Save(const DirectoryFacts& facts) {
  return Json::Object{{"presence", Named(kPresences, facts.presence)},
                      {"files", facts.files},
                      {"bytes", facts.bytes},
                      {"rows", facts.rows_exact ? Json(facts.rows) : Json()}};
}

DirectoryFacts LoadDirectory(const Json& saved) {
  return {ValueNamed<Presence>(kPresences, saved["presence"]), saved["rows"].IsInteger(),
          static_cast<std::uint32_t>(CountIn(saved["files"])), CountIn(saved["bytes"]), CountIn(saved["rows"])};
}

Json Save(const Layout& layout) {
  const FileTraits& traits = layout.traits;
  const TextOptions& text = layout.format.text;
  Json::Array all_null;
  for (const bool is_null : layout.all_null) all_null.emplace_back(is_null);
  Json saved = Json::Object{{"example", layout.examples[0].location},
                            {"declared_container", Named(kContainers, layout.format.container)},
                            {"serde", Named(kSerdes, layout.format.serde)},
                            {"delimiter", EncodeHex(text.field_delimiter)},
                            {"other_delimiter", EncodeHex(traits.other_delimiter)},
                            {"header_lines", text.header_lines},
                            {"has_header", traits.has_header},
                            {"container", Named(kContainers, traits.container)},
                            {"condition", Named(kConditions, traits.condition)},
                            {"codec", Named(kCodecs, traits.codec)},
                            {"nested", traits.placement.nested},
                            {"files", layout.files},
                            {"has_rows", layout.HasRows()},
                            {"all_null", std::move(all_null)}};
  if (!traits.schema || !layout.known) return saved;
  return saved.Set("named", traits.schema->named)
      .Set("columns", Save(traits.schema->columns))
      .Set("holds", Save(layout.known->truth))
      .Set("owners", layout.known->owners);
}

Result<FileGroup> LoadGroup(const Json& saved) {
  Layout layout{.format = {ValueNamed<Container>(kContainers, saved["declared_container"]),
                           ValueNamed<Serde>(kSerdes, saved["serde"]),
                           {.field_delimiter = DecodeHex(saved["delimiter"].AsString()),
                            .header_lines = saved["header_lines"].AsInteger()}},
                .traits = {.container = ValueNamed<Container>(kContainers, saved["container"]),
                           .condition = ValueNamed<Condition>(kConditions, saved["condition"]),
                           .codec = ValueNamed<Codec>(kCodecs, saved["codec"]),
                           .placement = {.nested = saved["nested"].AsBool()},
                           .has_header = saved["has_header"].AsBool(),
                           .other_delimiter = DecodeHex(saved["other_delimiter"].AsString())},
                .counts = {.rows_exact = !saved["has_rows"].AsBool()},
                .files = CountIn(saved["files"]),
                .examples = {{0, saved["example"].AsString()}}};
  for (const Json& is_null : saved["all_null"].Items()) layout.all_null.push_back(is_null.AsBool());
  if (saved["columns"].IsArray()) {
    HM_ASSIGN(Fields columns, LoadFields(saved["columns"]));
    HM_ASSIGN(Fields truth, LoadFields(saved["holds"]));
    if (truth.size() != columns.size() || truth.size() != saved["owners"].Items().size())
      return Invalid("a saved schema is damaged");
    layout.traits.schema = std::make_shared<FileSchema>(std::move(columns), saved["named"].AsBool());
    layout.known = {std::move(truth), saved["owners"].AsStrings()};
  }
  return FileGroup{std::move(layout)};
}

}  // namespace

std::string SaveFiles(const TableFiles& files) {
  std::map<const FileGroup*, std::size_t> numbers;
  Json::Array groups;
  Json::Array partitions;
  for (const auto& [name, directory] : files.partitions) {
    Json::Array held;
    for (const std::shared_ptr<const FileGroup>& group : directory.groups) {
      const auto [number, is_new] = numbers.try_emplace(group.get(), groups.size());
      if (is_new) groups.push_back(Save(group->layout));
      held.emplace_back(number->second);
    }
    Json& saved = partitions.emplace_back(Save(directory.facts));
    saved.Set("name", name).Set("layouts", std::move(held));
    if (const BucketFiles& buckets = directory.buckets; buckets.files > 0)
      saved.Set("highest_bucket", buckets.highest).Set("any_unnumbered", buckets.any_unnumbered);
  }
  Json::Array not_checked;
  for (const NotChecked& entry : files.not_checked)
    not_checked.emplace_back(Json::Object{{"path", entry.path}, {"reason", entry.reason}});
  return Json(Json::Object{{"format_version", kFormatVersion},
                           {"root", Named(kPresences, files.root)},
                           {"spark_path", files.at_spark_path ? Save(*files.at_spark_path) : Json()},
                           {"avro_schema", files.avro_schema},
                           {"layouts", std::move(groups)},
                           {"partitions", std::move(partitions)},
                           {"not_checked", std::move(not_checked)}})
      .Dump();
}

Result<TableFiles> LoadFiles(std::string_view text) {
  HM_ASSIGN(const Json json, Json::Parse(text));
  if (json["format_version"].AsInteger() > kFormatVersion)
    return Unsupported("they have format version {}; upgrade hivemend", json["format_version"].AsInteger());
  TableFiles files{.root = ValueNamed<Presence>(kPresences, json["root"]),
                   .avro_schema = json["avro_schema"].AsString()};
  if (json["spark_path"].IsObject()) files.at_spark_path = LoadDirectory(json["spark_path"]);
  std::vector<std::shared_ptr<const FileGroup>> groups;
  for (const Json& saved : json["layouts"].Items()) {
    HM_ASSIGN(FileGroup group, LoadGroup(saved));
    groups.push_back(std::make_shared<FileGroup>(std::move(group)));
  }
  for (const Json& saved : json["partitions"].Items()) {
    Directory& directory = files.partitions[saved["name"].AsString()] = {LoadDirectory(saved)};
    if (saved["highest_bucket"].IsInteger())
      directory.buckets = {directory.facts.files, static_cast<std::int32_t>(saved["highest_bucket"].AsInteger()),
                           saved["any_unnumbered"].AsBool()};
    for (const Json& number : saved["layouts"].Items()) {
      if (CountIn(number) >= groups.size()) return Invalid("a partition's layout is missing");
      directory.groups.push_back(groups[CountIn(number)]);
    }
  }
  for (const Json& entry : json["not_checked"].Items())
    files.not_checked.push_back({"", entry["path"].AsString(), entry["reason"].AsString()});
  return files;
}

}  // namespace hivemend
