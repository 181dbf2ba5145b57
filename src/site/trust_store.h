#pragma once

#include <string>

#include "site/access.h"

namespace hivemend {

/// A PEM file of the authorities to trust, as every client library wants them. It comes from `--ca-file`, else from
/// the trust store that one of `path_keys` names, else from the system; empty if the system has none.
/// PEM, JKS and PKCS#12 are read.
Result<std::string> TrustedAuthorities(const Access& access, const Strings& path_keys = {},
                                       const Strings& password_keys = {});

}  // namespace hivemend
