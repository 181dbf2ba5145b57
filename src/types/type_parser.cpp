#include "types/type_parser.h"

#include <map>

#include "base/unicode.h"

namespace hivemend {
namespace {

const std::map<std::string_view, Kind> kPlainTypes{
    {"boolean", Kind::kBoolean},
    {"tinyint", Kind::kTinyint},
    {"byte", Kind::kTinyint},
    {"smallint", Kind::kSmallint},
    {"short", Kind::kSmallint},
    {"int", Kind::kInt},
    {"integer", Kind::kInt},
    {"bigint", Kind::kBigint},
    {"long", Kind::kBigint},
    {"float", Kind::kFloat},
    {"real", Kind::kFloat},
    {"string", Kind::kString},
    {"binary", Kind::kBinary},
    {"date", Kind::kDate},
    {"timestamp_ntz", Kind::kTimestamp},
    {"timestamp_ltz", Kind::kTimestampLocal},
    {"timestamplocaltz", Kind::kTimestampLocal},
    {"void", Kind::kVoid},
    {"null", Kind::kVoid},
};

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : text_(text) {}

  Result<Type> Next(int depth = 0) {
    if (depth > Type::kMaxDepth) return Unsupported("the type is nested deeper than {} levels", Type::kMaxDepth);
    const std::string word = Lower(Word());
    if (const auto plain = kPlainTypes.find(word); plain != kPlainTypes.end()) return Type::Of(plain->second);
    if (word == "double") {
      AcceptWord("precision");
      return Type::Of(Kind::kDouble);
    }
    if (word == "decimal" || word == "numeric" || word == "dec") return Decimal();
    if (word == "varchar") return Characters(Kind::kVarchar, 65535);
    if (word == "char") return Characters(Kind::kChar, 255);
    if (word == "timestamp") return Timestamp();
    if (word == "interval" || word == "interval_year_month" || word == "interval_day_time") return Interval(word);
    if (word == "variant") return Type{.kind = Kind::kOther, .spelling = word};
    if (word == "array" || word == "map" || word == "uniontype") return Container(word, depth);
    if (word == "struct") return Struct(depth);
    return word.empty() ? Expected("a type") : Invalid("'{}' is not a type", FirstCharacters(word, 60));
  }

  bool Accept(char symbol) {
    if (AtEnd() || text_[at_] != symbol) return false;
    ++at_;
    return true;
  }

  bool AtEnd() {
    while (at_ < text_.size() && IsSpace(text_[at_])) ++at_;
    return at_ == text_.size();
  }

  std::unexpected<Error> Expected(std::string_view what) const {
    return Invalid("expected {} at character {}", what, at_ + 1);
  }

 private:
  std::string_view Word() {
    AtEnd();
    const std::size_t start = at_;
    while (at_ < text_.size() && IsWordCharacter(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  bool AcceptWord(std::string_view word) {
    const std::size_t start = at_;
    if (EqualsIgnoringCase(Word(), word)) return true;
    at_ = start;
    return false;
  }

  Status Expect(char symbol) {
    if (!Accept(symbol)) return Expected(fmt::format("'{}'", symbol));
    return {};
  }

  Result<int> Number(std::string_view what, int least, int most) {
    const std::optional<std::int64_t> number = ParseInteger(Word());
    if (!number || *number < least || *number > most) return Invalid("{} must be from {} to {}", what, least, most);
    return static_cast<int>(*number);
  }

  /// The text up to the closing `quote`, which stands for itself when doubled.
  Result<std::string> Quoted(char quote) {
    std::string content;
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == quote && (at_ == text_.size() || text_[at_] != quote)) return content;
      if (c == quote || (c == '\\' && quote != '`' && at_ < text_.size())) ++at_;
      content += text_[at_ - 1];
    }
    return Expected(fmt::format("a closing {}", quote));
  }

  Result<Type> Decimal() {
    Type type = Type::Of(Kind::kDecimal, 10, 0);
    if (!Accept('(')) return type;
    HM_ASSIGN(type.precision, Number("a decimal's precision", 1, 38));
    if (Accept(',')) {
      HM_ASSIGN(type.scale, Number("a decimal's scale", 0, type.precision));
    }
    HM_TRY(Expect(')'));
    return type;
  }

  Result<Type> Characters(Kind kind, int longest) {
    HM_TRY(Expect('('));
    HM_ASSIGN(const int length, Number("the length", 1, longest));
    HM_TRY(Expect(')'));
    return Type::Of(kind, length);
  }

  Result<Type> Timestamp() {
    if (!AcceptWord("with")) return Type::Of(Kind::kTimestamp);
    if (!AcceptWord("local") || !AcceptWord("time") || !AcceptWord("zone")) return Expected("'local time zone'");
    if (Accept('(')) {  // Hive appends the session's zone, quoted.
      HM_TRY(Expect('\''));
      HM_TRY(Quoted('\''));
      HM_TRY(Expect(')'));
    }
    return Type::Of(Kind::kTimestampLocal);
  }

  Type Interval(std::string spelling) {
    for (const std::string_view word : {"year", "day", "hour", "to", "month", "hour", "minute", "to", "second"}) {
      if (AcceptWord(word)) spelling.append(" ").append(word);
    }
    return {.kind = Kind::kInterval, .spelling = std::move(spelling)};
  }

  Result<Type> Container(std::string_view word, int depth) {
    HM_TRY(Expect('<'));
    Fields parts;
    do {
      HM_ASSIGN(Type part, Next(depth + 1));
      parts.push_back({std::to_string(parts.size()), std::move(part)});
    } while (Accept(','));
    HM_TRY(Expect('>'));
    if (word == "uniontype") return Type{.kind = Kind::kUnion, .children = std::move(parts)};
    if (word == "array" && parts.size() == 1) return Type::ArrayOf(std::move(parts[0].type));
    if (word == "map" && parts.size() == 2) return Type::MapOf(std::move(parts[0].type), std::move(parts[1].type));
    return Invalid("an array takes one type and a map two, but this {} has {}", word, parts.size());
  }

  // The metastore keeps field names unquoted, whatever they hold.
  Result<std::string> FieldName() {
    if (Accept('`')) return Quoted('`');
    const std::size_t end = std::min(text_.find_first_of(":,<>", at_), text_.size());
    const std::string_view name = Trim(text_.substr(at_, end - at_));
    if (name.empty()) return Expected("a field name");
    at_ = end;
    return std::string(name);
  }

  Result<Type> Struct(int depth) {
    HM_TRY(Expect('<'));
    Fields fields;
    if (Accept('>')) return Type::StructOf({});
    do {
      Field& field = fields.emplace_back();
      HM_ASSIGN(field.name, FieldName());
      HM_TRY(Expect(':'));
      HM_ASSIGN(field.type, Next(depth + 1));
      if (AcceptWord("not") && !AcceptWord("null")) return Expected("'null'");
      if (AcceptWord("comment"))
        HM_TRY(Accept('"') ? Quoted('"') : Expect('\'').and_then([&] { return Quoted('\''); }));
    } while (Accept(','));
    HM_TRY(Expect('>'));
    return Type::StructOf(std::move(fields));
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Result<Type> ParseType(std::string_view text) {
  TypeParser parser(text);
  HM_ASSIGN(Type type, parser.Next());
  if (!parser.AtEnd()) return parser.Expected("the end of the type");
  return type;
}

Result<std::vector<Type>> ParseTypeList(std::string_view text) {
  TypeParser parser(text);
  std::vector<Type> types;
  do {
    HM_ASSIGN(types.emplace_back(), parser.Next());
  } while (parser.Accept(':') || parser.Accept(',') || parser.Accept(';'));
  if (!parser.AtEnd()) return parser.Expected("a colon");
  return types;
}

}  // namespace hivemend
