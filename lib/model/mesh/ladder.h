// Makes a surface into the collision shape that `collide_as` asks for.
#pragma once

#include "lib/model/mesh/distances.h"

namespace steel_sweep {

// Returns the points of each convex part of one connected surface.
using Decomposer = std::function<std::vector<std::vector<Vector>>(const Surface&)>;

struct MeshRequest {
  CollideAs form = CollideAs::kAuto;
  int sdf_resolution = kDefaultSdfResolution;
  bool is_static = false;      // It may then be a room, so kAuto keeps its triangles.
  bool is_solid_hull = false;  // It is a `hull`, and so has its hull's mass too.
  SourceLocation place = {};
  Progress progress = [](double /*done*/) {};
  Decomposer decompose = {};
};

constexpr std::size_t kMaxParts = 1024;

// Throws InputError at the request's place.
Mesh prepare_mesh(const Surface& given, const MeshRequest& request);

}  // namespace steel_sweep
