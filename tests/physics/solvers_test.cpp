// The solvers besides `steel`, against closed forms and against figures recorded from Newton.
#include <nlohmann/json.hpp>

#include "lib/study/check/verify.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// Every verdict must agree. The figures that miss are of towers as they topple; see
// docs/fidelity.md.
void expect_same_as_newton(const std::string& solver, const Names& known_misses) {
  const auto recorded = nlohmann::json::parse(
      contents_of(source_path("tests/data/equivalents-reference.json")))["solvers"][solver];
  const Outcome outcome = run_file("sweeps/twins.yaml", {"solver=" + solver});
  ASSERT_EQ(outcome.plan.runs.size(), recorded.size());
  for (std::size_t run = 0; run < recorded.size(); ++run) {
    const std::string& label = outcome.plan.runs[run].label;
    const nlohmann::json& theirs = recorded.at(label);
    EXPECT_EQ(outcome.status(run), theirs.is_null() ? Status::kDiverged : Status::kOk) << label;
    if (theirs.is_null()) continue;
    const double wanted = theirs;
    if (contains(known_misses, label)) continue;
    EXPECT_NEAR(outcome.figure("figure", run), wanted, std::max(0.15 * std::abs(wanted), 0.01))
        << label;
  }
}

TEST(NewtonEquivalents, Xpbd) {
  expect_same_as_newton("xpbd", {"stack substeps=8", "mass-ratio substeps=16"});
}
TEST(NewtonEquivalents, SemiImplicit) {
  expect_same_as_newton("semi_implicit", {"stack substeps=48"});
}
TEST(NewtonEquivalents, Featherstone) {
  expect_same_as_newton("featherstone", {"stack substeps=48"});
}

// Each face has four springs, and carries all that is above it: 1 + 2 + 3 kg in all.
TEST(Solvers, SpringContactsSagByTheSpringFormula) {
  for (const Names& settings : {Names{"solver=semi_implicit", "substeps=64"},
                                {"solver=featherstone", "substeps=64"},
                                {"contact_compliance=true", "iterations=50"}}) {
    Names overrides = {"params.count=3", "material.ke=2500,20000"};
    overrides.insert(overrides.end(), settings.begin(), settings.end());
    const Outcome outcome = run_file("scenes/stack.yaml", overrides);
    for (const auto& [run, ke] : {std::pair{0U, 2500.0}, {1U, 20000.0}})
      EXPECT_NEAR(outcome.figure("sag_mm", run) / (1e3 * 6 * kGravity / (4 * ke)), 1, 0.01)
          << settings[0];
  }
}

// With ω = 100 rad/s, an explicit step is stable below ω·h = 2(√(1 + ζ²) - ζ).
TEST(Solvers, AnExplicitDriveBlowsUpWhereCheckSays) {
  for (const double zeta : {0.0, 0.5, 1.0}) {
    const Plan plan = plan_of(
        "bodies: [{mass: 1, inertia: [0.1, 0.1, 0.1], joint: {type: revolute, axis: y, "
        "child_anchor: "
        "[0, 0, 0.3], ke: 1900, target: 0.1}}]",
        {"solver=featherstone", "joints.*.kd=" + std::to_string(38 * zeta)});
    CheckReport report = check_plan(plan);
    verify(plan, {*make_cpu_engine()}, report);
    const double predicted = report.runs[0].solver_limit.dt;
    EXPECT_NEAR(predicted, 0.02 * (std::hypot(1, zeta) - zeta), 1e-6);
    const Boundary boundary = report.runs[0].measured.value_or(Boundary());
    EXPECT_NEAR(boundary.stable_dt / predicted, 1, 0.02) << zeta;
    EXPECT_NEAR(boundary.unstable_dt / predicted, 1, 0.02) << zeta;
  }
}

// A left-handed gimbal on a slide, and a hinge that turns more than once. With its two
// relaxations unequal, as they are by default, XPBD gives a joint the wrong inertia.
TEST(Solvers, AllMoveJointsAlikeAtAShortStep) {
  const Outcome outcome = run_text(R"(
scene:
  duration: 0.3
  material: {collide: false, mass: 1}
  bodies:
    - {name: wheel, box: [0.2, 0.2, 0.2], joint: {type: revolute, axis: [1, 1, 0], qd: 25, force: 0.1}}
    - name: gimbal
      box: [0.2, 0.3, 0.4]
      joint: {type: d6, child_anchor: [0.1, 0.1, 0.2], parent_rpy: [0.2, 0.3, 0.4], axes: [{type: prismatic, axis: y, force: 2},
              {type: revolute, axis: z, qd: 1}, {type: revolute, axis: y, q: 0.4}, {type: revolute, axis: x, qd: -2}]}
  metrics:
    wheel: {kind: joint_position, joint: wheel}
    slide: {kind: joint_position, joint: gimbal, axis: 0}
    yaw: {kind: joint_position, joint: gimbal, axis: 1}
    pitch: {kind: joint_position, joint: gimbal, axis: 2}
    roll_rate: {kind: joint_velocity, joint: gimbal, axis: 3}
set: {substeps: 256, angular_damping: 0}
variants:
  - grid: {solver: [steel, soft_step, semi_implicit, featherstone]}
  - set: {solver: xpbd, joint_linear_relaxation: 0.4}
)");
  EXPECT_NEAR(outcome.figure("wheel"), 25 * 0.3 + 0.1 / (0.08 / 3) * 0.09 / 2, 2e-3);
  for (std::size_t run = 1; run < outcome.plan.runs.size(); ++run) {
    for (const Metric& metric : outcome.plan.runs[0].metrics())
      EXPECT_NEAR(outcome.figure(metric.name, run), outcome.figure(metric.name), 0.03)
          << metric.name << " " << outcome.plan.runs[run].label;
  }
}

TEST(Solvers, AllReportWeightAndCarryALoadOnAKinematicBelt) {
  for (const Solver& solver : solvers()) {
    const Outcome outcome = run_text(
        R"(
bodies:
  - {type: kinematic, box: [4, 0.3, 0.05], velocity: [0.5, 0, 0]}
  - {name: load, box: [0.1, 0.1, 0.05], mass: 2, position: [0, 0, 0.1]}
metrics:
  weight: {kind: contact_force, body: load}
  speed: {kind: residual_speed, body: load}
  depth: {kind: penetration, reduce: final}
  sag: {kind: sag, body: load})",
        {"solver=" + solver.name, solver.explicit_parts.contacts ? "substeps=256" : "substeps=16"});
    EXPECT_NEAR(outcome.figure("weight"), 2 * kGravity, 0.2) << solver.name;
    EXPECT_NEAR(outcome.figure("speed"), 0.5, 0.01) << solver.name;
    EXPECT_NEAR(outcome.figure("depth"), std::max(outcome.figure("sag"), 0.0), 0.02) << solver.name;
  }
}

TEST(SoftStep, HoldsBothTowersFromJitteredStartsAtItsDefaultsAndCheaply) {
  for (const Names& overrides : {Names{"seed=1"}, {"seed=2", "substeps=8", "inner_steps=6"}}) {
    const Outcome outcome = [&] {
      Plan plan = make_plan(source_path("results/soft-step.yaml"), overrides);
      plan.cost.reset();
      return outcome_of(std::move(plan));
    }();
    for (std::size_t run = 0; run < 2; ++run) {
      EXPECT_TRUE(outcome.passed(run)) << overrides[0];
      EXPECT_LT(outcome.figure("peak_sag_mm", run), 1) << overrides[0];
    }
  }
}

TEST(SoftStep, SolvesTheHardScenesWithinAMillimetre) {
  for (const char* scene :
       {"recovery", "pyramid", "dominoes", "cards", "wrecking-ball", "bounce", "bin", "ramp"}) {
    const Outcome outcome =
        run_file(std::string("scenes/hard/") + scene + ".yaml", {"solver=soft_step"});
    EXPECT_TRUE(outcome.passed()) << scene;
    EXPECT_LT(outcome.figure("error_mm"), 1) << scene;
  }
}

TEST(SoftStep, HoldsLimitsLoopsAndGripsWithNothingToSwitchOn) {
  EXPECT_LT(run_file("scenes/four-bar.yaml", {"solver=soft_step"}).figure("gap_mm"), 1);
  EXPECT_GT(run_file("scenes/gripper.yaml", {"solver=soft_step"}).figure("lift_mm"), 240);
}

TEST(SoftStep, ATumblingBodyKeepsItsSpinAboutItsAxis) {
  const BodyState end =
      frame_after(
          "{gravity: [0, 0, 0], bodies: [{capsule: [0.02, 0.2], angular_velocity: [20, 0, 5]}]}",
          480, {"solver=soft_step", "angular_damping=0"})
          .states[0];
  EXPECT_NEAR((inverse(end.rotation) * end.angular_velocity).z, 5, 0.01);
  EXPECT_NEAR(length(end.angular_velocity), std::hypot(20, 5), 0.01);
}

TEST(SoftStep, ARowOfBallsTransmitsAnImpact) {
  const Frame frame = frame_after(R"(
gravity: [0, 0, 0]
material: {restitution: 1, mu: 0}
bodies:
  - {sphere: 0.05, velocity: [1, 0, 0], position: [-0.5, 0, 0]}
  - {sphere: 0.05, repeat: {i: 8}, position: [0.101 * i, 0, 0]})",
                                  240, {"solver=soft_step"});
  for (std::size_t ball = 0; ball < 9; ++ball)
    EXPECT_NEAR(frame.states[ball].velocity.x, ball == 8 ? 1 : 0, 1e-3);
}

TEST(SoftStep, ACubeThatLandsFlatDoesNotSpin) {
  const Outcome outcome = run_text(R"(
ground: true
bodies: [{box: [0.05, 0.05, 0.05], position: [0, 0, 1.05]}]
metrics: {spin: {kind: residual_spin, reduce: max}, drift: {kind: drift}})",
                                   {"solver=soft_step", "material.restitution=0,0.5"});
  for (std::size_t run = 0; run < 2; ++run) {
    EXPECT_LT(outcome.figure("spin", run), 0.2);
    EXPECT_LT(outcome.figure("drift", run), 2);
  }
}

// `soft_step` looks for contacts only as far as the fastest body could travel.
TEST(SoftStep, StopsAFastShotAtAThinWall) {
  const Frame frame = frame_after(R"(
gravity: [0, 0, 0]
bodies:
  - {type: static, box: [0.002, 1, 1], position: [1.05, 0, 0]}
  - {sphere: 0.01, velocity: [30, 0, 0]})",
                                  24, {"solver=soft_step"});
  EXPECT_NEAR(frame.states[0].centre.x, 1.038, 1e-4);
}

}  // namespace
}  // namespace steel_sweep
