// `mujoco_lanes` against the closed forms of its constraint model. tests/engines/mjcf_test.cpp has
// it against the real MuJoCo.
#include <fmt/core.h>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// With one impedance d, a row of weight 1/m rests where k·d²·r/(1 - d) = g.
double resting_depth(double impedance, double time_constant, double damping_ratio) {
  return (1 - impedance) * kGravity * std::pow(time_constant * damping_ratio, 2);
}

constexpr const char* kSoftBall = R"(
duration: 2
ground: true
material: {solimp: [0.8, 0.8, 0.001], solref: [0.04, 1.5]}
bodies: [{name: ball, sphere: 0.1, position: [0, 0, 0.1]}]
metrics: {sag_mm: {kind: sag, body: ball, rest_z: 0.1, reduce: final}}
)";

// A pyramid's four edges each have the compliance 2μ²(1 + μ²)·R/impratio.
TEST(MujocoLanes, ABallRestsAtTheDepthThatSolrefAndSolimpGive) {
  const double depth = 1e3 * resting_depth(0.8, 0.04, 1.5);
  for (const char* method : {"engine.solver=newton", "engine.solver=cg"}) {
    const auto sag = [&](const Names& settings) {
      return run_text(kSoftBall, concatenate({"solver=mujoco_lanes", method}, settings))
          .figure("sag_mm");
    };
    EXPECT_NEAR(sag({"cone=elliptic"}) / depth, 1, 1e-3);
    EXPECT_NEAR(sag({"material.condim=1"}) / depth, 1, 1e-3);
    EXPECT_NEAR(sag({"material.mu=0.5", "impratio=2"}) / depth, 2 * 0.25 * 1.25 / 2 / 4, 1e-3);
  }
}

TEST(MujocoLanes, ATimeConstantIsAtLeastTwoStepsUnlessRefsafeIsOff) {
  const Outcome outcome = run_text(kSoftBall, {"solver=mujoco_lanes", "cone=elliptic", "fps=40",
                                               "substeps=1", "disable.refsafe=false,true"});
  EXPECT_NEAR(outcome.figure("sag_mm", 0) / (1e3 * resting_depth(0.8, 0.05, 1.5)), 1, 1e-3);
  EXPECT_NEAR(outcome.figure("sag_mm", 1) / (1e3 * resting_depth(0.8, 0.04, 1.5)), 1, 1e-3);
}

// Dry friction holds nothing still: b·v = g·(1 - d)/d, where b = 2/(d·τ).
TEST(MujocoLanes, ALimitGivesWayAndDryFrictionCreeps) {
  const auto slider = [](const std::string& keys) {
    const std::string joint = fmt::format("{{type: prismatic, axis: z, {}}}", keys);
    return frame_after("bodies: [{mass: 3, inertia: [1, 1, 1], joint: " + joint + "}]", 480,
                       {"solver=mujoco_lanes"})
        .dofs[0];
  };
  EXPECT_NEAR(slider("limits: [0, 1], solreflimit: [0.05, 1], solimplimit: [0.6, 0.6, 1]").position,
              -resting_depth(0.6, 0.05, 1), 1e-6);
  EXPECT_NEAR(
      slider("friction: 100, solreffriction: [0.05, 1], solimpfriction: [0.6, 0.6, 1]").speed,
      -kGravity * 0.4 * 0.05 / 2, 1e-5);
}

TEST(MujocoLanes, SolrefHoldsOverKeAndKdOnlyWhereItIsNotOverridden) {
  const auto sag = [](const Names& settings) {
    return run_text(kSoftBall, concatenate({"solver=mujoco_lanes", "cone=elliptic"}, settings))
        .figure("sag_mm");
  };
  EXPECT_NEAR(sag({"material.ke=400", "material.kd=40"}) / (1e3 * resting_depth(0.8, 0.05, 1)), 1,
              1e-3);
}

TEST(MujocoLanes, RefusesWhatItLacks) {
  const Names solver = {"solver=mujoco_lanes"};
  const auto with_defaults = [&](const std::string& options) {
    return error_of(fmt::format("{}solver_defaults: {{mujoco: {{{}}}}}", kSoftBall, options),
                    solver);
  };
  EXPECT_TRUE(has(with_defaults("noslip_iterations: 3"), "lacks MuJoCo's `noslip_iterations`"));
  for (const char* option : {"density: 1000", "viscosity: 1", "fricmix: min", "disableactuator: 1"})
    EXPECT_TRUE(has(with_defaults(option), "lacks MuJoCo's"));
  EXPECT_TRUE(has(with_defaults("integrator: rk4"), "implicitfast"));
  EXPECT_EQ(with_defaults("jacobian: sparse, dt: 0.002, cone: elliptic"), "no error");
  EXPECT_TRUE(
      has(error_of(kSoftBall, {"material.solref=[0.02, -1]"}), "only one number of `solref`"));
}

}  // namespace
}  // namespace steel_sweep
