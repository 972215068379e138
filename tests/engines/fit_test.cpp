// `fit` with the real MuJoCo's run as its log.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class LiveFit : public Program {};

TEST_F(LiveFit, SteelsGainReproducesMujocosRollout) {
  write("f.yaml", "scene: " + source_path("sweeps/fit/leg.urdf") + R"(
set: {dt: 0.004, duration: 1, joints.*.ke: 25, joints.*.armature: 0.03, joints.*.target: 0.5}
logs: [{solver: mujoco, set: {dt: 0.0005, joints.*.kd: 0.6}}]
fit: {joints.*.kd: {min: 0, max: 5}}
)");
  const Exit exit = run({"fit", "f.yaml", "--format=json"});
  ASSERT_EQ(exit.code, 0) << exit.err;
  const Json found = Json::parse(exit.out);
  // Steel's implicit step adds a damping of dt·ke = 0.1.
  EXPECT_NEAR(found["parameters"]["joints.*.kd"]["value"], 0.5, 0.02);
  EXPECT_LT(found["rms"]["after"], 0.005);
}

}  // namespace
}  // namespace steel_sweep
