#include "rules/analysis/true_order.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hivemend {
namespace {

// Each single swap or move must gain this much, and this much of it from something other than names.
constexpr double kLeastGain = 3;
constexpr double kLeastGainWithoutNames = 2;
constexpr double kRuledOut = 5;
constexpr std::size_t kMaxWidth = 1000;

constexpr double kIndexAsColumn = 2;

/// Whether the first field counts the rows from 0, as the index that pandas writes does.
bool CountsRows(std::span<const Values> rows) {
  constexpr std::size_t kRowsCounted = 5;
  return rows.size() >= kRowsCounted && std::ranges::all_of(std::views::iota(0UZ, kRowsCounted), [&](std::size_t i) {
           return !rows[i].empty() && ToString(rows[i][0]) == std::to_string(i);
         });
}

struct Gain {
  double total = 0;
  double without_names = 0;

  void Add(const Misfit& before, const Misfit& after) {
    total += before.Total() - after.Total();
    without_names += before.WithoutName() - after.WithoutName();
  }
};

/// Columns and fields are padded to one width: a column past the fields is absent, a field past the columns dropped.
class OrderSearch {
 public:
  OrderSearch(const FieldEvidence& evidence, const Fields& columns)
      : width_(std::max(columns.size(), evidence.stored.size())), misfits_(width_ * width_), order_(width_) {
    std::ranges::iota(order_, 0);
    const bool has_index = evidence.stored.size() > columns.size() && CountsRows(evidence.rows);
    FillMisfits(evidence, columns, misfits_, width_);
    for (std::size_t column = 0; column < width_; ++column) {
      for (std::size_t field = 0; column >= columns.size() && field < evidence.stored.size(); ++field)
        misfits_[column * width_ + field] = MisfitOfUnused(evidence, field);
      if (has_index && column < columns.size()) misfits_[column * width_].type += kIndexAsColumn;
      // Being absent is no evidence either way, so it must not look better than an unclear match.
      for (std::size_t field = evidence.stored.size(); field < width_; ++field) {
        misfits_[column * width_ + field].reference = column < evidence.reference.size() ? 0.75 : 0;
      }
    }
  }

  const Misfit& At(std::size_t column, std::size_t field) const { return misfits_[column * width_ + field]; }
  const std::vector<std::size_t>& order() const { return order_; }

  /// Makes the best swap or move, if it gains enough.
  bool Improve() {
    Change best;
    for (std::size_t from = 0; from < width_; ++from) {
      TryMoves(from, 1, best);
      TryMoves(from, -1, best);
    }
    for (std::size_t a = 0; a < width_; ++a) {
      for (std::size_t b = a + 2; b < width_; ++b) {
        Gain gain;
        gain.Add(At(a, order_[a]), At(a, order_[b]));
        gain.Add(At(b, order_[b]), At(b, order_[a]));
        Consider({a, b, true, gain.total}, gain, best);
      }
    }
    if (best.gain == 0) return false;
    for (std::size_t at = best.from; at != best.to;) {
      const std::size_t next = best.is_swap ? best.to : at < best.to ? at + 1 : at - 1;
      std::swap(order_[at], order_[next]);
      at = next;
    }
    return true;
  }

 private:
  struct Change {
    std::size_t from = 0;
    std::size_t to = 0;
    bool is_swap = false;
    double gain = 0;
  };

  static void Consider(const Change& change, const Gain& gain, Change& best) {
    const auto span = [](const Change& of) { return std::max(of.from, of.to) - std::min(of.from, of.to); };
    const bool better = gain.total > best.gain + 1e-9 || (gain.total > best.gain - 1e-9 && span(change) < span(best));
    if (better && gain.total >= kLeastGain && gain.without_names >= kLeastGainWithoutNames) best = change;
  }

  /// Carries the field at `from` one way, each column that it passes taking its neighbour's.
  void TryMoves(std::size_t from, int direction, Change& best) const {
    Gain passed;
    const auto step = static_cast<std::size_t>(direction);
    for (std::size_t at = from, to = from + step; to < width_; at = to, to += step) {
      passed.Add(At(at, order_[at]), At(at, order_[to]));
      Gain gain = passed;
      gain.Add(At(to, order_[to]), At(to, order_[from]));
      Consider({from, to, false, gain.total}, gain, best);
    }
  }

  std::size_t width_;
  std::vector<Misfit> misfits_;
  std::vector<std::size_t> order_;
};

std::string Reason(const FieldEvidence& evidence, const Field& column, std::size_t position, const Misfit& before,
                   const Misfit& after) {
  const Type& stored = evidence.stored[position].type;
  std::string holds = evidence.profiles[position].Describe();
  if (stored.encoding == Encoding::kHiveBytes) holds = "binary cells";
  if (stored.encoding == Encoding::kPlain && before.type > after.type) holds = ToString(stored);
  Strings against;
  if (before.type > after.type)
    against.push_back(
        fmt::format("{} {}", before.type >= kRuledOut ? "not readable as" : "unusual for", ToString(column.type)));
  if (before.reference > after.reference)
    against.push_back("unlike the " + evidence.reference[position].Describe() + " of other files");
  if (before.statistics > after.statistics) against.emplace_back("in conflict with the column's statistics");
  if (before.name > after.name) against.emplace_back("unusual for the column's name");
  return against.empty() ? "" : fmt::format("{} gets {}: {}", column.name, holds, Join(against, ", "));
}

}  // namespace

double MisfitInOrder(const FieldEvidence& evidence, const Fields& columns) {
  double total = 0;
  for (std::size_t i = 0; i < evidence.stored.size(); ++i) {
    total += (i < columns.size() ? MisfitOf(evidence, i, columns[i], i) : MisfitOfUnused(evidence, i)).Total();
  }
  return total;
}

std::optional<Reordering> FindTrueOrder(const FieldEvidence& evidence, const Fields& columns) {
  const std::size_t fields = evidence.stored.size();
  if (std::max(fields, columns.size()) > kMaxWidth || MisfitInOrder(evidence, columns) < kLeastGain)
    return std::nullopt;
  OrderSearch search(evidence, columns);
  if (!search.Improve()) return std::nullopt;
  for (std::size_t round = 0; round < columns.size() && search.Improve(); ++round) {
  }
  Reordering reordering;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t field = search.order()[i];
    reordering.intent.push_back(field < fields ? std::optional(field) : std::nullopt);
    if (field == i) continue;
    const Misfit& after = search.At(i, field);
    if (after.type >= kRuledOut) return std::nullopt;  // Less bad is no proposal.
    if (i >= fields) continue;
    reordering.types_rule_out_declared = reordering.types_rule_out_declared || search.At(i, i).type >= kRuledOut;
    if (std::string reason = Reason(evidence, columns[i], i, search.At(i, i), after); !reason.empty()) {
      reordering.reasons.push_back(std::move(reason));
    }
  }
  return reordering;
}

}  // namespace hivemend
