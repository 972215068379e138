// Reads mesh files.
#pragma once

#include <filesystem>

#include "lib/model/mesh/mesh.h"

namespace steel_sweep {

// Reads OBJ, STL, DAE, PLY or GLB, in the file's own axes, and with a DAE's unit applied. Each
// object of an OBJ is a group. Throws InputError at `place`.
Surface read_surface(const std::filesystem::path& file, const std::string& bytes,
                     const SourceLocation& place);

}  // namespace steel_sweep
