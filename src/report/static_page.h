#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace hivemend {

// HTML with no script. The library escapes all text.

/// Gives the body.
pugi::xml_node BeginStaticPage(pugi::xml_document& document, std::string_view title);

pugi::xml_node AddText(pugi::xml_node parent, const char* tag, std::string_view text);

/// A table with a row for each of so many tables, folded if they are many.
pugi::xml_node AddList(pugi::xml_node body, std::size_t size);

std::string StaticPageText(const pugi::xml_document& document);

}  // namespace hivemend
