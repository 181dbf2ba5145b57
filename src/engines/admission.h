#pragma once

#include "engines/bind.h"

namespace hivemend {

/// Whether the engine gets as far as the file's columns. If not, `binding` says that it skips the file, refuses it,
/// or that the model does not know.
bool Admit(const BindingContext& context, const FileTraits& file, Binding& binding);

Reaction OnSubdirectory(const BindingContext& context);
Reaction OnMissingDirectory(const BindingContext& context);
/// Whether the engine returns days before 1582 as a writer with that calendar meant them.
bool ReadsCalendar(const EngineProfile& engine, Calendar calendar);

}  // namespace hivemend
