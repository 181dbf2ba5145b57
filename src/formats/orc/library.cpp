#include "formats/orc/library.h"

#include <algorithm>
#include <array>
#include <orc/OrcFile.hh>
#include <sstream>

#include "formats/library_failure.h"
#include "formats/orc/footer_walk.h"

namespace hivemend {
namespace {

class OrcInput : public orc::InputStream {
 public:
  OrcInput(const InputFile& file, std::optional<Error>& failure) : file_(file), failure_(failure) {}

  std::uint64_t getLength() const override { return file_.Size(); }
  std::uint64_t getNaturalReadSize() const override { return 128 << 10; }
  const std::string& getName() const override { return name_; }
  void read(void* buffer, std::uint64_t length, std::uint64_t offset) override {
    if (offset > file_.Size() || length > file_.Size() - offset) throw orc::ParseError("it points past its own end");
    if (const Status status = file_.ReadInto(offset, length, static_cast<char*>(buffer)); !status) {
      failure_ = status.error();
      throw orc::ParseError(status.error().message);
    }
  }

 private:
  const InputFile& file_;
  std::optional<Error>& failure_;
  std::string name_ = "the file";
};

class BoundedPool : public orc::MemoryPool {
 public:
  char* malloc(std::uint64_t size) override {
    if (size > kMaxLibraryBuffer) throw orc::ParseError(std::string(kBufferIsTooLarge));
    char* buffer = orc::getDefaultPool()->malloc(size);
    if (buffer == nullptr && size > 0) throw std::bad_alloc();
    return buffer;
  }
  void free(char* buffer) override { orc::getDefaultPool()->free(buffer); }
};

Type OwnType(const orc::Type& type) {
  constexpr std::array kKinds{Kind::kBoolean, Kind::kTinyint, Kind::kSmallint, Kind::kInt,           Kind::kBigint,
                              Kind::kFloat,   Kind::kDouble,  Kind::kString,   Kind::kBinary,        Kind::kTimestamp,
                              Kind::kArray,   Kind::kMap,     Kind::kStruct,   Kind::kUnion,         Kind::kDecimal,
                              Kind::kDate,    Kind::kVarchar, Kind::kChar,     Kind::kTimestampLocal};
  const auto index = static_cast<std::size_t>(type.getKind());
  const Kind kind = index < kKinds.size() ? kKinds.at(index) : Kind::kBinary;
  if (kind == Kind::kVarchar || kind == Kind::kChar) return Type::Of(kind, static_cast<int>(type.getMaximumLength()));
  if (kind != Kind::kDecimal) return Type::Of(kind);
  const std::uint64_t precision = type.getPrecision();
  if (precision == 0) return Type::Of(kind, Decimal::kMaxDigits, 6);  // Hive 0.11 declared none; this is how it reads.
  if (precision > Decimal::kMaxDigits || type.getScale() > Decimal::kMaxDigits)
    throw orc::ParseError("a decimal is too wide");
  return Type::Of(kind, static_cast<int>(precision), static_cast<int>(type.getScale()));
}

Type Convert(const orc::Type& source, const std::string& path, std::size_t column,
             std::vector<CachedSchema::Part>& parts) {
  Type type = OwnType(source);
  parts.push_back({column, path, type});
  const bool is_root = parts.size() == 1;
  for (std::uint64_t i = 0; i < source.getSubtypeCount(); ++i) {
    std::string name = type.kind == Kind::kStruct ? source.getFieldName(i) : std::to_string(i);
    if (type.kind == Kind::kArray) name = "element";
    if (type.kind == Kind::kMap) name = i == 0 ? "key" : "value";
    const std::size_t child_column = is_root && type.kind == Kind::kStruct ? i : column;
    type.children.push_back(
        {name, Convert(*source.getSubtype(i), ChildPath(path, type.kind, name), child_column, parts)});
  }
  return type;
}

bool IsGeneratedName(const Field& field) { return field.name.starts_with("_col") && AllDigits(field.name.substr(4)); }

}  // namespace

Status WithOrcReader(const InputFile& file, const std::function<Status(orc::Reader&)>& use) {
  HM_TRY(VetOrcFooter(file));
  std::optional<Error> failure;
  std::ostringstream warnings;
  BoundedPool pool;
  try {
    const orc::ReaderOptions options = orc::ReaderOptions().setErrorStream(warnings).setMemoryPool(pool);
    return use(*orc::createReader(std::make_unique<OrcInput>(file, failure), options));
  } catch (const std::exception& error) {
    if (failure) return std::unexpected(*failure);
    const std::string_view message = error.what();
    const bool lacking = dynamic_cast<const orc::NotImplementedYet*>(&error) != nullptr || message.contains("zone");
    return LibraryFailure("it", error, lacking ? ErrorKind::kUnsupported : ErrorKind::kInvalid);
  }
}

CachedSchema ConvertOrcSchema(const orc::Type& root) {
  CachedSchema converted;
  Type type = Convert(root, "", 0, converted.parts);
  if (type.kind != Kind::kStruct) type = Type::StructOf({{"_col0", type}});
  FileSchema schema{.columns = std::move(type.children)};
  schema.named = !std::ranges::all_of(schema.columns, IsGeneratedName);
  converted.schema = std::make_shared<FileSchema>(std::move(schema));
  return converted;
}

Decimal ToDecimal(const orc::Int128& unscaled, int scale) {
  return {(Int128{unscaled.getHighBits()} << 64) | unscaled.getLowBits(), std::clamp(scale, 0, Decimal::kMaxDigits)};
}

}  // namespace hivemend
