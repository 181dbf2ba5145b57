#include "storage/remote_stores.h"

namespace hivemend {

Result<std::shared_ptr<RemoteStores>> RemoteStores::Create(const Access& access) {
  auto stores = std::make_shared<RemoteStores>();
  for (const StoreTypeMaker make : StoreTypes()) {
    HM_ASSIGN(stores->types_.emplace_back(), make(access));
  }
  return stores;
}

Status RemoteStores::Allow(const Location& target) {
  for (const std::unique_ptr<StoreType>& type : types_) HM_TRY(type->Allow(target));
  return {};
}

Result<const StoreReader*> RemoteStores::Find(const Location& location, std::string& advice) {
  for (const std::unique_ptr<StoreType>& type : types_) {
    const std::optional<std::string> name = type->FileSystemOf(location);
    if (!name) continue;
    const std::scoped_lock lock(mutex_);
    const auto [found, is_new] = stores_.try_emplace(*name);
    Slot& slot = found->second;
    if (is_new) slot.store = type->Open(location, slot.advice);
    advice = slot.advice;
    if (!slot.store) return Fail(ErrorKind::kUnreadable, "{}", slot.store.error().message);
    return slot.store->get();
  }
  return nullptr;
}

}  // namespace hivemend
