#include "catalog/thrift/module.h"

namespace hivemend {

HM_EXPORT(ThriftModule, thrift){CopyFromThrift, OpenThriftWriter, ReadThriftLimits, OpenThriftEvents};

}  // namespace hivemend
