// The solver against mechanics worked out by hand.
#include <fmt/core.h>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kBall = "bodies: [{name: ball, sphere: 0.05, mass: 1, angular_damping: 0}]\n";
constexpr const char* kBallOnGround =
    "ground: true\nbodies: [{name: ball, sphere: 0.05, mass: 1, position: [0, 0, 0.05], "
    "angular_damping: 0}]\n";
constexpr const char* kCubeOnGround =
    "ground: true\nmaterial: {mu: 0.5}\nbodies: [{name: cube, box: [0.05, 0.05, 0.05], position: "
    "[0, 0, 0.05]}]\n";

// Semi-implicit Euler takes v - a·h as its first step's speed.
double stopping_distance(double speed, double mu) {
  return speed * speed / (2 * mu * kGravity) - speed * kStep / 2;
}

TEST(ClosedForm, FreeFallUnderAnyGravity) {
  const Frame frame =
      frame_after(kBall, 240, {"gravity=[1, -2, -3]", "bodies.ball.velocity=[0.5, 0, 2]"});
  const Vector gravity = {1, -2, -3};
  EXPECT_TRUE(is_near(frame.states[0].velocity, Vector{0.5, 0, 2} + gravity, 2e-5));
  EXPECT_TRUE(
      is_near(frame.states[0].centre, Vector{0.5, 0, 2} + gravity * ((1 + kStep) / 2), 2e-5));
}

TEST(ClosedForm, DampingIsGeometric) {
  const Frame frame = frame_after(
      kBall, 240,
      {"gravity=[0,0,0]", "bodies.ball.velocity=[1,0,0]", "bodies.ball.linear_damping=2",
       "bodies.ball.angular_velocity=[0,0,5]", "bodies.ball.angular_damping=0.5"});
  EXPECT_NEAR(frame.states[0].velocity.x, std::pow(1 - 2 * kStep, 240), 1e-5);
  EXPECT_NEAR(frame.states[0].angular_velocity.z, 5 * std::pow(1 - 0.5 * kStep, 240), 1e-4);
}

TEST(ClosedForm, ASlideIsTheSameAtEveryHeading) {
  for (const char* friction : {"friction_anchor_beta=0", "friction_anchor_beta=0.2"}) {
    for (int degrees = 0; degrees < 360; degrees += 25) {
      const Vector heading =
          rotation_about({0, 0, 1}, degrees * portable::kPi / 180) * Vector{1, 0, 0};
      const std::string velocity =
          fmt::format("bodies.cube.velocity=[{}, {}, 0]", 2 * heading.x, 2 * heading.y);
      const Frame frame = frame_after(kCubeOnGround, 240, {friction, velocity});
      EXPECT_TRUE(is_near(frame.states[0].centre,
                          heading * stopping_distance(2, 0.5) + Vector{0, 0, 0.05}, 1.5e-3))
          << friction << " at " << degrees;
    }
  }
}

TEST(ClosedForm, FrictionCombinesAndScales) {
  const std::vector<std::pair<std::string, double>> cases = {{"friction_combine=average", 0.55},
                                                             {"friction_combine=min", 0.4},
                                                             {"friction_combine=multiply", 0.28},
                                                             {"friction_combine=max", 0.7},
                                                             {"contact_friction_scale=0.5", 0.275}};
  for (const auto& [setting, mu] : cases) {
    const Frame frame = frame_after(
        kCubeOnGround, 240,
        {setting, "ground.mu=0.7", "bodies.cube.mu=0.4", "bodies.cube.velocity=[1,0,0]"});
    EXPECT_NEAR(frame.states[0].centre.x, stopping_distance(1, mu), 5e-4) << setting;
  }
}

TEST(ClosedForm, ABallEndsUpRolling) {
  const BodyState thrown =
      frame_after(kBallOnGround, 240, {"bodies.ball.velocity=[1.2, -1.6, 0]"}).states[0];
  EXPECT_TRUE(is_near(thrown.velocity, Vector{1.2, -1.6, 0} * (5.0 / 7), 1e-3));
  EXPECT_TRUE(is_near(cross(thrown.angular_velocity, {0, 0, 0.05}), thrown.velocity, 1e-3));
  const BodyState spun =
      frame_after(kBallOnGround, 240, {"bodies.ball.angular_velocity=[0, 60, 0]"}).states[0];
  EXPECT_NEAR(spun.velocity.x, 2.0 / 7 * 60 * 0.05, 1e-3);
}

TEST(ClosedForm, ABallRollsDownASlopeAtFiveSeventhsOfTheSlidingAcceleration) {
  for (const char* collisions : {"collide_every=1", "collide_every=8"}) {
    const Frame frame = frame_after(kBallOnGround, 120, {"gravity=[3, 0, -9]", collisions});
    EXPECT_NEAR(frame.states[0].velocity.x, 5.0 / 7 * 3 * 0.5, 2e-3) << collisions;
    EXPECT_NEAR(frame.states[0].centre.z, 0.05, 1e-5) << collisions;
  }
}

TEST(ClosedForm, ABlockHoldsBelowItsFrictionAngleAndSlidesAbove) {
  EXPECT_NEAR(frame_after(kCubeOnGround, 480, {"gravity=[4.9, 0, -10]"}).states[0].centre.x, 0,
              2e-5);
  EXPECT_NEAR(frame_after(kCubeOnGround, 240, {"gravity=[6, 0, -10]"}).states[0].velocity.x,
              6 - 0.5 * 10, 2e-3);
}

TEST(ClosedForm, AHeadOnImpactFollowsNewtonsLaw) {
  const Frame frame = frame_after(R"(
gravity: [0, 0, 0]
material: {restitution: 0.6}
bodies:
  - {sphere: 0.05, mass: 1, velocity: [2, 0, 0]}
  - {box: [0.05, 0.1, 0.1], mass: 3, position: [0.3, 0, 0]}
)",
                                  120);
  EXPECT_TRUE(is_near(frame.states[0].velocity, {2 * (1 - 0.6 * 3) / 4, 0, 0}, 1e-4));
  EXPECT_TRUE(is_near(frame.states[1].velocity, {2 * (1 + 0.6) / 4, 0, 0}, 1e-4));
}

std::pair<Vector, Vector> momenta(const Model& model, const States& states) {
  Vector linear;
  Vector angular;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const BodyState& state = states[i];
    const Vector own = state.velocity * model.bodies[i].mass;
    linear = linear + own;
    angular = angular + cross(state.centre, own) +
              state.rotation *
                  (model.bodies[i].inertia * (inverse(state.rotation) * state.angular_velocity));
  }
  return {linear, angular};
}

TEST(ClosedForm, AGlancingCrashKeepsBothMomenta) {
  const Plan plan = plan_of(R"(
scene:
  gravity: [0, 0, 0]
  material: {mu: 0.7, restitution: 0.3}
  bodies:
    - {box: [0.05, 0.05, 0.05], velocity: [1, 0, 0], rpy: [0.3, 0.2, 0.1], angular_velocity: [1, 2, 3]}
    - {box: [0.06, 0.06, 0.06], position: [0.2, 0.04, 0.02]}
    - {sphere: 0.05, position: [0.45, 0.05, 0], velocity: [-1, 0, 0.1]}
set: {bodies.*.angular_damping: 0}
variants:
  - {}
  - set: {nesterov_momentum: true}
  - set: {contact_warmstart: true, friction_anchor_beta: 0, contact_friction_shared_anchor: true}
)");
  for (const steel_sweep::Run& run : plan.runs) {
    const auto [linear, angular] = momenta(run.model(), frame_after(run, 0).states);
    const Frame end = frame_after(run, 120);
    EXPECT_GT(length(end.states[1].angular_velocity), 0.2) << "they never met";
    EXPECT_TRUE(is_near(momenta(run.model(), end.states).first, linear, 1e-5)) << run.label;
    EXPECT_TRUE(is_near(momenta(run.model(), end.states).second, angular, 2e-5)) << run.label;
  }
}

TEST(ClosedForm, ASymmetricTopPrecessesAtEulersRate) {
  const BodyState state = frame_after(kBall, 240,
                                      {"gravity=[0,0,0]", "bodies.ball.inertia=[2, 2, 3]",
                                       "bodies.ball.angular_velocity=[0.5, 0, 4]"})
                              .states[0];
  const double turned = 4 * (3.0 - 2) / 2;  // ω₃(I₃ - I₁)/I₁ for one second
  EXPECT_TRUE(is_near(inverse(state.rotation) * state.angular_velocity,
                      {0.5 * std::cos(turned), 0.5 * std::sin(turned), 4}, 1e-3));
}

TEST(ClosedForm, ASpinAboutTheMiddleAxisFlipsAndKeepsItsEnergy) {
  for (const char* spin : {"[0.02, 8, 0.01]", "[30, 400, 10]"}) {
    const Outcome outcome = run_text(R"(
gravity: [0, 0, 0]
duration: 4
bodies: [{name: book, box: [0.1, 0.06, 0.02], angular_damping: 0}]
metrics:
  up: {kind: expression, value: 1 - 2 * (qx^2 + qz^2), reduce: min}
  gained: {kind: energy_gain}
  lost: {kind: energy_gain, reduce: min}
)",
                                     {std::string("bodies.book.angular_velocity=") + spin});
    const steel_sweep::Run& run = outcome.plan.runs[0];
    const double energy = kinetic_energy(run.model().bodies[0], frame_after(run, 0).states[0]);
    EXPECT_LT(outcome.figure("up"), -0.5) << spin;
    EXPECT_LT(outcome.figure("gained") - outcome.figure("lost"), 1e-3 * energy) << spin;
  }
}

TEST(ClosedForm, ARegularizedBallRestsAtTheSpringDepth) {
  const Frame frame =
      frame_after(kBallOnGround, 480, {"contact_regularization=0.8", "cfm=0.5", "baumgarte=0.1"});
  EXPECT_NEAR(0.05 - frame.states[0].centre.z, 0.8 * (1 + 0.5) * kGravity * kStep * kStep / 0.1,
              1e-7);
}

TEST(ClosedForm, OverlapIsRemovedAtTheBaumgarteRateOrTheLimit) {
  const std::string sunk = "bodies.ball.position=[0, 0, 0.03]";
  EXPECT_NEAR(frame_after(kBallOnGround, 1, {sunk}).states[0].velocity.z, 0.2 * 0.02 / kStep, 1e-5);
  EXPECT_NEAR(frame_after(kBallOnGround, 1, {sunk, "bodies.ball.max_depenetration_velocity=0.1"})
                  .states[0]
                  .velocity.z,
              0.1, 1e-6);
  const BodyState relaxed =
      frame_after(kBallOnGround, 1, {sunk, "velocity_iterations=2"}).states[0];
  EXPECT_NEAR(relaxed.centre.z, 0.03 + 0.2 * 0.02, 1e-7);
  EXPECT_NEAR(relaxed.velocity.z, 0, 1e-6);
}

TEST(ClosedForm, AnOpenContactLetsTheGapCloseAndNoMore) {
  const auto height_after_a_step = [](const std::string& setting) {
    return frame_after(
               kBallOnGround, 1,
               {"bodies.ball.position=[0,0,0.07]", "bodies.ball.velocity=[0,0,-12]", setting})
        .states[0]
        .centre.z;
  };
  const double unchecked = 0.07 - (12 + kGravity * kStep) * kStep;
  EXPECT_NEAR(height_after_a_step("contact_speculative_scale=1"), 0.05, 1e-6);
  EXPECT_NEAR(height_after_a_step("contact_speculative_scale=0.25"), 0.065, 1e-6);
  EXPECT_NEAR(height_after_a_step("material.margin=0.004"), 0.058, 1e-6);
  EXPECT_NEAR(height_after_a_step("contact_gap_gate=0.01"), unchecked, 1e-6);
  EXPECT_NEAR(height_after_a_step("material.gap=0.009"), unchecked, 1e-6);
  EXPECT_NEAR(height_after_a_step("bodies.ball.collide=false"), unchecked, 1e-6);
}

TEST(ClosedForm, RestitutionCombinesAndHasAThreshold) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"restitution_combine=average", 0.6},      {"restitution_combine=min", 0.4},
      {"restitution_combine=multiply", 0.32},    {"restitution_combine=max", 0.8},
      {"restitution_velocity_threshold=2.1", 0}, {"enable_restitution=false", 0},
      {"bodies.ball.restitution=7", 0.7}};
  for (const auto& [setting, restitution] : cases) {
    const Frame frame = frame_after(kBallOnGround, 1,
                                    {"ground.restitution=0.4", "bodies.ball.restitution=0.8",
                                     "bodies.ball.velocity=[0,0,-2]", setting});
    EXPECT_NEAR(frame.states[0].velocity.z, 2 * restitution, 1e-5) << setting;
  }
}

// With one iteration at relaxation ½, cold-started impulses reach only half of what is needed.
// Warm-started impulses build up from step to step.
TEST(ClosedForm, WarmStartCarriesImpulsesOver) {
  const auto depth = [](const Names& extra) {
    Names settings = {"iterations=1", "relaxation=0.5"};
    settings.insert(settings.end(), extra.begin(), extra.end());
    return 0.05 - frame_after(kBallOnGround, 960, settings).states[0].centre.z;
  };
  const double cold = kGravity * kStep * kStep / 0.2;
  EXPECT_NEAR(depth({}), cold, 1e-6);
  EXPECT_NEAR(depth({"contact_warmstart=true"}), 0, 1e-6);
  EXPECT_NEAR(depth({"contact_warmstart=true", "contact_warmstart_decay=0.75"}), cold * (1 - 0.75),
              1e-6);
}

TEST(ClosedForm, ShapesAddUpByTheParallelAxisRule) {
  const Plan plan = plan_of(R"(
bodies:
  - shapes:
      - {sphere: 0.1, mass: 1, position: [-0.3, 0, 0]}
      - {box: [0.2, 0.1, 0.05], mass: 3, position: [0.5, 0, 0], rpy: [0, 0, 90 * deg]}
)");
  const ModelBody& body = plan.runs[0].model().bodies[0];
  EXPECT_DOUBLE_EQ(body.mass, 4);
  EXPECT_TRUE(is_near(body.centre, {0.3, 0, 0}, 1e-12));
  const double sphere = 0.4 * 0.01;
  const double spread = 1 * 0.6 * 0.6 + 3 * 0.2 * 0.2;
  EXPECT_TRUE(is_near(body.inertia[0], {sphere + 0.04 + 0.0025, 0, 0}, 1e-12));
  EXPECT_TRUE(is_near(body.inertia[1], {0, sphere + 0.01 + 0.0025 + spread, 0}, 1e-12));
  EXPECT_TRUE(is_near(body.inertia[2], {0, 0, sphere + 0.04 + 0.01 + spread}, 1e-12));
}

TEST(ClosedForm, ABeamLoadsItsSupportsByTheLeverRule) {
  const Outcome outcome = run_text(R"(
material: {mu: 0}
bodies:
  - {name: post, type: static, repeat: {i: 2}, position: [i, 0, 0], box: [0.1, 0.1, 0.1]}
  - name: beam
    position: [0, 0, 0.15]
    shapes:
      - {sphere: 0.05, mass: 0}
      - {sphere: 0.05, mass: 0, position: [1, 0, 0]}
      - {sphere: 0.01, mass: 4, position: [0.25, 0, 0], collide: false}
    inertia: [1, 1, 1]
metrics:
  near: {kind: contact_force, against: post.0}
  far: {kind: contact_force, against: post.1}
  height: {kind: height}
)");
  EXPECT_NEAR(outcome.figure("near"), 3 * kGravity, 0.01);
  EXPECT_NEAR(outcome.figure("far"), 1 * kGravity, 0.01);
  EXPECT_NEAR(outcome.figure("height"), 0.15, 1e-5);
}

}  // namespace
}  // namespace steel_sweep
