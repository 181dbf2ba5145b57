// The walks over Parquet and ORC footers, with the libraries as the oracle.

#include <filesystem>

#include "formats/data_file.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "helpers.h"
#include "host/environment.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

class CountingFile : public InputFile {
 public:
  explicit CountingFile(std::string bytes) : bytes_(std::move(bytes)) {}
  std::uint64_t Size() const override { return bytes_.size(); }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    ++reads;
    bytes_.copy(buffer, size, offset);
    return {};
  }

  mutable int reads = 0;

 private:
  std::string bytes_;
};

/// The files that real engines wrote for the recordings, which the build unpacks, and any samples that are named.
std::vector<std::string> FilesStartingWith(std::string_view magic) {
  std::vector<std::string> files;
  for (const std::string& root : {std::string(HIVEMEND_RECORDED_FILES), Environment("HIVEMEND_FORMAT_SAMPLES")}) {
    if (root.empty()) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
      if (!entry.is_regular_file()) continue;
      const std::unique_ptr<InputFile> file = Must(LocalStore().Open(entry.path(), std::nullopt));
      std::string bytes = Must(file->Read(0, file->Size()));
      if (bytes.starts_with(magic)) files.push_back(std::move(bytes));
    }
  }
  return files;
}

void ExpectSame(const FileFacts& walked, const FileFacts& by_library) {
  EXPECT_EQ(walked.traits, by_library.traits) << ToString(by_library.traits.schema->columns);
  EXPECT_EQ(walked.counts.rows, by_library.counts.rows);
  // The library distrusts some old writers' statistics as a whole, their counts of NULLs included.
  for (std::size_t i = 0; i < by_library.all_null.size(); ++i)
    EXPECT_TRUE(!by_library.all_null[i] || walked.all_null.at(i));
}

TEST(ParquetFooter, IsWalkedAsTheLibraryParsesIt) {
  SchemaCache schemas;
  const std::vector<std::string> files = FilesStartingWith("PAR1");
  ASSERT_GT(files.size(), 100U);
  for (const std::string& bytes : files) {
    const CountingFile file(bytes);
    FileTail tail = Must(FileTail::Read(file));
    ExpectSame(Must(DescribeParquet(file, tail, schemas)), Must(DescribeParquetByLibrary(tail, schemas)));
  }
}

TEST(OrcFooter, IsWalkedAsTheLibraryParsesIt) {
  SchemaCache schemas;
  const std::vector<std::string> files = FilesStartingWith("ORC");
  ASSERT_GT(files.size(), 100U);
  for (const std::string& bytes : files) {
    const CountingFile file(bytes);
    FileTail tail = Must(FileTail::Read(file));
    ExpectSame(Must(DescribeOrc(file, tail, schemas)), Must(DescribeOrcByLibrary(file, schemas)));
  }
}

TEST(DescribeFile, ReadsAKnownSchemaInOneReadAndSharesIt) {
  for (const auto& [magic, container] : {std::pair("PAR1", Container::kParquet), std::pair("ORC", Container::kOrc)}) {
    SchemaCache schemas;
    const std::string bytes = FilesStartingWith(magic).at(0);
    const CountingFile first(bytes);
    const CountingFile second(bytes);
    EXPECT_EQ(Must(DescribeFile(first, "", {{container}}, schemas)).traits.schema.get(),
              Must(DescribeFile(CountingFile(bytes), "", {{container}}, schemas)).traits.schema.get());
    Must(DescribeFile(second, "", {{container}}, schemas));
    EXPECT_EQ(second.reads, 1) << magic;
  }
}

TEST(DescribeFile, CallsEveryTruncationCorrupt) {
  for (const auto& [magic, container] : {std::pair("PAR1", Container::kParquet), std::pair("ORC", Container::kOrc)}) {
    SchemaCache schemas;
    const std::string bytes = FilesStartingWith(magic).at(0);
    for (std::size_t size = 4; size < bytes.size(); ++size) {
      const FileFacts facts = Must(DescribeFile(CountingFile(bytes.substr(0, size)), "", {{container}}, schemas));
      EXPECT_EQ(facts.traits.condition, Condition::kCorrupt) << magic << " cut to " << size;
    }
  }
}

}  // namespace
}  // namespace hivemend
