#include "engines/admission.h"

#include <algorithm>

#include "model/table_kind.h"

namespace hivemend {
namespace {

bool React(Reaction reaction, Refusal refusal, Binding& binding) {
  binding.skipped = reaction == Reaction::kSkips;
  if (reaction == Reaction::kUnknown) binding.unknown = "it is not known what the engine does here: " + refusal.reason;
  if (reaction == Reaction::kFails) binding.refusal = std::move(refusal);
  return reaction == Reaction::kReads;
}

bool AdmitByPath(const BindingContext& context, Placement placement, Binding& binding) {
  const Family family = context.engine.family;
  const bool hidden =
      (placement.copying && context.reading.only_format) || (placement.temporary && family == Family::kImpala);
  if (hidden) return React(Reaction::kSkips, {}, binding);
  return !placement.nested ||
         React(OnSubdirectory(context), {Cause::kSubdirectory, "it tries to read a sub-directory as a file"}, binding);
}

bool AdmitByFormat(const BindingContext& context, const FileTraits& file, Binding& binding) {
  const Container expected = binding.format.container;
  if (KindOf(context.table) == TableKind::kSparkOnly && context.engine.family != Family::kSpark) {
    return React(Reaction::kFails,
                 {Cause::kUnsupported, "only Spark's own properties describe these files",
                  "Create the table with STORED AS in place of USING, and copy the rows into it."},
                 binding);
  }
  if (file.container == expected && !file.unnamed_codec) return true;
  // A text reader takes any bytes for lines, and returns them as garbage.
  const std::string_view found = file.unnamed_codec ? NameOf(file.codec) : NameOf(file.container);
  return React(expected == Container::kText ? Reaction::kUnknown : Reaction::kFails,
               {Cause::kWrongFormat, fmt::format("it opens a {} file as {}", found, NameOf(binding.format))}, binding);
}

}  // namespace

Reaction OnSubdirectory(const BindingContext& context) {
  if (context.reading.only_format) return Reaction::kSkips;
  if (context.storage.stored_as_subdirectories && context.engine.family == Family::kHive) return Reaction::kReads;
  const Container container = FormatAsRead(context).container;
  if (container == Container::kSequence && !context.engine.known_with_sequence_subdirectory) return Reaction::kUnknown;
  return context.engine.RulesFor(container).subdirectory;
}

Reaction OnMissingDirectory(const BindingContext& context) {
  const EngineProfile& engine = context.engine;
  if (engine.family == Family::kSpark) {
    // Spark's own readers check a Hive table's directory, but not one that they look up for themselves.
    if (!context.reading.only_format) return context.table.IsPartitioned() ? Reaction::kFails : Reaction::kSkips;
    if (!SparkProvider(context.table).empty()) return Reaction::kSkips;
  }
  return context.table.IsPartitioned() ? engine.missing_partition_directory : engine.missing_table_directory;
}

bool Admit(const BindingContext& context, const FileTraits& file, Binding& binding) {
  if (!binding.format.IsKnown() || !context.storage.columns->problem.empty()) {
    binding.unknown = binding.format.IsKnown() ? context.storage.columns->problem
                                               : WhyFormatIsUnknown(context.table, context.storage);
    return false;
  }
  const FormatRules& rules = context.engine.RulesFor(binding.format.container);
  if (!AdmitByPath(context, file.placement, binding)) return false;
  if (file.condition == Condition::kEmpty) {
    const Container container = binding.format.container;
    Reaction reaction = container == Container::kSequence || container == Container::kRcFile
                            ? context.engine.empty_hadoop_file
                            : rules.empty_file;
    if (file.codec != Codec::kNone && context.engine.family != Family::kTrino) reaction = Reaction::kUnknown;
    return React(reaction, {Cause::kCorruptFile, "the file is empty"}, binding);
  }
  if (!AdmitByFormat(context, file, binding)) return false;
  if (file.condition == Condition::kCorrupt) {
    // Avro's reader stops quietly at a block that is cut off, and JSON readers differ on a bad line.
    const bool certain = binding.format.container != Container::kAvro && !binding.format.IsJson();
    return React(certain ? Reaction::kFails : Reaction::kUnknown, {Cause::kCorruptFile, "the file is damaged"},
                 binding);
  }
  const bool breaks_hive =
      file.container == Container::kRcFile && file.codec == Codec::kBzip2 && !binding.dialect.HasOwnRcFileReader();
  if (breaks_hive || std::ranges::contains(rules.native_codecs, file.codec)) {
    return React(Reaction::kUnknown,
                 {.reason = fmt::format("{} in {} depends on its Hadoop", NameOf(file.codec), NameOf(file.container))},
                 binding);
  }
  const bool lacks_codec = std::ranges::contains(rules.lacking_codecs, file.codec);
  return React(
      lacks_codec ? Reaction::kFails : Reaction::kReads,
      {Cause::kUnsupported, fmt::format("it has no {} codec for {}", NameOf(file.codec), NameOf(file.container)),
       fmt::format("Write the files with another codec than {}, such as snappy.", NameOf(file.codec))},
      binding);
}

}  // namespace hivemend
