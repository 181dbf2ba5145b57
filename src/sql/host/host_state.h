#pragma once

#include <functional>
#include <set>

#include "sql/host/embedded_sql.h"
#include "sql/lexer.h"

namespace hivemend {

/// A string of a host program; null if nothing is known of it.
using HostString = std::shared_ptr<const MappedText>;

/// Where statements that write begin in a text, going by their first words.
std::vector<TextRange> WritingStatementsIn(std::string_view text);

/// The string variables of a program, as far as it has been followed.
class HostVariables {
 public:
  HostString Find(const std::string& name) const;
  void Set(const std::string& name, HostString value);

  /// Follows branches of which any one, or none, runs. What they assign is unknown afterwards.
  void FollowBranches(const std::vector<std::function<void()>>& branches);
  /// Follows a function's body with these parameters, which then get their earlier values back.
  void FollowWith(const std::map<std::string, HostString>& parameters, const std::function<void()>& body);

 private:
  std::map<std::string, HostString> values_;
  std::vector<std::pair<std::string, HostString>> replaced_;  ///< Each assignment's name and the value before it.
};

/// What the readers of one file gather.
class HostFindings {
 public:
  /// Takes from the work that one file may cause, and tells whether any was left.
  bool Spend(std::size_t work) {
    work_left_ -= std::min(work, work_left_);
    return work_left_ > 0;
  }
  HostString Keep(MappedText text) {
    return Spend(text.Weight()) ? std::make_shared<MappedText>(std::move(text)) : nullptr;
  }

  void Run(EmbeddedSql run);
  /// The text goes to MySQL or another system; null if it is not known.
  void RunElsewhere(const HostString& text);
  /// The text may be run in a way that was not followed.
  void Offer(const HostString& text);
  /// A comment or a message.
  void PassOver(TextRange range) { passed_over_.push_back(range); }

  HostReading Finish(std::string_view program) &&;

 private:
  /// Notes its writing statements as accounted for, and tells whether any was not yet.
  bool Account(const MappedText& text);

  std::size_t work_left_ = std::size_t{32} << 20;
  std::vector<EmbeddedSql> runs_;
  std::vector<HostString> offers_;
  std::set<std::size_t> accounted_;
  std::vector<TextRange> passed_over_;
  std::optional<EmbeddedSql> unfollowed_run_;  ///< One whose SQL is not all known.
  bool runs_unknown_sql_elsewhere_ = false;
};

/// The value, or else a placeholder by which --var can give it.
void AppendValue(MappedText& out, const HostString& value, std::string_view name, TextRange source);

// shell_reader.cpp
void ReadShell(const MappedText& script, HostFindings& found);
// client_command.cpp
/// Takes note of a command's SQL if it starts a database's client, and tells whether it does.
bool ReadClientCommand(const std::vector<MappedText>& words, const HostString& input, HostFindings& found);
// program_reader.cpp
void ReadProgram(HostLanguage language, const MappedText& program, HostFindings& found);

}  // namespace hivemend
