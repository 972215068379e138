// An emulated GPU's threads. Each runs alone until its next barrier, in a chosen order, so whatever
// two of them do to the same memory between barriers shows in the result.
#pragma once

#include "tests/cuda_emulator/cuda_runtime.h"

namespace emulator {

enum class Order { kForward, kReversed, kShuffled };

// A block is one warp, and each of its rows a team. Returns how often a team met at a barrier or a
// shuffle. Ends the process if its members do not meet at the same ones.
long long run_threads(const Kernel& kernel, Order order);

}  // namespace emulator
