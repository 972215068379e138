// What the preparation of a mesh needs from the program round it. Like the limits of
// lib/base/caps.h, these hold for the whole process, since a scene is read from many places.
#pragma once

#include "lib/model/mesh/ladder.h"

namespace steel_sweep {

// Either may be empty. What they return is used for one mesh.
struct MeshServices {
  std::function<Progress(const std::string& activity)> start_progress;
  // The decomposer calls `waiting` often while it works.
  std::function<Decomposer(std::function<void()> waiting)> start_decomposer;
};

MeshServices mesh_services();
void set_mesh_services(MeshServices services);

}  // namespace steel_sweep
