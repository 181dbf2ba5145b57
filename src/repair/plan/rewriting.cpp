#include "repair/plan/rewriting.h"

#include <algorithm>

#include "base/wording.h"
#include "formats/schema_cache.h"
#include "repair/plan/compacting.h"
#include "repair/plan/cutover_steps.h"
#include "repair/plan/lost_decimals.h"
#include "repair/plan/rewrite_place.h"
#include "repair/plan/shadow_sql.h"

namespace hivemend {
namespace {

class RewritePlanner {
 public:
  RewritePlanner(TablePlanner& planner, const RewriteRequest& request)
      : planner_(planner),
        facts_(planner.scanned),
        options_(planner.context.options),

        change_(request.change),
        takes_all_(request.takes_all),
        declared_(ColumnList::From(request.change.columns)->fields),
        batches_(planner.batches),
        chosen_(request.partitions) {}

  Status Run() {
    const PlannedTable untouched = planner_.planned;
    const Status planned = Plan();
    if (!planned || chosen_.empty()) {
      planner_.planned = untouched;
      RestoreAllBut({});
    }
    HM_TRY(planned);
    for (auto& [reason, names] : left_) {
      std::ranges::sort(names);
      planner_.Decline(change_.rule, reason, std::move(names));
    }
    return {};
  }

 private:
  Status Plan() {
    HM_TRY(CheckColumnsAreOurs(planner_));
    HM_TRY(CheckDirectoriesAreOwn(planner_));
    HM_TRY(CheckRenamesAreClear());
    HM_TRY(MapBatches());
    if (chosen_.empty()) return {};
    Refill();
    HM_TRY(LeaveOutUncured());
    if (chosen_.empty()) return {};
    Rewrite rewrite = Describe();
    AddWords(rewrite);
    if (options_.as_hiveql) return ProposeScript();
    if (options_.compaction) HM_TRY(AddCompaction(planner_, rewrite));
    HM_TRY(PlaceRewrite(planner_, std::move(rewrite), ExampleFile()));
    return ProposeCutover(planner_, change_);
  }

  std::string LocationOf(const std::string& name) const { return facts_.LocationOf(NumberOf(facts_, name)); }

  std::string ExampleFile() const {
    return rewrites_.empty() ? facts_.table.location : rewrites_[0].batch->files.at(0).location;
  }

  Status LeaveOut(const std::string& reason, const Strings& names) {
    if (takes_all_ && !names.empty()) return Invalid("{}", reason);
    if (!names.empty()) left_[reason].append_range(names);
    std::erase_if(chosen_, [&](const std::string& name) { return std::ranges::binary_search(names, name); });
    return {};
  }

  /// A name that the table has too may mean one column in older files and another in newer ones.
  Status CheckRenamesAreClear() const {
    for (const auto& [old, name] : options_.wishes.renamed) {
      std::set<Strings> schemas;
      for (const FileBatch& batch : batches_) {
        if (!batch.IsPositional() && FindField(batch.truth, old) && !PartitionsOf(facts_, batch, chosen_).empty())
          schemas.insert(NamesOf(batch.truth));
      }
      if (schemas.size() > 1 && FindField(facts_.table.columns(), old) && !EqualsIgnoringCase(old, name))
        return Invalid(
            "--renamed {0}={1}: files with different columns have {0}, and so has the table, so in some files it may "
            "be the table's column. Repair the older files first, with --partition",
            old, name);
    }
    return {};
  }

  /// All that the user is asked for comes in one command.
  Status MapBatches() {
    Strings questions;
    Strings requests;
    Strings asked;
    for (const FileBatch& batch : batches_) {
      const Strings own = PartitionsOf(facts_, batch, chosen_);
      if (own.empty()) continue;
      BatchRewrite& rewrite = rewrites_.emplace_back(RewriteOfBatch(planner_, batch, declared_, options_.wishes));
      lost_cells_.push_back(CountLostCells(planner_, declared_, rewrite));
      if (rewrite.request.empty()) continue;
      AddOnce(questions, rewrite.obstacle);
      AddOnce(requests, rewrite.request);
      asked.append_range(own);
    }
    SortUnique(asked);
    for (const BatchRewrite& rewrite : rewrites_) {
      if (!rewrite.obstacle.empty() && rewrite.request.empty())
        HM_TRY(LeaveOut(rewrite.obstacle, PartitionsOf(facts_, *rewrite.batch, chosen_)));
    }
    return LeaveOut(fmt::format("{}: {}", Join(questions, ". Also, "), planner_.Ask({Join(requests, " ")})), asked);
  }

  void Refill() {
    SimulatedCatalog& simulated = planner_.draft.simulated();
    std::map<std::string, Directory> filled;
    for (const std::string& name : chosen_) {
      const Directory* known = simulated.directories.Find(simulated.Identity(LocationOf(name)));
      filled[name] = originals_[name] = known != nullptr ? *known : Directory();
      filled[name].groups.clear();
    }
    for (const BatchRewrite& rewrite : rewrites_) {
      const Strings own = PartitionsOf(facts_, *rewrite.batch, chosen_);
      const auto group = own.empty() ? nullptr : std::make_shared<FileGroup>(rewrite.Written());
      for (const std::string& name : own) filled[name].groups.push_back(group);
    }
    for (const auto& [name, directory] : filled) planner_.draft.Refill(LocationOf(name), directory);
  }

  void RestoreAllBut(const Strings& names) {
    std::erase_if(originals_, [&](const auto& each) {
      const bool goes_back = !std::ranges::binary_search(names, each.first);
      if (goes_back) planner_.draft.Refill(LocationOf(each.first), each.second);
      return goes_back;
    });
  }

  Status LeaveOutUncured() {
    HM_ASSIGN(const std::vector<PlanStep> steps, ColumnSteps(planner_, change_, chosen_));
    const SimulationResult after = planner_.draft.Try(steps);
    std::map<std::string, Strings> uncured;
    for (const std::string& name : chosen_) {
      const Harm& harm = after.HarmIn(name);
      const std::string worse = Worsening(planner_.current.HarmIn(name), harm);
      const std::string why = !worse.empty() || (takes_all_ && !harm.misbound) ? worse : harm.of_columns;
      if (!why.empty()) uncured[why].push_back(name);
    }
    for (const auto& [why, names] : uncured)
      HM_TRY(LeaveOut(fmt::format("even after a rewrite, {}{}", takes_all_ ? InPartition(names[0]) : "", why), names));
    RestoreAllBut(chosen_);
    return {};
  }

  Rewrite Describe() const {
    const Table& table = planner_.draft.table();
    Rewrite rewrite{.root = table.location,
                    .partitions = chosen_,
                    .recipes = RecipesOf(facts_, rewrites_, chosen_),
                    .old_columns = ColumnsField(table.storage->columns->records),
                    .new_columns = ColumnsField(change_.columns),
                    .wishes = options_.wishes,
                    .takes_later_positional = SameFields(table.columns(), facts_.table.columns())};
    for (const std::string& name : chosen_) {
      const DirectoryFacts& directory = facts_.partitions[NumberOf(facts_, name)].directory;
      rewrite.tally.Add({directory.files, directory.bytes});
    }
    for (const FileBatch& batch : batches_) {
      const Strings order = OrderOf(batch, table.columns());
      const Strings names = NamesOf(table.columns());
      if (batch.layout->HasRows() && !batch.layout->traits.schema->named &&
          std::ranges::mismatch(order, names, EqualsIgnoringCase).in1 != order.end())
        rewrite.takes_later_positional = false;
    }
    return rewrite;
  }

  void AddWords(const Rewrite& rewrite) {
    Strings dropped;
    Strings& details = planner_.planned.details;
    std::map<std::pair<std::string, std::string>, Strings> mappings;
    for (std::size_t i = 0; i < rewrites_.size(); ++i) {
      const BatchRewrite& each = rewrites_[i];
      const Strings own = PartitionsOf(facts_, *each.batch, rewrite.partitions);
      if (own.empty() || each.mapping.empty()) continue;
      Fields spelt = each.stored;
      const Layout& layout = *each.batch->layout;
      const Fields in_file = layout.format.HasSchema() ? layout.traits.schema->columns
                                                       : PositionalSchema(spelt.size(), Encoding::kText).columns;
      for (std::size_t field = 0; field < spelt.size(); ++field) spelt[field].name = in_file[field].name;
      mappings[{NameOf(layout.format), MappingWords(spelt, each.mapping)}].append_range(own);
      for (const std::string& path : layout.HasRows() ? DroppedBy(spelt, each.mapping) : Strings())
        AddOnce(dropped, path);
      if (!lost_cells_[i].empty()) details.push_back(lost_cells_[i]);
    }
    for (auto& [words, names] : mappings) {
      SortUnique(names);
      details.push_back(
          fmt::format("{} files{}: {}", words.first, names == Strings{""} ? "" : " in " + Listed(names), words.second));
    }
    if (!dropped.empty())
      planner_.Caution(fmt::format(
          "As you stated, the new files lack {}. After `purge` those values are gone for good.", Listed(dropped)));
  }

  /// The script copies the whole table.
  Status ProposeScript() {
    if (!planner_.context.scan.options.filter.empty() || !left_.empty())
      return Invalid("a script copies the whole table, so it takes no --partition and can leave none out{}",
                     left_.empty() ? "" : ": " + left_.begin()->first);
    std::vector<BatchRewrite> all;
    all.reserve(batches_.size());
    for (const FileBatch& batch : batches_) all.push_back(RewriteOfBatch(planner_, batch, declared_, options_.wishes));
    HM_ASSIGN(const std::vector<PlanStep> steps, ColumnSteps(planner_, change_, chosen_));
    HM_TRY(ProposeShadowSql(planner_, change_, all));
    for (const PlanStep& step : steps) planner_.draft.Apply(step);
    planner_.current = planner_.draft.Examine();
    return {};
  }

  TablePlanner& planner_;
  const TableFacts& facts_;
  const PlanOptions& options_;

  const ColumnChange& change_;
  bool takes_all_;
  Fields declared_;
  const std::vector<FileBatch>& batches_;
  std::vector<BatchRewrite> rewrites_;
  Strings lost_cells_;  ///< For each of those.
  Strings chosen_;
  std::map<std::string, Strings> left_;         ///< By the reason.
  std::map<std::string, Directory> originals_;  ///< Of those that the draft holds as rewritten.
};

}  // namespace

Status ProposeRewrite(TablePlanner& planner, const RewriteRequest& request) {
  return RewritePlanner(planner, request).Run();
}

}  // namespace hivemend
