#include "catalog/glue/glue_api.h"

#include <algorithm>
#include <set>
#include <thread>

#include "base/unicode.h"
#include "site/trust_store.h"

namespace hivemend {
namespace {

bool IsThrottling(std::string_view code) {
  return Contains({"ThrottlingException", "TooManyRequestsException", "RequestLimitExceeded"}, code);
}

}  // namespace

Result<std::string> GlueEndpoint(const std::string& region, const Settings& site) {
  if (region.empty() || !std::ranges::all_of(region, [](char c) { return IsLetter(c) || IsDigit(c) || c == '-'; }))
    return Invalid("'{}' is no region of AWS; give glue://REGION or glue://REGION/CATALOG_ID, as in glue://eu-west-1",
                   region);
  const std::optional<Setting> given = site.Find({"aws.glue.endpoint"}).or_else([] {
    return FromEnvironment({"AWS_ENDPOINT_URL_GLUE", "AWS_ENDPOINT_URL"});
  });
  if (!given) return fmt::format("https://glue.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "");
  return given->value.contains("://") ? given->value : "https://" + given->value;
}

Result<GlueApi> GlueApi::Connect(const MetastoreSource& source, const Access& access) {
  GlueApi api;
  api.region_ = source.region;
  api.catalog_ = source.database;
  api.access_ = std::make_shared<Access>(access);
  HM_TRY(api.Open());
  return api;
}

Status GlueApi::Open() {
  HM_ASSIGN(url_, GlueEndpoint(region_, access_->site));
  HM_ASSIGN(const std::string ca_file, TrustedAuthorities(*access_));
  HM_ASSIGN(service_, Module<AwsModule>().service({"glue", region_, url_}, {}, access_->policy, ca_file));
  gate_ = std::make_shared<RequestGate>(access_->policy);
  return {};
}

Result<GlueApi> GlueApi::CatalogOf(const Json& target) const {
  GlueApi other = *this;
  if (!target["CatalogId"].AsString().empty()) other.catalog_ = target["CatalogId"].AsString();
  if (!target["Region"].AsString().empty()) other.region_ = target["Region"].AsString();
  if (other.region_ != region_) HM_TRY(other.Open());
  return other;
}

bool GlueApi::IsPassing(std::string_view code) {
  return IsThrottling(code) ||
         Contains({"InternalServiceException", "OperationTimeoutException", "ConcurrentModificationException",
                   "ResourceNotReadyException", "FederationSourceRetryableException"},
                  code);
}

std::string GlueApi::BodyOf(Json request) const {
  if (!catalog_.empty()) request.Set("CatalogId", catalog_);
  return request.IsObject() ? request.DumpExactly() : "{}";
}

TryOutcome GlueApi::Try(std::string_view operation, const std::string& body, Result<Json>& answer) const {
  const auto fail = [&](ErrorKind kind, std::string_view why) {
    answer = Fail(kind, "{} at {}: {}", operation, url_, why);
  };
  const Result<HttpResponse> response = service_->Post(fmt::format("AWSGlue.{}", operation), body);
  if (!response) {
    fail(response.error().kind, response.error().message);
    return TransientFailure{answer.error().message};
  }
  Json reply = Json::Parse(response->body.empty() ? "{}" : response->body).value_or(Json());
  if (response->status == 200 && reply.IsObject()) {
    answer = std::move(reply);
    return std::nullopt;
  }
  const std::string& type = reply["__type"].AsString();
  const std::string code = type.substr(type.find('#') + 1);
  const std::string why =
      code.empty() ? fmt::format("its answer is not Glue's (HTTP {})", response->status)
                   : fmt::format("{}: {}", code,
                                 FirstCharacters(
                                     reply[reply.Find("Message") != nullptr ? "Message" : "message"].AsString(), 300));
  const bool throttled = IsThrottling(code) || response->status == 429;
  // Glue's own failures have a type. A stand-in answers so for a call that it lacks.
  const bool is_lacking =
      code == "UnknownOperationException" || (code.empty() && (response->status == 500 || response->status == 501));
  const bool is_refused = response->status >= 300 && response->status < 500 && !throttled && !IsPassing(code);
  if (is_lacking || is_refused) {
    fail(is_lacking                          ? ErrorKind::kUnsupported
         : code == "EntityNotFoundException" ? ErrorKind::kAbsent
                                             : ErrorKind::kInvalid,
         why);
    return std::nullopt;
  }
  fail(throttled || code == "ConcurrentModificationException" ? ErrorKind::kNotSent : ErrorKind::kUnreadable, why);
  return TransientFailure{answer.error().message, throttled};
}

Result<Json> GlueApi::Call(std::string_view operation, Json request) const {
  const std::string body = BodyOf(std::move(request));
  Result<Json> answer;
  HM_TRY(gate_->Run([&] { return Try(operation, body, answer); }));
  return answer;
}

Result<Json> GlueApi::CallOnce(std::string_view operation, Json request) const {
  const std::string body = BodyOf(std::move(request));
  Result<Json> answer;
  const Status ran = gate_->Run([&] -> TryOutcome {
    Try(operation, body, answer);
    return std::nullopt;
  });
  return ran ? answer : Invalid("{}", ran.error().message);
}

bool GlueApi::WaitsToRetry(int failures) const {
  if (failures > policy().retries) return false;
  std::this_thread::sleep_for(gate_->BackOff(failures, true));
  return true;
}

Status GlueApi::EachPage(std::string_view operation, const Json& request, std::string_view member,
                         const PageVisitor& visit) const {
  std::set<std::string> tokens;
  for (Json next = request;;) {
    HM_ASSIGN(const Json page, Call(operation, std::move(next)));
    const std::string& token = page["NextToken"].AsString();
    if (!visit(page[member].Items()) || token.empty()) return {};
    if (!tokens.insert(token).second) return Fail(ErrorKind::kUnreadable, "the pages of {} do not end", operation);
    next = request;
    next.Set("NextToken", token);
  }
}

Result<Json::Array> GlueApi::All(std::string_view operation, const Json& request, std::string_view member) const {
  Json::Array all;
  HM_TRY(EachPage(operation, request, member, [&](const Json::Array& page) {
    all.append_range(page);
    return true;
  }));
  return all;
}

}  // namespace hivemend
