#include "sql/host/syntax_tree.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <array>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): the grammars' own names.
extern "C" {
const TSLanguage* tree_sitter_bash();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_scala();
}
// NOLINTEND(readability-identifier-naming)

namespace hivemend {
namespace {

constexpr int kDeepestNode = 300;

const SyntaxNode& NoNode() {
  static const SyntaxNode none;
  return none;
}

SyntaxNode CopyNode(TSTreeCursor& cursor, int depth) {
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  SyntaxNode copy{
      ts_node_type(node), field == nullptr ? "" : field, {ts_node_start_byte(node), ts_node_end_byte(node)}};
  if (depth == kDeepestNode || !ts_tree_cursor_goto_first_child(&cursor)) return copy;
  do {
    if (ts_node_is_named(ts_tree_cursor_current_node(&cursor)) || ts_tree_cursor_current_field_id(&cursor) != 0)
      copy.children.push_back(CopyNode(cursor, depth + 1));
  } while (ts_tree_cursor_goto_next_sibling(&cursor));
  ts_tree_cursor_goto_parent(&cursor);
  return copy;
}

/// Recovery from errors can read the same text again and again, so the parser gets only so many bytes in all.
struct MeteredText {
  std::string_view text;
  std::size_t bytes_left;
};

const char* ReadMetered(void* payload, std::uint32_t offset, TSPoint /*point*/, std::uint32_t* length) {
  constexpr std::size_t kChunk = 256;
  MeteredText& input = *static_cast<MeteredText*>(payload);
  const std::size_t begin = std::min<std::size_t>(offset, input.text.size());
  *length = static_cast<std::uint32_t>(std::min({kChunk, input.text.size() - begin, input.bytes_left}));
  input.bytes_left -= *length;
  return input.text.substr(begin).data();  // NOLINT(bugprone-suspicious-stringview-data-usage): with its length.
}

}  // namespace

const SyntaxNode& SyntaxNode::operator[](std::string_view child_field) const {
  const auto found = std::ranges::find(children, child_field, &SyntaxNode::field);
  return found == children.end() ? NoNode() : *found;
}

const SyntaxNode& SyntaxNode::FirstOfType(std::string_view child_type) const {
  const auto found = std::ranges::find(children, child_type, &SyntaxNode::type);
  return found == children.end() ? NoNode() : *found;
}

SyntaxNode ParseHostLanguage(HostLanguage language, std::string_view text) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), std::array{tree_sitter_bash, tree_sitter_python, tree_sitter_scala}.at(
                                           std::to_underlying(language))());
  MeteredText input{text, 100 * text.size() + 1'000'000};
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
      ts_parser_parse(parser.get(), nullptr, {.payload = &input, .read = ReadMetered, .encoding = TSInputEncodingUTF8}),
      ts_tree_delete);
  if (!tree || input.bytes_left == 0) return {};
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  SyntaxNode root = CopyNode(cursor, 0);
  ts_tree_cursor_delete(&cursor);
  return root;
}

}  // namespace hivemend
