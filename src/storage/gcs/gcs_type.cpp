#include "host/local_file.h"
#include "storage/gcs/gcs_client.h"
#include "storage/objects/object_store.h"
#include "storage/store_type.h"

namespace hivemend {
namespace {

/// Older connectors have the second prefix.
std::optional<Setting> GcsAuthSetting(const Settings& site, const std::string& key) {
  return site.Find({"fs.gs.auth." + key, "google.cloud.auth." + key});
}

class GcsType : public StoreType {
 public:
  explicit GcsType(Access access) : access_(std::move(access)), gate_(std::make_shared<RequestGate>(access_.policy)) {}

  std::optional<std::string> FileSystemOf(const Location& location) const override {
    return location.scheme == "gs" ? std::optional(location.FileSystem()) : std::nullopt;
  }

  Result<std::unique_ptr<StoreReader>> Open(const Location& location, std::string& advice) override {
    HM_ASSIGN(std::optional<GcsSite> site, ConfiguredLogin());
    if (!site || location.authority.empty()) {
      advice =
          "set fs.gs.auth.type or fs.gs.auth.service.account.json.keyfile in core-site.xml, or "
          "GOOGLE_APPLICATION_CREDENTIALS";
      return nullptr;
    }
    site->bucket = location.authority;
    site->root_url = access_.site.Value({"fs.gs.storage.root.url"});
    site->impersonated = GcsAuthSetting(access_.site, "impersonation.service.account").value_or(Setting()).value;
    HM_ASSIGN(std::unique_ptr<BucketClient> client, Module<GcsModule>().client(*site, gate_));
    return MakeObjectStore(location.FileSystem(), std::move(client));
  }

 private:
  /// Google's own search ends at the cloud's metadata address, so it is made only where something asks for it.
  Result<std::optional<GcsSite>> ConfiguredLogin() const {
    const std::optional<Setting> type = GcsAuthSetting(access_.site, "type");
    const std::string kind = Upper(type.value_or(Setting()).value);
    const std::optional<Setting> key_file = GcsAuthSetting(access_.site, "service.account.json.keyfile");
    if (key_file && (!type || kind == "SERVICE_ACCOUNT_JSON_KEYFILE")) {
      Result<std::string> key = ReadTextFile(key_file->value);
      if (!key) return Within(key_file->Origin(), key.error());
      return GcsSite{.login = GcsSite::Login::kKey, .key = *std::move(key), .origin = key_file->Origin()};
    }
    if (type && kind == "UNAUTHENTICATED")
      return GcsSite{.login = GcsSite::Login::kAnonymous, .origin = type->Origin()};
    if (const std::optional<Setting> none = GcsAuthSetting(access_.site, "null.enable");
        !type && none && Lower(none->value) == "true")
      return GcsSite{.login = GcsSite::Login::kAnonymous, .origin = none->Origin()};
    if (type && kind != "APPLICATION_DEFAULT" && kind != "COMPUTE_ENGINE")
      return Unsupported(
          "{} is not SERVICE_ACCOUNT_JSON_KEYFILE with its file, APPLICATION_DEFAULT, COMPUTE_ENGINE or "
          "UNAUTHENTICATED",
          type->Origin());
    return (type ? type : FromEnvironment({"GOOGLE_APPLICATION_CREDENTIALS"})).transform([](const Setting& origin) {
      return GcsSite{.origin = origin.Origin()};
    });
  }

  Access access_;
  std::shared_ptr<RequestGate> gate_;
};

}  // namespace

Result<std::unique_ptr<StoreType>> MakeGcsType(const Access& access) { return std::make_unique<GcsType>(access); }

}  // namespace hivemend
