// Convex hulls and triangle meshes, prepared for collision.
#pragma once

#include <cstdint>

#include "kernels/mesh_data.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/mesh/surface.h"

namespace steel_sweep {

// The rungs of the ladder of collision shapes, simplest first after kAuto. Each has its name in
// collide_as_names.
enum class CollideAs { kAuto, kHull, kParts, kDecompose, kTriangles, kSdf, kHydroelastic };
const Names& collide_as_names();
const std::string& name_of(CollideAs form);

constexpr int kDefaultSdfResolution = 64;

// All of a Mesh but its arrays.
struct MeshFigures {
  CollideAs form = CollideAs::kTriangles;  // Never kAuto or kHydroelastic.
  Vector centre;                           // m, the origin, in the coordinates of the given surface
  Vector half;            // m, the half extents of the smallest box about the origin that holds it
  double radius = 0;      // m
  SolidMass mass;         // Of the given surface, whatever it collides as.
  Vector inner_point;     // m, deep in its material, or on it if it is open
  double thickness = 0;   // m, from that point to the surface
  double deviation = 0;   // m, the farthest that it and the given surface are found to lie apart
  double shortfall = 0;   // m, the farthest that a given point lies outside a simplified hull
  double lost_share = 0;  // Of its walls, that are too thin for its SDF to show.
  bool is_sheet = false;  // The given surface encloses nothing, so `mass` is that of a sheet.
  std::size_t given_triangles = 0;
  std::size_t field_columns = 0;  // For a height field, the number of points in a row.
  int sdf_resolution = 0;
  std::uint64_t digest = 0;  // Of `words`.
};

// A hull is centred on its centre of volume, and any other mesh on that of its bounds. The
// triangles of a closed mesh wind outward, and its groups are its convex parts, if it has any.
struct Mesh : Surface, MeshFigures {
  std::vector<int> words;  // A kernels::MeshHeader, and the arrays that it lists.
  Surface source;          // What was decomposed, about the same centre.

  const kernels::MeshHeader& header() const {
    return *reinterpret_cast<const kernels::MeshHeader*>(words.data());
  }
};

constexpr int kMaxHullPoints = 256;

// Returns a mesh without triangles if the points enclose no volume.
Mesh hull_or_nothing(const std::vector<Vector>& points);

// These throw InputError at `place`.
Mesh make_hull(const Surface& given, const SourceLocation& place);
Mesh make_triangle_mesh(const Surface& given, bool is_static, const SourceLocation& place);
void check_triangle_count(double count, const SourceLocation& place);

// Each part must be a hull.
Mesh make_mesh_of_parts(const std::vector<Mesh>& parts);

}  // namespace steel_sweep
