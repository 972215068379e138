// `diff` across formats, whose MJCF and USD are read by the real engines.
#include "tests/support/program.h"
#include "tests/support/quadruped.h"

namespace steel_sweep {
namespace {

class DiffAcrossFormats : public Program {};

// The MJCF has other frames, and the tool's mass within its one body.
TEST_F(DiffAcrossFormats, AUrdfAndItsMjcfAreOneRobot) {
  write("r.urdf", "<robot name='r'><link name='base'/>" + box_link("arm", 1, 0.1, 0.1, 0.2, -0.1) +
                      box_link("tool", 2, 0.1, 0.1, 0.1, 0) +
                      "<joint name='j' type='revolute'><parent link='base'/><child link='arm'/>"
                      "<origin xyz='0 0 1'/><axis xyz='0 1 0'/><dynamics damping='0.3'/>"
                      "<limit lower='-0.5' upper='1' effort='20' velocity='5'/></joint>"
                      "<joint name='f' type='fixed'><parent link='arm'/><child link='tool'/>"
                      "<origin xyz='0 0 -0.25'/></joint></robot>");
  const std::string mjcf =
      "<mujoco><compiler angle='radian'/><worldbody><body name='arm' pos='0 0 0.9'>"
      "<joint name='j' pos='0 0 0.1' axis='0 1 0' range='-0.5 1' damping='0.3' "
      "actuatorfrcrange='-20 20'/><geom type='box' size='.05 .05 .1' mass='1'/>"
      "<geom type='box' size='.05 .05 .05' pos='0 0 -0.15' mass='2'/></body></worldbody></mujoco>";
  const Exit same = run({"diff", "r.urdf", write("r.xml", mjcf)});
  EXPECT_EQ(same.code, 0) << same.out << same.err;
  const Exit flipped =
      run({"diff", "r.urdf", write("r.xml", edited(mjcf, "axis", "0 1 0", "0 -1 0"))});
  EXPECT_TRUE(has(flipped.out, "The models differ in: axes."));
}

TEST_F(DiffAcrossFormats, ADroppedPartPassesOnlyInTheSameFile) {
  const std::string mjcf =
      "<mujoco><option density='1.2'/><worldbody><body><freejoint/><geom "
      "size='.1'/></body></worldbody></mujoco>";
  write("old/r.xml", mjcf);
  EXPECT_EQ(run({"diff", "./old//r.xml", write("r.xml", mjcf)}).code, 0);
  EXPECT_EQ(run({"diff", "old/r.xml", write("r.xml", edited(mjcf, "", "1.2", "1000"))}).code, 1);
}

TEST_F(DiffAcrossFormats, AUsdFileDiffersFromItsImportOnlyOnceThatIsEdited) {
  const std::string usd = source_path("tests/data/newton/pendulum.usda");
  ASSERT_EQ(run({"import", usd, "-o", "p.yaml"}).code, 0);
  EXPECT_EQ(run({"diff", usd, "p.yaml"}).code, 0);
  write("s.yaml", "{scene: p.yaml, set: {joints.*.armature: 3}}");
  EXPECT_TRUE(has(run({"diff", usd, "s.yaml"}).out, "The models differ in: dynamics."));
}

}  // namespace
}  // namespace steel_sweep
