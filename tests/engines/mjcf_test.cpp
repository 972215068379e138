// MJCF models, and every shape on the real engines.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

using LiveModels = Program;

// The joints of `arm` cannot be merged into one scene joint, because their axes are slanted.
constexpr const char* kModel = R"(<mujoco>
<default><joint armature="0.01"/><geom type="sphere" size="0.01"/></default>
<worldbody>
  <geom type="plane" size="0 0 1"/>
  <body name="arm" pos="0 0 2">
    <joint name="lift" axis="0 1 0" ref="30" range="-90 90"/><joint name="slant" axis="1 1 0"/>
    <inertial pos="0.5 0 0" mass="2" diaginertia="0.1 0.1 0.1"/><geom/>
  </body>
  <replicate count="2" offset="0 1 0"><body name="slider" pos="3 0 2"><joint name="rail" type="slide" axis="0 0 1"/><geom mass="1"/></body></replicate>
</worldbody>
<equality><joint joint1="rail1" joint2="rail0" polycoef="0 2 0 0 0"/></equality>
<actuator><position joint="lift" kp="500" kv="40"/><position joint="rail0" kp="3000" kv="200"/></actuator>
<sensor><jointpos name="eye" joint="lift"/></sensor>
<keyframe><key name="down" qpos="1.5707963268 0 0 0"/></keyframe>
</mujoco>)";

TEST_F(LiveModels, AnMjcfKeepsItsNamesReferencesAndKeyframes) {
  write("m.xml", kModel);
  const Exit exit = run({"check", "m.xml", "--format", "json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json lift = Json::parse(exit.out)["joints"][0];
  EXPECT_EQ(Json::parse(exit.out)["dofs"], 4);
  EXPECT_EQ(lift["name"], "lift");
  EXPECT_NEAR(lift["inertia"], 0.01 + 0.1 + 2 * 0.25, 1e-8);
  EXPECT_NEAR(lift["gravity_force"], -kGravity, 1e-8);
  EXPECT_TRUE(has(exit.err, "left out 1 sensor"));
  const Json down =
      Json::parse(run({"check", "m.xml", "--format", "json", "--keyframe", "down"}).out);
  EXPECT_NEAR(down["joints"][0]["gravity_force"], -kGravity / 2, 1e-8);
}

// The drive carries its own slider and, through the coupling, twice the other.
TEST_F(LiveModels, MjcfActuatorsAndCouplingsActAsInMujoco) {
  write("m.xml", kModel);
  write("s.yaml", "import: [m.xml]\nmetrics: {q: {kind: joint_position, joint: rail0}}");
  const Exit exit = run({"s.yaml", "--format", "json", "--set", "solver=steel,mujoco"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json runs = Json::parse(exit.out)["runs"];
  for (const Json& one : runs) EXPECT_NEAR(one["metrics"]["q"], -3 * kGravity / 3000, 2e-4);
}

TEST_F(LiveModels, WhatMujocoRefusesIsBadInput) {
  write("m.xml", "<mujoco>\n<worldbody><geom size=\"1\" colour=\"red\"/></worldbody></mujoco>");
  const Exit exit = run({"check", "m.xml"});
  EXPECT_EQ(exit.code, 2);
  EXPECT_TRUE(has(exit.err, "m.xml:2"));
}

TEST_F(LiveModels, EveryShapeRestsOnTheRealEngines) {
  write("slope.yaml", R"(
duration: 1
bodies:
  - {type: static, heightfield: {size: [1, 1], cells: [4, 4], height: "0.2 + 0.1 * y"}}
  - {name: puck, cylinder: [0.1, 0.03], position: [0.1, 0.6, 0.3], rpy: [0.1, 0, 0]}
metrics: {depth: {kind: expression, value: abs(z - 0.29) - 0.025}})");
  write("s.yaml",
        "grid: {solver: [mujoco, newton.steel]}\nlimits: {depth: {max: -0.02}}\nvariants: [{scene: "
        "slope.yaml}, {set: {duration: 1.5}, scene: " +
            source_path("scenes/trough.yaml") + "}]");
  const Exit exit = run({"s.yaml"});
  EXPECT_EQ(exit.code, 0) << exit.out << exit.err;
}

}  // namespace
}  // namespace steel_sweep
