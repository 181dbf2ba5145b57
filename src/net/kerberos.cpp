#include "net/kerberos.h"

#include <krb5.h>

#include <cstdlib>
#include <ctime>
#include <mutex>

namespace hivemend {
namespace {

struct KeytabLogin {
  std::mutex mutex;
  std::string keytab;
  std::string principal;
  std::time_t renew_at = 0;
  std::time_t expires_at = 0;
};

KeytabLogin& TheLogin() {
  static KeytabLogin login;
  return login;
}

/// The library's handles for one task, freed together.
class Kerberos {
 public:
  Kerberos() : started_(krb5_init_context(&context_)) {}
  Kerberos(const Kerberos&) = delete;
  Kerberos& operator=(const Kerberos&) = delete;
  ~Kerberos() {
    if (started_ != 0) return;
    if (options_ != nullptr) krb5_get_init_creds_opt_free(context_, options_);
    if (cache_ != nullptr) krb5_cc_close(context_, cache_);
    if (keytab_ != nullptr) krb5_kt_close(context_, keytab_);
    krb5_free_principal(context_, principal_);
    krb5_free_context(context_);
  }

  /// The full name of the principal, once it is known to have a key in the keytab.
  Result<std::string> OpenKeytab(const std::string& path, const std::string& principal) {
    HM_TRY(Check(started_));
    HM_TRY(Check(krb5_kt_resolve(context_, ("FILE:" + path).c_str(), &keytab_)));
    krb5_keytab_entry entry{};
    if (principal.empty()) {
      krb5_kt_cursor cursor = nullptr;
      HM_TRY(Check(krb5_kt_start_seq_get(context_, keytab_, &cursor)));
      const krb5_error_code first = krb5_kt_next_entry(context_, keytab_, &entry, &cursor);
      krb5_kt_end_seq_get(context_, keytab_, &cursor);
      HM_TRY(Check(first));
      principal_ = std::exchange(entry.principal, nullptr);
    } else {
      HM_TRY(Check(krb5_parse_name(context_, principal.c_str(), &principal_)));
      HM_TRY(Check(krb5_kt_get_entry(context_, keytab_, principal_, 0, 0, &entry)));
    }
    krb5_free_keytab_entry_contents(context_, &entry);
    char* name = nullptr;
    HM_TRY(Check(krb5_unparse_name(context_, principal_, &name)));
    std::string full_name = name;
    krb5_free_unparsed_name(context_, name);
    return full_name;
  }

  /// Replaces the default cache's tickets in one step, and returns when the new one ends.
  Result<std::time_t> LogIn() {
    HM_TRY(Check(krb5_cc_default(context_, &cache_)));
    HM_TRY(Check(krb5_get_init_creds_opt_alloc(context_, &options_)));
    HM_TRY(Check(krb5_get_init_creds_opt_set_out_ccache(context_, options_, cache_)));
    krb5_creds ticket{};
    HM_TRY(Check(krb5_get_init_creds_keytab(context_, &ticket, principal_, keytab_, 0, nullptr, options_)));
    const std::time_t end = static_cast<std::uint32_t>(ticket.times.endtime);
    krb5_free_cred_contents(context_, &ticket);
    return end;
  }

  Status CheckOwnTicket() {
    HM_TRY(Check(started_));
    HM_TRY(Check(krb5_cc_default(context_, &cache_)));
    krb5_cc_cursor cursor = nullptr;
    HM_TRY(Check(krb5_cc_start_seq_get(context_, cache_, &cursor)));
    bool alive = false;
    for (krb5_creds ticket{}; !alive && krb5_cc_next_cred(context_, cache_, &cursor, &ticket) == 0;) {
      alive = static_cast<std::uint32_t>(ticket.times.endtime) > std::time(nullptr);
      krb5_free_cred_contents(context_, &ticket);
    }
    krb5_cc_end_seq_get(context_, cache_, &cursor);
    if (!alive) return Fail(ErrorKind::kUnreadable, "the ticket in {} has expired", krb5_cc_default_name(context_));
    return {};
  }

 private:
  Status Check(krb5_error_code code) {
    if (code == 0) return {};
    const char* text = krb5_get_error_message(context_, code);
    std::unexpected<Error> failure = Fail(ErrorKind::kUnreadable, "{}", text);
    krb5_free_error_message(context_, text);
    return failure;
  }

  krb5_context context_ = nullptr;
  krb5_error_code started_;
  krb5_keytab keytab_ = nullptr;
  krb5_principal principal_ = nullptr;
  krb5_ccache cache_ = nullptr;
  krb5_get_init_creds_opt* options_ = nullptr;
};

}  // namespace

Status UseKeytab(const std::string& keytab, const std::string& principal) {
  HM_ASSIGN(TheLogin().principal, Kerberos().OpenKeytab(keytab, principal));
  TheLogin().keytab = keytab;
  setenv("KRB5CCNAME", "MEMORY:hivemend", 1);
  return {};
}

Status RefreshKerberosLogin() {
  KeytabLogin& login = TheLogin();
  const std::scoped_lock lock(login.mutex);
  Kerberos kerberos;
  if (login.keytab.empty()) {
    if (const Status own = kerberos.CheckOwnTicket(); !own) {
      return Fail(ErrorKind::kUnreadable, "{}; run kinit, or give --keytab", own.error().message);
    }
    return {};
  }
  const std::time_t now = std::time(nullptr);
  if (now < login.renew_at) return {};
  const Result<std::time_t> end =
      kerberos.OpenKeytab(login.keytab, login.principal).and_then([&](const auto&) { return kerberos.LogIn(); });
  if (!end && now >= login.expires_at) {
    return Within(fmt::format("cannot log in as {} with --keytab {}", login.principal, login.keytab), end.error());
  }
  // While the KDC is away, the old ticket still serves.
  login.expires_at = end.value_or(login.expires_at);
  login.renew_at = now + (login.expires_at - now) / 2;
  return {};
}

}  // namespace hivemend
