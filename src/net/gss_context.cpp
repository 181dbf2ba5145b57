#include "net/gss_context.h"

#include <gssapi/gssapi.h>
#include <gssapi/gssapi_krb5.h>

namespace hivemend {
namespace {

gss_buffer_desc BufferOver(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.begin())}; }

std::string Release(gss_buffer_desc& buffer) {
  std::string bytes(std::string_view(static_cast<const char*>(buffer.value), buffer.length));
  OM_uint32 ignored = 0;
  gss_release_buffer(&ignored, &buffer);
  return bytes;
}

/// A replayed or reordered message is reported beside the errors, and is one here.
Result<std::string> Outcome(OM_uint32 major, OM_uint32 minor, gss_buffer_desc& output) {
  std::string bytes = Release(output);
  if (major == GSS_S_COMPLETE || major == GSS_S_CONTINUE_NEEDED) return bytes;
  OM_uint32 ignored = 0;
  OM_uint32 more = 0;
  gss_buffer_desc text{};
  gss_display_status(&ignored, minor != 0 ? minor : major, minor != 0 ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID,
                     &more, &text);
  return Fail(ErrorKind::kUnreadable, "{}", Release(text));
}

}  // namespace

GssContext::GssContext(const std::string& service, const std::string& host) {
  const std::string name = service + "@" + host;
  gss_buffer_desc buffer = BufferOver(name);
  OM_uint32 ignored = 0;
  gss_import_name(&ignored, &buffer, GSS_C_NT_HOSTBASED_SERVICE, &target_);
}

GssContext::~GssContext() {
  OM_uint32 ignored = 0;
  gss_delete_sec_context(&ignored, &context_, GSS_C_NO_BUFFER);
  gss_release_name(&ignored, &target_);
}

Result<std::string> GssContext::Step(std::string_view token) {
  constexpr OM_uint32 kFlags = GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
  gss_buffer_desc input = BufferOver(token);
  gss_buffer_desc output{};
  OM_uint32 minor = 0;
  const OM_uint32 major =
      gss_init_sec_context(&minor, GSS_C_NO_CREDENTIAL, &context_, target_, gss_mech_krb5, kFlags, 0,
                           GSS_C_NO_CHANNEL_BINDINGS, &input, nullptr, &output, nullptr, nullptr);
  established_ = major == GSS_S_COMPLETE;
  return Outcome(major, minor, output);
}

Result<std::string> GssContext::Wrap(std::string_view message, bool encrypt) {
  gss_buffer_desc input = BufferOver(message);
  gss_buffer_desc output{};
  OM_uint32 minor = 0;
  const OM_uint32 major = gss_wrap(&minor, context_, encrypt ? 1 : 0, GSS_C_QOP_DEFAULT, &input, nullptr, &output);
  return Outcome(major, minor, output);
}

Result<std::string> GssContext::Unwrap(std::string_view message) {
  gss_buffer_desc input = BufferOver(message);
  gss_buffer_desc output{};
  OM_uint32 minor = 0;
  const OM_uint32 major = gss_unwrap(&minor, context_, &input, &output, nullptr, nullptr);
  return Outcome(major, minor, output);
}

}  // namespace hivemend
