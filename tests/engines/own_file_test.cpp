// The real engines on the user's own files and scripts, and the built-in solvers beside them.
#include <map>

#include "lib/remote/setup.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class LiveFiles : public Program {
 protected:
  static std::string mjcf(const std::string& name) {
    return source_path("tests/data/mjcf/" + name);
  }

  // Returns the runs of a sweep, whatever their verdicts.
  Json runs_of(const std::string& sweep, Names words = {}) {
    write("s.yaml", sweep);
    words.insert(words.begin(), {"s.yaml", "--format=json", "--no-cost"});
    const Exit exit = run(words);
    EXPECT_LE(exit.code, 1) << exit.err;
    notes = exit.err;
    return exit.code <= 1 ? Json::parse(exit.out)["runs"] : Json::array({Json::object()});
  }

  // Returns a sweep whose metric `f` is an expression in one body's state.
  static std::string measuring(const std::string& scene, const std::string& body,
                               const std::string& value) {
    return "scene: " + scene + "\nmetrics: {f: {kind: expression, body: " + body + ", value: '" +
           value + "'}}\nset: {duration: 0.5}\n";
  }

  std::string notes;
};

// MuJoCo's soft contacts let a gripped box creep by 6 mm a second, so the bound has a floor.
TEST_F(LiveFiles, SteelMovesAsMujocoDoes) {
  struct Case {
    const char *file, *body, *value;
  };
  for (const auto& [file, body, value] : {Case{"frictionless.xml", "b", "x"},
                                          {"larger-friction.xml", "b", "x"},
                                          {"clamped-control.xml", "b", "x"},
                                          {"actuator-armature.xml", "b", "x"},
                                          {"explicit-pair.xml", "crate", "z"},
                                          {"rope.xml", "load", "z"},
                                          {"wraps.xml", "heavy", "z - z0"}}) {
    const Json runs = runs_of(measuring(mjcf(file), body, value),
                              {"--set=solver=mujoco,steel", "--set=dt=0.001"});
    const double expected = runs[0]["metrics"]["f"];
    EXPECT_EQ(runs[1]["status"], "ok") << file;
    EXPECT_NEAR(
        runs[1]["metrics"]["f"], expected,
        std::max(0.05 * std::abs(expected), std::string(file) == "larger-friction.xml" ? 0.004 : 0))
        << file;
  }
}

TEST_F(LiveFiles, TendonsFromYamlMoveAsTheFilesDo) {
  ASSERT_EQ(run({"import", mjcf("wraps.xml"), "-o", "copy.yaml"}).code, 0);
  const Json runs = runs_of(
      "metrics: {bob: {kind: expression, body: bob, value: x + y + z}, arm: {kind: joint_position, "
      "joint: arm}, drone: {kind: expression, body: drone, value: x + y + z}}\n"
      "set: {duration: 0.3, dt: 0.0005, angular_damping: 0}\nallow: [broken-coupling]\nvariants: "
      "[{scene: " +
      mjcf("wraps.xml") +
      ", grid: {solver: [mujoco, steel]}}, {scene: copy.yaml, set: {solver: mujoco}}]");
  for (const char* metric : {"bob", "arm", "drone"}) {
    for (const Json& other : runs)
      EXPECT_NEAR(other["metrics"][metric], runs[0]["metrics"][metric], 3e-3)
          << metric << other["label"];
  }
}

TEST_F(LiveFiles, AGripperWithOneServoOnATendonLiftsWhatItsForceAllows) {
  const std::string scene =
      "{import: [{file: " + mjcf("gripper.xml") +
      ", keyframe: closing}], actuators: [{name: lift, ctrl: 't > 0.3 ? 0.1 : 0'}]}";
  const Json runs = runs_of(
      measuring(scene, "block", "z - z0") +
          "grid: {solver: [mujoco, steel], actuators.grip.force_range: [[-5, 12], [-5, 2]]}",
      {"--set=duration=2"});
  for (std::size_t index = 0; index < 4; ++index)
    EXPECT_NEAR(runs[index]["metrics"]["f"], index % 2 == 0 ? 0.098 : 0, 0.002)
        << runs[index]["label"];
}

TEST_F(LiveFiles, WhatOnlyMujocoHasIsNamedAndMakesOtherRunsInvalid) {
  const std::string sweep = measuring(mjcf("unread.xml"), "crate", "x");
  const Json runs = runs_of(sweep, {"--set=solver=mujoco,steel"});
  EXPECT_EQ(runs[0]["status"], "ok");
  EXPECT_GT(runs[0]["metrics"]["f"], 0.05);
  EXPECT_EQ(runs[1]["status"], "invalid");
  const std::string findings = run({"check", mjcf("unread.xml")}).out;
  for (const char* feature :
       {"muscles", "geom_adhesion", "surface velocity", "jnt_stiffnesspoly", "the fluid"})
    EXPECT_TRUE(has(findings, feature));
  EXPECT_EQ(runs_of(sweep, {"--allow=dropped"})[0]["status"], "ok");
  // Another joint needs a model built from our reading, which lacks those features.
  EXPECT_EQ(runs_of(sweep, {"--set=solver=mujoco", "--set=joints.flap.axis=x"})[0]["status"],
            "invalid");
  EXPECT_TRUE(has(notes, "changes how `flap` is joined"));
}

constexpr const char* kHinge = R"(<mujoco>
<option timestep="0.001" integrator="RK4" iterations="7"/>
<default><joint damping="DAMPING"/><geom friction="FRICTION"/></default>
<worldbody><geom type="plane" size="0 0 1"/>
  <body name="arm" pos="0 0 1"><joint name="j" axis="0 1 0" ref="10" range="-40 UPPER" stiffness="1" springref="20"/><geom size="0.05" pos="0.3 0 0" mass="MASS"/></body>
  <body name="puck" pos="2 0 0.01"><freejoint/><geom type="box" size="0.1 0.1 0.01"/></body>
</worldbody>
<actuator><position name="servo" joint="j" gear="2" kp="GAIN" armature="0.01"/></actuator>
<keyframe><key name="k" qvel="0 1 0 0 0 0 0" ctrl="CONTROL"/></keyframe>
</mujoco>)";

std::string filled(std::string text, const std::map<std::string, std::string>& values) {
  for (const auto& [name, value] : values) text.replace(text.find(name), name.size(), value);
  return text;
}

TEST_F(LiveFiles, AnOverrideActsAsTheSameEditToTheFileDoes) {
  write("a.xml", filled(kHinge, {{"DAMPING", "0.1"},
                                 {"FRICTION", "0.9"},
                                 {"UPPER", "80"},
                                 {"MASS", "1"},
                                 {"GAIN", "3"},
                                 {"CONTROL", "0"}}));
  write("b.xml", filled(kHinge, {{"DAMPING", "0.2"},
                                 {"FRICTION", "0.2"},
                                 {"UPPER", "35"},
                                 {"MASS", "2"},
                                 {"GAIN", "4"},
                                 {"CONTROL", "0.5"}}));
  const Json runs = runs_of(R"(
import_options: {keyframe: k}
allow: [limit-exceeded]
metrics: {q: {kind: joint_position, joint: j}, puck: {kind: expression, body: puck, value: x}}
set: {solver: mujoco, duration: 0.5}
variants:
  - scene: b.xml
  - {scene: a.xml, set: {joints.j.damping: 0.2, bodies.*.mu: 0.2, ground.mu: 0.2, joints.j.limits: [-40 * deg, 35 * deg],
                         bodies.arm.mass: 2, actuators.servo.kp: 4, actuators.servo.ctrl: 0.5}}
  - {scene: a.xml, set: {integrator: euler}})");
  for (const char* metric : {"q", "puck"}) {
    EXPECT_NEAR(runs[1]["metrics"][metric], runs[0]["metrics"][metric], 1e-7);
    EXPECT_GT(std::abs(runs[2]["metrics"][metric].get<double>() -
                       runs[0]["metrics"][metric].get<double>()),
              1e-3);
  }
  EXPECT_TRUE(has(runs[1]["engine"]["loader"], "MjSpec.from_file"));
  EXPECT_EQ(runs[1]["settings"]["integrator"], "rk4");
  EXPECT_EQ(runs[1]["settings"]["dt"], 0.001);
  EXPECT_EQ(runs[2]["settings"]["integrator"], "euler");
}

// Each file has a 1 kg slider. A force of 1 N moves it by 0.125 m in half a second.
TEST_F(LiveFiles, AnOverrideMeansTheSameUnderMujocoAndSteel) {
  struct Case {
    std::string joint, rest, setting;
    double travel;
  };
  const std::string motor = R"(<actuator><motor name="a" joint="j"/></actuator>)";
  const std::string servo =
      R"(<actuator><position name="a" joint="j" kp="1e3" kv="60" inheritrange="1"/></actuator>)";
  for (const auto& [joint, rest, setting, travel] : std::vector<Case>{
           {"", motor + R"(<option><flag frictionloss="disable"/></option>)", "joints.j.friction=9",
            0.125},
           {"", motor + R"(<option><flag actuation="disable"/></option>)", "joints.j.force=1",
            0.125},
           {R"(actuatorfrcrange="-1 1")", motor, "actuators.a.gear=5", 0.125},
           {R"(actuatorfrcrange="-1 1")", motor, "actuators.a.force_range=[-5,5]", 0.125},
           {"", motor, "joints.j.effort_limit=1", 0.125},
           {R"(range="-0.2 0.2")", servo, "joints.j.limits=[-2,2]", 0.2}}) {
    write("m.xml",
          join({R"(<mujoco><worldbody><body name="b"><joint name="j" type="slide" axis="1 0 0" )",
                joint, R"(/><geom size="0.1" mass="1"/></body></worldbody>)", rest,
                R"(<keyframe><key name="k" ctrl="10"/></keyframe></mujoco>)"},
               ""));
    for (const Json& one :
         runs_of(measuring("m.xml", "b", "x"),
                 {"--keyframe=k", "--set=solver=mujoco,steel", "--set=" + setting}))
      EXPECT_NEAR(one["metrics"]["f"], travel, 0.003) << setting << one["label"];
  }
}

TEST_F(LiveFiles, ASceneCanPlaceTheFileAndAddToIt) {
  const std::string scene = "{import: [{file: " + mjcf("rope.xml") +
                            ", position: [3, 0, 1], prefix: a_}], bodies: [{name: ball, sphere: "
                            "0.1, position: [0, 0, 0.3]}]}";
  const Json runs = runs_of("scene: " + scene +
                                "\nmetrics: {load: {kind: expression, body: a_load, value: x + z}, "
                                "ball: {kind: height, body: ball, reduce: final}}",
                            {"--set=solver=mujoco"});
  EXPECT_TRUE(runs[0]["engine"].contains("loader"));
  EXPECT_NEAR(runs[0]["metrics"]["load"], 4.5, 1e-3);
  EXPECT_NEAR(runs[0]["metrics"]["ball"], 0.1, 1e-3);
}

TEST_F(LiveFiles, IncludesAreInputsAndMissingVisualsStopNothing) {
  write(
      "m.xml",
      R"(<mujoco model="R&D"><include file="part.xml"/><asset><mesh name="skin" file="gone.stl"/><texture name="t" type="2d" file="gone.png"/></asset>
<worldbody><geom type="mesh" mesh="skin" contype="0" conaffinity="0"/></worldbody></mujoco>)");
  const auto inertia_with = [&](const std::string& mass) {
    write("part.xml", R"(<mujoco><worldbody><body><joint type="slide"/><geom size="1" mass=")" +
                          mass + R"("/></body></worldbody></mujoco>)");
    const Exit exit = run({"check", "m.xml", "--format=json"});
    EXPECT_EQ(exit.code, 0) << exit.err;
    return Json::parse(exit.out)["joints"][0]["inertia"];
  };
  EXPECT_EQ(inertia_with("2"), 2);
  EXPECT_EQ(inertia_with("3"), 3);
  ASSERT_EQ(run({"m.xml", "--out=o"}).code, 0);
  EXPECT_TRUE(has(file("o/results.json"), "part.xml"));
}

TEST_F(LiveFiles, NewtonLoadsUsdAndUrdfByItself) {
  const std::string usd = "scene: " + source_path("tests/data/newton/pendulum.usda") +
                          "\nmetrics: {q: {kind: joint_position, joint: pivot}}\n";
  const Json held = runs_of(usd +
                            "set: {joints.pivot.ke: 500, joints.pivot.kd: 40, bodies.bob.mass: "
                            "4}\ngrid: {solver: [steel, newton.steel]}");
  for (const Json& one : held)
    EXPECT_NEAR(one["metrics"]["q"], 4 * kGravity * 0.5 / 500, 1e-4) << one["label"];
  EXPECT_TRUE(has(held[1]["engine"]["loader"], "builder.add_usd("));

  write(
      "p.urdf",
      R"(<robot><link name="a"/><link name="b"><inertial><origin xyz="0.5 0 0"/><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="j" type="continuous"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/></joint></robot>)");
  const Json runs = runs_of(measuring("{import: [{file: p.urdf, position: [0, 0, 2]}], bodies: "
                                      "[{sphere: 0.1, position: [5, 0, 0]}]}",
                                      "b", "z + qy"),
                            {"--set=solver=steel,newton.steel"});
  EXPECT_NEAR(runs[1]["metrics"]["f"], runs[0]["metrics"]["f"], 1e-5);
  EXPECT_TRUE(has(runs[1]["engine"]["loader"], "builder.add_urdf(\"p.urdf\", xform="));
  ASSERT_EQ(run({"export", "results/s", "--run=solver=newton.steel", "-o", "e.py"}).code, 0);
  const Exit script = finish(start({"e.py"}, "stdout", find_interpreter("")));
  EXPECT_TRUE(has(script.out, "\nb 0.0 0.0 2.0")) << script.err;
}

TEST_F(LiveFiles, ACapturedScriptRunsAsItDidAndOnOtherSolvers) {
  const Exit exit =
      run({"capture", source_path("tests/data/newton/push.py"), "-o", "c/push.yaml", "--", "9"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const double end = std::stod(file("end.txt"));
  std::filesystem::remove(path("end.txt"));
  std::string sweep = file("c/push.yaml");
  write("c/more.yaml", sweep.insert(sweep.find("  speed:"),
                                    "  crate: {kind: expression, body: crate, value: x}\n"));
  const Json runs = Json::parse(
      run({"c/more.yaml", "--format=json", "--set=solver=newton.steel,steel"}).out)["runs"];
  EXPECT_GT(end, 0.15);
  EXPECT_NEAR(runs[0]["metrics"]["crate"], end, 1e-7);
  EXPECT_NEAR(runs[1]["metrics"]["crate"], end, 1e-3);
  for (const Json& one : runs) EXPECT_EQ(one["settings"]["iterations"], 9);
  EXPECT_EQ(run({"check", "c/push.yaml"}).code, 0);
  EXPECT_EQ(run({"tune", "c/push.yaml", "--set=solver=steel"}).code, 0);
  EXPECT_FALSE(exists("end.txt")) << "only `capture` may run the script";
  write("bad.py", "import newton\n\nraise KeyError('mine')");
  EXPECT_TRUE(has(run({"capture", "bad.py"}).err, "bad.py:3"));
}

}  // namespace
}  // namespace steel_sweep
