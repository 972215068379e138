// Steps runs to their end and measures them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "lib/sim/engine.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Told what is going on and how much of it is done, from 0 to 1. It is called often and from any
// thread, and may throw Interrupted to end the work.
using Progress = std::function<void(std::string_view activity, double done)>;

struct RunContext {
  const Engine& engine;
  int threads = 1;
  Progress progress = [](std::string_view /*activity*/, double /*done*/) {};
};

struct Job {
  const Run* run = nullptr;
  int worlds = 1;
  bool record = false;  // The first of them.
  int first_world = 0;
  // Gives up once a world has failed for good. Of such a result, only the verdict is worth reading:
  // the rest depends on how its worlds were batched.
  bool stops_early = false;
};

// Told of each job as its last world ends, from any thread.
using Finished = std::function<void(const Job& job, const RunResult& result)>;

// One result for each job. None depends on the other jobs, the thread count or the lane width.
std::vector<RunResult> simulate(const std::vector<Job>& jobs, const RunContext& context,
                                std::string_view activity = "running",
                                const Finished& finished = {});

}  // namespace steel_sweep
