#include "catalog/dump_loader.h"

#include "base/codec.h"
#include "catalog/dump_lexer.h"
#include "catalog/dump_tables.h"
#include "catalog/metastore_schema.h"
#include "model/datetime.h"

namespace hivemend {
namespace {

using Kind = DumpToken::Kind;

/// What a dump opens and must close again. This is how one that is cut between two statements shows it.
struct OpenMarks {
  bool header = false;
  bool saved_mode = false;
  bool locked_table = false;

  bool Any() const { return header || saved_mode || locked_table; }
};

class DumpParser {
 public:
  DumpParser(ByteSource source, SqliteDatabase& database)
      : lexer_(std::move(source), [this](std::string_view comment) { SeeComment(comment); }), tables_(database) {}

  Result<std::optional<std::int64_t>> Run() {
    Status status;
    for (Advance(); status && token_.kind != Kind::kEnd;) status = Statement();
    if (const std::optional<Error>& failure = lexer_.failure()) status = std::unexpected(*failure);
    if (status && open_.Any()) status = Invalid("the dump is cut off: its closing lines are missing");
    if (!status) return Within(fmt::format("line {}", lexer_.line()), status.error());
    HM_TRY(tables_.Finish());
    return made_at_;
  }

 private:
  void SeeComment(std::string_view comment) {
    if (comment.starts_with("-- MySQL dump") || comment.starts_with("-- MariaDB dump")) open_.header = true;
    if (comment.starts_with("-- PostgreSQL database dump")) postgresql_ = true;
    if (comment.contains("@OLD_SQL_MODE")) open_.saved_mode = comment.contains("@OLD_SQL_MODE=");
    if (!comment.starts_with("-- Dump completed")) return;
    open_.header = false;
    const std::string stamp = ReplaceAll(comment.substr(std::min<std::size_t>(21, comment.size())), "  ", " ");
    made_at_ = Timestamp::Parse(stamp).transform([](Timestamp time) { return time.seconds; });
  }

  void Advance() { lexer_.Next(token_); }

  template <typename What>
  bool Accept(What what) {
    if (!token_.Is(what)) return false;
    Advance();
    return true;
  }

  std::unexpected<Error> Expected(std::string_view what) const {
    if (token_.kind == Kind::kEnd) return Invalid("the dump is cut off in the middle of a statement");
    return Invalid("this is not SQL as mysqldump writes it: expected {}", what);
  }

  Status Expect(char symbol) {
    if (!Accept(symbol)) return Expected(fmt::format("'{}'", symbol));
    return {};
  }

  Result<std::string> Name() {
    if (token_.kind != Kind::kWord && token_.kind != Kind::kQuotedName && token_.kind != Kind::kString) {
      return Expected("a name");
    }
    std::string name = token_.text;
    Advance();
    return name;
  }

  Result<DumpTableName> TableName() {
    HM_ASSIGN(std::string table, Name());
    // Some exports qualify the name in INSERT and not in CREATE TABLE, so a qualifier counts only beside USE.
    std::string database = database_;
    if (Accept('.')) {
      if (!database.empty()) database = table;
      HM_ASSIGN(table, Name());
    }
    return DumpTableName{database, Upper(table)};
  }

  Status SkipStatement() {
    for (; !token_.Is(';'); Advance()) {
      if (token_.kind == Kind::kEnd) return seen_table_ ? Status(Expected("';'")) : Status();
    }
    Advance();
    return {};
  }

  Status Statement() {
    if (postgresql_) return Unsupported("this is a PostgreSQL dump; only MySQL and MariaDB dumps can be read");
    if (token_.Is("DELIMITER")) return SkipRoutines();
    if (Accept("CREATE")) return Accept("TABLE") ? CreateTable() : SkipStatement();
    if (Accept("INSERT") || Accept("REPLACE")) return Insert();
    if (token_.Is("LOCK") || token_.Is("UNLOCK")) open_.locked_table = token_.Is("LOCK");
    if (token_.Is("UPDATE") || token_.Is("DELETE")) {
      return Invalid("a dump holds no {}, and passing over it would give another metastore", Upper(token_.text));
    }
    if (Accept("USE")) {
      HM_ASSIGN(database_, Name());
    }
    return SkipStatement();
  }

  Status SkipRoutines() {
    if (lexer_.TakeLine() != ";") {
      for (std::optional<std::string> line; line != "DELIMITER ;";) {
        line = lexer_.TakeLine();
        if (!line) return Invalid("the dump is cut off inside a stored routine");
      }
    }
    Advance();
    return {};
  }

  Status CreateTable() {
    if (Accept("IF") && (!Accept("NOT") || !Accept("EXISTS"))) return Expected("IF NOT EXISTS");
    HM_ASSIGN(const DumpTableName name, TableName());
    seen_table_ = true;
    if (!IsKeptTable(name.table)) return SkipStatement();
    HM_TRY(Expect('('));
    std::vector<DumpColumn> columns;
    do {
      static const Strings constraints{"PRIMARY", "KEY",     "UNIQUE",   "CONSTRAINT",
                                       "INDEX",   "FOREIGN", "FULLTEXT", "CHECK"};
      if (token_.kind != Kind::kWord || !Contains(constraints, Upper(token_.text))) {
        HM_ASSIGN(const std::string column, Name());
        columns.push_back({Upper(column), Lower(token_.text)});
      }
      for (int depth = 0; token_.kind != Kind::kEnd && (depth > 0 || (!token_.Is(',') && !token_.Is(')'))); Advance()) {
        depth += (token_.Is('(') ? 1 : 0) - (token_.Is(')') ? 1 : 0);
      }
    } while (Accept(','));
    HM_TRY(Expect(')'));
    HM_TRY(tables_.Create(name, std::move(columns)));
    return SkipStatement();
  }

  Status Insert() {
    while (Accept("IGNORE") || Accept("DELAYED") || Accept("LOW_PRIORITY") || Accept("INTO")) {
    }
    HM_ASSIGN(const DumpTableName name, TableName());
    seen_table_ = true;
    if (!IsKeptTable(name.table)) return SkipStatement();
    Strings columns;
    if (Accept('(')) {
      do {
        HM_ASSIGN(const std::string column, Name());
        columns.push_back(Upper(column));
      } while (Accept(','));
      HM_TRY(Expect(')'));
    }
    if (!Accept("VALUES") && !Accept("VALUE")) return Expected("VALUES");
    HM_TRY(tables_.BeginInsert(name, columns));
    do {
      HM_TRY(Row());
    } while (Accept(','));
    return Expect(';');
  }

  Status Row() {
    HM_TRY(Expect('('));
    std::size_t size = 0;
    do {
      if (token_.kind == Kind::kWord && (token_.text.starts_with('_') || token_.Is("N")))
        Advance();  // A character set.
      const bool is_word_value = token_.Is("NULL") || token_.Is("true") || token_.Is("false");
      if (!is_word_value && token_.kind != Kind::kString && token_.kind != Kind::kNumber &&
          token_.kind != Kind::kBytes) {
        return Expected("a value");
      }
      if (size == row_.size()) row_.emplace_back();
      std::swap(row_[size++], token_);
      Advance();
    } while (Accept(','));
    if (!token_.Is(')')) return Expected("',' or ')' after a value");
    HM_TRY(tables_.Insert(std::span(row_).first(size)));
    Advance();
    return {};
  }

  DumpLexer lexer_;
  DumpTables tables_;
  DumpToken token_;
  std::vector<DumpToken> row_;
  std::string database_;
  OpenMarks open_;
  bool postgresql_ = false;
  bool seen_table_ = false;
  std::optional<std::int64_t> made_at_;
};

}  // namespace

Result<std::optional<std::int64_t>> LoadDump(ByteSource source, SqliteDatabase& database) {
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view head, stream.Peek(2));
  if (head.empty()) return Invalid("it is empty");
  const Codec codec = head.starts_with("\x1F\x8B") ? Codec::kGzip : Codec::kNone;
  HM_TRY(database.Execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; BEGIN"));
  HM_ASSIGN(const std::optional<std::int64_t> made_at,
            DumpParser(AsUtf8(Decompressed(codec, std::move(stream).Release())), database).Run());
  HM_ASSIGN(const MetastoreSchema schema, MetastoreSchema::Read(database));
  HM_TRY(CreateIndexes(database, schema));
  HM_TRY(database.Execute("COMMIT"));
  return made_at;
}

}  // namespace hivemend
