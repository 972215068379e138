// Every pair of shapes against brute force, and each shape at rest.
#include <fmt/core.h>

#include "lib/study/check/mechanics.h"
#include "tests/support/random_shapes.h"

namespace steel_sweep {
namespace {

using namespace random_shapes;

std::optional<StartContact> deepest_contact(const steel_sweep::Run& run) {
  const std::vector<StartContact> contacts = analyse(run).start_contacts;
  if (contacts.empty()) return std::nullopt;
  return std::ranges::min(contacts, {}, &StartContact::separation);
}

class ShapePairs : public testing::TestWithParam<std::string> {};

// Brute force gives only a lower bound on the separation. The gap along our own normal must then
// equal the separation that we report.
TEST_P(ShapePairs, AgreeWithBruteForce) {
  Dice dice(static_cast<unsigned>(GetParam().size()) + static_cast<unsigned char>(GetParam()[1]));
  int overlaps = 0;
  for (const std::string& other : solid_kinds()) {
    // Two boxes are tested in tests/kernels.
    for (int trial = 0; trial < (GetParam() == "box" && other == "box" ? 0 : 30); ++trial) {
      const std::string scene = fmt::format(
          "material: {{gap: 1}}\nbodies:\n- {{{}, rpy: {}}}\n- {{{}, rpy: {}, position: {}}}",
          dice.form(GetParam()), dice.turn(trial), dice.form(other), dice.turn(trial),
          Dice::text(dice.vector(-0.25, 0.25)));
      SCOPED_TRACE(scene);
      const Plan plan = plan_of(scene);
      const std::optional<StartContact> found = deepest_contact(plan.runs[0]);
      ASSERT_TRUE(found.has_value());
      const StartContact contact = found.value_or(StartContact());
      const Placed a = placed(plan.runs[0].model(), contact.shape_a);
      const Placed b = placed(plan.runs[0].model(), contact.shape_b);
      const auto gap = [&](const Vector& direction) {
        return -a.extent(direction) - b.extent(direction * -1);
      };
      const double expected = widest(dice, gap);
      if (expected < -std::min(a.shape->thickness, b.shape->thickness)) continue;
      overlaps += expected < 0 ? 1 : 0;
      const double tolerance = 1e-4 + 0.01 * std::abs(expected);
      EXPECT_GT(contact.separation, expected - tolerance);
      EXPECT_NEAR(std::max(gap(contact.normal), gap(contact.normal * -1)), contact.separation,
                  tolerance);
    }
  }
  EXPECT_GT(overlaps, 20);
}

TEST_P(ShapePairs, AgreeWithBruteForceOnThePlane) {
  Dice dice(7);
  for (int trial = 0; trial < 20; ++trial) {
    const std::string body =
        fmt::format("- {{{}, rpy: {}, position: [0, 0, {}]}}\n", dice.form(GetParam()),
                    dice.turn(trial), dice.between(0.3, 0.4));
    SCOPED_TRACE(body);
    const Plan flat = plan_of("material: {gap: 1}\nground: true\nbodies:\n" + body);
    EXPECT_NEAR(deepest_contact(flat.runs[0]).value_or(StartContact()).separation,
                -placed(flat.runs[0].model(), 1).extent({0, 0, -1}), 1e-5);
  }
}

TEST_P(ShapePairs, HaveTheMassFoundByCountingPoints) {
  Dice dice(3);
  const Plan plan = plan_of(fmt::format("bodies: [{{{}, density: 1}}]", dice.form(GetParam())));
  const ModelShape& shape = plan.runs[0].model().shapes[0];
  const ModelBody& body = plan.runs[0].model().bodies[0];
  constexpr int kCells = 60;
  const double cell = 2 * shape.radius / kCells;
  double mass = 0;
  double moment = 0;
  for (int index = 0; index < kCells * kCells * kCells; ++index) {
    const auto place = [&](int step) {
      return (step % kCells + dice.between(0, 1)) * cell - shape.radius;
    };
    const Vector point = {place(index), place(index / kCells), place(index / kCells / kCells)};
    if (depth_in(solid_of(shape), point) < 0) continue;
    const Vector arm = shape.pose * point - body.centre;
    mass += cell * cell * cell;
    moment += cell * cell * cell * (arm.y * arm.y + arm.z * arm.z);
  }
  EXPECT_NEAR(body.mass / mass, 1, 0.01);
  EXPECT_NEAR(body.inertia[0].x / moment, 1, 0.015);
}

INSTANTIATE_TEST_SUITE_P(Shapes, ShapePairs, testing::ValuesIn(solid_kinds()),
                         [](const auto& kind) { return kind.param; });

TEST(Shapes, RestStillOnEveryKindOfFloor) {
  const std::string cube =
      "hull: [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, -1], [1, -1, -1], [1, 1, "
      "-1], [-1, 1, -1]]";
  for (const std::string& floor :
       Names{"sphere: 0.1, position: [9, 9, 9]", "box: [1, 1, 0.5], position: [0, 0, -0.5]",
             "cylinder: [1, 0.5], position: [0, 0, -0.5]", cube,
             "heightfield: {size: [1, 1], cells: [17, 23], height: 0}"}) {
    const Outcome outcome = run_text(fmt::format(R"(
ground: {}
bodies:
  - {{type: static, {}}}
  - {{cylinder: [0.08, 0.05], repeat: {{i: 3}}, position: [0.01 * i, 0, 0.05 + 0.1 * i]}}
  - {{cylinder: [0.05, 0.1], position: [0.4, 0, 0.05], rpy: [pi / 2, 0, 0.3]}}
  - {{cone: [0.08, 0.1], position: [-0.4, 0, 0.1]}}
  - {{ellipsoid: [0.1, 0.08, 0.04], position: [0, 0.4, 0.04]}}
  - {{hull: [[0.1, 0, 0], [-0.1, 0.1, 0], [-0.1, -0.1, 0], [0, 0, 0.1]], position: [0, -0.4, 0]}}
metrics: {{slip: {{kind: slip, reduce: max}}, spin: {{kind: residual_spin}}}}
)",
                                                 floor.starts_with("sphere"), floor),
                                     {"iterations=50"});  // With few iterations, any stack sways.
    ASSERT_TRUE(outcome.passed()) << floor << outcome.message();
    EXPECT_LT(outcome.figure("slip"), 0.5) << floor;
    EXPECT_LT(outcome.figure("spin"), 0.01) << floor;
  }
}

// a = g·sin θ / (1 + I/(m·r²))
TEST(Shapes, ACylinderRollsAsTheFormulaSays) {
  const Outcome outcome = run_text(R"(
duration: 1
gravity: [9.81 * sin(0.2), 0, -9.81 * cos(0.2)]
ground: true
bodies: [{cylinder: [0.1, 0.2], position: [0, 0, 0.1], rpy: [pi / 2, 0, 0], angular_damping: 0}]
metrics: {speed: {kind: residual_speed}})");
  EXPECT_NEAR(outcome.figure("speed"), kGravity * std::sin(0.2) / 1.5, 0.02);
}

TEST(Shapes, StayInTheirTrough) {
  const Outcome outcome = run_file("scenes/trough.yaml", {"solver=steel,soft_step", "worlds=8",
                                                          "jitter_xy=0.01", "jitter_yaw=0.5"});
  for (std::size_t run = 0; run < 2; ++run) {
    ASSERT_TRUE(outcome.passed(run)) << outcome.message(run);
    EXPECT_LT(outcome.results.runs[run].figures[0].max, -0.02);
    EXPECT_LT(outcome.figure("penetration_mm", run), 2);
  }
}

TEST(Shapes, AShotThroughAMeshIsNoticed) {
  const Outcome outcome = run_text(R"(
duration: 0.2
material: {gap: 0}
bodies:
  - {name: sheet, type: static, heightfield: {size: [1, 1], cells: [2, 2], height: 0}}
  - {sphere: 0.01, position: [0.1, 0.2, 1.1], velocity: [0, 0, -60]})");
  EXPECT_EQ(outcome.status(), Status::kDiverged);
  EXPECT_TRUE(has(outcome.message(), "sheet"));
}

TEST(Shapes, CollideOnlyIfContypeAndConaffinityShareABit) {
  const Outcome outcome = run_text(R"(
duration: 0.5
ground: {contype: 0, conaffinity: 6}
bodies: [{name: ball, sphere: 0.1, position: [0, 0, 0.1], conaffinity: 0}]
metrics: {sag: {kind: sag}})",
                                   {"bodies.ball.contype=1,2"});
  EXPECT_GT(outcome.figure("sag", 0), 1000);
  EXPECT_LT(outcome.figure("sag", 1), 1);
}

}  // namespace
}  // namespace steel_sweep
