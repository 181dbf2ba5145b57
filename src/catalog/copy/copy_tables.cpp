#include "catalog/copy/copy_tables.h"

#include <algorithm>

#include "base/wording.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/metastore_schema.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

bool IsBit(const CopyColumn& column) {
  return column.type == "bit" || column.type.starts_with("bool") || column.name.starts_with("IS_");
}

std::string_view Affinity(const CopyColumn& column) {
  const std::string& type = column.type;
  if (IsBit(column) || type.contains("int")) return "INTEGER";
  if (type.empty()) return column.name.ends_with("_ID") || column.name == "INTEGER_IDX" ? "INTEGER" : "";
  if (type.starts_with("double") || type.starts_with("float")) return "REAL";
  return column.HoldsBytes() ? "BLOB" : "TEXT";
}

bool IsSet(std::string_view bit) {
  return bit == "\x01" || (!bit.empty() && std::string_view("1tTyY").contains(bit[0]));
}

}  // namespace

RowInserter::RowInserter(std::string table, std::vector<CopyColumn> columns, SqliteStatement statement)
    : table_(std::move(table)),
      columns_(std::move(columns)),
      repaired_(columns_.size()),
      statement_(std::move(statement)) {
  for (const CopyColumn& column : columns_) {
    const std::string_view affinity = Affinity(column);
    holds_.push_back(IsBit(column)           ? Holds::kBit
                     : affinity == "INTEGER" ? Holds::kInteger
                     : affinity == "BLOB"    ? Holds::kBytes
                                             : Holds::kText);
  }
}

bool RowInserter::IsComment(std::span<const Cell> row, std::size_t index) const {
  const std::string& name = columns_[index].name;
  const auto key =
      static_cast<std::size_t>(std::ranges::find(columns_, "PARAM_KEY", &CopyColumn::name) - columns_.begin());
  return name.ends_with("COMMENT") || name == "DESC" || (key < row.size() && row[key].text == "comment");
}

void RowInserter::Bind(std::span<const Cell> row, std::size_t index) {
  const Cell& cell = row[index];
  const auto at = static_cast<int>(index);
  const Holds holds = holds_[index];
  if (cell.kind == Cell::Kind::kNull) return statement_.BindNull(at);
  if (holds == Holds::kBit) return statement_.BindInteger(at, IsSet(cell.text) ? 1 : 0);
  if (holds == Holds::kInteger || cell.kind == Cell::Kind::kNumber) {
    if (const std::optional<std::int64_t> number = ParseInteger(cell.text)) return statement_.BindInteger(at, *number);
  }
  if (holds == Holds::kBytes) return statement_.BindBlob(at, cell.text);
  if (IsAscii(static_cast<char>(std::ranges::fold_left(cell.text, 0, std::bit_or()))) ||
      !columns_[index].latin1.value_or(!IsComment(row, index))) {
    return statement_.BindText(at, cell.text);
  }
  repaired_[index] = FromLatin1Column(cell.text);
  statement_.BindText(at, repaired_[index]);
}

Status RowInserter::Insert(std::span<const Cell> row) {
  if (row.size() != columns_.size()) {
    return Invalid("a row of {} has {} for {}", table_, Count(row.size(), "value"), Count(columns_.size(), "column"));
  }
  for (std::size_t i = 0; i < row.size(); ++i) Bind(row, i);
  HM_TRY(statement_.Step());
  return {};
}

Status CopyTables::Create(const CopyTableName& name, std::vector<CopyColumn> columns, std::string_view key) {
  WorkingTable& table = tables_[name];
  table = {SqliteName(name.database + ":" + name.table), std::move(columns)};
  Strings definitions;
  for (const CopyColumn& column : table.columns) {
    definitions.push_back(fmt::format("{} {}", SqliteName(column.name), Affinity(column)));
  }
  if (!key.empty()) {
    keyed_.push_back(name.table);
    definitions.push_back(fmt::format("PRIMARY KEY ({}) ON CONFLICT IGNORE", key));
  }
  return database_.Execute(fmt::format("DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1}){2}", table.name,
                                       Join(definitions, ", "), key.contains(',') ? " WITHOUT ROWID" : ""));
}

Result<RowInserter> CopyTables::Inserter(const CopyTableName& name, const Strings& columns) {
  if (!tables_.contains(name)) {
    if (columns.empty()) {
      return Invalid("the rows of {} have no CREATE TABLE before them; dump again with the tables' definitions",
                     name.table);
    }
    std::vector<CopyColumn> untyped;
    for (const std::string& column : columns) untyped.push_back({column, ""});
    HM_TRY(Create(name, std::move(untyped)));
    rows_only_ = rows_only_ || name.table == "SDS";
  }
  const WorkingTable& table = tables_[name];
  std::vector<CopyColumn> targets = columns.empty() ? table.columns : std::vector<CopyColumn>();
  for (const std::string& column : columns) {
    const auto found = std::ranges::find(table.columns, column, &CopyColumn::name);
    if (found == table.columns.end()) return Invalid("{} has no column {}", name.table, column);
    targets.push_back(*found);
  }
  Strings names;
  for (const CopyColumn& column : targets) names.push_back(SqliteName(column.name));
  HM_ASSIGN(SqliteStatement statement,
            database_.Prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, Join(names, ","),
                                          Join(Strings(names.size(), "?"), ","))));
  return RowInserter(name.table, std::move(targets), std::move(statement));
}

// An export of rows alone shows no trace of an empty table. There are no partitions, rather than none exported, if
// tables own every storage descriptor.
Status CopyTables::AddEmptyPartitionTables() {
  {
    Result<SqliteStatement> unowned = database_.Prepare("SELECT SD_ID FROM SDS EXCEPT SELECT SD_ID FROM TBLS");
    if (!unowned || unowned->Step().value_or(true)) return {};
  }
  return database_.Execute(
      "CREATE TABLE IF NOT EXISTS PARTITIONS (PART_ID, TBL_ID, SD_ID, PART_NAME);"
      "CREATE TABLE IF NOT EXISTS PARTITION_KEYS (TBL_ID, PKEY_NAME, PKEY_TYPE, INTEGER_IDX);"
      "CREATE TABLE IF NOT EXISTS PARTITION_PARAMS (PART_ID, PARAM_KEY, PARAM_VALUE)");
}

Status CopyTables::NoteUnknownEnd() {
  return CopyGaps{
      .omissions = {"the dump has no closing line, so it may have been cut off; dump again without --compact "
                    "and --skip-comments, or give -m with the database"}}
      .Save(database_);
}

Status CopyTables::Finish() {
  Strings metastores;
  for (const auto& [name, table] : tables_) {
    if (name.table == "TBLS" || name.table == "SDS") AddOnce(metastores, name.database);
  }
  if (metastores.size() > 1) {
    return Invalid("it holds several metastores ({}); dump one database at a time", Listed(metastores));
  }
  if (tables_.empty()) return Invalid("it holds no metastore table: it is neither a dump of one nor a snapshot");
  const std::string chosen = metastores.empty() ? tables_.begin()->first.database : metastores[0];
  for (const auto& [name, table] : tables_) {
    HM_TRY(database_.Execute(name.database == chosen
                                 ? fmt::format("ALTER TABLE {} RENAME TO {}", table.name, SqliteName(name.table))
                                 : "DROP TABLE " + table.name));
  }
  if (rows_only_) HM_TRY(AddEmptyPartitionTables());
  HM_ASSIGN(const MetastoreSchema schema, MetastoreSchema::Read(database_));
  HM_TRY(CreateIndexes(database_, schema, keyed_));
  return database_.Execute("COMMIT");
}

Result<SqliteDatabase> NewCopyDatabase() {
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenForWriting(""));
  HM_TRY(database.Execute(
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; PRAGMA threads = 2; BEGIN"));
  return database;
}

}  // namespace hivemend
