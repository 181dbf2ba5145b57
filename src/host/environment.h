#pragma once

#include <string>

namespace hivemend {

/// An environment variable, or empty.
std::string Environment(const std::string& name);

/// The name that Hadoop knows this user by when there is no Kerberos.
std::string HadoopUserName();
/// "user@host", for records of who did what.
std::string WhoAndWhere();
/// Empty when the user has none.
std::string HomeDirectory();

}  // namespace hivemend
