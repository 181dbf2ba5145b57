#include "formats/inspect.h"

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/site.h"
#include "report/data_text.h"
#include "storage/resolver.h"

namespace hivemend {

Result<ExitCode> InspectCommand(const Arguments& arguments) {
  const std::string& name = arguments.subjects[0];
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(const Resolver resolver, Resolver::Create(arguments.mappings, site.access));
  const Address as_typed{&LocalStore(), name};
  const Result<Address> address =
      as_typed.Probe() || (!name.contains(":/") && !name.starts_with('/')) ? as_typed : resolver.Resolve(name);
  const Result<Json> inspection =
      address.and_then(&Address::Open).and_then([&](const std::unique_ptr<InputFile>& file) {
        return InspectFile(*file, name, arguments.rows.value_or(0));
      });
  if (!inspection) return Within(name, inspection.error());
  HM_TRY(Emit(arguments, [&] { return *inspection; }, [&](Page& page) { WriteInspection(page, *inspection); }));
  return ExitCode::kClean;
}

}  // namespace hivemend
