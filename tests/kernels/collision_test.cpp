// Collision against brute force in double precision, on seeded random shapes.
#include <fmt/core.h>

#include <algorithm>

#include <set>

#include "kernels/collision/contacts.h"
#include "kernels/solvers/memory.h"
#include "lib/sim/packing.h"
#include "tests/support/random_shapes.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

namespace scalar = kernels::lanes1;

struct Box {
  Transform pose;
  Vector half;

  Vector corner(int bits) const {
    const auto side = [&](int bit) { return (bits & bit) != 0 ? 1.0 : -1.0; };
    return pose * Vector{side(1) * half.x, side(2) * half.y, side(4) * half.z};
  }
  Vector nearest(const Vector& point) const {
    const Vector p = to_local(pose, point);
    return pose * Vector{std::clamp(p.x, -half.x, half.x), std::clamp(p.y, -half.y, half.y),
                         std::clamp(p.z, -half.z, half.z)};
  }
  double signed_distance(const Vector& point) const {
    const Vector p = to_local(pose, point);
    const double inside =
        std::max({std::abs(p.x) - half.x, std::abs(p.y) - half.y, std::abs(p.z) - half.z});
    return inside <= 0 ? inside : length(point - nearest(point));
  }
  double reach_along(const Vector& direction) const {
    double reach = -1e30;
    for (int bits = 0; bits < 8; ++bits) reach = std::max(reach, dot(corner(bits), direction));
    return reach;
  }
};

scalar::Vec3 as_vec3(const Vector& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
double wide(float value) { return static_cast<double>(value); }
Vector wide(const scalar::Vec3& v) { return {wide(v.x), wide(v.y), wide(v.z)}; }
scalar::Pose as_vec3(const Transform& pose) {
  const Rotation& q = pose.rotation;
  return {
      as_vec3(pose.position),
      {{as_vec3(q * Vector{1, 0, 0}), as_vec3(q * Vector{0, 1, 0}), as_vec3(q * Vector{0, 0, 1})}}};
}

class RandomBoxes : public random_shapes::Dice {
 public:
  using Dice::Dice;

  Box box(double spread) {
    return {{vector(-spread, spread), from_roll_pitch_yaw(vector(-3, 3))}, vector(0.02, 0.12)};
  }

  // Returns a box resting on `below` with a slight tilt, which is the hard case and the common one.
  Box box_on(const Box& below) {
    const double tilt = std::pow(10, between(-7, -1.3));
    const double yaw = between(0, 1) < 0.5 ? between(-3, 3) : between(-tilt, tilt);
    const Vector half = between(0, 1) < 0.5 ? below.half : vector(0.02, 0.12);
    const double shift = std::pow(10, between(-6, -1));
    const Vector position = {between(-shift, shift), between(-shift, shift),
                             below.half.z + half.z + between(-0.002, 0.004)};
    return {{position, from_roll_pitch_yaw({between(-tilt, tilt), between(-tilt, tilt), yaw})},
            half};
  }
};

// The least distance from any edge of `a` to `b`, by ternary search, since it is convex on an edge.
double edge_distance(const Box& a, const Box& b) {
  double least = 1e30;
  for (int bits = 0; bits < 8; ++bits) {
    for (const int axis : {1, 2, 4}) {
      if ((bits & axis) != 0) continue;
      Vector low = a.corner(bits);
      Vector high = a.corner(bits | axis);
      for (int step = 0; step < 40; ++step) {
        const Vector third = (high - low) * (1.0 / 3);
        if (b.signed_distance(low + third) < b.signed_distance(high - third)) {
          high = high - third;
        } else {
          low = low + third;
        }
      }
      least = std::min(least, b.signed_distance(low));
    }
  }
  return least;
}

double gap_along(const Box& a, const Box& b, const Vector& direction) {
  return -b.reach_along(direction * -1) - a.reach_along(direction);
}

// Returns the distance if the boxes are apart, or else minus the penetration depth. The depth is
// searched over every face normal that their Minkowski difference can have.
double brute_separation(const Box& a, const Box& b) {
  std::vector<Vector> edges;
  for (const Box* box : {&a, &b}) {
    for (const int axis : {1, 2, 4}) edges.push_back(box->corner(axis) - box->corner(0));
  }
  double best = -1e30;
  for (const Vector& first : edges) {
    for (const Vector& second : edges) {
      const Vector normal = cross(first, second);
      if (length(normal) > 1e-13)
        best = std::max(best, gap_along(a, b, normal * (1 / length(normal))));
    }
  }
  return best <= 0 ? best : std::min(edge_distance(a, b), edge_distance(b, a));
}

scalar::Manifold collide(const Box& a, const Box& b, bool b_is_odd = false) {
  scalar::Manifold manifold;
  scalar::collide_boxes({as_vec3(a.half), as_vec3(b.half), as_vec3(b.pose)},
                        {false, b_is_odd ? -1.0F : 1.0F}, {true, 1.0F}, manifold);
  return manifold;
}

void check_deepest_point(const Box& a, const Box& b, double expected) {
  const scalar::BoxPair boxes = {as_vec3(a.half), as_vec3(b.half), as_vec3(b.pose)};
  const scalar::DeepestPoint deepest =
      scalar::find_deepest(boxes, scalar::best_separating_axis(boxes), true);
  // Within 0.1 mm of touching, Steel takes the separating axis for the normal.
  const bool grazing = expected > 0 && expected < 2e-4;
  EXPECT_NEAR(wide(deepest.witness.separation), expected, grazing ? 1e-4 : 2e-6);
  EXPECT_NEAR(a.signed_distance(wide(deepest.witness.a)), 0, 1e-6);
  EXPECT_NEAR(b.signed_distance(wide(deepest.witness.b)), 0, 1e-6);
  EXPECT_NEAR(gap_along(a, b, wide(deepest.normal)), expected, 1e-4);
}

void check_manifold(const Box& a, const Box& b, double expected) {
  const scalar::Manifold manifold = collide(a, b);
  ASSERT_GE(manifold.points.longest(), 1);
  EXPECT_NEAR(length(wide(manifold.normal)), 1, 1e-6);
  double least = 1e30;
  for (int i = 0; i < manifold.points.longest(); ++i) {
    const scalar::Witness& point = manifold.points[i];
    EXPECT_NEAR(dot(wide(manifold.normal), wide(point.b) - wide(point.a)), wide(point.separation),
                1e-6);
    EXPECT_NEAR(a.signed_distance(wide(point.a)), 0, 2e-4);
    EXPECT_NEAR(b.signed_distance(wide(point.b)), 0, 2e-4);
    least = std::min(least, wide(point.separation));
  }
  // Faces within 0.1° of each other may leave out the deepest point: 0.24 m at 0.1° is 0.4 mm.
  EXPECT_NEAR(least, expected, 4e-4);
}

TEST(BoxBox, MatchesBruteForceInRandomAndRestingPoses) {
  int overlapping = 0;
  for (unsigned seed = 0; seed < 1200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomBoxes random(seed);
    const Box a = {{}, random.vector(0.02, 0.12)};
    const Box b = seed % 2 == 0 ? random.box(0.2) : random.box_on(a);
    const double expected = brute_separation(a, b);
    overlapping += expected < 0 ? 1 : 0;
    check_deepest_point(a, b, expected);
    check_manifold(a, b, expected);
  }
  EXPECT_GT(overlapping, 200);
  EXPECT_LT(overlapping, 1000);
}

TEST(BoxBox, AlignedFacesGiveFourCornersInTheOrderOfTheShapesParity) {
  const Box a = {{}, {0.05, 0.05, 0.05}};
  const Box b = {{{0, 0, 0.099}, {}}, a.half};
  const scalar::Manifold even = collide(a, b, false);
  ASSERT_EQ(even.points.longest(), 4);
  EXPECT_TRUE(is_near(wide(even.points[0].a), {-0.05, -0.05, 0.05}, 1e-7));
  EXPECT_TRUE(is_near(wide(even.points[1].b), {0.05, -0.05, 0.049}, 1e-7));
  EXPECT_TRUE(is_near(wide(collide(a, b, true).points[0].a), {-0.05, 0.05, 0.05}, 1e-7));
}

TEST(BoxBox, TiltDecidesHowManyContacts) {
  const Box floor = {{}, {0.5, 0.5, 0.05}};
  const auto count = [&](double roll, double pitch) {
    const Rotation tilt = from_roll_pitch_yaw(Vector{roll, pitch, 0} * (portable::kPi / 180));
    return collide(floor, {{{0, 0, 0.15}, tilt}, {0.05, 0.05, 0.05}}).points.longest();
  };
  EXPECT_EQ(count(0.05, 0), 4);     // A face.
  EXPECT_EQ(count(0.15, 0.05), 5);  // A face, and the deepest point.
  EXPECT_EQ(count(10, 0), 2);       // An edge.
  EXPECT_EQ(count(10, 10), 1);      // A corner.
}

TEST(BoxBox, AVeryThinFaceKeepsAllFourContacts) {
  const Box plate = {{{0, 0, 0.15}, {}}, {0.001, 0.05, 0.05}};
  EXPECT_EQ(collide({{}, {0.3, 0.3, 0.1}}, plate).points.longest(), 4);
}

// The heights of the corners within reach: the down-most face's first, then the lowest of the rest.
std::vector<double> expected_corners(const Box& box, double reach) {
  const auto up = (inverse(box.pose.rotation) * Vector{0, 0, 1}).components();
  const auto* axis = std::ranges::max_element(up, {}, [](double part) { return std::abs(part); });
  std::vector<std::pair<bool, double>> corners;
  for (int bits = 0; bits < 8; ++bits) {
    const bool on_top = ((bits >> (axis - up.begin()) & 1) != 0) == (*axis > 0);
    if (box.corner(bits).z <= reach) corners.emplace_back(on_top, box.corner(bits).z);
  }
  std::ranges::sort(corners);
  std::vector<double> heights;
  for (const auto& [on_top, height] : corners) {
    if (heights.size() < 4) heights.push_back(height);
  }
  std::ranges::sort(heights);
  return heights;
}

TEST(PlaneBox, KeepsTheFaceThatLooksDown) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Box box = RandomBoxes(seed).box(0.2);
    const std::vector<double> expected = expected_corners(box, 0.125);
    scalar::Manifold manifold;
    scalar::collide_plane_box(as_vec3(box.pose), as_vec3(box.half), {true, 0.125F}, manifold);
    std::multiset<double> found;
    for (int i = 0; i < manifold.points.longest(); ++i)
      found.insert(wide(manifold.points[i].separation));
    ASSERT_TRUE(std::ranges::equal(found, expected,
                                   [](double a, double b) { return std::abs(a - b) < 1e-6; }));
  }
}

TEST(SphereBox, MatchesTheSignedDistanceInsideAndOut) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Box box = RandomBoxes(seed).box(0.1);
    scalar::Manifold manifold;
    scalar::collide_sphere_box(0.03F, as_vec3(box.pose), as_vec3(box.half), {true, 1.0F}, manifold);
    ASSERT_EQ(manifold.points.longest(), 1);
    const scalar::Witness& point = manifold.points[0];
    ASSERT_NEAR(wide(point.separation), box.signed_distance({}) - 0.03, 1e-6);
    ASSERT_NEAR(box.signed_distance(wide(point.b)), 0, 1e-6);
    ASSERT_GT(box.signed_distance(wide(point.b) - wide(manifold.normal) * 1e-3), 0.999e-3);
  }
}

// The least of a convex distance along a capsule's core, by ternary search.
template <class Distance>
double least_along_core(double half_length, Distance distance) {
  double low = -half_length;
  double high = half_length;
  for (int step = 0; step < 60; ++step) {
    const double third = (high - low) / 3;
    if (distance(Vector{0, 0, low + third}) < distance(Vector{0, 0, high - third})) {
      high -= third;
    } else {
      low += third;
    }
  }
  return distance(Vector{0, 0, low});
}

double deepest_of(scalar::Manifold& manifold) {
  double least = 1e30;
  for (int i = 0; i < manifold.points.longest(); ++i) {
    const scalar::Witness& point = manifold.points[i];
    EXPECT_LT(
        length(wide(point.b) - wide(point.a) - wide(manifold.normal) * wide(point.separation)),
        2e-5);  // Capsules within 1e-4 rad count as parallel.
    least = std::min(least, wide(point.separation));
  }
  return least;
}

// Every second box lies nearly parallel to the capsule, where there may be two contacts.
Box beside_capsule(unsigned seed) {
  RandomBoxes random(seed);
  Box box = random.box(0.25);
  const double tilt = std::pow(10, random.between(-7, -1));
  if (seed % 2 == 0) box.pose.rotation = from_roll_pitch_yaw({tilt, 0, random.between(-3, 3)});
  return box;
}

TEST(Capsules, MatchBruteForceAgainstCapsulesAndSpheres) {
  const scalar::Vec3 size = {0.03F, 0.1F, 0};
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Box core = {beside_capsule(seed).pose, {0, 0, 0.1}};
    const auto to_core = [&](const Vector& point) { return length(point - core.nearest(point)); };
    scalar::Manifold capsules;
    scalar::collide_capsules(size, as_vec3(core.pose), size, {true, 1.0F}, capsules);
    ASSERT_NEAR(deepest_of(capsules), least_along_core(0.1, to_core) - 0.06, 2e-5);
    scalar::Manifold sphere;
    scalar::collide_sphere_capsule(0.02F, as_vec3(core.pose), size, {true, 1.0F}, sphere);
    ASSERT_NEAR(deepest_of(sphere), to_core({}) - 0.05, 1e-6);
  }
}

TEST(Capsules, MatchBruteForceAgainstBoxes) {
  int lying = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Box box = beside_capsule(seed);
    const double apart =
        least_along_core(0.1, [&](const Vector& point) { return box.signed_distance(point); });
    scalar::Manifold manifold;
    scalar::collide_capsule_box({0.03F, 0.1F, 0}, as_vec3(box.pose), as_vec3(box.half),
                                {true, 1.0F}, manifold);
    // A core that is inside must go at least as far as its deepest point to get out.
    if (apart < 0) {
      ASSERT_LT(deepest_of(manifold), apart - 0.03 + 2e-3);
    } else {
      ASSERT_NEAR(deepest_of(manifold), apart - 0.03, 2e-4);
    }
    lying += manifold.points.longest() == 2 ? 1 : 0;
  }
  EXPECT_GT(lying, 50);
}

// Nodes visited by the broad phase, and the pairs that it finds.
std::pair<int, int> search_cost(const steel_sweep::Run& run) {
  const PackArgs pack(config_of(run));
  const kernels::Layout layout = scalar::plan_memory(pack.args(), 0);
  std::vector<std::byte> state(layout.state_bytes);
  std::vector<std::byte> scratch(layout.scratch_bytes);
  write_world({state.data(), &layout, 1, 0}, world_of(run), true);
  scalar::World world = scalar::open_world(pack.args(), layout, {state.data(), scratch.data()});
  scalar::place_bodies(world);
  scalar::place_shapes(world);
  scalar::build_tree(world);
  int visited = 0;
  for (int shape = 0; shape < world.shape_count; ++shape)
    visited += scalar::pair_with_tree(world, shape);
  return {visited, world.pair_count};
}

TEST(BroadPhase, WorkPerBodyBarelyGrowsWhateverTheArrangement) {
  const std::string lattice = R"(
scene:
  params: {x: 1, y: 1, z: 1}
  material: {gap: 0.01}
  bodies: [{repeat: {i: x, j: y, k: z}, position: [0.1 * i, 0.1 * j, 0.1 * k], sphere: 0.05}]
grid:
  params.x, params.y, params.z: [[10, 10, 10], [20, 20, 20], [1, 32, 32], [1, 96, 96], [1, 1, 1000], [1, 1, 8000]]
)";
  const Plan plan = plan_of(lattice);
  for (std::size_t small = 0; small < plan.runs.size(); small += 2) {
    const auto per_body = [&](const steel_sweep::Run& run) {
      return search_cost(run).first / static_cast<double>(run.model().bodies.size());
    };
    EXPECT_LT(per_body(plan.runs[small]), 100) << plan.runs[small].label;
    // A quadratic search would do eight times as much for each body.
    EXPECT_LT(per_body(plan.runs[small + 1]), 2 * per_body(plan.runs[small]))
        << plan.runs[small].label;
  }
  EXPECT_EQ(search_cost(plan.runs[4]).second, 999);
}

TEST(BroadPhase, FindsExactlyTheContactsOfAThousandRandomSpheres) {
  constexpr std::size_t kCount = 1000;
  RandomBoxes random(5);
  std::string scene = "material: {gap: 0.01}\nbodies:\n";
  std::vector<std::pair<Vector, double>> spheres;
  for (std::size_t i = 0; i < kCount; ++i) {
    const auto& [p, radius] =
        spheres.emplace_back(random.vector(-1, 1), i % 100 == 0 ? 0.4 : random.between(0.01, 0.08));
    scene += fmt::format("- {{position: [{}, {}, {}], sphere: {}}}\n", p.x, p.y, p.z, radius);
  }
  std::set<std::pair<std::size_t, std::size_t>> expected;
  for (std::size_t a = 0; a < kCount; ++a) {
    for (std::size_t b = a + 1; b < kCount; ++b) {
      if (length(spheres[a].first - spheres[b].first) - spheres[a].second - spheres[b].second <=
          0.02) {
        expected.emplace(a, b);
      }
    }
  }
  std::set<std::pair<std::size_t, std::size_t>> found;
  for (const Touch& touch : frame_after(scene, 0).touches)
    found.emplace(touch.shape_a, touch.shape_b);
  EXPECT_GT(expected.size(), 500U);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace steel_sweep
