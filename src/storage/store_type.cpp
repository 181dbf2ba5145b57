#include "storage/store_type.h"

namespace hivemend {

// Each is defined in its own folder.
#define HM_EACH_STORE_TYPE(X) X(MakeHdfsType) X(MakeS3Type) X(MakeGcsType) X(MakeAzureType)

#define HM_DECLARE_STORE_TYPE(name) Result<std::unique_ptr<StoreType>> name(const Access& access);
HM_EACH_STORE_TYPE(HM_DECLARE_STORE_TYPE)

std::vector<StoreTypeMaker>& StoreTypes() {
#define HM_LIST_STORE_TYPE(name) name,
  static std::vector<StoreTypeMaker> types{HM_EACH_STORE_TYPE(HM_LIST_STORE_TYPE)};
  return types;
}

}  // namespace hivemend
