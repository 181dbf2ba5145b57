#pragma once

#include <gmock/gmock.h>

#include "types/type_parser.h"

namespace hivemend {

/// The value, or a failed test that shows the error.
template <typename T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Columns, spelt as a struct's fields: "a:int,b:string".
inline Fields Columns(const std::string& fields) { return Must(ParseType("struct<" + fields + ">")).children; }

template <typename T>
std::string FailureOf(const Result<T>& result) {
  return result ? "" : result.error().message;
}

}  // namespace hivemend
