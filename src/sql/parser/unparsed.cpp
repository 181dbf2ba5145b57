#include "sql/parser/unparsed.h"

#include <algorithm>

namespace hivemend {
namespace {

/// Those that start, or go on with, syntax of some Hive or Spark that the parser does not have.
constexpr std::string_view kUnmodelledWords =
    " aggregate always any application asof at auto_increment begin branch by catalog charset cluster collation "
    "columns connector "
    "constraint cursor data declare default distributed every execute extended fetch field for foreign format function "
    "generated identifier identity ignore immediate index interval into key local match_recognize masking materialized "
    "next "
    "no nulls of offset only options ordered over overlaps partition partitioned percent plan policy pool procedure "
    "query "
    "recursive repeatable replace resource respect returns rows scheduled schema set similar some spec stream struct "
    "tag "
    "character except limit live order row streaming values "
    "time to trigger try type unique unnest update variable version with within zone ";

bool IsAmong(std::string_view words, const Token& token) {
  return token.kind == Token::Kind::kWord && words.contains(" " + Lower(token.text) + " ");
}

bool HasUnbalancedParentheses(std::span<const Token> tokens) {
  return std::ranges::count(tokens, "(", &Token::text) != std::ranges::count(tokens, ")", &Token::text);
}

}  // namespace

bool IsSurelyInvalid(std::span<const Token> tokens, std::size_t stop) {
  if (HasUnbalancedParentheses(tokens)) return true;
  if (stop == 0)
    return tokens.size() > 1 && IsAmong(" into overwrite table external ", tokens[1]) &&
           !IsAmong(" optimize vacuum restore convert copy check rename repair flashback upsert replace ", tokens[0]);
  const Token& before = tokens[stop - 1];
  if (stop == tokens.size()) return !IsAmong(kUnmodelledWords, before);
  const Token& token = tokens[stop];
  const bool ends_item = token.text == "," || token.text == ")" ||
                         IsAmong(" from where group order having and or then else union join on select as ", token);
  const bool needs_item = Contains({",", "=", "+", "-", "/", "."}, before.text) ||
                          IsAmong(" select where and or when then on from ", before);
  if (ends_item && needs_item) return true;
  // With a comma missing, the next column's qualifier is taken for an alias.
  if (token.kind == Token::Kind::kSymbol)
    return token.text == "." && before.kind == Token::Kind::kWord && before.starts_line;
  return std::ranges::none_of(tokens.subspan(stop - 1, std::min<std::size_t>(3, tokens.size() - stop + 1)),
                              [](const Token& each) { return IsAmong(kUnmodelledWords, each); }) &&
         stop > 1;
}

bool IsOfOtherSystem(std::span<const Token> tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string next = i + 1 < tokens.size() ? Lower(tokens[i + 1].text) : "";
    const std::string pair = Lower(tokens[i].text) + " " + next;
    if (IsAmong(" auto_increment unsigned serial bigserial varchar2 nvarchar longtext mediumtext proctime watermark "
                "plpgsql delimiter upsert salt_buckets ",
                tokens[i]) ||
        Contains({"engine =", "charset =", "character set", "default charset", "distributed by", "duplicate key",
                  "unique key", "on conflict", "with (", "lock tables", "unlock tables", "create procedure",
                  "create sequence", "create extension", "owner to", "collate utf8_general_ci"},
                 pair))
      return true;
  }
  return false;
}

std::string GlobOfName(std::string_view name) {
  std::string glob(name);
  for (std::string_view found = FindPlaceholder(glob); !found.empty(); found = FindPlaceholder(glob))
    glob = ReplaceAll(glob, std::string(found), "*");
  return Lower(glob.substr(glob.rfind('.') + 1));
}

Strings NamesItMayTouch(std::span<const Token> tokens) {
  if (tokens.empty() || IsAmong(" use source call execute ", tokens[0]) || !FindPlaceholder(tokens[0].text).empty())
    return {"*"};
  // Rows change no table's columns, unless a semicolon is missing.
  const auto start = std::ranges::find_if(tokens, [](const Token& each) {
    return IsAmong(" create alter drop replace import rename ", each) && each.starts_line;
  });
  const bool is_query = IsAmong(" select insert with from update delete merge set ", tokens[0]);
  Strings names;
  for (auto at = is_query ? start : tokens.begin(); at != tokens.end(); ++at) {
    if (!IsAmong(" table view exists database schema to create alter drop ", *at)) continue;
    // The keyword after CREATE may be misspelt.
    auto name = at + std::min<std::ptrdiff_t>(IsAmong(" create alter drop ", *at) ? 2 : 1, tokens.end() - at);
    while (tokens.end() - name > 2 && name[1].text == ".") name += 2;
    if (name != tokens.end() && name->kind != Token::Kind::kString) AddOnce(names, GlobOfName(Unquoted(*name)));
  }
  return names;
}

}  // namespace hivemend
