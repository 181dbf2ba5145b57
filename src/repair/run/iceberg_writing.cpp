#include "repair/run/iceberg_writing.h"

#include "base/unicode.h"
#include "formats/data_file.h"
#include "formats/iceberg/snapshot_writer.h"
#include "formats/profile_file.h"
#include "formats/rewrite_file.h"
#include "repair/migration_survey.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// A longer text would swell the manifests. Its beginning is still a lower bound, and no upper one.
constexpr std::size_t kBoundCharacters = 16;

void AddBounds(const LeafProfile& leaf, const IcebergField& field, ManifestEntry& entry) {
  std::optional<std::string> lower = BoundBytes(leaf.lowest, field.type);
  std::optional<std::string> upper = BoundBytes(leaf.highest, field.type);
  if (!lower || !upper) return;
  if (field.type.IsText()) {
    if (!IsUtf8(*lower) || !IsUtf8(*upper)) return;
    lower->resize(FirstCharacters(*lower, kBoundCharacters).size());
    if (const std::string_view start = FirstCharacters(*upper, kBoundCharacters); start.size() < upper->size()) {
      // Raising its last plain character gives a text after all that begin so.
      const std::size_t last =
          start.size() - static_cast<std::size_t>(std::ranges::find_if(start.rbegin(), start.rend(),
                                                                       [](char c) { return IsAscii(c) && c < '~'; }) -
                                                  start.rbegin());
      if (last == 0) return;
      upper->resize(last);
      ++upper->back();
    }
  }
  entry.lower_bounds[field.id] = *std::move(lower);
  entry.upper_bounds[field.id] = *std::move(upper);
}

ManifestEntry EntryFor(const SurveyedFile& file) {
  ManifestEntry entry{.path = file.location,
                      .container = file.traits.container,
                      .rows = file.profile.rows,
                      .size = file.size,
                      .partition = *file.partition};
  if (std::ranges::is_sorted(file.profile.split_offsets)) entry.split_offsets = file.profile.split_offsets;
  for (const FedLeaf& fed : file.fit.leaves) {
    if (fed.repeats) continue;
    const LeafProfile& leaf = file.profile.leaves.at(fed.leaf);
    if (leaf.nulls && *leaf.nulls <= entry.rows) entry.nulls[fed.field->id] = static_cast<std::int64_t>(*leaf.nulls);
    AddBounds(leaf, *fed.field, entry);
  }
  return entry;
}

class IcebergWriter {
 public:
  IcebergWriter(const RunContext& context, const PlannedTable& planned)
      : context_(context), planned_(planned), migration_(*planned.migration) {}

  Status Write(const Parameters& properties) {
    NewIcebergTable table = migration_.table;
    table.properties[kNameMappingKey] = ToJson(migration_.shape.names).Dump();
    table.properties.insert(properties.begin(), properties.end());
    HM_ASSIGN(root_, context_.files.Reach(table.location));
    HM_ASSIGN(writer_, context_.files.WriterFor(root_));
    like_ = root_.path;
    SnapshotWriter snapshot(table, [&](const std::string& name, std::string_view bytes) {
      return Put(migration_.place + "/metadata/" + name, bytes);
    });
    Workers workers(root_.store->IsRemote() && migration_.copied.files == 0 ? context_.options.policy.max_requests
                                                                            : context_.options.jobs);
    std::mutex mutex;
    HM_TRY(SurveyMigration(context_.resolver, workers, planned_.preconditions, migration_,
                           [&](SurveyedFile& file) -> Status {
                             if (!file.HasRows()) return {};
                             if (context_.options.is_interrupted()) return Invalid("it was interrupted");
                             if (const Status ready = MakeReadable(file); !ready)
                               return Within(file.location, ready.error());
                             const ManifestEntry entry = EntryFor(file);
                             const std::scoped_lock lock(mutex);
                             if (like_ == root_.path && file.address.store == root_.store) like_ = file.address.path;
                             return snapshot.Add(entry);
                           }));
    HM_ASSIGN(const std::string list, snapshot.Finish());
    if (snapshot.totals().files.files != migration_.files.files || snapshot.totals().rows != migration_.rows)
      return Invalid("its files have changed since the plan was made; undo this run, and plan again");
    return Put(migration_.MetadataLocation(), MetadataText(table, list, snapshot.totals(), Now()))
        .transform([](const std::string&) {});
  }

 private:
  /// Has `file` describe its copy, if it needs one.
  Status MakeReadable(SurveyedFile& file) {
    const bool loses =
        file.fit.quirks.contains(Quirk::kNanoseconds) || file.fit.quirks.contains(Quirk::kOrcNanoseconds);
    if (!file.fit.obstacle.empty()) return Invalid("{}", file.fit.obstacle);
    if (loses && !migration_.cuts_nanoseconds) return Invalid("it has nanoseconds, which the plan did not see");
    if (!file.fit.NeedsCopy()) return {};
    SurveyedFile copy{.location = migration_.CopyOf(file.location), .partition = file.partition};
    HM_ASSIGN(copy.address, context_.files.Reach(copy.location));
    if (const Status there = copy.address.Probe(); !there) {
      if (there.error().kind != ErrorKind::kAbsent) return there;
      HM_TRY(MakeWay(copy.location, file.location));
      HM_TRY(Create(copy.address, file.address.path, [&](NewFile& output) { return Copy(file, output); }));
    }
    HM_ASSIGN(const std::unique_ptr<InputFile> input, copy.address.Open());
    HM_ASSIGN(FileFacts facts, DescribeFile(*input, "", {{.container = file.traits.container}}, schemas_));
    if (!facts.traits.schema) return FailsVerification(facts.problem);
    copy.size = input->Size();
    copy.traits = std::move(facts.traits);
    HM_ASSIGN(copy.profile, ProfileFile(*input, copy.traits));
    copy.fit = FitOf(shape_of_copies_, copy.traits, copy.profile);
    if (copy.profile.rows != file.profile.rows || copy.fit.NeedsCopy())
      return FailsVerification("Iceberg would misread it too");
    file = std::move(copy);
    return {};
  }

  static Status Copy(const SurveyedFile& file, NewFile& output) {
    HM_ASSIGN(std::unique_ptr<InputFile> source, file.address.OpenListed(file.size));
    if (file.address.store->IsRemote()) {
      HM_ASSIGN(source, NewFile::Fetch(*source));
    }
    return RewriteFile(*source, {.container = file.traits.container}, file.traits, file.fit.recipe, output)
        .transform([](const RewrittenFile&) {});
  }

  /// Makes the directories above a new file, each as open as the one that far above its model.
  Status MakeWay(const std::string& location, const std::string& model) {
    const std::string directory(ParentPath(location));
    const bool is_top = directory == migration_.place || ParentPath(directory) == migration_.place;
    const std::string like(is_top ? migration_.table.location : ParentPath(model));
    const std::scoped_lock lock(directories_mutex_);
    if (directories_.contains(directory)) return {};
    if (directory != migration_.place) HM_TRY(MakeWay(directory, like));
    HM_ASSIGN(const Address address, context_.files.Reach(directory));
    HM_ASSIGN(const Address pattern, context_.resolver.Resolve(like));
    HM_TRY(writer_->MakeDirectoryLike(address.path, pattern.path));
    directories_.insert(directory);
    return {};
  }

  /// A file has its name only once it is whole. An object shows no earlier anyway.
  Status Create(const Address& target, const std::string& like, const std::function<Status(NewFile&)>& fill) const {
    const Address draft{target.store, target.path + (target.store->objects() != nullptr ? "" : ".part")};
    HM_ASSIGN(const std::unique_ptr<NewFile> output, writer_->Create(draft.path, like));
    HM_TRY(fill(*output));
    HM_TRY(output->Finish());
    if (const Status arrived = CheckArrived(*output, draft); !arrived) {
      std::ignore = writer_->Remove(draft.path);
      return arrived;
    }
    return draft.path == target.path ? Status() : writer_->Move(draft.path, target.path);
  }

  Result<std::string> Put(const std::string& location, std::string_view bytes) {
    HM_TRY(MakeWay(location, location));
    HM_ASSIGN(const Address address, context_.files.Reach(location));
    HM_TRY(writer_->Remove(address.path));
    HM_TRY(Create(address, like_, [&](NewFile& output) { return output.Append(bytes); }));
    return location;
  }

  const RunContext& context_;
  const PlannedTable& planned_;
  const Migration& migration_;
  const IcebergShape shape_of_copies_{.declared = migration_.shape.declared,
                                      .fields = migration_.shape.fields,
                                      .names = migration_.shape.names,
                                      .is_of_copies = true};
  Address root_;
  std::string like_;  ///< The path of what the metadata is guarded as.
  std::unique_ptr<StoreWriter> writer_;
  SchemaCache schemas_;
  std::recursive_mutex directories_mutex_;
  std::set<std::string> directories_;
};

}  // namespace

Status WriteIceberg(const RunContext& context, const PlannedTable& table, const Parameters& properties) {
  return IcebergWriter(context, table).Write(properties);
}

}  // namespace hivemend
