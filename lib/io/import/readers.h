// The two formats. Each reader gives a map with some of a scene's keys: `gravity`, `ground`,
// `bodies`, `loops`, `notes` and `dropped`. Every node's place is in the model's own file.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

Node read_urdf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const ImportOptions& options);
Node read_mjcf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const Importer& importer);

// The file that a model's reference names: a path, or a package:// or file:// address. Throws
// InputError.
std::filesystem::path find_mesh(const std::string& reference, const std::filesystem::path& folder,
                                const Names& search_roots, const SourceLocation& place);

// Adds the two keys where they are not zero.
void put_pose(Node& map, const Transform& pose, const std::string& position_key = "position",
              const std::string& rpy_key = "rpy");

// What Newton's ModelBuilder does: it adds the same to every principal moment, enough to bring the
// least to a millionth of the largest and to 1e-10 kg·m², and the two smaller to the largest; and
// each time 1e-6 kg·m² more. Empty if they need no repair.
std::optional<Tensor> repaired_as_in_newton(const Tensor& inertia);

// For --repair, which changes less: each principal moment is raised to at least a millionth of the
// largest, and the two smaller are then raised alike until they add up to it. Empty if they need no
// repair, or are all zero.
std::optional<Tensor> repaired_inertia(const Tensor& inertia);

}  // namespace steel_sweep
