#pragma once

#include "model/projected_key.h"

namespace hivemend {

inline constexpr const char* kLocationTemplate = "storage.location.template";

/// Whether engines may compute the table's partitions from its parameters, and not read them from the metastore.
bool IsProjected(const Table& table);

/// The directory below which all that a table's location template leads to lies; empty if it has none.
std::string TemplateRoot(const Table& table);
std::string TemplateRoot(std::string_view shape);

/// A table's partition projection: which directories it leads to, and with which values.
class Projection {
 public:
  /// Fails as ProjectedKey::Of does.
  static Result<Projection> Of(const Table& table, std::int64_t now);

  /// How many levels below `root` the partitions lie.
  std::size_t Depth() const { return levels_.size(); }

  /// Whether a directory of this name, so many levels below `root`, may lead to a partition.
  bool MayLeadOn(std::size_t level, const std::string& name) const;

  /// A value for each key, preferring values that are projected. Nothing if the path below `root` has another shape.
  std::optional<Strings> ValuesIn(std::string_view path) const;

  /// The first value that is not projected, in words.
  std::optional<ProjectedKey::Miss> Check(const Strings& values, bool trims) const;

  std::string NameOf(const Strings& values) const;

  std::string root;
  std::string shape;  ///< The template, or what stands for it.
  std::vector<ProjectedKey> keys;

 private:
  struct Piece {
    std::string text;
    std::optional<std::size_t> key;
  };

  Status Cut(std::string_view rest);
  void Match(std::size_t piece, std::string_view rest, Strings& values, std::optional<Strings>& best, int& tries) const;

  std::vector<Piece> pieces_;
  Strings levels_;  ///< A glob for each.
  bool escapes_values_ = false;
};

}  // namespace hivemend
