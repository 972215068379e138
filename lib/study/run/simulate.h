// Steps runs to their end and measures them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include <atomic>
#include "lib/sim/engine.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// A callback that receives the current activity and the fraction done, from 0 to 1. It is called
// often and from any thread, and may throw Interrupted to end the work.
using Progress = std::function<void(std::string_view activity, double done)>;

struct RunContext {
  const Engine& engine;
  int threads = 1;
  Progress progress = [](std::string_view /*activity*/, double /*done*/) {};
  // If set, this sums the time that controllers take, over all threads.
  std::atomic<double>* controller_seconds = nullptr;
};

struct Job {
  const Run* run = nullptr;
  int worlds = 1;
  bool record = false;  // Whether to record the job's first world.
  int first_world = 0;
  // Gives up once a world has failed for good. Of such a result, only the verdict is worth reading:
  // the rest depends on how its worlds were batched.
  bool stops_early = false;
};

// A callback for each job, called as its last world ends, from any thread.
using Finished = std::function<void(const Job& job, const RunResult& result)>;

// Returns one result for each job. No result depends on the other jobs, the thread count or the
// lane width.
std::vector<RunResult> simulate(const std::vector<Job>& jobs, const RunContext& context,
                                std::string_view activity = "running",
                                const Finished& finished = {});

}  // namespace steel_sweep
