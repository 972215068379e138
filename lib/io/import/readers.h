// The readers of model files. Each gives a map with some of a scene's keys, and with `inputs`, the
// other files that it read. Every node's place is in the model's own file.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

Node read_urdf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const ImportOptions& options);
// Takes the scene that the worker made of a file. Throws InputError if the engine refused the file.
Node read_engine_scene(std::string_view json, const std::shared_ptr<const Source>& source,
                       const ImportOptions& options);

// Chooses the reader and Newton's loader for a file. Throws InputError for a format that has none.
// Returns the file's text, which is empty for USD.
std::shared_ptr<const Source> identify_format(const std::string& bytes, LoadRequest& request);

// Returns the file that a mesh reference names. The reference is a path, or a package:// or file://
// address. Throws InputError.
std::filesystem::path find_mesh(const std::string& reference, const std::filesystem::path& folder,
                                const ImportOptions& options, const SourceLocation& place);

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
