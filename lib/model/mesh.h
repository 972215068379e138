// Convex hulls and triangle meshes.
#pragma once

#include <filesystem>
#include <vector>

#include "kernels/precise/geometry.h"
#include "lib/base/error.h"

namespace steel_sweep {

// A surface as the user gave it. Points may repeat.
struct Surface {
  std::vector<Vector> points;
  std::vector<Triangle> triangles;
};

// A surface prepared for collision. A hull is centred on its centre of volume, and a mesh on that
// of its bounds.
struct Mesh : Surface {
  Vector centre;           // m, that centre in the coordinates of the given surface
  Vector half;             // m, the half extents of the smallest box about the origin that holds it
  double radius = 0;       // m
  std::vector<int> words;  // A kernels::MeshHeader, and the records that it counts.

  std::size_t field_columns = 0;  // For a height field, the number of points in a row.

  // The rest is for hulls, whose triangles wind outward.
  double volume = 0;        // m³
  Tensor mean_squares{};    // m², the mean of r·rᵀ over it
  double thickness = 0;     // m, from the centre to the nearest face
  double given_volume = 0;  // m³, that the given triangles enclose; 0 if they are open or absent
  double shortfall = 0;     // m, the farthest that a given point lies outside a simplified hull
};

constexpr int kMaxHullPoints = 256;

// All three throw InputError at `place`.
Mesh make_hull(const Surface& given, const SourceLocation& place);
Mesh make_triangle_mesh(const Surface& given, const SourceLocation& place);

// Reads OBJ, STL or DAE, in the file's own axes, and with a DAE's unit applied.
Surface read_surface(const std::filesystem::path& file, const std::string& bytes,
                     const SourceLocation& place);

// Helpers of make_hull and make_triangle_mesh.
Surface welded(const Surface& given);
void check_triangle_count(double count, const SourceLocation& place);
void centre_on(Mesh& mesh, const Vector& centre);

}  // namespace steel_sweep
