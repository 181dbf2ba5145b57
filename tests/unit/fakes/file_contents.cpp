#include "file_contents.h"

#include <arrow/io/memory.h>
#include <parquet/stream_writer.h>

#include "../helpers.h"

namespace hivemend {

std::string TextFile(const TextRows& rows) {
  std::string text;
  for (const Strings& row : rows) text += Join(row, "\x01") + "\n";
  return text;
}

std::string ParquetFile(const std::string& columns, const TextRows& rows) {
  namespace schema = parquet::schema;
  const Fields fields = Columns(columns);
  schema::NodeVector nodes;
  for (const Field& field : fields) {
    const bool is_text = field.type.IsText();
    nodes.push_back(schema::PrimitiveNode::Make(
        field.name, parquet::Repetition::OPTIONAL, is_text ? parquet::Type::BYTE_ARRAY : parquet::Type::INT64,
        is_text ? parquet::ConvertedType::UTF8 : parquet::ConvertedType::INT_64));
  }
  const auto root = std::static_pointer_cast<schema::GroupNode>(
      schema::GroupNode::Make("hive_schema", parquet::Repetition::REQUIRED, nodes));
  const auto sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
  {
    parquet::StreamWriter writer(parquet::ParquetFileWriter::Open(sink, root));
    for (const Strings& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i)
        fields[i].type.IsText() ? writer << row[i] : writer << std::int64_t{std::stoll(row[i])};
      writer << parquet::EndRow;
    }
  }
  return sink->Finish().ValueOrDie()->ToString();
}

}  // namespace hivemend
