// Seeded random shapes, and their distances by brute force.
#pragma once

#include <fmt/core.h>

#include <random>

#include "lib/model/kinematics.h"
#include "lib/model/solids.h"
#include "tests/support/support.h"

namespace steel_sweep::random_shapes {

inline const Names& solid_kinds() {
  static const Names kinds = {"sphere", "box", "capsule", "cylinder", "cone", "ellipsoid", "hull"};
  return kinds;
}

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  Vector vector(double low, double high) {
    return {between(low, high), between(low, high), between(low, high)};
  }
  static std::string text(const Vector& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

  std::string form(const std::string& kind) {
    const Vector size = vector(0.04, 0.2);
    if (kind == "sphere") return fmt::format("sphere: {}", size.x);
    if (kind == "box" || kind == "ellipsoid") return kind + ": " + text(size);
    if (kind != "hull") return fmt::format("{}: [{}, {}]", kind, size.x, size.y);
    Names points(14);
    for (std::string& point : points) point = text(vector(-0.15, 0.15));
    return "hull: [" + join(points, ", ") + "]";
  }

  // Every third rotation is axis-aligned, so that faces and edges are parallel.
  std::string turn(int trial) {
    const Vector angles = vector(-3.2, 3.2);
    const auto square = [](double angle) { return std::round(angle / 1.6) * portable::kPi / 2; };
    return text(trial % 3 != 0 ? angles
                               : Vector{square(angles.x), square(angles.y), square(angles.z)});
  }

 private:
  std::mt19937 random_;
};

struct Placed {
  const ModelShape* shape;
  Transform pose;

  double extent(const Vector& direction) const {
    return dot(direction, pose.position) + extent_along(*shape, inverse(pose.rotation) * direction);
  }
};

inline Placed placed(const Model& model, std::size_t index) {
  const ModelShape& shape = model.shapes[index];
  return {&shape, pose_in(model, start_states(model, {}, 0), shape.body) * shape.pose};
}

// The signed distance of two convex sets is their widest gap along any direction.
template <class Gap>
double widest(Dice& dice, const Gap& gap) {
  std::vector<std::pair<double, Vector>> tries;
  const auto unit = [](const Vector& v) { return v * (1 / length(v)); };
  for (int count = 0; count < 300; ++count) {
    const Vector direction = unit(dice.vector(-1, 1));
    tries.emplace_back(-gap(direction), direction);
  }
  std::ranges::sort(tries, {}, &std::pair<double, Vector>::first);
  double best = -1e9;
  for (std::size_t start = 0; start < 6; ++start) {
    auto [least, direction] = tries[start];
    for (int count = 0; count < 600; ++count) {
      const Vector next = unit(direction + dice.vector(-1, 1) * (0.3 * std::pow(0.985, count)));
      if (const double own = -gap(next); own < least)
        std::tie(least, direction) = std::pair(own, next);
    }
    best = std::max(best, -least);
  }
  return best;
}

// The distance from a convex solid to the nearest of a mesh's triangles.
inline double distance_to_triangles(Dice& dice, const Placed& mesh, const Placed& solid) {
  double least = 1e9;
  for (const Triangle& triangle : mesh.shape->mesh->triangles) {
    const auto corner = [&](std::size_t which) {
      return mesh.pose * mesh.shape->mesh->corner(triangle, which);
    };
    const std::array corners = {corner(0), corner(1), corner(2)};
    least = std::min(least, widest(dice, [&](const Vector& direction) {
                       return -std::max({dot(direction, corners[0]), dot(direction, corners[1]),
                                         dot(direction, corners[2])}) -
                              solid.extent(direction * -1);
                     }));
  }
  return least;
}

}  // namespace steel_sweep::random_shapes
