#include "base/charset.h"

#include <iconv.h>

#include <cstdint>
#include <memory>

namespace hivemend {

Result<std::string> ConvertToUtf8(std::string_view text, const std::string& charset) {
  iconv_t opened = iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return Unsupported("the charset {} is unknown", charset);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  constexpr std::string_view kReplacement = "\uFFFD";
  std::string input(text);
  std::string output(4 * text.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  while (iconv(converter.get(), &from, &left, &to, &room) == SIZE_MAX && left > 0 && room >= kReplacement.size()) {
    to += kReplacement.copy(to, room);
    room -= kReplacement.size();
    ++from;
    --left;
  }
  return output.erase(output.size() - room);
}

}  // namespace hivemend
