// Jointed scenes as people write them, rightly and wrongly.
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

TEST(JointErrors, NameTheJointAndTheSourceLocation) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sphere: 1, joint: {type: ball, parent: wrist}}, "
       "{name: wrist, sphere: 1, joint: {type: ball, parent: elbow}",
       "elbow → wrist → elbow"},
      {"sphere: 1, joint: {type: ball, parent: elbow}", "its own ancestor"},
      {"sphere: 1, joint: {type: ball, parent: shoulder}", "`shoulder`"},
      {"sphere: 1, joint: {type: revolute, axis: [0, 0, 0]}", "zero"},
      {"sphere: 1, joint: {type: revolute, axis: z, limits: [1, -1]}", "reversed"},
      {"joint: {type: revolute, axis: z}", "mass"},
      {"sphere: 1, density: 0, joint: {type: prismatic, axis: z}", "mass"},
      {"sphere: 1, joint: {type: revolute, axis: z, mimic: elbow}", "cannot mimic"},
      {"sphere: 1, joint: {type: ball, ke: 1}", "`ke`"},
      {"sphere: 1, joint: {type: d6, axes: [{type: revolute, axis: x}, {type: revolute, axis: x}]}",
       "right angles"}};
  for (const auto& [keys, cause] : cases) {
    const std::string error = error_of("bodies: [{name: elbow, " + keys + "}]");
    EXPECT_TRUE(has(error.substr(0, error.find('\n')), "test.yaml:1:"));
    EXPECT_TRUE(has(error, "`elbow`"));
    EXPECT_TRUE(has(error, cause));
  }
}

TEST(JointErrors, AKinematicRotationTooFastForItsControlsIsRefused) {
  const auto error = [](const std::string& yaw) {
    return error_of(
        "bodies: [{type: kinematic, sphere: 1, rpy: [0, 0, '" + yaw + "']}, {sphere: 1}]",
        {"control_hz=30"});
  };
  EXPECT_TRUE(has(error("120 * t"), "over half a circle"));
  EXPECT_EQ(error("mod(90 * t, 2 * pi)"), "no error");
}

TEST(JointInput, ALinkPlacedInTheWorldStaysWhereItIsWritten) {
  const Plan plan = plan_of(R"(
bodies:
  - {name: upper, sphere: 0.1, position: [1, 2, 3], rpy: [0.1, 0.2, 0.3], joint: {type: ball, child_anchor: [0, 0, 0.2]}}
  - {name: lower, sphere: 0.1, position: [2, 2, 2], rpy: [0, 1, 0], joint: {type: revolute, axis: x, parent: upper}})");
  const States states = frame_after(plan.runs[0], 0).states;
  EXPECT_TRUE(is_near(states[0].centre, {1, 2, 3}, 1e-6));
  EXPECT_TRUE(is_near(states[1].centre, {2, 2, 2}, 1e-6));
  EXPECT_TRUE(is_near(states[1].rotation * Vector{1, 0, 0}, {std::cos(1), 0, -std::sin(1)}, 1e-6));
}

TEST(JointInput, AChildMayComeBeforeItsParent) {
  const std::string parent =
      "{name: a, sphere: 0.1, joint: {type: ball, child_anchor: [0.3, 0, 0]}}";
  const std::string child =
      "{sphere: 0.1, joint: {type: ball, parent: a, child_anchor: [0, 0.3, 0]}}";
  EXPECT_TRUE(is_near(frame_after("bodies: [" + child + ", " + parent + "]", 100).states[0].centre,
                      frame_after("bodies: [" + parent + ", " + child + "]", 100).states[1].centre,
                      1e-6));
}

TEST(JointInput, FiltersDecideWhatCollides) {
  const auto touches = [](const std::string& second) {
    return frame_after("bodies: [{name: a, sphere: 1}, {sphere: 1, " + second + "}]", 0)
        .touches.size();
  };
  EXPECT_EQ(touches("mu: 1"), 1U);
  EXPECT_EQ(touches("no_collide: a"), 0U);
  EXPECT_EQ(touches("collision_group: 2"), 0U);
  EXPECT_EQ(touches("collision_group: -2"), 1U);
  EXPECT_EQ(touches("joint: {type: ball, parent: a}"), 0U);
  EXPECT_EQ(touches("joint: {type: ball, parent: a, collide_parent: true}"), 1U);
}

}  // namespace
}  // namespace steel_sweep
