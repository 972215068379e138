// Convex decomposition by CoACD, which runs in a worker.
#pragma once

#include <string>

#include "lib/model/mesh/surface.h"

namespace steel_sweep {

class Worker;

// Returns the points of each part. `python` is the worker's interpreter. Throws RunError.
std::vector<std::vector<Vector>> decompose_with_worker(const Surface& surface, Worker& worker,
                                                       const std::string& python);

}  // namespace steel_sweep
