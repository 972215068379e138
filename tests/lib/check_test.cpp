// The checks: their figures against closed forms, and each finding beside a case that lacks it.
#include "lib/study/check/verify.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// Two 1 kg sliders in series, each on a spring of 10⁴ N/m.
constexpr const char* kTwoSprings = R"(
gravity: [0, 0, 0]
bodies:
  - {name: inner, mass: 1, sphere: 0.1, joint: {type: prismatic, axis: x, stiffness: 1e4}}
  - {name: outer, mass: 1, sphere: 0.1, joint: {type: prismatic, axis: x, stiffness: 1e4, parent: inner}}
)";

// The faster mode has ω² = (3 + √5)/2·k/m.
double coupled_limit() { return 2 / std::sqrt((3 + std::sqrt(5)) / 2 * 1e4); }

TEST(Check, ADrivesFiguresUseTheInertiaAboutItsPivot) {
  const Mechanics mechanics =
      analyse(make_plan(source_path("scenes/saturated-drive.yaml"), {}).runs[0]);
  EXPECT_NEAR(mechanics.joints.at(0).inertia, 0.407625, 1e-6);
  EXPECT_NEAR(mechanics.joints.at(0).gravity_force, 8.09716 / 2, 1e-5);
  EXPECT_NEAR(mechanics.springs.at(0).omega_n(), std::sqrt(3000 / 0.407625), 1e-3);
  EXPECT_NEAR(mechanics.springs.at(0).zeta(), 30 / std::sqrt(3000 * 0.407625), 1e-5);
  EXPECT_NEAR((Oscillator{1, 1, 2}.explicit_max_dt()), 0.8284, 1e-4);
}

TEST(Check, TheCoupledLimitIsBelowEachJointsOwn) {
  const RunCheck check = check_plan(plan_of(kTwoSprings)).runs[0];
  EXPECT_NEAR(check.mechanics->springs.at(0).inertia, 1, 1e-9);
  EXPECT_NEAR(check.mechanics->springs.at(1).inertia, 0.5, 1e-9);
  EXPECT_NEAR(check.solver_limit.dt, coupled_limit(), 1e-6);
  EXPECT_EQ(check.solver_limit.dof, 1U);
  EXPECT_LT(check.solver_limit.dt, check.mechanics->springs[1].explicit_max_dt());
}

TEST(Check, VerifyMeasuresThePredictedBoundary) {
  const Plan plan = plan_of(kTwoSprings, {"dt=0.001,0.013"});
  CheckReport report = check_plan(plan);
  verify(plan, {*make_cpu_engine()}, report);
  const Boundary boundary = report.runs[0].measured.value_or(Boundary());
  EXPECT_NEAR(boundary.stable_dt, coupled_limit(), 0.01 * coupled_limit());
  EXPECT_NEAR(boundary.unstable_dt, coupled_limit(), 0.01 * coupled_limit());
  EXPECT_EQ(report.findings.at(0).code, "measured-unstable");
  EXPECT_EQ(report.findings.at(0).first_run, 1U);
}

// At a cube's corner, 1/m_eff = 1/m + 2a²/I = 4/m. At a rod's tip, m_eff = I/L² = m/3.
TEST(Check, AContactsEffectiveMassComesFromItsJacobian) {
  const auto contact = [](const std::string& body) {
    return analyse(plan_of("{ground: true, bodies: [{mass: 6, " + body + "}]}").runs[0])
        .contacts.at(0);
  };
  const ContactFigures cube = contact("box: [0.1, 0.1, 0.1], position: [0, 0, 0.1]");
  EXPECT_NEAR(cube.inertia, 1.5, 1e-5);
  EXPECT_NEAR(cube.omega_n(), std::sqrt(2500 / 1.5), 1e-3);
  EXPECT_FALSE(cube.is_coarse);
  EXPECT_NEAR(contact("box: [0.5, 1e-3, 1e-3], joint: {type: revolute, axis: y, parent_anchor: "
                      "[0, 0, 0.01], child_anchor: [-0.5, 0, 0]}")
                  .inertia,
              2, 1e-4);
  EXPECT_TRUE(contact("sphere: 0.1, position: [0, 0, 3]").is_coarse);
}

TEST(Check, EachFindingIsReportedOnlyWhenItsFaultIsPresent) {
  const std::string scene = R"(
ground: true
bodies:
  - {name: light, box: [0.1, 0.1, 0.1], position: [0, 0, 0.1], mass: 1}
  - {name: heavy, box: [0.1, 0.1, 0.1], position: [0, 0, 0.3], mass: 2}
  - {name: arm, sphere: 0.1, mass: 1, joint: {type: revolute, axis: y, parent_anchor: [2, 0, 1], child_anchor: [-0.5, 0, 0]}}
  - {name: twin, sphere: 0.1, mass: 1, joint: {type: revolute, axis: y, parent_anchor: [4, 0, 1], mimic: arm}})";
  EXPECT_EQ(findings_of(scene), "");
  const std::vector<std::pair<Names, std::string>> cases = {
      {{"joints.arm.stiffness=1e5"}, "unstable-joint arm"},
      {{"joints.arm.stiffness=4e4"}, "near-unstable-joint arm"},
      {{"joints.arm.ke=1e7", "drive_mode=augmented,rows", "material.ke=1e9"}, ""},
      {{"bodies.light.inertia=[0.004,0.004,0.01]"}, "bad-inertia light"},
      {{"bodies.light.inertia=[1,1,1]"}, "inertia-mismatch light"},
      {{"bodies.heavy.mass=100"}, "mass-ratio heavy"},
      {{"bodies.light.position=[0,0,0.09]"}, "start-overlap light"},
      {{"joints.arm.limits=[-1,1]", "enable_joint_limits=false"}, "limits-off arm"},
      {{"joints.arm.limits=[-1,1]"}, ""},
      {{"joints.arm.limits=[-90,90]"}, "degrees arm"},
      {{"joints.arm.limits=[1,2]"}, "outside-limits arm"},
      {{"joints.arm.velocity_limit=1", "enable_joint_velocity_limits=false"},
       "velocity-limits-off arm"},
      {{"joints.arm.friction=1", "enable_joint_friction=false"}, "joint-friction-off arm"},
      {{"joints.arm.friction=1", "joints.arm.velocity_limit=1"}, ""},
      {{"joints.arm.ke=100", "joints.arm.effort_limit=40", "drive_mode=augmented"},
       "effort-limits-off arm"},
      {{"joints.arm.ke=100", "joints.arm.effort_limit=4"}, "weak-drive arm"},
      {{"joints.arm.target=1"}, "idle-target arm"},
      {{"solver=semi_implicit", "material.ke=1", "material.kd=0"}, "unpredicted-step test"},
      {{"joints.arm.q=1"}, "mimic-mismatch twin"},
      {{"free_body_constraint_max=8"}, "row-capacity light"},
      {{"bodies.heavy.sphere=50", "bodies.heavy.collide=false"}, "millimetres heavy"},
      {{"enable_bilateral_preelimination=true", "velocity_iterations=1"},
       "preelimination-off arm"}};
  for (const auto& [overrides, finding] : cases)
    EXPECT_EQ(findings_of(scene, overrides), finding.empty() ? "" : finding + "\n") << overrides[0];
  EXPECT_TRUE(has(findings_of(scene, {"bodies.heavy.velocity=[0,0,-200]"}), "tunnelling heavy"));
}

TEST(Check, AnOverlapFindingPredictsTheHop) {
  const Outcome outcome = run_file("scenes/overlap.yaml");
  EXPECT_TRUE(has(check_plan(outcome.plan).findings.at(0).message,
                  "hop about " + format_rounded(outcome.figure("hop_mm"), 3) + " mm"));
}

}  // namespace
}  // namespace steel_sweep
