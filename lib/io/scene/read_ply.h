// PLY meshes. Assimp's reader hangs or aborts on a file that is cut short.
#pragma once

#include <functional>

#include "lib/base/error.h"
#include "lib/model/mesh/surface.h"

namespace steel_sweep {

using MeshRefusal = std::function<InputError(const std::string& cause)>;

// Reads the text form and both binary ones.
Surface read_ply(const std::string& bytes, const SourceLocation& place, const MeshRefusal& refusal);

}  // namespace steel_sweep
