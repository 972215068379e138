// The real Newton and MuJoCo. `Live` is short enough for CI; `EverySolver` compiles every solver.
#include <sstream>

#include "lib/external/engines.h"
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

// MuJoCo would put the world back at its start.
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

// A solver that is said to have a feature must answer to it, and one that is not must not.
TEST(EverySolver, HasTheFeaturesThatItIsSaidTo) {
  using enum Feature;
  const std::string scene = R"(
duration: 0.2
ground: true
bodies:
  - {name: ball, sphere: 0.1, position: [0, 0, 0.2], velocity: [1, 0, -1], angular_velocity: [0, 2, 5]}
  - {name: sunk, sphere: 0.1, position: [2, 0, 0.09]})";
  const std::vector<std::pair<Feature, std::string>> changes = {
      {kRestitution, "material.restitution=0.8"},
      {kMargin, "material.margin=0.002"},
      {kContactStiffness, "material.ke=5000"},
      {kContactDamping, "material.kd=50"},
      {kFrictionDamping, "material.kf=1"},
      {kTorsionalFriction, "material.mu_torsional=0.1"},
      {kRollingFriction, "material.mu_rolling=0.1"},
      {kLinearDamping, "linear_damping=1"},
      {kAngularDamping, "angular_damping=1"},
      {kOwnAngularDamping, "bodies.ball.angular_damping=1"},
      {kDepenetrationLimit, "bodies.*.max_depenetration_velocity=0.01"}};
  for (const Solver* solver : all_solvers()) {
    if (!solver->has(kBodies)) continue;
    Names base = {"solver=" + solver->name};
    if (solver->has(kFrictionDamping)) base.emplace_back("substeps=64");
    if (solver->name == "newton.xpbd") base.emplace_back("enable_restitution=true");
    const std::string before = bits_of(run_live(scene, base).results.runs[0], false);
    for (const auto& [feature, change] : changes) {
      Names changed = base;
      changed.push_back(change);
      const Outcome outcome = run_live(scene, changed);
      EXPECT_NE(outcome.status(), Status::kError) << outcome.message();
      EXPECT_EQ(bits_of(outcome.results.runs[0], false) != before, solver->has(feature))
          << solver->name << " " << change;
    }
  }
}

}  // namespace
}  // namespace steel_sweep
