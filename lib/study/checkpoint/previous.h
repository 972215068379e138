// Keeps a folder's finished results from being lost to the sweep that is about to use it.
#pragma once

#include "lib/io/files/output_folder.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Copies them to `previous/`. That always has the last results of a whole sweep; any others that
// would be lost, of another sweep, shard or --only, go to a folder of their own inside it. Returns
// a note if the folder's results are not those of this sweep and shard, or else nothing. Throws
// RunError.
std::optional<std::string> keep_previous_results(const OutputFolder& folder, const Plan& outline,
                                                 const Shard& shard);

}  // namespace steel_sweep
