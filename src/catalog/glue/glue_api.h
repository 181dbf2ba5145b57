#pragma once

#include <functional>

#include "base/json.h"
#include "catalog/metastore_source.h"
#include "net/aws/aws_service.h"

namespace hivemend {

/// Calls to one Data Catalog. Copies share their connections, and are safe to share between threads.
/// A call fails as kAbsent for what does not exist, kInvalid if it is refused, kUnsupported if the server lacks it,
/// and kUnreadable if it gets no answer.
class GlueApi {
 public:
  /// Returns false for no more.
  using PageVisitor = std::function<bool(const Json::Array&)>;

  static Result<GlueApi> Connect(const MetastoreSource& source, const Access& access);

  /// That which a resource link leads to.
  Result<GlueApi> CatalogOf(const Json& target) const;

  /// For a call that is safe to repeat.
  Result<Json> Call(std::string_view operation, Json request) const;

  /// Sends it once. Fails as kNotSent if it certainly had no effect and is worth another try.
  Result<Json> CallOnce(std::string_view operation, Json request) const;

  /// Hands over the list `member` of each page.
  Status EachPage(std::string_view operation, const Json& request, std::string_view member,
                  const PageVisitor& visit) const;
  Result<Json::Array> All(std::string_view operation, const Json& request, std::string_view member) const;

  /// Sleeps before the next try at what Glue was too busy for, and holds back all other calls. False when tries have
  /// run out.
  bool WaitsToRetry(int failures) const;

  /// Whether an error's code, of a call or of one entry, says that the same may work later.
  static bool IsPassing(std::string_view code);

  const std::string& region() const { return region_; }
  const RequestPolicy& policy() const { return access_->policy; }

 private:
  GlueApi() = default;

  Status Open();
  TryOutcome Try(std::string_view operation, const std::string& body, Result<Json>& answer) const;
  std::string BodyOf(Json request) const;

  std::string region_;
  std::string catalog_;  ///< Empty for the account's own.
  std::shared_ptr<const Access> access_;
  std::string url_;
  std::shared_ptr<const AwsService> service_;
  std::shared_ptr<RequestGate> gate_;
};

/// The URL that the site or the environment gives, or else AWS's own.
Result<std::string> GlueEndpoint(const std::string& region, const Settings& site);

}  // namespace hivemend
