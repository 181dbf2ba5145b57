#include "sql/parsed_script.h"

#include <set>
#include <utility>

#include "base/hash.h"
#include "base/wording.h"
#include "sql/dbt.h"
#include "sql/script_reader.h"

namespace hivemend {

namespace {

class ScriptParser {
 public:
  ScriptParser(const Parameters& variables, const ParsedScript::Opener& open, ParsedScript& parsed, bool is_program)
      : open_(open), parsed_(parsed), reader_(is_program ? "" : std::string_view(parsed.script.text()), variables) {}

  void ReadSql(bool is_dialect_unknown) {
    while (std::optional<Statement> statement = Next()) {
      if (auto* error = std::get_if<SyntaxError>(&statement->body); error != nullptr && is_dialect_unknown)
        error->is_invalid = false;
      Add(*std::move(statement), parsed_);
    }
  }

  void ReadProgram(HostLanguage language) {
    const HostReading reading = FindEmbeddedSql(language, parsed_.script.text());
    parsed_.unread = reading.unread;
    // Several branches of a program often run the same SQL.
    std::set<std::tuple<std::size_t, std::uint64_t, std::string>> seen;
    bool starts_session = false;
    for (const EmbeddedSql& run : reading.runs) {
      reader_.Continue(run);
      while (std::optional<Statement> statement = Next()) {
        starts_session = starts_session || statement->starts_session;
        const bool is_of_session = statement->If<Use>() != nullptr || statement->If<SetSetting>() != nullptr;
        if (!seen.emplace(statement->at.begin, Hash(reader_.text()), FirstTargetOf(*statement)).second &&
            !is_of_session)
          continue;
        statement->starts_session = std::exchange(starts_session, false);
        Add(*std::move(statement), parsed_);
      }
    }
    // SQL that is not known where it is run is taken to be that which was found with no one to run it.
    if (std::ranges::any_of(reading.runs, &EmbeddedSql::is_guessed))
      std::erase_if(parsed_.statements, [](const auto& each) { return each->is_only_placeholder; });
  }

 private:
  static constexpr int kMaxSourcedFiles = 100;

  std::optional<Statement> Next() {
    return parsed_.limit == ParsedScript::Limit::kTooLong ? std::nullopt : reader_.Next();
  }

  Result<std::shared_ptr<const ParsedScript>> ReadSourced(const std::string& path, const Script& from) {
    if (!FindPlaceholder(path).empty()) return Invalid("{}", NeedsValue(FindPlaceholder(path)));
    if (!open_ || ++sourced_ > kMaxSourcedFiles)
      return Invalid("a script may source {} files", open_ ? kMaxSourcedFiles : 0);
    HM_ASSIGN(Script script, open_(path, from.name()));
    auto sourced = std::make_shared<ParsedScript>(std::move(script));
    reader_.Include(sourced->script.text(), [&](Statement each) { Add(std::move(each), *sourced); });
    return sourced;
  }

  void Add(Statement statement, ParsedScript& to) {
    if (++statements_ > ParsedScript::kMaxStatements) return void(parsed_.limit = ParsedScript::Limit::kTooLong);
    if (auto* source = std::get_if<SourceFile>(&statement.body)) {
      const auto sourced = ReadSourced(source->path, to.script);
      if (sourced) {
        source->script = *sourced;
      } else {
        statement.body = SyntaxError{statement.at, "the file that it sources: " + sourced.error().message, false};
        statement.may_touch = {"*"};
      }
    }
    to.statements.push_back(std::make_shared<Statement>(std::move(statement)));
  }

  const ParsedScript::Opener& open_;
  ParsedScript& parsed_;
  ScriptReader reader_;
  int sourced_ = 0;
  std::size_t statements_ = 0;
};

bool ShowsHiveOrSpark(const Script& script) {
  const std::string text = Lower(script.text());
  return !Lower(script.name()).ends_with(".sql") ||
         std::ranges::any_of(std::array{"stored as", "partitioned by", "overwrite", "row format", "lateral view",
                                        "tblproperties", "external table", "hive", "spark"},
                             [&](const char* words) { return text.contains(words); });
}

bool IsOnlyOfHiveOrSpark(const Statement& statement) {
  if (const auto* create = statement.If<CreateTable>())
    return create->external || !create->format.empty() || !create->keys.empty() || !create->provider.empty();
  const auto* insert = statement.If<Insert>();
  return insert != nullptr && std::ranges::any_of(insert->targets, &InsertTarget::overwrite);
}

}  // namespace

ParsedScript ParsedScript::From(Script script, const Parameters& variables, const Opener& open, bool was_found) {
  const std::optional<HostLanguage> language = HostLanguageOf(script.name(), script.text());
  if (!language && IsDbtFile(script.text())) return ParseDbtModel(std::move(script), variables);
  ParsedScript parsed{std::move(script)};
  ScriptParser parser(variables, open, parsed, language.has_value());
  language ? parser.ReadProgram(*language) : parser.ReadSql(was_found && !ShowsHiveOrSpark(parsed.script));
  if (!language && parsed.limit == Limit::kNone &&
      std::ranges::any_of(parsed.statements, [](const auto& each) { return each->is_of_other_system; }) &&
      std::ranges::none_of(
          parsed.statements,
          [](const auto& each) { return IsOnlyOfHiveOrSpark(*each) || !EngineNamedBy(*each).empty(); }) &&
      parsed.script.name() != "-e") {
    parsed.statements.clear();
    parsed.limit = Limit::kOtherSystem;
  }
  return parsed;
}

void ParsedScript::ForEach(
    const std::function<void(const std::shared_ptr<const Statement>&, const Script&)>& visit) const {
  for (const std::shared_ptr<const Statement>& statement : statements) {
    visit(statement, script);
    if (const auto* source = statement->If<SourceFile>()) source->script->ForEach(visit);
  }
}

Strings ParsedScript::Names() const {
  std::set<std::string> names;
  ForEach([&](const std::shared_ptr<const Statement>& statement, const Script&) {
    names.insert_range(TablesNamedBy(*statement));
    if (const auto* drop = statement->If<DropDatabase>()) names.insert(drop->name);
  });
  return {names.begin(), names.end()};
}

std::string UnreadWords(const ParsedScript& parsed) {
  return fmt::format("the file seems to hold {} that no Hive or Spark is seen to run; the first is here",
                     Count(parsed.unread.size(), "writing statement"));
}

Strings TablesNamedBy(const Statement& statement) {
  Strings names;
  for (const QualifiedName* target : TargetsOf(statement)) names.push_back(target->FullName());
  names.append_range(statement.reads);
  if (const auto* create = statement.If<CreateTable>(); create != nullptr && create->like)
    names.push_back(create->like->FullName());
  if (const auto* alter = statement.If<AlterTable>()) {
    if (const auto* exchange = std::get_if<ExchangePartitions>(&alter->change))
      names.push_back(exchange->source.FullName());
    if (const auto* key = std::get_if<Constraint>(&alter->change); key != nullptr && key->parent)
      names.push_back(key->parent->FullName());
  }
  return names;
}

std::vector<const QualifiedName*> TargetsOf(const Statement& statement) {
  if (const auto* create = statement.If<CreateTable>()) return {&create->table};
  if (const auto* create = statement.If<CreateView>()) return {&create->view};
  if (const auto* alter = statement.If<AlterTable>()) return {&alter->table};
  if (const auto* drop = statement.If<Drop>()) return {&drop->table};
  if (const auto* truncate = statement.If<Truncate>()) return {&truncate->table};
  if (const auto* change = statement.If<ChangeRows>()) return {&change->table};
  if (const auto* index = statement.If<IndexChange>()) return {&index->table};
  std::vector<const QualifiedName*> targets;
  if (const auto* insert = statement.If<Insert>()) {
    for (const InsertTarget& target : insert->targets) targets.push_back(&target.table);
  }
  return targets;
}

std::string FirstTargetOf(const Statement& statement) {
  const std::vector<const QualifiedName*> targets = TargetsOf(statement);
  return targets.empty() ? "" : targets[0]->FullName();
}

std::string EngineNamedBy(const Statement& statement) {
  for (const Directive& directive : statement.directives) {
    if (directive.verb == "as" && !directive.words.empty()) return Lower(directive.words[0]);
  }
  return "";
}

}  // namespace hivemend
