#include "repair/run/copier.h"

#include <algorithm>
#include <random>
#include <ranges>
#include <thread>

#include "base/wording.h"
#include "formats/data_file.h"
#include "formats/rewrite_file.h"
#include "repair/rewrite_json.h"
#include "repair/run/merge_sources.h"
#include "rules/analysis/file_sample.h"

namespace hivemend {
namespace {

/// The rows of a text file that is only copied.
constexpr std::uint64_t kUncounted = UINT64_MAX;

Result<std::string> MarkAt(const Address& address, std::string (*mark)(const InventoryItem&) = FileMark) {
  return FileAccess::Look(address).transform(
      [&](const Inventory& found) { return found.empty() ? "" : mark(found[0]); });
}

/// The stores have tried again as often as they may, so no failure is left in doubt.
Result<State> OrRefusal(const CopyJob& job, Result<State> copy) {
  return copy ? std::move(copy) : Invalid("{} could not be rewritten: {}", job.location, copy.error().message);
}

}  // namespace

Status CheckArrived(const NewFile& sent, const Address& target) {
  if (!target.store->IsRemote()) return {};
  HM_ASSIGN(const std::unique_ptr<InputFile> stored, target.Open());
  HM_ASSIGN(const std::uint64_t meant, HashOfRange(sent, 0, sent.Size()));
  HM_ASSIGN(const std::uint64_t found, HashOfRange(*stored, 0, stored->Size()));
  return meant == found ? Status() : FailsVerification("the store returns different bytes than were written");
}

std::string FileMark(const InventoryItem& file) { return fmt::format("{}/{}", file.size, file.version); }

std::string SourceMark(const InventoryItem& file) {
  return file.fine.serial == 0 ? FileMark(file) : fmt::format("{}/{:x}", FileMark(file), file.fine.serial);
}

std::string MergedField(const Parameters& merged) { return Json(Json::Object(merged.begin(), merged.end())).Dump(); }

Parameters MergedIn(const State& copy) {
  const Json merged = Json::Parse(Lookup(copy, state::kMerged)).value_or(Json());
  Parameters marks;
  for (const auto& [name, mark] : merged.Members()) marks[name] = mark.AsString();
  return marks;
}

Copier::Copier(const FileAccess& access, const PlannedTable& table)
    : access_(access),
      rewrite_(table.ItsRewrite()),
      helpers_(std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, 4)) {
  Restate(table_, Patched(table.preconditions.table, {state::kColumns}, {{state::kColumns, rewrite_.old_columns}}));
}

Result<RewriteRecipe> Copier::RecipeFor(const CopyJob& job, const FileFormat& format, const FileSchema& schema) const {
  const std::string columns = ToString(schema.columns);
  for (const RewriteRecipe& recipe : rewrite_.recipes) {
    if (recipe.format != NameOf(format) || recipe.file_columns != columns) continue;
    const bool was_seen = job.is_as_planned && std::ranges::binary_search(recipe.partitions, job.partition) &&
                          (recipe.files.empty() || std::ranges::binary_search(recipe.files, job.location));
    if (schema.named || was_seen) return RewriteRecipe{.width = recipe.width, .mapping = recipe.mapping};
  }
  if (!schema.named && !rewrite_.takes_later_positional)
    return Invalid(
        "its directory has been written since the plan was made, and its files have no column names, so nothing proves "
        "their order; undo this run, and plan again");
  Fields stored = schema.columns;
  if (format.container == Container::kText) stored.resize(std::max(stored.size(), table_.columns().size()));
  if (!schema.named) stored = NamedInOrder(std::move(stored), table_.columns());
  const Fields declared = ColumnList::From(ColumnsIn(rewrite_.new_columns))->fields;
  for (const auto& [old, name] : rewrite_.wishes.renamed) {
    if (FindField(stored, old) && FindField(declared, old))
      return Invalid(
          "the file was written after the plan was made, so its {} may not be the one that --renamed means; undo this "
          "run, and plan again",
          old);
  }
  const ColumnMapping mapping = MapColumns(format.container, stored, declared, rewrite_.wishes);
  if (const Strings dropped = DroppedBy(stored, mapping); !dropped.empty())
    return Invalid("the file was written after the plan was made, and would lose {}; undo this run, and plan again",
                   Listed(dropped));
  if (const std::string name = NameTakenTwice(mapping); !name.empty())
    return Invalid(
        "the file was written after the plan was made, and would have two columns called {}; undo this run, and plan "
        "again",
        name);
  return RewriteRecipe{.width = stored.size(), .mapping = mapping};
}

Result<std::vector<CopyJob>> Copier::JobsFor(const CopyJob& model, const Inventory& files, const Resolver& resolver,
                                             int threads) const {
  std::vector<FileGrouper::Group> groups;
  if (rewrite_.compaction) {
    FileGrouper grouper{resolver, *rewrite_.compaction, FormatOf(model), table_.columns(), threads};
    if (!rewrite_.only_merges)
      grouper.also_alike = [&](const InventoryItem& file, const FileSchema& schema) {
        CopyJob job = model;
        job.location = file.suffix;
        return RecipeFor(job, grouper.format, schema).transform([](const RewriteRecipe& recipe) {
          return MappingJson(recipe.mapping).Dump();
        });
      };
    HM_ASSIGN(groups, grouper.GroupsOf(files));
  } else {
    for (const InventoryItem& file : files) groups.push_back({{file}});
  }
  std::vector<CopyJob> jobs;
  for (const FileGrouper::Group& group : groups) {
    CopyJob& job = jobs.emplace_back(model);
    job.location = group.files[0].suffix;
    job.mark = SourceMark(group.files[0]);
    job.is_encoded = group.is_encoded;
    for (const InventoryItem& file : group.files | std::views::drop(1))
      job.merged.emplace(BaseName(file.suffix), SourceMark(file));
  }
  return jobs;
}

Status Copier::MakeWay(const std::string& location, const std::string& mirrored) {
  const std::string directory(ParentPath(mirrored));
  const std::string model(ParentPath(location));
  if (const std::scoped_lock lock(mutex_); directories_.contains(directory)) return {};
  const bool is_aside = IsWithin(directory, rewrite_.Side());
  const bool is_top = is_aside ? directory == rewrite_.Side() : !IsInQuarantine(directory);
  if (!is_top) HM_TRY(MakeWay(model, directory));
  HM_ASSIGN(const Address address, access_.Reach(directory));
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(address));
  HM_TRY(writer->MakeDirectory(address.path, true));
  const Result<Address> like = access_.Reach(is_top ? rewrite_.root : model);
  const Status alike =
      like && like->store == address.store ? writer->MakeDirectoryLike(address.path, like->path) : Status();
  // One that cannot have its model's owner stays closed to all but this account, which will not do for one that is
  // read.
  if (!alike && is_aside) return Within(directory + " cannot be made as open as the old directory", alike.error());
  const std::scoped_lock lock(mutex_);
  directories_.insert(directory);
  return {};
}

FileFormat Copier::FormatOf(const CopyJob& job) const {
  return DeclaredFormat(table_, job.storage ? *job.storage : *table_.storage);
}

Result<RewrittenFile> Copier::Merge(const CopyJob& job, const Address& home, const FileTraits& traits,
                                    NewFile& output) {
  SourceFiles sources(job, home);
  HM_ASSIGN(const RewrittenFile merged,
            MergeFiles({sources.files(), [&](std::size_t i) { return sources.Open(i); }, job.is_encoded, helpers_},
                       FormatOf(job), traits, output));
  return sources.CheckUnchanged().transform([&] { return merged; });
}

Result<RewrittenFile> Copier::Fill(const CopyJob& job, const Address& home, NewFile& output) {
  HM_ASSIGN(std::unique_ptr<InputFile> source, home.Open());
  HM_TRY(home.CheckClosed({{.size = source->Size()}}));
  if (home.store->IsRemote()) {
    HM_ASSIGN(source, NewFile::Fetch(*source));
  }
  const FileFormat format = FormatOf(job);
  HM_ASSIGN(FileFacts facts, DescribeFile(*source, job.location, {format, &table_.columns()}, schemas_));
  facts.traits.placement.copying = job.location.ends_with("._COPYING_");
  if (const std::string obstacle = rewrite_.only_merges ? "" : RewriteObstacle(format, facts.traits); !obstacle.empty())
    return Invalid("{}{}{}", obstacle, facts.problem.empty() ? "" : ": ", facts.problem);
  const bool merges = !job.merged.empty() && source->Size() > 0;
  const bool keeps_columns = rewrite_.only_merges || !facts.traits.schema || facts.traits.schema->columns.empty();
  if (keeps_columns && merges) return Merge(job, home, facts.traits, output);
  if (keeps_columns) {
    HM_TRY(SourceFiles(job, home).CheckUnchanged());
    HM_ASSIGN(const std::uint64_t checksum, CopyRange(*source, 0, source->Size(), output));
    const bool is_counted = format.HasSchema() || source->Size() == 0 || !rewrite_.only_merges;
    return RewrittenFile{is_counted ? facts.counts.rows : kUncounted, checksum};
  }
  if (merges) {
    HM_ASSIGN(Spool spool, Spool::Temporary());
    auto whole = std::make_unique<NewFile>(std::move(spool));
    HM_TRY(Merge(job, home, facts.traits, *whole));
    source = std::move(whole);
  }
  HM_ASSIGN(const RewriteRecipe recipe, RecipeFor(job, format, *facts.traits.schema));
  return RewriteFile(*source, format, facts.traits, recipe, output);
}

Result<State> Copier::Write(const CopyJob& job, const Address& home, const Address& target, StoreWriter& writer) {
  HM_ASSIGN(const std::unique_ptr<NewFile> output, writer.Create(target.path, home.path));
  HM_ASSIGN(const RewrittenFile file, Fill(job, home, *output));
  HM_TRY(output->Finish());
  HM_TRY(CheckArrived(*output, target));
  HM_ASSIGN(const std::string source_mark, MarkAt(home, SourceMark));
  if (source_mark != job.mark) return Invalid("the file changed while it was copied; the same command copies it again");
  HM_ASSIGN(const std::string mark, MarkAt(target));
  State copy{{state::kExists, "true"},
             {state::kReplacement, mark},
             {state::kSource, job.mark},

             {state::kChecksum, fmt::format("{:016x}", file.checksum)}};
  if (file.rows != kUncounted) copy[state::kRows] = std::to_string(file.rows);
  if (!job.merged.empty()) copy[state::kMerged] = MergedField(job.merged);
  return copy;
}

Result<State> Copier::CopyTo(const CopyJob& job, const std::string& location) {
  HM_ASSIGN(const Address home, access_.Reach(job.location));
  HM_ASSIGN(const Address target, access_.Reach(location));
  if (home.store != target.store) return Invalid("it is not on the store of {}", rewrite_.place);
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(target));
  Result<State> copy = Write(job, home, target, *writer);
  if (copy) (*copy)[state::kTarget] = location;
  if (!copy) std::ignore = writer->Remove(target.path);
  return copy;
}

Result<State> Copier::Copy(const CopyJob& job) {
  if (!job.ready.empty()) return OrRefusal(job, MoveToTarget(job, job.ready));
  return OrRefusal(job, MakeWay(job.location, job.target).and_then([&] { return CopyTo(job, job.target); }));
}

Status Copier::PrepareAttempts() {
  HM_TRY(MakeWay(rewrite_.root, AttemptsPlace()));
  HM_ASSIGN(const Address place, access_.Reach(AttemptsPlace()));
  return access_.WriterFor(place).and_then([&](const auto& writer) { return writer->MakeDirectory(place.path, true); });
}

Result<State> Copier::CopyAsWorker(const CopyJob& job) {
  std::random_device random;
  return OrRefusal(job, CopyTo(job, fmt::format("{}/{:08x}{:08x}", AttemptsPlace(), random(), random())));
}

Status Copier::CheckAttempt(const CopyJob& job, const Address& attempt, const State& reported) {
  HM_ASSIGN(const Address home, access_.Reach(job.location));
  HM_ASSIGN(const std::string source_mark, MarkAt(home, SourceMark));
  HM_ASSIGN(const std::string mark, MarkAt(attempt));
  if (source_mark != job.mark || mark != Lookup(reported, state::kReplacement))
    return FailsVerification("the copy or its original has changed since the worker made it");
  HM_TRY(SourceFiles(job, home).CheckUnchanged());
  for (const Address* address : {&home, &attempt}) {
    if (address == &home && !job.merged.empty()) continue;
    HM_ASSIGN(const std::unique_ptr<InputFile> file, address->Open());
    HM_ASSIGN(const FileFacts facts, DescribeFile(*file, job.location, {FormatOf(job)}, schemas_));
    if (facts.traits.condition == Condition::kCorrupt) return FailsVerification(facts.problem);
    if (FormatOf(job).HasSchema() && std::to_string(facts.counts.rows) != Lookup(reported, state::kRows))
      return FailsVerification("the copy has a different number of rows");
  }
  return {};
}

Result<State> Copier::MoveToTarget(const CopyJob& job, State copy) {
  HM_ASSIGN(const Address from, access_.Reach(std::exchange(copy[state::kTarget], job.target)));
  HM_ASSIGN(const Address to, access_.Reach(job.target));
  HM_TRY(MakeWay(job.location, job.target));
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(to));
  HM_TRY(writer->Remove(to.path));
  HM_TRY(writer->Move(from.path, to.path));
  HM_ASSIGN(copy[state::kReplacement], MarkAt(to));
  return copy;
}

Result<State> Copier::Adopt(const CopyJob& job, const State& attempt) {
  const auto adopt = [&] -> Result<State> {
    const std::string written(Lookup(attempt, state::kTarget));
    if (ParentPath(written) != AttemptsPlace())
      return FailsVerification("the copy is not in the directory that workers write to");
    HM_ASSIGN(const Address from, access_.Reach(written));
    HM_TRY(CheckAttempt(job, from, attempt));
    return MoveToTarget(job, attempt);
  };
  return OrRefusal(job, adopt());
}

void Copier::RemoveAttempts() const {
  const Result<Address> place = access_.Reach(AttemptsPlace());
  const Result<std::unique_ptr<StoreWriter>> writer =
      place.and_then([&](const Address& at) { return access_.WriterFor(at); });
  if (!writer) return;
  for (const InventoryItem& item : place->TakeInventory().value_or(Inventory()) | std::views::reverse)
    std::ignore = (*writer)->Remove(place->path + item.suffix);
}

}  // namespace hivemend
