#include "operations/inspect.h"

#include "cli/command.h"
#include "report/data_text.h"

namespace hivemend {

namespace {

class InspectCommand : public Command {
 public:
  InspectCommand() : Command("inspect", "Show a file's schema, statistics and streams", {Uses::kFiles, Uses::kReport}) {
    using enum Trait;
    options.Add({"file", "", "A local file, or a location that --map reaches", {kRequired, kPath}}, request_.file);
    options.Add({"--rows", "N", "Rows to show; none by default"}, Target::WholeIn(request_.rows, 0, INT64_MAX));
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(const Json inspection, RunInspect(connection, request_));
    HM_TRY(output.Emit([&] { return Json(inspection); }, [&](Page& page) { WriteInspection(page, inspection); }));
    return ExitCode::kClean;
  }

 private:
  InspectRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeInspectCommand() { return std::make_unique<InspectCommand>(); }

}  // namespace hivemend
