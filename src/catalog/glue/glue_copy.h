#pragma once

#include "catalog/back_end.h"

namespace hivemend {

Result<MetastoreCopy> CopyFromGlue(const MetastoreSource& source, const Access& access, const CopyScope& scope);

}  // namespace hivemend
