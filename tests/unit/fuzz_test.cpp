// The fuzz targets without libFuzzer: on every input that is kept, and on seeded damage to those.

#include <random>

#include "../fuzz/targets.h"
#include "helpers.h"

namespace hivemend {
namespace {

constexpr unsigned kSeeds = 150;

std::string Damaged(std::string bytes, std::mt19937& random) {
  for (unsigned edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t span = 1 + random() % 16;
    switch (random() % 4) {
      case 0: bytes[at] = static_cast<char>(random()); break;
      case 1: bytes[at] = bytes[random() % bytes.size()]; break;
      case 2: bytes.erase(at, span); break;
      default: bytes.insert(at, bytes.substr(random() % bytes.size(), span));
    }
  }
  return bytes;
}

class Parser : public testing::TestWithParam<std::size_t> {
 protected:
  const FuzzTarget& target = FuzzTargets().at(GetParam());
};

TEST_P(Parser, SurvivesEveryKeptInput) {
  const Strings inputs = target.Inputs();
  ASSERT_FALSE(inputs.empty());
  for (const std::string& input : inputs) EXPECT_NO_THROW(target.run(input)) << testing::PrintToString(input);
}

TEST_P(Parser, SurvivesSeededDamage) {
  const Strings inputs = target.Inputs();
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const std::string& input = inputs.at(random() % inputs.size());
    EXPECT_NO_THROW(target.run(Damaged(input, random))) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Parser, testing::Range(std::size_t{0}, FuzzTargets().size()),
                         [](const auto& each) { return FuzzTargets().at(each.param).name; });

}  // namespace
}  // namespace hivemend
