#include "operations/plan_options.h"

#include <algorithm>

#include "base/wording.h"
#include "repair/plan/lost_decimals.h"

namespace hivemend {
namespace {

std::string TypedColumnName(std::string_view text) { return Lower(Trim(ReplaceAll(text, "`", ""))); }

Result<Parameters> PairsOf(std::string_view option, const Strings& given, std::string_view shape) {
  Parameters pairs;
  for (const std::string& text : given) {
    const std::size_t equals = std::min(text.find('='), text.size());
    const std::string name = TypedColumnName(text.substr(0, equals));
    const std::string_view value = Trim(std::string_view(text).substr(std::min(equals + 1, text.size())));
    if (name.empty() || value.empty()) return Invalid("{} {}: expected {}", option, text, shape);
    if (!pairs.emplace(name, value).second) return Invalid("{} names {} twice", option, name);
  }
  return pairs;
}

/// Lists without a selector add up to one, which comes last.
Status AddStatedOrders(const Strings& given, PlanOptions& options) {
  for (const std::string& text : given) {
    if (text.contains(':')) {
      HM_ASSIGN(options.stated_orders.emplace_back(), StatedOrder::Parse(text));
      continue;
    }
    for (const std::string_view name : Split(text, ',')) {
      if (!Trim(name).empty()) options.file_columns.emplace_back(Trim(name));
    }
  }
  if (!options.file_columns.empty()) options.stated_orders.push_back({options.file_columns});
  return {};
}

Status CheckStatedOrder(const StatedOrder& statement, const Table& table, bool of_its_columns) {
  Strings seen;
  for (const std::string& name : statement.columns) {
    if (name == kNoColumn) continue;
    if (Contains(seen, Lower(name))) return Invalid("--file-columns names {} twice", name);
    seen.push_back(Lower(name));
    if (of_its_columns && !FindField(table.columns(), name))
      return Invalid("--file-columns: {}", NoSuch("column", name, NamesOf(table.columns())));
  }
  for (const std::string& key : statement.partitions.Keys()) {
    if (!FindField(table.keys(), key))
      return Invalid("--file-columns: {}", NoSuch("partition key", key, NamesOf(table.keys())));
  }
  return {};
}

Result<Strings> ColumnsNamed(std::string_view option, const Strings& given, const Table& table) {
  Strings names;
  for (const std::string& text : given) {
    const std::string name = TypedColumnName(text);
    if (Contains(names, name)) return Invalid("{} names {} twice", option, name);
    if (!FindField(table.columns(), name) && !FindField(table.keys(), name))
      return Invalid("{}: {}", option, NoSuch("column", name, NamesOf(table.columns())));
    names.push_back(name);
  }
  return names;
}

Status RefuseKeys(std::string_view option, const Strings& names, const Table& table) {
  for (const std::string& name : names) {
    if (FindField(table.keys(), name))
      return Invalid("{}: {} is a partition key, and those always come last, in their own order", option, name);
  }
  return {};
}

/// In the table's order.
Strings ColumnsOtherThan(const Strings& names, const Table& table) {
  Strings others;
  for (const std::string& name : NamesOf(table.columns())) {
    if (!Contains(names, Lower(name))) others.push_back(Lower(name));
  }
  return others;
}

Result<Strings> OrderListed(const ReorderRequest& request, const Table& table) {
  HM_ASSIGN(Strings order, ColumnsNamed("--columns", request.columns, table));
  const Strings keys = NamesOf(table.keys());
  if (order.size() >= keys.size() && std::ranges::equal(std::span(order).last(keys.size()), keys, EqualsIgnoringCase))
    order.resize(order.size() - keys.size());
  HM_TRY(RefuseKeys("--columns", order, table));
  if (const Strings missing = ColumnsOtherThan(order, table); !missing.empty())
    return Invalid("--columns must name every column, and lacks {}; --move takes only some", Listed(missing, 10));
  return order;
}

Result<Strings> OrderAfterMove(const ReorderRequest& request, const Table& table) {
  HM_ASSIGN(const Strings moved, ColumnsNamed("--move", request.moved, table));
  HM_TRY(RefuseKeys("--move", moved, table));
  Strings order = ColumnsOtherThan(moved, table);
  auto place = order.begin();
  if (!request.is_first) {
    HM_ASSIGN(const Strings after, ColumnsNamed("--after", {request.after}, table));
    HM_TRY(RefuseKeys("--after", after, table));
    place = std::ranges::find(order, after[0]);
    if (place == order.end()) return Invalid("--after: {} is itself moved; name a column that stays", after[0]);
    ++place;
  }
  order.insert(place, moved.begin(), moved.end());
  return order;
}

}  // namespace

Result<PlanOptions> PlanOptionsOf(const PlanRequest& request, const std::string& command) {
  PlanOptions options{.named_rules = request.rules.only,
                      .repairs_notes = request.repairs_notes,
                      .ignores = request.rules.ignores,
                      .lifts_type_check = request.lifts_type_check,
                      .as_hiveql = request.as_hiveql,
                      .keep = request.keep,
                      .quarantine = WithoutCredentials(request.quarantine),
                      .quiet_seconds = request.quiet_seconds,
                      .wishes = {.nulls_unplaced = request.nulls_unplaced,
                                 .reencodes = Contains(request.rules.only, "engine-cannot-read")},
                      .via = request.via,
                      .makes_backup_table = request.makes_backup_table,
                      .compaction = request.compacts ? std::optional(Compaction{request.target_size}) : std::nullopt,
                      .command = command,
                      .options_given = request.options_given};
  HM_ASSIGN(options.rules, SelectRules(request.rules.only, request.rules.skipped));
  for (const std::string& table : request.scan.tables)
    options.named_tables.push_back(Lower(ReplaceAll(table, "`", "")));
  HM_TRY(AddStatedOrders(request.file_columns, options));
  HM_ASSIGN(options.wishes.renamed, PairsOf("--renamed", request.renamed, "OLD=NEW"));
  HM_ASSIGN(options.wishes.fills, PairsOf("--fill", request.fills, "COLUMN=NUMBER or COLUMN=NULL"));
  for (auto& [column, fill] : options.wishes.fills) {
    if (EqualsIgnoringCase(fill, kNullFill)) fill = kNullFill;
  }
  return options;
}

Status CheckOverrides(const PlanRequest& request, const Warehouse& warehouse, const PlanOptions& options,
                      const std::vector<const TableOutline*>& tables) {
  const char* given = !options.stated_orders.empty()    ? "--file-columns"
                      : !options.keep.empty()           ? "--keep"
                      : !options.wishes.fills.empty()   ? "--fill"
                      : !options.wishes.renamed.empty() ? "--renamed"
                                                        : nullptr;
  if (given == nullptr) return {};
  if (tables.size() != 1 || !Contains(options.named_tables, Lower(tables[0]->table.FullName())))
    return Invalid("{} needs one table, named in full", given);
  HM_ASSIGN(const Table table, warehouse.catalog().ReadTable(*tables[0]));
  for (const StatedOrder& statement : options.stated_orders)
    HM_TRY(CheckStatedOrder(statement, table, !request.adds_columns));
  for (const auto& [old, name] : options.wishes.renamed) {
    if (name != kNoColumn && !EqualsIgnoringCase(name, old) && TopLevelName(old) == old &&
        !FindField(table.columns(), name))
      return Invalid("--renamed: {}", NoSuch("column", name, NamesOf(table.columns())));
  }
  HM_TRY(ColumnsForFills(table, options.wishes.fills, request.scan.partitions.empty()));
  return {};
}

Result<Reorder> ReorderOf(const ReorderRequest& request, const Table& table) {
  Reorder order;
  HM_ASSIGN(order.columns, request.moved.empty() ? OrderListed(request, table) : OrderAfterMove(request, table));
  if (request.view_name.empty()) return order;
  HM_ASSIGN(order.view_name, NewTableName(request.view_name, table.database));
  if (SplitTableName(order.view_name).first != table.database)
    return Invalid("--view-name: the view is made in the table's own database, {}", table.database);
  return order;
}

Result<std::string> NewTableName(const std::string& given, const std::string& database) {
  constexpr std::size_t kLongestName = 128;
  const std::string whole = Lower(ReplaceAll(given, "`", ""));
  const std::string name = whole.substr(whole.rfind('.') + 1);
  if (name.empty() || name.size() > kLongestName || name[0] == '_' ||
      !std::ranges::all_of(name, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; }))
    return Invalid(
        "{}: a new name has up to {} letters, digits and underscores, and engines hide a directory that starts with an "
        "underscore",
        given, kLongestName);
  return whole.contains('.') ? whole : database + "." + name;
}

}  // namespace hivemend
