#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// What a rewrite makes of one batch of files, or why it cannot.
struct BatchRewrite {
  const FileBatch* batch = nullptr;
  Fields stored;  ///< Under their true names. Lines of text are taken to have their last fields too.
  ColumnMapping mapping;
  bool keeps_undeclared = false;  ///< After the table's columns.
  std::string obstacle;
  std::string request;  ///< The options by which the user can remove the obstacle.

  /// Whether the new files would differ in anything but the names that positional ones get.
  bool ChangesAnything() const;
  bool HasLostDecimals() const;
  /// The new files, for the model.
  FileGroup Written() const;
};

BatchRewrite RewriteOfBatch(const TablePlanner& planner, const FileBatch& batch, const Fields& declared,
                            MappingWishes wishes);

/// The same, whether or not files of its kind can be rewritten.
BatchRewrite MappingOfBatch(const TablePlanner& planner, const FileBatch& batch, const Fields& declared,
                            MappingWishes wishes, std::string obstacle = "");

/// For the partitions named, which are sorted. Batches that are rewritten alike share one.
std::vector<RewriteRecipe> RecipesOf(const TableFacts& facts, const std::vector<BatchRewrite>& batches,
                                     const Strings& partitions);

/// The names of those of a batch's partitions that are among these, which are sorted.
Strings PartitionsOf(const TableFacts& facts, const FileBatch& batch, const Strings& among);

/// The table's paths of the columns whose decimals these files have lost.
Strings LostColumnsOf(const BatchRewrite& batch);

}  // namespace hivemend
