// Controls and metrics act at every step, and the SIMD trackers agree with the scalar reduction.
#include <fmt/core.h>

#include "lib/measure/monitor_setup.h"
#include "lib/study/run/measurement_of.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// An expression that only names a metric has no tracker, so scalar code reduces its samples.
TEST(Monitor, TrackersMatchTheScalarReduction) {
  const std::string scene = R"(
duration: 0.6
ground: true
bodies:
  - {name: brick, box: [0.05, 0.03, 0.02], position: [0, 0, 0.2], rpy: [0.4, 0.2, 0], velocity: [0.5, 0, 0], com: [0.01, 0, 0]}
  - {name: cart, type: kinematic, sphere: 0.02, position: [1, 0.1 * sin(9 * t), 1], rpy: [0, 0, t]}
  - {name: arm, box: [0.2, 0.02, 0.02], joint: {type: revolute, axis: y, parent_anchor: [0, 2, 1], child_anchor: [-0.2, 0, 0],
     ke: 20, kd: 0.1, target: 0.3 + 0.1 * sin(20 * t), limits: [-0.1, 0.5]}}
metrics:
)";
  for (const char* metric :
       {"sag, body: brick", "hop, body: brick", "slip, body: brick, relative_to: cart",
        "drift, body: brick", "height, body: brick", "penetration, body: brick",
        "contact_force, body: brick, against: ground", "residual_speed, body: brick", "energy_gain",
        "joint_position", "joint_velocity", "joint_speed", "tracking_error", "limit_excess"}) {
    for (const char* reduce : {"max", "min", "mean"}) {
      const Outcome outcome = run_text(
          scene +
          fmt::format(
              "  lanes: {{kind: {0}, reduce: {1}, from: 0.1, to: 0.5}}\n"
              "  scalar: {{kind: expression, value: lanes, reduce: {1}, from: 0.1, to: 0.5}}",
              metric, reduce));
      const Measurement measured = measurement_of(outcome.plan.runs[0]);
      ASSERT_TRUE(is_tracked(measured.metrics->at(0), measured) &&
                  !is_tracked(measured.metrics->at(1), measured));
      const double expected = outcome.figure("scalar");
      EXPECT_NEAR(outcome.figure("lanes"), expected, 1e-4 * std::max(1.0, std::abs(expected)))
          << metric << ", " << reduce;
    }
  }
}

TEST(Monitor, VariantsThatMeasureOtherJointsShareAPack) {
  const Outcome outcome = run_text(R"(
scene:
  gravity: [0, 0, 0]
  duration: 1
  bodies: [{name: w, repeat: {i: 2}, sphere: 0.1, joint: {type: revolute, axis: z, parent_anchor: [i, 0, 0], qd: 1 + i}}]
variants:
  - metrics: {turn: {kind: joint_position, joint: w.0, reduce: mean}}
  - metrics: {turn: {kind: joint_position, joint: w.1, reduce: mean}}
)");
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  EXPECT_EQ(engine->batch_key(*measurement_of(outcome.plan.runs[0]).world),
            engine->batch_key(*measurement_of(outcome.plan.runs[1]).world));
  EXPECT_NEAR(outcome.figure("turn", 0), 0.5, 1e-4);
  EXPECT_NEAR(outcome.figure("turn", 1), 1, 1e-4);
}

// The ball comes to rest, so the ground's impulse over the run equals that of its weight.
TEST(Monitor, NoSolverLosesAnImpactsForce) {
  for (const char* joint : {"", ", joint: {type: prismatic, axis: z}"}) {
    const Outcome outcome = run_text(fmt::format(R"(
ground: true
bodies: [{{sphere: 0.05, mass: 1, position: [0, 0, 0.5]{}}}]
metrics: {{force: {{kind: contact_force, reduce: mean}}}})",
                                                 joint),
                                     {"solver=steel,soft_step"});
    for (const std::size_t run : {0U, 1U})
      EXPECT_NEAR(outcome.figure("force", run), kGravity, 0.05) << run << joint;
  }
}

// At 30 Hz, every sample of a 15 Hz sine is at a zero.
TEST(Rates, ControlAndSampleRatesAreIndependent) {
  const auto peak = [](const Names& rates) {
    return run_text(R"(
bodies:
  - {name: shaker, type: kinematic, sphere: 0.1, position: [0, 0, 0.02 * sin(30 * pi * t)]}
  - {sphere: 0.1, position: [9, 0, 0]}
metrics: {z: {kind: height, body: shaker, reduce: max}}
)",
                    rates)
        .figure("z");
  };
  EXPECT_NEAR(peak({}), 0.02, 1e-6);
  EXPECT_NEAR(peak({"fps=2", "substeps=120"}), 0.02, 1e-6);
  EXPECT_NEAR(peak({"control_hz=30"}), 0, 1e-6);
  EXPECT_NEAR(peak({"sample_hz=30"}), 0, 1e-6);
}

TEST(Rates, SamplingLeavesTheRunsLengthAlone) {
  for (const char* rate : {"sample_hz=0.4", "sample_hz=1.4", "sample_hz=30"})
    EXPECT_EQ(plan_of("{duration: 1, bodies: [{sphere: 1}]}", {rate}).runs[0].clock.steps, 240);
}

// A force of 1 N on 1 kg from the time d gives the speed 1 - d.
TEST(Rates, ADelayShorterThanAFrameTakesEffect) {
  const Outcome outcome = run_text(R"(
params: {delay: 0}
duration: 1
bodies: [{sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, force: "t > delay ? 1 : 0"}}]
metrics: {v: {kind: joint_velocity}}
)",
                                   {"params.delay=0.002,0.030"});
  EXPECT_NEAR(outcome.figure("v", 0) - outcome.figure("v", 1), 0.028, kStep);
}

}  // namespace
}  // namespace steel_sweep
