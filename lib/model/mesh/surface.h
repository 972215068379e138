// Triangle surfaces as they come from files: how their triangles join, and what they enclose.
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

// Side 3·t + k of a surface starts at corner k of triangle t. Returns for each side the one other
// side that has the same ends, or kNoSide.
constexpr int kNoSide = -1;
std::vector<int> opposite_sides(const Surface& surface);

// Winds a welded surface outward. Returns whether it is closed, but for cracks and pinholes.
bool orient_outward(Surface& surface);

// Returns the connected pieces, welded. Closed groups stay apart even where they share points.
// Returns nothing if there are over `most`.
std::vector<Surface> pieces_of(const Surface& given, std::size_t most);

double total_area(const Surface& surface);

// The surface must be closed and wound outward.
SolidMass enclosed_mass(const Surface& surface);
// The mass of the surface as a sheet of that thickness.
SolidMass sheet_mass(const Surface& surface, double thickness);

}  // namespace steel_sweep
