#include "sql/host/host_state.h"

#include <algorithm>
#include <ranges>

#include "base/pattern.h"

namespace hivemend {
namespace {

/// A placeholder on a line of its own, or where a statement would start.
bool HasUnknownStatement(const std::string& sql) {
  return std::ranges::any_of(Split(sql, ';'), [](std::string_view each) { return Trim(each).starts_with("${"); });
}

bool IsOfHiveOrSpark(const std::string& sql) {
  const std::string lower = Lower(sql);
  return lower.contains("insert overwrite") || lower.contains("stored as") || lower.contains("row format ");
}

}  // namespace

std::vector<TextRange> WritingStatementsIn(std::string_view text) {
  static const Pattern start =
      Module<PatternModule>()
          .compile(
              R"((?is)(insert\s+(?:into|overwrite)\s[^;]*?[\s(|](?:select|values|with)\b|merge\s+into\s[^;]*?\susing\s|)"
              R"(create\s+(?:external\s+|or\s+replace\s+)?(?:table|view)\s+(?:if\s+not\s+exists\s+)?\S+?\s*(?:\(|\s(?:as|like|using|stored)\s)|)"
              R"(alter\s+table\s+\S+\s+(?:add|drop|change|replace|rename|set|partition)\b|(?:drop|truncate)\s+table\s+(?:if\s+exists\s+\S|\S+\s*(?:[;"']|$))).*)")
          .value();
  constexpr std::size_t kLongestStart = 600;
  const std::string lower = Lower(text);
  std::vector<TextRange> starts;
  for (const std::string_view verb : {"insert", "merge", "create", "alter", "drop", "truncate"}) {
    for (std::size_t at = lower.find(verb); at != std::string::npos; at = lower.find(verb, at + 1)) {
      std::string rest = lower.substr(at, kLongestStart);
      std::ranges::replace_if(rest, [](char c) { return !IsAscii(c); }, '_');  // It may end within a character.
      if ((at == 0 || !IsLetter(lower[at - 1])) && start.match(rest)) starts.push_back({at, at + verb.size()});
    }
  }
  std::ranges::sort(starts, {}, &TextRange::begin);
  return starts;
}

HostString HostVariables::Find(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : found->second;
}

void HostVariables::Set(const std::string& name, HostString value) {
  replaced_.emplace_back(name, std::exchange(values_[name], std::move(value)));
}

void HostVariables::FollowBranches(const std::vector<std::function<void()>>& branches) {
  std::set<std::string> assigned;
  const std::size_t before = replaced_.size();
  for (const auto& branch : branches) {
    branch();
    for (; replaced_.size() > before; replaced_.pop_back()) {
      const auto& [name, earlier] = replaced_.back();
      assigned.insert(name);
      values_[name] = earlier;
    }
  }
  for (const std::string& name : assigned) Set(name, nullptr);
}

void HostVariables::FollowWith(const std::map<std::string, HostString>& parameters, const std::function<void()>& body) {
  std::map<std::string, HostString> earlier;
  for (const auto& [name, value] : parameters) earlier[name] = std::exchange(values_[name], value);
  const auto before = std::ssize(replaced_);
  body();
  for (auto& [name, value] : earlier) values_[name] = std::move(value);
  replaced_.erase(std::remove_if(replaced_.begin() + before, replaced_.end(),
                                 [&](const auto& each) { return parameters.contains(each.first); }),
                  replaced_.end());
}

void AppendValue(MappedText& out, const HostString& value, std::string_view name, TextRange source) {
  constexpr std::size_t kLongestName = 60;
  if (value) return out.Append(*value);
  std::string word(name.substr(0, kLongestName));
  std::ranges::replace_if(word, [](char c) { return !IsLetter(c) && !IsDigit(c) && c != ':'; }, '_');
  out.Replace(source, "${" + word + "}");
}

bool HostFindings::Account(const MappedText& text) {
  bool is_new = false;
  for (const TextRange start : WritingStatementsIn(text.text()))
    is_new = accounted_.insert(text.ToSource(start).begin).second || is_new;
  return is_new;
}

void HostFindings::Run(EmbeddedSql run) {
  if (!Spend(run.sql.text().size())) return;
  Account(run.sql);
  if (HasUnknownStatement(run.sql.text())) unfollowed_run_ = run;
  runs_.push_back(std::move(run));
}

void HostFindings::RunElsewhere(const HostString& text) {
  if (text) Account(*text);
  runs_unknown_sql_elsewhere_ = runs_unknown_sql_elsewhere_ || !text || HasUnknownStatement(text->text());
}

void HostFindings::Offer(const HostString& text) {
  if (text && text->text().contains(' ')) offers_.push_back(text);
}

HostReading HostFindings::Finish(std::string_view program) && {
  // A whole comes before the parts that it was made of.
  std::ranges::stable_sort(offers_, std::greater(), [](const HostString& each) { return each->text().size(); });
  std::vector<EmbeddedSql> guessed;
  for (const HostString& offer : offers_) {
    const std::string& sql = offer->text();
    if (!IsOfHiveOrSpark(sql) && (!unfollowed_run_ || runs_unknown_sql_elsewhere_)) continue;
    if (!Spend(sql.size()) || !Account(*offer)) continue;
    EmbeddedSql& run = guessed.emplace_back(unfollowed_run_.value_or(EmbeddedSql{.has_own_session = true}));
    // What is known of that run, such as its USE, comes first.
    const std::size_t known = run.sql.text().rfind(';', run.sql.text().rfind("${"));
    MappedText whole;
    if (known != std::string::npos && !HasUnknownStatement(run.sql.text().substr(0, known)))
      whole.Append(run.sql, {0, known + 1});
    whole.Append(*offer);
    run.sql = std::move(whole);
    run.is_guessed = true;
  }
  std::ranges::sort(guessed, {}, [](const EmbeddedSql& run) {
    return run.sql.ToSource({run.sql.text().size() - 1, run.sql.text().size()}).begin;
  });
  HostReading reading{std::move(runs_)};
  std::ranges::move(guessed, std::back_inserter(reading.runs));
  if (runs_unknown_sql_elsewhere_ && !unfollowed_run_) return reading;
  std::vector<bool> is_passed_over(program.size());
  for (const TextRange range : passed_over_)
    std::fill_n(is_passed_over.begin() + static_cast<std::ptrdiff_t>(range.begin), range.end - range.begin, true);
  for (const TextRange start : WritingStatementsIn(program)) {
    if (!accounted_.contains(start.begin) && !is_passed_over[start.begin]) reading.unread.push_back(start);
  }
  return reading;
}

}  // namespace hivemend
