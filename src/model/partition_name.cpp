#include "model/partition_name.h"

#include <fmt/format.h>

#include "base/text.h"

namespace hivemend {

std::string EscapePathName(std::string_view text) {
  constexpr std::string_view kReserved = "\"#%'*/:=?\\{[]^\x7F";
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || kReserved.contains(c)) {
      escaped += fmt::format("%{:02X}", byte);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string UnescapePathName(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::optional<char> byte = text[i] == '%' ? ParseHexByte(text.substr(i + 1, 2)) : std::nullopt;
    plain += byte.value_or(text[i]);
    if (byte) i += 2;
  }
  return plain;
}

std::vector<PartitionValue> ParsePartitionName(std::string_view name) {
  std::vector<PartitionValue> values;
  if (name.empty()) return values;
  for (const std::string_view part : Split(name, '/')) {
    const std::size_t equals = part.find('=');
    const std::string_view key = equals == std::string_view::npos ? "" : part.substr(0, equals);
    values.push_back({Lower(UnescapePathName(key)), UnescapePathName(part.substr(equals + 1))});
  }
  return values;
}

std::string MakePartitionName(const std::vector<PartitionValue>& values) {
  Strings parts;
  for (const auto& [key, value] : values) {
    parts.push_back(EscapePathName(Lower(key)) + "=" + EscapePathName(value.empty() ? kDefaultPartition : value));
  }
  return Join(parts, "/");
}

}  // namespace hivemend
