#pragma once

#include <functional>

#include "sql/host/embedded_sql.h"
#include "sql/parser/cursor.h"
#include "sql/variables.h"

namespace hivemend {

/// Reads a script's statements in order, following its USE, its variables and its temporary views.
class ScriptReader {
 public:
  /// `text` must outlive the reader.
  ScriptReader(std::string_view text, const Parameters& variables, std::string database = "default");

  /// Goes on with SQL that a program runs, which must outlive the reader. Places are then those of the program.
  void Continue(const EmbeddedSql& run);
  /// Reads a file that the script sources, in the script's session.
  void Include(std::string_view text, const std::function<void(Statement)>& take);

  /// Nothing at the end. What is not understood is a statement whose body is a SyntaxError, and the next is read.
  std::optional<Statement> Next();

  /// That of the last statement, with a program's values in it.
  std::string_view text() const { return last_text_; }

 private:
  struct Input {
    std::string_view text;
    Lexer lexer{text};
    std::size_t at = 0;
    const EmbeddedSql* embedded = nullptr;
    bool is_editable = true;
    bool starts_session = true;
  };

  TextRange InFile(TextRange range) const;
  void Parse(LexedStatement lexed, Statement& statement);
  void ParseExpanded(const MappedText& expansion, std::size_t origin, Statement& statement);
  void Follow(const Statement& statement);

  Input input_;
  std::string_view last_text_;
  const Parameters given_;
  Variables variables_;
  Scope scope_;
};

/// The query of a view that the metastore holds, as a CREATE VIEW; or a SyntaxError.
Statement ParseViewText(const Table& view);

}  // namespace hivemend
