#include "whatif/doubts.h"

#include "sql/parsed_script.h"
#include "sql/parser/unparsed.h"

namespace hivemend {

void Doubts::Names::Add(const std::string& name) {
  const std::string glob = GlobOfName(name);
  (glob.contains('*') ? globs : exact).insert(glob);
}

bool Doubts::Names::Covers(const std::string& name) const {
  const std::string own = SplitTableName(name).second;
  return exact.contains(own) ||
         std::ranges::any_of(globs, [&](const std::string& glob) { return GlobMatches(glob, own); });
}

void Doubts::AddSkipped(const Statement& statement) {
  for (const std::string& glob : statement.may_touch) changed_.Add(glob);
  if (statement.If<SyntaxError>() != nullptr) filled_.Add("*");
  if (const auto* create = statement.If<CreateDatabase>()) made_.Add(create->name);
  if (statement.If<DropDatabase>() != nullptr) changed_.Add("*");
  const auto* alter = statement.If<AlterTable>();
  if (const auto* rename = alter == nullptr ? nullptr : std::get_if<RenameTable>(&alter->change))
    made_.Add(rename->to.name);
  const bool only_fills = statement.If<Insert>() != nullptr || statement.If<ChangeRows>() != nullptr ||
                          statement.If<Truncate>() != nullptr ||
                          (alter != nullptr && (std::holds_alternative<AddPartitions>(alter->change) ||
                                                std::holds_alternative<DropPartitions>(alter->change) ||
                                                std::holds_alternative<Upkeep>(alter->change)));
  const bool only_makes = statement.If<CreateTable>() != nullptr || statement.If<CreateView>() != nullptr;
  for (const QualifiedName* target : TargetsOf(statement))
    (only_fills ? filled_ : only_makes ? made_ : changed_).Add(target->name);
}

void Doubts::AddUnknownPartitions(const QualifiedName& table) { filled_.Add(table.name); }

bool Doubts::MayHaveMade(const std::string& name) const { return made_.Covers(name) || changed_.Covers(name); }

bool Doubts::MayHaveChanged(const std::string& table) const { return changed_.Covers(table); }

bool Doubts::MayHaveAddedPartitions(const std::string& table) const { return filled_.Covers(table); }

}  // namespace hivemend
