#include "sql/script_reader.h"

#include <algorithm>

#include "sql/parser/grammar.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

Directive ReadDirective(const Token& comment) {
  Directive directive{.at = comment.at};
  const std::string words = ReplaceAll(ReplaceAll(comment.text, ",", " "), "\t", " ");
  for (const std::string_view word : Split(words, ' ')) {
    if (directive.verb.empty()) {
      directive.verb = Lower(word);
    } else if (!word.empty()) {
      directive.words.emplace_back(word);
    }
  }
  return directive;
}

/// Only a column's comment may keep its placeholder in DDL: any other would be taken for a real name or place.
std::string_view FirstUnresolved(const std::vector<Token>& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view placeholder = FindPlaceholder(tokens[i].text);
    if (!placeholder.empty() && (i == 0 || !EqualsIgnoringCase(tokens[i - 1].text, "comment"))) return placeholder;
  }
  return {};
}

bool NeedsEveryValue(const Statement& statement) {
  if (const auto* alter = statement.If<AlterTable>()) {
    const auto* add = std::get_if<AddPartitions>(&alter->change);
    return add == nullptr ||
           std::ranges::any_of(add->partitions, [](const auto& each) { return !each.second.empty(); });
  }
  if (const auto* create = statement.If<CreateTable>()) return !create->query;
  return statement.If<Insert>() == nullptr && statement.If<CreateView>() == nullptr &&
         statement.If<SetSetting>() == nullptr && statement.If<Harmless>() == nullptr;
}

}  // namespace

ScriptReader::ScriptReader(std::string_view text, const Parameters& variables, std::string database)
    : text_(text), lexer_(text), variables_(variables), scope_{.database = std::move(database)} {}

void ScriptReader::Parse(const LexedStatement& lexed, Statement& statement) {
  if (lexed.error) statement.body = *lexed.error;
  if (lexed.error || lexed.tokens.empty()) return;
  Cursor cursor(lexed.tokens, scope_, statement);
  ParseStatement(cursor);
  if (NeedsEveryValue(statement) && !FirstUnresolved(lexed.tokens).empty())
    statement.unresolved = FirstUnresolved(lexed.tokens);
}

void ScriptReader::ParseExpanded(const Expansion& expansion, std::size_t origin, Statement& statement) {
  LexedStatement lexed = Lexer(expansion.text()).StatementAt(0);
  const auto locate = [&](TextRange range) {
    const TextRange source = expansion.ToSource(range);
    return TextRange{origin + source.begin, origin + source.end};
  };
  for (Token& token : lexed.tokens) {
    token.substituted = expansion.IsReplaced(token.at);
    token.at = locate(token.at);
  }
  if (lexed.error) lexed.error->at = locate(lexed.error->at);
  if (!Trim(std::string_view(expansion.text()).substr(lexed.end)).empty())
    lexed.error = {statement.at, "a variable's value holds a semicolon"};
  Parse(lexed, statement);
}

void ScriptReader::Follow(const Statement& statement) {
  if (const auto* use = statement.If<Use>()) scope_.database = use->database;
  if (const auto* set = statement.If<SetSetting>()) variables_.Set(set->key, set->value);
}

std::optional<Statement> ScriptReader::Next() {
  while (at_ < text_.size()) {
    const LexedStatement lexed = lexer_.StatementAt(at_);
    at_ = lexed.end;
    if (lexed.tokens.empty() && !lexed.error && lexed.directives.empty()) continue;
    Statement statement{.has_template_logic = lexed.has_template_logic};
    if (!lexed.tokens.empty()) statement.at = {lexed.tokens.front().at.begin, lexed.tokens.back().at.end};
    const std::optional<Expansion> expansion =
        lexed.error ? std::nullopt
                    : variables_.Expand(text_.substr(statement.at.begin, statement.at.end - statement.at.begin));
    expansion ? ParseExpanded(*expansion, statement.at.begin, statement) : Parse(lexed, statement);
    if (statement.If<SyntaxError>() != nullptr && lexed.end_if_unclosed) {
      at_ = *lexed.end_if_unclosed;
      statement.body = SyntaxError{statement.at, "a quote in it seems never to be closed"};
    }
    for (const Token& comment : lexed.directives) {
      if (comment.at.begin < at_) statement.directives.push_back(ReadDirective(comment));
    }
    Follow(statement);
    return statement;
  }
  return std::nullopt;
}

Statement ParseViewText(const Table& view) {
  const std::string text = "CREATE VIEW " + HiveName(view) + " AS " + view.view_text;
  return ScriptReader(text, {}, view.database).Next().value_or(Statement());
}

}  // namespace hivemend
