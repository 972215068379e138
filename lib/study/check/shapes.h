// What each mesh of a scene collides as, and how far that is from the mesh.
#pragma once

#include "lib/io/scene/scene.h"

namespace steel_sweep {

struct MeshUse {
  std::string body;
  const Mesh* mesh;
};

// Lists each body's colliding meshes and hulls of meshes. Copies by `repeat` are listed once.
std::vector<MeshUse> mesh_uses(const Scene& scene);

// Returns the form with its size, as in "hull of 32 points".
std::string describe_form(const Mesh& mesh);

}  // namespace steel_sweep
