// A failed run or tuning names its cause and its remedy, and only a sturdy run is recommended.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

std::string advice_case(const std::string& name) {
  return source_path("tests/data/advice/" + name + ".yaml");
}

class Causes : public Program {
 protected:
  std::string advice_of(const Names& words) {
    Names command = words;
    command.insert(command.end(), {"--format=json", "--out=o", "--no-cost"});
    const Exit exit = run(command);
    EXPECT_EQ(exit.code, 1) << exit.err;
    return Json::parse(exit.out).at("advice").dump();
  }
};

TEST_F(Causes, AFailedRunGetsItsRemedy) {
  for (const auto& [name, remedy] : {std::pair("seam", "passes with `material.gap: 0`"),
                                     {"fixed-child", "merge the fixed links"},
                                     {"flywheel", "passes with `angular_damping: 0`"},
                                     {"target-past-limit", "clamp the target"},
                                     {"mimic-fingers", "softer gains or many more iterations"},
                                     {"tiny-steps", "passes with `dt: 0.001`"}})
    EXPECT_TRUE(has(advice_of({advice_case(name)}), remedy)) << name;
}

TEST_F(Causes, AFailedTuningGetsItsRemedy) {
  for (const auto& [name, remedy] : {std::pair("seam", "passes with `material.gap: 0`"),
                                     {"fixed-child", "merge the fixed links"},
                                     {"flywheel", "passes with `angular_damping: 0`"},
                                     {"target-past-limit", "clamp the target"}})
    EXPECT_TRUE(has(advice_of({"tune", advice_case(name), "--set=substeps=8"}), remedy)) << name;
}

TEST_F(Causes, ACasterKeepsItsFrictionOrIsToldOfTheRule) {
  EXPECT_EQ(run({advice_case("caster")}).code, 0);
  EXPECT_TRUE(has(advice_of({advice_case("caster"), "--set=friction_combine=average"}),
                  "passes with `friction_combine: min`"));
}

TEST_F(Causes, TooFewRowsAndNoRemedyAreToldApart) {
  const std::string stack = source_path("scenes/stack.yaml");
  EXPECT_TRUE(has(advice_of({stack, "--set=free_body_constraint_max=20"}),
                  "free_body_constraint_max: auto"));
  EXPECT_EQ(advice_of({advice_case("nearest-miss")}), "[]");
}

TEST_F(Causes, TheNearestMissIsTheNearestOfAll) {
  const Json tuning = Json::parse(run({"tune", advice_case("nearest-miss"), "--format=json"}).out);
  EXPECT_EQ(tuning.at("nearest").at("settings").at("params.p"), 10);
  EXPECT_EQ(tuning.at("nearest").at("metrics").at("err"), 2);
  EXPECT_TRUE(tuning.at("confirmed").is_null());
}

// The real Steel lets the over-relaxed tower fall.
TEST_F(Causes, ARunThatPassesByLuckIsNotRecommended) {
  const Exit exit = run({source_path("sweeps/stack.yaml"), "--no-cost", "--out=o"});
  const Json results = Json::parse(file("o/results.json"));
  EXPECT_TRUE(has(results.at("fragile").dump(), "iterations=6 relaxation=1.8"));
  EXPECT_EQ(results.at("recommended"), "relaxation=1.4");
  EXPECT_TRUE(has(exit.out, "is fragile"));
}

TEST_F(Causes, ATunedFileRunsOnAnotherSolver) {
  write("s.yaml", "scene: " + source_path("scenes/resting-sphere.yaml") + R"(
metrics: {depth: {kind: sag, reduce: max}}
limits: {depth: {max: 50}}
set: {baumgarte: 0.1}
search: {iterations: [3], relaxation: [1.2]})");
  const Exit tuned = run({"tune", "s.yaml", "--no-confirm", "--no-cost", "--out=o"});
  EXPECT_TRUE(has(tuned.out, "unconfirmed"));
  const Exit exit = run({"o/tuned.yaml", "--set=solver=steel,soft_step", "--format=json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json runs = Json::parse(exit.out).at("runs");
  EXPECT_EQ(runs[0]["settings"]["iterations"], 3);
  EXPECT_EQ(runs[1]["settings"]["iterations"], 1);
  EXPECT_TRUE(has(exit.err, "`soft_step` runs without these options of `steel`"));
  EXPECT_EQ(run({"o/tuned.yaml", "--set=solver=soft_step", "--set=relaxation=1"}).code, 2);
  write("typo.yaml",
        "scene: " + ball() + "\noptions_for: steel\nset: {solver: soft_step, iteratons: 5}");
  EXPECT_EQ(run({"typo.yaml"}).code, 2);
  run({"tune", "s.yaml", "--confirm-with=steel", "--no-cost", "--out=o"});
  EXPECT_TRUE(Json::parse(file("o/tune.json")).at("confirmed").is_null());
}

}  // namespace
}  // namespace steel_sweep
