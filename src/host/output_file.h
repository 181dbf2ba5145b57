#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace hivemend {

Status MakeDirectories(std::string_view path);

/// Has `fill` write a scratch file beside `path`, then renames it into place: a failure leaves what was there.
Status ReplaceFile(const std::string& path, mode_t mode, const std::function<Status(const std::string&)>& fill);

enum class Readers : std::uint8_t { kAsUsual, kOwner };

/// Writes text to a file, whole or not at all. An empty path or "-" is standard output.
Status WriteOutput(const std::string& path, std::string_view text, Readers readers = Readers::kAsUsual);

/// Adds text to the end of a file, which is made if need be. An empty path or "-" is standard output.
Status AppendOutput(const std::string& path, std::string_view text, Readers readers);

}  // namespace hivemend
