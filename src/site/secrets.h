#pragma once

#include "base/result.h"
#include "site/settings.h"

namespace hivemend {

/// The first of the keys that has a value, in the site's credential stores or else in its files, as Hadoop looks for a
/// password. A store is often for its service alone, so one that this user cannot read is passed over, and told in
/// `unread`. `more_stores` are settings that name stores to look in first.
Result<std::optional<Setting>> FindSecret(const Settings& site, const Strings& keys, const Strings& more_stores = {},
                                          std::string* unread = nullptr);

}  // namespace hivemend
