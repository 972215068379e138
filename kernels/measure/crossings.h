// Where a straight line meets the surface of a shape of any kind, in the shape's own frame.
#pragma once

#include <optional>

#include "kernels/precise/solid.h"

namespace steel_sweep::measure {

struct Crossing {
  Vector point;
  Vector normal;  // Unit. Points out of a solid, or for a mesh the way the line travels.
};

SHARED Vector between(const Vector& from, const Vector& to, double share) {
  return from + (to - from) * share;
}

SHARED bool misses_ball(double radius, const Vector& from, const Vector& to) {
  const Vector path = to - from;
  const double ahead = -dot(from, path);
  const Vector nearest =
      ahead <= 0 ? from : between(from, to, std::min(ahead / dot(path, path), 1.0));
  return dot(nearest, nearest) > radius * radius;
}

// Depth is concave in a convex solid, so a ternary search finds its peak.
SHARED_APART Vector deepest_point(const Solid& solid, Vector from, Vector to) {
  for (int round = 0; round < 40; ++round) {
    const Vector first = between(from, to, 1.0 / 3);
    const Vector second = between(from, to, 2.0 / 3);
    if (depth_in(solid, first) < depth_in(solid, second)) {
      from = first;
    } else {
      to = second;
    }
  }
  return between(from, to, 0.5);
}

// Returns the normal of the surface that is nearest to a point inside the solid.
SHARED Vector outward_normal(const Solid& solid, const Vector& point) {
  constexpr double kNudge = 1e-8;  // m
  const auto slope = [&](const Vector& nudge) {
    return depth_in(solid, point - nudge) - depth_in(solid, point + nudge);
  };
  const Vector normal = {slope({kNudge, 0, 0}), slope({0, kNudge, 0}), slope({0, 0, kNudge})};
  return length(normal) > 0 ? normal * (1 / length(normal)) : normal;
}

// Bisects for the point between `outside` and `inside` whose depth is `level`.
SHARED_APART Crossing crossing_between(const Solid& solid, double level, Vector outside,
                                       Vector inside) {
  for (int halving = 0; halving < 24; ++halving) {
    const Vector middle = between(outside, inside, 0.5);
    (depth_in(solid, middle) > level ? inside : outside) = middle;
  }
  return {inside, outward_normal(solid, inside)};
}

// Whether the line from → from + path passes through the node's box, by the slab method.
SHARED bool meets_node(const kernels::MeshNode& node, const Vector& from, const Vector& path) {
  const std::array<double, 3> low = (widened(node.low) - from).components();
  const std::array<double, 3> high = (widened(node.high) - from).components();
  const std::array<double, 3> along = path.components();
  double enter = 0;
  double leave = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (low[axis] > std::max(along[axis], 0.0) || high[axis] < std::min(along[axis], 0.0))
      return false;
    if (along[axis] == 0) continue;
    enter = std::max(enter, (along[axis] > 0 ? low : high)[axis] / along[axis]);
    leave = std::min(leave, (along[axis] > 0 ? high : low)[axis] / along[axis]);
  }
  return enter <= leave + 1e-9;
}

// The first triangle that the line from → to passes through.
SHARED_APART std::optional<Crossing> first_piercing(const kernels::MeshHeader& mesh,
                                                    const Vector& from, const Vector& to) {
  const Vector path = to - from;
  double first = kInfinity;  // A fraction of the path.
  Vector normal;
  const auto test = [&](const kernels::MeshTriangle& triangle) {
    const auto corner = [&](int which) {
      return widened(records_of(mesh, mesh.points)[triangle.corners[which]]) - from;
    };
    const Vector a = corner(0);
    const Vector b = corner(1);
    const Vector c = corner(2);
    const Vector area = cross(b - a, c - a);
    const double before = dot(area, a);
    const double along = dot(area, path);
    if ((before > 0) == (before > along) || before / along >= first) return;
    const auto side = [&](const Vector& start, const Vector& end) {
      return dot(cross(start, end), path) * along >= 0;
    };
    if (!side(a, b) || !side(b, c) || !side(c, a)) return;
    first = before / along;
    normal = area * ((along > 0 ? 1 : -1) / length(area));
  };
  for (int index = 0; index < mesh.triangles.nodes.count;) {
    const kernels::MeshNode& node = records_of(mesh, mesh.triangles.nodes)[index];
    const bool meets = meets_node(node, from, path);
    for (int item = 0; item < node.count && meets; ++item)
      test(records_of(mesh, mesh.triangles.items)[node.first + item]);
    index = meets ? index + 1 : node.next;
  }
  if (first > 1) return std::nullopt;
  return Crossing{between(from, to, first), normal};
}

}  // namespace steel_sweep::measure
