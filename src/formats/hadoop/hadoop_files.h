#pragma once

#include "formats/row_sink.h"
#include "model/file_facts.h"
#include "storage/store.h"

namespace hivemend {

/// What a SequenceFile or RCFile says of itself.
struct HadoopHeader {
  Container container = Container::kSequence;
  Codec codec = Codec::kNone;
  bool block_compressed = false;
  bool text_values = false;
  bool has_records = false;
  std::size_t columns = 0;  ///< Of an RCFile.
};

Result<HadoopHeader> ReadHadoopHeader(const InputFile& file);
/// The values of a SequenceFile, which are lines to Hive. It ignores the keys.
Status ReadSequenceRecords(const InputFile& file, const RecordSink& sink);
/// The rows of an RCFile, each cell as BufferedBytes.
Status ReadRcFileRows(const InputFile& file, const RowSink& sink);

}  // namespace hivemend
