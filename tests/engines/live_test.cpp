// The real Newton and MuJoCo. `Live` is short enough for CI; `EverySolver` compiles every solver.
#include <sstream>

#include "lib/remote/engines.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

using Live = Program;

// One worker serves all the tests that go through the library.
Outcome run_live(const std::string& yaml, const Names& overrides) {
  static const Engines engines({"", "cpu"});
  Plan plan = make_plan(TemporaryFolder().write("test.yaml", yaml), overrides, engines);
  Results results = run_plan(plan, {*engines.beside(make_cpu_engine())}, Record::kAll);
  return {std::move(plan), std::move(results)};
}

TEST_F(Live, ChatterBetweenFramesFailsItsLimit) {
  const Exit exit = run({source_path("tests/data/verdicts/chatter.fail.yaml")});
  EXPECT_EQ(exit.code, 1);
  EXPECT_TRUE(has(exit.out, "7.74"));
}

TEST_F(Live, MujocosSoftContactSinksAndRecovers) {
  const Outcome outcome = run_live(R"(
ground: true
bodies: [{sphere: 0.01, position: [0, 0, 1]}]
metrics: {lowest: {kind: height, reduce: min}}
)",
                                   {"solver=mujoco", "dt=0.002"});
  EXPECT_LT(outcome.figure("lowest"), -0.005);
  EXPECT_TRUE(outcome.passed()) << outcome.message();
}

TEST_F(Live, SteelGetsTheRowsAndLimitsThatTheSceneNeeds) {
  for (const char* name : {"twelve-boxes", "declared-limits", "weak-motor"}) {
    const Outcome outcome = run_live(
        contents_of(source_path(std::string("tests/data/verdicts/") + name + ".pass.yaml")),
        {"solver=newton.steel"});
    EXPECT_TRUE(outcome.passed()) << name << outcome.message();
  }
}

// A lopsided body tumbles through the air, and a 2 kg ball rests on the ground.
constexpr const char* kThrowAndRest = R"(
duration: 0.5
ground: true
bodies:
  - name: thrown
    position: [0, 0, 3]
    rpy: [0.3, 0.2, 0.1]
    velocity: [1, 2, 3]
    angular_velocity: [0.2, 0.4, 0.6]
    shapes: [{sphere: 0.1}, {sphere: 0.05, position: [0.2, 0.1, 0]}]
  - {name: ball, sphere: 0.1, position: [5, 0, 0.1], mass: 2}
metrics:
  x: {kind: expression, body: thrown, value: x}
  z: {kind: height, body: thrown}
  turn: {kind: expression, body: thrown, value: qz}
  speed: {kind: residual_speed, body: thrown}
  weight: {kind: contact_force, body: ball, reduce: mean, from: 0.3}
  push: {kind: expression, body: ball, value: weight}
  depth: {kind: penetration, body: ball, reduce: final}
  sag: {kind: sag, body: ball}
)";

void expect_mechanics(const std::string& solver) {
  SCOPED_TRACE(solver);
  const Outcome both = run_live(kThrowAndRest, {"solver=steel," + solver, "angular_damping=0",
                                                "worlds=2", "jitter_yaw=0.01"});
  ASSERT_TRUE(both.passed(1)) << both.message(1);
  EXPECT_NEAR(both.figure("speed", 1), std::hypot(1, 2, 3 - kGravity / 2), 2e-2);
  for (const char* metric : {"x", "z", "turn"})
    EXPECT_NEAR(both.figure(metric, 1), both.figure(metric, 0), 2e-3) << metric;
  EXPECT_NEAR(both.figure("depth", 1), std::max(both.figure("sag", 1), 0.0), 1e-3);
  if (both.plan.runs[1].solver->has(Feature::kForceMetric)) {
    EXPECT_NEAR(both.figure("weight", 1), 2 * kGravity, 0.5);
  } else {
    EXPECT_TRUE(std::isnan(both.figure("weight", 1)));
  }
}

TEST_F(Live, SteelAndMujocoObeyMechanics) {
  expect_mechanics("newton.steel");
  expect_mechanics("mujoco");
}

TEST_F(Live, TheRecordedBounceStillHolds) {
  const Json recorded = Json::parse(contents_of(source_path("tests/data/newton-reference.json")));
  const Outcome outcome = run_live(contents_of(ball()), {"solver=newton.steel", "relaxation=1.8"});
  EXPECT_NEAR(outcome.figure("bounce_mm"), recorded["runs"]["ball-overrelaxed"]["exact_bounce"][0],
              0.01);
}

TEST_F(Live, OverflowAndRefusalsAreStatuses) {
  const Outcome outcome = run_live(
      kThrowAndRest,
      {"solver=newton.steel", "free_body_constraint_max,nesterov_momentum=[1,false],[512,true]"});
  EXPECT_EQ(outcome.status(0), Status::kOverflow);
  EXPECT_EQ(outcome.status(1), Status::kError);
  EXPECT_TRUE(has(outcome.message(1), "require CUDA"));
}

// Left alone, MuJoCo resets a world that blows up to its start.
TEST_F(Live, AMujocoBlowUpIsNotHidden) {
  const Outcome outcome =
      run_live(kThrowAndRest, {"solver=mujoco", "gravity=[0,0,-1e12]", "runaway_speed=1e6"});
  EXPECT_EQ(outcome.status(), Status::kDiverged);
}

// A sliding box stops after v²/2μg, with μ the average of 0.2 and the ground's 0.6.
TEST_F(Live, MujocoAveragesFriction) {
  const Outcome outcome = run_live(R"(
ground: {mu: 0.6}
bodies: [{box: [0.1, 0.1, 0.02], position: [0, 0, 0.02], velocity: [2, 0, 0], mu: 0.2}]
metrics: {way: {kind: drift, unit: m}})",
                                   {"solver=mujoco"});
  EXPECT_NEAR(outcome.figure("way"), 4 / (2 * 0.4 * kGravity), 0.03);
}

// A drive, a ball, a d6, a floating base and a kinematic pusher, none of which touch.
constexpr const char* kJoints = R"(
duration: 0.3
bodies:
  - {name: arm, capsule: [0.05, 0.2], mass: 1, rpy: [0.3, 0.2, 0],
     joint: {type: revolute, axis: y, parent_anchor: [0, 0, 1], child_anchor: [0, 0, 0.2], q: 0.2, qd: 1,
             ke: 5, kd: 0.2, target: 0.5 + t}}
  - {name: hand, box: [0.1, 0.1, 0.1], mass: 1,
     joint: {type: prismatic, axis: x, parent: arm, parent_anchor: [0, 0, -0.3], ke: 100, kd: 5, force: 2}}
  - {name: bob, box: [0.1, 0.2, 0.15], mass: 1,
     joint: {type: ball, parent_anchor: [2, 0, 1], child_anchor: [0, 0.1, 0.3], q: [0.4, 0, 0.3], qd: [0, 1, 0.5]}}
  - {name: gimbal, box: [0.1, 0.2, 0.15], mass: 1,
     joint: {type: d6, parent_anchor: [4, 0, 1], child_anchor: [0, 0, 0.3],
             axes: [{type: prismatic, axis: y, qd: 0.3}, {type: revolute, axis: x, q: 0.5}]}}
  - {name: base, box: [0.1, 0.1, 0.1], mass: 2, position: [6, 0, 1], velocity: [0, 1, 1]}
  - {name: flap, box: [0.1, 0.1, 0.1], mass: 1,
     joint: {type: revolute, axis: z, parent: base, child_anchor: [-0.3, 0, 0], qd: 2}}
  - {name: pusher, type: kinematic, sphere: 0.1, position: [8 + t, 0, 0], rpy: [0, 0, 2 * t]}
metrics:
  arm_q: {kind: joint_position, joint: arm}
  hand_x: {kind: expression, body: hand, value: x}
  bob_x: {kind: expression, body: bob, value: x}
  gimbal_y: {kind: expression, body: gimbal, value: y}
  flap_y: {kind: expression, body: flap, value: y}
  pusher_x: {kind: expression, body: pusher, value: x + qz}
)";

// Compares the solver's joint motion with its built-in equivalent's, or else with `steel`'s.
void expect_our_joints(const std::string& solver, double tolerance) {
  SCOPED_TRACE(solver);
  const std::string equivalent = solver.substr(solver.find('.') + 1);
  const bool has_equivalent =
      equivalent != solver && contains(solver_names(), equivalent) && equivalent != "mujoco";
  Names overrides = {"angular_damping=0",
                     equivalent == "semi_implicit" ? "substeps=512" : "substeps=64",
                     "solver=" + (has_equivalent ? equivalent : "steel")};
  const Outcome ours = run_text(kJoints, overrides);
  overrides.back() = "solver=" + solver;
  if (equivalent == "vbd") overrides.emplace_back("iterations=50");
  const Outcome theirs = run_live(kJoints, overrides);
  ASSERT_TRUE(theirs.passed()) << theirs.message();
  for (const Metric& metric : ours.plan.runs[0].metrics())
    EXPECT_NEAR(theirs.figure(metric.name), ours.figure(metric.name), tolerance) << metric.name;
}

TEST_F(Live, SteelAndMujocoGetTheSameJoints) {
  expect_our_joints("newton.steel", 1e-4);
  expect_our_joints("mujoco", 1e-3);
}

TEST_F(Live, MujocoCarriesALoadOnAKinematicBody) {
  const Outcome outcome = run_live(R"(
bodies:
  - {type: kinematic, box: [4, 0.3, 0.05], velocity: [0.5, 0, 0]}
  - {name: load, box: [0.1, 0.1, 0.05], mass: 2, position: [0, 0, 0.1]}
metrics: {weight: {kind: contact_force, body: load}})",
                                   {"solver=mujoco"});
  EXPECT_NEAR(outcome.figure("weight"), 2 * kGravity, 0.01);
}

// With its force capped at 10⁶ N, this drive would be back at its start on every frame.
TEST_F(Live, AMujocoDriveThatBlowsUpIsNotHidden) {
  EXPECT_EQ(run_live("bodies: [{sphere: 0.02, joint: {type: prismatic, axis: x, ke: 1e6, kd: 100, "
                     "target: 1}}]",
                     {"solver=mujoco"})
                .status(),
            Status::kDiverged);
}

// The script launches each kernel directly, and the worker replays graphs.
TEST_F(Live, AnExportedScriptRepeatsTheRun) {
  const std::string scene = write("scene.yaml", kThrowAndRest);
  ASSERT_EQ(run({scene, "--set=solver=newton.steel", "--set=collide_every=3",
                 "--set=linear_damping=0.5", "--device=cpu", "--out=out"})
                .code,
            0);
  ASSERT_EQ(run({"export", "out", "-o", "script.py"}).code, 0);
  const std::string printed = finish(start({"script.py"}, "stdout", find_interpreter(""))).out;
  ASSERT_TRUE(has(printed, "\nthrown "));
  Vector end;
  std::istringstream(printed.substr(printed.find("\nthrown ") + 8)) >> end.x >> end.y >> end.z;
  const Json metrics = Json::parse(file("out/results.json"))["runs"][0]["metrics"];
  EXPECT_NEAR(end.x, metrics["x"], 1e-6);
  EXPECT_NEAR(end.z, metrics["z"], 1e-6);
  EXPECT_FALSE(Json::parse(file("out/replay.json"))["newton_version"].is_null());
}

TEST(EverySolver, ObeysMechanics) {
  for (const Solver& solver : external_solvers()) {
    if (solver.has(Feature::kBodies)) expect_mechanics(solver.name);
  }
}

TEST(EverySolver, GetsTheSameJoints) {
  for (const Solver& solver : external_solvers()) {
    if (solver.has(Feature::kBodies)) expect_our_joints(solver.name, 0.02);
  }
}

TEST(EverySolver, LetsAPinnedSheetHangAtItsLength) {
  const Outcome outcome = run_live("scene: " + source_path("scenes/cloth.yaml") + R"(
set: {substeps: 128, worlds: 2, duration: 0.6}
grid: {solver: [newton.style3d, newton.vbd, newton.xpbd, newton.semi_implicit, newton.featherstone]})",
                                   {});
  for (std::size_t run = 0; run < outcome.plan.runs.size(); ++run) {
    EXPECT_TRUE(outcome.passed(run)) << outcome.message(run);
    EXPECT_NEAR(outcome.figure("sag_mm", run), 405, 10) << outcome.plan.runs[run].label;
  }
}

using Changes = std::vector<std::pair<Feature, std::string>>;

// Changing a feature must change a solver's result if and only if the solver claims that feature.
void expect_features(const std::string& scene, const Changes& changes) {
  for (const Solver* solver : all_solvers()) {
    if (!solver->has(Feature::kBodies)) continue;
    Names base = {"solver=" + solver->name};
    if (solver->has(Feature::kFrictionDamping)) base.emplace_back("substeps=512");
    if (solver->name.ends_with("xpbd")) base.emplace_back("enable_restitution=true");
    if (solver->name.ends_with("steel")) base.emplace_back("enable_joint_velocity_limits=true");
    const std::string before = bits_of(run_live(scene, base).results.runs[0], false);
    for (const auto& [feature, change] : changes) {
      Names changed = base;
      changed.push_back(change);
      // Steel needs an option for these features, which Newton supports only on a GPU.
      if (solver->name.ends_with("steel") &&
          contains({Feature::kJointFriction, Feature::kContactStiffness, Feature::kContactDamping},
                   feature))
        continue;
      if (feature == Feature::kMimics && !solver->has(feature)) continue;  // It would be refused.
      const Outcome outcome = run_live(scene, changed);
      EXPECT_NE(outcome.status(), Status::kError) << outcome.message();
      EXPECT_EQ(bits_of(outcome.results.runs[0], false) != before, solver->has(feature))
          << solver->name << " " << change;
    }
  }
}

TEST(EverySolver, HasTheJointFeaturesThatItIsSaidTo) {
  using enum Feature;
  expect_features(R"(
duration: 0.1
bodies:
  - {name: a, sphere: 0.1, joint: {type: revolute, axis: y, child_anchor: [0.1, 0, 0], ke: 5, kd: 0.1, target: 1, qd: 1}}
  - {name: b, sphere: 0.1, joint: {type: revolute, axis: y, parent: a, parent_anchor: [0, 1, 0]}})",
                  {{kArmature, "joints.a.armature=0.1"},
                   {kJointSpring, "joints.a.stiffness=5"},
                   {kJointDamping, "joints.a.damping=0.1"},
                   {kJointFriction, "joints.a.friction=0.5"},
                   {kEffortLimit, "joints.a.effort_limit=0.5"},
                   {kVelocityLimit, "joints.a.velocity_limit=0.1"},
                   {kMimics, "joints.b.mimic=a"}});
}

TEST(EverySolver, HasTheFeaturesThatItIsSaidTo) {
  using enum Feature;
  const std::string scene = R"(
duration: 0.2
ground: true
bodies:
  - {name: ball, sphere: 0.1, position: [0, 0, 0.2], velocity: [1, 0, -1], angular_velocity: [0, 2, 5]}
  - {name: sunk, sphere: 0.1, position: [2, 0, 0.09]})";
  const Changes changes = {{kRestitution, "material.restitution=0.8"},
                           {kMargin, "material.margin=0.002"},
                           {kContactStiffness, "material.ke=5000"},
                           {kContactDamping, "material.kd=50"},
                           {kFrictionDamping, "material.kf=1"},
                           {kTorsionalFriction, "material.condim=4"},
                           {kRollingFriction, "material.condim=6"},
                           {kLinearDamping, "linear_damping=1"},
                           {kAngularDamping, "angular_damping=1"},
                           {kOwnAngularDamping, "bodies.ball.angular_damping=1"},
                           {kDepenetrationLimit, "bodies.*.max_depenetration_velocity=0.01"}};
  expect_features(scene, changes);
}

}  // namespace
}  // namespace steel_sweep
