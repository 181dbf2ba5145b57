#include "sql/script_reader.h"

#include <algorithm>
#include <utility>

#include "sql/parser/grammar.h"
#include "sql/parser/unparsed.h"
#include "sql/quoting.h"
#include "sql/unknown_values.h"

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

/// A variable or a template's logic could make any text of it.
bool IsTemplate(const LexedStatement& lexed) {
  for (std::size_t i = 0; i < lexed.tokens.size(); ++i) {
    const Token& token = lexed.tokens[i];
    if (token.kind == Token::Kind::kSymbol && std::string_view("{}$@?#\\").contains(token.text)) return true;
    if (token.kind == Token::Kind::kString || FindPlaceholder(token.text).empty()) continue;
    const bool is_value = i > 0 && Contains({"=", "<", ">", "."}, lexed.tokens[i - 1].text);
    const bool is_database = i + 1 < lexed.tokens.size() && lexed.tokens[i + 1].text == ".";
    if (!is_value && !is_database) return true;
  }
  return lexed.has_template_logic;
}

}  // namespace

ScriptReader::ScriptReader(std::string_view text, const Parameters& variables, std::string database)
    : input_{text}, given_(variables), variables_(variables), scope_{.database = std::move(database)} {}

void ScriptReader::Continue(const EmbeddedSql& run) {
  input_ = {.text = run.sql.text(),
            .embedded = &run,
            .is_editable = false,
            .starts_session = run.has_own_session || input_.starts_session};
  if (run.has_own_session) {
    variables_ = Variables(given_);
    for (const auto& [name, value] : run.variables) {
      const std::optional<MappedText> expanded = variables_.Expand(value);
      variables_.Set(name, expanded ? expanded->text() : value);
    }
    const std::optional<MappedText> database = variables_.Expand(run.database);
    scope_ = {.database = database                                ? Lower(database->text())
                          : run.database.empty()                  ? "default"
                          : FindPlaceholder(run.database).empty() ? Lower(run.database)
                                                                  : run.database};
  }
  for (const std::string& view : run.temporary_views) scope_.temporaries[view] = {};
}

void ScriptReader::Include(std::string_view text, const std::function<void(Statement)>& take) {
  Input outer = std::exchange(input_, {.text = text, .is_editable = false, .starts_session = false});
  while (std::optional<Statement> statement = Next()) take(*std::move(statement));
  input_ = std::move(outer);
}

TextRange ScriptReader::InFile(TextRange range) const {
  return input_.embedded == nullptr ? range : input_.embedded->sql.ToSource(range);
}

void ScriptReader::Parse(LexedStatement lexed, Statement& statement) {
  for (Token& token : input_.is_editable ? std::span<Token>() : lexed.tokens) {
    token.at = InFile(token.at);
    token.substituted = true;
  }
  if (lexed.error) {
    statement.body = SyntaxError{InFile(lexed.error->at), lexed.error->message, lexed.error->is_invalid};
  } else if (!lexed.tokens.empty()) {
    Cursor cursor(lexed.tokens, scope_, statement);
    ParseStatement(cursor);
  }
  auto* error = std::get_if<SyntaxError>(&statement.body);
  if (error == nullptr) return NoteUnknownValues(statement);
  statement.may_touch = NamesItMayTouch(lexed.tokens);
  statement.is_of_other_system = IsOfOtherSystem(lexed.tokens);
  const bool is_guessed = input_.embedded != nullptr && input_.embedded->is_guessed;
  if (is_guessed || statement.is_of_other_system || IsTemplate(lexed)) error->is_invalid = false;
  const std::string_view whole = lexed.tokens.size() == 1 ? FindPlaceholder(lexed.tokens[0].text) : "";
  statement.is_only_placeholder = !whole.empty();
  if (!whole.empty()) error->message = NeedsValue(whole);
}

void ScriptReader::ParseExpanded(const MappedText& expansion, std::size_t origin, Statement& statement) {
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
    lexed.error = {statement.at, "a variable's value holds a semicolon", false};
  Parse(std::move(lexed), statement);
}

void ScriptReader::Follow(const Statement& statement) {
  if (const auto* use = statement.If<Use>()) scope_.database = use->database;
  if (const auto* set = statement.If<SetSetting>()) variables_.Set(set->key, set->value);
}

std::optional<Statement> ScriptReader::Next() {
  while (input_.at < input_.text.size()) {
    LexedStatement lexed = input_.lexer.StatementAt(input_.at);
    input_.at = lexed.end;
    if (lexed.tokens.empty() && !lexed.error && lexed.directives.empty()) continue;
    Statement statement{.has_template_logic = lexed.has_template_logic,
                        .starts_session = std::exchange(input_.starts_session, false)};
    statement.session_database = scope_.database;
    if (input_.embedded != nullptr) statement.client = input_.embedded->client;
    if (!lexed.tokens.empty()) statement.at = {lexed.tokens.front().at.begin, lexed.tokens.back().at.end};
    last_text_ = input_.text.substr(statement.at.begin, statement.at.end - statement.at.begin);
    statement.has_variable_beyond_values = HasVariableBeyondValues(last_text_);
    const std::vector<Token> comments = std::move(lexed.directives);
    const std::optional<std::size_t> end_if_unclosed = lexed.end_if_unclosed;
    for (const Token& comment : comments) {
      const Directive directive = ReadDirective(comment);
      for (const std::string& word : directive.verb == "var" ? directive.words : Strings())
        variables_.Set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
    }
    const std::optional<MappedText> expansion = lexed.error ? std::nullopt : variables_.Expand(last_text_);
    expansion ? ParseExpanded(*expansion, statement.at.begin, statement) : Parse(std::move(lexed), statement);
    if (!last_text_.empty()) statement.at = InFile(statement.at);
    if (const auto* error = statement.If<SyntaxError>(); error != nullptr && end_if_unclosed) {
      input_.at = *end_if_unclosed;
      statement.body = SyntaxError{statement.at, "a quote in it seems never to be closed", error->is_invalid};
    }
    for (const Token& comment : comments) {
      if (comment.at.begin >= input_.at) continue;
      statement.directives.push_back(ReadDirective(comment));
      statement.directives.back().at = InFile(comment.at);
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
