#include "operations/inspect.h"

#include "formats/inspect.h"
#include "storage/resolver.h"

namespace hivemend {

Result<Json> RunInspect(const Connection& connection, const InspectRequest& request) {
  const std::string& name = request.file;
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  HM_ASSIGN(const Resolver resolver, Resolver::Create(connection.mappings, site.access));
  const Address as_typed{&LocalStore(), name};
  const Result<Address> address =
      as_typed.Probe() || (!name.contains(":/") && !name.starts_with('/')) ? as_typed : resolver.Resolve(name);
  const Result<Json> inspection =
      address.and_then(&Address::Open).and_then([&](const std::unique_ptr<InputFile>& file) {
        return InspectFile(*file, name, request.rows);
      });
  return inspection ? inspection : Within(name, inspection.error());
}

}  // namespace hivemend
