// Limits hold for all that they measure, a model is run as declared, and nothing falls through.
#include <fmt/core.h>

#include "lib/study/check/check.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

TEST(Limits, HoldForEachBodyAtBothBoundsUnlessAcrossPicksOne) {
  const auto passes = [](const std::string& keys, const std::string& limit) {
    return run_text(fmt::format(R"(
scene: {{gravity: [0, 0, 0], bodies: [{{repeat: {{i: 3}}, sphere: 0.1, position: [0, 0, 1 + i]}}]}}
metrics: {{z: {{kind: height, {}}}}}
limits: {{z: {{{}}}}})",
                                keys, limit))
        .passed();
  };
  for (const std::string reduce : {"reduce: final", "reduce: max", "reduce: min", "reduce: mean"}) {
    EXPECT_TRUE(passes(reduce, "min: 0.5, max: 3.5")) << reduce;
    EXPECT_FALSE(passes(reduce, "min: 1.5")) << reduce;
    EXPECT_FALSE(passes(reduce, "max: 2.5")) << reduce;
    EXPECT_TRUE(passes(reduce + ", across: max", "min: 2.5")) << reduce;
    EXPECT_TRUE(passes(reduce + ", across: min", "max: 1.5")) << reduce;
  }
}

TEST(Limits, AWindowPastTheEndIsRefusedUnlessTheSweepShortensTheRunAndSetsNoLimit) {
  const std::string scene =
      "scene: {duration: 3, bodies: [{sphere: 1}], metrics: {z: {kind: height, from: 1, to: 3}}}\n";
  EXPECT_EQ(error_of(scene), "no error");
  EXPECT_TRUE(std::isnan(run_text(scene, {"duration=2"}).figure("z")));
  EXPECT_TRUE(
      has(error_of(scene + "limits: {z: {max: 1}}", {"duration=2"}), "the run ends at 2 s"));
  EXPECT_TRUE(has(error_of(scene + "metrics: {late: {kind: height, from: 4}}"), "`from: 4`"));
}

// The shot crosses 0.125 m a step, and no gap warns of the obstacle.
TEST(FallThrough, IsCaughtForEveryPairOfShapes) {
  const Names obstacles = {
      "box: [0.3, 0.3, 0.004]",
      "cylinder: [0.3, 0.004]",
      "ellipsoid: [0.3, 0.3, 0.004]",
      "cone: [0.3, 0.004]",
      "sphere: 0.02",
      "capsule: [0.02, 0.001]",
      "hull: [[-1, -1, 0], [1, -1, 0], [0, 1, 0], [0, 0, 0.01]]",
      "mesh: {vertices: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]], triangles: [[0, 1, 2]]}",
      "heightfield: {size: [1, 1], height: 0.001 * x, cells: [3, 3]}"};
  const Names shots = {"sphere: 0.01",           "box: [0.01, 0.01, 0.01]",
                       "capsule: [0.01, 0.005]", "cylinder: [0.01, 0.01]",
                       "cone: [0.01, 0.01]",     "ellipsoid: [0.01, 0.012, 0.008]"};
  for (const std::string& obstacle : obstacles) {
    for (const std::string& shot : shots) {
      const Outcome outcome = run_text(fmt::format(R"(
params: {{aside: 0}}
duration: 0.2
gravity: [0, 0, 0]
material: {{gap: 0}}
bodies:
  - {{name: obstacle, type: static, {}}}
  - {{name: shot, {}, position: [0.002 + aside, 0.001, 1.3125], velocity: [0, 0, -30]}}
)",
                                                   obstacle, shot),
                                       {"params.aside=0,2"});
      EXPECT_TRUE(has(outcome.message(0), "`shot` fell through `obstacle`"))
          << obstacle << ", " << shot;
      EXPECT_TRUE(outcome.passed(1)) << obstacle << ", " << shot;
    }
  }
}

TEST(FallThrough, IsCaughtForALinkWhateverItsGap) {
  const Outcome outcome = run_text(R"(
duration: 0.2
gravity: [0, 0, 0]
bodies:
  - {name: wall, type: static, box: [0.002, 1, 1], position: [1.0625, 0, 0]}
  - {name: shot, sphere: 0.01, joint: {type: prismatic, axis: x, qd: 30}}
)",
                                   {"material.gap=0,0.5", "iterations=0"});
  for (const std::size_t run : {0U, 1U})
    EXPECT_TRUE(has(outcome.message(run), "fell through")) << run;
}

// No centre comes near the other shape, and with no iterations nothing stops the plank.
TEST(FallThrough, IsCaughtFarFromBothCentres) {
  for (const char* support :
       {"shapes: [{capsule: [0.01, 0.5], rpy: [pi / 2, 0, 0], position: [-0.3, 0.3, 0]}, {capsule: "
        "[0.01, 0.5], rpy: [pi / 2, 0, 0], position: [0.3, 0.3, 0]}]",
        "shapes: [{box: [0.5, 0.5, 0.01], position: [-0.52, 0, 0]}, {box: [0.5, 0.5, 0.01], "
        "position: [0.52, 0, 0]}]",
        "mesh: {vertices: [[-0.3, -1, 0], [-0.3, 1, 0], [-2, 0, 0], [0.3, -1, 0], [0.3, 1, 0], [2, "
        "0, 0]], triangles: [[0, 1, 2], [3, 4, 5]]}"}) {
    const Outcome outcome = run_text(fmt::format(R"(
duration: 1
bodies:
  - {{name: support, type: static, {}}}
  - {{name: plank, box: [0.5, 0.1, 0.005], position: [0, 0, 0.05]}}
)",
                                                 support),
                                     {"iterations=0,12"});
    EXPECT_TRUE(has(outcome.message(0), "`plank` fell through `support`")) << support;
    EXPECT_TRUE(outcome.passed(1)) << support << outcome.message(1);
  }
}

// On a soft contact the body sinks about v·√(m/k) = 6 cm, which is three times its radius.
TEST(FallThrough, ASoftContactMaySinkAndRecover) {
  const std::string scene = R"(
ground: true
material: {ke: 2500, kd: 10}
bodies: [{name: ball, sphere: 0.02, mass: 1, position: [0, 0, 0.5]}]
metrics: {lowest: {kind: height, reduce: min}}
)";
  const Outcome outcome =
      run_text(scene, {"solver=semi_implicit", "substeps=64", "material.ke=2500,200"});
  EXPECT_LT(outcome.figure("lowest"), -0.02);
  EXPECT_TRUE(outcome.passed(0)) << outcome.message(0);
  EXPECT_TRUE(has(outcome.message(1), "fell through")) << "it comes to rest 5 cm deep";
}

TEST(FallThrough, IsCaughtWhenARigidContactSinks) {
  EXPECT_TRUE(has(run_file("scenes/hard/mass-ratio.yaml").message(), "fell through"));
}

TEST(Explosion, IsCaughtInBodiesOfAnySize) {
  for (const char* half : {"params.half=0.002", "params.half=0.01", "params.half=0.5"}) {
    const Outcome outcome =
        run_file("scenes/stack.yaml", {half, "params.count=2", "substeps=64", "relaxation=1,2.5"});
    EXPECT_EQ(outcome.status(0), Status::kOk) << half << outcome.message(0);
    EXPECT_EQ(outcome.status(1), Status::kDiverged) << half;
  }
}

// The cube's springs are far too stiff for the step.
TEST(Explosion, IsNotExcusedByADriveOverheadOrATurntableBeneath) {
  for (const char* neighbour :
       {"box: [0.3, 0.03, 0.03], mass: 10, joint: {type: revolute, axis: z, parent_anchor: [0, 0, "
        "0.3], child_anchor: [-0.3, 0, 0], ke: 500, kd: 30, target: 1}",
        "type: kinematic, cylinder: [1, 0.01], position: [0, 0, -0.01], angular_velocity: [0, 0, "
        "0.4]"}) {
    const Outcome outcome = run_text(fmt::format(R"(
ground: true
bodies: [{{{}}}, {{box: [0.01, 0.01, 0.01], mass: 0.05, position: [0.3, -0.1, 0.01]}}])",
                                                 neighbour),
                                     {"solver=featherstone"});
    EXPECT_TRUE(has(outcome.message(), "had gained")) << neighbour;
  }
}

// Holding the arm level takes 49 N·m.
constexpr const char* kLoadedArm = R"(
bodies:
  - {name: arm, sphere: 0.05, mass: 10, joint: {type: revolute, axis: y, child_anchor: [-0.5, 0, 0]}}
metrics: {angle: {kind: joint_position, reduce: max}}
)";

TEST(Declared, LimitsAndFrictionAreEnforcedUnlessSwitchedOff) {
  for (const auto& [declared, off] :
       {std::pair{"joints.arm.limits=[-0.1,0.1]", "enable_joint_limits=false"},
        {"joints.arm.velocity_limit=0.05", "enable_joint_velocity_limits=false"},
        {"joints.arm.friction=50", "enable_joint_friction=false"}}) {
    EXPECT_LT(run_text(kLoadedArm, {declared}).figure("angle"), 0.101) << declared;
    const Outcome free = run_text(kLoadedArm, {declared, off});
    EXPECT_GT(free.figure("angle"), 3) << declared;
    EXPECT_TRUE(free.passed()) << free.message();
  }
}

TEST(Declared, ABrokenLimitMakesTheRunInvalid) {
  const Names no_iterations = {"joints.arm.limits=[-0.1,0.1]", "iterations=0"};
  const Outcome outcome = run_text(kLoadedArm, no_iterations);
  EXPECT_EQ(outcome.status(), Status::kInvalid);
  EXPECT_TRUE(has(outcome.message(), "past its `limits` of 0.1"));
  for (const char* declared : {"joints.arm.velocity_limit=0.05", "joints.arm.effort_limit=5"}) {
    EXPECT_EQ(run_text(kLoadedArm, {declared, "joints.arm.ke=1000", "joints.arm.kd=30",
                                    "solver=featherstone", "substeps=64"})
                  .status(),
              Status::kInvalid)
        << declared;
  }
}

TEST(Declared, AViolatedCouplingMakesTheRunInvalid) {
  const std::string arm = R"(
bodies:
  - {name: wheel, sphere: 0.1, mass: 1, joint: {type: revolute, axis: z, parent_anchor: [0, 2, 0]}}
  - {name: arm, sphere: 0.05, mass: 10, joint: {type: revolute, axis: y, child_anchor: [-0.5, 0, 0])";
  for (const auto& [rest, setting, words] :
       {std::tuple{", mimic: wheel}}", "iterations=0,200", "away from what it mimics"},
        {"}}\nloops: [{name: pin, body: arm}]", "iterations=0,200", "`pin` came open"},
        {"}}", "solver=xpbd,steel", "`arm` came apart"}}) {
    const Outcome outcome = run_text(arm + rest, {setting, "substeps=1", "duration=0.5"});
    EXPECT_EQ(outcome.status(0), Status::kInvalid) << words;
    EXPECT_TRUE(has(outcome.message(0), words));
    EXPECT_TRUE(outcome.passed(1)) << outcome.message(1);
  }
}

TEST(Declared, ASolverThatIgnoresRestitutionCannotPass) {
  const std::string ball =
      "{ground: true, bodies: [{sphere: 0.1, restitution: 0.9, position: [0, 0, 1]}]}";
  EXPECT_EQ(findings_of(ball), "");
  EXPECT_EQ(findings_of(ball, {"solver=xpbd"}), "ignored-by-solver test\n");
  EXPECT_EQ(findings_of(ball, {"solver=xpbd", "enable_restitution=true"}), "");
  EXPECT_TRUE(has(findings_of(ball, {"solver=featherstone"}), "ignored-by-solver"));
}

TEST(Size, ALongChainIsNotSingular) {
  const Plan plan = plan_of(R"(
material: {collide: false}
bodies: [{name: link, repeat: {i: 500}, capsule: [0.02, 0.03], joint: {type: revolute, axis: y, chain: true,
          child_anchor: [0, 0, 0.05], parent_anchor: [0, 0, -0.05]}}]
)");
  EXPECT_FALSE(check_plan(plan, false).has_error());
}

// Each link hangs 0.1 m below its joint, on a spring that is too weak.
TEST(Couplings, OnlyAnUpperLimitOnAJointsGapWaivesItsSeparationCheck) {
  const auto status_with = [](const std::string& metric, const std::string& limit) {
    return run_text(R"(
scene:
  duration: 0.5
  bodies:
    - {name: link, repeat: {i: 2}, sphere: 0.05, mass: 5, position: [0, i, 1], joint: {type: ball}}
  metrics: {gap: {kind: joint_gap, )" +
                    metric + R"(}}
set: {solver: semi_implicit, joint_attach_ke: 500, joint_attach_kd: 50, substeps: 32}
limits: {gap: )" + limit +
                    "}")
        .status();
  };
  EXPECT_EQ(status_with("body: link", "{max: 1000}"), Status::kOk);
  EXPECT_EQ(status_with("body: link.0", "{max: 1000}"), Status::kInvalid);
  EXPECT_EQ(status_with("body: link", "{min: 0}"), Status::kInvalid);
  EXPECT_EQ(status_with("across: min", "{max: 1000}"), Status::kInvalid);
}

}  // namespace
}  // namespace steel_sweep
