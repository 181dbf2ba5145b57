#include "engines/admission.h"

#include <algorithm>

#include "engines/engine_settings.h"
#include "model/location.h"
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
  const bool hidden = (placement.copying && context.reading.only_format) ||
                      (placement.temporary && family == Family::kImpala) ||
                      (placement.archived && context.engine.skips_archived);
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
  const std::optional<EngineProfile> steered = SteeredByTable(context.engine, context.table);
  return RulesUsed(steered ? *steered : context.engine, context.reading, container).subdirectory;
}

Reaction OnJsonLines(const EngineProfile& engine, const FileFormat& format, const FileTraits& file) {
  using enum JsonLines;
  if (!format.IsJson()) return Reaction::kReads;
  const JsonLines lines = file.json_lines;
  if (format.serde == Serde::kSparkJson)
    return lines == kOneEach ? Reaction::kReads : lines == kIndented ? Reaction::kSkips : Reaction::kUnknown;
  if (format.serde == Serde::kJson) {
    if (lines >= kNoRecord || (file.has_blank_lines && !engine.text_dialect.repeats_json_line)) return Reaction::kFails;
    if (file.bytes == TextBytes::kInvalid ||
        (file.bytes == TextBytes::kInDeclaredCharset && !engine.obeys_encoding_in_any_serde))
      return Reaction::kFails;
  } else if (lines >= kLoose) {
    if (lines == kLoose || (lines == kInArray && format.text.forgives_malformed)) return Reaction::kUnknown;
    return format.text.forgives_malformed ? Reaction::kSkips : Reaction::kFails;
  }
  return lines >= kSeveralEach || file.has_blank_lines ? Reaction::kSkips : Reaction::kReads;
}

Reaction OnMissingDirectory(const BindingContext& context, std::string_view location) {
  const EngineProfile& engine = context.engine;
  if (engine.family == Family::kSpark) {
    // Spark's own readers check a Hive table's directory, but not one that they look up for themselves.
    if (!context.reading.only_format) return context.table.IsPartitioned() ? Reaction::kFails : Reaction::kSkips;
    if (!SparkProvider(context.table).empty()) return Reaction::kSkips;
  }
  // In a bucket it cannot tell a missing directory from an empty one.
  if (engine.family == Family::kTrino && IsObjectScheme(Location::Parse(location).scheme)) return Reaction::kSkips;
  return context.table.IsPartitioned() ? engine.missing_partition_directory : engine.missing_table_directory;
}

bool Admit(const BindingContext& context, const FileTraits& file, Binding& binding) {
  if (!context.reading.only_format && !SerdeLacking(context.storage).empty())
    return React(Reaction::kFails, {Cause::kSerde, "it cannot decode those rows as text"}, binding);
  if (!binding.format.IsKnown() || !context.storage.columns->problem.empty()) {
    binding.unknown = binding.format.IsKnown() ? context.storage.columns->problem
                                               : WhyFormatIsUnknown(context.table, context.storage);
    return false;
  }
  const FormatRules& rules = RulesUsed(context.engine, context.reading, binding.format.container);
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
    // Avro's reader stops quietly at a block that is cut off, and an old JSON serde completes a line from the one
    // before.
    const bool certain = binding.format.container != Container::kAvro &&
                         (binding.format.serde != Serde::kJson || !binding.dialect.repeats_json_line);
    return React(certain ? Reaction::kFails : Reaction::kUnknown, {Cause::kCorruptFile, "the file is damaged"},
                 binding);
  }
  if (const Reaction reaction = OnJsonLines(context.engine, binding.format, file);
      reaction == Reaction::kFails || reaction == Reaction::kUnknown)
    return React(reaction, {Cause::kJsonLines, "it parses each line as one JSON record"}, binding);
  const bool breaks_hive =
      file.container == Container::kRcFile && file.codec == Codec::kBzip2 && !binding.dialect.HasOwnRcFileReader();
  if (breaks_hive || std::ranges::contains(rules.native_codecs, file.codec)) {
    return React(Reaction::kUnknown,
                 {.reason = fmt::format("{} in {} depends on its Hadoop", NameOf(file.codec), NameOf(file.container))},
                 binding);
  }
  if (!std::ranges::contains(rules.lacking_codecs, file.codec)) return React(Reaction::kReads, {}, binding);
  return React(
      Reaction::kFails,
      {Cause::kUnsupported, fmt::format("it has no {} codec for {}", NameOf(file.codec), NameOf(file.container)),
       fmt::format("Write the files with another codec than {}, such as snappy.", NameOf(file.codec))},
      binding);
}

}  // namespace hivemend
