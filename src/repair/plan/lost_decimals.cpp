#include "repair/plan/lost_decimals.h"

#include <mutex>

#include "base/wording.h"
#include "formats/orc/orc.h"
#include "types/exact_cast.h"

namespace hivemend {
namespace {

Type* TypeAt(Fields& fields, const std::string& path, const std::string& above = "", Kind parent = Kind::kStruct) {
  for (Field& field : fields) {
    const std::string own = Lower(ChildPath(above, parent, field.name));
    Type* found = own == path ? &field.type : TypeAt(field.type.children, path, own, field.type.kind);
    if (found != nullptr) return found;
  }
  return nullptr;
}

Result<LostDecimals> CountInFiles(const TablePlanner& planner, const FileBatch& batch, const ColumnMapping& mapping) {
  const ScanContext& scan = planner.context.scan;
  Result<LostDecimals> sum;
  std::mutex mutex;
  scan.workers.ForEach(scan.options.trial_partitions ? 1 : batch.files.size(), [&](std::size_t i) {
    const std::string& location = batch.files[i].location;
    const Result<LostDecimals> lost = scan.warehouse.resolver()
                                          .Resolve(location)
                                          .and_then(&Address::Open)
                                          .and_then([&](const std::unique_ptr<InputFile>& file) {
                                            return Module<OrcModule>().count_lost_decimals(*file, mapping);
                                          });
    const std::scoped_lock lock(mutex);
    if (!lost) sum = Within(location, lost.error());
    if (!sum) return;
    sum = {sum->placed + lost->placed, sum->unplaced + lost->unplaced, sum->survivors + lost->survivors,
           sum->needs_consent || lost->needs_consent};
  });
  return sum;
}

}  // namespace

Result<std::vector<ColumnRecord>> ColumnsForFills(const Table& table, const Parameters& fills, bool widens) {
  Fields fields = table.columns();
  for (const auto& [path, fill] : fills) {
    Type* type = TypeAt(fields, path);
    if (type == nullptr) return Invalid("--fill: {}", NoSuch("column", path, NamesOf(fields)));
    if (type->kind != Kind::kDecimal)
      return Invalid("--fill: {} is {}, and only decimals are lost", path, ToString(*type));
    if (widens && type->precision == type->scale && type->precision < Decimal::kMaxDigits) ++type->precision;
    const std::optional<Decimal> number = Decimal::Parse(fill);
    if (fill != kNullFill && (!number || !CastExactly({*number}, *type, *type)))
      return Invalid("--fill {}={}: expected NULL, or a number that {} holds exactly", path, fill, ToString(*type));
  }
  std::vector<ColumnRecord> columns = table.storage->columns->records;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!SameType(fields[i].type, table.columns()[i].type)) columns[i].type = ToString(fields[i].type);
  }
  return columns;
}

std::string CountLostCells(const TablePlanner& planner, const Fields& declared, BatchRewrite& batch) {
  const Strings columns = LostColumnsOf(batch);
  if (columns.empty() || !batch.obstacle.empty()) return "";
  const MappingWishes& wishes = planner.context.options.wishes;
  MappingWishes supposed = wishes;
  Fields types = declared;
  for (const std::string& column : columns) {
    const Type* type = TypeAt(types, column);
    if (type == nullptr || type->kind != Kind::kDecimal)
      batch.obstacle = column + " has lost values, and is no longer a decimal";
    if (!batch.obstacle.empty()) return "";
    supposed.fills.emplace(column, Decimal{0, type->scale}.ToString());
  }
  const Result<LostDecimals> lost =
      CountInFiles(planner, *batch.batch, MapColumns(Container::kOrc, batch.stored, declared, supposed));
  if (!lost) batch.obstacle = lost.error().message;
  if (!lost) return "";
  Strings fills;
  Strings requests;
  for (const std::string& column : columns) {
    AddOnce(fills, supposed.fills.at(column));
    requests.push_back("--fill " +
                       ShellQuoted(column + "=" + (lost->needs_consent ? kNullFill : supposed.fills.at(column))));
  }
  const std::string mixed =
      fmt::format("in stripes that lost {} of {} among others, the {} that survive cannot be matched to their rows",
                  Count(lost->unplaced, "value"), Listed(columns), Grouped(lost->survivors));
  if (lost->needs_consent) {
    batch.obstacle = fmt::format(
        "{}. Rerun the job for those files, or set the column to NULL in those stripes (to fill the other stripes with "
        "a number, add --null-unplaced)",
        mixed);
  } else if (supposed.fills.size() > wishes.fills.size()) {
    batch.obstacle = fmt::format(
        "the files do not hold {} of {}, which the old ORC writer dropped, as it drops every zero. Choose what they "
        "become, NULL or a number",
        Count(lost->placed + lost->unplaced, "value"), Listed(columns));
  }
  if (!batch.obstacle.empty()) batch.request = Join(requests, " ");
  Strings counts;
  if (lost->placed > 0)
    counts.push_back(
        fmt::format("fills {} of {} with {}", Count(lost->placed, "lost cell"), Listed(columns), Listed(fills)));
  if (lost->survivors > 0)
    counts.push_back(fmt::format("{}, so all {} become NULL", mixed, Grouped(lost->unplaced + lost->survivors)));
  return Join(counts, "; ");
}

}  // namespace hivemend
