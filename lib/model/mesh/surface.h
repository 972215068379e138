// Triangle surfaces as they come from files: their points, and their mass.
#pragma once

#include <vector>

#include "kernels/precise/geometry.h"
#include "kernels/precise/list.h"

namespace steel_sweep {

// A surface as the user gave it. Points may repeat.
struct Surface {
  std::vector<Vector> points;
  std::vector<Triangle> triangles;
  // The number of triangles up to the end of each object or part. Empty if there is only one.
  std::vector<std::size_t> group_ends = {};

  const Vector& corner(const Triangle& triangle, std::size_t which) const {
    return at(points, triangle[which % 3]);
  }
  Vector centre_of(const Triangle& t) const {
    return (corner(t, 0) + corner(t, 1) + corner(t, 2)) * (1.0 / 3);
  }
  // Returns the triangle's normal, scaled to twice its area.
  Vector area_of(const Triangle& t) const {
    return cross(corner(t, 1) - corner(t, 0), corner(t, 2) - corner(t, 0));
  }
  // Returns the signed volume of the tetrahedron between a triangle and a point.
  double volume_under(const Triangle& t, const Vector& apex) const {
    return dot(area_of(t), corner(t, 0) - apex) / 6;
  }
};

struct Box {
  Vector low = {1e300, 1e300, 1e300}, high = {-1e300, -1e300, -1e300};

  void hold(const Vector& point);
  Vector centre() const { return (low + high) * 0.5; }
};
Box box_of(const std::vector<Vector>& points);

struct SolidMass {
  double volume = 0;      // m³
  Vector centre;          // m
  Tensor mean_squares{};  // m², the mean of r·rᵀ about the centre
};

// Joins equal points, and drops the groups and the triangles that have no area.
Surface welded(const Surface& given);

// Appends the surface as one more group.
void append_group(Surface& whole, const Surface& group);

// Drops the triangles that repeat another, and one side of a surface that has every triangle wound
// both ways. If few points are shared, it also joins those that rounding has set apart.
void tidy(Surface& surface);

double total_area(const Surface& surface);

// The first `closed` triangles must be closed shells that are wound outward. The rest are a sheet
// of 1 mm.
SolidMass mass_of(const Surface& surface, std::size_t closed);

}  // namespace steel_sweep
