// An emulated GPU's threads. Each runs alone until its next barrier, in a chosen order, so whatever
// two of them do to the same memory between barriers shows in the result.
#pragma once

#include "tests/cuda_emulator/cuda_runtime.h"

namespace emulator {

enum class Order { kForward, kReversed, kShuffled };

// A block is one warp, and each of its rows a team. Returns how many barriers and shuffles the
// teams passed. Ends the process if a team's threads do not reach the same ones.
long long run_threads(const Kernel& kernel, Order order);

}  // namespace emulator
