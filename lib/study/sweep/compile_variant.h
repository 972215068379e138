// Compiles the scene of one of a sweep's variants.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// The scene's, the sweep's and the variant's `metrics`. Each may be null.
std::vector<const Node*> metric_blocks(const Sweep& sweep, const Layer& variant);

// Throws InputError.
CompiledScene compile_variant(const Sweep& sweep, const Layer& variant,
                              const Assignments& overrides, double angular_damping);

}  // namespace steel_sweep
