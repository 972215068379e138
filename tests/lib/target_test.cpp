// What each target lets `tune` search, and what it is handed.
#include <algorithm>

#include "lib/report/tune/hand_over.h"
#include "lib/study/check/check.h"
#include "lib/study/run/verdict.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kTray = R"(
scene:
  ground: true
  bodies:
    - {name: tray, box: [0.2, 0.2, 0.02], position: [0, 0, 0.02], mass: 1}
    - {name: load, box: [0.05, 0.05, 0.05], position: [0, 0, 0.09], mass: 30}
  metrics: {sag_mm: {kind: sag, body: load, reduce: mean, from: 1}}
limits: {sag_mm: {min: -1, max: 1}}
)";

constexpr const char* kHinge = R"(
scene:
  duration: 0.5
  bodies: [{name: arm, sphere: 0.1, joint: {type: revolute, axis: z, ke: 50, kd: 2, friction: 0.01, target: 1}}]
  metrics: {q: {kind: joint_position}}
limits: {q: {min: 0.9}}
search: {iterations: [4]}
)";

class Targets : public testing::Test {
 protected:
  SearchSpace& space_for(const std::string& target, const std::string& yaml) {
    return space_.emplace(
        read_sweep(folder_.write("tune.yaml", yaml)),
        TuneRequest{.overrides = {}, .target = target, .confirm_with = "", .timed = false},
        catalog_);
  }

  std::string lines_for(const std::string& target, const std::string& yaml) {
    SearchSpace& space = space_for(target, yaml);
    const Tuning tuning = tune(space, {*make_cpu_engine(), 2});
    return join(answer_lines(space, tuning.finalists.at(tuning.winner.value_or(SIZE_MAX))), "\n");
  }

  TemporaryFolder folder_;
  Catalog catalog_;
  std::optional<SearchSpace> space_;
};

bool uses_momentum(const Candidate& candidate) {
  return candidate.cases[0].settings.is_on("nesterov_momentum");
}

TEST_F(Targets, OnlyCudaGetsMomentumAndTheOthersHearOfIt) {
  EXPECT_TRUE(std::ranges::any_of(space_for("newton-cuda", kTray).candidates(), uses_momentum));
  SearchSpace& space = space_for("", kTray);
  EXPECT_EQ(space.target().name, "newton");
  EXPECT_TRUE(std::ranges::none_of(space.candidates(), uses_momentum));

  SearchSpace& few = space_for(
      "", kTray + std::string("search: {iterations: [16, 48], nesterov_momentum: [false, true]}"));
  const Tuning tuning = tune(few, {*make_cpu_engine(), 2});
  ASSERT_NE(tuning.ruled_out, nullptr);
  EXPECT_EQ(tuning.ruled_out->label, "iterations=16 nesterov_momentum=true");
  EXPECT_EQ(tuning.confirmation.holds, std::nullopt);
}

TEST_F(Targets, ASweepThatAsksForWhatNewtonLacksGetsTheTargetThatHasIt) {
  const std::string tray = kTray;
  EXPECT_EQ(space_for("", tray + "set: {nesterov_momentum: true}\nsearch: {iterations: [8]}")
                .target()
                .name,
            "newton-cuda");
  EXPECT_EQ(space_for("", tray + "set: {solver: soft_step}").target().name, "steel-sweep");
  EXPECT_EQ(space_for("", tray + "set: {friction_combine: min}").target().name, "newton");
  EXPECT_EQ(space_for("", tray + "set: {friction_combine: min, ground.mu: 0.1}").target().name,
            "steel-sweep");
  EXPECT_THROW(space_for("newton", tray + "set: {solver: soft_step}"), InputError);
}

TEST_F(Targets, IsaacLabsDefaultsHoldUnlessTheSweepOrSceneGivesOthers) {
  const auto first = [&](const std::string& more) {
    return space_for("isaaclab", kTray + more).candidates()[0].cases[0];
  };
  const steel_sweep::Run plain = first("");
  EXPECT_EQ(plain.settings.number("baumgarte"), 0.05);
  EXPECT_EQ(plain.settings.number("friction_anchor_beta"), 0);
  EXPECT_EQ(plain.model().shapes[1].material.gap, 0.01);
  EXPECT_FALSE(contains(plain.assigned, "relaxation"));
  const steel_sweep::Run own = first("set: {baumgarte: 0.3, material.gap: 0.02}");
  EXPECT_EQ(own.settings.number("baumgarte"), 0.3);
  EXPECT_EQ(own.model().shapes[1].material.gap, 0.02);
}

TEST_F(Targets, IsaacLabOnMujocoWarpIsSearchedOnTheLanesAndToldEveryOption) {
  const std::string lines =
      lines_for("isaaclab", kHinge + std::string("set: {solver: mujoco_lanes, ls_tolerance: 0.1}"));
  EXPECT_EQ(space_->target().name, "isaaclab-mjwarp");
  for (const char* part :
       {"class TunedSolverCfg(MJWarpSolverCfg)", "ls_tolerance: float = 0.1", "iterations=4",
        "integrator=\"euler\"", "solver=\"newton\"", "njmax=3", "at most 0 contacts and 1 rows"})
    EXPECT_TRUE(has(lines, part));
}

TEST_F(Targets, SolrefIsPrintedForMujocoAndRefusedForMujocoWarp) {
  const std::string tray =
      kTray +
      std::string("set: {material.solref: [0.004, 1], material.solimp: [0.99, 0.999, 0.001]}");
  EXPECT_TRUE(
      has(lines_for("mujoco", tray), R"(solref="0.004 1" solimp="0.99 0.999 0.001 0.5 2")"));
  EXPECT_THROW(space_for("isaaclab-mjwarp", tray), InputError);
}

TEST_F(Targets, MujocoWarpTakesTheLargerFriction) {
  const std::string tray = kTray + std::string("set: {ground.mu: 0.1");
  const steel_sweep::Run run = space_for("isaaclab-mjwarp", tray + "}").candidates()[0].cases[0];
  EXPECT_EQ(run.solver->name, "mujoco_lanes");
  EXPECT_EQ(options_of(run).friction_combine, kernels::Combine::kMax);
  EXPECT_THROW(
      space_for("isaaclab-mjwarp", tray + ", solver: mujoco_lanes, friction_combine: min}"),
      InputError);
}

TEST_F(Targets, JointFrictionIsLeftOutForACpuAndSaidSo) {
  EXPECT_FALSE(has(lines_for("newton", kHinge), "enable_joint_friction"));
  EXPECT_TRUE(has(join(space_->written().notes, "\n"), "joint friction only on CUDA"));
  EXPECT_TRUE(has(lines_for("newton-cuda", kHinge), "enable_joint_friction=True"));
}

TEST_F(Targets, TheLinesHaveTheWholeWinner) {
  const std::string steel =
      lines_for("", contents_of(source_path("tests/data/advice/paste-steel.yaml")));
  for (const char* part : {"shape_gap[:] = [0.005]", "rigid_body_angular_damping.fill_(0.5)",
                           "iterations=48", "collide_every = 4", "sim_dt = 1 / 240"})
    EXPECT_TRUE(has(steel, part));
  EXPECT_TRUE(has(lines_for("", contents_of(source_path("tests/data/advice/paste-xpbd.yaml"))),
                  "SolverXPBD(model, angular_damping=1.0)"));
  const std::string isaac = lines_for("isaaclab", kHinge);
  for (const char* part : {"iterations=4", "baumgarte=0.05", "enable_joint_friction: bool = True",
                           "stiffness=50.0", "gap = 0.01"})
    EXPECT_TRUE(has(isaac, part));
}

TEST_F(Targets, TheLinesNameWhatOnlyTheScriptAddsToAFile) {
  const std::string lines = lines_for("", R"(
scene:
  duration: 0.1
  import: [{file: )" + source_path("tests/data/advice/finger.urdf") +
                                              R"(}]
  joints: {j2: {mimic: j1}}
  metrics: {q: {kind: joint_position}}
limits: {q: {max: 1}}
search: {iterations: [4]})");
  EXPECT_TRUE(has(lines, "the first targets, the scene's mimic joints."));
}

TEST(Margins, BetweenTwoBoundsAreAShareOfHalfTheWidth) {
  const Limit limit = {"q", 24.9, 25.1};
  const MetricStats middle = {25, 25, 25};
  const MetricStats outside = {25.3, 25.3, 25.3};
  EXPECT_NEAR(margin_of(limit, &middle), 1, 1e-9);
  EXPECT_NEAR(margin_of(limit, &outside), -2, 1e-9);
  EXPECT_NEAR(widened(limit, -2).max.value_or(0), 25.3, 1e-9);
}

TEST(LoaderDifferences, AreFoundInAUrdfWithTheirLines) {
  const TemporaryFolder folder;
  const auto differences = [&](const std::string& shape, const std::string& joint) {
    const Plan plan = make_plan(
        folder.write(
            "r.urdf",
            R"(<robot name="r"><link name="base"/>
<link name="arm"><collision><geometry>)" +
                shape + R"(</geometry></collision></link>
<joint name="j" )" +
                joint +
                R"(<parent link="base"/><child link="arm"/><axis xyz="0 0 1"/></joint></robot>)"),
        {});
    std::string text;
    for (const SharedFinding& finding : find_loader_differences(plan))
      text += finding.where + ":" + std::to_string(finding.place.line) + " " + finding.message;
    return text;
  };
  const std::string ball = R"(<sphere radius="0.1"/>)";
  EXPECT_EQ(differences(ball, R"(type="continuous">)"), "");
  EXPECT_TRUE(has(
      differences(ball, R"(type="revolute"><limit lower="0" upper="0" effort="1" velocity="1"/>)"),
      "j:3 Newton's loader locks"));
  EXPECT_TRUE(has(differences(ball, R"(type="planar">)"), "planar"));
  EXPECT_TRUE(has(differences(R"(<capsule radius="0.1" length="0.2"/>)", R"(type="continuous">)"),
                  "arm:2 "));
}

}  // namespace
}  // namespace steel_sweep
