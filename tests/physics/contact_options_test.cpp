// The less common options of `steel`, against its tutorials and closed forms.
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

TEST(ContactOptions, FrictionMode) {
  expect_all_pass("tests/data/tutorials/08-friction-mode.yaml", 2);
}
TEST(ContactOptions, SpinFriction) { expect_all_pass("tests/data/tutorials/14-spin.yaml", 6); }
TEST(ContactOptions, SleepingIslands) { expect_all_pass("tests/data/tutorials/50-sleep.yaml", 2); }
TEST(ContactOptions, ColoredSolve) { expect_all_pass("tests/data/tutorials/54-colored.yaml", 2); }

// Tutorial 22. Four equal springs would carry these loads.
TEST(ContactOptions, RegularizationSharesATablesLoadAmongItsLegs) {
  const Frame frame = frame_after(R"(
ground: true
bodies:
  - position: [0, 0, 0.2501]
    density: 500
    mu: 0.6
    shapes:
      - {box: [0.02, 0.02, 0.125], position: [-0.27, -0.17, -0.125]}
      - {box: [0.02, 0.02, 0.125], position: [-0.27, 0.17, -0.125]}
      - {box: [0.02, 0.02, 0.125], position: [0.27, -0.17, -0.125]}
      - {box: [0.02, 0.02, 0.125], position: [0.27, 0.17, -0.125]}
      - {box: [0.3, 0.2, 0.02], position: [0, 0, 0.02]}
  - {box: [0.06, 0.06, 0.06], density: 3000, position: [0.15, 0.05, 0.36]})",
                                  720, {"contact_regularization=0.2", "iterations=48"});
  std::vector<double> loads;
  for (const Touch& touch : frame.touches) {
    if (touch.shape_a == 0 && touch.force.z > 0) loads.push_back(touch.force.z);
  }
  ASSERT_EQ(loads.size(), 4U);
  const std::array expected = {15.65, 23.12, 29.77, 37.25};
  for (std::size_t leg = 0; leg < 4; ++leg) EXPECT_NEAR(loads[leg], expected[leg], 0.1);
  EXPECT_NEAR(loads[0] + loads[1] + loads[2] + loads[3], 105.79, 0.02);
}

// A leaning rod strikes the ground, so its normal and friction impulses are strongly coupled.
TEST(ContactOptions, CoulombNewtonSolvesOneContactInOneIteration) {
  for (const char* mu : {"material.mu=0.1", "material.mu=0.5", "material.mu=3"}) {
    const auto after = [&](const char* mode, const char* iterations) {
      return frame_after(R"(
ground: true
bodies: [{capsule: [0.01, 0.3], rpy: [0.2, 0.7, 0], position: [0, 0, 0.01 + 0.3 * cos(0.2) * cos(0.7)], velocity: [-1, 0.5, -2]}])",
                         1, {mu, mode, iterations, "friction_anchor_beta=0"})
          .states[0];
    };
    const BodyState converged = after("friction_mode=fixed_normal", "iterations=500");
    const BodyState coupled = after("friction_mode=coulomb_newton", "iterations=1");
    EXPECT_TRUE(is_near(coupled.velocity, converged.velocity, 1e-3)) << mu;
    EXPECT_TRUE(is_near(coupled.angular_velocity, converged.angular_velocity, 1e-2)) << mu;
    EXPECT_FALSE(is_near(after("friction_mode=fixed_normal", "iterations=1").velocity,
                         converged.velocity, 1e-2))
        << mu;
  }
}

// One implicit step of m·a = -kφ - c·v from rest, 1 mm deep: v = h·k·d/(m + hc + h²k).
TEST(ContactOptions, ComplianceIsAnImplicitSpringAndDamper) {
  const std::string scene =
      "{gravity: [0, 0, 0], ground: true, material: {ke: 1e5, kd: 200}, bodies: [{sphere: 0.1, "
      "mass: 2, position: [0, 0, 0.099]}]}";
  EXPECT_NEAR(frame_after(scene, 1, {"contact_compliance=true"}).states[0].velocity.z,
              kStep * 100 / (2 + kStep * 200 + kStep * kStep * 1e5), 1e-5);
  EXPECT_TRUE(
      has(error_of(scene, {"contact_compliance=true", "material.restitution=0.5"}), "rejects"));
  EXPECT_TRUE(has(plan_of(scene).notes.at(0), "without `contact_compliance`"));
}

TEST(ContactOptions, OnlyWhatIsSupportedAndUndrivenSleeps) {
  const Outcome outcome = outcome_of(plan_of(R"(
gravity: [0, 0, 0]
bodies:
  - {sphere: 0.1, velocity: [0.01, 0, 0]}
  - {sphere: 0.1, joint: {type: prismatic, axis: x, parent_anchor: [0, 1, 0], qd: 0.01}}
  - {sphere: 0.1, joint: {type: prismatic, axis: x, parent_anchor: [0, 2, 0], ke: 1}}
  - {sphere: 0.1, joint: {type: prismatic, axis: x, parent_anchor: [0, 3, 0], force: "t > 1 ? 0.01 : 0"}}
metrics: {x: {kind: joint_position, joint: body1, unit: mm}})",
                                             {"enable_sleeping=true"}),
                                     Record::kAll);
  const auto awake = outcome.results.runs[0].recording.value_or(Recording()).awake;
  EXPECT_EQ(awake.at(14), (std::vector{1, 1, 1, 1}));
  EXPECT_EQ(awake.at(16), (std::vector{1, 0, 1, 0}));
  EXPECT_EQ(awake.back(), (std::vector{1, 0, 1, 1}));
  EXPECT_NEAR(outcome.figure("x"), 5, 0.1);
}

// Tutorial 59: with a stale mass matrix the chain loses 18 and 20% of its energy instead of
// gaining.
TEST(ContactOptions, AStaleMassMatrixDrainsAChainsEnergy) {
  const Outcome outcome = run_text("{scene: " + source_path("scenes/chain.yaml") +
                                       ", metrics: {end_J: {kind: energy_gain, reduce: final}}}",
                                   {"update_mass_matrix_interval=4,16"});
  const double drop =
      6 * outcome.plan.runs[0].model().bodies[0].mass * kGravity * 0.3 * (1 - std::cos(1.2));
  EXPECT_NEAR(outcome.figure("end_J", 0) / drop, -0.18, 0.03);
  EXPECT_NEAR(outcome.figure("end_J", 1) / drop, -0.20, 0.03);
}

}  // namespace
}  // namespace steel_sweep
