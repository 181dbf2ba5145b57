#include "catalog/glue/glue_edits.h"

#include <algorithm>
#include <ranges>

#include "base/batches.h"
#include "catalog/write_limits.h"

namespace hivemend {
namespace {

State StateOfItem(const std::string& item, const Json& object) {
  return item.empty() ? StateOfGlueTable(object) : StateOfGluePartition(object);
}

/// What may differ without being another writer's change is left out.
State Lasting(State state) {
  std::erase_if(state, [](const auto& each) {
    return IsStatistic(each.first) || (IsStamp(each.first) && each.first != state::kLock);
  });
  return state;
}

Json ValuesOf(const Transition& change) { return GlueValuesOf(change.item); }

/// A batch answers with success, and lists the entries that failed. Gives those that are worth another try.
Result<std::set<Strings>> FailedEntries(const Json& reply, bool drops, std::string& why) {
  std::set<Strings> failed;
  for (const Json& error : reply["Errors"].Items()) {
    const Strings values =
        error[error.Find("PartitionValueList") != nullptr ? "PartitionValueList" : "PartitionValues"].AsStrings();
    const std::string& code = error["ErrorDetail"]["ErrorCode"].AsString();
    why = fmt::format("the partition {}: {}: {}", Join(values, "/"), code,
                      error["ErrorDetail"]["ErrorMessage"].AsString());
    if (drops && code == "EntityNotFoundException") continue;
    if (!GlueApi::IsPassing(code) && code != "AlreadyExistsException") return Invalid("Glue refused {}", why);
    failed.insert(values);
  }
  return failed;
}

}  // namespace

Status CheckGlueTableWritable(const std::string& name, const Json& table, bool changes_columns) {
  if (table.IsNull() || table["TargetTable"].IsObject() ||
      !EqualsIgnoringCase(table["DatabaseName"].AsString(), SplitTableName(name).first))
    return Invalid("it is gone, or is reached through a resource link; give -m with the catalog that owns it");
  if (table["IsRegisteredWithLakeFormation"].AsBool()) return Invalid(kGovernedTable);
  if (changes_columns && table["StorageDescriptor"]["SchemaReference"].IsObject())
    return Invalid("its columns come from Glue's schema registry; change them there");
  return {};
}

Result<GlueEdits::Objects> GlueEdits::Fetch(const Strings& items) const {
  constexpr std::size_t kPartitionsToARead = 1000;
  Objects found;
  Status read;
  if (items == Strings{""}) {
    read = api_.Call("GetTable", AboutGlueTable(table_, "Name")).transform([&](const Json& reply) {
      found[""] = reply["Table"];
    });
  } else {
    for (const Strings& some : InBatchesOf(items, kPartitionsToARead))
      read = read.and_then([&] { return FetchPartitions(some, found); });
  }
  if (!read && read.error().kind != ErrorKind::kAbsent) return std::unexpected(read.error());
  return found;
}

Status GlueEdits::FetchPartitions(const Strings& names, Objects& found) const {
  std::map<Strings, std::string> by_values;
  Json::Array asked;
  for (const std::string& name : names) {
    by_values[GlueValuesOf(name)] = name;
    asked.emplace_back(Json::Object{{"Values", GlueValuesOf(name)}});
  }
  // A long answer is cut short, and so is any when Glue is busy.
  for (int stalls = 0; !asked.empty();) {
    HM_ASSIGN(const Json reply, api_.Call("BatchGetPartition", AboutGlueTable(table_).Set("PartitionsToGet", asked)));
    for (const Json& partition : reply["Partitions"].Items()) {
      if (const auto name = by_values.find(partition["Values"].AsStrings()); name != by_values.end())
        found[name->second] = partition;
    }
    const Json::Array& left = reply["UnprocessedKeys"].Items();
    if (left.size() >= asked.size() && !api_.WaitsToRetry(++stalls))
      return Fail(ErrorKind::kUnreadable, "Glue keeps leaving partitions out of BatchGetPartition");
    asked = left;
  }
  return {};
}

Result<Json> GlueEdits::SendTable(const Pending& table) const {
  const Transition& change = *table.change;
  if (change.to.empty()) return api_.CallOnce("DeleteTable", AboutGlueTable(table_, "Name"));
  Json request = Json::Object{{"DatabaseName", SplitTableName(table_).first}};
  if (change.from.empty()) return api_.CallOnce("CreateTable", request.Set("TableInput", table.object));
  // Old versions date the table's columns, so not even a lease skips the archive.
  request.Set("TableInput", AsTableInput(WithGlueChange(table.object, change)));
  return api_.CallOnce("UpdateTable", WithMember(request, "VersionId", table.object["VersionId"]));
}

Result<Json> GlueEdits::Send(const std::vector<Pending>& batch) const {
  const Transition& first = *batch[0].change;
  if (first.item.empty()) return SendTable(batch[0]);
  Json::Array entries;
  for (const auto& [change, object] : batch) {
    if (first.from.empty()) {
      entries.push_back(object);
    } else if (first.to.empty()) {
      entries.emplace_back(Json::Object{{"Values", ValuesOf(*change)}});
    } else {
      entries.emplace_back(Json::Object{{"PartitionValueList", ValuesOf(*change)},
                                        {"PartitionInput", AsPartitionInput(WithGlueChange(object, *change))}});
    }
  }
  const auto [operation, member] = first.from.empty() ? std::pair("BatchCreatePartition", "PartitionInputList")
                                   : first.to.empty() ? std::pair("BatchDeletePartition", "PartitionsToDelete")
                                                      : std::pair("BatchUpdatePartition", "Entries");
  return api_.CallOnce(operation, AboutGlueTable(table_).Set(member, std::move(entries)));
}

// A partition has no version, so this comparison is all that keeps a late resend from overwriting another writer.
Status GlueEdits::Refresh(std::vector<Pending>& batch) const {
  const auto items =
      std::ranges::to<Strings>(batch | std::views::transform([](const Pending& each) { return each.change->item; }));
  const Result<Objects> now = Fetch(items);
  if (!now) return Invalid("{}", now.error().message);
  std::vector<Pending> left;
  for (auto& [change, object] : batch) {
    const auto found = now->find(change->item);
    const State is = found == now->end() ? State() : StateOfItem(change->item, found->second);
    const State was = change->from.empty() ? State() : StateOfItem(change->item, object);
    State wanted = change->to.empty()
                       ? State()
                       : StateOfItem(change->item, change->from.empty() ? object : WithGlueChange(object, *change));
    if (is.contains(state::kCreated) && was.empty()) wanted[state::kCreated] = is.at(state::kCreated);
    if (Lasting(is) == Lasting(was)) {
      left.push_back({change, is.empty() ? object : found->second});
    } else if (Lasting(is) != Lasting(wanted)) {
      return Invalid("{} was changed by another writer meanwhile",
                     change->item.empty() ? "the table" : "the partition " + change->item);
    }
  }
  batch = std::move(left);
  return {};
}

Status GlueEdits::WriteBatch(std::vector<Pending> batch) const {
  const Transition& first = *batch[0].change;
  // Only one of two requests with the same VersionId can take effect.
  const bool is_conditional =
      first.item.empty() && !first.from.empty() && !first.to.empty() && batch[0].object["VersionId"].IsString();
  bool is_unanswered = false;
  for (int failures = 1; !batch.empty(); ++failures) {
    const Result<Json> reply = Send(batch);
    std::string why = reply ? "" : reply.error().message;
    if (reply) {
      HM_ASSIGN(const std::set<Strings> failed, FailedEntries(*reply, first.to.empty(), why));
      std::erase_if(batch, [&](const Pending& each) { return !failed.contains(GlueValuesOf(each.change->item)); });
      if (batch.empty()) break;
    } else if (reply.error().kind == ErrorKind::kUnreadable) {
      if (!is_conditional) return std::unexpected(reply.error());
      is_unanswered = true;
    } else if (reply.error().kind != ErrorKind::kNotSent) {
      return Invalid("{}", why);
    }
    const Status again = api_.WaitsToRetry(failures) ? Refresh(batch) : Invalid("{}", why);
    if (!again) return Fail(is_unanswered ? ErrorKind::kUnreadable : ErrorKind::kInvalid, "{}", again.error().message);
  }
  return {};
}

Status GlueEdits::Write(std::span<const Transition> changes, const Objects& seen,
                        const std::function<Json(const Transition&)>& make) const {
  constexpr std::size_t kPartitionsToADrop = 25;
  Status doubt;
  for (const auto& some :
       changes |
           std::views::chunk(!changes.empty() && changes[0].to.empty() ? kPartitionsToADrop : kPartitionsToAWrite)) {
    std::vector<Pending> batch;
    for (const Transition& change : some)
      batch.push_back({&change, change.from.empty() ? make(change) : seen.at(change.item)});
    // The rest is sent even after a silence, since the caller then waits for all to take effect.
    const Status written = WriteBatch(std::move(batch));
    if (!written && written.error().kind != ErrorKind::kUnreadable) return doubt ? written : doubt;
    if (doubt) doubt = written;
  }
  return doubt;
}

}  // namespace hivemend
