// A scene's `controller`.
#pragma once

#include "lib/io/scene/read_scene.h"

namespace steel_sweep {

const Names& controller_keys();

// Reads a block whose file resolve_files has found, or null, with the settings of the form
// `controller.args.KEY`. Throws InputError.
std::optional<ControllerSpec> read_controller(const Node* block, const Assignments& assignments);

}  // namespace steel_sweep
