// The gate that `init` writes for a robot's repository, and the flags of `check` that it uses.
#include "tests/support/program.h"
#include "tests/support/quadruped.h"

namespace steel_sweep {
namespace {

class ModelGate : public Program {
 protected:
  Exit shell(const std::string& command) {
    const std::string folder = std::filesystem::path(STEEL_SWEEP_PROGRAM).parent_path().string();
    return finish(start({"-c", "PATH=$0:$PATH; " + command, folder}, "stdout", "/bin/bash"));
  }
};

TEST_F(ModelGate, PassesAGramAndFailsThreeMistakes) {
  if (kIsSanitized) GTEST_SKIP() << "Fifty sweeps take minutes under the sanitizers.";
  const std::string dog = quadruped_urdf();
  write("old/dog.urdf", dog);
  const Exit init = shell("cd old && steel-sweep init dog.urdf --floating && cp -r . ../new");
  ASSERT_EQ(init.code, 0) << init.err;
  struct Edit {
    const char *after, *from, *to;
    Names failing;
  };
  for (const auto& [after, from, to, failing] : std::vector<Edit>{
           {"'trunk'", "'5'", "'5.001'", {}},
           {"name='fl_foot'", "'0.005'", "'0.006'", {}},
           {"'fr_hip_joint'", "1 0 0", "-1 0 0", {"diff", "dog-motion"}},
           {"'rl_calf_joint'", "-1.5", "-0.15", {"diff", "dog-motion"}},
           {"name='rr_thigh'", "'0.9'", "'9'", {"diff", "dog-motion against the old"}}}) {
    write("new/dog.urdf", edited(dog, after, from, to));
    const Exit exit = shell("bash new/dog-gate.sh old");
    EXPECT_EQ(exit.code, failing.empty() ? 0 : 1) << to << exit.out << exit.err;
    EXPECT_TRUE(has(exit.out, "- dog-drop against the old: "));
    for (const std::string& stage : failing) EXPECT_TRUE(has(exit.out, "- " + stage + ": FAIL"));
  }
}

TEST_F(ModelGate, AnAcceptedChangeMustStillMeetTheLimits) {
  const std::string arm =
      "<robot name='arm'><link name='base'/>" + box_link("arm", 1, 0.02, 0.02, 0.2, -0.1) +
      "<joint name='j' type='revolute'><parent link='base'/><child link='arm'/><axis xyz='0 1 0'/>"
      "<limit lower='-1' upper='1' effort='20' velocity='5'/></joint></robot>";
  write("old/my arm's.urdf", arm);
  ASSERT_EQ(shell("cd old && steel-sweep init *.urdf && cp -r . ../new").code, 0);
  write("new/my arm's.urdf", edited(arm, "limit", "'20'", "'30'"));
  EXPECT_EQ(shell("bash new/*.sh old").code, 1);
  EXPECT_EQ(shell("ACCEPT_CHANGES=true bash new/*.sh old").code, 0);
  write("new/my arm's.urdf", edited(arm, "limit", "'20'", "'0.2'"));
  EXPECT_EQ(shell("ACCEPT_CHANGES=true bash new/*.sh old").code, 1);
}

// Each edit is made to a fresh commit, with ROS's path leading into the working tree.
TEST_F(ModelGate, ComparesWithTheOldFilesOfARepository) {
  if (kIsSanitized) GTEST_SKIP() << "Fifty sweeps take minutes under the sanitizers.";
  const std::string arm = contents_of(source_path("scenes/robot/arm.urdf"));
  write("r/v1/arm.urdf", edited(arm, "waist", "upper=\"2.8\"", "upper=\"30\""));
  write("r/v2/arm.urdf", arm);
  write("r/src/robot/forearm.obj", contents_of(source_path("scenes/robot/forearm.obj")));
  const std::string enter = "cd r && export ROS_PACKAGE_PATH=$PWD/src && ";
  const Exit init = shell(enter +
                          "ln -s v1 now && steel-sweep init now/arm.urdf && git init -q && "
                          "git add . && git -c user.name=t -c user.email=t@t commit -qm first");
  ASSERT_EQ(init.code, 0) << init.err;
  for (const auto& [edit, verdict] : std::vector<std::pair<std::string, std::string>>{
           {"echo '# A comment.' >> sweeps/arm-step.yaml", ""},
           {"echo 'v 300 0 0\nf 1 2 -1' >> src/robot/forearm.obj", "diff: FAIL"},
           {"ln -sfn v2 now", "diff: FAIL"},
           {"echo 'gravity: [0, 0, 0]' >> scenes/arm.yaml", "scenes/arm.yaml is edited: FAIL"},
           {R"(sed -i 's/upper="1"/upper="45"/' v1/arm.urdf && export ACCEPT_CHANGES=true)",
            "check: FAIL"},
           {"sed -i s/masses=/mass=/ arm-gate.sh && export ACCEPT_CHANGES=true", "diff: FAIL"}}) {
    const Exit exit =
        shell(fmt::format("{}git checkout -q . && {} && bash arm-gate.sh", enter, edit));
    EXPECT_EQ(exit.code, verdict.empty() ? 0 : 1) << edit << exit.out << exit.err;
    EXPECT_TRUE(has(exit.out, "- " + verdict));
  }
}

// The shoulder carries 1.9 N·m.
TEST_F(ModelGate, AWeakMotorIsFoundBeforeItHasGains) {
  const std::string arm = contents_of(source_path("scenes/robot/arm.urdf"));
  for (const char* effort : {"1.8", "2.0"}) {
    write("arm.urdf", edited(arm, "shoulder", "20", effort));
    const Exit exit =
        run({"check", "arm.urdf", "--model-only", "--package-path", source_path("scenes")});
    EXPECT_EQ(static_cast<bool>(has(exit.out, "weak-drive")), effort[0] == '1');
  }
}

TEST_F(ModelGate, FeetRaiseNoAlarmButAWrongCalfDoes) {
  write("dog.urdf", quadruped_urdf());
  const Exit exit = run({"check", "dog.urdf", "--floating", "--deny=warning"});
  EXPECT_EQ(exit.code, 0) << exit.out;
  for (const char* code : {"inertia-mismatch", "mass-ratio"}) EXPECT_FALSE(has(exit.out, code));
  write("dog.urdf", edited(quadruped_urdf(), "name='fl_calf'", "0.02 0.02 0.14", "1 1 1"));
  EXPECT_TRUE(has(run({"check", "dog.urdf"}).out, "inertia-mismatch"));
}

TEST_F(ModelGate, CheckTakesManyFilesAndDeniesAndAnnotates) {
  write("good.urdf", quadruped_urdf());
  write("bad, 1.urdf", edited(quadruped_urdf(), "'fl_thigh_joint'", "upper='1'", "upper='90'"));
  write("broken.urdf", "<robot");
  const Names both = {"check", "good.urdf", "bad, 1.urdf", "--model-only"};
  const Exit plain = run(both);
  EXPECT_EQ(plain.code, 0) << plain.err;
  EXPECT_TRUE(has(plain.out, "degrees"));
  EXPECT_FALSE(has(plain.out, "no-drive"));
  EXPECT_EQ(run(concatenate(both, {"--deny=warning", "--allow=degrees"})).code, 0);
  EXPECT_EQ(run(concatenate(both, {"--deny=millimetres"})).code, 0);
  EXPECT_EQ(run(concatenate(both, {"--deny=warnings"})).code, 2);
  const Exit denied = run(concatenate(both, {"--deny=warning", "--annotate", "--format=json"}));
  EXPECT_EQ(denied.code, 1);
  EXPECT_EQ(Json::parse(denied.out).at("files").size(), 2U);
  EXPECT_TRUE(has(denied.err, "::error file="));
  EXPECT_TRUE(has(denied.err, "bad%2C 1.urdf,line=6"));
  const Exit broken = run({"check", "broken.urdf", "bad, 1.urdf"});
  EXPECT_EQ(broken.code, 2);
  EXPECT_TRUE(has(broken.out, "degrees"));
}

}  // namespace
}  // namespace steel_sweep
