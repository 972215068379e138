// Joints and their metrics against closed forms.
#include <numbers>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// A 2 kg slider without gravity, finely stepped.
Outcome run_slider(const std::string& joint, const std::string& metrics,
                   const Names& overrides = {}) {
  return run_text(
      "{set: {fps: 1000, substeps: 10}, scene: {gravity: [0, 0, 0], bodies: [{name: s, "
      "sphere: 0.1, mass: 2, joint: {type: prismatic, axis: x, " +
          joint + "}}], metrics: {" + metrics + "}}}",
      overrides);
}

// m·v̇ = -c·v·|v| gives v = v₀ / (1 + c·|v₀|·t/m).
TEST(Joints, QuadraticDampingSlowsASliderAsTheClosedFormDoes) {
  const std::string joint = "qd: -3, quadratic_damping: 0.5";
  const std::string speed = "v: {kind: joint_velocity}";
  const Outcome outcome =
      run_slider(joint, speed, {"duration=2", "solver=steel,soft_step,featherstone,semi_implicit"});
  for (std::size_t run = 0; run < 4; ++run)
    EXPECT_NEAR(outcome.figure("v", run), -1.2, 2e-3) << outcome.plan.runs[run].label;
  EXPECT_TRUE(
      has(findings_of("{bodies: [{sphere: 1, joint: {type: prismatic, axis: x, " + joint + "}}]}",
                      {"solver=xpbd"}),
          "ignored-by-solver"));
}

// Friction opposes v + τ·v̇. So once v is below τ·friction/m, it decays with the time constant τ.
TEST(Joints, FrictionWithALeadEndsInAnExponentialDecay) {
  const Outcome outcome = run_slider("qd: 0.1, friction: 100, friction_lead: 0.1",
                                     "v: {kind: joint_velocity}", {"duration=0.1", "dt=0.0001"});
  EXPECT_NEAR(outcome.figure("v"), 0.1 * std::exp(-1), 1e-4);
}

// ω = 10 and ζ = 0.5.
TEST(Joints, AStepResponseHasTheTextbookOvershootAndSettlingTime) {
  const Outcome outcome =
      run_slider("ke: 200, kd: 20, q: 0.1, target: -0.3",
                 "over: {kind: overshoot, unit: '%'}, settling: {kind: settling_time}, "
                 "error: {kind: tracking_error, unit: m}",
                 {"drive_mode=augmented,rows"});
  for (std::size_t run = 0; run < 2; ++run) {
    EXPECT_NEAR(outcome.figure("over", run), 100 * std::exp(-std::numbers::pi / std::sqrt(3)), 0.1);
    EXPECT_NEAR(outcome.figure("settling", run), 0.808, 0.003);
    EXPECT_NEAR(outcome.figure("error", run), 0.4, 1e-6);
  }
}

TEST(Joints, AJointThatNeverSettlesHasNoSettlingTime) {
  EXPECT_TRUE(std::isnan(
      run_slider("stiffness: 200, q: 0.1", "settling: {kind: settling_time}").figure("settling")));
}

// Following a ramp, the drive lags by kd·v/ke.
TEST(Joints, ATargetMovesNoFasterThanItsRate) {
  const Outcome outcome = run_slider("ke: 2000, kd: 100, target: 5, target_rate: 0.5",
                                     "q: {kind: joint_position, unit: m}");
  EXPECT_NEAR(outcome.figure("q"), 1 - 100 * 0.5 / 2000, 1e-3);
}

TEST(Joints, SettlingIsMeasuredAgainstTheLastRequestedTarget) {
  const std::string metrics = "s: {kind: settling_time, to: 1}";
  EXPECT_TRUE(
      std::isnan(run_slider("ke: 1e5, kd: 900, target: 1, target_rate: 0.1", metrics).figure("s")));
  EXPECT_NEAR(run_slider("ke: 200, kd: 20, target: 't < 1 ? 0.1 : 0'", metrics).figure("s"), 0.808,
              0.003);
  EXPECT_TRUE(
      std::isnan(run_slider("kd: 1, target_velocity: 2", "e: {kind: tracking_error}").figure("e")));
}

TEST(Joints, AMimicJointAddsNoTrackingError) {
  EXPECT_LT(run_text(R"(
gravity: [0, 0, 0]
bodies:
  - {name: a, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, ke: 200, kd: 40, target: 0.1}}
  - {sphere: 0.1, mass: 1, position: [0, 1, 0], joint: {type: prismatic, axis: x, mimic: a}}
metrics: {error: {kind: tracking_error, reduce: final}})")
                .figure("error"),
            1e-4);
}

TEST(Joints, ADistantKinematicBodyDoesNotExcuseAnEnergyGain) {
  EXPECT_EQ(run_text(R"(
duration: 0.2
bodies:
  - {type: kinematic, sphere: 0.1, position: [0, 50, 0], velocity: [1, 0, 0]}
  - {sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, stiffness: 233000, q: 1e-4}})",
                     {"runaway_speed=1e6"})
                .status(),
            Status::kDiverged);
}

TEST(Joints, ArmatureAddsInertiaAndAnEffortLimitBoundsTheForce) {
  const Outcome outcome = run_slider("armature: 1, ke: 1e4, target: 100, effort_limit: 6",
                                     "speed: {kind: joint_velocity}", {"drive_mode=rows"});
  EXPECT_NEAR(outcome.figure("speed"), 6.0 / 3 * 2, 2e-3);
}

TEST(Joints, DryFrictionHoldsBelowItsBoundAndBrakesAboveIt) {
  const Outcome outcome = run_slider("friction: 4", "speed: {kind: joint_velocity}",
                                     {"enable_joint_friction=true", "joints.s.force=3.9,-6"});
  EXPECT_NEAR(outcome.figure("speed", 0), 0, 1e-6);
  EXPECT_NEAR(outcome.figure("speed", 1), -(6.0 - 4) / 2 * 2, 2e-3);
}

// Geared 1 to -2, the second slider adds four times its mass to the first one's inertia.
TEST(Joints, AMimicJointPassesForceBothWays) {
  const Frame frame = frame_after(R"(
gravity: [0, 0, 0]
bodies:
  - {name: leader, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, force: 13}}
  - {sphere: 0.1, mass: 3, position: [0, 1, 0],
     joint: {type: prismatic, axis: x, q: 0.5, mimic: {joint: leader, ratio: -2, offset: 0.5}}})",
                                  240);
  EXPECT_NEAR(frame.dofs[0].speed, 1, 1e-4);
  EXPECT_NEAR(frame.dofs[1].position, 0.5 - 2 * frame.dofs[0].position, 1e-4);
}

TEST(Joints, AFloatingBaseKeepsItsMomentumWhateverItsDrivesDo) {
  const Plan plan = plan_of(R"(
gravity: [0, 0, 0]
material: {collide: false}
bodies:
  - {name: base, box: [0.1, 0.2, 0.05], angular_damping: 0}
  - {repeat: {i: 2}, box: [0.1, 0.02, 0.02], mass: 2, joint: {type: revolute, axis: [0, i, 1], parent: base, chain: true,
     parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], ke: 5, kd: 0.5, target: 1}})",
                            {"substeps=256"});
  const Frame frame = frame_after(plan.runs[0], 2000);
  Vector linear;
  Vector angular;
  for (std::size_t body = 0; body < 3; ++body) {
    const ModelBody& numbers = plan.runs[0].model().bodies[body];
    const auto& [centre, rotation, velocity, spin] = frame.states[body];
    linear = linear + velocity * numbers.mass;
    angular = angular + cross(centre, velocity * numbers.mass) +
              rotation * (numbers.inertia * (inverse(rotation) * spin));
  }
  EXPECT_GT(length(frame.states[0].angular_velocity), 0.2);
  EXPECT_TRUE(is_near(linear, {}, 2e-3));
  EXPECT_TRUE(is_near(angular, {}, 1e-3));
}

// A level beam on a hinge and a post: each carries half.
TEST(Joints, AContactOnALinkTakesItsShareOfTheLoad) {
  const Outcome outcome = run_text(R"(
bodies:
  - {name: post, type: static, sphere: 0.1, position: [1, 0, -0.12]}
  - {name: beam, box: [0.6, 0.05, 0.02], mass: 4, joint: {type: revolute, axis: y, child_anchor: [-0.5, 0, 0]}}
metrics: {force: {kind: contact_force, body: beam}})");
  EXPECT_NEAR(outcome.figure("force"), 2 * kGravity, 0.01);
}

TEST(Joints, AKinematicLiftCarriesItsLoadWithoutSlip) {
  const Outcome outcome = run_text(R"(
bodies:
  - {name: lift, type: kinematic, box: [0.3, 0.3, 0.02], position: [0.1 * t^2, 0, 0.25 * t^2]}
  - {name: load, box: [0.05, 0.05, 0.02], mass: 1, position: [0, 0, 0.04]}
metrics:
  height: {kind: height, body: load}
  slip: {kind: grasp_slip, body: load, relative_to: lift, from: 0.5})");
  EXPECT_NEAR(outcome.figure("height"), 1.04, 1e-4);
  EXPECT_LT(outcome.figure("slip"), 0.05);
}

TEST(Joints, GraspSlipIsMeasuredInTheHandsFrame) {
  const Outcome outcome = run_text(R"(
gravity: [0, 0, 0]
bodies:
  - {name: hand, sphere: 0.1, velocity: [1, 0, 0]}
  - {name: part, sphere: 0.1, position: [0, 1, 0], velocity: [1, 0, 0.002]}
metrics:
  slip: {kind: grasp_slip, body: part, relative_to: hand, from: 0.5}
  rate: {kind: grasp_slip_rate, body: part, relative_to: hand})");
  EXPECT_NEAR(outcome.figure("slip"), 3, 1e-3);
  EXPECT_NEAR(outcome.figure("rate"), 2, 1e-3);
}

}  // namespace
}  // namespace steel_sweep
