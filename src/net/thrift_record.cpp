#include "net/thrift_record.h"

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/protocol/TProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <algorithm>
#include <array>
#include <bit>

namespace hivemend {

// NOLINTNEXTLINE(google-build-using-namespace)
using namespace apache::thrift::protocol;

namespace {

template <typename Value, typename Read>
std::uint32_t ReadNumber(TProtocol& protocol, Read read, std::int64_t& number) {
  Value value{};
  const std::uint32_t size = (protocol.*read)(value);
  if constexpr (std::is_same_v<Value, double>) {
    number = std::bit_cast<std::int64_t>(value);
  } else {
    number = value;  // NOLINT(bugprone-signed-char-misuse): Thrift's byte is signed.
  }
  return size;
}

}  // namespace

Record Record::OfNoFields() {
  Record record;
  record.type_ = T_STRUCT;
  return record;
}

Record Record::OfInt32(std::int64_t number) {
  Record record = OfInt64(number);
  record.type_ = T_I32;
  return record;
}

Record Record::OfInt64(std::int64_t number) {
  Record record;
  record.type_ = T_I64;
  record.number_ = number;
  return record;
}

Record Record::OfText(std::string text) {
  Record record;
  record.type_ = T_STRING;
  record.text_ = std::move(text);
  return record;
}

Record Record::OfTexts(const Strings& texts) {
  Record list = OfStructs({});
  list.item_type_ = T_STRING;
  for (const std::string& text : texts) list.items_.push_back(OfText(text));
  return list;
}

Record Record::OfTextMap(const TextsByKey& entries) {
  Record map;
  map.type_ = T_MAP;
  map.key_type_ = map.item_type_ = T_STRING;
  for (const auto& [key, value] : entries) map.items_.append_range(std::array{OfText(key), OfText(value)});
  return map;
}

Record Record::OfStructs(std::vector<Record> structs) {
  Record list;
  list.type_ = T_LIST;
  list.item_type_ = T_STRUCT;
  list.items_ = std::move(structs);
  return list;
}

Result<Record> Record::FromHex(std::string_view digits) {
  const std::string bytes = DecodeHex(digits);
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  try {
    buffer->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<std::uint32_t>(bytes.size()));
    TBinaryProtocol protocol(buffer);
    Record record;
    record.read(&protocol);
    return record;
  } catch (const apache::thrift::TException& error) {
    return Invalid("a stored Thrift object is damaged: {}", error.what());
  }
}

Result<Record> Record::TakeCompact(std::string_view& bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  // The buffer only observes the bytes.
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>(
      reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.begin())), size);
  try {
    TCompactProtocol protocol(buffer, static_cast<std::int32_t>(size), static_cast<std::int32_t>(size));
    Record record;
    record.read(&protocol);
    bytes.remove_prefix(size - buffer->available_read());
    return record;
  } catch (const apache::thrift::TException& error) {
    return Invalid("a Thrift structure in it is damaged: {}", error.what());
  }
}

std::string Record::Compact() const {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  TCompactProtocol protocol(buffer);
  write(&protocol);
  return buffer->getBufferAsString();
}

std::string Record::Hex() const {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  TBinaryProtocol protocol(buffer);
  write(&protocol);
  return EncodeHex(buffer->getBufferAsString());
}

Record& Record::Set(std::int16_t field, Record value) {
  type_ = T_STRUCT;
  value.field_ = field;
  const auto found = std::ranges::find(items_, field, &Record::field_);
  (found == items_.end() ? items_.emplace_back() : *found) = std::move(value);
  return *this;
}

Record& Record::Unset(std::int16_t field) {
  std::erase_if(items_, [&](const Record& each) { return each.field_ == field; });
  return *this;
}

std::vector<Record> Record::TakeItems(std::int16_t field) {
  const auto found = std::ranges::find(items_, field, &Record::field_);
  return found == items_.end() ? std::vector<Record>() : std::exchange(found->items_, {});
}

Record::TextsByKey Record::TextMap() const {
  TextsByKey entries;
  for (std::size_t i = 0; i + 1 < items_.size(); i += 2) entries.emplace(items_[i].Text(), items_[i + 1].Text());
  return entries;
}

Strings Record::Texts() const {
  Strings texts;
  for (const Record& item : items_) texts.push_back(item.Text());
  return texts;
}

const Record& Record::operator[](std::int16_t field) const {
  static const Record unset;
  const auto found = std::ranges::find(items_, field, &Record::field_);
  return type_ != T_STRUCT || found == items_.end() ? unset : *found;
}

bool Record::IsText() const { return type_ == T_STRING; }

double Record::Real() const {
  return type_ == T_DOUBLE ? std::bit_cast<double>(number_) : static_cast<double>(number_);
}

std::uint32_t Record::read(Protocol* protocol) {
  *this = {};
  return ReadValue(*protocol, T_STRUCT);
}

std::uint32_t Record::ReadValue(Protocol& protocol, int type) {
  type_ = static_cast<std::uint8_t>(type);
  switch (type) {
    case T_BOOL: return ReadNumber<bool, std::uint32_t (TProtocol::*)(bool&)>(protocol, &TProtocol::readBool, number_);
    case T_BYTE: return ReadNumber<std::int8_t>(protocol, &TProtocol::readByte, number_);
    case T_I16: return ReadNumber<std::int16_t>(protocol, &TProtocol::readI16, number_);
    case T_I32: return ReadNumber<std::int32_t>(protocol, &TProtocol::readI32, number_);
    case T_I64: return protocol.readI64(number_);
    case T_DOUBLE: return ReadNumber<double>(protocol, &TProtocol::readDouble, number_);
    case T_STRING: return protocol.readBinary(text_);
    case T_STRUCT: return ReadFields(protocol);
    case T_MAP:
    case T_SET:
    case T_LIST: return ReadContainer(protocol);
    default: throw TProtocolException(TProtocolException::INVALID_DATA, "a field has an unknown type");
  }
}

std::uint32_t Record::ReadFields(Protocol& protocol) {
  const TInputRecursionTracker depth(protocol);
  std::string name;
  std::uint32_t size = protocol.readStructBegin(name);
  while (true) {
    TType type = T_STOP;
    std::int16_t field = 0;
    size += protocol.readFieldBegin(name, type, field);
    if (type == T_STOP) return size + protocol.readStructEnd();
    items_.emplace_back().field_ = field;
    size += items_.back().ReadValue(protocol, type);
    size += protocol.readFieldEnd();
  }
}

std::uint32_t Record::ReadContainer(Protocol& protocol) {
  const TInputRecursionTracker depth(protocol);
  TType key = T_STOP;
  TType item = T_STOP;
  std::uint32_t count = 0;
  std::uint32_t size = type_ == T_MAP   ? protocol.readMapBegin(key, item, count)
                       : type_ == T_SET ? protocol.readSetBegin(item, count)
                                        : protocol.readListBegin(item, count);
  key_type_ = key;
  item_type_ = item;
  for (; count > 0; --count) {
    if (type_ == T_MAP) size += items_.emplace_back().ReadValue(protocol, key);
    size += items_.emplace_back().ReadValue(protocol, item);
  }
  return size + (type_ == T_MAP   ? protocol.readMapEnd()
                 : type_ == T_SET ? protocol.readSetEnd()
                                  : protocol.readListEnd());
}

std::uint32_t Record::write(Protocol* protocol) const {
  std::uint32_t size = protocol->writeStructBegin("");
  for (const Record& field : items_) {
    size += protocol->writeFieldBegin("", static_cast<TType>(field.type_), field.field_);
    size += field.WriteValue(*protocol);
    size += protocol->writeFieldEnd();
  }
  size += protocol->writeFieldStop();
  return size + protocol->writeStructEnd();
}

std::uint32_t Record::WriteValue(Protocol& protocol) const {
  switch (type_) {
    case T_BOOL: return protocol.writeBool(number_ != 0);
    case T_BYTE: return protocol.writeByte(static_cast<std::int8_t>(number_));
    case T_I16: return protocol.writeI16(static_cast<std::int16_t>(number_));
    case T_I32: return protocol.writeI32(static_cast<std::int32_t>(number_));
    case T_I64: return protocol.writeI64(number_);
    case T_DOUBLE: return protocol.writeDouble(Real());
    case T_STRING: return protocol.writeBinary(text_);
    case T_STRUCT: return write(&protocol);
    default: return WriteItems(protocol);
  }
}

std::uint32_t Record::WriteItems(Protocol& protocol) const {
  const auto count = static_cast<std::uint32_t>(items_.size());
  const auto item = static_cast<TType>(item_type_);
  std::uint32_t size = type_ == T_MAP   ? protocol.writeMapBegin(static_cast<TType>(key_type_), item, count / 2)
                       : type_ == T_SET ? protocol.writeSetBegin(item, count)
                                        : protocol.writeListBegin(item, count);
  for (const Record& each : items_) size += each.WriteValue(protocol);
  return size + (type_ == T_MAP   ? protocol.writeMapEnd()
                 : type_ == T_SET ? protocol.writeSetEnd()
                                  : protocol.writeListEnd());
}

}  // namespace hivemend
