#pragma once

#include <map>

#include "catalog/catalog_writer.h"

namespace hivemend {

/// Lets a table that is being renamed be read and written by its first name throughout. Its state gains the field
/// `name`, and `namesake` while another table has its other name.
class RenamingWriter : public CatalogWriter {
 public:
  struct Rename {
    std::string to;
    std::string created;  ///< Tells the table from one that has taken its other name.
  };

  /// Without a writer it can only read.
  RenamingWriter(StateReader& reader, CatalogWriter* writer, std::map<std::string, Rename> renames)
      : reader_(reader), writer_(writer), renames_(std::move(renames)) {}

  Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) override;
  Result<Strings> PartitionNames(const std::string& table) override;
  Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items, const Extent& extent) override;
  Status Write(std::span<const Transition> transitions, const Options& options) override;
  Result<State> ReadDatabase(const std::string& name) override { return reader_.ReadDatabase(name); }
  Status WriteDatabase(const std::string& name, const Transition& change) override {
    return writer_->WriteDatabase(name, change);
  }
  bool IsTransactional() const override { return writer_ == nullptr || writer_->IsTransactional(); }
  std::size_t ItemsToACall() const override { return writer_ == nullptr ? 1 : writer_->ItemsToACall(); }

 private:
  /// The two fields, as they are now; none for a table that keeps its name.
  Result<State> Naming(const std::string& table);
  Result<std::vector<State>> Fetch(const std::string& table, const Strings& items, const Extent& extent, bool to_write);

  StateReader& reader_;
  CatalogWriter* writer_;
  std::map<std::string, Rename> renames_;
};

}  // namespace hivemend
