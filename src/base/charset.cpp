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

/// Converts as far as the input is valid, and takes that much off its front.
void AppendConverted(const Converter& converter, std::string_view& input, std::string& output) {
  char* from = const_cast<char*>(input.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast): iconv only reads.
  std::size_t left = input.size();
  output.resize_and_overwrite(output.size() + 4 * left, [&, used = output.size()](char* buffer, std::size_t size) {
    char* to = buffer + used;
    std::size_t room = size - used;
    iconv(converter.get(), &from, &left, &to, &room);
    return size - room;
  });
  input = {from, left};
}

}  // namespace

Result<std::string> ConvertToUtf8(std::string_view text, const std::string& charset) {
  HM_ASSIGN(const Converter converter, Open("UTF-8", charset));
  std::string output;
  for (AppendConverted(converter, text, output); !text.empty(); AppendConverted(converter, text, output)) {
    output += "\uFFFD";
    text.remove_prefix(1);
  }
  return output;
}

Result<std::string> ConvertFromUtf8(std::string_view text, const std::string& charset) {
  HM_ASSIGN(const Converter converter, Open(charset, "UTF-8"));
  std::string output;
  AppendConverted(converter, text, output);
  return text.empty() ? Result<std::string>(std::move(output)) : Invalid("{} lacks one of its characters", charset);
}

std::string CharsetOfMark(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return "UTF-8";
  return bytes.starts_with("\xFF\xFE") ? "UTF-16LE" : bytes.starts_with("\xFE\xFF") ? "UTF-16BE" : "";
}

Result<ByteSource> AsUtf8(ByteSource source) {
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string charset, stream.Peek(3).transform(CharsetOfMark));
  if (!charset.empty()) stream.Skip(charset == "UTF-8" ? 3 : 2);
  if (charset.empty() || charset == "UTF-8") return std::move(stream).Release();
  HM_ASSIGN(Converter converter, Open("UTF-8", charset));
  return [stream = std::move(stream), converter = std::move(converter)] mutable -> Result<std::string> {
    HM_ASSIGN(const std::string_view bytes, stream.Peek(4));
    std::string_view rest = bytes;
    std::string text;
    AppendConverted(converter, rest, text);
    if (text.empty() && !rest.empty())
      return Invalid("the UTF-16 text is damaged, or ends in the middle of a character");
    stream.Skip(bytes.size() - rest.size());
    return text;
  };
}

}  // namespace hivemend
