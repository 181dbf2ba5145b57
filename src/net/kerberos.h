#pragma once

#include <string>

#include "base/result.h"

namespace hivemend {

/// Makes the whole process log in from a keytab, into a ticket cache of its own. With no principal it takes the
/// keytab's first. No KDC is asked until a server wants Kerberos. Call it before any thread starts.
Status UseKeytab(const std::string& keytab, const std::string& principal);

/// Call before authenticating. With a keytab it logs in anew once half of the ticket's life has passed. Without one
/// it checks the user's own ticket cache, which is theirs to renew.
Status RefreshKerberosLogin();

}  // namespace hivemend
