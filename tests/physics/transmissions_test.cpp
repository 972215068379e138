// Tendons, actuators, contact rules and kinematic parents against closed forms.
#include <fmt/core.h>

#include <numbers>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kJointSpaceSolvers = "solver=steel,soft_step,featherstone";

// Runs the scene at a step of 0.2 ms, and expects each run to be valid and to have the figure `f`.
void expect_figure(const std::string& scene, double duration, double expected, double tolerance,
                   const Names& overrides = {kJointSpaceSolvers}) {
  const Outcome outcome = run_text(
      fmt::format("{{set: {{dt: 0.0002, duration: {}, angular_damping: 0}}, scene: {{{}}}}}",
                  duration, scene),
      overrides);
  for (std::size_t run = 0; run < outcome.plan.runs.size(); ++run) {
    EXPECT_EQ(outcome.status(run), Status::kOk) << outcome.message(run);
    EXPECT_NEAR(outcome.figure("f", run), expected, tolerance)
        << outcome.plan.runs[run].label << " " << scene;
  }
}

// Sliders `a` of 1 kg and `b` of 3 kg, which hang from the origin and from x = 1. `f` is a's
// position.
std::string sliders(const std::string& rest) {
  return "bodies: [{name: a, sphere: 0.01, mass: 1, joint: {type: prismatic, axis: z}}, {name: b, "
         "sphere: 0.01, mass: 3, "
         "joint: {type: prismatic, axis: z, parent_anchor: [1, 0, 0]}}], metrics: {f: {kind: "
         "joint_position, joint: a}}, " +
         rest;
}
std::string weightless(const std::string& rest) { return sliders("gravity: [0, 0, 0], " + rest); }

// a = g(m₂ - m₁)/(m₁ + m₂ + armature), less the friction.
TEST(Tendons, AFixedOneMakesAnAtwoodMachine) {
  const auto rope = [](const std::string& keys) {
    return sliders("tendons: [{name: r, joints: {a: -1, b: -1}, limits: [none, 0]" + keys + "}]");
  };
  expect_figure(rope(""), 0.4, kGravity / 2 * 0.08, 5e-4);
  expect_figure(rope("}, {name: brake, joints: {a: 1}, armature: 4, friction: 3.62"), 0.4,
                16.0 / 8 * 0.08, 5e-4, {"solver=steel,soft_step", "iterations=30"});
}

// With b on a movable pulley, a = g(m₂/2 - m₁)·2/(2m₁ + m₂/2) for b's speed of half a's.
TEST(Tendons, APulleyDividesABranch) {
  expect_figure(sliders("tendons: [{name: r, limits: [0, 4], path: [{position: [0, 0, 2]}, {body: "
                        "a}, {pulley: 0.5}, {position: [1, 0, 1]}, {body: b}]}]"),
                0.4, kGravity * 0.5 / 1.75 * 0.08, 5e-4);
}

TEST(Tendons, ASpringKeepsItsAmplitudeAndHasADeadBand) {
  expect_figure(weightless("tendons: [{name: s, joints: {a: 2}, stiffness: 25, rest_length: 0.2}]"),
                std::numbers::pi / 10, 0.2, 1e-4);
  expect_figure(
      weightless("tendons: [{name: s, joints: {a: 1}, stiffness: 100, rest_length: [0.1, 0.5]}]"),
      std::numbers::pi / 20 + 0.2, 0.3, 1e-3);
  expect_figure(sliders("tendons: [{name: s, joints: {a: 1}, stiffness: 1e9}]"), 0.1, 0, 1e-6);
}

// The rope runs from the origin's side, a quarter of the way round, and down to the load.
TEST(Tendons, WrapRoundCylindersAndSpheres) {
  const auto load = [](const std::string& anchor, const std::string& obstacle) {
    return "bodies: [{name: a, sphere: 0.01, mass: 1, joint: {type: prismatic, axis: z, "
           "parent_anchor: [0.1, 0, 0], q: -0.5, damping: 30}}], "
           "metrics: {f: {kind: joint_position}}, tendons: [{name: r, limits: [0, 1.8], path: "
           "[{position: " +
           anchor + "}, {" + obstacle + "}, {body: a}]}]";
  };
  const double level = 1 + 0.1 * std::numbers::pi / 2;
  expect_figure(load("[-1, 0, 0.1]", "sphere: 0.1, side: [1, 0, 1]"), 1, level - 1.8, 1e-4);
  expect_figure(load("[-1, 0.6, 0.1]", "cylinder: 0.1, axis: y, side: [1, 0, 1]"), 1,
                level - std::sqrt(1.8 * 1.8 - 0.36), 1e-4);
  expect_figure(load("[0, 0, 1.05]", "sphere: 0.1"), 1,
                std::sqrt(1.05 * 1.05 - 0.01) + 0.1 * std::asin(0.1 / 1.05) - 1.8, 1e-4);

  expect_figure(load("[-0.1, 0, -0.8]", "cylinder: 0.1, axis: -y, side: [0, 0, 1]"), 1,
                0.8 + 0.1 * std::numbers::pi - 1.8, 1e-4);
}

TEST(Tendons, OneThatTheSolverCannotHoldMakesTheRunInvalid) {
  const std::string chain = R"(
bodies:
  - {name: ring, sphere: 0.01, mass: 0.001, position: [0, 0, -1]}
  - {name: load, sphere: 0.1, mass: 1000, position: [0, 0, -2]}
tendons:
  - {name: upper, limits: [0, 1], path: [{}, {body: ring}]}
  - {name: lower, limits: [0, 1], path: [{body: ring}, {body: load}]})";
  const Outcome outcome = run_text(chain, {"duration=0.3"});
  EXPECT_EQ(outcome.status(0), Status::kInvalid);
  EXPECT_TRUE(has(outcome.message(0), "past its `limits`"));
  EXPECT_TRUE(has(findings_of(chain, {"solver=xpbd"}), "ignored-by-solver"));
}

TEST(Actuators, AMotorIsClampedAndGeared) {
  const auto motor = [](const std::string& keys) {
    return weightless("tendons: [{name: t, joints: {a: 1}}], actuators: [{name: m, " + keys + "}]");
  };
  for (const std::string target : {"joint: a", "tendon: t"}) {
    expect_figure(motor(target + ", gear: 3, gain: 2, ctrl: 9, ctrl_range: [0, 1], armature: 1"),
                  0.5, 0.6 / 8, 2e-4);
    expect_figure(motor(target + ", gear: -2, ctrl: 9, force_range: [0, 1]"), 0.5, -2.0 / 8, 2e-4);
    expect_figure(motor(target + ", ctrl: -9, force_range: [0, 1]"), 0.5, 0, 0);
  }
  expect_figure(weightless("actuators: [{name: m, site: {body: a, force: [1, 0, 2]}, ctrl: 1}]"),
                0.5, 2.0 / 8, 2e-4);
}

// The servo can pull the load up with its whole weight, but push it down with nothing.
TEST(Actuators, AServoHasAOneSidedForceRange) {
  const std::string servo =
      sliders("actuators: [{name: m, joint: a, kp: 1000, kv: 60, force_range: [0, 50]}]");
  expect_figure(servo, 1, 0.1 - kGravity / 1000, 1e-4,
                {kJointSpaceSolvers, "actuators.m.ctrl=0.1"});
  expect_figure(servo, 0.2, -kGravity * 0.02, 5e-4, {kJointSpaceSolvers, "actuators.*.ctrl=-5"});
}

// A force 1 - exp(-t/τ) gives x = t²/2 - τt + τ²(1 - exp(-t/τ)), and a force t gives t³/6.
TEST(Actuators, AnActivationFiltersOrIntegratesTheControl) {
  expect_figure(weightless("actuators: [{name: m, joint: a, ctrl: 1, time_constant: 0.2}]"), 0.5,
                0.125 - 0.1 + 0.04 * (1 - std::exp(-2.5)), 5e-5);
  expect_figure(weightless("actuators: [{name: m, joint: a, ctrl: 1, integrates: true}]"), 0.6,
                0.036, 5e-5);
}

TEST(Actuators, APlainOneIsItsJointsDriveUnderEverySolver) {
  const Plan plan =
      plan_of("{" +
                  sliders("joints: {b: {kd: 7}}, actuators: [{name: m, joint: b, gear: 2, kp: 10, "
                          "kv: 1, ctrl: 3, ctrl_range: [0, 1], force_range: [-4, 4]}]") +
                  "}",
              {"solver=xpbd"});
  const SceneModel& model = plan.runs[0].model();
  EXPECT_TRUE(model.actuators.empty());
  EXPECT_EQ((std::array{model.dofs[1].ke, model.dofs[1].kd, model.dofs[1].effort_limit,
                        model.axis_of(1).target.start}),
            (std::array{40.0, 7.0, 8.0, 0.5}));
}

TEST(Actuators, BadEntriesAreRefusedWithTheirCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"actuators: [{name: m, joint: c}]", "no hinge or slide"},
           {"actuators: [{name: m, tendon: t}]", "no tendon has that name"},
           {"actuators: [{name: m, ctrl: 1}]", "no actuator is called `m`"},
           {"actuators: [{name: m, joint: a}, {name: m, joint: b}]", "another actuator"},
           {"actuators: [{name: m, joint: a, force_range: [1, 0]}]", "reversed `force_range`"},
           {"actuators: [{name: m, joint: a, ctrl: {times: [1, 0], values: [0, 0]}}]",
            "must start at 0"},
           {"tendons: [{name: t, path: [{body: a}]}]", "is broken"},
           {"tendons: [{name: t, path: [{body: a}, {sphere: 1}]}]", "is broken"},
           {"tendons: [{name: t, stiffness: 1, path: [{body: a}, {}]}]", "rest_length"},
           {"pairs: [{bodies: [a, ground]}]", "`ground`"}})
    EXPECT_TRUE(has(error_of("{" + sliders(keys) + "}"), cause)) << keys;
}

TEST(Actuators, ASweepThatTheJointWouldCancelIsRefused) {
  const std::string scene = "{" + sliders("actuators: [{name: m, joint: a, kp: 9}]") + "}";
  EXPECT_TRUE(has(error_of(scene, {"joints.a.ke=5", "actuators.m.kp=1,2"}), "joints.a.ke"));
}

TEST(Tendons, OneThatNeverComesWithinItsLimitsIsInvalid) {
  const std::string scene =
      "{" + weightless("tendons: [{name: t, joints: {a: 1}, limits: [1, 2]}]") + "}";
  EXPECT_EQ(run_text(scene, {"joints.a.limits=[-0.5,0.5]"}).status(), Status::kInvalid);
}

TEST(ContactRules, AnOverrideOfFrictionReachesAListedPair) {
  expect_figure(
      "ground: true, bodies: [{name: a, box: [0.1, 0.1, 0.01], position: [0, 0, 0.01], velocity: "
      "[2, 0, 0]}], "
      "pairs: [{bodies: [a, ground], mu: 0.9}], metrics: {f: {kind: drift, unit: m}}",
      0.5, 1 - 0.1 * kGravity / 8, 1e-3, {"ground.mu=0.1"});
}

TEST(BallJoints, StopAtTheirGreatestAngleAndHaveASpring) {
  const std::string ball =
      "bodies: [{name: a, sphere: 0.05, mass: 1, joint: {type: ball, child_anchor: [-0.3, -0.4, "
      "0], damping: 1}}], metrics: {f: {kind: height, unit: m, reduce: final}}";
  expect_figure(ball, 2, -0.5 * std::sin(0.6), 1e-3,
                {kJointSpaceSolvers, "joints.a.max_angle=0.6"});
  expect_figure(
      ball, 3, -0.5 * std::sin(0.5), 1e-3,
      {kJointSpaceSolvers, fmt::format("joints.a.ball_stiffness={}", kGravity * std::cos(0.5))});
}

// In a frame that accelerates at a, a pendulum hangs at atan(a/g). A slider on a turntable follows
// r₀·cosh(ωt).
TEST(KinematicParents, TheirLinksFeelTheirMotion) {
  const auto hung = [](const std::string& motion, const std::string& joint) {
    return "bodies: [{name: base, type: kinematic, mass: 0, " + motion +
           "}, {name: a, sphere: 0.05, mass: 1, joint: {parent: base, " + joint +
           "}}], metrics: {f: {kind: joint_position}}";
  };
  expect_figure(hung("velocity: [3 * t, 0, 0]",
                     "type: revolute, axis: y, child_anchor: [0, 0, 0.2], damping: 0.5"),
                2, std::atan(3 / kGravity), 1e-3);
  expect_figure(hung("angular_velocity: [0, 0, 2]", "type: prismatic, axis: x, q: 0.1"), 0.5,
                0.1 * std::cosh(1), 2e-4);
}

TEST(KinematicParents, CarryLoopsTendonsAndContacts) {
  const std::string lift =
      "metrics: {f: {kind: height, body: a, unit: m, reduce: final}}, bodies: [{name: base, type: "
      "kinematic, mass: 0, velocity: [0, 0, 0.5]}, {name: a, sphere: 0.1, position: [0, 0, -1]}";
  const Names solvers = {"solver=steel,soft_step"};
  expect_figure(lift + "], loops: [{body: a, parent: base}]", 0.4, -0.8, 1e-4, solvers);
  expect_figure(lift + "], tendons: [{name: r, limits: [0, 1], path: [{body: base}, {body: a}]}]",
                0.4, -0.8, 1e-4, solvers);
  expect_figure(
      lift +
          ", {box: [1, 1, 0.1], joint: {type: fixed, parent: base, parent_anchor: [0, 0, -1.2]}}]",
      0.4, -0.8, 1e-4, solvers);
}

// A box that starts at 2 m/s has slid v·t - μ·g·t²/2 while it slides.
TEST(ContactRules, ChooseTheFrictionAsMujocoDoes) {
  const auto expect_mu = [](const std::string& ground, const std::string& box,
                            const std::string& rest, double mu) {
    expect_figure(fmt::format("ground: {{mu: 0.2, {}}}, bodies: [{{name: a, box: [0.2, 0.2, 0.01], "
                              "position: [0, 0, 0.01], velocity: [2, 0, 0], mu: 0.8, {}}}], "
                              "metrics: {{f: {{kind: expression, value: x}}}}, {}",
                              ground, box, rest),
                  0.2, 0.4 - mu * kGravity * 0.02, 3e-3, {"solver=steel,soft_step,xpbd"});
  };
  expect_mu("", "", "friction_combine: max", 0.8);
  expect_mu("", "", "friction_combine: geometric", 0.4);
  expect_mu("priority: 1", "", "friction_combine: max", 0.2);
  expect_mu("condim: 1", "", "friction_combine: max", 0.8);
  expect_mu("condim: 1", "condim: 1", "", 0);
  expect_mu("condim: 1, priority: 2", "priority: 1", "", 0);
  expect_mu("", "contype: 0, conaffinity: 0", "pairs: [{bodies: [ground, a], mu: 0.6}]", 0.6);
}

TEST(ContactRules, APairHasItsOwnMarginOrNoContact) {
  const std::string ball =
      "ground: true, material: {gap: 0.001}, bodies: [{name: a, sphere: 0.1, position: [0, 0, "
      "0.15]}], metrics: {f: {kind: height, unit: m, reduce: final}}, pairs: [{bodies: [a, "
      "ground], ";
  expect_figure(ball + "margin: 0.04}]", 0.3, 0.14, 1e-4, {});
  expect_figure(ball + "collide: false}]", 0.3, 0.15 - kGravity * 0.045, 1e-3, {});
}

// The torque is μ·m·g on an inertia of 0.4·m·r².
TEST(ContactRules, TorsionalFrictionSlowsALink) {
  expect_figure(
      "ground: true, bodies: [{name: a, sphere: 0.1, condim: 4, mu_torsional: 0.006, joint: {type: "
      "d6, parent_anchor: [0, 0, 0.1], axes: [{type: prismatic, axis: z}, "
      "{name: spin, type: revolute, axis: z, qd: 5}]}}], metrics: {f: {kind: joint_velocity, "
      "joint: spin}}",
      0.3, 5 - 1.5 * kGravity * 0.3, 0.02, {"solver=steel,soft_step"});
}

TEST(Bodies, GravityCompensationCancelsAShareOfTheWeight) {
  expect_figure(sliders(""), 0.4, -0.25 * kGravity * 0.08, 5e-4,
                {"solver=steel,soft_step,featherstone,xpbd", "bodies.a.gravity_compensation=0.75"});
}

}  // namespace
}  // namespace steel_sweep
