#pragma once

#include "model/state.h"
#include "net/thrift_record.h"

namespace hivemend {

// Between Thrift's objects and states. Whatever a state does not speak of stays in the object as it came.

State StateOfTable(const Record& table);
State StateOfPartition(const Record& partition);
/// The fields of the locations of skewed values.
State SkewedPlacesOf(const Record& storage);
/// The table or partition with the change made.
Record WithChange(Record object, const Transition& change);
/// A partition that is stored as its table is, unless it names a serde of its own.
Record NewPartition(const Record& table, const Transition& change);
/// A view, or a table that is stored as another is.
Record NewTable(const Record& like, const std::string& name, const State& state);

}  // namespace hivemend
