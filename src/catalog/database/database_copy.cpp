#include "catalog/database/database_copy.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "catalog/copy/copy_gaps.h"
#include "catalog/database/neighbourhood_search.h"
#include "catalog/database/server_tables.h"
#include "catalog/metastore_schema.h"
#include "catalog/sql_mentions.h"
#include "model/latin1_column.h"
#include "model/reader_properties.h"
#include "model/timeline.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// Leaves out what is large, or there for every partition, and that only a snapshot needs.
bool IsWorthCopying(std::string_view table, std::string_view column) {
  if (table == "PARTITIONS") return Contains({"PART_ID", "TBL_ID", "SD_ID", "PART_NAME", "CREATE_TIME"}, column);
  if (table == "SERDES") return Contains({"SERDE_ID", "SLIB"}, column);
  return !Contains({"BIT_VECTOR", "HISTOGRAM", "MESSAGE", "OUTPUT_FORMAT", "IS_COMPRESSED"}, column);
}

/// The server's own primary key, for the tables that are looked into for every partition.
std::string_view KeyOf(std::string_view table) {
  static const Parameters keys{{"SDS", "SD_ID"},
                               {"SERDES", "SERDE_ID"},
                               {"SERDE_PARAMS", "SERDE_ID,PARAM_KEY"},
                               {"PARTITION_PARAMS", "PART_ID,PARAM_KEY"}};
  return Lookup(keys, table);
}

class DatabaseCopier {
 public:
  DatabaseCopier(DatabaseConnection& connection, const ServerTables& server, const CopyScope& scope)
      : connection_(connection), server_(server), scope_(scope) {}

  Status CopyInto(SqliteDatabase& database) {
    CopyGaps gaps;
    HM_TRY(FindDenied(gaps));
    if (scope_.focus) {
      HM_ASSIGN(neighbourhood, SearchNeighbourhood(connection_, server_, *scope_.focus));
    }
    if (scope_.wants) HM_TRY(ChooseTables());
    if (scope_.wants && !scope_.only_names) HM_TRY(FindOutsidePartitions(gaps));
    CopyTables tables(database);
    for (const auto& [name, table] : server_.all()) {
      if (scope_.for_snapshot || IsReadByRules(name) || (scope_.for_references && IsReadForMentions(name)) ||
          ((scope_.with_events || scope_.with_partition_drops) && name == "NOTIFICATION_LOG"))
        HM_TRY(CopyTable(name, table, tables));
    }
    HM_TRY(gaps.Save(database));
    return tables.Finish();
  }

  std::optional<Neighbourhood> neighbourhood;

 private:
  /// A test that the column holds the id of a table that is copied.
  std::string IsCopied(std::string_view column) const {
    return neighbourhood ? fmt::format("{} IN {}", column, neighbourhood->Ids()) : "1 = 1";
  }

  Status Query(std::string_view sql, const DatabaseConnection::RowVisitor& visit) {
    return connection_.Query(server_.Sql(sql), visit);
  }

  /// Every version of Hive has these tables, so one that is not seen is denied or was never made.
  Status FindDenied(CopyGaps& gaps) {
    Strings tables{"TAB_COL_STATS", "PART_COL_STATS"};
    if (scope_.for_references || scope_.for_snapshot)
      tables.append_range(
          Strings{"TBLS", "DBS", "COLUMNS_V2", "SD_PARAMS", "DATABASE_PARAMS", "SKEWED_COL_VALUE_LOC_MAP", "FUNC_RU"});
    for (const std::string& table : tables) {
      HM_ASSIGN(const bool is_denied, connection_.IsDenied(server_.SqlName(table)));
      if (!is_denied) continue;
      const std::string reason =
          fmt::format("this account may not read all of {}; grant it SELECT on the whole database", table);
      table.ends_with("_STATS") ? void(gaps.unread_statistics.emplace(kEveryTable, reason))
                                : gaps.omissions.push_back(reason);
    }
    return {};
  }

  Status ChooseTables() {
    std::vector<TableName> names;
    HM_TRY(Query(
        fmt::format(
            "SELECT t.TBL_ID, {}, d.NAME, t.TBL_NAME, {} FROM [TBLS] t JOIN [DBS] d ON d.DB_ID = t.DB_ID WHERE {}",
            server_.Has("DBS", "CTLG_NAME") ? "d.CTLG_NAME" : "NULL",
            server_.Has("TBLS", "VIEW_EXPANDED_TEXT") ? "t.VIEW_EXPANDED_TEXT" : "NULL", IsCopied("t.TBL_ID")),
        [&](std::span<const Cell> row) -> Status {
          names.push_back({ParseInteger(row[0].text).value_or(0),
                           QualifiedDatabase(row[1].text, FromLatin1Column(row[2].text)), FromLatin1Column(row[3].text),
                           FromLatin1Column(row[4].text)});
          return {};
        }));
    std::set<std::int64_t> chosen = ChosenTables(scope_, names);
    for (const TableName& each : names) {
      const bool is_plain = std::ranges::all_of(each.name, [](char c) { return IsAscii(c) && IsWordCharacter(c); });
      if (is_plain && chosen.contains(each.id)) chosen_names_.push_back(each.name);
    }
    if (chosen.empty()) chosen.insert(-1);
    chosen_ = fmt::format("({})", fmt::join(chosen, ","));
    return {};
  }

  Status FindOutsidePartitions(CopyGaps& gaps) {
    HM_ASSIGN(const bool too_many,
              neighbourhood ? neighbourhood->lacks_partitions : HasTooManyPartitions(connection_, server_));
    if (too_many) {
      gaps.caveats.push_back(OtherPartitionsUnread());
      return {};
    }
    return Query(
        fmt::format("SELECT p.TBL_ID, s.LOCATION {} AND p.TBL_ID NOT IN {} AND {}",
                    fmt::format(kOutsidePartitions, connection_.FindFunction()), chosen_, IsCopied("p.TBL_ID")),
        [&](std::span<const Cell> row) -> Status {
          gaps.outside_partitions.emplace(ParseInteger(row[0].text).value_or(0), FromLatin1Column(row[1].text));
          return {};
        });
  }

  /// A message holds its table twice, so few are worth copying.
  std::string EventsInDetail() const {
    Strings tests{"1 = 0"};
    if (scope_.with_partition_drops) tests.emplace_back("x.EVENT_TYPE = 'DROP_PARTITION'");
    if (scope_.with_events && !chosen_names_.empty())
      tests.push_back(
          fmt::format("(x.EVENT_TYPE = 'ALTER_TABLE' AND x.TBL_NAME IN ('{}'))", Join(chosen_names_, "', '")));
    return Join(tests, " OR ");
  }

  std::string OfChosenPartitions() const {
    return " JOIN [PARTITIONS] o ON o.PART_ID = x.PART_ID WHERE o.TBL_ID IN " + chosen_;
  }

  /// What narrows the table `x` to the chosen tables' rows, and to those that say where any table lies.
  std::string Narrowing(const std::string& table) const {
    if (table == "NOTIFICATION_LOG" && scope_.with_partition_drops) return " WHERE " + EventsInDetail();
    if (table == "NOTIFICATION_LOG" && !scope_.for_snapshot)
      return fmt::format(" ORDER BY x.EVENT_ID DESC LIMIT {}", CatalogHistory::kMaxEvents);
    if (scope_.only_names && (table == "PARTITION_PARAMS" || table.ends_with("_STATS"))) return " WHERE 1 = 0";
    if (table == "PARTITION_PARAMS" && !scope_.for_snapshot && !scope_.for_references) {
      const std::string read =
          fmt::format("(x.PARAM_KEY IN ('{}') OR LEFT(x.PARAM_KEY, 3) IN ('{}'))",
                      fmt::join(BasicStatistics::kKeys, "', '"), Join(SteeringKeyStarts(), "', '"));
      return chosen_.empty() ? " WHERE " + read : OfChosenPartitions() + " AND " + read;
    }
    if (chosen_.empty()) return "";
    const auto by = [](std::string_view key, const std::string& ids) {
      return fmt::format(" JOIN ({0}) k ON k.{1} = x.{1}", ids, key);
    };
    const auto descriptors = [&](std::string_view key, bool of_every_table) {
      return fmt::format(
          "SELECT s.{0} FROM [TBLS] o JOIN [SDS] s ON s.SD_ID = o.SD_ID{1} UNION "
          "SELECT s.{0} FROM [PARTITIONS] o JOIN [SDS] s ON s.SD_ID = o.SD_ID WHERE o.TBL_ID IN {2}",
          key, " WHERE " + (of_every_table ? IsCopied("o.TBL_ID") : "o.TBL_ID IN " + chosen_),
          scope_.only_names ? "(-1)" : chosen_);
    };
    if (table == "TBLS" || table == "TABLE_PARAMS") return " WHERE " + IsCopied("x.TBL_ID");
    if (table == "PARTITIONS" || table == "PARTITION_KEYS" || table == "TAB_COL_STATS")
      return " WHERE x.TBL_ID IN " + chosen_;
    if (table == "PARTITION_PARAMS" || table == "PART_COL_STATS") return OfChosenPartitions();
    if (Contains({"SDS", "BUCKETING_COLS", "SORT_COLS"}, table))
      return by("SD_ID", descriptors("SD_ID", table == "SDS"));
    if (table == "SERDES" || table == "SERDE_PARAMS") return by("SERDE_ID", descriptors("SERDE_ID", table != "SERDES"));
    if (table == "COLUMNS_V2" || table == "CDS") return by("CD_ID", descriptors("CD_ID", false));
    return "";
  }

  Status CopyTable(const std::string& name, const ServerTables::ServerTable& table, CopyTables& tables) {
    std::vector<CopyColumn> columns;
    Strings selected;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const CopyColumn& column = table.columns[i];
      const bool is_message = !scope_.for_snapshot && name == "NOTIFICATION_LOG" && column.name == "MESSAGE";
      if (!scope_.for_snapshot && !is_message && !IsWorthCopying(name, column.name)) continue;
      columns.push_back(column);
      selected.push_back(
          is_message ? fmt::format("CASE WHEN {} THEN x.{} END", server_.Sql(EventsInDetail()), table.sql_columns[i])
                     : "x." + table.sql_columns[i]);
    }
    const std::string_view key = scope_.for_snapshot ? "" : KeyOf(name);
    const bool has_key =
        std::ranges::all_of(Split(key, ','), [&](std::string_view column) { return server_.Has(name, column); });
    HM_TRY(tables.Create({"", name}, std::move(columns), has_key ? key : ""));
    HM_ASSIGN(RowInserter inserter, tables.Inserter({"", name}));
    const Status copied = connection_.Query(
        fmt::format("SELECT {} FROM {} x{}", Join(selected, ", "), table.sql_name, server_.Sql(Narrowing(name))),
        [&](std::span<const Cell> row) { return inserter.Insert(row); });
    if (!copied) return Within("reading " + name, copied.error());
    return {};
  }

  DatabaseConnection& connection_;
  const ServerTables& server_;
  const CopyScope& scope_;
  std::string chosen_;    ///< As an SQL list of ids; empty for all.
  Strings chosen_names_;  ///< Those that need no escapes.
};

}  // namespace

Result<MetastoreCopy> CopyFromDatabase(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
  const std::int64_t began = Now();
  Result<MetastoreCopy> copy = Invalid("it names no server");
  // A new connection sees a later moment, so a copy that breaks off starts again from nothing.
  HM_TRY(WithDatabase(source, access, false, [&](std::unique_ptr<DatabaseConnection> connection) -> Status {
    HM_ASSIGN(const ServerTables server, ServerTables::Read(*connection, source.schema));
    HM_ASSIGN(SqliteDatabase database, NewCopyDatabase());
    DatabaseCopier copier(*connection, server, scope);
    HM_TRY(copier.CopyInto(database));
    copy = MetastoreCopy{std::move(database), began, std::move(copier.neighbourhood)};
    return {};
  }));
  return copy;
}

}  // namespace hivemend
