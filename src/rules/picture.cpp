#include "rules/picture.h"

#include <algorithm>

#include "rules/explanation.h"

namespace hivemend {
namespace {

constexpr std::size_t kLayoutsPictured = 6;

Json PartitionsOf(const TableCase& subject) {
  const std::vector<PartitionFacts>& all = subject.facts.partitions;
  if (!subject.table.IsPartitioned() || all.empty()) return {};
  const PartitionSet& order = subject.InNaturalOrder();
  return Json::Object{{"count", all.size()}, {"first", all[order.front()].name}, {"last", all[order.back()].name}};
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
  return Json::Object{{"layouts", std::move(layouts)}, {"partitions", PartitionsOf(subject)}};
}

}  // namespace hivemend
