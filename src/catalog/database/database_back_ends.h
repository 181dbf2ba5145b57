#pragma once

#include "catalog/back_end.h"

namespace hivemend {

extern const BackEnd kMySqlBackEnd;
extern const BackEnd kPostgreSqlBackEnd;

}  // namespace hivemend
