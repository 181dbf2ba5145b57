#include "site/trust_store.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/byte_stream.h"
#include "host/environment.h"
#include "host/local_file.h"
#include "site/java_key_store.h"
#include "site/secrets.h"

namespace hivemend {
namespace {

using Certificate = std::unique_ptr<X509, void (*)(X509*)>;
using Certificates = std::vector<Certificate>;

Result<Certificates> FromJks(std::string_view bytes) {
  HM_ASSIGN(const JavaKeyStore store, JavaKeyStore::Parse(bytes));
  Certificates certificates;
  for (const std::string& der : store.certificates) {
    const auto* at = reinterpret_cast<const unsigned char*>(der.data());
    if (X509* certificate = d2i_X509(nullptr, &at, std::ssize(der))) certificates.emplace_back(certificate, X509_free);
  }
  return certificates;
}

Result<Certificates> FromPkcs12(std::string_view bytes, const std::string& password) {
  const auto* at = reinterpret_cast<const unsigned char*>(bytes.begin());
  const std::unique_ptr<PKCS12, void (*)(PKCS12*)> store(d2i_PKCS12(nullptr, &at, std::ssize(bytes)), PKCS12_free);
  if (!store) return Invalid("it is not PEM, JKS or PKCS#12");
  [[maybe_unused]] static const OSSL_PROVIDER* const for_java_8 = OSSL_PROVIDER_try_load(nullptr, "legacy", 1);
  STACK_OF(X509)* found = nullptr;
  if (PKCS12_parse(store.get(), password.c_str(), nullptr, nullptr, &found) != 1) {
    return Invalid("it does not open with its password; export its certificates as PEM, and give them with --ca-file");
  }
  Certificates certificates;
  while (X509* certificate = sk_X509_shift(found)) certificates.emplace_back(certificate, X509_free);
  sk_X509_free(found);
  return certificates;
}

Result<std::string> AsPemFile(const std::string& path, const std::string& password) {
  HM_ASSIGN(ByteSource source, OpenLocalSource(path));
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view bytes, stream.Peek(SIZE_MAX));
  if (bytes.contains("-----BEGIN ")) return path;
  HM_ASSIGN(const Certificates certificates, JavaKeyStore::Is(bytes) ? FromJks(bytes) : FromPkcs12(bytes, password));
  if (certificates.empty()) return Invalid("it holds no certificate");
  std::FILE* file = std::tmpfile();  // It has no name, and stays open until the process ends.
  if (file == nullptr) return Fail(ErrorKind::kUnreadable, "there is no temporary directory to convert it in");
  for (const Certificate& certificate : certificates) PEM_write_X509(file, certificate.get());
  std::fflush(file);
  return fmt::format("/proc/self/fd/{}", fileno(file));
}

}  // namespace

Result<std::string> TrustedAuthorities(const Access& access, const Strings& path_keys, const Strings& password_keys) {
  const std::optional<Setting> named = access.site.Find(path_keys);
  if (access.ca_file.empty() && !named) {
    for (const std::string& path : Strings{Environment("SSL_CERT_FILE"), "/etc/pki/tls/certs/ca-bundle.crt",
                                           "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/ca-bundle.pem"}) {
      if (std::error_code failed; std::filesystem::exists(path, failed)) return path;
    }
    return "";
  }
  const Setting store = access.ca_file.empty() ? named.value_or(Setting()) : Setting{.value = access.ca_file};
  HM_ASSIGN(const std::optional<Setting> password, FindSecret(access.site, password_keys));
  Result<std::string> file = AsPemFile(store.value, password ? password->value : "changeit");
  if (file) return file;
  return Within(fmt::format("the trust store {} ({})", store.value, store.key.empty() ? "--ca-file" : store.Origin()),
                file.error());
}

}  // namespace hivemend
