#include <fmt/format.h>

#include <algorithm>

#include "sql/host/host_state.h"

namespace hivemend {
namespace {

constexpr int kMaxShellCalls = 5;
constexpr std::size_t kMaxShellRounds = 200;
constexpr std::size_t kWorkOfShellNode = 32;

bool IsExpansion(const SyntaxNode& node) {
  return node.type.ends_with("expansion") || node.type == "command_substitution";
}

class ShellReader {
 public:
  ShellReader(const MappedText& script, HostFindings& found) : script_(script), found_(found) {}

  void Read(const SyntaxNode& root) {
    Follow(root);
    for (std::size_t i = 0; i < defined_.size(); ++i) {  // NOLINT(modernize-loop-convert): it may grow.
      if (!called_.contains(defined_[i])) Call(*defined_[i], {});
    }
  }

 private:
  std::string TextOf(const SyntaxNode& node) const {
    return script_.text().substr(node.at.begin, node.at.end - node.at.begin);
  }

  /// A backslash before one of `escaped` is dropped, and one before a line's end with it.
  void AppendUnescaped(MappedText& out, TextRange range, std::string_view escaped) const {
    const std::string& text = script_.text();
    for (std::size_t at = range.begin; at + 1 < range.end; ++at) {
      if (text[at] != '\\' || (text[at + 1] != '\n' && !escaped.empty() && !escaped.contains(text[at + 1]))) continue;
      out.Append(script_, {range.begin, at++});
      range.begin = text[at] == '\n' ? at + 1 : at;
    }
    out.Append(script_, range);
  }

  void AppendExpanded(MappedText& out, const SyntaxNode& node, TextRange range, std::string_view escaped) {
    for (const SyntaxNode& child : node.children) {
      if (!IsExpansion(child) || child.at.begin < range.begin) continue;
      // The grammar takes the blanks before an expansion for part of it.
      const std::size_t begin = script_.text().find_first_of("$`", child.at.begin);
      AppendUnescaped(out, {range.begin, std::min(begin, child.at.end)}, escaped);
      AppendWord(out, child);
      range.begin = child.at.end;
    }
    AppendUnescaped(out, range, escaped);
  }

  HostString ValueOfExpansion(const SyntaxNode& node, std::string& name) {
    const std::string text(Trim(TextOf(node)));
    if (node.type == "command_substitution") {
      name = "command";
      return node.children.size() == 1 ? Follow(node.children[0]) : nullptr;
    }
    name = text.starts_with("${") ? text.substr(2, text.size() - 3) : text.substr(1);
    if (name.starts_with('!')) {
      const HostString pointer = variables_.Find(name.substr(1));
      return pointer ? variables_.Find(pointer->text()) : nullptr;
    }
    name = name.substr(0, std::min({name.find(":-"), name.find(":="), name.find(":?")}));
    return variables_.Find(name);
  }

  void AppendWord(MappedText& out, const SyntaxNode& node) {
    if (!node.Exists() || !found_.Spend(out.text().size() / 1024)) return;
    const TextRange inner{node.at.begin + (node.type == "ansi_c_string" ? 2 : 1), node.at.end - 1};
    if (IsExpansion(node)) {
      std::string name;
      const HostString value = ValueOfExpansion(node, name);
      if (found_.Spend(value ? value->Weight() : 0)) AppendValue(out, value, name, script_.ToSource(node.at));
    } else if (node.type == "string") {
      AppendExpanded(out, node, inner, "$`\"\\");
    } else if (node.type == "raw_string" || node.type == "ansi_c_string") {
      out.Append(script_, inner);
    } else if (node.type == "concatenation" || node.type == "command_name") {
      for (const SyntaxNode& child : node.children) AppendWord(out, child);
    } else {
      AppendUnescaped(out, node.at, "");
    }
  }

  /// A variable outside quotes gives a word for each of its own.
  void AddWords(std::vector<MappedText>& words, const SyntaxNode& node) {
    MappedText word;
    AppendWord(word, node);
    const std::string& text = word.text();
    if (!IsExpansion(node.type == "command_name" && !node.children.empty() ? node.children[0] : node) ||
        !WritingStatementsIn(text).empty())
      return words.push_back(std::move(word));
    for (std::size_t at = text.find_first_not_of(" \t\n"); at != std::string::npos;) {
      const std::size_t end = std::min(text.find_first_of(" \t\n", at), text.size());
      words.emplace_back().Append(word, {at, end});
      at = text.find_first_not_of(" \t\n", end);
    }
  }

  void Assign(const SyntaxNode& node) {
    const std::string name = TextOf(node["name"]);
    const SyntaxNode& value = node["value"];
    MappedText text;
    if (value.type == "array") {
      for (const SyntaxNode& item : value.children) OfferWord(item);
      return variables_.Set(name, nullptr);
    }
    if (script_.text()[node["name"].at.end] == '+')
      AppendValue(text, variables_.Find(name), name, script_.ToSource(node["name"].at));
    AppendWord(text, value);
    // The variable's own name says more than the placeholder's.
    if (!text.text().empty() && PlaceholderLength(text.text()) == text.text().size()) return Define(name, nullptr);
    Define(name, found_.Keep(std::move(text)));
  }

  void Define(const std::string& name, const HostString& value) {
    found_.Offer(value);
    variables_.Set(name, value);
  }

  void OfferWord(const SyntaxNode& node) {
    MappedText word;
    AppendWord(word, node);
    found_.Offer(found_.Keep(std::move(word)));
  }

  HostString Call(const SyntaxNode& function, const std::vector<MappedText>& words) {
    if (calls_ == kMaxShellCalls) return nullptr;
    called_.insert(&function);
    std::map<std::string, HostString> parameters;
    for (std::size_t i = 1; i < 10; ++i)
      parameters[fmt::to_string(i)] = i < words.size() ? found_.Keep(words[i]) : nullptr;
    parameters["@"] = parameters["*"] = words.size() == 2 ? parameters["1"] : nullptr;
    HostString output;
    ++calls_;
    variables_.FollowWith(parameters, [&] { output = Follow(function["body"]); });
    --calls_;
    return function["body"].children.size() == 1 ? output : nullptr;
  }

  HostString RunCommand(const SyntaxNode& node, HostString input) {
    std::vector<MappedText> words;
    for (const SyntaxNode& child : node.children) {
      if (child.field == "name" || child.field == "argument") AddWords(words, child);
      if (child.type == "herestring_redirect") input = InputFrom(child);
    }
    if (words.empty()) return nullptr;
    const std::string name = words[0].text();
    if (const auto function = functions_.find(name); function != functions_.end())
      return Call(*function->second, words);
    if (ReadClientCommand(words, input, found_)) return nullptr;
    if (name == "read") {
      for (std::size_t i = 1; i < words.size(); ++i) Define(words[i].text(), i + 1 == words.size() ? input : nullptr);
    } else if (name == "echo" || (name == "printf" && words.size() == 2)) {
      found_.PassOver(script_.ToSource(node.at));
      return words.size() == 2 || (words.size() == 3 && words[1].text().starts_with('-')) ? found_.Keep(words.back())
                                                                                          : nullptr;
    } else if ((name == "cat" && words.size() == 1) || name == "tee") {
      return input;
    } else if (Contains({"ssh", "su", "bash", "sh", "eval"}, name) && calls_ < kMaxShellCalls &&
               (input || words.back().text().contains(' '))) {
      ShellReader inner(input ? *input : words.back(), found_);
      inner.calls_ = calls_ + 1;
      inner.Read(ParseHostLanguage(HostLanguage::kShell, inner.script_.text()));
    } else {
      for (const MappedText& word : words) found_.Offer(found_.Keep(word));
      found_.Offer(input);
    }
    return nullptr;
  }

  HostString InputFrom(const SyntaxNode& redirect) {
    MappedText text;
    const SyntaxNode& body = redirect.FirstOfType("heredoc_body");
    if (redirect.type == "herestring_redirect" && !redirect.children.empty()) {
      AppendWord(text, redirect.children.back());
    } else if (TextOf(redirect.FirstOfType("heredoc_start")).find_first_of("'\"\\") != std::string::npos) {
      text.Append(script_, body.at);
    } else {
      AppendExpanded(text, body, body.at, "$`\\");
    }
    return found_.Keep(std::move(text));
  }

  HostString Redirect(const SyntaxNode& node, HostString input) {
    const SyntaxNode& document = node.FirstOfType("heredoc_redirect");
    const SyntaxNode& from = document.Exists() ? document : node.FirstOfType("herestring_redirect");
    if (from.Exists()) input = InputFrom(from);
    const bool is_to_file =
        node.FirstOfType("file_redirect").Exists() || document.FirstOfType("file_redirect").Exists();
    const HostString output = Follow(node["body"], input);
    if (is_to_file) found_.Offer(output);
    Follow(document["right"]);
    // The grammar puts what follows <<WORD on its line into the redirection.
    return document.FirstOfType("pipeline").Exists() ? Follow(document.FirstOfType("pipeline"), output) : output;
  }

  void Loop(const SyntaxNode& node) {
    std::vector<MappedText> values;
    for (const SyntaxNode& child : node.children) {
      if (child.field == "value") AddWords(values, child);
    }
    const bool is_known =
        !values.empty() && values.size() <= kMaxShellRounds && std::ranges::none_of(values, [](const MappedText& each) {
          return each.text().starts_with("${") ||
                 (each.text().find_first_of("*{") != std::string::npos && !each.text().contains(' '));
        });
    const auto round = [&](HostString value) {
      variables_.Set(TextOf(node["variable"]), std::move(value));
      Follow(node["body"]);
    };
    if (!is_known) return variables_.FollowBranches({[&] { round(nullptr); }});
    for (MappedText& value : values) round(found_.Keep(std::move(value)));
  }

  void Branch(const SyntaxNode& node) {
    const auto is_alternative = [&](const SyntaxNode& child) {
      return node.type == "list" || child.type == "case_item" || child.type.ends_with("_clause");
    };
    std::vector<std::function<void()>> branches{[&] {
      for (const SyntaxNode& child : node.children) {
        if (!is_alternative(child)) Follow(child);
      }
    }};
    for (const SyntaxNode& child : node.children) {
      if (is_alternative(child)) branches.emplace_back([&] { Follow(child); });
    }
    variables_.FollowBranches(branches);
  }

  /// Gives what it prints, if that is known.
  HostString Follow(const SyntaxNode& node, HostString input = nullptr) {
    const std::string_view type = node.type;
    if (!found_.Spend(kWorkOfShellNode)) return nullptr;
    if (type == "command") return RunCommand(node, input);
    if (type == "redirected_statement") return Redirect(node, input);
    if (type == "comment") {
      found_.PassOver(script_.ToSource(node.at));
    } else if (type == "variable_assignment") {
      Assign(node);
    } else if (type == "function_definition") {
      functions_[TextOf(node["name"])] = &node;
      defined_.push_back(&node);
    } else if (type == "for_statement") {
      Loop(node);
    } else if (type == "list" && input && !node.children.empty()) {
      Follow(node.children[0]);
      Follow(node.children.back(), input);
    } else if (Contains({"if_statement", "case_statement", "while_statement", "c_style_for_statement", "list"}, type)) {
      Branch(node);
    } else {
      for (const SyntaxNode& child : node.children) input = Follow(child, type == "pipeline" ? input : nullptr);
      return input;
    }
    return nullptr;
  }

  const MappedText& script_;
  HostFindings& found_;
  HostVariables variables_;
  std::map<std::string, const SyntaxNode*> functions_;
  std::vector<const SyntaxNode*> defined_;
  std::set<const SyntaxNode*> called_;
  int calls_ = 0;
};

}  // namespace

void ReadShell(const MappedText& script, HostFindings& found) {
  ShellReader(script, found).Read(ParseHostLanguage(HostLanguage::kShell, script.text()));
}

}  // namespace hivemend
