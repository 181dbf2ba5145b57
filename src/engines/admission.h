#pragma once

#include "engines/bind.h"

namespace hivemend {

/// Whether the engine gets as far as the file's columns. If not, `binding` says that it skips the file, refuses it,
/// or that the model does not know.
bool Admit(const BindingContext& context, const FileTraits& file, Binding& binding);

/// What becomes of JSON that is not one record to a line. kSkips means that records are lost or made up.
Reaction OnJsonLines(const EngineProfile& engine, const FileFormat& format, const FileTraits& file);
Reaction OnSubdirectory(const BindingContext& context);
Reaction OnMissingDirectory(const BindingContext& context, std::string_view location);

}  // namespace hivemend
