// `tune` with the real engines: confirming an answer, and handing it over.
#include "lib/remote/setup.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class LiveAnswers : public Program {
 protected:
  Json tune(const std::string& sweep, const std::string& target) {
    write("s.yaml", sweep);
    const Exit exit =
        run({"tune", "s.yaml", "--for=" + target, "--out=o", "--no-cost", "--format=json"});
    EXPECT_LE(exit.code, 1) << exit.err;
    return Json::parse(exit.out);
  }

  Exit python(const Names& words) { return finish(start(words, "stdout", find_interpreter(""))); }

  // An arm with a mesh, and gains, a gap and a friction that its file does not have.
  void expect_handed_over(const std::string& target) {
    const Json tuning = tune(R"(
scene:
  duration: 0.5
  material: {gap: 0.02, mu: 0.7}
  import: [{file: )" + source_path("scenes/robot/arm.urdf") +
                                 R"(, self_collision: false}]
  joints: {"*": {ke: 300, kd: 10, armature: 0.05}, waist: {ke: 500, target: 0.2, target_rate: 1}}
  metrics: {q: {kind: joint_position, joint: waist}}
limits: {q: {min: 0.19, max: 0.21}}
search: {substeps: [8], iterations: [16]})",
                             target);
    EXPECT_EQ(tuning["confirmed"], true) << tuning.dump();
    const Exit compared = python({source_path("tests/engines/hand_over.py"), "o"});
    EXPECT_EQ(compared.code, 0) << compared.err;
    EXPECT_TRUE(has(python({"o/apply.py"}).out, "forearm"));
  }

  // Newton's loader locks this joint, and ours leaves it free.
  std::string with_locked_joint(const std::string& search) {
    write("r.urdf",
          R"(<robot name="r"><link name="base"/><link name="arm"><inertial><mass value="1"/>
<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="j" type="revolute"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/>
<limit lower="0" upper="0" effort="100" velocity="100"/></joint></robot>)");
    return R"(
scene:
  duration: 0.5
  import: [{file: r.urdf}]
  joints: {j: {ke: 10, kd: 0.5, target: 1}}
  metrics: {q: {kind: joint_position}}
limits: {q: {min: 0.95}}
set: {enable_joint_limits: true, drive_mode: augmented}
search: )" +
           search;
  }
};

TEST_F(LiveAnswers, TheLinesForNewtonBuildWhatApplyDoes) { expect_handed_over("newton"); }
TEST_F(LiveAnswers, IsaacLabsConfigGivesTheSameSolver) { expect_handed_over("isaaclab"); }
TEST_F(LiveAnswers, IsaacLabsConfigGivesTheSameMujocoWarp) {
  expect_handed_over("isaaclab-mjwarp");
}
TEST_F(LiveAnswers, TheLinesForMujocoAreMjcf) { expect_handed_over("mujoco"); }

TEST_F(LiveAnswers, ARootThatIsFixedInAKeyframeIsThereInNewtonToo) {
  write("m.xml", R"(<mujoco><worldbody><body name="base" pos="0 0 1"><freejoint/><geom size="0.1"/>
<body name="arm"><joint name="j"/><geom size="0.05"/></body></body></worldbody>
<keyframe><key name="low" qpos="0 0 0.5 1 0 0 0 0"/></keyframe></mujoco>)");
  const Json tuning = tune(R"(
scene: {duration: 0.1, import: [{file: m.xml, floating: false, keyframe: low}], metrics: {z: {kind: height, body: arm}}}
limits: {z: {min: 0.49, max: 0.51}}
search: {iterations: [4]})",
                           "newton");
  EXPECT_EQ(tuning["confirmed"], true) << tuning.dump();
}

TEST_F(LiveAnswers, TheLinesForMujocoChangeAPairAndAJointsOwnEffortLimit) {
  write("m.xml", R"(<mujoco><worldbody><geom name="p" type="plane" size="1 1 1"/>
<body name="b" pos="0 0 0.1"><joint name="j" type="slide" axis="1 0 0" actuatorfrcrange="-1 1"/><geom name="g" size="0.1"/></body></worldbody>
<contact><pair geom1="p" geom2="g" friction="0.1 0.1"/></contact><actuator><motor joint="j"/></actuator></mujoco>)");
  const Json tuning = tune(R"(
scene: {duration: 0.1, import: [m.xml], joints: {j: {ke: 10}}, metrics: {q: {kind: joint_position}}}
limits: {q: {max: 1}}
search: {joints.j.effort_limit: [5], bodies.b.mu: [0.5], ground.mu: [0.5]})",
                           "mujoco");
  const std::string lines = join(tuning["winner"]["lines"].get<Names>(), "\n");
  for (const char* part :
       {R"(actuatorfrcrange="-5 5")", R"(<pair friction="0.5 0.5)", R"(ctrllimited="false")"})
    EXPECT_TRUE(has(lines, part));
}

// Newton's loader finds no package `parts`, and takes no gains from a general actuator.
TEST_F(LiveAnswers, WhatNewtonsLoaderMissesIsSupplied) {
  std::filesystem::create_directory(path("parts"));
  write("parts/wedge.obj",
        "v -0.1 -0.1 0\nv 0.1 -0.1 0\nv 0 0.1 0\nv 0 0 0.1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  write("r.urdf",
        R"(<robot name="r"><link name="a"><inertial><origin xyz="0 0 0.02"/><mass value="1"/>
<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
<collision><geometry><mesh filename="package://parts/wedge.obj"/></geometry></collision></link></robot>)");
  write(
      "m.xml",
      R"(<mujoco><worldbody><body name="a"><joint name="j" type="slide"/><geom size="0.1" mass="1"/></body></worldbody>
<actuator><general joint="j" biastype="affine" gainprm="5000" biasprm="0 -5000 -100"/></actuator></mujoco>)");
  write("s.yaml", R"(
variants:
  - scene: {ground: true, import: [{file: r.urdf, floating: true}]}
  - scene: m.xml
set: {solver: newton.steel, duration: 0.5}
metrics: {sag_mm: {kind: sag, body: a}}
limits: {sag_mm: {min: -1, max: 2.5}})");
  const Exit exit = run({"s.yaml"});
  EXPECT_EQ(exit.code, 0) << exit.out << exit.err;
  EXPECT_TRUE(has(run({"check", "r.urdf"}).out, "skips this mesh"));
}

TEST_F(LiveAnswers, ACandidateThatFailsThereGivesWayToTheNext) {
  const Json tuning = tune(
      with_locked_joint(R"({"iterations, joints.j.limits": [[2, none], [8, [-2, 2]]]})"), "newton");
  EXPECT_EQ(tuning["finalists"][0]["confirmed"], false);
  EXPECT_EQ(tuning["winner"]["settings"]["iterations"], 8);
  EXPECT_EQ(tuning["confirmed"], true);
}

TEST_F(LiveAnswers, ThereIsNoAnswerIfNoneHoldsThere) {
  const Json tuning = tune(with_locked_joint("{iterations: [2, 8]}"), "newton");
  EXPECT_EQ(tuning["passed"], false);
  EXPECT_EQ(tuning["confirmed"], false);
  EXPECT_TRUE(has(file("stderr"), "Newton's loader locks"));
  EXPECT_FALSE(exists("o/apply.py"));
}

}  // namespace
}  // namespace steel_sweep
