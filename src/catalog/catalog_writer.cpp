#include "catalog/catalog_writer.h"

#include "base/batches.h"
#include "catalog/back_end.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<CatalogWriter>> OpenWriter(const MetastoreSource& source, const Access& access, bool writes) {
  Result<std::unique_ptr<CatalogWriter>> writer = source.back_end->open_writer(source, access, writes);
  if (!writer) return Within("cannot use the metastore " + source.Described(), writer.error());
  return writer;
}

}  // namespace

Result<State> StateReader::ReadTable(const std::string& table) {
  HM_ASSIGN(std::vector<State> states, Read(table, {""}, {}));
  return std::move(states[0]);
}

Status DropItems(CatalogWriter& catalog, const std::string& table, const Strings& items) {
  constexpr std::size_t kDroppedAtOnce = 100;
  for (const Strings& batch : InBatchesOf(items, kDroppedAtOnce)) {
    HM_ASSIGN(const std::vector<State> states, catalog.ReadToWrite(table, batch, {}));
    std::vector<Transition> drops;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!states[i].empty()) drops.push_back({batch[i], states[i], {}});
    }
    HM_TRY(catalog.Write(drops, {}));
  }
  return {};
}

Result<std::unique_ptr<StateReader>> OpenStateReader(const MetastoreSource& source, const Access& access) {
  return OpenWriter(source, access, false);
}

Result<std::unique_ptr<CatalogWriter>> OpenCatalogWriter(const MetastoreSource& source, const Access& access) {
  return OpenWriter(source, access, true);
}

}  // namespace hivemend
