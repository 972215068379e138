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

sim::Scene two_sliders(const sim::Value& target_of_first, const sim::Value& rate = "none") {
  sim::Scene scene;
  scene.keys = {{"gravity", {0, 0, 0}}, {"duration", 2}};
  for (const auto& [name, y, target] :
       {std::tuple{"first", 0, target_of_first}, {"second", 1, sim::Value("0.1 * t")}}) {
    const sim::Keys joint = {
        {"type", "prismatic"}, {"axis", "x"},         {"ke", 400},        {"kd", 40},
        {"target", target},    {"target_rate", rate}, {"limits", {-1, 1}}};
    scene.add_body(name, {{"sphere", 0.1}, {"mass", 1}, {"position", {0, y, 0}}, {"joint", joint}});
  }
  scene.add_metric("error", {{"kind", "tracking_error"}, {"joint", "first"}, {"reduce", "final"}});
  scene.add_metric("overshoot", {{"kind", "overshoot"}, {"joint", "first"}});
  return scene;
}

void finish(sim::Worlds& worlds) {
  while (worlds.advance()) {
  }
}

TEST(Library, SteeringAJointMatchesASceneTargetAndAffectsNothingElse) {
  for (const char* rate : {"none", "0.4"}) {
    sim::Worlds steered(two_sliders(0, rate), {{"worlds", 2}});
    sim::Worlds written(two_sliders(0.5, rate));
    steered.steer("first", {.target = 0.5}, 1);
    finish(steered);
    finish(written);
    EXPECT_NEAR(steered.joint_state("first", 1).position, 0.5, 1e-3);
    EXPECT_NEAR(steered.joint_state("first", 1).position, written.joint_state("first").position,
                1e-6);
    EXPECT_EQ(steered.joint_state("first", 0).position, 0);
    EXPECT_EQ(steered.joint_state("second", 1).position, written.joint_state("second").position);
    EXPECT_EQ(steered.fault(1), "");
    EXPECT_NEAR(steered.metric("error", 1), written.metric("error"), 1e-6);
    EXPECT_TRUE(std::isnan(steered.metric("overshoot", 1)));
  }
}

TEST(Library, AResetClearsAFaultAndLaterFaultsAreStillFound) {
  sim::Worlds worlds(two_sliders(0), {{"worlds", 2}, {"runaway_speed", 3}});
  const auto push = [&](double force, int frames) {
    worlds.steer("first", {.force = force}, 1);
    for (int frame = 0; frame < frames; ++frame) worlds.advance();
  };
  push(300, 5);
  EXPECT_TRUE(has(worlds.fault(1), "runaway_speed"));
  worlds.reset(1);
  EXPECT_EQ(worlds.joint_state("first", 1).position, 0);
  push(40, 25);
  EXPECT_EQ(worlds.fault(1), "");
  EXPECT_NEAR(worlds.joint_state("first", 1).position, 0.1, 1e-3);
  EXPECT_TRUE(std::isnan(worlds.metric("error", 1)));
  push(-300, 5);
  EXPECT_TRUE(has(worlds.fault(1), "runaway_speed"));
  EXPECT_EQ(worlds.fault(0), "");
  EXPECT_THROW(worlds.steer("third", {}), std::out_of_range);
  EXPECT_THROW(worlds.steer("first", {.target = std::nan("")}), std::invalid_argument);
}

TEST(Library, AResetRestartsTheRampOfATargetRate) {
  for (const bool is_steered : {false, true}) {
    sim::Worlds worlds(two_sliders(is_steered ? 0 : 0.5, "0.4"), {{"worlds", 2}});
    if (is_steered) worlds.steer("first", {.target = 0.5}, 1);
    const auto position_after = [&](int frames) {
      for (int frame = 0; frame < frames; ++frame) worlds.advance();
      return worlds.joint_state("first", 1).position;
    };
    const double first_time = position_after(20);
    position_after(15);
    worlds.reset(1);
    EXPECT_NEAR(position_after(20), first_time, 1e-6);
    EXPECT_EQ(worlds.fault(1), "");
  }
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
