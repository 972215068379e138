// A scene's `trajectory`: its joints' and actuators' commands, from a CSV file.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/scene.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

const Names& trajectory_keys();

// Both functions take a block whose file resolve_files has found, and throw InputError.

// Returns the time in the run of the file's last row, in seconds.
double trajectory_end(const Node& block);
// Replaces the signals that the file has columns for, and refuses a setting that reaches only
// those.
void apply_trajectory(const Node& block, const Assignments& assignments, Scene& scene);

}  // namespace steel_sweep
