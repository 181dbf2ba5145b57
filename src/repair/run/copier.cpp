#include "repair/run/copier.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "base/wording.h"
#include "formats/data_file.h"
#include "formats/rewrite_file.h"
#include "rules/analysis/file_sample.h"

namespace hivemend {
namespace {

Status CheckArrived(const NewFile& sent, const Address& target) {
  HM_ASSIGN(const std::unique_ptr<InputFile> stored, target.Open());
  HM_ASSIGN(const std::uint64_t meant, HashOfRange(sent, 0, sent.Size()));
  HM_ASSIGN(const std::uint64_t found, HashOfRange(*stored, 0, stored->Size()));
  return meant == found ? Status() : FailsVerification("the store returns different bytes than were written");
}

Result<std::string> MarkAt(const Address& address, std::string (*mark)(const InventoryItem&) = FileMark) {
  return FileAccess::Look(address).transform(
      [&](const Inventory& found) { return found.empty() ? "" : mark(found[0]); });
}

/// The stores have tried again as often as they may, so no failure is left in doubt.
Result<State> OrRefusal(const CopyJob& job, Result<State> copy) {
  return copy ? std::move(copy) : Invalid("{} could not be rewritten: {}", job.location, copy.error().message);
}

}  // namespace

std::string FileMark(const InventoryItem& file) { return fmt::format("{}/{}", file.size, file.version); }

std::string SourceMark(const InventoryItem& file) {
  return file.fine.serial == 0 ? FileMark(file) : fmt::format("{}/{:x}", FileMark(file), file.fine.serial);
}

Copier::Copier(const FileAccess& access, const PlannedTable& table) : access_(access), rewrite_(table.rewrite.value()) {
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

Status Copier::MakeWay(const std::string& location, const std::string& mirrored) {
  const std::string directory(ParentPath(mirrored));
  const std::string model(ParentPath(location));
  if (const std::scoped_lock lock(mutex_); directories_.contains(directory)) return {};
  const bool is_top = !IsInQuarantine(directory);
  if (!is_top) HM_TRY(MakeWay(model, directory));
  HM_ASSIGN(const Address address, access_.Reach(directory));
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(address));
  HM_TRY(writer->MakeDirectory(address.path, true));
  // One that cannot have its model's owner stays closed to all but this account.
  if (const Result<Address> like = access_.Reach(is_top ? rewrite_.root : model); like && like->store == address.store)
    std::ignore = writer->MakeDirectoryLike(address.path, like->path);
  const std::scoped_lock lock(mutex_);
  directories_.insert(directory);
  return {};
}

FileFormat Copier::FormatOf(const CopyJob& job) const {
  return DeclaredFormat(table_, job.storage ? *job.storage : *table_.storage);
}

Result<State> Copier::Write(const CopyJob& job, const Address& home, const Address& target, StoreWriter& writer) {
  HM_ASSIGN(std::unique_ptr<InputFile> source, home.Open());
  HM_TRY(home.CheckClosed({{.size = source->Size()}}));
  if (home.store->IsRemote()) {
    HM_ASSIGN(source, NewFile::Fetch(*source));
  }
  const FileFormat format = FormatOf(job);
  HM_ASSIGN(FileFacts facts, DescribeFile(*source, job.location, {format, &table_.columns()}, schemas_));
  facts.traits.placement.copying = job.location.ends_with("._COPYING_");
  if (const std::string obstacle = RewriteObstacle(format, facts.traits); !obstacle.empty())
    return Invalid("{}{}{}", obstacle, facts.problem.empty() ? "" : ": ", facts.problem);
  HM_ASSIGN(const std::unique_ptr<NewFile> output, writer.Create(target.path, home.path));
  RewrittenFile file;
  if (!facts.traits.schema || facts.traits.schema->columns.empty()) {
    file.rows = facts.counts.rows;
    HM_ASSIGN(file.checksum, CopyRange(*source, 0, source->Size(), *output));
  } else {
    HM_ASSIGN(const RewriteRecipe recipe, RecipeFor(job, format, *facts.traits.schema));
    HM_ASSIGN(file, RewriteFile(*source, format, facts.traits, recipe, *output));
  }
  HM_TRY(output->Finish());
  if (target.store->IsRemote()) HM_TRY(CheckArrived(*output, target));
  HM_ASSIGN(const std::string source_mark, MarkAt(home, SourceMark));
  if (source_mark != job.mark) return Invalid("the file changed while it was copied; the same command copies it again");
  HM_ASSIGN(const std::string mark, MarkAt(target));
  return State{{state::kExists, "true"},
               {state::kReplacement, mark},
               {state::kSource, job.mark},
               {state::kRows, std::to_string(file.rows)},
               {state::kChecksum, fmt::format("{:016x}", file.checksum)}};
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
  const std::string location = rewrite_.CopyOf(job.location);
  return OrRefusal(job, MakeWay(job.location, location).and_then([&] { return CopyTo(job, location); }));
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
  for (const Address* address : {&home, &attempt}) {
    HM_ASSIGN(const std::unique_ptr<InputFile> file, address->Open());
    HM_ASSIGN(const FileFacts facts, DescribeFile(*file, job.location, {FormatOf(job)}, schemas_));
    if (facts.traits.condition == Condition::kCorrupt) return FailsVerification(facts.problem);
    if (FormatOf(job).HasSchema() && std::to_string(facts.counts.rows) != Lookup(reported, state::kRows))
      return FailsVerification("the copy has a different number of rows");
  }
  return {};
}

Result<State> Copier::Adopt(const CopyJob& job, State attempt) {
  const auto adopt = [&] -> Result<State> {
    const std::string written = std::exchange(attempt[state::kTarget], rewrite_.CopyOf(job.location));
    if (ParentPath(written) != AttemptsPlace())
      return FailsVerification("the copy is not in the directory that workers write to");
    HM_ASSIGN(const Address from, access_.Reach(written));
    HM_ASSIGN(const Address to, access_.Reach(attempt[state::kTarget]));
    HM_TRY(CheckAttempt(job, from, attempt));
    HM_TRY(MakeWay(job.location, attempt[state::kTarget]));
    HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(to));
    HM_TRY(writer->Remove(to.path));
    HM_TRY(writer->Move(from.path, to.path));
    HM_ASSIGN(attempt[state::kReplacement], MarkAt(to));
    return attempt;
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
