// Pushes, delays, explicit PD and a robot's metrics, against closed forms.
#include <fmt/core.h>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// A 2 kg carriage on a rail, with these keys on its joint.
std::string carriage(const std::string& keys, const std::string& metrics = "") {
  return fmt::format(
      "{{duration: 1, bodies: [{{name: cart, box: [0.1, 0.1, 0.1], mass: 2, joint: {{type: "
      "prismatic, axis: x, {}}}}}],"
      " metrics: {{q: {{kind: joint_position}}, {}}}}}",
      keys, metrics);
}

TEST(Pushes, GiveAFreeBodyAndAFloatingRobotTheirImpulse) {
  const std::string scene = R"(
gravity: [0, 0, 0]
duration: 1
bodies:
  - {name: ball, sphere: 0.1, mass: 2, force: [0, "t < 0.4999 ? 6 : 0", 0], torque: [0, 0, 0.016]}
  - {name: base, sphere: 0.1, mass: 3, position: [5, 0, 0], force: [8, 0, 0]}
  - {name: tail, sphere: 0.1, mass: 1, joint: {type: fixed, parent: base, parent_anchor: [-0.3, 0, 0]}}
metrics:
  ball: {kind: expression, body: ball, value: vy, reduce: final}
  spin: {kind: expression, body: ball, value: wz, reduce: final}
  base: {kind: expression, body: base, value: vx, reduce: final}
)";
  for (const Solver& solver : solvers()) {
    SCOPED_TRACE(solver.name);
    const Outcome outcome =
        run_text(scene, {"solver=" + solver.name, "angular_damping=0", "substeps=32"});
    EXPECT_EQ(outcome.status(), Status::kOk) << outcome.message();
    EXPECT_NEAR(outcome.figure("ball"), 6 * 0.5 / 2, 3e-3);
    EXPECT_NEAR(outcome.figure("spin"), 0.016 / (0.4 * 2 * 0.01), 5e-3);
    EXPECT_NEAR(outcome.figure("base"), 8.0 / 4, 1e-2);
  }
}

TEST(Pushes, KeepTheirImpulseBetweenTwoControlTicks) {
  const std::string scene = R"(
gravity: [0, 0, 0]
duration: 0.2
bodies: [{name: ball, sphere: 0.1, mass: 1, force: ["t > 0.1045 && t < 0.1145 ? 100 : 0", 0, 0]}]
metrics: {v: {kind: expression, value: vx, reduce: final}}
)";
  EXPECT_NEAR(run_text(scene, {"dt=0.001", "fps=50", "control_hz=50"}).figure("v"), 1, 1e-4);
}

TEST(Delay, HoldsBackAnActuatorOnItsJoint) {
  const auto speed = [](const std::string& delay) {
    const std::string scene =
        "{duration: 1, bodies: [{name: cart, sphere: 0.1, mass: 2, joint: {type: prismatic, axis: "
        "x, delay: " +
        delay +
        "}}], actuators: [{name: motor, joint: cart, ctrl: 10, time_constant: 0.01}], metrics: {v: "
        "{kind: joint_velocity, reduce: final}}}";
    return run_text(scene, {"dt=0.002"}).figure("v");
  };
  EXPECT_NEAR(speed("0") - speed("0.6"), 10 * 0.6 / 2, 1e-3);
}

// The box slides v²/2μg.
TEST(ContactSlip, IsNotLostBetweenSamples) {
  const std::string scene = R"(
ground: true
material: {mu: 0.5}
duration: 1
bodies: [{name: box, box: [0.1, 0.1, 0.01], position: [0, 0, 0.01], velocity: [1.962, 0, 0]}]
metrics: {slip: {kind: contact_slip, unit: m}}
)";
  EXPECT_NEAR(run_text(scene, {"dt=0.001", "fps=5", "sample_hz=5"}).figure("slip"),
              1.962 * 1.962 / kGravity, 3e-3);
}

TEST(Pushes, AreRefusedOnWhatCannotMove) {
  EXPECT_TRUE(has(error_of("bodies: [{name: a, type: kinematic, sphere: 1, force: [1, 0, 0]}]"),
                  "nothing can push it"));
}

// A steady force from the time d on gives q = F·(t - d)²/2m, and semi-implicit Euler adds F·h·(t -
// d)/2m.
TEST(Delay, HoldsACommandBackByAnyShareOfAStep) {
  for (const double delay : {0.0, 0.2, 0.2033}) {
    const Outcome outcome =
        run_text(carriage(fmt::format("force: 4, delay: {}", delay)), {"dt=0.01"});
    EXPECT_NEAR(outcome.figure("q"), (1 - delay) * (1 - delay + 0.01), 5e-5) << delay;
  }
}

TEST(Delay, CountsInTheTrackingError) {
  const std::string metrics = "lag: {kind: tracking_error, from: 0.5, reduce: mean, unit: m}";
  const auto lag = [&](const char* delay) {
    return run_text(carriage(std::string("ke: 1e6, kd: 100, target: t, delay: ") + delay, metrics),
                    {"dt=0.001"})
        .figure("lag");
  };
  EXPECT_NEAR(lag("0.1") - lag("0"), 0.1, 1.5e-3);
}

TEST(ExplicitPd, IsTheClippedForceOfEachTickHeldUntilTheNext) {
  double q = 0;
  double speed = 0;
  double force = 0;
  double saturated = 0;
  for (int step = 0; step < 1000; ++step) {
    if (step % 20 == 0) force = std::clamp(200 * (0.5 - q) - 10 * speed, -30.0, 30.0);
    speed += force / 2 * 1e-3;
    q += speed * 1e-3;
    saturated += std::abs(force) == 30 ? 1 : 0;
  }
  const std::string scene = carriage("ke: 200, kd: 10, target: 0.5, effort_limit: 30, pd: explicit",
                                     "peak: {kind: joint_torque}, full: {kind: saturation}");
  for (const Names& settings :
       {Names{"control_hz=50"}, {"pd_hz=50", "solver=soft_step", "inner_steps=1"}}) {
    const Outcome outcome = run_text(scene, concatenate(settings, {"dt=0.001"}));
    EXPECT_EQ(outcome.status(), Status::kOk) << outcome.message();
    EXPECT_NEAR(outcome.figure("q"), q, 1e-5);
    EXPECT_NEAR(outcome.figure("peak"), 30, 1e-5);
    EXPECT_NEAR(outcome.figure("full"), saturated / 1001, 1e-6);
  }
}

// Each pair of gains lies 10% to either side of a bound: kd·T < 2m, and ke·(T - h)/2 < kd.
TEST(ExplicitPd, IsCalledUnstableJustWhereItSwingsEverWider) {
  for (const auto& [gains, is_stable] : {std::pair{"ke: 10, kd: 180", true},
                                         {"ke: 10, kd: 220", false},
                                         {"ke: 1000, kd: 10.5", true},
                                         {"ke: 1000, kd: 8.5", false}}) {
    SCOPED_TRACE(gains);
    const std::string scene =
        carriage(std::string(gains) + ", qd: 0.01, pd: explicit",
                 "late: {kind: joint_speed, from: 0.7, reduce: max, unit: m/s}");
    const Names settings = {"dt=0.001", "control_hz=50"};
    EXPECT_EQ(findings_of(scene, settings).starts_with("unstable-joint"), !is_stable);
    EXPECT_EQ(run_text(scene, settings).figure("late") < 0.01, is_stable);
  }
}

TEST(RobotMetrics, TorqueHoldsTheLoadAndItsRmsAndPercentileAreASines) {
  const Outcome outcome = run_text(
      carriage("force: 3 * sin(2 * pi * t)",
               "rms: {kind: joint_torque, reduce: rms}, p95: {kind: joint_torque, reduce: p95}"),
      {"dt=0.001"});
  EXPECT_NEAR(outcome.figure("rms"), 3 / std::sqrt(2.0), 3e-3);
  EXPECT_NEAR(outcome.figure("p95"), 3 * std::sin(0.95 * portable::kPi / 2), 3e-3);
  const Outcome held = run_text(
      "{bodies: [{sphere: 0.1, mass: 2, joint: {type: prismatic, axis: z, ke: 1e3, kd: 90}}], "
      "metrics: {f: {kind: joint_torque, reduce: final}}}");
  EXPECT_NEAR(held.figure("f"), 2 * kGravity, 1e-2);
}

TEST(RobotMetrics, SlipAirTimeTiltAndGraspRotation) {
  const Outcome outcome = run_text(R"(
ground: true
material: {mu: 0.5}
duration: 1
bodies:
  - {name: puck, box: [0.1, 0.1, 0.01], position: [0, 0, 0.01], velocity: [2, 0, 0]}
  - {name: wheel, sphere: 0.1, position: [0, 1, 0.1], velocity: [1, 0, 0], angular_velocity: [0, 10, 0]}
  - {name: stone, sphere: 0.1, position: [0, 2, 0.1], velocity: [0, 0, 2]}
  - {name: hand, type: kinematic, sphere: 0.1, position: [0, 3, 1], angular_velocity: [0, 0, 0.3]}
metrics:
  slid: {kind: contact_slip, body: puck, unit: m}
  rolled: {kind: contact_slip, body: wheel, unit: m}
  flight: {kind: air_time, body: stone}
  tilt: {kind: tilt, body: wheel, to: 0.1}
  turned: {kind: grasp_rotation, body: puck, relative_to: hand, from: 0.5}
)",
                                   {"dt=0.001", "angular_damping=0"});
  EXPECT_NEAR(outcome.figure("slid"), 4 / (2 * 0.5 * kGravity), 5e-3);
  EXPECT_LT(outcome.figure("rolled"), 1e-3);
  EXPECT_NEAR(outcome.figure("flight"), 4 / kGravity, 4e-3);
  EXPECT_NEAR(outcome.figure("tilt"), 1, 1e-3);
  EXPECT_NEAR(outcome.figure("turned"), 0.15, 1e-3);
}

}  // namespace
}  // namespace steel_sweep
