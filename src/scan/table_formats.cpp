#include "scan/table_formats.h"

#include "scan/iceberg/iceberg_audit.h"

namespace hivemend {
namespace {

Presence PresenceAt(const ScanContext& context, const std::string& location, UncheckedList& unchecked) {
  const Resolver& resolver = context.warehouse.resolver();
  const Result<Address> address = resolver.Resolve(location);
  const Status found = address.and_then(&Address::Probe);
  if (found) return Presence::kPresent;
  if (found.error().kind == ErrorKind::kAbsent && resolver.ProvesAbsence(*address)) return Presence::kAbsent;
  unchecked.Add(location, found.error().message);
  return Presence::kUnknown;
}

void ExamineIceberg(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  const std::string pointer(Lookup(facts.table.parameters, kMetadataPointer));
  if (pointer.empty()) return;
  facts.metadata_pointer = PresenceAt(context, pointer, unchecked);
  if (facts.metadata_pointer != Presence::kPresent) return;
  IcebergAudit audit = AuditIceberg(context, facts, pointer, unchecked);
  facts.format_faults = std::move(audit.faults);
  facts.format_files = audit.files;
  facts.files_read = audit.files_read;
}

void ExamineDelta(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  const std::string& root = facts.table.spark_path.empty() ? facts.DataLocation() : facts.table.spark_path;
  facts.metadata_pointer = PresenceAt(context, JoinPath(root, "_delta_log"), unchecked);
}

void ExamineRoot(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  facts.root = PresenceAt(context, facts.DataLocation(), unchecked);
}

}  // namespace

const TableFormat* TableFormatOf(TableKind kind) {
  static const std::array<TableFormat, 4> formats{{{TableKind::kIceberg, ExamineIceberg},
                                                   {TableKind::kDelta, ExamineDelta},
                                                   {TableKind::kHudi, ExamineRoot},
                                                   {TableKind::kPaimon, ExamineRoot}}};
  const auto* const found = std::ranges::find(formats, kind, &TableFormat::kind);
  return found == formats.end() ? nullptr : found;
}

}  // namespace hivemend
