// Reads a run back from a results folder.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// `results` is a results folder or its results.json. `wanted` is a run's id, the start of one, or
// its label; it may be empty if there is only one run. Throws InputError.
Run load_run(const std::filesystem::path& results, const std::string& wanted,
             const Catalog& catalog);

}  // namespace steel_sweep
