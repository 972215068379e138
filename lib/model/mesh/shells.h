// How a surface's triangles join: its edges, its closed shells and its pieces.
#pragma once

#include "lib/model/mesh/surface.h"

namespace steel_sweep {

// Side 3·t + k of a surface starts at corner k of triangle t. Returns for each side the one other
// side that has the same ends, or kNoSide.
constexpr int kNoSide = -1;
std::vector<int> opposite_sides(const Surface& surface);

// Winds a welded surface's closed shells outward, and puts their triangles first. Returns how many
// those are. Cracks and pinholes leave a shell closed.
std::size_t orient_outward(Surface& surface);

// Returns the connected pieces, welded. Closed groups stay apart even where they share points.
// Returns nothing if there are over `most`.
std::vector<Surface> pieces_of(const Surface& given, std::size_t most);

}  // namespace steel_sweep
