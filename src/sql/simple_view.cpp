#include "sql/simple_view.h"

#include <algorithm>

namespace hivemend {
namespace {

class ViewParser {
 public:
  explicit ViewParser(std::string_view text) : rest_(Trim(text)) {}

  std::optional<SimpleView> Parse() {
    SimpleView view;
    if (!AcceptWord("select")) return std::nullopt;
    if (!Accept('*')) {
      do {
        const Strings path = Path();
        // A qualifier must be the table's name or alias: `a.b` could also be a field of the struct a.
        if (path.empty() || path.size() > 2) return std::nullopt;
        if (path.size() == 2) AddOnce(qualifiers_, path[0]);
        view.columns.push_back(path.back());
        if (AcceptWord("as")) Name();
      } while (Accept(','));
    }
    const Strings table = AcceptWord("from") ? Path() : Strings();
    if (table.empty() || table.size() > 2) return std::nullopt;
    view.database = table.size() == 2 ? table[0] : "";
    view.table = table.back();
    AcceptWord("as");
    const std::string alias = rest_.empty() ? view.table : Name();
    if (!rest_.empty() || (!qualifiers_.empty() && qualifiers_ != Strings{alias})) return std::nullopt;
    return view;
  }

 private:
  bool Accept(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = Trim(rest_.substr(1));
    return true;
  }

  std::string_view NextWord() const { return {rest_.begin(), std::ranges::find_if_not(rest_, IsWordCharacter)}; }

  bool AcceptWord(std::string_view word) {
    if (!EqualsIgnoringCase(NextWord(), word)) return false;
    rest_ = Trim(rest_.substr(word.size()));
    return true;
  }

  std::string Name() {
    const std::size_t closing = rest_.starts_with('`') ? rest_.find('`', 1) : std::string_view::npos;
    const bool quoted = closing != std::string_view::npos;
    const std::string_view name = quoted ? rest_.substr(1, closing - 1) : NextWord();
    rest_ = Trim(rest_.substr(name.size() + (quoted ? 2 : 0)));
    return Lower(name);
  }

  Strings Path() {
    Strings path;
    do {
      path.push_back(Name());
    } while (Accept('.'));
    return Contains(path, "") ? Strings() : path;
  }

  std::string_view rest_;
  Strings qualifiers_;
};

}  // namespace

std::optional<SimpleView> ParseSimpleView(std::string_view text) { return ViewParser(text).Parse(); }

}  // namespace hivemend
