#pragma once

#include <initializer_list>
#include <map>
#include <span>

#include "sql/statement.h"

namespace hivemend {

/// A CTE, or a temporary view or table. What selects from it takes in its query.
struct Definition {
  std::shared_ptr<const Query> query;  ///< Null if unknown.
  Strings reads;
};

/// What earlier statements of a script mean for the next.
struct Scope {
  std::string database = "default";
  std::map<std::string, Definition> temporaries;  ///< Tables by their full names, and Spark's views by their own.

  /// The end if the name is no temporary's.
  auto FindTemporary(const QualifiedName& name) {
    // Another session may have made it.
    if (name.database == "global_temp") return temporaries.try_emplace(name.FullName()).first;
    const auto table = temporaries.find(name.FullName());
    return table != temporaries.end() || name.database != database ? table : temporaries.find(name.name);
  }
  bool IsTemporary(const QualifiedName& name) { return FindTemporary(name) != temporaries.end(); }
};

/// Walks one statement's tokens. The first failure sticks and moves it to the end, so every loop over it stops.
class Cursor {
 public:
  static constexpr int kMaxDepth = 200;

  /// Counts a level of nesting while it lives.
  class Level {
   public:
    explicit Level(Cursor& cursor);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

  Cursor(std::span<const Token> tokens, Scope& script_scope, Statement& result);

  const Token& Peek(std::size_t ahead = 0) const { return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end_; }
  const Token& Take();
  bool AtEnd() const { return at_ >= tokens_.size(); }
  /// From that token through the last one taken.
  TextRange Since(const Token& first) const;

  // A phrase is words and symbols with spaces between, as in "if not exists".
  bool Is(std::string_view phrase, std::size_t ahead = 0) const { return LengthOf(phrase, ahead) > 0; }
  bool IsAny(std::initializer_list<std::string_view> phrases) const;
  bool Accept(std::string_view phrase);
  bool AcceptAny(std::initializer_list<std::string_view> phrases);
  void Expect(std::string_view phrase);

  bool IsName(std::size_t ahead = 0) const;
  /// Takes a word that is one whole placeholder, and so may stand for any text.
  bool AcceptPlaceholder();
  /// In lower case, as the metastore keeps names.
  std::string Name();
  /// Such as a.b.c.
  std::string DottedName();
  Strings NamesInParentheses();
  QualifiedName TableName();
  /// Strings side by side are one.
  std::string String();
  void SkipParentheses();
  /// Passes over one token, or all within parentheses.
  void SkipTerm() { Is("(") ? SkipParentheses() : static_cast<void>(Take()); }

  void Fail(std::string message) { FailAt(Peek().at, std::move(message)); }
  void FailAt(TextRange at, std::string message);
  /// For what an engine may well take.
  void GiveUp(std::string message);
  void Expected(std::string_view what);
  const std::optional<SyntaxError>& error() const { return error_; }

  Scope& scope;
  Statement& statement;
  std::vector<std::pair<std::string, std::shared_ptr<const Query>>> ctes;  ///< Those in force, innermost last.

 private:
  std::size_t LengthOf(std::string_view phrase, std::size_t ahead) const;

  std::span<const Token> tokens_;
  Token end_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::optional<SyntaxError> error_;
};

}  // namespace hivemend
