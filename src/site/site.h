#pragma once

#include "site/access.h"
#include "site/site_files.h"

namespace hivemend {

/// What the user says of the site, beside its own files.
struct SiteOptions {
  bool reads_files = true;  ///< Otherwise the site is only what is said here.
  Strings conf_directories;
  std::vector<Setting> settings;  ///< They override the files.
  std::string keytab;
  std::string principal;
  std::string ca_file;
  std::string password_file;
  RequestPolicy policy;
};

/// The site's files with the user's own settings over them, and the credentials.
struct Site {
  SiteFiles files;
  Access access;

  static Result<Site> Load(const SiteOptions& options);
};

}  // namespace hivemend
