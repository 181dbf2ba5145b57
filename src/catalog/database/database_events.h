#pragma once

#include <memory>

#include "catalog/event_log.h"
#include "catalog/metastore_source.h"

namespace hivemend {

/// Reads NOTIFICATION_LOG.
Result<std::unique_ptr<EventLog>> OpenDatabaseEvents(const MetastoreSource& source, const Access& access);

}  // namespace hivemend
