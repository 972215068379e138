// --device auto
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lib/engine/engine.h"

namespace steel_sweep {
namespace {

// From the tables in docs/performance.md: a full GPU does the work of three to six CPU threads.
constexpr long long kLeastWorldsPerThread = 1024;
constexpr int kMostThreadsBeaten = 4;

}  // namespace

EngineChoice choose_engine(std::unique_ptr<Engine> cpu, const std::vector<Run>& runs, int threads) {
  const long long wanted = kLeastWorldsPerThread * threads;
  long long all_worlds = 0;
  for (const Run& run : runs) all_worlds += run.worlds;
  if (threads > kMostThreadsBeaten || all_worlds < wanted) return {std::move(cpu), ""};
  std::map<std::string, long long> worlds;
  const auto trial = std::ranges::find_if(runs, [&](const Run& run) {
    return is_native(run) && (worlds[cpu->batch_key(run)] += run.worlds) >= wanted;
  });
  if (trial == runs.end() || !has_gpu()) return {std::move(cpu), ""};
  try {
    std::unique_ptr<Engine> gpu = make_cuda_engine(*trial);
    std::string note =
        fmt::format("--device auto chose the {}, since {} or more worlds can step together",
                    gpu->device(), wanted);
    return {std::move(gpu), note};
  } catch (const RunError& error) {
    return {std::move(cpu),
            fmt::format("warning: --device auto fell back on the CPU: {}", error.what())};
  }
}

}  // namespace steel_sweep
