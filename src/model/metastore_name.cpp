#include "model/metastore_name.h"

#include <algorithm>

namespace hivemend {

MetastoreName MetastoreName::From(const Json& json) {
  return {json["route"].AsString(), json["name"].AsString(), json["addresses"].AsStrings()};
}

Json MetastoreName::ToJson() const {
  return Json::Object{{"route", back_end}, {"name", name}, {"addresses", addresses}};
}

bool MetastoreName::IsSameAs(const MetastoreName& other) const {
  return back_end == other.back_end && std::ranges::find_first_of(addresses, other.addresses) != addresses.end();
}

}  // namespace hivemend
