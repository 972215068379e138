// Threads.
#pragma once

#include <cstddef>
#include <functional>

namespace steel_sweep {

constexpr int kMaxThreads = 4096;

// The cores that this process may use.
int available_threads();

// Calls task(index, thread) for each index below `count`, handing indices out in order to up to
// `threads` threads, the caller among them. After an exception no more tasks start, and the first
// one is rethrown here.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, std::size_t)>& task);

}  // namespace steel_sweep
