#include "catalog/database/database_connection.h"

#include "catalog/database/database_back_ends.h"
#include "site/trust_store.h"

namespace hivemend {

Status WithDatabase(const MetastoreSource& source, const Access& access, bool writes,
                    const std::function<Status(std::unique_ptr<DatabaseConnection>)>& use) {
  std::string ca_file = source.ca_file;
  if (source.tls >= TlsMode::kVerifyAuthority && ca_file.empty()) {
    HM_ASSIGN(ca_file, TrustedAuthorities(access));
  }
  const auto connect =
      source.back_end == &kMySqlBackEnd ? Module<MySqlModule>().connect : Module<PostgreSqlModule>().connect;
  Status outcome;
  HM_TRY(RequestGate(access.policy).Run([&] -> TryOutcome {
    Strings reasons;
    for (const Endpoint& server : source.servers) {
      outcome = connect({source, server, access.policy, ca_file, writes}).and_then(use);
      if (outcome || outcome.error().kind != ErrorKind::kUnreadable) return std::nullopt;
      reasons.push_back(outcome.error().message);
    }
    return TransientFailure{Join(reasons, "; ")};
  }));
  return outcome;
}

}  // namespace hivemend
