#include "scan/path_search.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/json.h"
#include "model/location.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

bool IsNameCharacter(char c) {
  return IsLetter(c) || IsDigit(c) || !IsAscii(c) || std::string_view("_-.=%").contains(c);
}

/// A full stop after a path is no part of it, and nor is the punctuation of other scripts.
bool ContinuesName(std::string_view rest) {
  if (rest.starts_with('.')) rest.remove_prefix(1);
  return !rest.empty() && IsAscii(rest[0]) && IsNameCharacter(rest[0]);
}

/// As JSON, Java's properties and shells read their backslashes.
std::string WithoutBackslashes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      plain += text[at];
    } else if (const std::string_view next = text.substr(at + 1, 5); next.size() == 5 && next[0] == 'u') {
      const Result<Json> character = Json::Parse(fmt::format(R"("\{}")", next));
      if (character) plain += character->AsString();
      at += character ? next.size() : 0;
    } else if (!next.empty() && std::string_view("nrt").contains(next[0])) {
      plain += ' ';
      ++at;
    }
  }
  return plain;
}

/// Cut at quotes, blanks and the separators of lists, but not within braces that belong to a path.
std::vector<std::string_view> WordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : '"';
    const bool is_in_path =
        text.substr(start, at - start).contains('/') || text.substr(start, at - start).ends_with('$');
    if (c == '{' && (is_in_path || depth > 0)) ++depth;
    const bool ends = std::string_view("\"'`\n").contains(c) ||
                      (depth == 0 && (IsSpace(c) || std::string_view(",;|(){}").contains(c)));
    if (c == '}' && depth > 0) --depth;
    if (!ends) continue;
    words.push_back(text.substr(start, at - start));
    start = at + 1;
    depth = 0;
  }
  return words;
}

/// Plain globs that match all that a pattern can, with `{a,b}`, `${day}`, `{{ ds }}`, `%Y`, `.*` and `**` spelt out.
void Expand(std::string pattern, Strings& globs) {
  constexpr std::size_t kMostAlternatives = 1000;
  const std::size_t open = pattern.rfind('{');
  if (open == std::string::npos) return globs.push_back(std::move(pattern));
  const std::size_t close = std::min(pattern.find('}', open), pattern.size() - 1);
  const std::string inner = pattern.substr(open + 1, close - std::min(close, open + 1));
  const bool is_choice =
      inner.contains(',') && globs.size() < kMostAlternatives && (open == 0 || pattern[open - 1] != '$');
  const std::size_t first = open > 0 && pattern[open - 1] == '$' ? open - 1 : open;
  for (const std::string_view each : is_choice ? Split(inner, ',') : std::vector<std::string_view>{"*"})
    Expand(pattern.substr(0, first) + std::string(each) + pattern.substr(close + 1), globs);
}

std::string WithPlainWildcards(std::string_view word) {
  std::string pattern = ReplaceAll(ReplaceAll(word, ".*", "*"), "/**/", "/{,*/,*/*/,*/*/*/}");
  for (const char* field : {"%Y", "%y", "%m", "%d", "%H", "%M", "%s"}) pattern = ReplaceAll(pattern, field, "*");
  for (std::size_t at = 0; (at = pattern.find('$', at)) != std::string::npos && at + 1 < pattern.size(); ++at) {
    const auto end = std::find_if(pattern.begin() + static_cast<std::ptrdiff_t>(at) + 1, pattern.end(),
                                  [](char c) { return !IsLetter(c) && !IsDigit(c) && c != '_'; });
    const auto size = static_cast<std::size_t>(end - pattern.begin()) - at;
    if (size > 1) pattern.replace(at, size, "*");
  }
  return pattern;
}

bool IsLiteral(const std::string& glob) { return glob.find_first_of("*?[") == std::string::npos; }

bool MatchesFrom(std::span<const std::string> globs, const std::vector<std::string_view>& names, bool takes_below) {
  return (takes_below ? globs.size() >= names.size() : globs.size() == names.size()) &&
         std::ranges::equal(globs.first(names.size()), names, [](const std::string& glob, std::string_view name) {
           return GlobMatches(glob, std::string(name));
         });
}

}  // namespace

void PathSearch::Add(std::string_view text, std::size_t number) {
  const std::string plain = WithoutBackslashes(text);
  Strings spellings{std::string(text)};
  for (const std::string& each : {plain, UnescapePathName(plain)}) AddOnce(spellings, each);
  for (std::string& spelling : spellings) {
    AddPatterns(spelling, number);
    for (const char* detour : {"/./", "//"}) {
      while (spelling.contains(detour)) spelling = ReplaceAll(spelling, detour, "/");
    }
    AddSpelling(std::move(spelling), number);
  }
}

void PathSearch::AddSpelling(std::string text, std::size_t number) {
  const std::string_view kept = texts_.emplace_back(std::move(text));
  for (std::size_t slash = kept.find('/'); slash != std::string_view::npos; slash = kept.find('/', slash + 1)) {
    starts_.push_back({kept.substr(slash + 1), number});
    // A relative path starts with no slash.
    std::size_t first = slash;
    while (first > 0 && IsNameCharacter(kept[first - 1]) && kept[first - 1] != '=') --first;
    if (first < slash && (first == 0 || kept[first - 1] != '/')) starts_.push_back({kept.substr(first), number});
  }
}

void PathSearch::AddPatterns(std::string_view text, std::size_t number) {
  constexpr std::size_t kLongestPattern = 4096;
  if (text.find_first_of("*?[{$%") == std::string_view::npos) return;
  for (const std::string_view word : WordsOf(text)) {
    if (!word.contains('/') || word.size() > kLongestPattern) continue;
    const std::string pattern = WithPlainWildcards(word);
    if (IsLiteral(pattern) && !pattern.contains('{')) continue;
    Strings globs;
    Expand(pattern, globs);
    for (const std::string& glob : globs) {
      const std::size_t host = glob.find("://");
      const std::size_t root = glob.find('/', host == std::string::npos ? 0 : host + 3);
      if (root == std::string::npos) continue;
      Pattern added{.is_rooted = root == 0 || host != std::string::npos || !IsNameCharacter(glob[root - 1]) ||
                                 glob[root - 1] == '=',
                    .number = number};
      const std::string path = Location::Parse("/" + glob.substr(added.is_rooted ? root : 0)).path;
      for (const std::string_view name : Split(path, '/') | std::views::drop(1)) added.globs.emplace_back(name);
      // A comment's "/*" names nothing.
      if (std::ranges::any_of(added.globs,
                              [](const std::string& each) { return std::ranges::any_of(each, IsNameCharacter); }))
        patterns_.push_back(std::move(added));
    }
  }
}

void PathSearch::Finish() { std::ranges::sort(starts_, {}, &Start::rest); }

bool PathSearch::Find(const Wanted& wanted, const Visitor& visit) const {
  for (auto start = std::ranges::lower_bound(starts_, wanted.tail, {}, &Start::rest);
       start != starts_.end() && start->rest.starts_with(wanted.tail); ++start) {
    const std::string_view rest = start->rest.substr(wanted.tail.size());
    const bool goes_below =
        rest.size() > 1 && rest[0] == '/' && (IsNameCharacter(rest[1]) || std::string_view("*?[{$").contains(rest[1]));
    if (!ContinuesName(rest) && (wanted.takes_below || !goes_below) && visit(start->number)) return true;
  }
  const std::vector<std::string_view> whole = Split(wanted.path.substr(1), '/');
  const std::vector<std::string_view> tail = Split(wanted.tail, '/');
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
    bool matches = pattern.is_rooted && MatchesFrom(pattern.globs, whole, wanted.takes_below);
    for (std::size_t first = 0; !matches && first < pattern.globs.size(); ++first)
      matches = pattern.globs[first] == tail[0] &&
                MatchesFrom(std::span(pattern.globs).subspan(first), tail, wanted.takes_below);
    return matches && visit(pattern.number);
  });
}

}  // namespace hivemend
