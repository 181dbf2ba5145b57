#include "report/static_page.h"

#include <sstream>

#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

constexpr const char* kStaticStyle =
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 1180px; margin: 0 auto; padding: 20px "
    "24px; "
    "overflow-wrap: anywhere } h1 { font-size: 24px } h2 { font-size: 17px; margin: 28px 0 4px } p { margin: 6px 0 } "
    "table { border-collapse: collapse; width: 100% } td { border-top: 1px solid #d8dde4; padding: 3px 14px 3px 0; "
    "vertical-align: top } td:first-child { font-weight: 600; width: 30% } summary { cursor: pointer; color: #1558b0 } "
    "code { display: block; background: #f4f6f9; padding: 4px 8px }";

constexpr std::size_t kMostUnfolded = 10;

}  // namespace

pugi::xml_node AddText(pugi::xml_node parent, const char* tag, std::string_view text) {
  pugi::xml_node node = parent.append_child(tag);
  node.text() = Printable(text).c_str();
  return node;
}

pugi::xml_node AddList(pugi::xml_node body, std::size_t size) {
  pugi::xml_node details = body.append_child("details");
  if (size <= kMostUnfolded) details.append_attribute("open");
  AddText(details, "summary", Count(size, "table"));
  return details.append_child("table");
}

pugi::xml_node BeginStaticPage(pugi::xml_document& document, std::string_view title) {
  pugi::xml_node html = document.append_child("html");
  html.append_attribute("lang") = "en";
  pugi::xml_node head = html.append_child("head");
  head.append_child("meta").append_attribute("charset") = "utf-8";
  pugi::xml_node viewport = head.append_child("meta");
  viewport.append_attribute("name") = "viewport";
  viewport.append_attribute("content") = "width=device-width, initial-scale=1";
  AddText(head, "title", title);
  AddText(head, "style", kStaticStyle);
  return html.append_child("body");
}

std::string StaticPageText(const pugi::xml_document& document) {
  std::ostringstream out;
  document.save(out, "", pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  return "<!DOCTYPE html>\n" + std::move(out).str() + "\n";
}

}  // namespace hivemend
