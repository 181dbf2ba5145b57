#pragma once

#include <string>

#include "model/metastore_name.h"
#include "net/endpoint.h"
#include "site/access.h"

namespace hivemend {

enum class TlsMode : std::uint8_t { kDisable, kPrefer, kRequire, kVerifyAuthority, kVerifyHost };

struct BackEnd;
/// A dump or a snapshot.
extern const BackEnd kFileBackEnd;

/// Where the metastore is.
struct MetastoreSource {
  const BackEnd* back_end = &kFileBackEnd;
  std::string name;    ///< A path, or a URL without secrets.
  std::string origin;  ///< The setting that gave it; empty for `-m`.
  Endpoints servers;
  std::string region;  ///< Of Glue, whose catalog id is the `database`.
  std::string database;
  std::string schema;
  std::string user;
  std::string password;
  std::string unread_store;  ///< Why a credential store that may have the password was passed over.
  TlsMode tls = TlsMode::kPrefer;
  std::string ca_file;

  bool IsLive() const;
  /// The name, and the setting that it came from.
  std::string Described() const;
};

/// "mysql", for "jdbc:mysql:replication://" too.
std::string SchemeOfMetastore(std::string_view url);

/// What plans and journals know it by.
MetastoreName NameOf(const MetastoreSource& source);

/// What `--metastore` names, or else the site's configuration: its Thrift servers before its database.
/// Fails as kAbsent when nothing names one.
Result<MetastoreSource> LocateMetastore(const std::string& given, const Access& access);

}  // namespace hivemend
