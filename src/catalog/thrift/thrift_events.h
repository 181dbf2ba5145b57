#pragma once

#include "catalog/event_log.h"
#include "catalog/thrift/thrift_tables.h"

namespace hivemend {

/// Copies the latest events, with only the messages that the copy's scope needs.
Status CopyEvents(ThriftCopy& copy);

Result<std::unique_ptr<EventLog>> OpenThriftEvents(const MetastoreSource& source, const Access& access);

}  // namespace hivemend
