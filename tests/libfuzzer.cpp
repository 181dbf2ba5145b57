// libFuzzer's way in to the targets of fuzz/. FUZZ names one. If FUZZ_SEEDS names a folder, the target's inputs are
// first written there.

#include <algorithm>
#include <cstdint>

#include "fuzz/targets.h"
#include "host/environment.h"
#include "host/installation.h"
#include "host/output_file.h"

namespace {

const hivemend::FuzzTarget* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*values*/) {
  using namespace hivemend;
  setenv("TZDIR", ZoneDirectory().c_str(), 0);
  const auto named = std::ranges::find(FuzzTargets(), Environment("FUZZ"), &FuzzTarget::name);
  Require(named != FuzzTargets().end());
  target = &*named;
  const std::string seeds = Environment("FUZZ_SEEDS");
  for (int number = 0; const std::string& input : seeds.empty() ? Strings() : target->Inputs())
    Require(WriteOutput(fmt::format("{}/seed-{}", seeds, number++), input).has_value());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
