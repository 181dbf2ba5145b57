#include <thread>

#include "base/byte_stream.h"
#include "base/charset.h"
#include "base/json.h"
#include "base/unicode.h"
#include "base/workers.h"
#include "helpers.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

TEST(Workers, RunsEachNestedTaskOnce) {
  Workers workers(4);
  std::vector<std::atomic<int>> runs(900);
  workers.ForEach(
      30, [&](std::size_t outer) { workers.ForEach(30, [&](std::size_t inner) { ++runs[outer * 30 + inner]; }); });
  EXPECT_TRUE(std::ranges::all_of(runs, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST(Workers, StaysOnTheCallingThreadWithABudgetOfOne) {
  Workers(1).ForEach(
      50, [caller = std::this_thread::get_id()](std::size_t) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(AsUtf8, DecodesUtf16ThatArrivesAByteAtATime) {
  ByteSource trickle = [rest = std::string("\xFF\xFE"
                                           "a\0\x3D\xD8\x00\xDE\xA2\x8B",
                                           10)] mutable -> Result<std::string> {
    std::string piece = rest.substr(0, 1);
    rest.erase(0, 1);
    return piece;
  };
  ByteStream stream(Must(AsUtf8(std::move(trickle))));
  EXPECT_EQ(Must(stream.TakeRest()), "a😀订");
}

TEST(Unicode, MakesTextSafeForATerminal) {
  EXPECT_EQ(Printable("a\x1b\xff\xe2\x80\xae订"), "a\\x1b\\xff\\u202e订");  // NOLINT(misc-misleading-bidirectional)
  EXPECT_EQ(DisplayWidth("订单e\u0301"), 5U);
}

TEST(Json, KeepsTheDigitsOfAParsedNumber) {
  const Json json = Must(Json::Parse(R"( {"a": 0.12345678901234567890123, "b": {"c": ["},:"]} } )"));
  EXPECT_EQ(json["a"].DumpExactly(), "0.12345678901234567890123");
  EXPECT_EQ(json["b"].DumpExactly(), R"({"c":["},:"]})");
}

TEST(Quoting, KeepsNamesAndValuesText) {
  EXPECT_EQ(HiveName("a`; DROP"), "`a``; DROP`");
  EXPECT_EQ(HiveString("it's\\;${x}\n"), R"('it\'s\\\073\044{x}\012')");
}

}  // namespace
}  // namespace hivemend
