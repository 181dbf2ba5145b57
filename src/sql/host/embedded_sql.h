#pragma once

#include <optional>

#include "model/table.h"
#include "sql/host/syntax_tree.h"
#include "sql/mapped_text.h"
#include "sql/statement.h"

namespace hivemend {

/// SQL that a program hands to Hive or Spark. What the program computes is a placeholder in it.
struct EmbeddedSql {
  MappedText sql;
  SqlClient client = SqlClient::kUnknown;
  bool has_own_session = false;
  std::string database;  ///< Where that session starts; empty for the default.
  Parameters variables;
  Strings temporary_views;  ///< That the program has made of its data frames by then.
  bool is_guessed = false;  ///< No call that runs it was found, so the program may yet change it.
};

struct HostReading {
  std::vector<EmbeddedSql> runs;
  std::vector<TextRange> unread;  ///< Where statements that write seem to start, which are in none of those.
};

/// By the file's ending or, with none, its first line. Nothing for SQL and all else.
std::optional<HostLanguage> HostLanguageOf(std::string_view file_name, std::string_view start);

/// Whether parsing the program could find anything.
bool MayHoldSql(std::string_view program);

/// Follows the program's strings, and runs nothing.
HostReading FindEmbeddedSql(HostLanguage language, std::string_view program);

}  // namespace hivemend
