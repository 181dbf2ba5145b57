#include "site/secrets.h"

#include <filesystem>
#include <mutex>

#include "base/byte_stream.h"
#include "host/environment.h"
#include "host/local_file.h"
#include "model/location.h"
#include "site/java_key_store.h"

namespace hivemend {
namespace {

Result<std::string> StorePassword(const Settings& site) {
  if (std::string given = Environment("HADOOP_CREDSTORE_PASSWORD"); !given.empty()) return given;
  const std::optional<Setting> file = site.Find({"hadoop.security.credstore.java-keystore-provider.password-file"});
  if (!file) return "none";
  // Hadoop finds it on the class path, which starts with the directory of its settings.
  const Result<std::string> text = ReadTextFile(std::filesystem::path(file->source).parent_path() / file->value);
  return text ? std::string(Trim(*text))
              : Result<std::string>(Fail(ErrorKind::kUnreadable, "{}: {}", file->Origin(), text.error().message));
}

/// Unsealing is slow by design, and each bucket asks again.
Result<std::string> UnsealedOnce(const JavaKeyStore::SealedSecret& secret, const std::string& password) {
  static std::mutex mutex;
  static std::map<Strings, Result<std::string>> known;
  const std::scoped_lock lock(mutex);
  const auto [found, is_new] = known.try_emplace({secret.encrypted, password});
  if (is_new) found->second = JavaKeyStore::Unseal(secret, password);
  return found->second;
}

/// Fails as kInvalid only if the store is at fault.
Result<std::optional<std::string>> FindInStore(const Settings& site, const std::string& uri, const std::string& key) {
  const Location store = Location::Parse(uri);
  if (!Contains({"jceks", "localjceks"}, store.scheme) || store.authority != "file")
    return Unsupported(
        "only a local store is read; copy it, and give --conf "
        "hadoop.security.credential.provider.path=jceks://file/PATH");
  Result<ByteSource> source = OpenLocalSource(store.path);
  if (!source) return Fail(ErrorKind::kUnreadable, "{}", source.error().message);
  ByteStream stream(*std::move(source));
  HM_ASSIGN(const JavaKeyStore entries, stream.Peek(SIZE_MAX).and_then(JavaKeyStore::Parse));
  const auto found = entries.secrets.find(Lower(key));
  if (found == entries.secrets.end()) return std::nullopt;
  return StorePassword(site).and_then(
      [&](const std::string& password) { return UnsealedOnce(found->second, password); });
}

}  // namespace

Result<std::optional<Setting>> FindSecret(const Settings& site, const Strings& keys, const Strings& more_stores,
                                          std::string* unread) {
  Strings stores;
  Strings settings = more_stores;
  settings.emplace_back("hadoop.security.credential.provider.path");
  for (const std::string& setting : settings) {
    const std::string listed = site.Value({setting});
    for (const std::string_view uri : Split(listed, ',')) AddOnce(stores, Trim(uri));
  }
  std::erase(stores, "");
  for (const std::string& key : keys) {
    for (const std::string& uri : stores) {
      const Result<std::optional<std::string>> found = FindInStore(site, uri, key);
      if (found && *found) return Setting{key, found->value_or(""), uri};
      if (found) continue;
      const auto failure = Within("the credential store " + uri, found.error());
      if (found.error().kind == ErrorKind::kInvalid && !site.Find({key})) return failure;
      if (unread != nullptr) *unread = failure.error().message;
    }
    if (std::optional<Setting> clear = site.Find({key})) return clear;
  }
  return std::nullopt;
}

}  // namespace hivemend
