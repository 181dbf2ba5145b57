#pragma once

#include <string_view>

#include "base/codec.h"
#include "formats/row_sink.h"
#include "storage/store.h"

namespace hivemend {

/// The codec that Hadoop picks for a text file, which it does by the name alone.
Codec CodecBySuffix(std::string_view name);
/// The codec that a file's first bytes reveal, for those that have a magic number.
Codec CodecByMagic(std::string_view head);

/// The lines of a text file. As in Hadoop, a line ends in LF, CRLF or CR, and a leading UTF-8 mark is dropped.
Status ReadLines(const InputFile& file, Codec codec, const RecordSink& sink);

}  // namespace hivemend
