#include "scan/sampling.h"

#include <algorithm>

#include "engines/bind.h"
#include "formats/data_file.h"
#include "schema/value_profile.h"

namespace hivemend {
namespace {

/// Rows kept of each group of files that look alike, and read of any one file.
constexpr std::size_t kSampleRows = 200;
constexpr std::size_t kFilesAtOnce = 32;
constexpr std::size_t kMaxCells = 20'000;                    // Wide tables get fewer rows.
constexpr std::size_t kMaxFileBytes = std::size_t{8} << 20;  // So do those with large cells.
constexpr std::size_t kMaxLayoutBytes = 8 * kMaxFileBytes;
constexpr std::size_t kMaxBufferKept = 2048;

bool NeedsSample(const Layout& layout, const TableFacts& facts, const ScanOptions& options,
                 const std::vector<TableReading>& readings) {
  const Engines& engines = options.engines;
  const bool undecodable =
      std::ranges::contains(layout.traits.decimals, DecimalAudit::Verdict::kValuesLost, &DecimalAudit::verdict);
  if (!layout.HasRows() || undecodable) return false;
  if (!layout.traits.schema->named || options.sample_every_layout || options.depth == Depth::kData) return true;
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const Binding binding = Bind({engines[i], facts.table, readings[i], *layout.storage}, layout.traits);
    if (std::ranges::any_of(binding.columns,
                            [&](const ColumnBinding& column) { return DependsOnValues(column, binding); }))
      return true;
  }
  return false;
}

struct FileSample {
  Status status;
  std::vector<Values> rows;
  std::vector<ColumnProfile> profiles;
  Values header;
};

std::size_t RowLimit(const Layout& layout) {
  return std::clamp<std::size_t>(kMaxCells / (layout.traits.schema->columns.size() + 1), 20, kSampleRows);
}

std::size_t MemoryOf(const Values& values) {
  std::size_t bytes = values.size() * sizeof(Value);
  for (const Value& value : values)
    bytes += value.If<Values>() != nullptr ? MemoryOf(*value.If<Values>()) : BytesOf(value).value_or("").size();
  return bytes;
}

/// A sample outlives its file's reading, and must not keep whole row groups in memory.
void ReleaseLargeBuffers(Values& row) {
  for (Value& cell : row) {
    const auto* buffered = cell.If<BufferedBytes>();
    if (buffered != nullptr && buffered->buffer->bytes.size() > kMaxBufferKept) cell = {ToString(cell)};
  }
}

FileSample SampleFile(const Resolver& resolver, const Layout& layout, const std::string& location) {
  FileSample sample;
  const TextOptions& text = layout.format.text;
  std::int64_t header_left =
      std::max<std::int64_t>(text.header_lines, layout.traits.has_header || layout.traits.has_other_header ? 1 : 0);
  const auto footer = static_cast<std::size_t>(std::clamp<std::int64_t>(text.footer_lines, 0, 100));
  std::size_t bytes = 0;
  const auto take = [&](Values row) {
    ReleaseLargeBuffers(row);
    if (header_left > 0 && sample.header.empty()) sample.header = row;
    if (header_left-- > 0) return true;
    bytes += MemoryOf(row);
    sample.rows.push_back(std::move(row));
    return sample.rows.size() < RowLimit(layout) + footer && bytes < kMaxFileBytes;
  };
  sample.status =
      resolver.Resolve(location).and_then(&Address::Open).and_then([&](const std::unique_ptr<InputFile>& file) {
        return ReadRows(*file, layout.format, layout.traits, take);
      });
  sample.rows.resize(sample.rows.size() - std::min(footer, sample.rows.size()));
  sample.profiles = ProfileColumns(sample.rows, layout.traits.schema->columns.size(), text);
  return sample;
}

/// Puts each file with the first group from which none of its columns clearly differs.
class Grouper {
 public:
  Grouper(Layout& layout, bool names_files) : layout_(layout), names_files_(names_files) {}

  void Add(const FileReference& file, FileSample sample) {
    if (sample.rows.empty()) return;
    const auto alike = [&](const std::vector<ColumnProfile>& known) {
      return std::ranges::equal(known, sample.profiles,
                                [](const auto& a, const auto& b) { return Compare(a, b) != Likeness::kDifferent; });
    };
    const auto index = static_cast<std::size_t>(std::ranges::find_if(profiles_, alike) - profiles_.begin());
    if (index == ValueGroup::kMaxPerLayout) return;
    if (index == profiles_.size()) {
      profiles_.push_back(std::move(sample.profiles));
      layout_.samples.push_back({.example = file.location, .header = std::move(sample.header)});
    }
    ValueGroup& group = layout_.samples[index];
    Append(group.partitions, file.partition);
    ++group.files;
    if (names_files_) group.locations.push_back(file.location);
    // A full group still takes a few rows of each further file, so that late files are not wholly unseen.
    const std::size_t room = group.rows.size() < RowLimit(layout_)       ? RowLimit(layout_)
                             : group.rows.size() < 5 * RowLimit(layout_) ? 4
                                                                         : 0;
    sample.rows.resize(std::min(room, sample.rows.size()));
    for (Values& row : sample.rows) {
      if (bytes_ >= kMaxLayoutBytes && !group.rows.empty()) break;
      bytes_ += MemoryOf(row);
      group.rows.push_back(std::move(row));
    }
  }

 private:
  Layout& layout_;
  bool names_files_;
  std::size_t bytes_ = 0;
  std::vector<std::vector<ColumnProfile>> profiles_;
};

}  // namespace

void SampleForShow(const Resolver& resolver, TableFacts& facts) {
  for (Layout& layout : facts.layouts) {
    if (layout.samples.empty() && layout.HasRows())
      Grouper(layout, false).Add(layout.examples[0], SampleFile(resolver, layout, layout.examples[0].location));
  }
}

void SampleValues(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  std::vector<TableReading> readings;
  for (const EngineProfile& engine : context.options.engines)
    readings.push_back(ReadTableAs(engine, facts.table, facts.avro_schema));
  for (Layout& layout : facts.layouts) {
    if (!NeedsSample(layout, facts, context.options, readings)) continue;
    Grouper grouper(layout, context.options.sample_every_positional_file);
    for (std::size_t first = 0; first < layout.examples.size(); first += kFilesAtOnce) {
      const std::span<const FileReference> files = std::span(layout.examples).subspan(first);
      std::vector<FileSample> samples(std::min(kFilesAtOnce, files.size()));
      context.workers.ForEach(samples.size(), [&](std::size_t i) {
        samples[i] = SampleFile(context.warehouse.resolver(), layout, files[i].location);
      });
      for (std::size_t i = 0; i < samples.size(); ++i) {
        if (!samples[i].status)
          unchecked.Add(files[i].location, "its rows could not be sampled: " + samples[i].status.error().message);
        grouper.Add(files[i], std::move(samples[i]));
      }
    }
  }
}

}  // namespace hivemend
