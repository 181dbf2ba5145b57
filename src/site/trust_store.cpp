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

namespace hivemend {
namespace {

using Certificate = std::unique_ptr<X509, void (*)(X509*)>;
using Certificates = std::vector<Certificate>;

Result<std::size_t> TakeNumber(ByteStream& stream, std::size_t width) {
  HM_ASSIGN(const std::string_view bytes, stream.Take(width));
  std::size_t number = 0;
  for (const char c : bytes) number = number << 8 | static_cast<unsigned char>(c);
  return number;
}

Result<std::string_view> TakeSized(ByteStream& stream, std::size_t width) {
  HM_ASSIGN(const std::size_t size, TakeNumber(stream, width));
  return stream.Take(size);
}

/// JKS keeps certificates in the clear: its password guards only keys and a checksum. OpenSSL does not read it.
Result<Certificates> FromJks(ByteStream& stream) {
  constexpr std::size_t kPrivateKey = 1;
  HM_TRY(stream.Take(8));
  HM_ASSIGN(std::size_t entries, TakeNumber(stream, 4));
  Certificates certificates;
  for (; entries > 0; --entries) {
    HM_ASSIGN(const std::size_t kind, TakeNumber(stream, 4));
    HM_TRY(TakeSized(stream, 2));  // The alias,
    HM_TRY(stream.Take(8));        // and when it was added.
    std::size_t chain = 1;
    if (kind == kPrivateKey) {
      HM_TRY(TakeSized(stream, 4));
      HM_ASSIGN(chain, TakeNumber(stream, 4));
    }
    for (; chain > 0; --chain) {
      HM_TRY(TakeSized(stream, 2));
      HM_ASSIGN(const std::string_view der, TakeSized(stream, 4));
      const auto* at = reinterpret_cast<const unsigned char*>(der.begin());
      if (X509* certificate = d2i_X509(nullptr, &at, std::ssize(der)))
        certificates.emplace_back(certificate, X509_free);
    }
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
  HM_ASSIGN(const Certificates certificates,
            bytes.starts_with("\xFE\xED\xFE\xED") ? FromJks(stream) : FromPkcs12(bytes, password));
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
  const std::string password = access.site.Value(password_keys);
  Result<std::string> file = AsPemFile(store.value, password.empty() ? "changeit" : password);
  if (file) return file;
  return Within(fmt::format("the trust store {} ({})", store.value, store.key.empty() ? "--ca-file" : store.Origin()),
                file.error());
}

}  // namespace hivemend
