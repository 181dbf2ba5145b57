#pragma once

#include <functional>

#include "host/output_file.h"
#include "report/page.h"

namespace hivemend {

/// Where a command's result goes, and in which form.
struct Output {
  std::string format;                 ///< Empty when not given.
  std::string path;                   ///< Empty for standard output.
  Readers readers = Readers::kOwner;  ///< Others may read only what holds no cells, statistics or parameters.

  /// By --format, or else by the file's ending.
  bool Wants(const std::string& name) const;
  Status Write(std::string_view text) const;
  /// As JSON or as text. Only a terminal gets colour.
  Status Emit(const std::function<Json()>& as_json, const std::function<void(Page&)>& as_text) const;
};

}  // namespace hivemend
