#pragma once

#include "base/access.h"
#include "cli/arguments.h"
#include "cli/site_files.h"

namespace hivemend {

/// The site's files with the user's own settings over them, and the credentials.
struct Site {
  SiteFiles files;
  Access access;

  static Result<Site> Load(const Arguments& arguments);
};

}  // namespace hivemend
