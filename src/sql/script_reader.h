#pragma once

#include "sql/parser/cursor.h"
#include "sql/variables.h"

namespace hivemend {

/// Reads a script's statements in order, following its USE, its variables and its temporary views.
class ScriptReader {
 public:
  /// `text` must outlive the reader.
  ScriptReader(std::string_view text, const Parameters& variables, std::string database = "default");

  /// Nothing at the end. What is not understood is a statement whose body is a SyntaxError, and the next is read.
  std::optional<Statement> Next();

 private:
  void Parse(const LexedStatement& lexed, Statement& statement);
  void ParseExpanded(const Expansion& expansion, std::size_t origin, Statement& statement);
  void Follow(const Statement& statement);

  std::string_view text_;
  Lexer lexer_;
  std::size_t at_ = 0;
  Variables variables_;
  Scope scope_;
};

/// The query of a view that the metastore holds, as a CREATE VIEW; or a SyntaxError.
Statement ParseViewText(const Table& view);

}  // namespace hivemend
