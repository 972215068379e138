// `trajectory`, --trace and --world.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class Trajectory : public Program {
 protected:
  std::string write_scene(const std::string& csv, const std::string& keys = "") {
    write("path.csv", csv);
    return write("arm.yaml", "trajectory: {file: path.csv, " + keys + R"(}
bodies: [{name: arm, box: [0.2, 0.02, 0.02], joint: {type: revolute, axis: z, ke: 50, kd: 1}}]
)");
  }

  // The target at 0, 0.25, 0.5, ... s.
  std::vector<double> targets(const std::string& csv, const std::string& keys = "") {
    const Plan plan = make_plan(write_scene(csv, keys), {"control_hz=4"});
    std::vector<double> found;
    for (const DofControl& control : plan.runs[0].controls->dofs) found.push_back(control.target);
    return found;
  }

  std::string refusal(const std::string& csv, const std::string& keys = "") {
    const Exit exit = run({write_scene(csv, keys)});
    return exit.code == 2 ? exit.err : "no error";
  }
};

TEST_F(Trajectory, ReadsFilesAsPeopleSaveThem) {
  const std::vector<double> ramp = {0, 0.25, 0.5, 1, 1.5};
  for (const char* csv :
       {"t,arm\n0,0\n0.5,0.5\n1,1.5\n",
        "\xEF\xBB\xBFt;arm.target\r\n0;0\r\n0,5;0,5\r\n;\r\n1;1,5\r\n",
        "Trot at t = 0, second try\n\n\"t\",\"arm\"\n0,0\n\"0,5\",\"0,5\"\n1,\"1,5\"",
        "# t arm\n0.0e+00  0\n5e-01 +0.5\n# a remark\n1 1.5\n",
        ",time,arm,arm.q,\n0,0,0,nan,\n1,0.1,,7,\n2,0.5,0.5,7,\n3,1,1.5,7\n",
        "TIME,arm\n−0.5,−0.5\n#0,9\n#OLD\n0.5,0.5\n1,1.5\n",
        "t\tarm\n# s, rad\n0\t0\n0,500\t0,500\n1,000\t1,500\n", "arm\tt\n0\t0\n0.5\t0.5\n1.5\t1\n"})
    EXPECT_EQ(targets(csv), ramp) << csv;
  EXPECT_EQ(targets("ms,Arm (half),volts\n9000,0,x\n9500,1,x\n10000,3,x\n",
                    "columns: {t: ms, arm: Arm (half)}, scale: {t: 0.001, arm: 0.5}, start: first"),
            ramp);
  EXPECT_EQ(targets("t,arm.target\n0,0\n0.5,1\n1,3\n", "scale: {'*rm': 0.5}"), ramp);
  EXPECT_EQ(targets("t,arm\n0,0\n0.5,1\n1,3\n", "scale: {'*.target': 0.5}"), ramp);
  EXPECT_EQ(targets("t,arm\n0,0\n0.5,0.5\n1,1.5\n", "interpolate: hold"),
            (std::vector<double>{0, 0, 0.5, 0.5, 1.5}));
}

TEST_F(Trajectory, NamesTheCauseOfWhatIsAmbiguous) {
  for (const auto& [csv, message] :
       {std::pair{"t,arm\n0,0\n0,5,0,5\n", "separate the cells by semicolons"},
        {"t,arm\n0,0\n1", "path.csv:3:1"},
        {"t;arm\n0;0,5\n1;1.234\n", "another decimal mark"},
        {"t,arm\n0,0\n1,nan\n", "not a finite number"},
        {"t,arm\n0,0\n1,+-1\n", "not a finite number"},
        {"t,arm\n0,0\n1,\"1,500\"\n", "may group thousands"},
        {"Time (s),arm\n0,0\n1,1\n", "columns: {t: HEADING}"},
        {"t,arm\n0,0\n#DIV/0!,1\n2,0\n", "`#DIV/0!` under `t`"},
        {"t,arm\ns,deg\n0,0\n", "a row of units"},
        {"t,arm\n0,0\n2,1\n1,1\n", "the time goes back"},
        {"t,arm\n1700000000,0\n1700000001,1\n", "start: first"},
        {"t,arn\n0,0\n1,1\n", "did you mean `arm`"},
        {"t,arm,arm.target\n0,0,0\n1,1,1\n", "two columns"},
        {"t,arm.q\n0,0\n1,1\n", "no column of commands"},
        {"0,0\n1,1\n", "no row has the heading `t`"}})
    EXPECT_TRUE(has(refusal(csv), message));
  EXPECT_TRUE(has(refusal("t,arm\n0,0\n1,1\n", "scale: {leg: deg}"), "no column is called `leg`"));
}

TEST_F(Trajectory, ATraceRepeatsTheRunThatItCameFrom) {
  const std::string scene = write_scene("t,arm,arm.force\n0,0,0\n0.37,1,2\n1,-1,0\n");
  const Names settings = {"--set=control_hz=30", "--set=joints.arm.delay=0.01"};
  ASSERT_EQ(run(concatenate({scene, "--trace", "first.csv"}, settings)).code, 0);
  EXPECT_EQ(run({scene, "--trace", "path.csv"}).code, 2);
  write_scene(file("first.csv"), "interpolate: hold");
  ASSERT_EQ(run(concatenate({"--trace", scene}, settings)).code, 0);
  EXPECT_EQ(file("results/arm/trace.csv"), file("first.csv"));
  EXPECT_TRUE(
      file("first.csv")
          .starts_with(
              "t,arm.q,arm.qd,arm.target,arm.target_velocity,arm.force,arm.x,arm.y,arm.z,"));
}

TEST_F(Trajectory, IsHeldToTheMotorAndRefusesASettingThatItReplaces) {
  write("path.csv", "t,cart.force\n0,100\n1,100\n");
  const std::string scene = write("cart.yaml", R"(
trajectory: path.csv
bodies: [{name: cart, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x}}]
actuators: [{name: motor, joint: cart, gear: 2, ctrl_range: [-1, 1]}]
metrics: {v: {kind: joint_velocity, reduce: final}}
)");
  const nlohmann::json results = nlohmann::json::parse(run({scene, "--format", "json"}).out);
  EXPECT_NEAR(results["runs"][0]["metrics"]["v"].get<double>(), 2, 1e-4);
  EXPECT_TRUE(
      has(run({scene, "--set", "joints.cart.force=5,7"}).err, "the trajectory replaces it"));
}

TEST_F(Trajectory, ResumeSeesAChangedFile) {
  const std::string scene = write_scene("t,arm\n0,0\n1,1\n");
  const auto id = [&] {
    return Json::parse(run({scene, "--resume", "--format=json"}).out)["runs"][0]["id"];
  };
  const Json before = id();
  write_scene("t,arm\n0,0\n1,2\n");
  EXPECT_NE(id(), before);
}

TEST_F(Program, AFailingWorldRunsAgainAloneAndResumes) {
  write("slide.yaml", R"(
scene:
  ground: true
  bodies: [{name: puck, box: [0.1, 0.1, 0.01], position: [0, 0, 0.01], velocity: [2, 0, 0]}]
  metrics: {slid: {kind: drift, unit: m}}
randomize: {material.mu: {uniform: [0.3, 0.9]}}
set: {worlds: 12, pass_rate: 0.5}
limits: {slid: {max: 0.5}}
)");
  const Exit whole = run({"slide.yaml", "--format=json"});
  EXPECT_EQ(whole.code, 0);
  const Json record = Json::parse(whole.out)["runs"][0];
  const Json failure = record.at("worlds").at("listed").at(0);
  const Exit alone = run(
      {"slide.yaml", "--only", record["id"], "--world", failure["world"].dump(), "--format=json"});
  EXPECT_EQ(alone.code, 1);
  EXPECT_EQ(Json::parse(alone.out)["runs"][0]["worlds"]["listed"][0], failure);
  const Exit resumed = run({"slide.yaml", "--resume", "--format=json"});
  EXPECT_EQ(Json::parse(resumed.out)["runs"][0], record);
  EXPECT_TRUE(has(run({"slide.yaml"}).out, "material.mu=0."));
}

}  // namespace
}  // namespace steel_sweep
