#pragma once

#include "base/module.h"
#include "catalog/thrift/thrift_copy.h"
#include "catalog/thrift/thrift_events.h"
#include "catalog/thrift/thrift_limits.h"
#include "catalog/thrift/thrift_writer.h"

namespace hivemend {

struct ThriftModule {
  static constexpr std::string_view kName = "thrift";
  decltype(CopyFromThrift)& copy;
  decltype(OpenThriftWriter)& open_writer;
  decltype(ReadThriftLimits)& read_write_limits;
  decltype(OpenThriftEvents)& open_events;
};

}  // namespace hivemend
