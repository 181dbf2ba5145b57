#include "catalog/database/neighbourhood_search.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_schema.h"
#include "model/latin1_column.h"
#include "model/location.h"
#include "model/table.h"

namespace hivemend {
namespace {

constexpr int kMaxPartitionsCompared = 1'000'000;
constexpr std::size_t kMaxNamed = 50;
constexpr std::size_t kMaxViews = 200;
constexpr std::size_t kMaxPaths = 200;
constexpr std::size_t kMaxNeighbours = 5000;

constexpr std::string_view kIsView = "TBL_TYPE IN ('VIRTUAL_VIEW', 'MATERIALIZED_VIEW')";
constexpr std::string_view kIsAlterStamp = "PARAM_KEY = 'last_modified_time'";

std::string AfterScheme(const std::string& location, std::string_view find) {
  return fmt::format("SUBSTR({0}, {1}({0}, '://') + 3)", location, find);
}

/// Whether a location's text may hide where it leads: it has no host, or dots, doubled slashes or a password, or it is
/// local, where any name may be a symbolic link.
std::string IsOdd(const std::string& location, std::string_view find) {
  return fmt::format(
      "({1}({0}, '://') = 0 OR {1}({2}, '/') = 0 OR SUBSTR({0}, 1, 1) = '/' OR SUBSTR({0}, 1, 5) = 'file:' OR {1}({0}, "
      "'/.') > 0 OR {1}({2}, '//') > 0 OR ({1}({0}, '@') > 0 AND {1}({2}, ':') > 0))",
      location, find, AfterScheme(location, find));
}

std::string PathIn(const std::string& location, std::string_view find) {
  return fmt::format("SUBSTR({0}, {1}({0}, '/'))", AfterScheme(location, find), find);
}

/// An odd location counts as the root, which is above every place.
std::string IndexedPathIn(const std::string& location) {
  return fmt::format("(CASE WHEN {} = '' THEN NULL WHEN {} THEN '/' ELSE {} END)", location, IsOdd(location, "INSTR"),
                     PathIn(location, "INSTR"));
}

/// Other text may be stored garbled, where no server finds it.
bool IsPlain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return IsAscii(c) && c >= ' '; });
}

class NeighbourhoodSearch {
 public:
  NeighbourhoodSearch(DatabaseConnection& connection, const ServerTables& server, const Focus& focus)
      : connection_(connection), server_(server), focus_(focus) {}

  Result<std::optional<Neighbourhood>> Run() {
    if (focus_.tables.size() > kMaxNamed || !std::ranges::all_of(focus_.tables, IsPlain)) return std::nullopt;
    if (!focus_.tables.empty()) {
      HM_TRY(FindNamed());
      HM_TRY(FindViews());
      if (!gave_up_) HM_TRY(FindNearby());
    }
    if (focus_.altered) HM_TRY(FindAltered());
    return gave_up_ || found_.ids.size() > kMaxNeighbours ? std::nullopt : std::optional(std::move(found_));
  }

 private:
  using Row = std::span<const Cell>;

  /// `rest` is added as it is, so it may hold literals.
  Status Query(std::string_view sql, const std::string& rest, const std::function<void(Row)>& visit) {
    return connection_.Query(server_.Sql(sql) + rest, [&](Row row) {
      visit(row);
      return Status();
    });
  }

  Status AddIds(std::string_view sql, const std::string& rest) {
    return Query(sql, rest, [&](Row row) {
      if (const auto id = ParseInteger(row[0].text)) found_.ids.insert(*id);
    });
  }

  std::string ListOf(const std::set<std::string>& texts) const {
    Strings literals;
    for (const std::string& text : texts) literals.push_back(connection_.TextLiteral(text));
    return "(" + Join(literals, ", ") + ")";
  }

  /// Also where each table would lie by default, since a statement may create it there.
  Status FindNamed() {
    std::set<std::string> names;
    std::set<std::string> databases;
    for (const std::string& table : focus_.tables) {
      names.emplace(SplitTableName(table).second);
      databases.emplace(SplitTableName(table).first.substr(SplitTableName(table).first.find('#') + 1));
    }
    const std::string catalog = server_.Has("DBS", "CTLG_NAME") ? "d.CTLG_NAME" : "NULL";
    const auto is_in_focus = [&](Row row, std::string_view name) {
      return Contains(focus_.tables, fmt::format("{}.{}", QualifiedDatabase(row[0].text, row[1].text), name));
    };
    HM_TRY(Query(fmt::format("SELECT {}, d.NAME, d.DB_LOCATION_URI FROM [DBS] d WHERE d.NAME IN ", catalog),
                 ListOf(databases), [&](Row row) {
                   for (const std::string& name : names) {
                     if (is_in_focus(row, name) && !row[2].text.empty())
                       found_.locations.push_back(JoinPath(row[2].text, name));
                   }
                 }));
    HM_TRY(Query(fmt::format("SELECT {}, d.NAME, t.TBL_NAME, t.TBL_ID FROM [TBLS] t JOIN [DBS] d ON d.DB_ID = t.DB_ID "
                             "WHERE t.TBL_NAME IN ",
                             catalog),
                 ListOf(names), [&](Row row) {
                   if (is_in_focus(row, row[2].text)) found_.ids.insert(ParseInteger(row[3].text).value_or(0));
                 }));
    const auto add = [&](Row row) {
      if (!row[0].text.empty() && found_.locations.size() <= kMaxPaths) AddOnce(found_.locations, row[0].text);
    };
    HM_TRY(Query("SELECT s.LOCATION FROM [TBLS] t JOIN [SDS] s ON s.SD_ID = t.SD_ID WHERE t.TBL_ID IN ", found_.Ids(),
                 add));
    HM_TRY(
        Query("SELECT x.PARAM_VALUE FROM [TBLS] t JOIN [SDS] s ON s.SD_ID = t.SD_ID JOIN [SERDE_PARAMS] x ON "
              "x.SERDE_ID = s.SERDE_ID WHERE LOWER(x.PARAM_KEY) = 'path' AND t.TBL_ID IN ",
              found_.Ids(), add));
    return Query(fmt::format("SELECT s.LOCATION {} AND p.TBL_ID IN ",
                             fmt::format(kOutsidePartitions, connection_.FindFunction())),
                 found_.Ids(), add);
  }

  /// By the words of their texts, which finds more than they read.
  Status FindViews() {
    if (!server_.Has("TBLS", "VIEW_EXPANDED_TEXT")) return {};
    std::vector<TableName> views;
    HM_TRY(Query(fmt::format("SELECT t.TBL_ID, t.TBL_NAME, t.VIEW_EXPANDED_TEXT FROM [TBLS] t WHERE t.{}", kIsView), "",
                 [&](Row row) {
                   views.push_back({.id = ParseInteger(row[0].text).value_or(0),
                                    .name = Lower(row[1].text),
                                    .view_text = Lower(row[2].text)});
                 }));
    Strings read;
    for (const std::string& table : focus_.tables) AddOnce(read, SplitTableName(table).second);
    for (std::size_t i = 0; i < read.size() && !gave_up_; ++i) {
      for (const TableName& view : views) {
        if (!HasWord(view.view_text, read[i])) continue;
        found_.ids.insert(view.id);
        AddOnce(read, view.name);
        gave_up_ = read.size() > kMaxViews;
        if (gave_up_) break;
      }
    }
    for (std::set<std::int64_t> followed; !gave_up_;) {
      std::set<std::string> words;
      for (const TableName& view : views) {
        if (found_.ids.contains(view.id) && followed.insert(view.id).second)
          words.insert_range(WordsOf(view.view_text));
      }
      std::erase_if(words, std::not_fn(IsPlain));
      if (words.empty()) break;
      HM_TRY(AddIds("SELECT t.TBL_ID FROM [TBLS] t WHERE t.TBL_NAME IN ", ListOf(words)));
      gave_up_ = found_.ids.size() > kMaxNeighbours;
    }
    return {};
  }

  /// Whether the column's location is at, above or below one of the paths.
  std::string IsNear(std::string_view column, const std::set<std::string>& paths) const {
    const std::string location = server_.Sql(column);
    const std::string_view find = connection_.FindFunction();
    const bool is_indexed = connection_.IsSnapshot();
    const std::string path = is_indexed ? IndexedPathIn(location) : PathIn(location, find);
    std::set<std::string> above{"/"};
    Strings tests;
    for (const std::string& each : paths) {
      for (std::string_view up = each; !up.empty(); up = ParentPath(up))
        above.insert({std::string(up), std::string(up) + "/"});
      const std::string start = connection_.TextLiteral(each + "/");
      tests.push_back(is_indexed
                          ? fmt::format("({0} > {1} AND {0} < {2})", path, start, connection_.TextLiteral(each + "0"))
                          : fmt::format("{}({}, {}) > 0", find, location, start));
    }
    tests.push_back(fmt::format("{} IN {}", path, ListOf(above)));
    if (!is_indexed) tests.push_back(fmt::format("({} <> '' AND {})", location, IsOdd(location, find)));
    return fmt::format("({}) LIMIT {}", Join(tests, " OR "), kMaxNeighbours + 1);
  }

  Status FindNearby() {
    std::set<std::string> paths;
    for (std::string& location : found_.locations) {
      location = WithoutCredentials(location);
      const std::optional<Strings> spellings = focus_.paths_of(location);
      paths.insert_range(spellings.value_or(Strings()));
      gave_up_ = gave_up_ || !spellings || paths.size() > kMaxPaths || paths.contains("");
    }
    gave_up_ = gave_up_ || found_.locations.size() > kMaxPaths || !std::ranges::all_of(paths, IsPlain);
    if (gave_up_) return {};
    if (!connection_.IsSnapshot()) {
      HM_ASSIGN(found_.lacks_partitions, HasTooManyPartitions(connection_, server_));
    }
    // LEFT JOIN has the server test each text before it looks for its owner.
    const std::string join = found_.lacks_partitions ? "JOIN" : "LEFT JOIN";
    HM_TRY(AddIds(found_.lacks_partitions
                      ? "SELECT t.TBL_ID FROM [TBLS] t JOIN [SDS] s ON s.SD_ID = t.SD_ID WHERE "
                      : "SELECT DISTINCT COALESCE(t.TBL_ID, p.TBL_ID) FROM [SDS] s LEFT JOIN [TBLS] t ON t.SD_ID = "
                        "s.SD_ID LEFT JOIN [PARTITIONS] p ON p.SD_ID = s.SD_ID WHERE ",
                  IsNear("s.LOCATION", paths)));
    return AddIds(fmt::format("SELECT DISTINCT t.TBL_ID FROM [SERDE_PARAMS] x {0} [SDS] s ON s.SERDE_ID = x.SERDE_ID "
                              "{0} [TBLS] t ON t.SD_ID = s.SD_ID WHERE LOWER(x.PARAM_KEY) = 'path' AND ",
                              join),
                  IsNear("x.PARAM_VALUE", paths));
  }

  /// The seconds are text, of ten digits from 2001 on.
  Status FindAltered() {
    const auto [from, until] = focus_.altered.value_or({});
    return AddIds(fmt::format("SELECT x.TBL_ID FROM [TABLE_PARAMS] x WHERE x.{} AND x.PARAM_VALUE ", kIsAlterStamp),
                  fmt::format("BETWEEN '{:010}' AND '{:010}'", from, until));
  }

  DatabaseConnection& connection_;
  const ServerTables& server_;
  const Focus& focus_;
  Neighbourhood found_;
  bool gave_up_ = false;
};

}  // namespace

std::string Neighbourhood::Ids() const { return ids.empty() ? "(-1)" : fmt::format("({})", fmt::join(ids, ",")); }

Result<bool> HasTooManyPartitions(DatabaseConnection& connection, const ServerTables& server) {
  bool too_many = false;
  HM_TRY(connection.Query(
      server.Sql(fmt::format("SELECT 1 FROM [PARTITIONS] p LIMIT 1 OFFSET {}", kMaxPartitionsCompared)),
      [&](std::span<const Cell>) {
        too_many = true;
        return Status();
      }));
  return too_many;
}

Result<std::optional<Neighbourhood>> SearchNeighbourhood(DatabaseConnection& connection, const ServerTables& server,
                                                         const Focus& focus) {
  return NeighbourhoodSearch(connection, server, focus).Run();
}

Status IndexForSearch(SqliteDatabase& snapshot) {
  const Strings indexes{"TBLS (TBL_NAME)",
                        "TBLS (SD_ID)",
                        "PARTITIONS (SD_ID)",
                        "SDS (SERDE_ID)",
                        "PARTITIONS (PART_ID)",
                        fmt::format("TBLS (TBL_ID) WHERE {}", kIsView),
                        fmt::format("TABLE_PARAMS (PARAM_VALUE) WHERE {}", kIsAlterStamp),
                        fmt::format("SERDE_PARAMS ({}) WHERE LOWER(PARAM_KEY) = 'path'", IndexedPathIn("PARAM_VALUE")),
                        fmt::format("SDS ({})", IndexedPathIn("LOCATION"))};
  for (std::size_t i = 0; i < indexes.size(); ++i)
    HM_TRY(snapshot.Execute(fmt::format("CREATE INDEX IF NOT EXISTS HIVEMEND_SEARCH_{} ON {}", i, indexes[i])));
  return {};
}

bool IsIndexedForSearch(const SqliteDatabase& snapshot) {
  bool found = false;
  return snapshot.Run("SELECT 1 FROM sqlite_schema WHERE name = 'HIVEMEND_SEARCH_0'", {}, [&](const SqliteStatement&) {
    found = true;
  }) && found;
}

}  // namespace hivemend
