#pragma once

#include <map>

#include "repair/plan.h"
#include "scan/references.h"

namespace hivemend {

/// The files below one location, as the moves that are planned so far leave them. `below` is "" or "/a/b".
class FileTree {
 public:
  /// Refuses a tree that cannot be moved faithfully, or that a job seems to be writing in.
  static Result<FileTree> Read(const Resolver& resolver, std::string location);

  const std::string& location() const { return location_; }

  /// What is still there.
  Inventory Part(const std::string& below) const { return PartOf(left_, below, is_flat_); }
  bool HasData(const std::string& below) const;
  bool IsDirectory(const std::string& below) const;

  /// Before any move.
  bool EverHad(const std::string& below) const { return !PartOf(first_, below, is_flat_).empty(); }

  /// The names that engines do not pass over.
  Strings Children(const std::string& below) const;

  /// Plans the move of one file or directory.
  Change Take(const std::string& below, const std::string& to);

 private:
  std::string location_;
  bool is_flat_ = false;
  ItemsByPath first_;
  ItemsByPath left_;
};

/// A new place for what is at `location`, in the nearest quarantine that lies outside every table, or in `chosen`.
Result<std::string> PlaceInQuarantine(const Resolver& resolver, const References& references,
                                      const std::string& location, const std::string& chosen);

/// `what` is followed by the totals.
PlanStep MoveStep(std::string rule, std::string_view what, Evidence evidence, std::vector<Change> changes);

/// Says so if the files that would move may not be those that the metastore's users read.
std::string CopyCaution(const Warehouse& warehouse, const std::string& location);

}  // namespace hivemend
