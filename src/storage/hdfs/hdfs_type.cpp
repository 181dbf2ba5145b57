#include <algorithm>

#include "storage/hdfs/webhdfs_store.h"
#include "storage/store_type.h"

namespace hivemend {

namespace {

class HdfsType : public StoreType {
 public:
  HdfsType(Access access, std::vector<HdfsSite> sites) : access_(std::move(access)), sites_(std::move(sites)) {}

  Status Allow(const Location& target) override {
    const bool tls = target.scheme == "swebhdfs";
    if ((!tls && target.scheme != "webhdfs") || SiteOf(target) != nullptr) return {};
    HM_ASSIGN(Endpoints servers, ParseEndpoints(target.authority, tls ? 9871 : 9870));
    sites_.push_back({target.FileSystem(), {}, std::move(servers), tls, "--map"});
    return {};
  }

  std::optional<std::string> FileSystemOf(const Location& location) const override {
    if (const HdfsSite* site = SiteOf(location)) return site->name;
    return location.scheme == "hdfs" || location.scheme == "viewfs" ? std::optional(location.FileSystem())
                                                                    : std::nullopt;
  }

  Result<std::unique_ptr<StoreReader>> Open(const Location& location, std::string& advice) override {
    if (const HdfsSite* site = SiteOf(location)) return MakeWebHdfsStore(*site, access_);
    advice = location.scheme == "viewfs"
                 ? "give a --conf-dir whose core-site.xml mounts it"
                 : "--map it to webhdfs://HOST:PORT, or give a --conf-dir whose hdfs-site.xml has it";
    return nullptr;
  }

 private:
  const HdfsSite* SiteOf(const Location& location) const {
    const auto found = std::ranges::find_if(sites_, [name = location.FileSystem()](const HdfsSite& site) {
      return site.name == name || Contains(site.aliases, name);
    });
    return found == sites_.end() ? nullptr : &*found;
  }

  Access access_;
  std::vector<HdfsSite> sites_;
};

}  // namespace

Result<std::unique_ptr<StoreType>> MakeHdfsType(const Access& access) {
  HM_ASSIGN(std::vector<HdfsSite> sites, ConfiguredHdfsSites(access.site));
  return std::make_unique<HdfsType>(access, std::move(sites));
}

}  // namespace hivemend
