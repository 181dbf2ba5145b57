#pragma once

#include <orc/Writer.hh>

#include "formats/orc/library.h"
#include "formats/orc/stripes.h"
#include "storage/new_file.h"

namespace hivemend {

/// Those by which the library writes streams that can stand under this file's postscript.
orc::WriterOptions OptionsLike(const OrcTail& model);

/// Whether the library would write each of the file's values as it is stored, with statistics that its readers
/// understand.
bool SurvivesEncoding(orc::Reader& reader, const OrcTail& tail, const std::string& zone);

/// A hash of the values of each column, by id, wherever batches, stripes and files end.
using OrcDigest = std::vector<std::uint64_t>;

/// Adds every row to the digest, and to the writer if there is one. Timestamps are taken as in the zone that wrote
/// them.
void PassRows(orc::Reader& reader, const std::string& zone, orc::Writer* writer, OrcDigest& digest);

/// Writes the rows of files that are alike into large stripes, in a file of its own. It throws what the library throws.
class StripeEncoder : private orc::OutputStream {
 public:
  StripeEncoder(const orc::Type& type, const OrcTail& model, const std::string& zone, Spool spool);

  orc::Writer& writer() { return *writer_; }
  const InputFile& Finish();

 private:
  std::uint64_t getLength() const override { return file_.Size(); }
  std::uint64_t getNaturalWriteSize() const override { return 128 << 10; }
  void write(const void* bytes, std::size_t size) override;
  const std::string& getName() const override { return name_; }
  void close() override {}
  void flush() override {}

  std::string name_ = "the merged file";
  NewFile file_;
  std::unique_ptr<orc::Type> type_;
  std::unique_ptr<orc::Writer> writer_;
};

}  // namespace hivemend
