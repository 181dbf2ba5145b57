#include "repair/migration_survey.h"

#include "base/unicode.h"
#include "formats/data_file.h"
#include "formats/profile_file.h"
#include "model/partition_name.h"
#include "storage/listing.h"
#include "types/exact_cast.h"

namespace hivemend {
namespace {

std::optional<Value> KeyValueOf(const std::string& text, const Type& declared, const Type& type) {
  if (text == kDefaultPartition) return Value();
  if (type.kind == Kind::kBoolean)
    return Contains({"true", "false"}, Lower(text)) ? std::optional(Value{Lower(text) == "true"}) : std::nullopt;
  if (type.IsNumber()) {
    const std::optional<Decimal> number = Decimal::Parse(text);
    const Result<Value> exact = number ? CastExactly({*number}, Type::Of(Kind::kDecimal), declared) : Invalid("");
    return exact ? std::optional(*exact) : std::nullopt;
  }
  if (type.kind == Kind::kDate) return Date::Parse(text).transform([](Date day) { return Value{day}; });
  if (type.kind == Kind::kTimestamp) {
    const std::optional<Timestamp> time = Timestamp::Parse(text);
    return time && time->nanos % 1000 == 0 ? std::optional(Value{*time}) : std::nullopt;
  }
  if (!IsUtf8(text)) return std::nullopt;
  return Value{declared.kind == Kind::kChar ? text.substr(0, text.find_last_not_of(' ') + 1) : text};
}

class MigrationSurveyor {
 public:
  MigrationSurveyor(const Resolver& resolver, Workers& workers, const Migration& migration,
                    const std::function<Status(SurveyedFile&)>& visit)
      : resolver_(resolver), workers_(workers), migration_(migration), visit_(visit) {}

  Status SurveyDirectory(const std::string& given, const State& state, const Values& partition) {
    const std::string location = FullLocation(resolver_, given);
    StorageDescriptor storage;
    storage.input_format = Lookup(state, state::kInputFormat);
    storage.serde = Lookup(state, state::kSerde);
    const Expectation expected{DeclaredFormat(Table(), storage)};
    HM_ASSIGN(const Address directory, resolver_.Resolve(location));
    const Result<Listing> listing = ListTree(directory);
    if (!listing)
      return listing.error().kind == ErrorKind::kAbsent ? resolver_.ProvesAbsence(directory)
                                                        : Within(location, listing.error());
    return FirstFailure(listing->files.size(), [&](std::size_t i) -> Status {
      const ListedFile& listed = listing->files[i];
      SurveyedFile file{JoinPath(location, listed.path), directory.Child(listed.path), listed.size, &partition};
      HM_TRY(Open(file, listed, expected).transform_error([&](const Error& error) {
        return Within(file.location, error).error();
      }));
      if (listed.placement.nested && file.HasRows()) file.fit.quirks.insert(Quirk::kInSubdirectory);
      return visit_(file);
    });
  }

  Status FirstFailure(std::size_t count, const std::function<Status(std::size_t)>& task) {
    std::mutex mutex;
    std::atomic<std::size_t> first = count;
    Status status;
    workers_.ForEach(count, [&](std::size_t i) {
      Status done = i < first ? task(i) : Status();
      if (done) return;
      const std::scoped_lock lock(mutex);
      if (i < first) std::tie(first, status) = std::pair(i, std::move(done));
    });
    return status;
  }

 private:
  Status Open(SurveyedFile& file, const ListedFile& listed, const Expectation& expected) {
    if (listed.path.empty()) return Invalid("it is a file, where a directory should be");
    if (listed.size == 0) {
      file.fit.quirks.insert(Quirk::kZeroBytes);
      return {};
    }
    HM_ASSIGN(const std::unique_ptr<InputFile> input, file.address.OpenListed(listed.size));
    HM_ASSIGN(FileFacts facts, DescribeFile(*input, listed.path, expected, schemas_));
    if (!facts.traits.schema)
      return Invalid("it is no sound {} file{}{}", NameOf(expected.format), facts.problem.empty() ? "" : ": ",
                     facts.problem);
    file.traits = std::move(facts.traits);
    HM_ASSIGN(file.profile, ProfileFile(*input, file.traits));
    if (!file.HasRows()) return {};
    HM_TRY(ReadLeaves(*input, file.traits, LeavesToRead(migration_.shape, file.traits, file.profile), file.profile));
    file.fit = FitOf(migration_.shape, file.traits, file.profile);
    if (listed.placement.copying || listed.placement.temporary)
      file.fit.obstacle = "its name says that it is still being written";
    if (!IsUtf8(file.location) || file.location.find_first_of("#?") != std::string::npos)
      file.fit.obstacle = "its path has a '#', a '?' or bytes that are not UTF-8, which Iceberg's readers cannot open";
    return {};
  }

  const Resolver& resolver_;
  Workers& workers_;
  const Migration& migration_;
  const std::function<Status(SurveyedFile&)>& visit_;
  SchemaCache schemas_;
};

}  // namespace

Result<Values> PartitionValuesOf(const std::string& name, const Fields& declared, const IcebergFields& keys) {
  const std::vector<PartitionValue> parts = ParsePartitionName(name);
  if (parts.size() != keys.size() || declared.size() != keys.size())
    return Invalid("the partition {} has other keys than the table", name);
  Values values;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::optional<Value> value = KeyValueOf(parts[i].value, declared[i].type, keys[i].type);
    if (!value) return Invalid("in the partition {}, {} is no {}", name, keys[i].name, ToString(declared[i].type));
    values.push_back(*std::move(value));
  }
  return values;
}

std::string FullLocation(const Resolver& resolver, std::string_view given) {
  const std::string location = WithoutEndSlash(given);
  return Location::Parse(location).scheme.empty() ? resolver.warehouse().FileSystem() + location : location;
}

Status SurveyMigration(const Resolver& resolver, Workers& workers, const Preconditions& planned,
                       const Migration& migration, const std::function<Status(SurveyedFile&)>& visit) {
  MigrationSurveyor surveyor(resolver, workers, migration, visit);
  if (migration.table.keys.empty()) return surveyor.SurveyDirectory(migration.table.location, planned.table, {});
  const Fields declared = ColumnList::From(ColumnsIn(Lookup(planned.table, state::kKeys)))->fields;
  return surveyor.FirstFailure(planned.partitions.size(), [&](std::size_t i) -> Status {
    const Preconditions::Place& partition = planned.partitions[i];
    HM_ASSIGN(const Values values, PartitionValuesOf(partition.name, declared, migration.table.keys));
    return surveyor.SurveyDirectory(planned.LocationOf(partition), planned.storages.at(partition.storage), values);
  });
}

}  // namespace hivemend
