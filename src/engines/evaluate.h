#pragma once

#include <functional>

#include "engines/bind.h"
#include "engines/reader_memory.h"
#include "types/value.h"

namespace hivemend {

// A failure of kInvalid means that the engine's query fails. One of kUnsupported means that the model does not know.

/// Is shown each leaf that has a source, and each nested cell that cannot be taken apart as it was written: what
/// the file holds, and what the engine makes of it.
using LeafObserver = std::function<void(const ColumnBinding&, const Value& stored, const Result<Value>& read)>;

/// What fails the query in a file that has rows, whatever their values are.
std::optional<Error> ObstacleAtOpen(const Binding& binding, const FileTraits& file);

/// What the engine returns for one stored row. Without `memory`, what depends on earlier rows is unknown.
Result<Values> EvaluateRow(const Binding& binding, const Values& stored, ReaderMemory* memory = nullptr);
/// The same for one of the binding's columns.
Result<Value> EvaluateColumn(const Binding& binding, const ColumnBinding& column, const Values& stored,
                             const LeafObserver& observe = {});

/// What the engine returns for a partition key, given the value in the partition's name.
Result<Value> EvaluatePartitionValue(const BindingContext& context, const std::string& value, const Type& type);

}  // namespace hivemend
