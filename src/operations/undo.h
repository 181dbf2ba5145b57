#pragma once

#include "operations/writing_session.h"
#include "sql/declared_consumer.h"

namespace hivemend {

struct UndoRequest {
  WriteRequest write;
  std::string run;                          ///< An id, the start of one, or `last`.
  std::vector<DeclaredConsumer> consumers;  ///< Their engines too must read what was written since.
};

/// Puts back what a run changed. A refusal is a report too.
Result<RunReport> RunUndo(const Connection& connection, const UndoRequest& request, Observer& observer);

}  // namespace hivemend
