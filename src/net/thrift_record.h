#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace apache::thrift::protocol {
class TProtocol;
}

namespace hivemend {

/// A Thrift value of any type, a struct unless it is part of one. It writes back exactly what it read.
/// Asking for a field or a type that is not there gives an empty value.
class Record {
 public:
  using Protocol = apache::thrift::protocol::TProtocol;
  using TextsByKey = std::map<std::string, std::string, std::less<>>;

  static Record OfNoFields();
  static Record OfInt32(std::int64_t number);
  static Record OfInt64(std::int64_t number);
  static Record OfText(std::string text);
  static Record OfTexts(const Strings& texts);
  static Record OfTextMap(const TextsByKey& entries);
  static Record OfStructs(std::vector<Record> structs);
  /// The reverse of Hex.
  static Result<Record> FromHex(std::string_view digits);

  /// Takes a struct in the compact protocol from the front of `bytes`.
  static Result<Record> TakeCompact(std::string_view& bytes);

  std::string Compact() const;
  /// A struct in the binary protocol, as text.
  std::string Hex() const;
  /// Adds or replaces a struct's field.
  Record& Set(std::int16_t field, Record value);
  Record& Unset(std::int16_t field);
  /// Replaces one of Items().
  Record& SetItem(std::size_t index, Record value) {
    items_.at(index) = std::move(value);
    return *this;
  }
  /// Moves the elements out of a field that is a list, to be edited and set again.
  std::vector<Record> TakeItems(std::int16_t field);
  TextsByKey TextMap() const;
  Strings Texts() const;

  const Record& operator[](std::int16_t field) const;
  bool IsSet() const { return type_ != 0; }
  bool IsText() const;
  const std::string& Text() const { return text_; }
  /// An integer of any width, or a bool.
  std::int64_t Integer() const { return number_; }
  double Real() const;
  /// The elements of a list or set. A map's keys and values take turns.
  const std::vector<Record>& Items() const { return items_; }

  // Generated code calls these, by these names.
  std::uint32_t read(Protocol* protocol);
  std::uint32_t write(Protocol* protocol) const;
  friend std::ostream& operator<<(std::ostream& out, const Record& /*record*/) { return out; }

 private:
  std::uint32_t ReadValue(Protocol& protocol, int type);
  std::uint32_t ReadFields(Protocol& protocol);
  std::uint32_t ReadContainer(Protocol& protocol);
  std::uint32_t WriteValue(Protocol& protocol) const;
  std::uint32_t WriteItems(Protocol& protocol) const;

  std::int16_t field_ = 0;
  std::uint8_t type_ = 0;
  std::uint8_t key_type_ = 0;
  std::uint8_t item_type_ = 0;
  std::int64_t number_ = 0;  ///< A double's bits too.
  std::string text_;
  std::vector<Record> items_;
};

}  // namespace hivemend
