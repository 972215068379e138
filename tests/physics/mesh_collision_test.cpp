// Meshes against solids and against each other, by brute force on seeded random pairs.
#include "lib/sim/contact_query.h"
#include "tests/support/random_shapes.h"

namespace steel_sweep {
namespace {

using namespace random_shapes;

constexpr int kMeshTrials = kIsSanitized ? 3 : 12;

// A star about the origin: an octahedron whose faces are each cut in four, with random radii.
std::string random_star(Dice& dice, bool is_open, const std::string& form = "triangles") {
  std::map<std::array<int, 3>, int> indices;
  Names points;
  Names triangles;
  const auto index = [&](std::array<int, 3> place) {
    const auto [entry, is_new] = indices.emplace(place, static_cast<int>(indices.size()));
    const Vector way = {1.0 * place[0], 1.0 * place[1], 1.0 * place[2]};
    if (is_new) points.push_back(Dice::text(way * (dice.between(0.07, 0.15) / length(way))));
    return entry->second;
  };
  for (int octant = is_open ? 1 : 0; octant < 8; ++octant) {
    const int x = octant % 2 * 2 - 1;
    const int y = octant / 2 % 2 * 2 - 1;
    const int z = octant / 4 * 2 - 1;
    const std::array c = {index({x, 0, 0}), index({0, y, 0}), index({0, 0, z}),
                          index({x, y, 0}), index({0, y, z}), index({x, 0, z})};
    for (const auto& [p, q, r] :
         std::array<Triangle, 4>{{{0, 3, 5}, {1, 4, 3}, {2, 5, 4}, {3, 4, 5}}})
      triangles.push_back(fmt::format("[{}, {}, {}]", at(c, p), at(c, q), at(c, r)));
  }
  return fmt::format("mesh: {{vertices: [{}], triangles: [{}], collide_as: {}}}",
                     join(points, ", "), join(triangles, ", "), form);
}

double point_to_segment(const Vector& point, const Vector& from, const Vector& to) {
  const Vector span = to - from;
  return length(from + span * std::clamp(dot(point - from, span) / dot(span, span), 0.0, 1.0) -
                point);
}

double point_to_triangle(const Vector& point, const std::array<Vector, 3>& t) {
  const Vector normal = cross(t[1] - t[0], t[2] - t[0]);
  double least = 1e9;
  bool is_over = true;
  for (std::size_t side = 0; side < 3; ++side) {
    const Vector& next = t.at((side + 1) % 3);
    least = std::min(least, point_to_segment(point, t.at(side), next));
    is_over = is_over && dot(cross(next - t.at(side), point - t.at(side)), normal) >= 0;
  }
  return is_over ? std::abs(dot(point - t[0], normal)) / length(normal) : least;
}

std::vector<std::array<Vector, 3>> triangles_of(const Placed& placed) {
  std::vector<std::array<Vector, 3>> triangles;
  const Mesh& mesh = *placed.shape->mesh;
  for (const Triangle& t : mesh.triangles)
    triangles.push_back({placed.pose * mesh.corner(t, 0), placed.pose * mesh.corner(t, 1),
                         placed.pose * mesh.corner(t, 2)});
  return triangles;
}

// Two triangles are nearest at a side of one of them. The distance along that side is convex, so a
// ternary search finds it.
double sides_to_triangles(const Placed& first, const Placed& second) {
  double least = 1e9;
  const std::vector<std::array<Vector, 3>> others = triangles_of(second);
  for (const auto& own : triangles_of(first)) {
    for (std::size_t pair = 0; pair < 3 * others.size(); ++pair) {
      Vector from = own.at(pair % 3);
      Vector to = own.at((pair + 1) % 3);
      const auto distance = [&](const Vector& p) { return point_to_triangle(p, others[pair / 3]); };
      for (int round = 0; round < 36 && distance(from) - length(to - from) < least; ++round) {
        const Vector third = (to - from) * (1.0 / 3);
        distance(from + third) < distance(to - third) ? to = to - third : from = from + third;
      }
      least = std::min(least, distance(from));
    }
  }
  return least;
}

double distance_of_meshes(const Placed& a, const Placed& b) {
  return std::min(sides_to_triangles(a, b), sides_to_triangles(b, a));
}

// Two bodies, of which the second is brought up to the first along a random line.
class Approaching {
 public:
  Approaching(Dice& dice, const std::string& first, const std::string& second, int trial)
      : scene_(fmt::format("bodies:\n- {{{}, rpy: {}}}\n- {{{}, rpy: {}}}", first, dice.turn(trial),
                           second, dice.turn(trial))),
        plan_(plan_of(scene_)),
        states_(start_states(model(), {}, 0)),
        way_(dice.vector(-1, 1)) {
    way_ = way_ * (1 / length(way_));
    move(way_ * 0.6);
  }

  const std::string& scene() const { return scene_; }
  Placed shape(std::size_t index) const {
    const ModelShape& own = model().shapes[index];
    return {&own, pose_in(model(), states_, own.body) * own.pose};
  }
  void move(const Vector& shift) { states_[1].centre = states_[1].centre + shift; }

  // Advances until the distance is under a millimetre, and returns it. It is negative for a miss.
  template <class Distance>
  double close_in(Distance distance) {
    for (int round = 0; round < 60; ++round) {
      const double gap = distance();
      if (gap < 1e-3) return gap;
      move(way_ * (5e-4 - gap));
    }
    return -1;
  }

  StartContact deepest() const {
    const std::vector<StartContact> contacts = make_contact_finder(model(), 0.1)(states_);
    return contacts.empty() ? StartContact{0, 0, 1e9, {}, {}}
                            : std::ranges::min(contacts, {}, &StartContact::separation);
  }

 private:
  const Model& model() const { return plan_.runs[0].model(); }

  std::string scene_;
  Plan plan_;
  States states_;
  Vector way_;
};

// Pressed in along the normal, the contact must stay, and be no deeper than the push.
void expect_gap_and_overlap(Approaching& pair, double gap, double tolerance) {
  const StartContact open = pair.deepest();
  ASSERT_NEAR(open.separation, gap, tolerance);
  pair.move(open.normal * -(gap + 3e-4));
  const StartContact pressed = pair.deepest();
  EXPECT_LT(pressed.separation, tolerance);
  EXPECT_GT(pressed.separation, -gap - 3e-4 - tolerance);
}

class MeshPairs : public testing::TestWithParam<std::string> {};

TEST_P(MeshPairs, AgreeWithBruteForce) {
  Dice dice(11);
  int met = 0;
  for (int trial = 0; trial < kMeshTrials; ++trial) {
    Approaching pair(dice, random_star(dice, trial % 2 == 1), dice.form(GetParam()), trial);
    SCOPED_TRACE(pair.scene());
    const double gap = pair.close_in([&] {
      return GetParam() == "hull" ? distance_of_meshes(pair.shape(0), pair.shape(1))
                                  : distance_to_triangles(dice, pair.shape(0), pair.shape(1));
    });
    if (gap < 0) continue;
    ++met;
    expect_gap_and_overlap(pair, gap, 5e-5);
  }
  EXPECT_GT(met, kMeshTrials / 2);
}

INSTANTIATE_TEST_SUITE_P(Meshes, MeshPairs, testing::ValuesIn(solid_kinds()),
                         [](const auto& kind) { return kind.param; });

void expect_meshes_agree(unsigned seed, int trials, bool is_open, const std::string& form) {
  Dice dice(seed);
  int met = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const std::string first = random_star(dice, is_open, form);
    Approaching pair(dice, first, random_star(dice, false), trial);
    SCOPED_TRACE(pair.scene());
    const double gap =
        pair.close_in([&] { return distance_of_meshes(pair.shape(0), pair.shape(1)); });
    if (gap < 0) continue;
    ++met;
    // A field is sampled along a ridge at every other cell.
    const auto cell = static_cast<double>(pair.shape(0).shape->mesh->header().grid.spacing);
    if (form != "sdf") expect_gap_and_overlap(pair, gap, 2e-5);
    if (form != "sdf") continue;
    pair.move(pair.shape(1).pose.position * (-cell / length(pair.shape(1).pose.position)));
    EXPECT_NEAR(pair.deepest().separation, gap - cell / 2, cell);
  }
  EXPECT_GT(met, trials / 2);
}

TEST(MeshOnMesh, ClosedOnesAgreeWithBruteForce) {
  expect_meshes_agree(1, 8 * kMeshTrials, false, "triangles");
}
TEST(MeshOnMesh, AnOpenOneAgreesWithBruteForce) {
  expect_meshes_agree(2, 4 * kMeshTrials, true, "triangles");
}
TEST(MeshOnMesh, PartsAgreeWithBruteForce) { expect_meshes_agree(3, kMeshTrials, false, "parts"); }
TEST(MeshOnMesh, AFieldAgreesWithBruteForceToACell) {
  expect_meshes_agree(4, kMeshTrials / 3, false, "sdf");
}

TEST(MeshOnGround, TheLowestPointIsFound) {
  Dice dice(5);
  for (int trial = 0; trial < 20; ++trial) {
    const Plan plan = plan_of(fmt::format("ground: true\nbodies: [{{{}, rpy: {}}}]",
                                          random_star(dice, trial % 2 == 1), dice.turn(trial)));
    const std::vector<StartContact> contacts = list_start_contacts(plan.runs[0].model());
    ASSERT_FALSE(contacts.empty());
    EXPECT_NEAR(std::ranges::min(contacts, {}, &StartContact::separation).separation,
                -placed(plan.runs[0].model(), 1).extent({0, 0, -1}), 2e-5);
  }
}

}  // namespace
}  // namespace steel_sweep
