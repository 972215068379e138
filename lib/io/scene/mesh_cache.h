// Keeps prepared meshes: in memory while a model uses them, and on disk if they were slow to make.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "lib/model/mesh/mesh.h"

namespace steel_sweep {

// Returns the mesh that is kept under `identity`, which must be a hash of all that decides it. If
// there is none, `make` makes it.
std::shared_ptr<const Mesh> cached_mesh(const std::string& identity,
                                        const std::function<Mesh()>& make);

}  // namespace steel_sweep
