// Keeps a folder's finished results from being lost to the sweep that is about to use it.
#pragma once

#include "lib/io/files/output_folder.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Copies the results to `previous/`, which always has the last results of a whole sweep. Any other
// results that would be lost (of another sweep, shard or --only) go to a subfolder of their own.
// Returns a note if the folder's results came from another sweep or shard. Throws RunError.
std::optional<std::string> keep_previous_results(const OutputFolder& folder, const Plan& outline,
                                                 const Shard& shard);

}  // namespace steel_sweep
