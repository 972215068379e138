// `soft_step` is offered as the reference, so it must be right where Steel is not.
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// Each case's limits are its closed form. Its options are those of `steel`.
Outcome under_soft_step(const std::string& name) {
  const std::string folder = source_path("tests/data/advice/");
  std::string text = contents_of(folder + name + ".yaml") + "options_for: steel\n";
  for (std::size_t at = 0; (at = text.find("file: ", at)) != std::string::npos; ++at)
    text.insert(at + 6, folder);
  return run_text(text, {"solver=soft_step"});
}

TEST(SoftStep, IsRightOnSeamsWheelsTumblingLinksAndStiffDrives) {
  for (const char* name :
       {"seam", "skid-steer", "fixed-child", "mimic-fingers", "target-past-limit"}) {
    const Outcome outcome = under_soft_step(name);
    ASSERT_EQ(outcome.plan.runs.size(), 2U);
    for (const RunResult& result : outcome.results.runs)
      EXPECT_TRUE(result.passed()) << name << ": " << reason_for(result);
  }
}

TEST(SoftStep, OnlyAFlushSeamIsSmoothed) {
  const Outcome outcome = run_text(R"(
scene:
  params: {rise: 0}
  duration: 0.4
  material: {mu: 0}
  bodies:
    - {type: static, repeat: {i: 2}, box: [2, 1, 1], position: [4 * i - 2, 0, rise * i - 1]}
    - {name: it, box: [0.1, 0.1, 0.1], position: [-0.5, 0, 0.1], velocity: [2, 0, 0]}
  metrics: {vx: {kind: expression, body: it, value: vx}}
grid: {params.rise: [-0.001, 0, 0.001, 0.3]}
set: {solver: soft_step})");
  EXPECT_NEAR(outcome.figure("vx", 0), 2, 0.01);
  EXPECT_NEAR(outcome.figure("vx", 1), 2, 1e-3);
  EXPECT_LT(outcome.figure("vx", 2), 1.5);
  EXPECT_LT(outcome.figure("vx", 3), 0.01);
}

// The ball falls 0.12 mm while it crosses the groove, and so misses the far edge.
TEST(SoftStep, ABallIsNotThrownByAnEdgeThatItMisses) {
  const Outcome outcome = run_text(R"(
duration: 0.2
material: {mu: 0}
bodies:
  - {type: static, repeat: {i: 2}, box: [2, 1, 1], position: [4.02 * i - 2, 0, -0.001 * i - 1]}
  - {name: it, sphere: 0.05, position: [-0.1, 0, 0.05], velocity: [4, 0, 0]}
metrics: {hop_mm: {kind: hop, body: it}})",
                                   {"solver=soft_step"});
  EXPECT_LT(outcome.figure("hop_mm"), 0.1);
}

// At its effort limit F, a mass m moves by F·t²/2m however stiff its drive is.
TEST(SoftStep, AStiffDriveKeepsToItsEffortLimit) {
  const Outcome outcome = run_text(R"(
scene:
  duration: 0.5
  gravity: [0, 0, 0]
  bodies:
    - {name: slide, sphere: 0.1, mass: 2, joint: {type: prismatic, axis: x, ke: 1e7, kd: 1e4, effort_limit: 4, target: 10}}
  metrics: {q: {kind: joint_position}}
set: {solver: soft_step})");
  EXPECT_NEAR(outcome.figure("q"), 0.25, 1e-3);
}

}  // namespace
}  // namespace steel_sweep
