#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "model/facts.h"
#include "scan/directory_scan.h"

namespace hivemend {

/// Folds files into layouts, so that memory follows the kinds of file and not their number.
class LayoutSet {
 public:
  static constexpr std::size_t kMaxExamples = 512;

  /// `lists_files` says of a new layout whether its `every_file` is to be filled.
  LayoutSet(bool keeps_every_positional_file, std::function<bool(const Layout&)> lists_files)
      : keeps_every_positional_file_(keeps_every_positional_file), lists_files_(std::move(lists_files)) {}

  /// Partitions must come in order. Files that could not be described are passed over.
  void Add(std::uint32_t partition, const Partition& place, const FileFormat& format,
           const std::vector<ScannedFile>& files, const ColumnHistory* history);
  std::vector<Layout> Take() &&;

 private:
  struct Growing {
    Layout layout;
    std::size_t stride = 1;  ///< Every stride-th candidate is kept as an example.
    std::size_t candidates = 0;
    std::size_t seen_in_partition = 0;
    bool lists_files = false;
    Strings shapes;                        ///< Of the fields of text, for each sort of file seen so far.
    std::vector<FileReference> odd_files;  ///< The first of each sort.
  };

  Growing& Find(const StorageDescriptor& storage, const FileFormat& format, const FileFacts& file,
                const std::optional<WrittenUnder>& written_under);
  static bool IsOfNewSort(Growing& growing, const FileFacts& file);
  static void Offer(Growing& growing, std::uint32_t partition, const std::string& location, const std::string& path);

  bool keeps_every_positional_file_;
  std::function<bool(const Layout&)> lists_files_;
  std::vector<Growing> layouts_;
  std::unordered_multimap<const FileSchema*, std::size_t> by_schema_;
};

}  // namespace hivemend
