// A wrong run never passes, and a correct run is never flagged.
#include "lib/study/run/verdict.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kDrop = R"(
duration: 1
ground: true
bodies: [{name: ball, sphere: 0.05, position: [0, 0, 0.3]}]
metrics: {height: {kind: height}}
)";

void expect_diverged(const Outcome& outcome, const std::string& words) {
  EXPECT_EQ(outcome.status(), Status::kDiverged);
  EXPECT_TRUE(has(outcome.message(), words));
  EXPECT_FALSE(outcome.passed());
  EXPECT_FALSE(outcome.results.gate_holds);
}

TEST(Status, ABlowUpHasNoFigures) {
  for (const char* cause :
       {"relaxation=1e30", "bodies.ball.velocity=[1e38, 0, -1e38]", "gravity=[0, 0, -1e30]"}) {
    const Outcome outcome = run_text(kDrop, {cause});
    EXPECT_EQ(outcome.status(), Status::kDiverged) << cause;
    EXPECT_TRUE(std::isnan(outcome.figure("height"))) << cause;
  }
  expect_diverged(run_text(kDrop, {"relaxation=1e30"}), "non-finite");
  // A row with a diagonal of zero can do nothing.
  expect_diverged(run_text(kDrop, {"bodies.ball.mass=1", "cfm=-1"}), "fell through");
}

TEST(Status, RunawayBySpeedOrByEnergy) {
  expect_diverged(run_text(kDrop, {"gravity=[0, 0, 2000]"}), "`ball` reached");
  EXPECT_TRUE(run_text(kDrop, {"gravity=[0, 0, 2000]", "runaway_speed=5000"}).passed());
  expect_diverged(run_text(kDrop, {"bodies.ball.position=[0, 0, 0.049]", "baumgarte=100"}),
                  "energy");
  EXPECT_FALSE(run_file("scenes/stack.yaml", {"relaxation=2.5"}).passed());
}

TEST(Status, FallingThroughTheGround) {
  expect_diverged(run_text(kDrop, {"iterations=0"}), "`ball` fell through the ground");
  expect_diverged(run_text(kDrop, {"iterations=0", "bodies.ball.position=[0, 0, -0.01]"}),
                  "fell through");
}

TEST(Status, TunnellingThroughAThinWallBetweenFrames) {
  const std::string scene = R"(
gravity: [0, 0, 0]
bodies:
  - {name: wall, type: static, box: [0.002, 1, 1], position: [1.05, 0, 0]}
  - {name: shot, sphere: 0.01, velocity: [30, 0, 0]}
)";
  expect_diverged(run_text(scene, {"material.gap=0"}), "`shot` fell through `wall`");
  EXPECT_TRUE(run_text(scene).passed()) << "the default gap stops it";
  EXPECT_TRUE(run_text(scene, {"material.gap=0", "bodies.shot.position=[0, 1.02, 0]"}).passed())
      << "it misses";
  EXPECT_TRUE(run_text(scene, {"bodies.wall.collide=false"}).passed());
}

TEST(Status, TunnellingThroughABodyThatCanMove) {
  expect_diverged(run_text(R"(
gravity: [0, 0, 0]
material: {gap: 0}
bodies:
  - {name: plate, box: [0.002, 1, 1], position: [1.05, 0, 0], velocity: [0, 1, 0]}
  - {name: shot, sphere: 0.01, velocity: [30, 0, 0]}
)"),
                  "`shot` fell through `plate`");
}

TEST(Status, BouncingRoundAWallBetweenFramesIsNoFault) {
  EXPECT_TRUE(run_text(R"(
gravity: [0, 0, 0]
duration: 1
material: {restitution: 1, mu: 0}
bodies:
  - {type: static, box: [0.05, 1, 1], position: [0.15, 0, 0]}
  - {type: static, box: [0.3, 0.005, 1], position: [-0.3, 0, 0]}
  - {sphere: 0.01, position: [-0.975, -0.5, 0], velocity: [12, 5.4, 0]}
)")
                  .passed());
}

TEST(Status, AThinPlatePressedUnderTheGround) {
  expect_diverged(run_text(R"(
ground: true
bodies:
  - {name: plate, box: [0.1, 0.1, 0.002], position: [0, 0, 0.002], mass: 0.01}
  - {box: [0.05, 0.05, 0.05], position: [0, 0, 0.054], mass: 1}
)"),
                  "`plate` fell through");
}

TEST(Status, AnUnrelatedBodyDoesNotHideAnExplosion) {
  const Outcome outcome = run_text(R"(
scene:
  params: {z: 0.2}
  ground: true
  bodies:
    - {repeat: {i: 3}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05 + 0.1 * i]}
    - {name: far, box: [0.2, 0.2, 0.2], position: [10, 0, z], mass: 1, max_depenetration_velocity: 0.1}
set: {relaxation: 2.5}
variants: [{set: {bodies.far.mass: 8000}}, {set: {params.z: 0.15, baumgarte: 0.8}}]
)");
  EXPECT_EQ(outcome.status(0), Status::kDiverged);
  EXPECT_EQ(outcome.status(1), Status::kDiverged);
}

TEST(Status, EnergyPassedBetweenBodiesIsNoRunaway) {
  EXPECT_TRUE(run_text(R"(
material: {restitution: 1}
ground: true
bodies:
  - {sphere: 0.2, position: [0, 0, 2]}
  - {sphere: 0.02, position: [0, 0, 2.3]}
)")
                  .passed())
      << "a ball dropped on a larger one";
  EXPECT_TRUE(run_text(R"(
ground: true
bodies: [{repeat: {i: 3}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.02 + 0.1 * i]}]
)",
                       {"baumgarte=0.8"})
                  .passed())
      << "a tower thrown by its foot";
}

TEST(Status, SinkingThroughAnotherBody) {
  expect_diverged(run_file("scenes/stack.yaml", {"params.count=2", "params.top_density=1e7"}),
                  "fell through");
}

TEST(Status, HarmlessOdditiesAreNotFaults) {
  EXPECT_TRUE(run_file("scenes/overlap.yaml", {"params.depth=0.07", "baumgarte=0.8"}).passed());
  EXPECT_TRUE(run_text(kDrop, {"bodies.ball.position=[0, 0, 200]", "material.restitution=1",
                               "material.gap=2", "duration=30", "substeps=2"})
                  .passed())
      << "a perfect bounce";
  EXPECT_TRUE(run_text("duration: 5\nbodies: [{sphere: 0.1}]").passed()) << "free fall";
  EXPECT_TRUE(run_text(R"(
ground: true
bodies:
  - {box: [0.1, 0.1, 0.0005], position: [0, 0, 0.0005]}
  - {box: [0.05, 0.05, 0.05], position: [0, 0, 0.051]}
)")
                  .passed())
      << "a card under a box sinks by a millimetre or so";
}

// A cube on the ground has four normal rows and two friction pairs, on its first and last corners.
TEST(Status, RowsAreDroppedWholeAndCounted) {
  const std::string cube =
      "ground: true\nbodies: [{box: [0.05, 0.05, 0.05], position: [0, 0, 0.05]}]";
  EXPECT_TRUE(run_text(cube, {"free_body_constraint_max=8"}).passed());
  EXPECT_EQ(run_text(cube, {"free_body_constraint_max=7"}).status(), Status::kOverflow);
  const Watermarks marks = frame_after(cube, 1, {"free_body_constraint_max=7"}).watermarks;
  EXPECT_EQ(marks, (Watermarks{8, 5, 1, 3, 4, 1}));
  EXPECT_EQ(frame_after(cube, 1, {"friction_anchor_beta=0", "row_watermark=true"})
                .watermarks[kRowsRequested],
            12);
  EXPECT_EQ(frame_after(cube, 1, {"contact_friction_gap_max=-0.001", "row_watermark=true"})
                .watermarks[kRowsRequested],
            4);
}

TEST(Status, AFailingRunLeavesItsNeighboursIntact) {
  const Outcome outcome =
      run_file("scenes/overlap.yaml", {"relaxation=1e20,1", "free_body_constraint_max=2,512"});
  EXPECT_EQ(outcome.status(1), Status::kDiverged);
  EXPECT_EQ(outcome.status(2), Status::kOverflow);
  EXPECT_TRUE(outcome.passed(3));
  EXPECT_EQ(outcome.figure("hop_mm", 3), run_file("scenes/overlap.yaml").figure("hop_mm"));
}

TEST(Verdict, ALimitMustHoldInEveryWorldNotOnAverage) {
  const Outcome outcome = run_text(R"(
scene: {bodies: [{sphere: 1}], duration: 0.1, metrics: {x: {kind: expression, value: x0}}}
set: {worlds: 40, jitter_xy: 1}
variants: [{limits: {x: {max: 0.5}}}, {limits: {x: {min: -0.5}}}, {limits: {x: {min: -1, max: 1}}}]
)");
  EXPECT_NEAR(outcome.figure("x"), 0, 0.3);
  EXPECT_FALSE(outcome.passed(0));
  EXPECT_FALSE(outcome.passed(1));
  EXPECT_TRUE(outcome.passed(2));
  EXPECT_FALSE(gate_holds(Gate::kAll, {3, 3, 1}));
  EXPECT_TRUE(gate_holds(Gate::kAny, {3, 3, 1}));
  EXPECT_FALSE(gate_holds(Gate::kAny, {1, 1, 0}));
  EXPECT_TRUE(gate_holds(Gate::kNone, {1, 1, 0}));
}

TEST(Verdict, AMissingFigureFailsItsLimit) {
  const Outcome outcome = run_text(R"(
scene: {bodies: [{sphere: 1}], duration: 1}
limits: {m: {max: 1e9}}
variants:
  - metrics: {m: {kind: height, from: 0.2, to: 0.3}}
    set: {sample_hz: 2}
  - metrics: {m: {kind: bounce}}
  - metrics: {m: {kind: expression, value: sqrt(t - 0.5), reduce: max}}
  - metrics: {m: {kind: expression, value: -1 / 0}}
  - metrics: {other: {kind: height}}
)");
  for (std::size_t run = 0; run < 5; ++run) {
    EXPECT_EQ(outcome.status(run), Status::kOk);
    EXPECT_FALSE(outcome.passed(run)) << "run " << run;
  }
}

}  // namespace
}  // namespace steel_sweep
