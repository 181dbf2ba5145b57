#include "rules/picture.h"

#include <algorithm>

#include "rules/explanation.h"

namespace hivemend {
namespace {

constexpr std::size_t kLayoutsPictured = 6;
constexpr std::size_t kCellsInStrip = 360;
constexpr int kNoOneLayout = -1;

/// Where many partitions share a cell it shows the first layout among them, so that a harmed one is not lost.
Json StripOf(const TableFacts& facts, const std::vector<const FileSample*>& shown) {
  const std::size_t count = facts.table.IsPartitioned() ? facts.partitions.size() : 0;
  const std::size_t per_cell = count / kCellsInStrip + 1;
  std::vector<int> cells((count + per_cell - 1) / per_cell, kNoOneLayout);
  for (int layout = 0; count > 0 && std::cmp_less(layout, shown.size()); ++layout) {
    for (const std::uint32_t partition : shown[static_cast<std::size_t>(layout)]->partitions) {
      if (cells[partition / per_cell] == kNoOneLayout) cells[partition / per_cell] = layout;
    }
  }
  Json::Array runs;
  for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
    while (end < cells.size() && cells[end] == cells[first]) ++end;
    runs.emplace_back(Json::Object{{"layout", cells[first]},
                                   {"first", facts.partitions[first * per_cell].name},
                                   {"partitions", std::min(end * per_cell, count) - first * per_cell}});
  }
  return runs;
}

}  // namespace

Json PictureOf(const TableCase& subject, std::size_t rows) {
  std::vector<const FileSample*> shown;
  shown.reserve(subject.file_samples.size());
  for (const FileSample& file_sample : subject.file_samples) shown.push_back(&file_sample);
  std::ranges::stable_partition(shown, [&](const FileSample* each) {
    return std::ranges::any_of(subject.symptoms, [&](const Symptom& symptom) {
      return symptom.file_sample == each && symptom.severity > Severity::kNote;
    });
  });
  shown.resize(std::min(shown.size(), kLayoutsPictured));
  Json::Array layouts;
  for (const FileSample* file_sample : shown) layouts.push_back(ExplainLayout(subject, *file_sample, rows));
  return Json::Object{{"layouts", std::move(layouts)}, {"strip", StripOf(subject.facts, shown)}};
}

}  // namespace hivemend
