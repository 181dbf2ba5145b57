#include "catalog/back_end.h"

#include <algorithm>

namespace hivemend {

// Each is defined in its own folder. On EMR the site names a Thrift server even where Glue is in use.
#define HM_EACH_BACK_END(X) X(kGlueBackEnd) X(kThriftBackEnd) X(kMySqlBackEnd) X(kPostgreSqlBackEnd) X(kFileBackEnd)

#define HM_DECLARE_BACK_END(name) extern const BackEnd name;
HM_EACH_BACK_END(HM_DECLARE_BACK_END)

std::vector<const BackEnd*>& BackEnds() {
#define HM_ADDRESS_OF_BACK_END(name) &(name),
  static std::vector<const BackEnd*> back_ends{HM_EACH_BACK_END(HM_ADDRESS_OF_BACK_END)};
  return back_ends;
}

const BackEnd* BackEndOf(const MetastoreName& metastore) {
  const auto found = std::ranges::find(BackEnds(), metastore.back_end, &BackEnd::name);
  return found == BackEnds().end() ? nullptr : *found;
}

CatalogCapabilities CapabilitiesOf(const MetastoreName& metastore) {
  const BackEnd* back_end = BackEndOf(metastore);
  return back_end == nullptr ? CatalogCapabilities() : back_end->capabilities;
}

Result<std::optional<Setting>> NotInSite(const Settings& /*site*/) { return std::nullopt; }

Result<WriteLimits> NoWriteLimits(const MetastoreSource& /*source*/, const Access& /*access*/) { return WriteLimits(); }

Result<std::unique_ptr<EventLog>> NoEvents(const MetastoreSource& /*source*/, const Access& /*access*/) {
  return nullptr;
}

}  // namespace hivemend
