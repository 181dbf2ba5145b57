#include "catalog/dump/dump_marks.h"

#include "base/text.h"
#include "types/datetime.h"

namespace hivemend {

void DumpMarks::SeeComment(std::string_view comment) {
  const bool mysql_header = comment.starts_with("-- MySQL dump") || comment.starts_with("-- MariaDB dump");
  if (mysql_header || comment.starts_with('!') || comment.starts_with("M!")) dialect = DumpDialect::kMySql;
  if (mysql_header) header = true;
  if (comment.starts_with("-- PostgreSQL database dump")) {
    dialect = DumpDialect::kPostgreSql;
    header = !comment.ends_with("complete");
  }
  if (comment.contains("Navicat Premium")) from_navicat = true;
  if (comment.contains("@OLD_SQL_MODE")) saved_mode = comment.contains("@OLD_SQL_MODE=");
  has_opened = has_opened || header || saved_mode || from_navicat || comment.starts_with("-- Dump completed");
  if (const std::size_t names = comment.find(" SET NAMES ");
      comment.starts_with('!') && names != std::string_view::npos) {
    charset = Lower(Split(Trim(comment.substr(names + 11)), ' ').front());
  }
  if (!comment.starts_with("-- Dump completed")) return;
  header = false;
  const std::string stamp = ReplaceAll(comment.substr(std::min<std::size_t>(21, comment.size())), "  ", " ");
  made_at = Timestamp::Parse(stamp).transform([](Timestamp time) { return time.seconds; });
}

}  // namespace hivemend
