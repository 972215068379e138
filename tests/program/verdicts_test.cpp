// Each file of tests/data/verdicts gives the exit code in its name, under default settings.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

struct VerdictCase {
  const char* file;
  const char* words;  // Must be in the output, to show that it fails for the right reason.
};

std::ostream& operator<<(std::ostream& stream, const VerdictCase& one) {
  return stream << one.file;
}

class Verdicts : public Program, public testing::WithParamInterface<VerdictCase> {};

TEST_P(Verdicts, GiveTheirExitCodes) {
  const std::string name = GetParam().file;
  const Exit exit = run({source_path("tests/data/verdicts/" + name + ".yaml")});
  EXPECT_EQ(exit.code, name.ends_with(".pass") ? 0 : name.ends_with(".fail") ? 1 : 2);
  EXPECT_TRUE(has(exit.out + exit.err, GetParam().words));
}

// `chatter` needs MuJoCo, and is in tests/engines.
INSTANTIATE_TEST_SUITE_P(
    Cases, Verdicts,
    testing::Values(VerdictCase{"declared-limits.pass", "0.900"},
                    VerdictCase{"explosion-beside-a-fan.fail", "had gained"},
                    VerdictCase{"impossible-inertia.fail", "FAIL (invalid)"},
                    VerdictCase{"limit-without-a-figure.fail", "rows has no figure"},
                    VerdictCase{"one-of-three-falls.fail", "lowest_m 0.05 < 1"},
                    VerdictCase{"only-the-reference-passes.fail", "The gate (any) fails"},
                    VerdictCase{"peak-between-frames.fail", "peak_N 576"},
                    VerdictCase{"shaken-cup.pass", "1 of 1"},
                    VerdictCase{"through-a-round-table.fail", "`ball` fell through `top`"},
                    VerdictCase{"tumbler-gains-energy.fail", "had gained"},
                    VerdictCase{"twelve-boxes.pass", "1 of 1"},
                    VerdictCase{"weak-motor.pass", "weak-drive"},
                    VerdictCase{"window-past-the-end.refuse", "the run ends at 2 s"}));

using Defaults = Program;

TEST_F(Defaults, WhatAutoResolvesToIsRecordedAndExported) {
  for (const auto& [name, setting, line] :
       {std::tuple{"twelve-boxes", "free_body_constraint_max", R"("free_body_constraint_max":)"},
        {"declared-limits", "enable_joint_limits", R"("enable_joint_limits":true)"},
        {"weak-motor", "drive_mode", R"("drive_mode":"rows")"}}) {
    const std::string sweep =
        source_path(std::string("tests/data/verdicts/") + name + ".pass.yaml");
    const Json first = Json::parse(run({sweep, "--format=json", "--out", name}).out)["runs"][0];
    EXPECT_NE(first["settings"].at(setting), "auto");
    EXPECT_TRUE(has(run({"export", name}).out, line));
    const Json& value = first["settings"][setting];
    const std::string given = value.is_string() ? value.get<std::string>() : value.dump();
    EXPECT_EQ(run({sweep, "--set", std::string(setting) + "=" + given}).code, 0) << given;
  }
  const std::string boxes = source_path("tests/data/verdicts/twelve-boxes.pass.yaml");
  EXPECT_TRUE(has(run({boxes, "--set=free_body_constraint_max=512"}).out, "FAIL (overflow)"));
}

TEST_F(Defaults, AnAllowedFindingPassesAndIsRecorded) {
  const std::string scene = source_path("tests/data/verdicts/impossible-inertia.fail.yaml");
  const Exit exit = run({scene, "--allow=bad-inertia", "--format=json"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_EQ(Json::parse(exit.out).at("allow"), Json::array({"bad-inertia"}));
  EXPECT_EQ(run({scene, "--allow=dropped"}).code, 1);
  EXPECT_EQ(run({scene, "--allow=bad-inertias"}).code, 2);
}

TEST_F(Defaults, JunitHoldsOnlyWhatXmlCan) {
  write("s.yaml", "scene: " + ball() + "\nvariants: [{label: \"a\xEF\xBF\xBEz\"}]");
  ASSERT_EQ(run({"s.yaml", "--out=o"}).code, 0) << file("stderr");
  EXPECT_TRUE(has(file("o/junit.xml"), "a\xEF\xBF\xBDz"));
}

}  // namespace
}  // namespace steel_sweep
