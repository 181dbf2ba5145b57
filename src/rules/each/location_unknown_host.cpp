#include "model/location.h"
#include "rules/rule.h"

namespace hivemend::location_unknown_host {
namespace {

constexpr std::string_view kManual = R"(
After a move to HA or a new cluster, some locations keep the old host. A location on another host than the
warehouse's, which no `--map` reaches, is a warning if the same path exists on the warehouse's own file system, and
otherwise a note, since tables may really be on another cluster. Its files go under `not_checked`. A location with no
scheme is a note: each client takes it to be on its own default file system.

**What to do.** [`plan relocate OLD NEW`](../relocating.md) changes the name, in Spark's `path` too. If that host is
still in use, give a `--map` for it.
)";

void Check(const TableCase& subject, Findings& findings) {
  for (const ForeignHost& host : subject.facts.foreign_hosts) {
    Finding finding = subject.About(
        host.partitions, host.found_at.empty() || host.file_system.empty() ? Severity::kNote : Severity::kWarning);
    finding.cause = host.file_system;
    finding.path = host.example;
    if (host.file_system.empty()) {
      finding.message = fmt::format("the location of {} has no scheme", subject.Extent(finding));
      finding.next_step = "Set the location again as a full URI.";
    } else {
      finding.message = fmt::format("the location of {} is on {}, which is not the warehouse's file system",
                                    subject.Extent(finding), host.file_system);
      if (!host.found_at.empty()) finding.evidence.Set("same_path_exists_at", host.found_at);
      const std::string fresh =
          host.found_at.empty() ? "NEW_PREFIX" : ShellQuoted(Location::Parse(host.found_at).FileSystem());
      finding.next_step = fmt::format(
          "If that file system is still in use, give a --map for it. If its name is stale: hivemend plan relocate {} "
          "{}",
          ShellQuoted(host.file_system), fresh);
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const Rule kRule{.name = "location-unknown-host",
                        .summary = "a location on a stale nameservice, or with no scheme",
                        .summary_zh = "路径指向已失效的 nameservice，或缺少 scheme",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::location_unknown_host
