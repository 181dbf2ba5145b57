#pragma once

#include "repair/run/rewrite_ledger.h"

namespace hivemend {

/// What a run's journal says of the partitions that it switches without a pause. Each has its old files at `home`, and
/// their copies at `side`.
class SwitchedPlaces {
 public:
  struct Place {
    std::string home;
    std::string side;
    std::optional<JournalEntry> switched;  ///< Perhaps only begun.
    bool has_returned = false;
  };

  /// How a directory's data differs from the journal's. Each is the location of one such file, or empty.
  struct Difference {
    std::string written;
    std::string gone;

    /// Empty if there is none.
    std::string Words() const;
    Inventory files;  ///< Those that are as journalled, by location.
    Strings by_products;
  };

  SwitchedPlaces(const Resolver& resolver, const PlannedTable& table, const JournalEntries& entries);

  Result<Difference> AtHome(const Place& place) const;
  Result<Difference> AtSide(const Place& place) const;
  /// Whether a table's or a partition's state points to the directory, or into it.
  bool PointsTo(const State& state, const std::string& directory) const;

  std::map<std::string, Place> places;  ///< By partition.
  RewriteLedger ledger;

 private:
  Result<Difference> Compare(const std::string& directory, Parameters marks) const;

  const Resolver& resolver_;
  const Rewrite& rewrite_;
};

/// Each partition's state by its name, or the table's own if it has no keys. Nothing of a table that is gone.
Result<std::map<std::string, State>> ReadPlaces(StateReader& catalog, const std::string& table);

bool HasStaged(const JournalEntries& entries);

}  // namespace hivemend
