#include <algorithm>

#include "sql/host/sql_calls.h"

namespace hivemend {
namespace {

constexpr int kMaxProgramCalls = 5;
constexpr std::size_t kMaxProgramRounds = 200;
constexpr std::size_t kWorkOfProgramNode = 32;

/// The two grammars call the same part by two names.
const SyntaxNode& Either(const SyntaxNode& node, std::string_view python, std::string_view scala) {
  return node[python].Exists() ? node[python] : node[scala];
}

/// Follows the strings of a Python or Scala program.
class ProgramReader {
 public:
  ProgramReader(HostLanguage language, const MappedText& program, HostFindings& found)
      : is_scala_(language == HostLanguage::kScala), program_(program), found_(found), calls_(program.text(), found) {}

  void Read(const SyntaxNode& root) {
    CollectFunctions(root);
    Value(root);
    // Those that nothing in the file calls come first, since they give the others their arguments.
    std::ranges::stable_partition(
        defined_, [&](const SyntaxNode* each) { return !mentioned_.contains(TextOf((*each)["name"])); });
    for (const SyntaxNode* function : defined_) {
      if (!called_.contains(function)) CallFunction(*function, {});
    }
  }

 private:
  std::string TextOf(const SyntaxNode& node) const {
    return program_.text().substr(node.at.begin, std::min<std::size_t>(node.at.end - node.at.begin, 200));
  }
  TextRange SourceOf(const SyntaxNode& node) const { return program_.ToSource(node.at); }
  void Append(MappedText& out, const SyntaxNode& node, const HostString& value) {
    if (found_.Spend(value ? value->Weight() : 0)) AppendValue(out, value, TextOf(node), SourceOf(node));
  }

  std::string MethodOf(const SyntaxNode& callee) const {
    return TextOf(callee.type == "identifier" ? callee : Either(callee, "attribute", "field"));
  }

  void CollectFunctions(const SyntaxNode& node) {
    if (node.type == "function_definition") {
      functions_[TextOf(node["name"])] = &node;
      defined_.push_back(&node);
    }
    if (node["function"].Exists()) mentioned_.insert(MethodOf(node["function"]));
    for (const SyntaxNode& child : node.children) CollectFunctions(child);
  }

  HostString Literal(const SyntaxNode& node, const std::string& prefix) {
    const std::string text = TextOf(node);
    const std::size_t open = text.find_first_of("\"'");
    if (open == std::string::npos) return nullptr;
    const std::size_t quotes = text.size() >= open + 6 && text.substr(open, 3) == std::string(3, text[open]) ? 3 : 1;
    const std::string flags = Lower(prefix + text.substr(0, open));
    const bool has_escapes = !flags.contains('r') && (!is_scala_ || quotes == 1 || !flags.empty());
    const std::string_view doubled = is_scala_ ? (flags.empty() ? "" : "$") : (flags.contains('f') ? "{}" : "");
    TextRange rest{node.at.begin + open + quotes, node.at.end - quotes};
    MappedText out;
    for (const SyntaxNode& child : node.children) {
      if (child.type != "interpolation" || child.children.empty()) continue;
      AppendLiteral(out, program_, {rest.begin, child.at.begin}, has_escapes, doubled);
      const SyntaxNode& first = child.children[0];
      const SyntaxNode& inner = first.type == "block" && first.children.size() == 1 ? first.children[0] : first;
      const bool is_repr = child["type_conversion"].Exists() && TextOf(child["type_conversion"]) == "!r";
      out.Replace(SourceOf(child), is_repr ? "'" : "");
      Append(out, inner, Value(inner));
      out.Replace(SourceOf(child), is_repr ? "'" : "");
      rest.begin = child.at.end;
    }
    AppendLiteral(out, program_, rest, has_escapes, doubled);
    return found_.Keep(std::move(out));
  }

  HostString Joined(const SyntaxNode& left, const SyntaxNode& right) {
    const HostString first = Value(left);
    const HostString second = Value(right);
    if (!first && !second) return nullptr;
    MappedText out;
    Append(out, left, first);
    Append(out, right, second);
    return found_.Keep(std::move(out));
  }

  /// Those of a call, or the items of a tuple or a dictionary.
  CallArguments ArgumentsIn(const SyntaxNode& list) {
    CallArguments arguments;
    for (const SyntaxNode& item : list.children) {
      if (item.type == "comment") {
        Value(item);
      } else if (item.type == "keyword_argument" || item.type == "assignment_expression") {
        arguments.named[TextOf(Either(item, "name", "left"))] = {Value(Either(item, "value", "right"))};
      } else if (item.type == "pair") {
        const HostString key = Value(item["key"]);
        arguments.named[key ? key->text() : TextOf(item["key"])] = {Value(item["value"])};
      } else {
        arguments.positional.emplace_back(Value(item), TextOf(item));
      }
    }
    return arguments;
  }

  void Offer(const HostString& value) {
    if (!value || !value->text().contains(' ')) return;
    // It may be a template that is filled in elsewhere.
    found_.Offer(is_scala_ || value->text().contains("{{") || value->text().contains("${")
                     ? value
                     : found_.Keep(FormatBraces(*value, {}, {})));
  }

  void OfferAll(const CallArguments& arguments) {
    for (const auto& each : arguments.positional) Offer(each.value);
    for (const auto& [name, each] : arguments.named) Offer(each.value);
  }

  HostString Operation(const SyntaxNode& node) {
    const std::string operation = TextOf(node["operator"]);
    const SyntaxNode& right = node["right"];
    if (operation == "+") return Joined(node["left"], right);
    if (operation == "+=") return Assign(node["left"], Joined(node["left"], right));
    const HostString left = Value(node["left"]);
    CallArguments arguments;
    if (right.type == "tuple" || right.type == "dictionary") {
      arguments = ArgumentsIn(right);
    } else {
      arguments.positional.emplace_back(Value(right), TextOf(right));
    }
    if (is_scala_ && calls_.Take(TextOf(node["left"]), operation, arguments, SourceOf(node))) return nullptr;
    return left && operation == "%" ? found_.Keep(FormatPercents(*left, arguments)) : nullptr;
  }

  HostString Assign(const SyntaxNode& target, const HostString& value) {
    Offer(value);
    const bool is_unknown =
        !value || (!value->text().empty() && PlaceholderLength(value->text()) == value->text().size());
    variables_.Set(TextOf(target), is_unknown ? nullptr : value);
    if (target.type.contains("pattern")) {
      for (const SyntaxNode& part : target.children) variables_.Set(TextOf(part), nullptr);
    }
    return nullptr;
  }

  /// A name that a function assigns is its own.
  void AddLocals(const SyntaxNode& node, std::map<std::string, HostString>& locals) {
    const SyntaxNode& target = node[node.type == "assignment" ? "left" : "pattern"];
    if (target.type == "identifier") locals.try_emplace(TextOf(target));
    for (const SyntaxNode& child : node.children) {
      if (found_.Spend(1)) AddLocals(child, locals);
    }
  }

  HostString CallFunction(const SyntaxNode& function, const CallArguments& arguments) {
    if (depth_ == kMaxProgramCalls) return nullptr;
    called_.insert(&function);
    std::map<std::string, HostString> parameters;
    for (const SyntaxNode& parameter : function["parameters"].children) {
      const std::string name = TextOf(parameter.children.empty() ? parameter : parameter.children[0]);
      if (name != "self" && name != "cls") parameters.emplace(name, arguments.Find(name, parameters.size()));
    }
    std::vector<HostString> outer = std::exchange(returned_, {});
    HostString last;
    ++depth_;
    AddLocals(function["body"], parameters);
    variables_.FollowWith(parameters, [&] { last = Value(function["body"]); });
    --depth_;
    const std::vector<HostString> returned = std::exchange(returned_, std::move(outer));
    for (const HostString& each : returned) Offer(each);
    if (is_scala_ && returned.empty()) Offer(last);
    return returned.size() == 1 ? returned[0] : is_scala_ && returned.empty() ? last : nullptr;
  }

  HostString StringMethod(const MappedText& text, const std::string& method, const CallArguments& arguments) {
    if (method == "format")
      return found_.Keep(is_scala_ ? FormatPercents(text, arguments) : FormatBraces(text, arguments, variables_));
    if (method == "stripMargin") return found_.Keep(WithoutMargin(text));
    if (method == "replace" && arguments.positional.size() == 2 && arguments.Find("", 0) &&
        !arguments.Find("", 0)->text().empty())
      return found_.Keep(Replaced(text, arguments.Find("", 0)->text(), arguments.positional[1]));
    return Contains({"strip", "lstrip", "rstrip", "trim", "lower", "toLowerCase"}, method) ? found_.Keep(text)
                                                                                           : nullptr;
  }

  HostString Call(const SyntaxNode& node) {
    const SyntaxNode& callee = node["function"];
    const SyntaxNode& receiver = Either(callee, "object", "value");
    const std::string method = MethodOf(callee);
    const HostString text = Value(method.empty() ? callee : receiver);
    const CallArguments arguments = ArgumentsIn(node["arguments"]);
    if (text) return StringMethod(*text, method, arguments);
    const bool is_own = !receiver.Exists() || Contains({"self", "cls", "this"}, TextOf(receiver));
    if (is_own && functions_.contains(method)) return CallFunction(*functions_.at(method), arguments);
    if (calls_.Take(TextOf(receiver), method, arguments, SourceOf(node))) return nullptr;
    if (Contains({"dedent", "cleandoc", "str", "text"}, method)) return arguments.Find("", 0);
    if (Contains({"print", "println", "debug", "info", "warn", "warning", "error", "exception"}, method)) {
      found_.PassOver(SourceOf(node["arguments"]));
    } else {
      OfferAll(arguments);
    }
    return nullptr;
  }

  /// A list may be a command, as for subprocess.
  void List(const SyntaxNode& node) {
    const CallArguments items = ArgumentsIn(node);
    std::vector<MappedText> words;
    for (const auto& [value, name] : items.positional) AppendValue(words.emplace_back(), value, name, SourceOf(node));
    const bool has_option =
        std::ranges::any_of(words, [](const MappedText& each) { return each.text().starts_with('-'); });
    if (!has_option || !ReadClientCommand(words, nullptr, found_)) OfferAll(items);
  }

  void Loop(const SyntaxNode& node) {
    const SyntaxNode& items = node["right"];
    const auto round = [&](const HostString& value) {
      Assign(node["left"], value);
      Value(node["body"]);
    };
    if ((items.type == "list" || items.type == "tuple") && items.children.size() <= kMaxProgramRounds) {
      for (const auto& item : ArgumentsIn(items).positional) round(item.value);
    } else {
      Value(items);
      variables_.FollowBranches({[&] { round(nullptr); }});
    }
  }

  void Branch(const SyntaxNode& node) {
    std::vector<std::function<void()>> branches;
    branches.reserve(node.children.size());
    for (const SyntaxNode& child : node.children) branches.emplace_back([&] { Offer(Value(child)); });
    variables_.FollowBranches(branches);
  }

  /// Also follows statements, which have no value.
  HostString Value(const SyntaxNode& node) {
    const std::string_view type = node.type;
    if (type.empty() || !found_.Spend(kWorkOfProgramNode) || type == "function_definition") return nullptr;
    if (type == "string") return Literal(node, "");
    if (type == "interpolated_string_expression")
      return Literal(node.FirstOfType("interpolated_string"), TextOf(node["interpolator"]));
    if (type == "identifier") return variables_.Find(TextOf(node));
    if (type == "call" || type == "call_expression") return Call(node);
    if (type == "binary_operator" || type == "infix_expression" || type == "augmented_assignment")
      return Operation(node);
    if (type == "assignment" || type == "assignment_expression") return Assign(node["left"], Value(node["right"]));
    if (type == "val_definition" || type == "var_definition") return Assign(node["pattern"], Value(node["value"]));
    if (type == "attribute" || type == "field_expression") {
      const HostString text = Value(Either(node, "object", "value"));
      return text ? StringMethod(*text, MethodOf(node), {}) : variables_.Find(TextOf(node));
    }
    if (type == "concatenated_string") {
      MappedText out;
      for (const SyntaxNode& part : node.children) {
        if (part.type == "string") Append(out, part, Value(part));
      }
      return found_.Keep(std::move(out));
    }
    return Compound(node);
  }

  HostString Compound(const SyntaxNode& node) {
    const std::string_view type = node.type;
    const bool is_docstring =
        type == "expression_statement" && node.children.size() == 1 && node.children[0].type == "string";
    if (is_docstring || type.ends_with("comment")) {
      found_.PassOver(SourceOf(node));
    } else if (type == "list" || type == "tuple" || type == "dictionary") {
      List(node);
    } else if (type == "for_statement") {
      Loop(node);
    } else if (type == "return_statement" || type == "return_expression") {
      HostString value = node.children.empty() ? nullptr : Value(node.children[0]);
      returned_.push_back(std::move(value));
    } else if (Contains({"if_statement", "while_statement", "conditional_expression", "if_expression", "case_block",
                         "for_expression", "while_expression", "except_clause", "case_clause", "lambda_expression"},
                        type) &&
               !node["pattern"].Exists()) {
      Branch(node);
    } else {
      HostString last;
      for (const SyntaxNode& child : node.children) last = Value(child);
      return type == "parenthesized_expression" || type.ends_with("block") ? last : nullptr;
    }
    return nullptr;
  }

  const bool is_scala_;
  const MappedText& program_;
  HostFindings& found_;
  SqlCalls calls_;
  HostVariables variables_;
  std::map<std::string, const SyntaxNode*> functions_;
  std::vector<const SyntaxNode*> defined_;
  std::set<std::string> mentioned_;
  std::set<const SyntaxNode*> called_;
  std::vector<HostString> returned_;
  int depth_ = 0;
};

}  // namespace

void ReadProgram(HostLanguage language, const MappedText& program, HostFindings& found) {
  ProgramReader(language, program, found).Read(ParseHostLanguage(language, program.text()));
}

}  // namespace hivemend
