// The solver against the figures in Steel's tutorials.
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// Each sweep's limits are the bands around the published figures.
TEST(Published, FrictionRows) { expect_all_pass("sweeps/friction-rows.yaml", 6); }
TEST(Published, VelocityIterations) { expect_all_pass("sweeps/velocity-iterations.yaml", 3); }
TEST(Published, MassRatio) { expect_all_pass("sweeps/mass-ratio.yaml", 3); }
TEST(Published, RelaxationAndCfm) { expect_all_pass("sweeps/relaxation-cfm.yaml", 9); }

TEST(Published, StackAtOtherIterationCounts) {
  const Outcome cold = run_file("scenes/stack.yaml", {"iterations=4,12"});
  EXPECT_NEAR(cold.figure("sag_mm", 0), 7.0, 0.7);
  EXPECT_NEAR(cold.figure("sag_mm", 1), 2.1, 0.2);
  const Outcome momentum =
      run_file("scenes/stack.yaml", {"iterations=6,12", "nesterov_momentum=true"});
  EXPECT_NEAR(momentum.figure("sag_mm", 0), 3.0, 0.3);
  EXPECT_NEAR(momentum.figure("sag_mm", 1), 0.63, 0.06);
}

// Published: 7.0 mm cold, 0.5 mm warm, and 1.0 mm with decay. The chatter is chaotic, so ours are
// means over 32 starts. Without decay ours is lower than Steel's; see docs/fidelity.md.
TEST(Published, WarmStartTakesOutMostOfTheSag) {
  const Outcome warm = run_file("scenes/stack.yaml",
                                {"iterations=4", "contact_warmstart=true",
                                 "contact_warmstart_decay=1,0.9", "worlds=32", "jitter_xy=1e-6"});
  EXPECT_GT(warm.figure("sag_mm", 0), 0);
  EXPECT_LE(warm.figure("sag_mm", 0), 0.5);
  EXPECT_NEAR(warm.figure("sag_mm", 1), 1.0, 0.2);
}

TEST(Published, PileRowsInTheFirstFrame) {
  const Outcome outcome = run_file(
      "scenes/pile.yaml",
      {"duration=1/30", "free_body_constraint_max=2048", "contact_friction_gap_max=none,0"});
  EXPECT_NEAR(outcome.figure("rows", 0), 764, 764 * 0.02);
  EXPECT_NEAR(outcome.figure("rows", 1), 339, 339 * 0.02);
}

// Tutorial 03: 2.24 mm with point friction, 0.45 µm with patches.
TEST(Published, PatchFrictionHoldsWherePointFrictionCreeps) {
  const Outcome outcome = run_text(R"(
params: {tilt: -atan(0.49)}
duration: 10
material: {mu: 0.5}
bodies:
  - {type: static, position: [0, 0, 0.3], rpy: [0, tilt, 0], box: [0.8, 0.3, 0.05]}
  - {position: [0.11 * sin(tilt), 0, 0.3 + 0.11 * cos(tilt)], rpy: [0, tilt, 0], box: [0.12, 0.08, 0.06]}
metrics: {slip_mm: {kind: slip}}
)",
                                   {"friction_anchor_beta=0,0.2"});
  EXPECT_GT(outcome.figure("slip_mm", 0), 0.1);
  EXPECT_LT(outcome.figure("slip_mm", 1), 0.01);
}

// Tutorial 56: about 310 rows at the peak, so that a capacity of 200 overflows.
TEST(Published, NineCubesNeedAboutThreeHundredRows) {
  const Outcome outcome = run_text(R"yaml(
duration: 2.5
material: {mu: 0.6}
ground: true
bodies:
  - repeat: {i: 3, j: 3}
    position: [0.12 * i - 0.12, 0.12 * j - 0.12, 0.3 + 0.03 * ((i + j) % 3)]
    rpy: [0.1 * i, 0.1 * j, 0]
    box: [0.05, 0.05, 0.05]
metrics: {rows: {kind: rows}}
)yaml",
                                   {"free_body_constraint_max=512,200"});
  EXPECT_NEAR(outcome.figure("rows"), 310, 31);
  EXPECT_EQ(outcome.status(0), Status::kOk);
  EXPECT_EQ(outcome.status(1), Status::kOverflow);
}

}  // namespace
}  // namespace steel_sweep
