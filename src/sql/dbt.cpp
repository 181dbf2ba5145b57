#include "sql/dbt.h"

#include <algorithm>
#include <functional>

#include "model/location.h"
#include "sql/script_reader.h"

namespace hivemend {
namespace {

/// The name of the table behind ref(...) or source(...).
using Relations = std::function<std::string(const std::string& call, const Strings& arguments)>;

Strings QuotedIn(std::string_view text) {
  Strings quoted;
  for (std::size_t at = text.find_first_of("'\""); at != std::string_view::npos;) {
    const std::size_t end = text.find(text[at], at + 1);
    if (end == std::string_view::npos) break;
    quoted.emplace_back(text.substr(at + 1, end - at - 1));
    at = text.find_first_of("'\"", end + 1);
  }
  return quoted;
}

std::string_view FirstWordOf(std::string_view tag) {
  tag.remove_prefix(std::min(tag.find_first_not_of("{%- \t\r\n"), tag.size()));
  return tag.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(tag, IsWordCharacter) - tag.begin()));
}

/// Renders as little of Jinja as shows the model's query: the first branch of each `if`, and one round of each `for`.
class ModelRenderer {
 public:
  ModelRenderer(std::string_view text, const std::string& own, const Relations& relations)
      : text_(text), own_(own), relations_(relations) {}

  void AppendTo(MappedText& out) {
    std::size_t copied = 0;
    for (std::size_t at = text_.find('{'); at != std::string_view::npos && at + 1 < text_.size();
         at = text_.find('{', std::max(at + 1, copied))) {
      const char kind = text_[at + 1];
      if (kind != '{' && kind != '%' && kind != '#') continue;
      const std::size_t close = text_.find(std::string{kind == '{' ? '}' : kind, '}'}, at + 2);
      if (close == std::string_view::npos) break;
      if (IsShown()) out.Copy(text_, {copied, at});
      copied = close + 2;
      const std::string_view tag = text_.substr(at, copied - at);
      if (kind == '%') Follow(tag);
      if (kind == '{' && IsShown()) out.Replace({at, copied}, ValueOf(tag));
    }
    out.Copy(text_, {copied, text_.size()});
  }

 private:
  bool IsShown() const { return hidden_from_ == 0; }

  void Follow(std::string_view tag) {
    const std::string_view word = FirstWordOf(tag);
    const bool hides = word == "macro" || word == "call" || word == "test" || word == "materialization" ||
                       (word == "set" && !tag.contains('='));
    if (hides || word == "if" || word == "for" || word == "snapshot") ++depth_;
    // What separates the rounds of a loop.
    const bool separates = word == "if" && tag.contains("not loop.");
    if (IsShown() && (hides || separates || word == "else" || word == "elif")) hidden_from_ = depth_;
    if (!word.starts_with("end") || depth_ == 0) return;
    if (depth_ == hidden_from_) hidden_from_ = 0;
    --depth_;
  }

  std::string ValueOf(std::string_view tag) const {
    const std::string word(FirstWordOf(tag));
    const Strings quoted = QuotedIn(tag);
    if (word == "config" || word == "log" || tag.contains("loop.last")) return " ";
    if (word == "this") return own_;
    if ((word == "ref" || word == "source") && !quoted.empty()) return relations_(word, quoted);
    return "${" + (word == "var" && !quoted.empty() ? quoted[0] : word) + "}";
  }

  std::string_view text_;
  const std::string& own_;
  const Relations& relations_;
  int depth_ = 0;
  int hidden_from_ = 0;
};

/// All that the model refers to, in any branch or macro's argument.
Strings ReferencesIn(std::string_view text, const Relations& relations) {
  Strings names;
  for (const std::string call : {"ref", "source"}) {
    for (std::size_t at = text.find(call + "("); at != std::string_view::npos; at = text.find(call + "(", at + 1)) {
      const std::string_view rest = text.substr(at, 300);
      const Strings quoted = QuotedIn(rest.substr(0, rest.find(')')));
      if (!quoted.empty() && (at == 0 || !IsWordCharacter(text[at - 1])))
        names.push_back(Lower(relations(call, quoted)));
    }
  }
  return names;
}

ParsedScript ModelOf(Script script, const std::string& table, const Relations& relations, Strings reads) {
  ParsedScript parsed{std::move(script)};
  const std::string& text = parsed.script.text();
  const TextRange start{0, std::min<std::size_t>(1, text.size())};
  EmbeddedSql run{.has_own_session = true};
  const std::string head = "CREATE TABLE " + table + " AS ";
  run.sql.Replace(start, head);
  ModelRenderer(text, table, relations).AppendTo(run.sql);
  if (Trim(std::string_view(run.sql.text()).substr(head.size())).empty()) return parsed;  // It has only macros.
  ScriptReader reader("", {});
  reader.Continue(run);
  Statement model = reader.Next().value_or(Statement());
  reads.append_range(ReferencesIn(text, relations));
  if (model.If<CreateTable>() == nullptr) {
    const auto [database, name] = SplitTableName(table);
    model = {.body = CreateTable{.table = {database, name}, .query = std::make_shared<Query>()}, .at = start};
    parsed.limit = ParsedScript::Limit::kOnlyReferences;
  }
  model.is_dbt_model = true;
  model.reads.append_range(reads);
  std::erase(model.reads, table);
  SortUnique(model.reads);
  parsed.statements.push_back(std::make_shared<Statement>(std::move(model)));
  return parsed;
}

std::string RelationOf(const Json& node) {
  const std::string& name = node[node["identifier"].IsString() ? "identifier"
                                 : node["alias"].IsString()    ? "alias"
                                                               : "name"]
                                .AsString();
  return Lower(node["schema"].AsString() + "." + name);
}

}  // namespace

bool IsDbtFile(std::string_view text) {
  for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const std::string_view tag = text.substr(at, 80);
    const std::string_view word = FirstWordOf(tag);
    if (tag.starts_with("{{") && Contains({"config", "ref", "source"}, word) &&
        Trim(tag.substr(tag.find(word) + word.size())).starts_with('('))
      return true;
    if (tag.starts_with("{%") && Contains({"macro", "snapshot", "test", "materialization"}, word) &&
        !Lower(text).contains("insert overwrite"))
      return true;
  }
  return false;
}

ParsedScript ParseDbtModel(Script script, const Parameters& variables) {
  const std::string schema = variables.contains("schema") ? Lower(Lookup(variables, "schema")) : "${schema}";
  const std::string_view file = BaseName(script.name());
  std::string name = Lower(file.substr(0, file.find('.')));
  std::ranges::replace_if(name, [](char c) { return !IsWordCharacter(c); }, '_');
  const Relations relations = [&](const std::string& call, const Strings& arguments) {
    return (call == "source" ? arguments[0] : schema) + "." + arguments.back();
  };
  return ModelOf(std::move(script), schema + "." + name, relations, {});
}

Result<std::vector<ParsedScript>> ParseDbtManifest(const Json& manifest, const std::string& project) {
  if (!manifest["nodes"].IsObject()) return Invalid("it is not a manifest of dbt's");
  std::vector<ParsedScript> models;
  const std::string& adapter = manifest["metadata"]["adapter_type"].AsString();
  if (!adapter.empty() &&
      !Contains({"spark", "hive", "databricks", "glue", "trino", "presto", "athena", "impala"}, adapter))
    return models;
  Parameters by_id;
  Parameters by_call;
  for (const char* kind : {"nodes", "sources"}) {
    for (const auto& [id, node] : manifest[kind].Members())
      by_id[id] = by_call[node["source_name"].AsString() + "." + node["name"].AsString()] = RelationOf(node);
  }
  const Relations relations = [&](const std::string& call, const Strings& arguments) {
    const std::string_view known = Lookup(by_call, (call == "source" ? arguments[0] : "") + "." + arguments.back());
    return known.empty() ? "${schema}." + arguments.back() : std::string(known);
  };
  for (const auto& [id, node] : manifest["nodes"].Members()) {
    if (!Contains({"model", "snapshot"}, node["resource_type"].AsString())) continue;
    Strings reads;
    for (const std::string& source : node["depends_on"]["nodes"].AsStrings()) {
      if (by_id.contains(source)) reads.push_back(by_id.at(source));
    }
    const std::string& compiled =
        node[node.Find("compiled_sql") != nullptr ? "compiled_sql" : "compiled_code"].AsString();
    const std::string& raw = node[node.Find("raw_sql") != nullptr ? "raw_sql" : "raw_code"].AsString();
    const std::string& file =
        node[compiled.empty() || !node["compiled_path"].IsString() ? "original_file_path" : "compiled_path"].AsString();
    HM_ASSIGN(Script script,
              Script::Decode(project.empty() ? file : JoinPath(project, file), compiled.empty() ? raw : compiled));
    models.push_back(ModelOf(std::move(script), RelationOf(node), relations, std::move(reads)));
    models.back().model_file = (project.empty() ? "" : project + "/") + node["original_file_path"].AsString();
  }
  return models;
}

}  // namespace hivemend
