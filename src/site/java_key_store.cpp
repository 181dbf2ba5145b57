#include "site/java_key_store.h"

#include <openssl/evp.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <memory>

namespace hivemend {
namespace {

using namespace std::string_view_literals;

constexpr const char* kCutShort = "it is cut short, or is no Java key store";

/// Reads what Java's DataOutput and ObjectOutput wrote.
class JavaBytes {
 public:
  explicit JavaBytes(std::string_view bytes) : rest_(bytes) {}

  Result<std::string_view> Take(std::size_t size) {
    if (size > rest_.size()) return Invalid(kCutShort);
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  Result<std::size_t> Number(std::size_t width) {
    HM_ASSIGN(const std::string_view bytes, Take(width));
    return std::ranges::fold_left(
        bytes, std::size_t{0}, [](std::size_t number, char c) { return number << 8 | static_cast<unsigned char>(c); });
  }

  Result<std::string_view> Sized(std::size_t width) {
    return Number(width).and_then([&](std::size_t size) { return Take(size); });
  }

  /// The first byte array of a serialised object, which comes with its class.
  Result<std::string_view> FirstArray() {
    constexpr std::string_view kArrayClass = "ur\0\2[B\xAC\xF3\x17\xF8\x06\x08\x54\xE0\2\0\0xp"sv;
    HM_TRY(Take(rest_.find(kArrayClass)));
    HM_TRY(Take(kArrayClass.size()));
    return Sized(4);
  }

  /// A SealedObject has two byte arrays, and then the names of two algorithms, each spelt out or referred to.
  Result<JavaKeyStore::SealedSecret> Sealed() {
    HM_ASSIGN(const std::string_view parameters, FirstArray());
    HM_TRY(Take(6));
    HM_ASSIGN(const std::string_view encrypted, Sized(4));
    for (int name = 0; name < 2; ++name) {
      HM_ASSIGN(const std::string_view tag, Take(1));
      HM_TRY(tag == "t" ? Sized(2) : Take(4));
    }
    return JavaKeyStore::SealedSecret{std::string(parameters), std::string(encrypted)};
  }

 private:
  std::string_view rest_;
};

/// Sun's own derivation for PBEWithMD5AndTripleDES: each half of the salt is hashed with the password, over and over.
/// It gives 24 bytes of key, and then the IV.
std::string KeyAndIv(std::string salt, std::int64_t rounds, const std::string& password) {
  // Java means to reverse the first of two equal halves, and its loop does this.
  if (salt.substr(0, 4) == salt.substr(4)) salt.replace(0, 4, {salt[3], salt[0], salt[1], salt[3]});
  std::string derived;
  for (std::string digest : {salt.substr(0, 4), salt.substr(4)}) {
    for (std::int64_t round = 0; round < rounds; ++round) {
      const std::string hashed = digest + password;
      digest.resize(16);
      EVP_Digest(hashed.data(), hashed.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr, EVP_md5(),
                 nullptr);
    }
    derived += digest;
  }
  return derived;
}

const unsigned char* Unsigned(const std::string& bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

}  // namespace

Result<JavaKeyStore> JavaKeyStore::Parse(std::string_view bytes) {
  constexpr std::size_t kPrivateKey = 1;
  constexpr std::size_t kSecretKey = 3;
  if (!Is(bytes)) return Invalid("it is no JCEKS or JKS key store");
  JavaBytes in(bytes);
  HM_TRY(in.Take(8));
  HM_ASSIGN(std::size_t entries, in.Number(4));
  JavaKeyStore store;
  for (; entries > 0; --entries) {
    HM_ASSIGN(const std::size_t kind, in.Number(4));
    HM_ASSIGN(const std::string_view alias, in.Sized(2));
    HM_TRY(in.Take(8));  // When it was added.
    std::size_t chain = kind == kSecretKey ? 0 : 1;
    if (kind == kSecretKey) {
      HM_ASSIGN(store.secrets[std::string(alias)], in.Sealed());
    } else if (kind == kPrivateKey) {
      HM_TRY(in.Sized(4));
      HM_ASSIGN(chain, in.Number(4));
    }
    for (; chain > 0; --chain) {
      HM_TRY(in.Sized(2));
      HM_ASSIGN(store.certificates.emplace_back(), in.Sized(4));
    }
  }
  return store;
}

Result<std::string> JavaKeyStore::Unseal(const SealedSecret& secret, const std::string& password) {
  constexpr std::int64_t kMostRounds = 5'000'000;  // As in Java.
  const unsigned char* at = Unsigned(secret.parameters);
  const std::unique_ptr<PBEPARAM, void (*)(PBEPARAM*)> parameters(
      d2i_PBEPARAM(nullptr, &at, std::ssize(secret.parameters)), PBEPARAM_free);
  const std::int64_t rounds = parameters ? ASN1_INTEGER_get(parameters->iter) : 0;
  if (rounds < 1 || rounds > kMostRounds || ASN1_STRING_length(parameters->salt) != 8)
    return Invalid("it is not sealed as JCEKS seals");
  const std::string key =
      KeyAndIv({reinterpret_cast<const char*>(ASN1_STRING_get0_data(parameters->salt)), 8}, rounds, password);
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  std::string plain(secret.encrypted.size() + 8, '\0');
  auto* const out = reinterpret_cast<unsigned char*>(plain.data());
  int size = 0;
  int last = 0;
  const bool opened = EVP_DecryptInit(cipher.get(), EVP_des_ede3_cbc(), Unsigned(key), Unsigned(key) + 24) == 1 &&
                      EVP_DecryptUpdate(cipher.get(), out, &size, Unsigned(secret.encrypted),
                                        static_cast<int>(secret.encrypted.size())) == 1 &&
                      EVP_DecryptFinal(cipher.get(), out + size, &last) == 1;
  const Result<std::string_view> bytes = JavaBytes(plain).FirstArray();
  if (!opened || !bytes) return Invalid("it does not open with its password; give that in HADOOP_CREDSTORE_PASSWORD");
  return std::string(*bytes);
}

}  // namespace hivemend
