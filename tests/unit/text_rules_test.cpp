// What the values in files without column names can show.

#include <random>

#include "fakes/fake_warehouse.h"

namespace hivemend {

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using ValueMaker = std::function<std::string(std::mt19937&)>;

std::string Identifier(std::mt19937& chance) { return std::to_string(8'800'000'000 + (chance() % 100'000'000)); }
std::string Amount(std::mt19937& chance) { return fmt::format("{}.{:02}", 1 + (chance() % 899), chance() % 100); }
std::string Small(std::mt19937& chance) { return std::to_string(1 + (chance() % 39)); }
std::string City(std::mt19937& chance) { return Strings{"Oslo", "Lisbon", "Nairobi", "Lima"}[chance() % 4]; }
std::string Email(std::mt19937& chance) { return fmt::format("user{}@example.com", chance() % 9999); }
std::string Day(std::mt19937& chance) { return fmt::format("2024-05-{:02}", 1 + (chance() % 28)); }
std::string Dirty(std::mt19937& chance) { return chance() % 100 < 15 ? "n/a" : Small(chance); }
std::string Blank(std::mt19937& /*chance*/) { return ""; }
std::string Null(std::mt19937& /*chance*/) { return "\\N"; }

std::string LinesOf(const std::vector<ValueMaker>& makers, unsigned seed = 1) {
  std::mt19937 chance(seed);
  TextRows rows(60);
  for (Strings& row : rows) {
    for (const ValueMaker& make : makers) row.push_back(make(chance));
  }
  return TextFile(rows);
}

class TextRules : public FakeWarehouse {
 protected:
  /// Of a new table with one such file.
  Report CheckLines(const std::string& columns, const std::vector<ValueMaker>& makers) {
    const std::string name = fmt::format("shop.t{}", ++tables_);
    store.Put(AddTable(name, {.columns = columns}) + "/000000_0", LinesOf(makers));
    return Check({name});
  }

  Strings LikelyOrder(const std::string& columns, const std::vector<ValueMaker>& makers) {
    const Report report = CheckLines(columns, makers);
    EXPECT_THAT(Alarms(report), ElementsAre("values-shifted"));
    return FindingOf(report, "values-shifted").evidence["likely_order"].AsStrings();
  }

 private:
  int tables_ = 0;
};

TEST_F(TextRules, FindAShiftWithoutHelpFromNames) {
  EXPECT_THAT(LikelyOrder("a:date,b:string,c:int", {City, Small, Day}), ElementsAre("b", "c", "a"));
  EXPECT_THAT(LikelyOrder("a:decimal(18,2),b:string", {Identifier, Amount}), ElementsAre("b", "a"));
  EXPECT_THAT(LikelyOrder("a:string,b:date", {City, Email, Day}), ElementsAre("a", "field 2", "b"));
  EXPECT_THAT(LikelyOrder("a:string,added:date,b:int", {City, Small}), ElementsAre("a", "b"));
}

TEST_F(TextRules, AreQuietOnNearMisses) {
  EXPECT_THAT(Alarms(CheckLines("qty:int,city:string", {Dirty, City})), IsEmpty());
  EXPECT_THAT(Alarms(CheckLines("city:string,user_id:string,price:string", {Amount, Day, Amount})), IsEmpty());
  EXPECT_THAT(Alarms(CheckLines("fee:decimal(9,2),rate:string", {Small, Amount})), IsEmpty());
  EXPECT_THAT(Alarms(CheckLines("user_id:double,price:string", {Identifier, Amount})), IsEmpty());
  EXPECT_THAT(Alarms(CheckLines("a:int,b:string", {Blank, City})), IsEmpty());
}

TEST_F(TextRules, SeeASwapOfStringsBetweenPartitions) {
  AddTable("shop.orders", {.columns = "a:string,b:string", .keys = "dt:string"});
  for (const unsigned day : {1U, 2U, 3U, 4U}) {
    store.Put(AddPartition("shop.orders", fmt::format("dt={}", day)) + "/000000_0",
              day == 2 ? LinesOf({City, Email}, day) : LinesOf({Email, City}, day));
  }
  EXPECT_THAT(FindingOf(Check(), "values-shifted").partitions, ElementsAre("dt=2"));
}

TEST_F(TextRules, DoNotTakeAColumnThatReplacesAnotherForASwap) {
  AddTable("shop.orders", {.columns = "old:string,new:string", .keys = "dt:string"});
  store.Put(AddPartition("shop.orders", "dt=1") + "/000000_0", LinesOf({City, Null}));
  store.Put(AddPartition("shop.orders", "dt=2") + "/000000_0", LinesOf({Null, City}));
  EXPECT_THAT(Alarms(Check()), IsEmpty());
}

}  // namespace

}  // namespace hivemend
