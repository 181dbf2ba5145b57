#include "rules/analysis/symptom.h"

#include <algorithm>

#include "base/wording.h"
#include "engines/damage.h"
#include "engines/filters.h"

namespace hivemend {
namespace {

using Blame = Symptom::Blame;
using SymptomKind = Symptom::Kind;

/// Where the comparison stands within a nested column.
struct Place {
  std::string declared;
  std::string stored;
  Kind parent = Kind::kStruct;
  bool all_null = false;
};

std::string CannotRead(const ColumnBinding& column) {
  const bool through = !SameType(column.decoded, column.type);
  return fmt::format(
      "{} as {}{}", column.stored.encoding == Encoding::kText ? "text" : ToString(column.stored), ToString(column.type),
      through ? fmt::format(" (converted first to the partition's type, {})", ToString(column.decoded)) : "");
}

/// How the column is stored, and what would let every engine read it.
std::pair<std::string, std::string> UnsupportedEncoding(const ColumnBinding& column, const FileFormat& format) {
  if (format.IsJson()) return {"as a JSON object", "Declare the map's values as string, or use another JSON serde."};
  if (column.stored.encoding == Encoding::kUnsigned)
    return {"as an unsigned integer", "Write signed integers: in pandas, astype('int64')."};
  if (column.stored.kind == Kind::kDecimal) {
    return {column.stored.encoding == Encoding::kInt32 ? "as Parquet INT32" : "as Parquet INT64",
            "Write the files with spark.sql.parquet.writeLegacyFormat=true."};
  }
  if (column.stored.encoding == Encoding::kNanos)
    return {"in nanoseconds",
            "Write timestamps as INT96, which every engine reads: in pandas, "
            "to_parquet(use_deprecated_int96_timestamps=True)."};
  if (column.stored.kind == Kind::kVoid)
    return {"with no type, as pandas stores a column of only None",
            "Give the column its type before writing, as with astype('string') or to_parquet(schema=...)."};
  if (column.stored.IsTimestamp())
    return {"as Parquet INT64", "Write the files with spark.sql.parquet.outputTimestampType=INT96."};
  return {"as " + ToString(column.stored), fmt::format("Declare the column as {}.", ToString(column.stored))};
}

/// Whether the type is as near as Hive has to one that only dataframe libraries write.
bool IsRightlyDeclared(const ColumnBinding& column) {
  const Type& stored = column.stored;
  return stored.kind == Kind::kVoid || (stored.encoding == Encoding::kNanos && column.type.IsTimestamp()) ||
         (stored.encoding == Encoding::kUnsigned && column.type.IsInteger());
}

bool FailsSomewhere(const ColumnBinding& column) {
  return (column.Obstacle() != nullptr && column.Obstacle()->Fails()) ||
         std::ranges::any_of(column.children, FailsSomewhere);
}

bool SpellsBooleanInCapitals(const ColumnBinding& column) {
  return column.stored.kind == Kind::kBoolean && column.type.IsText() &&
         column.steps.back().conversion != Conversion::kSpelt;
}

/// Text is parsed leniently, and a few bad values are the data's own fault: those are a note.
Severity SeverityOf(const Damage& damage, const ColumnBinding& column) {
  if (damage.respelt == damage.Harmed()) return Severity::kNote;
  if (column.stored.encoding != Encoding::kText || damage.failed > 0) return Severity::kError;
  const bool most = (damage.Harmed() - damage.rounded) * 2 >= damage.values;
  const bool too_narrow = damage.overflowed * 20 >= damage.values && damage.overflowed > 0;
  if (most || too_narrow) return Severity::kError;
  return (damage.Harmed() - damage.rounded) * 3 >= damage.values ? Severity::kWarning : Severity::kNote;
}

/// Scales the damage to a few misread rows up to all that they stand for.
Damage InWholeFiles(Damage damage, const FileSample& sample) {
  if (sample.misread == nullptr || sample.misread->read == 0) return damage;
  for (std::size_t* count :
       {&damage.nulled, &damage.overflowed, &damage.changed, &damage.rounded, &damage.respelt, &damage.failed})
    *count = *count * sample.misread->misread / sample.rows.size();
  damage.values = sample.misread->read;
  return damage;
}

std::string HarmedShare(const Damage& damage, const MisreadValues* misread) {
  if (misread == nullptr)
    return fmt::format("{} of {} sampled", Grouped(damage.Harmed()), Count(damage.values, "value"));
  if (misread->read == 0) return "by the files' footers, the lowest or highest values";
  return fmt::format("the values in {} of {}", Grouped(misread->misread), Count(misread->read, "row"));
}

class Comparison {
 public:
  Comparison(const BindingContext& context, const FileSample& file_sample)
      : context_(context), sample_(file_sample), binding_(Bind(context, file_sample.layout->traits)) {}

  Symptoms Run() && {
    const Layout& layout = *sample_.layout;
    if (binding_.refusal) {
      Symptom& refused = Add(SymptomKind::kRefused, Effect::kFails, binding_.refusal->reason);
      refused.cause = binding_.refusal->cause;
      refused.advice = binding_.refusal->advice;
    }
    if (binding_.skipped && layout.traits.placement.nested && !layout.traits.placement.archived && layout.HasRows()) {
      Add(SymptomKind::kSkipped, Effect::kMissingRows, "it does not read sub-directories");
    }
    if (!binding_.unknown.empty() && (layout.HasRows() || layout.traits.condition == Condition::kEmpty))
      AddUnknown(binding_.unknown);
    // With the wrong delimiter or with quotes every column is off, and a rule of its own says why.
    if (!layout.HasRows() || !layout.traits.other_delimiter.empty() || layout.traits.written_by_other_serde ||
        layout.traits.quoted)
      return std::move(symptoms_);
    damage_ = MeasureDamage(binding_, sample_.rows);
    if (!binding_.columns.empty()) CompareFields(binding_.columns, context_.reading.columns, sample_.truth, {});
    return std::move(symptoms_);
  }

 private:
  Symptom& Add(SymptomKind kind, Effect effect, std::string reason, const Place& place = {}) {
    if (effect == Effect::kFails && kind != SymptomKind::kRefused)
      reason = WithErrorName(reason, context_.engine.bad_data_error);
    return symptoms_.emplace_back(Symptom{.kind = kind,
                                          .effect = effect,
                                          .file_sample = &sample_,
                                          .engine = context_.engine.name,
                                          .column = place.declared,
                                          .source = place.stored,
                                          .reason = std::move(reason)});
  }

  void AddUnknown(std::string reason, const Place& place = {}) {
    Add(SymptomKind::kUnknown, Effect::kNulls, std::move(reason), place).severity = Severity::kNote;
  }

  Intent IntentFor(const Fields& declared, const Fields& truth, const Place& parent) const {
    if (const std::optional<KnownColumns>& known = sample_.known; known && parent.declared.empty())
      return KnownSources(declared, *known);
    const bool proposed = parent.declared.empty() && sample_.reordering;
    if (parent.parent == Kind::kStruct && !proposed) return IntendedSources(declared, truth);
    Intent intent;
    for (const Field& field : declared) intent.push_back(FindField(truth, field.name));
    return intent;
  }

  void CompareFields(const std::vector<ColumnBinding>& columns, const Fields& declared, const Fields& truth,
                     const Place& parent) {
    const Intent intent = IntentFor(declared, truth, parent);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const ColumnBinding& column = columns[i];
      const auto place_of = [&](std::size_t source) {
        return Place{
            ChildPath(parent.declared, parent.parent, column.name),
            ChildPath(parent.stored, parent.parent, truth[source].name), column.type.kind,
            parent.declared.empty() ? source < sample_.all_null.size() && sample_.all_null[source] : parent.all_null};
      };
      const std::optional<std::size_t> actual = column.source < truth.size() ? column.source : std::nullopt;
      const std::optional<std::size_t> intended = intent[i];
      if (actual && actual == intended) {
        const Place place = place_of(*actual);
        CompareValue(column, truth[*actual].type, place);
        if (parent.declared.empty()) CompareFiltered(column, place);
        continue;
      }
      const bool nothing_to_lose = !intended || place_of(*intended).all_null;
      if (actual && (!nothing_to_lose || !place_of(*actual).all_null || FailsSomewhere(column))) {
        Misbound(column, place_of(*actual));
      } else if (intended && !nothing_to_lose) {
        ReadsNull(column, truth[*intended].name, place_of(*intended), declared.size() == truth.size());
      }
    }
  }

  /// Only where `SELECT *` gives no cause for alarm.
  void CompareFiltered(const ColumnBinding& column, const Place& place) {
    const Reaction reaction = OnFilter(context_, sample_.layout->traits, column);
    if (reaction == Reaction::kReads || (!symptoms_.empty() && symptoms_.back().column == place.declared &&
                                         symptoms_.back().severity > Severity::kNote))
      return;
    const bool fails = reaction == Reaction::kFails;
    Add(SymptomKind::kConversion, fails ? Effect::kFails : Effect::kMissingRows,
        fmt::format("reads {} {}, but {} in a query that filters on it", place.declared, CannotRead(column),
                    fails ? "fails" : "leaves out rows"),
        place)
        .severity = Severity::kWarning;
  }

  void Misbound(const ColumnBinding& column, const Place& place) {
    const std::string fed = fmt::format("reads {} from the file's column {}", place.declared, place.stored);
    const Damage damage = damage_[&column];
    if (FailsSomewhere(column) || damage.failed > 0) {
      Add(SymptomKind::kMisbound, Effect::kFails, fmt::format("{}, and cannot read {}", fed, CannotRead(column)),
          place);
    } else {
      const bool all_nulled = place.all_null || (damage.values > 0 && damage.nulled == damage.values);
      Add(SymptomKind::kMisbound, all_nulled ? Effect::kNulls : Effect::kWrongValues, fed, place);
    }
  }

  void ReadsNull(const ColumnBinding& column, const std::string& stored_name, const Place& place, bool same_count) {
    const bool renamed = !EqualsIgnoringCase(stored_name, column.name);
    // JSON leaves out what is NULL and often has keys to spare, so only an otherwise exact fit suggests a rename.
    if (renamed && binding_.format.IsJson() && !same_count && !sample_.known) return;
    std::string why = fmt::format("the file calls it {}", place.stored);
    if (stored_name == column.name) why = "the file has it in another position";
    if (column.beyond_list) why = "the column list that the engine uses for this file does not have the column";
    Symptom& symptom =
        Add(SymptomKind::kReadsNull, Effect::kNulls, fmt::format("reads NULL for {}: {}", place.declared, why), place);
    if (stored_name == column.name && !column.beyond_list) symptom.kind = SymptomKind::kMisbound;
    if (renamed && binding_.format.IsJson()) symptom.severity = Severity::kWarning;
  }

  void CompareValue(const ColumnBinding& column, const Type& truth, const Place& place) {
    if (column.keeps_leftovers && !place.all_null) {
      Add(SymptomKind::kConversion, Effect::kWrongValues,
          fmt::format("pads {} with elements left over from longer arrays in earlier rows", place.declared), place);
    }
    if (!column.children.empty()) {
      if (damage_.contains(&column)) CompareSample(column, place, false);
      return CompareFields(column.children, column.type.children,
                           truth.kind == column.type.kind ? truth.children : column.decoded.children, place);
    }
    const Step* obstacle = column.Obstacle();
    const bool has_no_values = place.all_null || column.stored.kind == Kind::kVoid;
    if (has_no_values && (obstacle == nullptr || !obstacle->FailsAtOpen())) return;
    if (obstacle == nullptr && MisreadsCells(column, truth) && damage_[&column].Harmed() == 0) {
      Add(SymptomKind::kConversion, Effect::kWrongValues,
          fmt::format("reads the bytes of {} {} as if they were {}", place.declared, ToString(truth),
                      ToString(column.decoded)),
          place);
      return;
    }
    if (obstacle == nullptr) return CompareSample(column, place, IsNarrowed(column, truth));
    const std::string what = fmt::format("{} {}", place.declared, CannotRead(column));
    if (obstacle->conversion == Conversion::kLacksEncoding || (obstacle->Fails() && IsRightlyDeclared(column))) {
      const auto [form, advice] = UnsupportedEncoding(column, binding_.format);
      Add(SymptomKind::kEncoding, Effect::kFails,
          fmt::format("cannot read {} {} stored {}", place.declared, ToString(column.type), form), place)
          .advice = advice;
    } else if (obstacle->Fails()) {
      Add(SymptomKind::kConversion, Effect::kFails, "cannot read " + what, place);
    } else if (obstacle->conversion == Conversion::kGarbage) {
      Add(SymptomKind::kConversion, Effect::kWrongValues, "returns garbage for " + what, place);
    } else {
      Add(SymptomKind::kConversion, Effect::kWrongValues, "is not known to read " + what, place).severity =
          Widens(column.stored, column.type) ? Severity::kNote : Severity::kWarning;
      AddUnknown("how it reads " + what + " is not modelled", place);
    }
  }

  /// Bytes of one type can pass for another, so only the partition's list shows what they are.
  bool MisreadsCells(const ColumnBinding& column, const Type& truth) const {
    const auto coded_as = [](const Type& type) {
      return type.IsText() ? Kind::kBinary : type.kind == Kind::kInt ? Kind::kBigint : type.kind;
    };
    return binding_.format.serde == Serde::kColumnarBinary &&
           (sample_.basis == Basis::kPartitionList || sample_.basis == Basis::kKnown) &&
           coded_as(truth) != coded_as(column.decoded);
  }

  /// Whether the values are known to have been written as a type that the declared one may not hold.
  bool IsNarrowed(const ColumnBinding& column, const Type& truth) const {
    const auto holds = [&](const Type& type) {
      return Widens(truth, type) || (type.kind == Kind::kString && !truth.IsNested());
    };
    return sample_.known && !(holds(column.type) && holds(column.decoded)) && DependsOnValues(column, binding_);
  }

  bool LosesOrcZeros(const Place& place) const {
    const std::vector<DecimalAudit>& audits = sample_.layout->traits.decimals;
    return !binding_.reads_fraction_zero && std::ranges::any_of(audits, [&](const DecimalAudit& audit) {
      return audit.verdict == DecimalAudit::Verdict::kHoldsZeros &&
             (audit.column == place.stored || !sample_.layout->traits.schema->named);
    });
  }

  void CompareSample(const ColumnBinding& column, const Place& place, bool narrowed) {
    const bool is_untouched = !narrowed && !damage_.contains(&column) && column.type.kind != Kind::kDecimal &&
                              SameType(column.stored, column.type);
    if (is_untouched) return;
    const Damage damage = InWholeFiles(damage_[&column], sample_);
    const std::string what = fmt::format("{} {}", place.declared, CannotRead(column));
    if (damage.unknown > 0) AddUnknown(fmt::format("how it reads some values of {} is not modelled", what), place);
    if (column.type.kind == Kind::kDecimal && column.type.precision == column.type.scale && LosesOrcZeros(place)) {
      Add(SymptomKind::kConversion, Effect::kNulls,
          fmt::format("reads NULL for each zero in {}, which it treats as too large for {}", place.declared,
                      ToString(column.type)),
          place);
    } else if (damage.Harmed() > 0) {
      const Effect effect = damage.failed > 0    ? Effect::kFails
                            : damage.changed > 0 ? Effect::kWrongValues
                                                 : Effect::kNulls;
      const std::string_view harm = effect == Effect::kFails   ? "fail the query"
                                    : effect == Effect::kNulls ? "become NULL"
                                                               : "change";
      Symptom& symptom = Add(SymptomKind::kConversion, effect,
                             fmt::format("reads {}: {} {}", what, HarmedShare(damage, sample_.misread), harm), place);
      symptom.severity = narrowed && damage.respelt < damage.Harmed() ? Severity::kError : SeverityOf(damage, column);
      symptom.sample = damage.sample;
      symptom.outcome = damage.outcome;
    } else if (damage.unknown > 0 && (column.stored.encoding != Encoding::kText || column.type.IsText())) {
      Add(SymptomKind::kConversion, Effect::kWrongValues, "is not known to read " + what, place).severity =
          Severity::kWarning;
    } else if (binding_.format.serde == Serde::kParquet && SpellsBooleanInCapitals(column)) {
      // Other readers of Parquet do not, so a filter on the text matches in only some engines.
      Add(SymptomKind::kConversion, Effect::kWrongValues, fmt::format("reads {}, spelt TRUE and FALSE", what), place)
          .severity = Severity::kWarning;
    } else if (narrowed && sample_.rows.empty()) {
      Add(SymptomKind::kConversion, Effect::kNulls,
          fmt::format("reads {}, and loses any value that does not fit", what), place)
          .severity = Severity::kWarning;
    } else if (narrowed || (binding_.format.HasSchema() && !SameType(column.stored, column.type) &&
                            DependsOnValues(column, binding_))) {
      Add(SymptomKind::kConversion, Effect::kWrongValues,
          fmt::format("reads {}, which changes none of {} sampled", what, Count(damage.values, "value")), place)
          .severity = Severity::kNote;
    }
  }

  const BindingContext& context_;
  const FileSample& sample_;
  Binding binding_;
  DamageMap damage_;
  Symptoms symptoms_;
};

/// On Tez only the simplest queries are answered by a fetch. The others may return garbage where that fails.
void AddVectorisedHarm(const BindingContext& context, const FileSample& file_sample, Symptoms& symptoms) {
  EngineProfile in_job = context.engine;
  in_job.fetches = false;
  for (const Symptom& other :
       Comparison({in_job, context.table, context.reading, context.storage}, file_sample).Run()) {
    for (Symptom& symptom : symptoms) {
      if (symptom.column != other.column || symptom.effect != Effect::kFails || other.effect != Effect::kWrongValues ||
          other.severity < Severity::kError)
        continue;
      symptom.effect = Effect::kWrongValues;
      symptom.reason = fmt::format("{} in a query that runs on Tez, and fails in a plain SELECT", other.reason);
    }
  }
}

/// Blames the symptoms that would be gone, or milder, in a world without the suspect.
void BlameWhatGoes(Symptoms& symptoms, const Symptoms& without, Blame blame) {
  for (Symptom& symptom : symptoms) {
    const bool stays = std::ranges::any_of(without, [&](const Symptom& other) {
      return other.kind == symptom.kind && other.column == symptom.column && other.severity >= symptom.severity;
    });
    if (!stays && symptom.blame == Blame::kFiles && symptom.kind != SymptomKind::kUnknown) symptom.blame = blame;
  }
}

}  // namespace

Symptoms Diagnose(const TableFacts& facts, const EngineProfile& engine, const TableReading& reading,
                  const FileSample& file_sample) {
  if (reading.refusal || !reading.Finds(*file_sample.layout->storage)) return {};
  if (!reading.unknown.empty())
    return {{.kind = SymptomKind::kUnknown,
             .severity = Severity::kNote,
             .file_sample = &file_sample,
             .engine = engine.name,
             .reason = reading.unknown}};
  const Table& table = facts.table;
  const StorageDescriptor& storage = *file_sample.layout->storage;
  Symptoms symptoms = Comparison({engine, table, reading, storage}, file_sample).Run();
  if (symptoms.empty()) return symptoms;
  if (engine.runs_on_tez && engine.fetches) AddVectorisedHarm({engine, table, reading, storage}, file_sample, symptoms);
  if (reading.decoding_columns) {
    TableReading plain = reading;
    plain.columns = table.columns();
    plain.decoding_columns.reset();
    BlameWhatGoes(symptoms, Comparison({engine, table, plain, storage}, file_sample).Run(), Blame::kColumnsProperty);
  }
  for (Symptom& symptom : symptoms) {
    if (symptom.kind != SymptomKind::kMisbound || symptom.blame != Blame::kFiles) continue;
    if (file_sample.is_doubtful && file_sample.basis == Basis::kKnown) symptom.severity = Severity::kWarning;
    if (file_sample.basis == Basis::kValues ||
        (file_sample.basis == Basis::kKnown && !file_sample.layout->format.HasSchema()))
      symptom.blame = Blame::kValues;
    if (file_sample.basis == Basis::kPartitionList) symptom.blame = Blame::kPartitionList;
  }
  if (!SameFields(storage.columns->fields, table.columns())) {
    StorageDescriptor cascaded = storage;
    cascaded.columns = table.storage->columns;
    BlameWhatGoes(symptoms, Comparison({engine, table, reading, cascaded}, file_sample).Run(), Blame::kPartitionList);
  }
  return symptoms;
}

}  // namespace hivemend
