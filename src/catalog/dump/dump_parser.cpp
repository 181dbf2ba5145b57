#include "catalog/dump/dump_parser.h"

#include "catalog/dump/copy_line.h"
#include "catalog/dump/dump_lexer.h"
#include "catalog/metastore_schema.h"

namespace hivemend {
namespace {

using Kind = DumpToken::Kind;

class DumpParser {
 public:
  DumpParser(ByteSource source, CopyTables& tables) : lexer_(std::move(source), marks_), tables_(tables) {}

  Result<DumpMarks> Run() {
    Status status;
    for (Advance(); status && token_.kind != Kind::kEnd;) status = Statement();
    if (const std::optional<Error>& failure = lexer_.failure()) status = std::unexpected(*failure);
    if (status && marks_.AnyOpen()) status = Invalid("the dump is cut off: its closing lines are missing");
    if (!status) return Within(fmt::format("line {}", lexer_.line()), status.error());
    return marks_;
  }

 private:
  void Advance() { lexer_.Next(token_); }

  template <typename What>
  bool Accept(What what) {
    if (!token_.Is(what)) return false;
    Advance();
    return true;
  }

  std::unexpected<Error> Expected(std::string_view what) const {
    if (token_.kind == Kind::kEnd) return Invalid("the dump is cut off in the middle of a statement");
    return Invalid("this is not SQL as a dump holds it: expected {}", what);
  }

  Status Expect(char symbol) {
    if (!Accept(symbol)) return Expected(fmt::format("'{}'", symbol));
    return {};
  }

  Result<std::string> Name() {
    if (token_.kind != Kind::kWord && token_.kind != Kind::kQuotedName && token_.kind != Kind::kString) {
      return Expected("a name");
    }
    // With no header to tell, names in double quotes are PostgreSQL's, where a backslash escapes nothing.
    if (marks_.dialect == DumpDialect::kUnknown && token_.kind != Kind::kWord) {
      marks_.dialect = token_.kind == Kind::kString ? DumpDialect::kPostgreSql : DumpDialect::kMySql;
    }
    std::string name = token_.text;
    Advance();
    return name;
  }

  Result<CopyTableName> TableName() {
    HM_ASSIGN(std::string table, Name());
    std::string qualifier;
    while (Accept('.')) {
      qualifier = table;
      HM_ASSIGN(table, Name());
    }
    seen_table_ = true;
    if (marks_.dialect == DumpDialect::kPostgreSql && !qualifier.empty()) {
      return CopyTableName{database_.empty() ? qualifier : database_ + "." + qualifier, Upper(table)};
    }
    // Some exports qualify the name in INSERT and not in CREATE TABLE, so a qualifier counts only beside USE.
    return CopyTableName{database_.empty() || qualifier.empty() ? database_ : qualifier, Upper(table)};
  }

  Result<Strings> ColumnNames() {
    Strings columns;
    if (!Accept('(')) return columns;
    do {
      HM_ASSIGN(const std::string column, Name());
      columns.push_back(Upper(column));
    } while (Accept(','));
    HM_TRY(Expect(')'));
    return columns;
  }

  Status SkipStatement() {
    for (; !token_.Is(';'); Advance()) {
      if (token_.kind == Kind::kEnd) return seen_table_ ? Status(Expected("';'")) : Status();
    }
    Advance();
    return {};
  }

  Status Statement() {
    if (Contains({"gbk", "gb2312", "gb18030", "big5", "sjis", "cp932", "euckr", "ujis"}, marks_.charset)) {
      return Unsupported("it is in {}; dump again with --default-character-set=utf8mb4", marks_.charset);
    }
    if (token_.Is('\\')) return ClientCommand();
    if (token_.Is("DELIMITER")) return SkipRoutines();
    if (Accept("CREATE")) return Accept("TABLE") ? CreateTable() : SkipStatement();
    if (Accept("INSERT") || Accept("REPLACE")) return Insert();
    if (Accept("COPY")) return Copy();
    if (Accept("SET")) SeeSetting();
    if (token_.Is("LOCK") || token_.Is("UNLOCK")) marks_.locked_table = token_.Is("LOCK");
    if (Accept("UPDATE")) {
      if (token_.Is("pg_catalog")) return SkipStatement();
      return Invalid("a dump holds no UPDATE, and ignoring it would give a wrong copy of the metastore");
    }
    if (token_.Is("DELETE"))
      return Invalid("a dump holds no DELETE, and ignoring it would give a wrong copy of the metastore");
    if (Accept("USE")) {
      HM_ASSIGN(database_, Name());
    }
    return SkipStatement();
  }

  void SeeSetting() {
    if (Accept("FOREIGN_KEY_CHECKS") && Accept('=')) marks_.key_checks_off = token_.text == "0";
    if (Accept("NAMES") || (Accept("client_encoding") && Accept('='))) marks_.charset = Lower(token_.text);
  }

  /// psql's own commands end with their line.
  Status ClientCommand() {
    const std::string line = lexer_.TakeLine().value_or("");
    if (line.starts_with("connect ")) database_ = line.substr(8);
    Advance();
    return {};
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

  /// Passes over the rest of a column's or a table's definition, and tells if it names a character set and that is
  /// latin1.
  std::optional<bool> SkipDefinition() {
    std::optional<bool> latin1;
    bool names_charset = false;
    for (int depth = 0; token_.kind != Kind::kEnd && !token_.Is(';'); Advance()) {
      if (depth == 0 && (token_.Is(',') || token_.Is(')'))) break;
      depth += (token_.Is('(') ? 1 : 0) - (token_.Is(')') ? 1 : 0);
      if (token_.Is('=')) continue;
      if (names_charset && token_.kind == Kind::kWord) latin1 = Lower(token_.text).starts_with("latin1");
      names_charset = token_.Is("CHARSET") || token_.Is("SET") || token_.Is("COLLATE");
    }
    return latin1;
  }

  Status CreateTable() {
    if (Accept("IF") && (!Accept("NOT") || !Accept("EXISTS"))) return Expected("IF NOT EXISTS");
    HM_ASSIGN(const CopyTableName name, TableName());
    if (!IsKeptTable(name.table)) return SkipStatement();
    HM_TRY(Expect('('));
    std::vector<CopyColumn> columns;
    do {
      static const Strings constraints{"PRIMARY", "KEY",     "UNIQUE",   "CONSTRAINT",
                                       "INDEX",   "FOREIGN", "FULLTEXT", "CHECK"};
      if (token_.kind == Kind::kWord && Contains(constraints, Upper(token_.text))) {
        SkipDefinition();
        continue;
      }
      HM_ASSIGN(const std::string column, Name());
      columns.push_back({Upper(column), Lower(token_.text)});
      columns.back().latin1 = SkipDefinition();
    } while (Accept(','));
    HM_TRY(Expect(')'));
    std::optional<bool> by_default = SkipDefinition();
    if (marks_.dialect == DumpDialect::kPostgreSql && !marks_.charset.empty())
      by_default = !marks_.charset.starts_with("utf");
    for (CopyColumn& column : columns) column.latin1 = column.latin1 ? column.latin1 : by_default;
    inserter_.reset();
    HM_TRY(tables_.Create(name, std::move(columns)));
    return SkipStatement();
  }

  Status BeginRows(const CopyTableName& name) {
    HM_ASSIGN(Strings columns, ColumnNames());
    if (inserter_ && name == inserter_table_ && columns == inserter_columns_) return {};
    HM_ASSIGN(RowInserter inserter, tables_.Inserter(name, columns));
    inserter_ = std::make_unique<RowInserter>(std::move(inserter));
    inserter_table_ = name;
    inserter_columns_ = std::move(columns);
    return {};
  }

  Status Copy() {
    HM_ASSIGN(const CopyTableName name, TableName());
    const bool kept = IsKeptTable(name.table);
    HM_TRY(kept ? BeginRows(name) : ColumnNames().transform([](const Strings&) {}));
    if (!Accept("FROM") || !Accept("stdin") || !token_.Is(';')) return Expected("FROM stdin;");
    std::string line;
    for (lexer_.TakeWholeLine(line); lexer_.TakeWholeLine(line);) {
      if (line == "\\.") {
        Advance();
        return {};
      }
      SplitCopyLine(line, cells_);
      if (kept && !lexer_.AtEnd()) HM_TRY(inserter_->Insert(cells_));
    }
    return Invalid("the dump is cut off in the rows of {}", name.table);
  }

  Status Insert() {
    while (Accept("IGNORE") || Accept("DELAYED") || Accept("LOW_PRIORITY") || Accept("INTO")) {
    }
    HM_ASSIGN(const CopyTableName name, TableName());
    if (!IsKeptTable(name.table)) return SkipStatement();
    HM_TRY(BeginRows(name));
    if (!Accept("VALUES") && !Accept("VALUE")) return Expected("VALUES");
    do {
      HM_TRY(Row());
    } while (Accept(','));
    return token_.Is("ON") ? SkipStatement() : Expect(';');
  }

  Status Value(DumpToken& value) {
    if (token_.kind == Kind::kWord && (token_.text.starts_with('_') || token_.Is("N"))) Advance();  // A character set.
    const bool is_word_value = token_.Is("NULL") || token_.Is("true") || token_.Is("false");
    if (!is_word_value && token_.kind != Kind::kString && token_.kind != Kind::kNumber && token_.kind != Kind::kBytes) {
      return Expected("a value");
    }
    std::swap(value, token_);
    Advance();
    if (token_.Is(':')) SkipDefinition();  // A cast.
    return {};
  }

  Status Row() {
    HM_TRY(Expect('('));
    std::size_t size = 0;
    do {
      if (size == row_.size()) row_.emplace_back();
      HM_TRY(Value(row_[size++]));
    } while (Accept(','));
    if (!token_.Is(')')) return Expected("',' or ')' after a value");
    cells_.clear();
    for (const DumpToken& value : std::span(row_).first(size)) {
      cells_.push_back({value.Is("NULL")              ? Cell::Kind::kNull
                        : value.kind == Kind::kNumber ? Cell::Kind::kNumber
                                                      : Cell::Kind::kText,
                        value.text});
    }
    HM_TRY(inserter_->Insert(cells_));
    Advance();
    return {};
  }

  DumpMarks marks_;
  DumpLexer lexer_;
  CopyTables& tables_;
  DumpToken token_;
  std::vector<DumpToken> row_;
  std::vector<Cell> cells_;
  std::unique_ptr<RowInserter> inserter_;
  CopyTableName inserter_table_;
  Strings inserter_columns_;
  std::string database_;
  bool seen_table_ = false;
};

}  // namespace

Result<DumpMarks> ParseDump(ByteSource utf8, CopyTables& tables) { return DumpParser(std::move(utf8), tables).Run(); }

}  // namespace hivemend
