#pragma once

#include <memory>

#include "cli/options/options.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "operations/session.h"
#include "operations/teams.h"

namespace hivemend {

enum class ExitCode : std::uint8_t { kClean = 0, kFindings = 1, kCouldNotRun = 2, kIncomplete = 3 };

/// Every command takes the common options, so that one set can be passed to all. Help shows those that it uses.
enum class Uses : std::uint8_t { kMetastore, kFiles, kConnecting, kEngines, kReport, kScan, kSql, kHistory };

/// One command: its options, which fill its request; one call of an operation; and the rendering of the result.
class Command {
 public:
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// A failure is printed by main, which then exits 2.
  virtual Result<ExitCode> Run() = 0;
  /// Called in place of Run when the options are refused. Those that could be read are set.
  virtual void NoteRefusal() {}

  const std::string name;  ///< As typed, such as "plan repair".
  const std::string help;
  bool is_hidden = false;
  bool reads_configuration = true;

  Options options;
  std::string configuration_file;
  std::string configuration_read;  ///< That file, or the one that was found.
  Connection connection;
  ScanRequest scan;
  RuleChoice rules;
  TeamChoice teams;
  Output output;

 protected:
  Command(std::string its_name, std::string its_help, const std::vector<Uses>& uses);

  /// The options that reach the same warehouse again, ready to append to a command.
  std::string ConnectionText() const { return options.Text(Trait::kInHints); }
  /// The same with the journal's directory.
  std::string ConnectionAndStateText() const {
    return ConnectionText() + OptionText("--state-dir", {connection.state_directory});
  }

  /// The same, for a command that is run in another directory.
  std::string ConnectionFromAnywhere() const;

  // Options that several commands have. `traits` are added to their own.
  void AddTableOperand();
  void AddDepthOption(const std::string& about, Depth deepest, std::vector<Trait> traits);
  void AddRuleOptions(const std::vector<Trait>& traits);

  Terminal terminal;
  bool no_cache = false;

 private:
  void AddWarehouseOptions(const std::vector<Uses>& uses);
  void AddConnectingOptions(const std::vector<Uses>& uses);
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// In the order of --help.
Commands AllCommands();

inline const Strings kScriptEndings{".sql", ".hql", ".hiveql", ".q", ".ddl", ".sh", ".py", ".scala"};

Strings EngineNames();
Strings RuleNames();

}  // namespace hivemend
