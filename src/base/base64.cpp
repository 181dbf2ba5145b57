#include "base/base64.h"

#include <arrow/result.h>
#include <arrow/util/base64.h>

namespace hivemend {

std::string ToBase64(std::string_view bytes) { return arrow::util::base64_encode(bytes); }

Result<std::string> FromBase64(std::string_view text) {
  arrow::Result<std::string> bytes = arrow::util::base64_decode(text);
  if (!bytes.ok()) return Invalid("it is not Base64");
  return *std::move(bytes);
}

}  // namespace hivemend
