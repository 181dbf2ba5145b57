#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

namespace hivemend {

/// The kinds of failure that callers branch on.
enum class ErrorKind : std::uint8_t {
  kAbsent,       ///< The thing was looked for and is provably not there.
  kUnreadable,   ///< It may be there, but could not be reached. Proves nothing.
  kInvalid,      ///< It was read, and is malformed.
  kUnsupported,  ///< It may be sound, but is beyond a stated limit or a feature that hivemend lacks.
  kNotSent,      ///< Of one request: it provably reached no server.
};

struct Error {
  ErrorKind kind = ErrorKind::kInvalid;
  std::string message;
};

template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

template <typename... Args>
std::unexpected<Error> Fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

template <typename... Args>
std::unexpected<Error> Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kInvalid, format, std::forward<Args>(args)...);
}

template <typename... Args>
std::unexpected<Error> Unsupported(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kUnsupported, format, std::forward<Args>(args)...);
}

/// The same failure, with the object that it concerns in front.
inline std::unexpected<Error> Within(std::string_view subject, const Error& error) {
  return Fail(error.kind, "{}: {}", subject, error.message);
}

}  // namespace hivemend

#define HM_JOIN_INNER(a, b) a##b
#define HM_JOIN(a, b) HM_JOIN_INNER(a, b)

/// Returns from the calling function if `expression` failed.
#define HM_TRY(expression) HM_TRY_THROUGH(HM_JOIN(tried_, __COUNTER__), expression)
#define HM_TRY_THROUGH(tried, expression)                                                    \
  do {                                                                                       \
    if (auto tried = (expression); !tried) return std::unexpected(std::move(tried).error()); \
  } while (false)

/// Assigns the value of `expression` to `target`, or returns its failure.
#define HM_ASSIGN(target, expression) HM_ASSIGN_THROUGH(HM_JOIN(result_, __LINE__), target, expression)
#define HM_ASSIGN_THROUGH(result, target, expression)             \
  auto result = (expression);                                     \
  if (!result) return std::unexpected(std::move(result).error()); \
  target = *std::move(result)
