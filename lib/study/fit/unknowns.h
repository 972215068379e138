// The `fit` block: which numbers to find, and between which bounds.
#pragma once

#include "lib/study/fit/task.h"

namespace steel_sweep {

// `run` has the scene's own values. Throws InputError.
std::vector<Unknown> read_unknowns(const Node& block, const Run& run);

}  // namespace steel_sweep
