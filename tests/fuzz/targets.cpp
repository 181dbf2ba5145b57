#include "targets.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace hivemend {
namespace {

/// In the order of their paths.
Strings FilesBelow(const std::filesystem::path& folder, std::string_view name_start = "") {
  std::set<std::filesystem::path> paths;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (entry.is_regular_file() && entry.path().filename().string().starts_with(name_start)) paths.insert(entry);
  }
  Strings files;
  for (const std::filesystem::path& path : paths) {
    std::ifstream file(path, std::ios::binary);
    files.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  return files;
}

Strings ContainerSamples() {
  Strings files;
  for (const char* magic : {"Obj\x01", "SEQ", "RCF"}) files.append_range(RecordedFiles(magic));
  return files;
}

}  // namespace

Strings RecordedFiles(std::string_view magic) {
  Strings files = FilesBelow(HIVEMEND_RECORDED_FILES);
  files.append_range(FilesBelow(HIVEMEND_SOURCE "/demo/warehouse"));
  std::erase_if(files, [&](const std::string& bytes) { return !bytes.starts_with(magic); });
  return files;
}

Strings FuzzTarget::Inputs() const {
  Strings inputs = FilesBelow(HIVEMEND_SOURCE "/tests/fuzz/inputs/" + name);
  if (samples != nullptr) inputs.append_range(samples());
  return inputs;
}

const std::vector<FuzzTarget>& FuzzTargets() {
  static const std::vector<FuzzTarget> targets{
      {"dump", FuzzDump, [] { return FilesBelow(HIVEMEND_SOURCE "/demo", "metastore.sql"); }},
      {"types", FuzzTypes},
      {"sql", FuzzSql},
      {"plan", FuzzPlan, [] { return FilesBelow(HIVEMEND_SOURCE "/tests/data", "plan-"); }},
      {"parquet", FuzzParquet, [] { return RecordedFiles("PAR1"); }},
      {"orc", FuzzOrc, [] { return RecordedFiles("ORC"); }},
      {"text", FuzzText},
      {"containers", FuzzContainers, ContainerSamples},
      {"iceberg", FuzzIceberg, IcebergSamples}};
  return targets;
}

void Require(bool holds, std::source_location where) {
  if (!holds) throw std::logic_error(fmt::format("{}:{} does not hold", where.file_name(), where.line()));
}

}  // namespace hivemend
