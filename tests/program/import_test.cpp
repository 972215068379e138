// URDF models and meshes, through the program. MJCF needs MuJoCo, and is in tests/engines.
#include <fmt/core.h>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

// A 2 kg bob, 0.5 m out along x from a hinge about y.
std::string pendulum(const std::string& inertia = R"(ixx="0.01" iyy="0.02" izz="0.025")",
                     const std::string& form = R"(<sphere radius="0.15"/>)") {
  return fmt::format(R"(<robot name="p">
  <link name="post"/>
  <joint name="pivot" type="continuous"><parent link="post"/><child link="bob"/><axis xyz="0 1 0"/></joint>
  <link name="bob">
    <visual><geometry><mesh filename="package://gone/bob.dae"/></geometry></visual>
    <inertial><origin xyz="0.5 0 0" rpy="1.5707963267949 0 0"/><mass value="2"/><inertia {} ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry>{}</geometry></collision>
  </link>
  <transmission name="belt"/>
</robot>)",
                     inertia, form);
}

class Import : public Program {
 protected:
  Json check(Names words) {
    words.insert(words.begin(), {"check", "--format", "json"});
    const Exit exit = run(words);
    EXPECT_LT(exit.code, 2) << exit.err;
    return Json::parse(exit.out);
  }

  void expect_refusal(const std::string& name, const std::string& text, const Names& parts) {
    write(name, text);
    const Exit exit = run({"check", name});
    EXPECT_EQ(exit.code, 2) << text;
    for (const std::string& part : parts) EXPECT_TRUE(has(exit.err, part));
  }

  static std::string with_mesh(const std::string& file) {
    return pendulum(R"(ixx="0.01" iyy="0.02" izz="0.025")",
                    fmt::format(R"(<mesh filename="{}"/>)", file));
  }
};

TEST_F(Import, AUrdfHasItsInertiaAndItsJointsName) {
  write("p.urdf", pendulum());
  const Json report = check({"p.urdf"});
  EXPECT_EQ(report["dofs"], 1);
  EXPECT_EQ(report["joints"][0]["name"], "pivot");
  EXPECT_NEAR(report["joints"][0]["inertia"], 0.025 + 2 * 0.25, 1e-9);
  EXPECT_NEAR(report["joints"][0]["gravity_force"], -kGravity, 1e-9);
  EXPECT_TRUE(has(file("stderr"), "left out <transmission>, on line 9"));
  EXPECT_EQ(check({source_path("scenes/robot/arm.urdf"), "--floating"})["dofs"], 11);
}

// Gauss-Seidel takes the drives in this order, and so does Newton.
TEST_F(Import, ALinksChildrenKeepTheFilesOrderWithOrWithoutLineBreaks) {
  for (const std::string gap : {"", "\n"}) {
    std::string urdf = "<robot name='r'><link name='base'/>";
    for (const char* name : {"b", "c", "a"})
      urdf += fmt::format(
          "{1}<link name='{0}'><collision><geometry><sphere "
          "radius='0.1'/></geometry></collision></link>"
          "<joint name='{0}' type='continuous'><parent link='base'/><child link='{0}'/></joint>",
          name, gap);
    write("r.urdf", urdf + "</robot>");
    const Json report = check({"r.urdf"});
    std::string order;
    for (const Json& joint : report["joints"]) order += joint["name"].get<std::string>();
    EXPECT_EQ(order, "bca");
  }
}

TEST_F(Import, TheWrittenSceneIsTheSameModel) {
  const std::string arm = source_path("scenes/robot/arm.urdf");
  ASSERT_EQ(run({"import", arm, "-o", "arm.yaml"}).code, 0);
  EXPECT_EQ(check({"arm.yaml"})["joints"], check({arm})["joints"]);
  EXPECT_EQ(check({arm})["joints"].size(), 5U);
}

TEST_F(Import, AScenePlacesCopiesAndSetsTheirJointsByName) {
  write("p.urdf", pendulum());
  write("s.yaml", R"(
import: [{file: p.urdf, prefix: a_}, {file: p.urdf, prefix: b_, position: [0, 3, 0], rpy: [0, 60 * deg, 0]}]
joints: {"*_pivot": {ke: 1000, kd: 50}}
metrics: {a: {kind: joint_position, joint: a_pivot}, b: {kind: joint_position, joint: b_pivot}})");
  const Exit exit = run({"s.yaml", "--format", "json", "--set", "joints.b_pivot.ke=2000"});
  const Json figures = Json::parse(exit.out)["runs"][0]["metrics"];
  EXPECT_NEAR(figures["a"], kGravity / 1000, 1e-4);
  EXPECT_NEAR(figures["b"], kGravity / 2 / 2000, 1e-4);
  EXPECT_TRUE(has(run({"s.yaml", "--set", "joints.a_pivt.ke=1"}).err, "`a_pivot`"));
}

// Newton adds the shortfall, 0.05 - 0.02, and 1e-6 to each moment. `--repair` stays closer: it adds
// half of the shortfall to the two moments that are too small.
TEST_F(Import, AnInertiaIsRepairedAsInNewtonAndRecorded) {
  write("p.urdf", pendulum(R"(ixx="0.01" iyy="0.01" izz="0.05")"));
  EXPECT_EQ(run({"check", "p.urdf"}).code, 0);
  ASSERT_EQ(run({"p.urdf"}).code, 0);
  const std::string notes = Json::parse(file("results/p/results.json"))["notes"].dump();
  EXPECT_TRUE(has(notes, "repaired `bob`"));
  EXPECT_TRUE(has(notes, "[0.040001, 0.080001, 0.040001], as in Newton"));
  EXPECT_TRUE(has(run({"import", "p.urdf", "--repair"}).out, "inertia: [0.025"));
}

TEST_F(Import, CheckDoesNotPromiseAnyStepWhereSpringsHoldAJointTogether) {
  write("p.urdf", pendulum(R"(ixx="0.01" iyy="0.02" izz="0.025")"));
  EXPECT_TRUE(has(run({"check", "p.urdf", "--set=solver=semi_implicit"}).out, "unpredicted-step"));
  EXPECT_FALSE(has(run({"check", "p.urdf", "--set=solver=featherstone"}).out, "unpredicted-step"));
}

TEST_F(Import, ALinkWithoutMassMayEndAMovingJoint) {
  write("p.urdf", R"(<robot name="p"><link name="base"/><link name="tip"/>
<joint name="j" type="continuous"><parent link="base"/><child link="tip"/></joint></robot>)");
  const Exit exit = run({"p.urdf"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_TRUE(has(exit.err, "repaired `tip`"));
}

constexpr const char* kSled = R"(<robot name="r">
<link name="sled"><inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
<collision><geometry><box size="1 1 0.1"/></geometry></collision></link>
<gazebo reference="sled"><mu1> 0.2 </mu1><mu2 value="0.2"/></gazebo></robot>)";

TEST_F(Import, GazebosFrictionIsTakenWithItsRuleForAPair) {
  const steel_sweep::Run sled = make_plan(write("r.urdf", kSled), {}).runs.at(0);
  EXPECT_EQ(sled.model().shapes[0].material.mu, 0.2);
  EXPECT_EQ(options_of(sled).friction_combine, kernels::Combine::kMin);
}

TEST_F(Import, OverridingAMassScalesTheInertiaUnlessThatIsGivenToo) {
  const auto moment = [&](const Names& overrides) {
    return make_plan(write("r.urdf", kSled), overrides).runs.at(0).model().bodies[0].inertia[0].x;
  };
  EXPECT_EQ(moment({"bodies.sled.mass=6"}), 3);
  EXPECT_EQ(moment({"bodies.sled.mass=6", "bodies.sled.inertia=[2,2,2]"}), 2);
}

TEST_F(Import, BadFilesAreRefusedWithThePlaceAndTheRemedy) {
  expect_refusal("a.urdf", "<robot name=\"a\">\n<link name=\"b\">\n</robot>",
                 {"a.urdf:2", "well-formed", "closed"});
  expect_refusal("empty.urdf", "\n<robot name=\"a\"/>", {"empty.urdf:2", "no <link>"});
  expect_refusal("mimic.urdf", R"(<robot name="p"><link name="a"/><link name="b"/>
<joint name="j" type="continuous"><parent link="a"/><child link="b"/><mimic joint="k"/></joint></robot>)",
                 {"mimic.urdf:2", "no joint has that name"});
  expect_refusal("b.urdf", with_mesh("package://kit/gone.stl"),
                 {"b.urdf:7", "gone.stl", "--package-path"});
  expect_refusal("c.urdf.xacro", "<robot name=\"a\">\n<xacro:include filename=\"b\"/></robot>",
                 {"c.urdf.xacro:2", "xacro FILE"});
  write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
  expect_refusal("d.urdf", with_mesh("line.obj"), {"d.urdf:7", "no triangle with any area"});
  write("junk.stl", "not a mesh");
  expect_refusal("e.urdf", with_mesh("junk.stl"), {"e.urdf:7", "junk.stl"});
  expect_refusal("f.urdf", pendulum(R"(ixx="1,5" iyy="1" izz="1")"), {"f.urdf:", "valid URDF"});
  expect_refusal("g.xml", "<svg/>", {"g.xml:1", "<robot>"});
  expect_refusal("g.xml", "<sdf/>", {"SDFormat", "convert it"});
  expect_refusal("g.sdf", "", {"SDFormat"});
  expect_refusal("g.py", "print(1)", {"a Python script", "steel-sweep capture"});
  expect_refusal("h.yaml", "bodies: [{hull: [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]}]",
                 {"h.yaml:1"});
}

// Each file holds a corner of a 1 m cube: a tetrahedron with a volume of 1/6 m³.
TEST_F(Import, ObjStlAndDaeGiveTheSameHull) {
  write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const Names corners = {"0 0 0", "1 0 0", "0 1 0", "0 0 1"};
  std::string facets;
  for (std::size_t first = 0; first < 4; ++first)
    facets += fmt::format(
        "facet normal 0 0 0\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\n",
        corners[first], corners[(first + 1) % 4], corners[(first + 2) % 4]);
  write("t.STL", "solid t\n" + facets + "endsolid t\n");
  write("t.dae", R"(<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="s">
<float_array id="a" count="12">0 0 0 100 0 0 0 100 0 0 0 100</float_array>
<technique_common><accessor source="#a" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
</source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)");
  for (const char* name : {"t.obj", "t.STL", "t.dae"}) {
    const Plan plan =
        make_plan(write("s.yaml", fmt::format("bodies: [{{mesh: {}, density: 6}}]", name)), {});
    EXPECT_NEAR(plan.runs[0].model().bodies[0].mass, 1, 1e-5) << name;
    EXPECT_TRUE(is_near(plan.runs[0].model().bodies[0].centre, {0.25, 0.25, 0.25}, 1e-5)) << name;
  }
}

TEST_F(Import, AHollowMeshIsReportedAndAnEditedOneIsANewRun) {
  const std::string first =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  write("t.obj", first);
  write("s.yaml", "bodies: [{mesh: t.obj}]");
  const auto id = [&] {
    return Json::parse(run({"s.yaml", "--format", "json"}).out)["runs"][0]["id"];
  };
  const Json before = id();
  EXPECT_TRUE(check({"s.yaml"})["findings"].empty());
  write("t.obj",
        first + "v 3 0 0\nv 4 0 0\nv 3 1 0\nv 3 0 1\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n");
  EXPECT_EQ(check({"s.yaml"})["meshes"][0]["parts"], 2);
  EXPECT_EQ(check({"s.yaml", "--set", "collide_as=hull"})["findings"][0]["code"], "hollow-mesh");
  EXPECT_NE(id(), before);
}

TEST_F(Import, APackageIsFoundUnderTheGivenRoot) {
  std::filesystem::create_directories(path("far/kit"));
  write("far/kit/m.obj", contents_of(source_path("scenes/robot/forearm.obj")));
  write("p.urdf", with_mesh("package://kit/m.obj"));
  EXPECT_EQ(run({"check", "p.urdf"}).code, 2);
  EXPECT_EQ(run({"check", "p.urdf", "--package-path", "far"}).code, 0);
  write("p.urdf", with_mesh("package:///kit/m.obj"));
  EXPECT_EQ(run({"check", "p.urdf", "--package-path", "far"}).code, 0);
}

// The bob stands upright. Held level, it takes 2 kg · 9.81 m/s² · 0.5 m.
std::string upright(int effort) {
  return fmt::format(R"(<robot name="u"><link name="post"/>
  <joint name="pivot" type="revolute"><parent link="post"/><child link="bob"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="{}" velocity="10"/></joint>
  <link name="bob"><inertial><origin xyz="0 0 0.5"/><mass value="2"/>
    <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>)",
                     effort);
}

TEST_F(Import, InitLoadsAnUprightArmAndTuneShowsItsGains) {
  write("u.urdf", upright(100));
  ASSERT_EQ(run({"init", "u.urdf"}).code, 0) << file("stderr");
  const Json held = check({"sweeps/u-hold.yaml"});
  EXPECT_NEAR(std::abs(held["joints"][0]["gravity_force"].get<double>()), 9.81, 0.01);
  EXPECT_NEAR(held["drives"][0]["ke"].get<double>(), 0.51 * 60 * 60, 5);
  EXPECT_TRUE(has(run({"tune", "--no-confirm", "sweeps/u-step.yaml"}).out, "The winner's drives"));
  EXPECT_TRUE(has(run({"check", "results/u-step/tuned.yaml"}).out, "Drives and springs"));
}

TEST_F(Import, InitWarnsOfAnArmThatCannotLiftItself) {
  write("u.urdf", upright(2));
  EXPECT_TRUE(has(run({"init", "u.urdf"}).err, "one takes 9.81 N·m, over its effort limit of 2"));
  write("u.urdf", upright(0));
  EXPECT_TRUE(has(run({"check", "u.urdf"}).err, "taken as no limit: pivot"));
}

// Holding the bob level takes 9.81 N·m.
TEST_F(Import, InitLetsTheSweepOfAnArmThatCannotHoldFail) {
  std::string level = upright(9);
  write("u.urdf", level.replace(level.find("0 0 0.5"), 7, "0.5 0 0"));
  const Exit exit = run({"init", "u.urdf", "--threads", "1"});
  EXPECT_TRUE(has(exit.err, "u.urdf:2:1: `pivot` cannot hold its start: that takes 9.81 N·m"));
  EXPECT_TRUE(has(file("sweeps/u-hold.yaml"), "error_deg: {max: 2}"));
  EXPECT_EQ(run({"sweeps/u-hold.yaml"}).code, 1);
  EXPECT_EQ(run({"tune", "--no-confirm", "sweeps/u-hold.yaml"}).code, 1);
}

TEST_F(Import, InitStartsMimicJointsInStepAndOvercomesFriction) {
  const auto finger = [](const std::string& name, const std::string& rest) {
    return fmt::format(R"(<link name="{0}"><inertial><mass value="0.01"/>
  <inertia ixx="1e-6" iyy="1e-6" izz="1e-6" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="{0}" type="revolute"><parent link="palm"/><child link="{0}"/>{1}</joint>)",
                       name, rest);
  };
  write(
      "h.urdf",
      R"(<robot name="h"><link name="palm"/>)" +
          finger(
              "lead",
              R"(<limit lower="0.3" upper="1.5" effort="5" velocity="9"/><dynamics friction="1"/>)") +
          finger(
              "twin",
              R"(<limit lower="-9" upper="9" effort="5" velocity="9"/><mimic joint="lead" multiplier="2"/>)") +
          "</robot>");
  EXPECT_FALSE(has(run({"init", "h.urdf"}).err, "warning"));
  EXPECT_TRUE(has(file("scenes/h.yaml"), "twin: {q: 0.6}"));
  for (const char* sweep : {"sweeps/h-hold.yaml", "sweeps/h-step.yaml"})
    EXPECT_EQ(run({sweep}).code, 0) << file("stdout");
}

TEST_F(Import, AnEditedSceneIsNotReplaced) {
  write("p.urdf", pendulum());
  for (int time = 0; time < 2; ++time) EXPECT_EQ(run({"import", "p.urdf", "-o", "p.yaml"}).code, 0);
  const std::string edited = file("p.yaml") + "ground: true\n";
  write("p.yaml", edited);
  EXPECT_EQ(run({"import", "p.urdf", "-o", "p.yaml"}).code, 3);
  EXPECT_EQ(file("p.yaml"), edited);
  expect_refusal("s.yaml", "import: p.urdf\nbodies: hello", {"s.yaml:2", "a list"});
}

TEST_F(Import, AJointWithEqualBoundsIsLocked) {
  std::string model = upright(1);
  const std::string bounds = R"(lower="-2" upper="2")";
  write("u.urdf", model.replace(model.find(bounds), bounds.size(), R"(lower="0.5" upper="0.5")"));
  EXPECT_TRUE(has(run({"import", "u.urdf"}).out, "limits: [0.5, 0.5]"));
  EXPECT_EQ(run({"check", "u.urdf"}).code, 0) << file("stderr");
}

TEST_F(Import, InitWritesSweepsThatPassAndReplacesNothing) {
  const std::string arm = source_path("scenes/robot/arm.urdf");
  ASSERT_EQ(run({"init", arm, "--floating"}).code, 0) << file("stderr");
  for (const char* sweep : {"hold", "step", "drop"})
    EXPECT_EQ(run({fmt::format("sweeps/arm-{}.yaml", sweep)}).code, 0) << file("stdout");
  EXPECT_EQ(run({"view", "results/arm-drop", "--no-open"}).code, 0) << file("stderr");
  write("sweeps/arm-hold.yaml", "mine");
  EXPECT_EQ(run({"init", arm, "--floating"}).code, 3);
  EXPECT_EQ(file("sweeps/arm-hold.yaml"), "mine");
}

}  // namespace
}  // namespace steel_sweep
