#pragma once

#include "engines/bind.h"

namespace hivemend {

/// Whether the engine gets as far as the file's columns. If not, `binding` says that it skips the file, refuses it,
/// or that the model does not know.
bool Admit(const BindingContext& context, const FileTraits& file, Binding& binding);

Reaction OnSubdirectory(const BindingContext& context);
Reaction OnMissingDirectory(const BindingContext& context);

}  // namespace hivemend
