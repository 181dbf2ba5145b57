#pragma once

#include "model/facts.h"
#include "model/partition_filter.h"
#include "repair/evidence.h"

namespace hivemend {

/// The user's override of the order of some positional files: one `--file-columns`.
struct StatedOrder {
  Strings columns;
  PartitionFilter partitions;
  std::string files;  ///< A glob over their names or, if it starts with "*/", their locations. Empty for any.
  std::string selector;

  /// "SELECTOR:A,B,C", where the selector is as for --partition, or else a glob.
  static Result<StatedOrder> Parse(const std::string& text);
};

/// Files of one layout that hold their columns in one order.
struct FileBatch {
  const Layout* layout = nullptr;
  Fields truth;  ///< The file's columns, each under the name that it belongs to.
  PartitionSet partitions;
  std::vector<FileReference> files;  ///< All of them, if they are positional or damaged.
  std::vector<ValueGroup> samples;
  const StatedOrder* stated = nullptr;
  bool seems_as_stated = false;     ///< `check` suspects that very order.
  Grade grade = Grade::kSuspected;  ///< Of `truth`.
  std::string contradiction;        ///< How the files speak against what was stated; empty if they do not.

  bool is_recorded = false;  ///< The table's history gives `truth`, beyond doubt.

  bool IsPositional() const { return layout->traits.schema && !layout->traits.schema->named; }
};

/// A statement holds for every positional file that it selects, and the others are as `check` takes them. None is
/// graded.
std::vector<FileBatch> FileBatches(const TableFacts& facts, const std::vector<StatedOrder>& statements);

/// The facts, with it known whose values the files hold that the user spoke of.
/// Nothing if none is stated.
std::optional<TableFacts> WithStatedOrders(const TableFacts& facts, const std::vector<FileBatch>& batches);

/// The options that state the order which a batch seems to be in, and select none but its files.
std::string StatementFor(const TableFacts& facts, const std::vector<FileBatch>& batches, const FileBatch& batch);

/// Nothing in a positional file shows that it was rewritten, and a second rewrite from the same order would scramble
/// it. So the table's parameter keeps the latest statements that were acted on.
inline constexpr const char* kRewrittenFrom = "hivemend.rewritten_from";

/// That parameter, once these statements have been acted on too.
std::string WithSpent(const Table& table, const std::vector<StatedOrder>& statements);

/// Why a statement speaks of files as they were before a rewrite; empty if none does, or if their values bear it out.
std::string SpentStatement(const TableFacts& facts, const std::vector<StatedOrder>& statements);

/// The names of a batch's fields, as `--file-columns` takes them.
Strings OrderOf(const FileBatch& batch, const Fields& columns);

}  // namespace hivemend
