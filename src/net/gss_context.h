#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

struct gss_ctx_id_struct;
struct gss_name_struct;

namespace hivemend {

/// The client's side of a Kerberos exchange with one service, and the protection of messages after it.
class GssContext {
 public:
  GssContext(const std::string& service, const std::string& host);
  GssContext(const GssContext&) = delete;
  GssContext& operator=(const GssContext&) = delete;
  ~GssContext();

  /// Takes the server's token, empty at first, and gives the one to send.
  Result<std::string> Step(std::string_view token);
  bool established() const { return established_; }

  Result<std::string> Wrap(std::string_view message, bool encrypt);
  Result<std::string> Unwrap(std::string_view message);

 private:
  gss_name_struct* target_ = nullptr;
  gss_ctx_id_struct* context_ = nullptr;
  bool established_ = false;
};

}  // namespace hivemend
