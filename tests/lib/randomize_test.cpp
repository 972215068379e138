// `randomize` and `pass_rate`.
#include "lib/study/sweep/randomize.h"

#include "lib/study/check/check.h"
#include "lib/study/run/simulate.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// The puck slides v²/2μg, and the spring sags by m·g/ke.
std::string drawn_sweep(const std::string& randomize, const std::string& rest = "") {
  return R"(
scene:
  params: {push: 0}
  ground: true
  material: {mu: 0.5}
  duration: 1
  bodies:
    - {name: puck, box: [0.1, 0.1, 0.01], position: [0, 0, 0.01], velocity: [2, 0, 0], mass: 1}
    - {name: bob, repeat: {i: 2}, sphere: 0.1, mass: 2, force: [0, 0, push],
       joint: {type: prismatic, axis: z, parent_anchor: [i, 2, 1], ke: 1000, kd: 90}}
  metrics:
    slid: {kind: drift, body: puck, unit: m}
    sag: {kind: joint_position, joint: bob.0}
randomize: )" +
         randomize + "\n" + rest;
}

double drawn(const Run& run, int world, const std::string& name) {
  for (const Draw& draw : draws_of(run, world)) {
    if (draw.name == name) return draw.value;
  }
  throw std::out_of_range(name);
}

std::string first_error(const std::string& sweep, const Names& overrides = {}) {
  Plan plan = plan_of(sweep, overrides);
  add_checks(plan);
  return plan.runs[0].errors.empty() ? "" : plan.runs[0].errors[0].message;
}

TEST(Randomize, AnEffortLimitReachesEveryKindOfActuator) {
  for (const std::string kind : {"", ", time_constant: 0.001"}) {
    const Outcome outcome = run_text(
        "scene: {duration: 1, bodies: [{name: cart, sphere: 0.1, mass: 1, joint: {type: prismatic, "
        "axis: x, effort_limit: 2}}], "
        "actuators: [{name: motor, joint: cart, ctrl: 10" +
            kind +
            "}], metrics: {v: {kind: joint_velocity, reduce: final}}}\n"
            "randomize: {joints.cart.effort_limit: {uniform: [3, 4]}}",
        {"dt=0.001", "first_world=1"});
    EXPECT_NEAR(outcome.figure("v"), drawn(outcome.plan.runs[0], 1, "joints.cart.effort_limit"),
                1e-2)
        << kind;
  }
}

TEST(Randomize, AFrictionThatNoContactTakesIsAnError) {
  const std::string sweep = drawn_sweep("{ground.mu: {uniform: [0.01, 0.1]}}");
  EXPECT_EQ(first_error(sweep), "");
  EXPECT_EQ(first_error(sweep, {"friction_combine=min"}), "");
  EXPECT_TRUE(has(first_error(sweep, {"friction_combine=max"}), "changes no contact"));
}

// A force that is held for 20 ms needs kd > ke·(20 ms - h)/2.
TEST(Randomize, IsCheckedWhereGainsAreHighAndDampingLow) {
  const std::string sweep = R"(
scene:
  bodies: [{name: cart, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, pd: explicit, ke: 1000, kd: 12}}]
set: {fps: 50, substeps: 10, control_hz: 50}
randomize: {joints.cart.ke: {scale: [0.6, 1.3]}, joints.cart.kd: {scale: [0.6, 1.3]}}
)";
  EXPECT_TRUE(has(first_error(sweep), "unless `kd` is over 11.7"));
}

TEST(Randomize, EachWorldMovesAsItsDrawsSay) {
  const std::string sweep = drawn_sweep(
      "{material.mu: {uniform: [0.3, 0.9]}, bodies.*.mass: {scale: [0.8, 1.2]}, joints.*.ke: "
      "{log_uniform: [800, 2000]}, params.push: {normal: [1, 2]}}");
  for (const int world : {1, 2, 7}) {
    const Outcome outcome = run_text(sweep, {"dt=0.001", "first_world=" + std::to_string(world)});
    const auto draw = [&](const char* name) { return drawn(outcome.plan.runs[0], world, name); };
    EXPECT_NEAR(outcome.figure("slid"), 2 / (draw("material.mu") * kGravity), 3e-3);
    EXPECT_NEAR(
        outcome.figure("sag"),
        (draw("params.push") - draw("bodies.bob.0.mass") * kGravity) / draw("joints.bob.0.ke"),
        2e-5);
    EXPECT_NE(draw("bodies.bob.0.mass"), draw("bodies.bob.1.mass"));
  }
  EXPECT_EQ(run_text(sweep).figure("slid"), run_text(drawn_sweep("{}")).figure("slid"));
}

TEST(Randomize, DrawsHaveTheirDistributionsMoments) {
  const Scope none;
  constexpr int kCount = 4000;
  // The normal's deviation is that of one that ends at 3σ.
  for (const auto& [text, mean, deviation] : {std::tuple{"uniform: [1, 3]", 2.0, 0.5774},
                                              {"normal: [5, 2]", 5.0, 1.973},
                                              {"log_uniform: [1, 10]", 3.909, 2.494}}) {
    const Distribution distribution = read_distribution(parse_yaml("test", text), none);
    double sum = 0;
    double squares = 0;
    for (int index = 0; index < kCount; ++index) {
      const double value = distribution.draw(std::to_string(index), 0);
      sum += value;
      squares += (value - mean) * (value - mean);
    }
    EXPECT_NEAR(sum / kCount, mean, 4 * deviation / std::sqrt(kCount)) << text;
    EXPECT_NEAR(std::sqrt(squares / kCount), deviation, 0.04 * deviation) << text;
  }
}

TEST(Randomize, ADrawDependsOnlyOnTheSeedTheWorldAndItsKey) {
  const auto friction = [](const std::string& others, const Names& settings) {
    return drawn(
        plan_of(drawn_sweep("{" + others + "material.mu: {uniform: [0.3, 0.9]}}"), settings)
            .runs[0],
        3, "material.mu");
  };
  EXPECT_EQ(friction("", {}),
            friction("bodies.*.mass: {add: [0, 1]}, ", {"worlds=9", "iterations=3"}));
  EXPECT_NE(friction("", {}), friction("", {"seed=1"}));
  const Plan shared = plan_of(drawn_sweep("{bodies.bob.mass: {scale: [0.5, 2], each: false}}"));
  const steel_sweep::Run world = run_of_world(shared.runs[0], 1);
  for (const std::size_t bob : {1U, 2U})
    EXPECT_EQ(world.model().bodies[bob].mass,
              2 * drawn(shared.runs[0], 1, "bodies.bob.mass.scale"));
}

TEST(Randomize, MovesAFloatingRobotWhole) {
  const Plan plan = plan_of(R"(
scene:
  bodies:
    - {name: base, sphere: 0.1}
    - {name: arm, sphere: 0.1, position: [1, 0, 0], joint: {type: revolute, axis: z, parent: base}}
randomize: {bodies.*.position: {add: [[0, 1, 0], [0, 2, 0]]}}
)");
  const States states = start_of(run_of_world(plan.runs[0], 1), 1).bodies;
  EXPECT_GT(states[0].centre.y, 1);
  EXPECT_TRUE(is_near(states[1].centre - states[0].centre, {1, 0, 0}, 1e-12));
}

TEST(Randomize, RefusesWhatCannotBeDrawnOrWouldChangeNothing) {
  for (const auto& [entry, message] :
       {std::pair{"bodies.puck.mass: {add: [-2, 0]}", "could become -1"},
        {"material.mu: {normal: [0.5, 0.2]}", "three standard deviations"},
        {"joints.*.damping: {scale: [0.5, 2]}", "would change nothing"},
        {"bodies.puk.mass: {scale: [1, 2]}", "did you mean `puck`"},
        {"bodies.bob.position: {add: [0, 1]}", "nothing in the scene has"},
        {"iterations: {uniform: [1, 2]}", "under `grid`"},
        {"params.pull: {uniform: [1, 2]}", "did you mean `params.push`"},
        {"material.mu: {uniform: [2, 1]}", "reversed"}})
    EXPECT_TRUE(has(error_of(drawn_sweep(std::string("{") + entry + "}")), message));
}

TEST(Randomize, SwitchesOnWhatOnlyTheDrawsHave) {
  const std::string sweep = drawn_sweep("{joints.*.friction: {uniform: [50, 60]}}");
  EXPECT_NEAR(run_text(sweep, {"first_world=1"}).figure("sag"), 0, 1e-3);
  EXPECT_TRUE(has(findings_of(sweep, {"solver=xpbd"}), "ignored-by-solver"));
}

TEST(PassRate, ExcusesJustItsShareOfTheWorlds) {
  const std::string sweep = drawn_sweep("{material.mu: {uniform: [0.3, 0.9]}}",
                                        "limits: {slid: {max: 0.5}}\nset: {worlds: 20}");
  const Outcome strict = run_text(sweep);
  std::vector<int> slippery;
  for (int world = 1; world < 20; ++world) {
    if (2 / (drawn(strict.plan.runs[0], world, "material.mu") * kGravity) > 0.505)
      slippery.push_back(world);
  }
  std::vector<int> listed;
  for (const FailedWorld& failure :
       strict.results.runs[0].tally.value_or(WorldTally()).first_failures)
    listed.push_back(failure.world);
  ASSERT_GT(slippery.size(), 1U);
  EXPECT_EQ(listed, slippery);
  const double rate = 1 - static_cast<double>(slippery.size()) / 20;
  EXPECT_FALSE(run_text(sweep, {"pass_rate=" + format_exact(rate + 0.001)}).passed());
  const Outcome excused = run_text(sweep, {"pass_rate=" + format_exact(rate)});
  EXPECT_TRUE(excused.passed());
  EXPECT_GT(excused.results.runs[0].figures[0].max, 0.5)
      << "the figures must not hide the failures";
  for (const double offset : {0.0, 0.001}) {
    const Plan plan = plan_of(sweep, {"pass_rate=" + format_exact(rate + offset)});
    EXPECT_EQ(simulate({{plan.runs.data(), 20, false, 0, true}}, {*make_cpu_engine()})[0].passed(),
              offset == 0);
  }
}

}  // namespace
}  // namespace steel_sweep
