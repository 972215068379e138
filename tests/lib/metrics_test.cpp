// Each metric on motion that is known exactly.
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// For one second, `slow` moves at (0.3, 0.4, -1.2) m/s and `fast` at twice that.
double figure_of(const std::string& metric, const Names& overrides = {}) {
  return run_text(R"(
params: {k: 10}
gravity: [0, 0, 0]
duration: 1
bodies:
  - {name: slow, sphere: 0.1, position: [0, 0, 5], velocity: [0.3, 0.4, -1.2]}
  - {name: fast, sphere: 0.1, position: [9, 0, 7], velocity: [0.6, 0.8, -2.4]}
  - {name: top, sphere: 0.1, position: [0, -3, 0], angular_velocity: [0, 0, pi], angular_damping: 0}
  - {name: still, sphere: 0.1, position: [0, -5, 0]}
metrics:
  first: {kind: height, body: slow}
  m: )" + metric,
                  overrides)
      .figure("m");
}

TEST(Metrics, KindsAndTheirDefaults) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"{kind: sag, body: slow}", 1200},
      {"{kind: sag, body: slow, rest_z: 4}", 200},
      {"{kind: hop, body: slow, rest_z: 4}", 1000},
      {"{kind: slip, body: slow}", 1300},
      {"{kind: slip, body: fast, relative_to: slow}", 1300},
      {"{kind: slip, body: still, relative_to: top}", 4000},
      {"{kind: drift, body: slow}", 500},
      {"{kind: height, body: slow}", 3.8},
      {"{kind: creep_rate, body: slow}", 1300},
      {"{kind: creep_rate, body: slow, from: 0.1, to: 0.3, reduce: mean}", 1300},
      {"{kind: residual_speed, body: fast}", 2.6},
      {"{kind: residual_spin, unit: deg/s}", 180},
      {"{kind: expression, body: slow, value: k * (x - x0) + vy + t + first}", 3 + 0.4 + 1 + 3.8}};
  for (const auto& [metric, expected] : cases)
    EXPECT_NEAR(figure_of(metric), expected, 5e-4 * expected) << metric;
}

TEST(Metrics, AnExpressionSeesAParamThatSharesItsOwnOrALaterName) {
  const Outcome outcome = run_text(R"(
params: {gain: 2, z1: 5}
bodies: [{sphere: 1}]
metrics:
  gain: {kind: expression, value: gain * z1}
  z1: {kind: height}
  after: {kind: expression, value: gain + 1}
)");
  EXPECT_EQ(outcome.figure("gain"), 10);
  EXPECT_EQ(outcome.figure("after"), 11);
}

TEST(Metrics, SeveralBodiesGiveTheirLargest) {
  EXPECT_NEAR(figure_of("{kind: sag, unit: m}"), 2.4, 1e-4);
  EXPECT_NEAR(figure_of("{kind: sag, unit: cm, body: [slow, top]}"), 120, 1e-2);
  EXPECT_NEAR(figure_of("{kind: height, body: 's*'}"), 3.8, 1e-4);
}

TEST(Metrics, WindowsIncludeBothEnds) {
  const auto time = [](const std::string& rest) {
    return figure_of("{kind: expression, value: t, " + rest + "}");
  };
  EXPECT_NEAR(time("reduce: min, from: 0.1"), 0.1, 1e-12);
  EXPECT_NEAR(time("reduce: max, to: 0.7"), 0.7, 1e-12);
  EXPECT_NEAR(time("reduce: mean, from: 0.2, to: 0.6"), 0.4, 1e-12);
  EXPECT_NEAR(time("to: 0.55"), 0.55, 1e-12);
  EXPECT_NEAR(figure_of("{kind: expression, value: t, to: 0.55}", {"sample_hz=30"}), 16.0 / 30,
              1e-12);
  EXPECT_EQ(time("reduce: min"), 0);
}

TEST(Metrics, AStepThatDoesNotDivideAFrameIsKeptExactly) {
  EXPECT_NEAR(figure_of("{kind: expression, value: t, to: 1/30}", {"dt=0.002", "sample_hz=30"}),
              17 * 0.002, 1e-12);
  EXPECT_NEAR(figure_of("{kind: sag, body: slow}", {"dt=0.002"}), 1200, 0.2);
  EXPECT_NEAR(figure_of("{kind: creep_rate, body: slow, reduce: max}", {"dt=0.1"}), 1300, 0.2);
}

TEST(Metrics, PenetrationEnergyAndForceOfALaunch) {
  const Outcome outcome = run_text(R"(
ground: true
bodies: [{sphere: 0.05, mass: 2, position: [0, 0, 0.03]}]
metrics:
  deepest: {kind: penetration}
  after_a_step: {kind: penetration, from: 1/240, to: 1/240}
  energy: {kind: energy_gain}
  kick: {kind: contact_force, reduce: max}
  weight: {kind: contact_force, against: ground}
)",
                                   {"fps=240", "substeps=1"});
  const double speed = 0.2 * 0.02 / kStep;
  EXPECT_NEAR(outcome.figure("deepest"), 20, 1e-4);
  EXPECT_NEAR(outcome.figure("after_a_step"), 16, 1e-4);
  EXPECT_NEAR(outcome.figure("energy"), 2 * (speed * speed / 2 + kGravity * 0.004), 1e-5);
  EXPECT_NEAR(outcome.figure("kick"), 2 * (speed / kStep + kGravity), 1e-2);
  EXPECT_NEAR(outcome.figure("weight"), 2 * kGravity, 1e-3);
}

TEST(Metrics, PenetrationCountsContactsThatGotNoRows) {
  const Outcome outcome = run_text(R"(
duration: 0.1
ground: true
bodies: [{box: [0.1, 0.1, 0.1], position: [0, 0, 0.1]}]
metrics: {depth: {kind: penetration}, sag: {kind: sag}}
)",
                                   {"free_body_constraint_max=1"});
  EXPECT_GT(outcome.figure("sag"), 50);
  EXPECT_NEAR(outcome.figure("depth"), outcome.figure("sag"), 1e-3);
}

TEST(Metrics, ABounceNeedsItsImpactAndItsApex) {
  const auto bounce = [](const char* setting) {
    return run_file("scenes/ball.yaml", {setting, "sample_hz=30"}).figure("bounce_mm");
  };
  EXPECT_NEAR(bounce("material.restitution=0"), 0, 1e-3);
  EXPECT_TRUE(std::isnan(bounce("duration=0.2"))) << "still falling";
  EXPECT_TRUE(std::isnan(bounce("duration=0.4"))) << "still rising";
  EXPECT_NEAR(bounce("duration=0.7"), 321.5, 0.1);
}

// A frame may catch the body part way through being stopped, a little above the ground.
TEST(Metrics, AnInelasticLandingIsNoBounceWhereverTheFramesFall) {
  const Outcome outcome = run_text(
      R"(
params: {height: 1}
ground: true
bodies: [{sphere: 0.05, position: [0, 0, height]}]
metrics: {bounce_mm: {kind: bounce, rest_z: 0.05}}
)",
      {"params.height={from: 0.3, to: 0.6, count: 40}", "contact_speculative_scale=1,0.5"});
  for (std::size_t run = 0; run < outcome.plan.runs.size(); ++run) {
    EXPECT_NEAR(outcome.figure("bounce_mm", run), 0, 0.05) << outcome.plan.runs[run].label;
  }
}

}  // namespace
}  // namespace steel_sweep
