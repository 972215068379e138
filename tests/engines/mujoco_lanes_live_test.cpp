// `mujoco_lanes` against the real MuJoCo.
#include <fmt/core.h>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

using LiveMujocoLanes = Program;

// Every kind of constraint, each with a softness of its own.
constexpr const char* kSoftModel = R"(<mujoco>
<option timestep="0.002"/>
<worldbody>
  <geom type="plane" size="0 0 1" solref="0.03 0.8"/>
  <body name="crate" pos="0 0 0.11" euler="0 3 0"><freejoint/><geom type="box" size="0.2 0.2 0.1" solimp="0.7 0.9 0.01 0.3 3"/></body>
  <body name="lid" pos="0 0 0.27" euler="0 0 40"><freejoint/><geom type="box" size="0.19 0.19 0.05" solref="-3000 -80"/></body>
  <body name="can" pos="1 0 0.13" euler="10 5 0"><freejoint/><geom type="cylinder" size="0.1 0.1" condim="6" friction="0.6 0.02 0.01"/></body>
  <body name="upper" pos="2 0 1"><joint name="a" axis="0 1 0" ref="10" range="0 25" solreflimit="0.05 1" damping="0.2"/>
    <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
    <body name="lower" pos="0.3 0 0"><joint name="b" axis="0 1 0" frictionloss="0.3" solimpfriction="0.5 0.6 0.1"/>
      <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
      <body name="tip" pos="0.3 0 0"><joint name="c" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 0.2 0 0" size="0.03"/></body>
    </body>
  </body>
  <body name="bob" pos="3 0 1"><joint type="ball" range="0 20"/><geom pos="0.2 0.1 0" size="0.05"/></body>
  <body name="hung" pos="4 0 1"><freejoint/><geom type="box" pos="0.1 0 0" size="0.1 0.05 0.02"/></body>
</worldbody>
<tendon><fixed name="t" range="-1 0.6" solreflimit="0.04 1"><joint joint="a" coef="1"/><joint joint="b" coef="1"/></fixed></tendon>
<equality>
  <joint joint1="c" joint2="b" polycoef="0 -0.5 0 0 0" solref="0.06 1"/>
  <connect body1="hung" anchor="0 0.05 0" solimp="0.5 0.8 0.01"/>
</equality>
</mujoco>)";

TEST_F(LiveMujocoLanes, EveryKindOfConstraintMovesAsInMujoco) {
  write("m.xml", kSoftModel);
  std::string scene = "import: [m.xml]\nduration: 0.4\nmetrics:\n";
  for (const std::string body : {"crate", "lid", "can", "tip", "bob", "hung"})
    scene += fmt::format("  {0}: {{kind: height, body: {0}, reduce: final, unit: mm}}\n", body);
  write("s.yaml", scene);
  const Exit exit =
      run({"s.yaml", "--format", "json", "--no-cost", "--set", "solver=mujoco,mujoco_lanes",
           "--set", "cone=pyramidal,elliptic", "--set", "integrator=euler,implicitfast", "--allow",
           "limit-exceeded", "--allow", "broken-coupling"});
  const Json runs = Json::parse(exit.out)["runs"];
  ASSERT_EQ(runs.size(), 8) << exit.err;
  for (std::size_t index = 0; index < 4; ++index) {
    for (const auto& figure : runs[index]["metrics"].items())
      EXPECT_NEAR(runs[index + 4]["metrics"][figure.key()], figure.value(), 0.02)
          << figure.key() << index;
  }
}

TEST_F(LiveMujocoLanes, AScenesOwnSoftnessReachesBothSolvers) {
  write("s.yaml", R"(
ground: true
duration: 1
bodies:
  - {name: box, box: [0.1, 0.1, 0.1], position: [0, 0, 0.1], mu: 0.5, solref: [0.06, 1], solimp: [0.5, 0.7, 0.01]}
  - {mass: 1, inertia: [1, 1, 1], joint: {name: rail, type: prismatic, axis: z, limits: [0, 1], solreflimit: [0.05, 1]}}
metrics: {sag: {kind: sag, body: box, rest_z: 0.1, reduce: final}, q: {kind: joint_position, joint: rail}}
)");
  const Json runs = Json::parse(
      run({"s.yaml", "--format", "json", "--no-cost", "--set", "solver=mujoco,mujoco_lanes"})
          .out)["runs"];
  for (const char* metric : {"sag", "q"})
    EXPECT_NEAR(runs[1]["metrics"][metric].get<double>() / runs[0]["metrics"][metric].get<double>(),
                1, 1e-3);
}

TEST_F(LiveMujocoLanes, TuningSearchesOnItAndConfirmsOnMujoco) {
  write(
      "m.xml",
      R"(<mujoco><option noslip_iterations="0" ccd_iterations="77"/><worldbody><geom type="plane" size="0 0 1"/>
    <body name="box" pos="0 0 0.1"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body></worldbody></mujoco>)");
  write("s.yaml", R"(
scene: {import: [m.xml], duration: 1, metrics: {sag: {kind: sag, body: box, rest_z: 0.1, reduce: final}}}
limits: {sag: {max: 0.2}}
)");
  const Exit exit = run({"tune", "s.yaml", "--for", "mujoco", "--no-cost"});
  EXPECT_EQ(exit.code, 0) << exit.err;
  for (const char* part :
       {"solver=mujoco_lanes", "ccd_iterations=\"77\"", "at most 4 contacts", "nconmax=8"})
    EXPECT_TRUE(has(exit.out, part));
  EXPECT_TRUE(has(exit.out, "Confirmed on `mujoco`"));
}

TEST_F(LiveMujocoLanes, TuningSearchesOnMujocoItselfForWhatItLacks) {
  write("m.xml",
        R"(<mujoco><option noslip_iterations="3"/><worldbody><geom type="plane" size="0 0 1"/>
    <body name="box" pos="0 0 0.1"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body></worldbody></mujoco>)");
  write("s.yaml", R"(
scene: {import: [m.xml], duration: 0.2, metrics: {sag: {kind: sag, body: box, rest_z: 0.1, reduce: final}}}
limits: {sag: {max: 0.2}}
search: {substeps: [4], cone: [elliptic]}
)");
  const Exit exit = run({"tune", "s.yaml", "--for", "mujoco", "--no-cost"});
  EXPECT_EQ(exit.code, 0) << exit.err;
  EXPECT_TRUE(has(exit.err, "the search is on `mujoco` itself"));
  EXPECT_TRUE(has(exit.err, "`noslip_iterations`"));
}

TEST_F(LiveMujocoLanes, MujocoWarpDrivesAGeneralServoToItsTarget) {
  write(
      "m.xml",
      R"(<mujoco><worldbody><body><joint name="j" damping="1"/><geom size="0.1" mass="1"/></body></worldbody>
<actuator><general joint="j" biastype="affine" gainprm="50" biasprm="0 -50"/></actuator></mujoco>)");
  write("s.yaml", R"(
scene: {import: [m.xml], duration: 0.5, joints: {j: {target: 0.5}}, metrics: {q: {kind: joint_position}}}
limits: {q: {min: 0.49, max: 0.51}}
search: {substeps: [8], cone: [pyramidal]}
)");
  const Exit exit = run({"tune", "s.yaml", "--for", "isaaclab-mjwarp", "--no-cost"});
  EXPECT_TRUE(has(exit.out, "Confirmed on `newton.mujoco`")) << exit.err;
}

struct Detail {
  const char* name;
  const char* mjcf;  // It has a body `b`, and a key `k`.
};

constexpr Detail kDetails[] = {
    {"connected bodies collide", R"(<worldbody><geom type="plane" size="5 5 1"/>
<body name="c" pos="0 0 .1"><freejoint/><geom type="box" size=".3 .3 .1"/></body>
<body name="b" pos="0 0 .22"><freejoint/><geom type="box" size=".1 .1 .02"/></body></worldbody>
<equality><connect body1="b" body2="c" anchor="-.1 0 0"/></equality><keyframe><key name="k"/></keyframe>)"},
    {"torquescale",
     R"(<worldbody><body name="b" pos="0 0 1"><freejoint/><geom type="box" size=".1 .1 .1"/></body></worldbody>
<equality><weld body1="b" anchor="1 0 0" torquescale="3"/></equality><keyframe><key name="k"/></keyframe>)"},
    {"a held tendon",
     R"(<worldbody><body><joint name="j" axis="0 1 0"/><geom size=".02" pos=".2 0 0"/><body name="b" pos=".3 0 0"/></body>
<body pos="0 1 0"><joint name="k" axis="0 1 0" stiffness="3"/><geom size=".04" pos=".2 0 0"/></body></worldbody>
<tendon><fixed name="t"><joint joint="j" coef="3"/><joint joint="k" coef="2"/></fixed></tendon>
<equality><tendon tendon1="t" solref=".2 1" solimp=".5 .9 .5"/></equality><keyframe><key name="k"/></keyframe>)"},
    {"a turned ball's friction", R"(<worldbody><body><joint type="ball" frictionloss=".4"/>
<geom type="capsule" size=".02" fromto="0 0 0 .3 0 0"/><body name="b" pos=".3 0 0"/></body></worldbody>
<keyframe><key name="k" qpos=".9238795 0 0 .3826834"/></keyframe>)"},
    {"an early, explicit filter",
     R"(<option timestep=".01"/><worldbody><body name="b"><joint name="j" type="slide"/><geom size=".02" mass="1"/></body></worldbody>
<actuator><general joint="j" dyntype="filter" dynprm=".02" gainprm="9" actearly="true"/></actuator><keyframe><key name="k" ctrl="1"/></keyframe>)"},
    {"no friction",
     R"(<default><geom friction="0" solref=".1 1"/></default><worldbody><geom type="plane" size="5 5 1"/>
<body name="b" pos="0 0 .1"><freejoint/><geom size=".1"/></body></worldbody><keyframe><key name="k"/></keyframe>)"},
    {"an oblique slide",
     R"(<default><geom solref=".1 1"/></default><worldbody><geom type="plane" size="5 5 1"/>
<body name="b" pos="0 0 .1"><joint type="slide" axis="0 1 1"/><geom size=".1"/></body></worldbody><keyframe><key name="k"/></keyframe>)"}};

TEST_F(LiveMujocoLanes, TheDetailsOfAnMjcfAreKept) {
  write("s.yaml", R"(
import: [{file: m.xml, keyframe: k}]
duration: 0.3
metrics: {z: {kind: height, body: b, reduce: final, unit: mm}}
)");
  for (const auto& [name, mjcf] : kDetails) {
    write("m.xml", fmt::format("<mujoco>{}</mujoco>", mjcf));
    const Exit exit =
        run({"s.yaml", "--format", "json", "--no-cost", "--set", "solver=mujoco,mujoco_lanes"});
    const Json runs = Json::parse(exit.out)["runs"];
    EXPECT_NEAR(runs[1]["metrics"]["z"], runs[0]["metrics"]["z"], 0.02) << name;
  }
}

TEST_F(LiveMujocoLanes, OnlyAnUnchangedMjcfMayStretchItsSoftLimits) {
  write(
      "m.xml",
      R"(<mujoco><worldbody><body name="b"><joint axis="0 1 0" range="-20 20" solreflimit="0.5 1"/>
<geom size=".02" pos=".3 0 0" mass="1"/></body></worldbody></mujoco>)");
  const auto exit_code = [&](const std::string& more) {
    write("s.yaml", "scene: {import: [m.xml], duration: 1}\nset: {worlds: 2}\n" + more);
    return run({"s.yaml", "--no-cost", "--set", "solver=mujoco_lanes"}).code;
  };
  EXPECT_EQ(exit_code(""), 0);
  EXPECT_EQ(exit_code("randomize: {bodies.b.mass: {scale: [1, 2]}}"), 1);
}

// One end dips in first, and the other overhangs the table.
TEST_F(LiveMujocoLanes, ATiltedCapsuleSettlesOnABoxAsInMujoco) {
  write("m.xml",
        R"(<mujoco><worldbody><geom type="box" size="1 1 0.5" pos="0 0 -0.5" solref="0.1 1"/>
    <body name="rod" pos="0.85 0 0.125" euler="0 85 10"><freejoint/><geom type="capsule" size="0.1 0.3" solref="0.1 1"/></body></worldbody></mujoco>)");
  write("s.yaml", R"(
import: [m.xml]
duration: 0.15
metrics: {z: {kind: height, body: rod, reduce: final, unit: mm}}
)");
  const Json runs = Json::parse(
      run({"s.yaml", "--format", "json", "--no-cost", "--set", "solver=mujoco,mujoco_lanes"})
          .out)["runs"];
  EXPECT_NEAR(runs[1]["metrics"]["z"], runs[0]["metrics"]["z"], 0.005);
}

}  // namespace
}  // namespace steel_sweep
