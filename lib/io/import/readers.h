// The URDF and MJCF readers. Each reader gives a map with some of a scene's keys: `gravity`,
// `ground`, `bodies`, `loops`, `notes` and `dropped`. Every node's place is in the model's own
// file.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

Node read_urdf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const ImportOptions& options);
Node read_mjcf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const Importer& importer);

// Returns the file that a mesh reference names. The reference is a path, or a package:// or file://
// address. Throws InputError.
std::filesystem::path find_mesh(const std::string& reference, const std::filesystem::path& folder,
                                const Names& search_roots, const SourceLocation& place);

// Writes the pose into `map` as a position and roll-pitch-yaw, leaving out either if it is zero.
void put_pose(Node& map, const Transform& pose, const std::string& position_key = "position",
              const std::string& rpy_key = "rpy");

// Repairs an inertia as Newton's ModelBuilder does, by adding one amount to every principal moment.
// The amount brings the least moment up to a millionth of the largest and to 1e-10 kg·m², and the
// sum of the two smaller up to the largest; each of the two corrections adds 1e-6 kg·m² more.
// Returns nothing if no repair is needed.
std::optional<Tensor> repaired_as_in_newton(const Tensor& inertia);

// Repairs an inertia for --repair, with less change: each principal moment is raised to at least a
// millionth of the largest, and the two smaller are then raised equally until they add up to the
// largest. Returns nothing if no repair is needed, or if all the moments are zero.
std::optional<Tensor> repaired_inertia(const Tensor& inertia);

}  // namespace steel_sweep
