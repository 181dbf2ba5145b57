#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::cascade_too_large {
namespace {

constexpr std::string_view kManual = R"(
`CASCADE` loads every partition and rewrites each one's column list, in one call and one transaction. A client that
waits longer than `hive.metastore.client.socket.timeout` gives up and tries again while the server still works, and
other users of the table wait on its locks.

The estimate allows 60 ms for a partition, as for a wide table on a busy database. It is not measured on your cluster.
At the default timeout of 600 seconds it warns from 10,000 partitions.

**What to do.** Use `hivemend plan alter`, which changes the partitions in batches. Or raise
the timeout for this one session.
)";

constexpr std::uint64_t kMillisecondsPerPartition = 60;

void Check(const StatementCase& subject, Findings& findings) {
  const StatementEffects& effects = subject.effects;
  const auto seconds = static_cast<std::int64_t>(effects.cascaded * kMillisecondsPerPartition / 1000);
  if (effects.cascaded == 0 || seconds < effects.timeout_seconds) return;
  Finding finding = subject.About(Severity::kWarning);
  finding.partition_count = effects.cascaded;
  finding.message =
      fmt::format("CASCADE rewrites {} in one transaction, which may time out", Count(effects.cascaded, "partition"));
  finding.evidence.Set("estimated_seconds", seconds).Set("timeout_seconds", effects.timeout_seconds);
  finding.next_step =
      "Use `hivemend plan alter`, which changes the partitions in batches, or raise "
      "hive.metastore.client.socket.timeout first.";
  finding.alternative = fmt::format("SET hive.metastore.client.socket.timeout={}", 2 * seconds + 1);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "cascade-too-large",
                        .summary = "a CASCADE over enough partitions to time out",
                        .summary_zh = "分区太多，CASCADE 可能超时",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::cascade_too_large
