#include "formats/parquet/group_encoder.h"

namespace hivemend {

// In the first version of the format, and with no dictionary for decimals, which old readers lack.
GroupEncoder::GroupEncoder(parquet::RowGroupReader& first) {
  const parquet::SchemaDescriptor& schema = *first.metadata()->schema();
  parquet::WriterProperties::Builder properties;
  properties.version(parquet::ParquetVersion::PARQUET_1_0)->enable_write_page_index();

  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
    const parquet::ColumnDescriptor& column = *schema.Column(leaf);
    properties.compression(column.path(), first.metadata()->ColumnChunk(leaf)->compression());
    if (column.logical_type()->is_decimal() || column.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY)
      properties.disable_dictionary(column.path());
  }
  file_ = parquet::ParquetFileWriter::Open(
      sink_, std::static_pointer_cast<parquet::schema::GroupNode>(schema.schema_root()), properties.build());
  group_ = file_->AppendBufferedRowGroup();
  digests.resize(static_cast<std::size_t>(schema.num_columns()));
}

void GroupEncoder::Add(parquet::RowGroupReader& group) {
  if (!group.metadata()->schema()->Equals(*file_->schema()))
    throw parquet::ParquetException("it has another schema than the others");
  for (int leaf = 0; ValueDigest& digest : digests) {
    PassChunk(group, leaf, group_->column(leaf), digest);
    ++leaf;
  }
}

std::uint64_t GroupEncoder::Size() const {
  return static_cast<std::uint64_t>(group_->total_compressed_bytes() + group_->total_compressed_bytes_written());
}

std::shared_ptr<arrow::Buffer> GroupEncoder::Finish() {
  file_->Close();
  return sink_->Finish().ValueOrDie();
}

}  // namespace hivemend
