// Joints against the figures in Steel's tutorials. The bands are the limits of each sweep.
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

void expect_tutorial(const std::string& name, std::size_t runs) {
  expect_all_pass("tests/data/tutorials/" + name + ".yaml", runs);
}

TEST(JointTutorials, KinematicPaddle) { expect_tutorial("10-paddle", 1); }
TEST(JointTutorials, RowScheduleInAGrasp) { expect_tutorial("27-grasp", 3); }
TEST(JointTutorials, JointTypes) { expect_tutorial("29-joint-types", 1); }
TEST(JointTutorials, Drives) { expect_tutorial("30-drives", 4); }
TEST(JointTutorials, DriveSaturation) { expect_all_pass("sweeps/drive-saturation.yaml", 2); }
TEST(JointTutorials, Limits) { expect_tutorial("32-limits", 2); }
TEST(JointTutorials, VelocityLimits) { expect_tutorial("33-flywheel", 4); }
TEST(JointTutorials, Springs) { expect_tutorial("36-springs", 4); }
TEST(JointTutorials, LimitActivationGap) { expect_tutorial("38-limit-gap", 2); }
TEST(JointTutorials, Pusher) { expect_tutorial("39-pusher", 2); }
TEST(JointTutorials, MimicGripper) { expect_all_pass("sweeps/gripper.yaml", 3); }
TEST(JointTutorials, FourBar) { expect_all_pass("sweeps/four-bar.yaml", 4); }
TEST(JointTutorials, FloatingBase) { expect_all_pass("sweeps/floating-base.yaml", 4); }

TEST(JointTutorials, RowScheduleAtAStop) {
  expect_tutorial("27-stop", 2);
  const Outcome outcome = run_file("tests/data/tutorials/27-stop.yaml",
                                   {"row_schedule=contact_then_internal", "iterations=4,64"});
  for (std::size_t run = 0; run < 2; ++run) {
    EXPECT_LT(outcome.figure("past_deg", run), 0.01);
    EXPECT_TRUE(has(outcome.message(run), "fell through"));
  }
}

// Tutorial 45: four mimics make nine rows, which is one too many to eliminate.
TEST(JointTutorials, PreeliminationStopsAtEightRows) {
  std::string scene = contents_of(source_path("scenes/four-bar.yaml"));
  scene.insert(scene.find("loops:"), R"(
  - repeat: {i: 4}
    shapes: [{box: [0.03, 0.006, 0.006], density: 2000, position: [0.03, 0, 0], collide: false}]
    joint: {type: revolute, axis: y, parent: base, parent_anchor: [-0.12 - 0.08 * i, 0, 0.6], mimic: crank}
)");
  const Outcome outcome =
      run_text(scene, {"duration=3", "iterations=2", "enable_bilateral_preelimination=true",
                       "bilateral_preelimination_include_mimics=true,false"});
  EXPECT_NEAR(outcome.figure("gap_mm", 0), 165, 10);
  EXPECT_NEAR(outcome.figure("gap_mm", 1), 1.9, 0.2);
}

// Tutorial 47: the spin rises from 8 to 9.4 rad/s at each flip.
TEST(JointTutorials, AHandleFlipsAndKeepsItsEnergy) {
  const Outcome outcome = run_text(R"(
duration: 8
gravity: [0, 0, 0]
bodies:
  - shapes: [{capsule: [0.02, 0.18], rpy: [0, pi / 2, 0]}, {capsule: [0.025, 0.07], rpy: [pi / 2, 0, 0], position: [0, 0.09, 0]}]
    angular_velocity: [0.02, 8, 0.01]
    angular_damping: 0
metrics:
  omega: {kind: residual_spin, reduce: max}
  handle_y: {kind: expression, value: 1 - 2 * (qx^2 + qz^2), reduce: min}
  gain: {kind: energy_gain}
  loss: {kind: energy_gain, reduce: min}
)");
  EXPECT_NEAR(outcome.figure("omega"), 9.4, 0.1);
  EXPECT_LT(outcome.figure("handle_y"), -0.99);
  EXPECT_LT(outcome.figure("gain") - outcome.figure("loss"), 1e-4);
}

// Tutorial 59: the chain gains 46% of its potential energy at 8 substeps, and 11% at 32.
TEST(JointTutorials, AChainGainsEnergyInProportionToTheStep) {
  const Outcome outcome = run_file("scenes/chain.yaml", {"substeps=8,32"});
  const Model& model = outcome.plan.runs[0].model();
  const double drop = 6 * model.bodies[0].mass * kGravity * 0.3 * (1 - std::cos(1.2));
  EXPECT_NEAR(outcome.figure("gain_J", 0) / drop, 0.46, 0.07);
  EXPECT_NEAR(outcome.figure("gain_J", 1) / drop, 0.11, 0.02);
}

// The recording is not ours to keep, so this runs only where it lies beside the checkout.
TEST(JointTutorials, DriveSaturationFollowsSteelsWholeRecording) {
  const std::string path = source_path("../shared/reference/drive-saturation.json");
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
  const nlohmann::json variants = nlohmann::json::parse(contents_of(path))["variants"];
  const Outcome outcome =
      outcome_of(make_plan(source_path("sweeps/drive-saturation.yaml"), {}), Record::kAll);
  for (std::size_t run = 0; run < 2; ++run) {
    const auto samples = outcome.results.runs[run].recording.value_or(Recording()).samples;
    ASSERT_EQ(samples.size(), variants[run]["metric"].size());
    for (std::size_t frame = 0; frame < samples.size(); ++frame)
      EXPECT_NEAR(samples[frame][0], variants[run]["metric"][frame]["angle_deg"], 0.01) << frame;
  }
}

}  // namespace
}  // namespace steel_sweep
