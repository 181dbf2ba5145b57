#include "base/charset.h"

#include <iconv.h>

#include <cstdint>
#include <memory>

namespace hivemend {

namespace {

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Result<Converter> Open(const std::string& to, const std::string& from) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    return Unsupported("the charset {} is unknown", to == "UTF-8" ? from : to);
  return Converter(opened, iconv_close);
}

}  // namespace

Result<std::string> ConvertToUtf8(std::string_view text, const std::string& charset) {
  HM_ASSIGN(const Converter converter, Open("UTF-8", charset));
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

Result<std::string> ConvertFromUtf8(std::string_view text, const std::string& charset) {
  HM_ASSIGN(const Converter converter, Open(charset, "UTF-8"));
  std::string input(text);
  std::string output(4 * text.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  if (iconv(converter.get(), &from, &left, &to, &room) == SIZE_MAX)
    return Invalid("{} lacks one of its characters", charset);
  return output.erase(output.size() - room);
}

}  // namespace hivemend
