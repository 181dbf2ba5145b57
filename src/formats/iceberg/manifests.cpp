#include "formats/iceberg/manifests.h"

#include "formats/avro/avro.h"

namespace hivemend {
namespace {

/// A record whose members go by name, since each format version has its own.
class NamedRecord {
 public:
  NamedRecord(const Fields& fields, const Values& values) : fields_(fields), values_(values) {}

  template <typename T>
  const T& Get(std::string_view name) const {
    static const T none{};
    const std::size_t place = FindField(fields_, name).value_or(values_.size());
    const T* found = place < values_.size() ? values_[place].If<T>() : nullptr;
    return found == nullptr ? none : *found;
  }

  /// Avro has no map whose keys are numbers, so these are lists of pairs.
  template <typename T>
  std::map<int, T> ById(std::string_view name) const {
    std::map<int, T> found;
    for (const Value& item : Get<Values>(name)) {
      const auto* pair = item.If<Values>();
      if (pair != nullptr && pair->size() == 2 && (*pair)[0].If<std::int64_t>() != nullptr &&
          (*pair)[1].If<T>() != nullptr)
        found.emplace(*(*pair)[0].If<std::int64_t>(), *(*pair)[1].If<T>());
    }
    return found;
  }

 private:
  const Fields& fields_;
  const Values& values_;
};

Result<Fields> FieldsWith(const InputFile& file, std::string_view member) {
  constexpr std::uint64_t kShortestFile = 32;
  if (file.Size() < kShortestFile) return Invalid("it is empty or cut off");
  SchemaCache schemas;
  HM_ASSIGN(const FileFacts facts, DescribeAvro(file, schemas));
  if (!FindField(facts.traits.schema->columns, member)) return Invalid("its records have no {}", member);
  return facts.traits.schema->columns;
}

Container ContainerNamed(const std::string& name) {
  for (const Container container : {Container::kParquet, Container::kOrc, Container::kAvro}) {
    if (EqualsIgnoringCase(NameOf(container), name)) return container;
  }
  return Container::kUnknown;
}

}  // namespace

Result<Strings> ReadManifestList(const InputFile& file) {
  HM_ASSIGN(const Fields fields, FieldsWith(file, "manifest_path"));
  Strings paths;
  HM_TRY(ReadAvroRows(file, [&](const Values& row) {
    paths.push_back(NamedRecord(fields, row).Get<std::string>("manifest_path"));
    return true;
  }));
  return paths;
}

Status ReadManifest(const InputFile& file, const std::function<void(ManifestEntry)>& take) {
  constexpr std::int64_t kDeleted = 2;
  HM_ASSIGN(const Fields fields, FieldsWith(file, "data_file"));
  const Fields& members = fields[FindField(fields, "data_file").value_or(0)].type.children;
  return ReadAvroRows(file, [&](const Values& row) {
    const NamedRecord entry(fields, row);
    const NamedRecord data(members, entry.Get<Values>("data_file"));
    if (entry.Get<std::int64_t>("status") == kDeleted) return true;
    take({data.Get<std::string>("file_path"), ContainerNamed(data.Get<std::string>("file_format")),
          data.Get<std::int64_t>("content") != 0, static_cast<std::uint64_t>(data.Get<std::int64_t>("record_count")),
          static_cast<std::uint64_t>(data.Get<std::int64_t>("file_size_in_bytes")),
          data.ById<std::int64_t>("null_value_counts"), data.ById<std::string>("lower_bounds"),
          data.ById<std::string>("upper_bounds")});
    return true;
  });
}

}  // namespace hivemend
