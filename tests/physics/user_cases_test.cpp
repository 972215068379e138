// Faults that users of other engines have reported. Each gets the right answer here, or fails
// openly.
#include "lib/study/check/check.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

TEST(UserCases, AHeavyBoxOnALightOneNeedsManyIterations) {
  const Outcome outcome = run_text(R"(
scene:
  ground: true
  bodies:
    - {name: light, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05], mass: 1}
    - {name: heavy, box: [0.05, 0.05, 0.05], position: [0, 0, 0.15], mass: 100}
  metrics:
    sag_mm: {kind: sag, body: heavy}
    depth_mm: {kind: penetration}
    ground_N: {kind: contact_force, body: light, against: ground}
    between_N: {kind: contact_force, body: light, against: heavy}
grid: {iterations: [12, 2000]}
limits: {sag_mm: {max: 0.1}, depth_mm: {max: 0.1}}
)");
  EXPECT_FALSE(outcome.passed(0));
  EXPECT_GT(outcome.figure("depth_mm", 0), 1);
  EXPECT_TRUE(outcome.passed(1));
  EXPECT_NEAR(outcome.figure("ground_N", 1), 990.8, 0.5);
  EXPECT_NEAR(outcome.figure("between_N", 1), 981, 0.5);
}

constexpr const char* kWeldedTower = R"(
bodies:
  - {name: base, box: [0.1, 0.1, 0.1], mass: 1,
     joint: {type: revolute, axis: y, child_anchor: [0, 0, -0.1], force: -98.1}}
  - {name: block, repeat: {i: 3}, box: [0.1, 0.1, 0.1], mass: 1,
     joint: {type: fixed, parent: base, chain: true, parent_anchor: [0, 0, 0.2]}}
  - {name: top, box: [0.1, 0.1, 0.1], mass: 100,
     joint: {type: fixed, parent: block.last, parent_anchor: [0.1, 0, 0.2]}}
metrics:
  gap_mm: {kind: joint_gap}
  bend: {kind: joint_bend}
  lean: {kind: joint_position}
)";

// The base moment is 98.1 N·m: a hinge that is given just that stays still.
TEST(UserCases, AWeldedTowerHoldsAHeavyTop) {
  const Outcome outcome = run_text(kWeldedTower);
  EXPECT_LT(outcome.figure("gap_mm"), 1e-3);
  EXPECT_LT(outcome.figure("bend"), 1e-6);
  EXPECT_NEAR(outcome.figure("lean"), 0, 1e-4);
  EXPECT_EQ(findings_of(kWeldedTower), "");
  EXPECT_TRUE(has(findings_of(kWeldedTower, {"solver=xpbd"}), "mass-ratio top"));
}

std::string hinge(const std::string& inertia, const std::string& keys) {
  return "{set: {dt: 0.002, fps: 500}, scene: {gravity: [0, 0, 0], bodies: [{mass: 1, inertia: [" +
         inertia + ", " + inertia + ", " + inertia + "], joint: {type: revolute, axis: z, " + keys +
         "}}], metrics: {q: {kind: joint_position}, speed: {kind: joint_velocity}, "
         "overshoot: {kind: overshoot}}}}";
}

TEST(UserCases, GainsFarTooStiffForAnExplicitStepSettleWithoutAlarm) {
  const std::string sweep = hinge("0.0017", "ke: 28648, kd: 60, target: -2.8");
  const Outcome outcome = run_text(sweep, {"drive_mode=augmented,rows"});
  for (std::size_t run = 0; run < 2; ++run) {
    EXPECT_TRUE(outcome.passed(run)) << outcome.message(run);
    EXPECT_LT(outcome.figure("overshoot", run), 1e-6);
    EXPECT_NEAR(outcome.figure("q", run), -2.8, 1e-6);
  }
  const Stiffness stiffness = check_plan(outcome.plan).runs[0].stiffness.value_or(Stiffness());
  EXPECT_NEAR(stiffness.omega_n_dt, 8.21, 0.01);
  EXPECT_NEAR(stiffness.zeta, 4.3, 0.01);
  EXPECT_EQ(findings_of(sweep), "");
}

TEST(UserCases, MoreDampingDoesNotExplodeThoughAnExplicitStepWould) {
  for (const char* keys : {"qd: 1, kd: 2", "qd: 1, damping: 2"}) {
    const Plan plan = plan_of(hinge("1e-3", keys));
    EXPECT_NEAR(frame_after(plan.runs[0], 1).dofs[0].speed, 0.2, 1e-6) << keys;
    EXPECT_NEAR(check_plan(plan).runs[0].explicit_limit.dt, 0.001, 1e-6) << keys;
  }
}

TEST(UserCases, StaticStiffnessDoesNotDependOnTheStep) {
  const Outcome outcome =
      run_text(hinge("1", "ke: 1e6, kd: 2000, force: 1000"),
               {"dt=1e-5,1e-4,1e-3,1e-2", "drive_mode=augmented,rows", "duration=0.3", "fps=100"});
  for (std::size_t run = 0; run < outcome.plan.runs.size(); ++run)
    EXPECT_NEAR(outcome.figure("q", run), 1e-3, 1e-7) << outcome.plan.runs[run].label;
}

TEST(UserCases, AJointAtRestReportsNoVelocity) {
  const Outcome outcome = run_text(R"(
duration: 4
bodies:
  - {name: cart, box: [0.1, 0.1, 0.1], joint: {type: prismatic, axis: x, ke: 1e4, kd: 500, target: 0.3}}
  - {name: pole, box: [0.01, 0.01, 0.3],
     joint: {type: revolute, axis: y, parent: cart, child_anchor: [0, 0, -0.3], ke: 100, kd: 5, target: 1}}
metrics:
  cart: {kind: joint_speed, joint: cart}
  pole: {kind: joint_speed, joint: pole}
  creep: {kind: creep_rate, unit: m/s}
)",
                                   {"drive_mode=augmented,rows"});
  for (std::size_t run = 0; run < 2; ++run) {
    for (const char* metric : {"cart", "pole", "creep"})
      EXPECT_LT(outcome.figure(metric, run), 2e-5) << metric;
  }
}

// The reported grip: a 45 g capsule between two pads on slides.
TEST(UserCases, APinchedCapsuleDoesNotCreep) {
  const Outcome outcome = run_text(R"(
params: {grip: 12}
duration: 3
material: {mu: 0.7}
bodies:
  - {name: pad, repeat: {i: 2}, box: [0.005, 0.02, 0.02], mass: 0.1,
     joint: {type: prismatic, axis: [1 - 2 * i, 0, 0], parent_anchor: [0.018 * i - 0.009, 0, 0], force: grip}}
  - {name: part, capsule: [0.004, 0.015], mass: 0.045}
metrics: {creep: {kind: creep_rate, body: part, relative_to: pad.0, unit: um/s}}
)",
                                   {"params.grip=12,60"});
  for (std::size_t run = 0; run < 2; ++run) EXPECT_LT(outcome.figure("creep", run), 1.4);
}

// A 45 g part between two pads, squeezed far harder than it takes to hold it.
TEST(UserCases, APinchedPartHoldsOnceConvergedAndOtherwiseFailsOnItsCreep) {
  const Outcome outcome = run_text(R"(
scene:
  params: {grip: 12}
  duration: 3
  gravity: [-grip, 0, -9.81]
  material: {mu: 0.7}
  bodies:
    - {name: fixed_pad, type: static, box: [0.01, 0.05, 0.05], position: [-0.014, 0, 0]}
    - {name: part, box: [0.004, 0.02, 0.02], mass: 0.045}
    - {name: pad, box: [0.01, 0.03, 0.03], position: [0.014, 0, 0], mass: 1}
    - {name: rail, type: static, box: [0.02, 0.05, 0.01], position: [0.025, 0, -0.04], mu: 0}
  metrics:
    creep: {kind: creep_rate, body: part, unit: um/s}
    slip_mm: {kind: slip, body: part}
set: {friction_combine: min}
grid: {iterations: [400, 12], params.grip: [12, 60]}
limits: {creep: {max: 1.4}, slip_mm: {max: 0.01}}
)");
  EXPECT_TRUE(outcome.passed(0));
  EXPECT_TRUE(outcome.passed(1));
  EXPECT_GT(outcome.figure("creep", 2), 1.4);
  EXPECT_FALSE(outcome.passed(2));
  EXPECT_FALSE(outcome.passed(3));
}

TEST(UserCases, ABodyAtRestReportsNoVelocity) {
  const Outcome outcome = run_text(R"(
ground: true
bodies: [{box: [0.05, 0.05, 0.05], position: [0, 0, 0.06]}]
metrics:
  speed: {kind: residual_speed}
  creep: {kind: creep_rate, unit: m/s}
)");
  EXPECT_LT(outcome.figure("speed"), 1e-5);
  EXPECT_LT(outcome.figure("creep"), 1e-7);
}

TEST(UserCases, DroppedContactsInvalidateTheRunAndSayWhatWasNeeded) {
  const Outcome outcome = run_text(R"(
material: {gap: 0.01}
ground: true
bodies: [{repeat: {i: 12}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.06 + 0.105 * i]}]
metrics:
  top_m: {kind: height}
  contacts: {kind: rows, watermark: contact_high_water}
)",
                                   {"iterations=200", "free_body_constraint_max=512,64"});
  EXPECT_TRUE(outcome.passed(0));
  EXPECT_NEAR(outcome.figure("top_m"), 1.15, 5e-4);
  EXPECT_EQ(outcome.figure("contacts"), 48);
  EXPECT_EQ(outcome.status(1), Status::kOverflow);
  EXPECT_FALSE(outcome.passed(1));
  EXPECT_TRUE(has(outcome.message(1), "`free_body_constraint_max` is 64"));
}

TEST(UserCases, OverlapAtSpawnLaunchesFourTimesAsHighAtHalfTheStep) {
  const Outcome outcome = run_file("scenes/overlap.yaml", {"baumgarte=0.8", "substeps=8,16"});
  for (std::size_t run = 0; run < 2; ++run) {
    const double speed = 0.8 * 0.02 / outcome.plan.runs[run].clock.dt;
    EXPECT_NEAR(outcome.figure("hop_mm", run), 1e3 * (speed * speed / (2 * kGravity) - 0.02), 9);
    EXPECT_EQ(outcome.status(run), Status::kOk);
  }
  EXPECT_LT(run_file("scenes/overlap.yaml", {"velocity_iterations=4"}).figure("hop_mm"), 0.01);
}

// A bounce starts from up to one step's fall above the ground, 18 mm here, so the step is refined.
TEST(UserCases, ApexHeightsFollowTheRestitution) {
  const Outcome outcome = run_text(R"(
duration: 3.5
ground: true
bodies: [{sphere: 0.05, position: [0, 0, 1.05]}]
metrics:
  first: {kind: bounce, rest_z: 0.05, unit: m}
  second: {kind: bounce, rest_z: 0.05, unit: m, n: 2}
  third: {kind: bounce, rest_z: 0.05, unit: m, n: 3}
)",
                                   {"material.restitution=0.8,1", "fps=120", "substeps=16"});
  int impact = 0;
  for (const char* name : {"first", "second", "third"}) {
    EXPECT_NEAR(outcome.figure(name, 0), std::pow(0.8, 2 * ++impact), 3e-3);
    EXPECT_NEAR(outcome.figure(name, 1), 1, 3e-3);
  }
  const Settings& settings = outcome.plan.runs[0].settings;
  EXPECT_EQ(settings.number("restitution_velocity_threshold"), 0.5);
  EXPECT_EQ(settings.number("angular_damping"), 0.05);
}

}  // namespace
}  // namespace steel_sweep
