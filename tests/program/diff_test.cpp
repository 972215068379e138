// `diff`, on edits whose effects are known in closed form.
#include "tests/support/program.h"
#include "tests/support/quadruped.h"

namespace steel_sweep {
namespace {

class Diff : public Program {
 protected:
  Exit diff(const std::string& before, const std::string& after, const Names& flags = {},
            const std::string& extension = ".urdf") {
    return run(concatenate(
        {"diff", write("old" + extension, before), write("new" + extension, after)}, flags));
  }
};

TEST_F(Diff, NamesEachKindOfEditAndNoOther) {
  struct Edit {
    const char *after, *from, *to, *kind, *subject, *words;
  };
  for (const auto& [after, from, to, kind, subject, words] : std::vector<Edit>{
           {"'fr_hip_joint'", "1 0 0", "-1 0 0", "axes", "fr_hip_joint", "is flipped"},
           {"'fr_hip_joint'", "1 0 0", "1 1 0", "axes", "fr_hip_joint", "turns by 45°"},
           {"'rl_calf_joint'", "-1.5", "-0.15", "limits", "rl_calf_joint", "to [-0.15, 0.5] rad"},
           {"'rl_calf_joint'", "'25'", "'2.5'", "limits", "rl_calf_joint", "(×0.1)"},
           {"'trunk'", "'5'", "'50'", "masses", "trunk", "from 5 kg to 50 kg (×10)"},
           {"name='rr_thigh'", "0 0 -0.1", "0 0 -0.11", "inertias", "rr_thigh", "moves by 10 mm"},
           {"'fl_calf_joint'", "0 0 -0.2", "0 0 -0.25", "frames", "fl_calf_joint", "by 50 mm"},
           {"name='fl_foot'", "0.02", "0.03", "shapes", "fl_foot", "sphere of radius 30 mm"},
           {"'fl_hip_joint'", "<axis", "<dynamics damping='1'/><axis", "dynamics", "fl_hip_joint",
            "`damping`"},
           {"'fr_hip_joint'", "<axis", "<mimic joint='fl_hip_joint'/><axis", "couplings",
            "fr_hip_joint", "mimic is new"},
           {"'fl_hip_joint'", "revolute", "prismatic", "structure", "fl_hip_joint", "goes from"}}) {
    const Exit exit = diff(quadruped_urdf(), edited(quadruped_urdf(), after, from, to),
                           {"--floating", "--format=json"});
    EXPECT_EQ(exit.code, 1) << to << exit.err;
    const Json changes = Json::parse(exit.out).at("changes");
    ASSERT_EQ(changes.size(), 1U) << changes.dump();
    for (const char* part : {kind, subject, words}) EXPECT_TRUE(has(changes.dump(), part));
  }
}

// A point mass m on a level arm of length r has the inertia m·r², and the load m·g·r.
TEST_F(Diff, GivesTheEffectOnAPendulum) {
  const std::string pendulum =
      "{scene: {gravity: [0, 0, -10], bodies: [{name: bob, mass: 1, inertia: [1e-6, 1e-6, 1e-6], "
      "joint: {type: revolute, axis: y, child_anchor: [-0.5, 0, 0], ke: 100}}]}, set: {dt: 0.01}}";
  const Exit exit = diff(pendulum, edited(pendulum, "bob", "mass: 1", "mass: 4"), {}, ".yaml");
  for (const char* part : {"0.25 → 1 kg·m²", "0.2 → 0.1", "-5 → -20 N·m"})
    EXPECT_TRUE(has(exit.out, part));
}

TEST_F(Diff, AnotherChoiceOfFramesIsTheSameRobot) {
  const auto urdf = [](const char* turn, const char* axis, const char* centre, const char* size) {
    return fmt::format(
        "<robot name='r'><link name='base'/><link name='arm'><inertial><origin xyz='{2}'/>"
        "<mass value='1'/><inertia ixx='.01' iyy='.01' izz='.01' ixy='0' ixz='0' iyz='0'/>"
        "</inertial><collision><origin xyz='{2}'/><geometry><box size='{3}'/></geometry>"
        "</collision></link><joint name='j' type='continuous'><parent link='base'/>"
        "<child link='arm'/><origin rpy='0 0 {0}'/><axis xyz='{1}'/></joint></robot>",
        turn, axis, centre, size);
  };
  const std::string plain = urdf("0", "0 1 0", ".2 0 0", ".4 .1 .1");
  EXPECT_EQ(diff(plain, urdf("1.5707963", "1 0 0", "0 -.2 0", ".1 .4 .1")).code, 0);
  EXPECT_EQ(diff(plain, urdf("1.5707963", "-1 0 0", "0 -.2 0", ".1 .4 .1")).code, 1);
  EXPECT_EQ(diff(plain, urdf("1.5707963", "0 1 0", ".2 0 0", ".4 .1 .1")).code, 1);
}

TEST_F(Diff, AModelIsTheSameAsItsOwnImport) {
  const std::string arm = source_path("scenes/robot/arm.urdf");
  ASSERT_EQ(run({"import", arm, "-o", "arm.yaml"}).code, 0);
  EXPECT_TRUE(has(run({"diff", arm, "arm.yaml"}).out, "nothing changed"));
}

TEST_F(Diff, SeesWhatADriveHidesOfItsActuator) {
  const auto scene = [](const std::string& actuators) {
    return "{bodies: [{name: a, sphere: 1, joint: {type: revolute, axis: z}}, "
           "{name: b, sphere: 1, joint: {type: prismatic, axis: z}}], actuators: [" +
           actuators + "]}";
  };
  const std::string first = "{name: m, joint: a, gear: 20, ctrl_range: [-1, 1]}";
  const std::string second = "{name: n, joint: b, kp: 5}";
  const std::string plain = scene(first + ", " + second);
  EXPECT_TRUE(has(diff(plain, edited(plain, "gear", "20", "-20"), {}, ".yaml").out,
                  "`gear` goes from 20 to -20"));
  EXPECT_TRUE(
      has(diff(plain, scene(second + ", " + first), {}, ".yaml").out, "among the controls"));
  EXPECT_EQ(diff(plain, edited(plain, "kp", "5", "5.001"), {}, ".yaml").code, 0);
}

TEST_F(Diff, AFrameMayBeAddedButNotRemoved) {
  const std::string with_frame =
      edited(quadruped_urdf(), "", "</robot>",
             "<link name='tool0'/><joint name='t' type='fixed'><parent link='fl_calf'/>"
             "<child link='tool0'/></joint></robot>");
  EXPECT_EQ(diff(quadruped_urdf(), with_frame).code, 0);
  EXPECT_TRUE(has(diff(with_frame, quadruped_urdf()).out, "no longer fixed to `fl_calf`"));
}

TEST_F(Diff, TolerancesApplyByKind) {
  const std::string before = quadruped_urdf();
  const std::string after = edited(before, "name='fl_hip'", "'0.5'", "'0.51'");
  EXPECT_EQ(diff(before, after).code, 1);
  EXPECT_EQ(diff(before, after, {"--rel-tol=masses=2.1%"}).code, 0);
  EXPECT_EQ(diff(before, after, {"--rel-tol=masses=1.9%"}).code, 1);
  EXPECT_EQ(diff(before, after, {"--rel-tol=limits=50%"}).code, 1);
  EXPECT_EQ(diff(before, after, {"--ignore=masses"}).code, 0);
  EXPECT_TRUE(has(diff(before, after, {"--ignore=mases"}).err, "`masses`"));
  EXPECT_TRUE(has(diff(before, after, {"--annotate"}).err, "new.urdf,line=4"));
}

}  // namespace
}  // namespace steel_sweep
