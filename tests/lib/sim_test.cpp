// The installed interface.
#include "steel_sweep/worlds.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

sim::Scene dropped_box() {
  sim::Scene scene;
  scene.keys = {{"ground", sim::Keys{{"mu", 0.5}}}, {"duration", 1}};
  scene.add_body("box",
                 {{"box", {0.1, 0.1, "0.2 / 2"}}, {"position", {0, 0, 1}}, {"rpy", {0.3, 0.2, 0}}});
  scene.add_metric("drift", {{"kind", "drift"}});
  return scene;
}

TEST(Library, StepsFrameByFrameAndGivesTheProgramsFigures) {
  sim::Worlds worlds(dropped_box(), {{"worlds", 5}, {"jitter_yaw", 1}}, 2);
  ASSERT_TRUE(worlds.advance());
  EXPECT_NEAR(worlds.state("box", 4).velocity[2], -kGravity * worlds.time(), 1e-6);
  while (worlds.advance()) {
  }
  EXPECT_EQ(worlds.time(), 1);
  const Outcome same = run_text(
      "{ground: {mu: 0.5}, duration: 1, metrics: {drift: {kind: drift}}, bodies: [{box: [0.1, 0.1, "
      "0.1], position: [0, 0, 1], rpy: [0.3, 0.2, 0]}]}");
  EXPECT_EQ(worlds.metric("drift"), same.figure("drift"));
  EXPECT_NE(worlds.metric("drift", 1), worlds.metric("drift"));
  EXPECT_EQ(worlds.fault(), "");
}

TEST(Library, ReportsBadInputAndFaults) {
  EXPECT_THROW(sim::Worlds(dropped_box(), {{"iteratons", 1}}), std::runtime_error);
  EXPECT_THROW(sim::Worlds(dropped_box(), {{"cfm", 0}, {"cfm", 1}}), std::runtime_error);
  EXPECT_THROW(sim::Worlds(dropped_box(), {{"cfm", std::nan("")}}), std::runtime_error);
  sim::Worlds worlds(dropped_box(), {{"free_body_constraint_max", 2}});
  EXPECT_THROW(worlds.metric("sag"), std::out_of_range);
  EXPECT_THROW(worlds.state("box", 1), std::out_of_range);
  while (worlds.advance()) {
  }
  EXPECT_TRUE(has(worlds.fault(), "dropped"));
}

}  // namespace
}  // namespace steel_sweep
