#include "rules/analysis/column_meaning.h"

#include <algorithm>
#include <bitset>
#include <ranges>

#include "schema/field_shapes.h"

namespace hivemend {
namespace {

enum class Meaning : std::uint8_t { kAmount, kTime, kEmail, kPhone, kId, kName };

struct Vocabulary {
  Meaning meaning;
  std::string_view plural;
  std::string_view words;    ///< English and pinyin, as they end a name.
  std::string_view chinese;  ///< As they end a comment.
};

constexpr auto kVocabularies = std::to_array<Vocabulary>({
    {Meaning::kAmount, "amounts",
     "amount amt price fee cost balance revenue salary money gmv jine jiage danjia zongjia feiyong yue",
     "金额 价格 单价 总价 费用 余额 运费 工资"},
    {Meaning::kTime, "times", "date dt time ts at timestamp datetime birthday shijian riqi shengri", "时间 日期 生日"},
    {Meaning::kEmail, "e-mail addresses", "email mail youxiang", "邮箱 邮件 邮箱地址"},
    {Meaning::kPhone, "phone numbers", "phone mobile tel telephone msisdn shouji shoujihao dianhua",
     "手机 手机号 手机号码 电话 电话号码"},
    {Meaning::kId, "ids", "id uid userid no uuid bianhao danhao dingdanhao", "编号 单号 主键"},
    {Meaning::kName, "names", "name city country province xingming mingcheng chengshi", "姓名 名称 城市 省份"},
});

constexpr std::size_t kLeastValues = 8;
constexpr std::size_t kRowsJudged = 200;

using Meanings = std::bitset<kVocabularies.size()>;

const Vocabulary* VocabularyOfWords(std::string_view text) {
  std::string letters = Lower(text);
  std::ranges::replace_if(letters, [](char c) { return !IsLetter(c); }, ' ');
  std::vector<std::string_view> words = Split(Trim(letters), ' ');
  // As in phone_no and email_address.
  if (words.size() > 1 && Contains({"no", "num", "number", "address", "addr", "str", "hao"}, words.back())) {
    const Vocabulary* before = VocabularyOfWords(words[words.size() - 2]);
    if (before != nullptr) return before;
  }
  const auto* const found = std::ranges::find_if(kVocabularies, [&](const Vocabulary& each) {
    return std::ranges::contains(Split(each.words, ' '), words.back());
  });
  return found == kVocabularies.end() ? nullptr : found;
}

const Vocabulary* VocabularyOf(const ColumnRecord& column) {
  if (const Vocabulary* named = VocabularyOfWords(column.name)) return named;
  std::string_view comment = column.comment;
  for (const std::string_view aside : {"(", "（", ",", "，", ":", "："})
    comment = Trim(comment.substr(0, comment.find(aside)));
  for (const Vocabulary& each : kVocabularies) {
    if (std::ranges::any_of(Split(each.chinese, ' '), [&](std::string_view word) { return comment.ends_with(word); }))
      return &each;
  }
  return comment.empty() || !IsAscii(comment.back()) ? nullptr : VocabularyOfWords(comment);
}

bool IsPhone(std::string_view text) {
  const auto digits = std::ranges::count_if(text, [](char c) { return IsDigit(c) || c == '*'; });
  return digits >= 7 && digits <= 15 && text.find_first_not_of("0123456789+-() *") == std::string_view::npos;
}

/// Days as 20240301, and seconds or milliseconds since 1970 in this age.
bool IsTimeInDigits(std::string_view text) {
  const bool is_spelt = (text.size() == 8 || text.size() == 14) && (text.starts_with("19") || text.starts_with("20"));
  return is_spelt || ((text.size() == 10 || text.size() == 13) && text[0] == '1');
}

Meanings Only(std::initializer_list<Meaning> some) {
  Meanings meanings;
  for (const Meaning meaning : some) meanings.set(std::to_underlying(meaning));
  return meanings;
}

/// All that a value could be.
Meanings MeaningsOf(std::string_view text, char shape) {
  using enum Meaning;
  if (const std::size_t at = text.find('@'); at != std::string_view::npos && text.substr(at).contains('.'))
    return Only({kEmail});
  if (shape == field_shape::kTime) return Only({kTime});
  if (shape == field_shape::kFraction) return text.find('.') > 9 ? Only({kAmount, kTime}) : Only({kAmount});
  if (shape == field_shape::kWords) return Only({kName});
  Meanings meanings = Only({kId});
  const bool is_mobile = shape == field_shape::kWhole && text.size() == 11 && text[0] == '1' && text[1] >= '3';
  if (is_mobile || (text.starts_with('+') && IsPhone(text))) return Only({kPhone});
  if (IsPhone(text)) meanings |= Only({kPhone});
  if (shape == field_shape::kCode) return IsPhone(text) ? meanings : meanings | Only({kName});
  if (text.size() < 9) meanings |= Only({kAmount});
  return IsTimeInDigits(text) ? meanings | Only({kTime}) : meanings;
}

/// What nearly all of a column's values could be, and what nearly none could.
struct Verdict {
  Meanings could_be;
  Meanings cannot_be;
};

Verdict VerdictOn(std::span<const Values> rows, std::size_t field, const TextOptions& options) {
  std::array<std::size_t, kVocabularies.size()> counts{};
  std::size_t values = 0;
  for (const Values& row : rows | std::views::take(kRowsJudged)) {
    const std::string text = field < row.size() ? ToString(row[field]) : "";
    const char shape = ShapeOfField(text, options);
    if (shape == field_shape::kUnclear) continue;
    ++values;
    const Meanings meanings = MeaningsOf(text, shape);
    for (std::size_t i = 0; i < counts.size(); ++i) counts.at(i) += meanings[i] ? 1 : 0;
  }
  Verdict verdict;
  for (std::size_t i = 0; values >= kLeastValues && i < counts.size(); ++i) {
    verdict.could_be[i] = counts.at(i) * 10 >= values * 9;
    // Some amounts are whole, and pass for ids.
    verdict.cannot_be[i] = counts.at(i) * 4 <= values;
  }
  return verdict;
}

struct OddColumn {
  std::size_t place = 0;
  const Vocabulary* says = nullptr;
  Meanings holds;

  bool Holds(const OddColumn& others) const { return holds[std::to_underlying(others.says->meaning)]; }
};

}  // namespace

std::optional<Reordering> FindSwapsByMeaning(std::span<const Values> rows, const ColumnList& columns,
                                             const TextOptions& text) {
  std::vector<OddColumn> odd;
  Reordering reordering;
  for (std::size_t i = 0; rows.size() >= kLeastValues && i < columns.records.size(); ++i) {
    reordering.intent.emplace_back(i);
    const Vocabulary* says = VocabularyOf(columns.records[i]);
    const Verdict verdict = says != nullptr ? VerdictOn(rows, i, text) : Verdict();
    if (says != nullptr && verdict.cannot_be[std::to_underlying(says->meaning)])
      odd.push_back({i, says, verdict.could_be});
  }
  const Fields& fields = columns.fields;
  for (const OddColumn& one : odd) {
    for (const OddColumn& other : odd) {
      const Type& type = fields[one.place].type;
      const bool are_free = reordering.intent[one.place] == one.place && reordering.intent[other.place] == other.place;
      const bool are_alike =
          type.IsText() ? fields[other.place].type.IsText() : type.kind == fields[other.place].type.kind;
      if (!are_free || !are_alike || !one.Holds(other) || !other.Holds(one)) continue;
      std::swap(reordering.intent[one.place], reordering.intent[other.place]);
      reordering.reasons.push_back(fmt::format("{} holds what look like {}, and {} what look like {}",
                                               fields[one.place].name, other.says->plural, fields[other.place].name,
                                               one.says->plural));
    }
  }
  return reordering.reasons.empty() ? std::nullopt : std::optional(std::move(reordering));
}

}  // namespace hivemend
