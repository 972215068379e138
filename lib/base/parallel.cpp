#include "lib/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <utility>
#include <vector>

namespace steel_sweep {

int available_threads() { return tbb::info::default_concurrency(); }

// TBB would hand out ranges. Callers put their longest tasks first, so each thread instead takes
// the next index from one counter.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t, std::size_t)>& task) {
  const std::size_t wanted = std::min(count, static_cast<std::size_t>(threads));
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t thread) {
    try {
      for (std::size_t index = next++; index < count; index = next++) task(index, thread);
    } catch (...) {
      next = count;
      throw;
    }
  };
  if (wanted <= 1) return work(0);
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see how an uninstrumented TBB orders its tasks.
  std::vector<std::future<void>> others;
  for (std::size_t thread = 0; thread < wanted; ++thread)
    others.push_back(std::async(std::launch::async, work, thread));
  for (std::future<void>& other : others) other.get();
#else
  // Threads that wait on workers need no core, so more may be asked for than there are cores.
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, kMaxThreads);
  // Workers are slow to join a new arena, so the last one is kept. A nested call makes its own.
  thread_local std::unique_ptr<tbb::task_arena> kept;
  std::unique_ptr<tbb::task_arena> arena = std::move(kept);
  if (!arena || std::cmp_not_equal(arena->max_concurrency(), wanted))
    arena = std::make_unique<tbb::task_arena>(static_cast<int>(wanted));
  arena->execute(
      [&] { tbb::parallel_for(std::size_t{0}, wanted, work, tbb::simple_partitioner()); });
  kept = std::move(arena);
#endif
}

}  // namespace steel_sweep
