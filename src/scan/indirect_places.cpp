#include "scan/indirect_places.h"

#include <set>

#include "base/codec.h"
#include "base/json.h"
#include "formats/data_file.h"
#include "formats/text/lines.h"
#include "model/table_kind.h"
#include "scan/directory_marks.h"
#include "scan/table_formats.h"

namespace hivemend {
namespace {

class IndirectFinder {
 public:
  IndirectFinder(const IndirectSearch& search, Table table)
      : search_(search), resolver_(search.resolver), table_(std::move(table)) {}

  Result<IndirectPlaces> Find(Strings places, bool has_marks) && {
    const TableKind kind = KindOf(table_);
    found_.is_table_format = !HasPlainFiles(kind) && kind != TableKind::kView;
    has_marks = has_marks || TableFormatOf(kind) != nullptr;
    Strings metadata;
    for (const std::string& root : {table_.location, table_.spark_path}) {
      if (root.empty()) continue;
      AddOnce(places, root);
      HM_ASSIGN(const bool is_format, has_marks ? true : ShowsFormat(root));
      if (!is_format) continue;
      for (const char* name : {"metadata", "_delta_log", ".hoodie/hoodie.properties", "schema", "_spark_metadata"})
        AddOnce(metadata, JoinPath(root, name));
    }
    if (const std::string_view pointer = Lookup(table_.parameters, kMetadataPointer); !pointer.empty())
      AddOnce(metadata, ParentPath(pointer));
    if (table_.storage->input_format.contains("Symlink")) metadata = places;
    for (const std::string& location : places) {
      if (const Status followed = FollowLinks(location); !followed && search_.is_exhaustive)
        return std::unexpected(followed.error());
    }
    for (const std::string& location : metadata) HM_TRY(ReadMetadata(location));
    found_.of_metadata.assign_range(named_);
    return std::move(found_);
  }

 private:
  Result<bool> ShowsFormat(const std::string& root) const {
    const Result<Address> address = resolver_.Resolve(root);
    if (!address || (address->store->IsRemote() && !search_.is_exhaustive)) return false;
    const Result<std::string_view> format =
        address->List().and_then([&](const auto& entries) { return FormatAt(*address, entries); });
    if (!format && format.error().kind != ErrorKind::kAbsent && search_.is_exhaustive)
      return Within(root, format.error());
    return format && !format->empty();
  }

  // Only a local disk has links. Those in the directories that they lead to count too.
  Status FollowLinks(const std::string& location) {
    const Result<Address> top = resolver_.Resolve(location);
    if (!top || top->store->IsRemote()) return {};
    for (Strings pending{top->Identity()}; !pending.empty();) {
      const Address place{top->store, Location::Parse(pending.back()).path};
      pending.pop_back();
      const Result<Inventory> inventory = place.TakeInventory();
      if (!inventory) return Within(place.path, inventory.error());
      for (const InventoryItem& item : *inventory) {
        const std::string target = item.is_link ? top->store->Identity(place.path + item.suffix) : "";
        if (target.empty() || Contains(found_.of_links, target)) continue;
        found_.of_links.push_back(target);
        pending.push_back(target);
      }
    }
    return {};
  }

  Status ReadMetadata(const std::string& location) {
    const Result<Address> top = resolver_.Resolve(location);
    const Result<Inventory> inventory = top.and_then(&Address::TakeInventory);
    if (!inventory) return Within("its metadata may name files anywhere: " + location, inventory.error());
    for (const InventoryItem& item : *inventory) {
      if (item.IsDirectory() || item.size == 0 || item.suffix.ends_with(".crc")) continue;
      const Status read = top->store->Open(top->path + item.suffix, item.size).and_then([&](const auto& file) {
        return Harvest(*file);
      });
      // What is damaged leads no engine anywhere.
      if (!read && read.error().kind != ErrorKind::kInvalid && read.error().kind != ErrorKind::kAbsent)
        return Within(location + item.suffix, read.error());
    }
    return {};
  }

  Status Harvest(const InputFile& file) {
    HM_ASSIGN(const Container container, SniffContainer(file, ""));
    if (container == Container::kAvro || container == Container::kParquet) {
      return ReadRows(file, {}, {.container = container}, [&](const Values& row) {
        for (const Value& cell : row) Harvest(cell);
        return true;
      });
    }
    if (file.Size() > ByteStream::kMaxRecord) return Unsupported("it is too large to read");
    HM_ASSIGN(std::string text, file.Read(0, file.Size()));
    if (CodecByMagic(text) != Codec::kNone) {
      HM_ASSIGN(text, DecompressAll(CodecByMagic(text), text));
    }
    const std::vector<std::string_view> documents =
        Json::Parse(text) ? std::vector<std::string_view>{text} : Split(text, '\n');
    for (const std::string_view line : documents) Harvest(Json::Parse(line).value_or(Json(Trim(line))));
    return {};
  }

  void Harvest(const Value& value) {
    if (const std::optional<std::string_view> text = BytesOf(value)) Note(*text);
    if (const auto* inner = value.If<Values>()) {
      for (const Value& each : *inner) Harvest(each);
    }
  }

  void Harvest(const Json& json) {
    Note(json.AsString());
    for (const Json& item : json.Items()) Harvest(item);
    for (const auto& [key, member] : json.Members()) Harvest(member);
  }

  void Note(std::string_view text) {
    if (!text.contains('/')) return;
    const std::string& root = table_.spark_path.empty() ? table_.location : table_.spark_path;
    const std::string place =
        text.starts_with("../") ? Location::Parse(JoinPath(root, text)).ToString() : std::string(text);
    const bool is_path = place.starts_with('/') || !Location::Parse(place).scheme.empty();
    // A partition's directory below the table is written without the table's own.
    if (is_path ? !root.empty() && IsWithin(place, root) && !place.contains("/../")
                : !place.contains(":/") && !place.contains("=/") && !place.contains("\\:"))
      return;
    const bool is_file = is_path &&
                         std::ranges::any_of(std::array{".parquet", ".orc", ".avro"},
                                             [&](const char* ending) { return place.ends_with(ending); }) &&
                         place.find_first_of(",; ") == std::string::npos &&
                         !search_.shared_names.contains(BaseName(ParentPath(place)));
    named_.emplace(is_file ? ParentPath(place) : place);
  }

  const IndirectSearch& search_;
  const Resolver& resolver_;
  Table table_;
  IndirectPlaces found_;
  std::set<std::string> named_;
};

}  // namespace

Result<IndirectPlaces> FindIndirectPlaces(const IndirectSearch& search, const Table& table,
                                          Strings outside_partitions) {
  return IndirectFinder(search, table).Find(std::move(outside_partitions), false);
}

Result<IndirectPlaces> FindIndirectPlaces(const IndirectSearch& search, const std::string& location) {
  return IndirectFinder(search, {.location = location}).Find({}, true);
}

}  // namespace hivemend
