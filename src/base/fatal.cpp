#include "base/fatal.h"

#include <new>
#include <system_error>

namespace hivemend {

std::string WordsFor(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return "memory ran out; name fewer tables, give a lower --jobs, or raise the limit";
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  if (failure != nullptr && failure->code() == std::errc::resource_unavailable_try_again)
    return "no thread could be started; raise the limit on memory or on processes";
  return std::string("an unexpected failure: ") + error.what();
}

}  // namespace hivemend
