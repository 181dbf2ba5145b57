#include "site/settings_files.h"

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>

#include "host/local_file.h"
#include "model/location.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxIncludes = 200;

std::string_view LocalName(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

/// A part of a property is a child or an attribute. A comment may cut its text in two.
std::string Part(const pugi::xml_node& property, const char* name) {
  std::string text = property.attribute(name).value();
  for (const pugi::xml_node& piece : property.child(name).children()) text += piece.value();
  return std::string(Trim(text));
}

class XmlReader {
 public:
  explicit XmlReader(Settings& settings) : settings_(settings) {}

  Status ReadFile(const std::string& path) {
    if (++files_ > kMaxIncludes) return Invalid("{}: its includes form a cycle, or are over {}", path, kMaxIncludes);
    HM_ASSIGN(const std::string text, ReadTextFile(path));
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      const auto line =
          std::ranges::count(std::string_view(text).substr(0, static_cast<std::size_t>(parsed.offset)), '\n') + 1;
      return Invalid("{}: line {}: it is not XML: {}", path, line, Lower(parsed.description()));
    }
    if (text.contains("<!ENTITY")) return Unsupported("{}: XML entities are not expanded; use xi:include", path);
    const std::string_view root = LocalName(document.document_element());
    if (root != "configuration" && root != "property")
      return Invalid("{}: its top element is not <configuration>", path);
    return ReadChildren(document, path, 0);
  }

 private:
  Status ReadChildren(const pugi::xml_node& parent, const std::string& path, int depth) {
    for (const pugi::xml_node& node : parent.children()) {
      const std::string_view name = LocalName(node);
      if (name == "property")
        settings_.Set({Part(node, "name"), Part(node, "value"), path}, Part(node, "final") == "true");
      if (name == "configuration" && depth < 10) HM_TRY(ReadChildren(node, path, depth + 1));
      if (name == "include" && depth < 10) HM_TRY(Include(node, path, depth));
    }
    return {};
  }

  Status Include(const pugi::xml_node& node, const std::string& path, int depth) {
    const std::string href = node.attribute("href").value();
    const Location location = Location::Parse(href);
    const bool local = location.scheme.empty() || location.scheme == "file";
    const std::filesystem::path file =
        std::filesystem::path(path).parent_path() / (location.scheme.empty() ? href : location.path);
    if (std::error_code failed; local && std::filesystem::exists(file, failed)) return ReadFile(file);
    const pugi::xml_node fallback =
        node.find_child([](const pugi::xml_node& child) { return LocalName(child) == "fallback"; });
    if (!fallback.empty()) return ReadChildren(fallback, path, depth + 1);
    return Invalid("{}: it includes {}, which {}", path, href, local ? "is not there" : "is not a local file");
  }

  Settings& settings_;
  std::size_t files_ = 0;
};

}  // namespace

Status ReadHadoopXml(const std::string& path, Settings& settings) { return XmlReader(settings).ReadFile(path); }

Status ReadProperties(const std::string& path, Settings& settings) {
  HM_ASSIGN(const std::string text, ReadTextFile(path));
  std::string entry;
  for (const std::string_view raw : Split(text, '\n')) {
    const std::string_view line = Trim(raw);
    if (entry.empty() && (line.empty() || line[0] == '#' || line[0] == '!')) continue;
    entry += line.substr(0, line.size() - (line.ends_with('\\') ? 1 : 0));
    if (line.ends_with('\\')) continue;
    const std::size_t end = std::min(entry.find_first_of("=: \t"), entry.size());
    std::string_view value = Trim(std::string_view(entry).substr(end));
    if (value.starts_with('=') || value.starts_with(':')) value = Trim(value.substr(1));
    settings.Set({entry.substr(0, end), ReplaceAll(ReplaceAll(value, "\\:", ":"), "\\=", "="), path});
    entry.clear();
  }
  return {};
}

}  // namespace hivemend
