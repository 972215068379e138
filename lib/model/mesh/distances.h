// What is found by measuring distances to a mesh: its thickness, its signed distance field, and how
// far a simpler shape lies from it.
#pragma once

#include <functional>

#include "lib/model/mesh/mesh.h"

namespace steel_sweep {

// Is told the share of the work that is done, from any thread. It may throw.
using Progress = std::function<void(double done)>;

// Returns the distance to a mesh's triangles, which is negative inside a closed one.
double signed_distance(const Mesh& mesh, const Vector& point);

// Finds points halfway through the mesh's walls, and sets its `inner_point` and `thickness`.
void add_wall_points(Mesh& mesh);

// Gives a closed mesh a field with that many samples along its longest side, and sets its
// `deviation` and `lost_share`.
void add_distance_field(Mesh& mesh, int resolution, const Progress& progress);

// Returns how far the surface's triangles lie inside a hull. The search ends once that is over
// `enough`. The surface is in the coordinates that the hull was made from.
double depth_within(const Mesh& hull, const Surface& surface, double enough);

// Returns how far the hulls stand out from the mesh, or the mesh from them, from samples of both.
double deviation_of(const std::vector<Mesh>& hulls, const Mesh& mesh, double enough);

}  // namespace steel_sweep
