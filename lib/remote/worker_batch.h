// Worlds that step in a worker.
#pragma once

#include "lib/remote/protocol.h"

namespace steel_sweep {

// Returns the name by which the worker knows the family.
const char* family_name(Family family);

// The worlds must all have the same config. Nothing is sent until the batch is first advanced.
std::unique_ptr<Batch> make_worker_batch(Worker& worker, std::span<const WorldStart> worlds,
                                         const std::string& device, int threads);

}  // namespace steel_sweep
