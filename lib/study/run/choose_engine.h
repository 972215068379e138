// Chooses the engine for --device cuda and --device auto.
#pragma once

#include "lib/sim/engine.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

// Throws RunError, saying why, if there is no usable GPU, or if it does not give the CPU's bits on
// a short trial of these runs. `team_size` is as for make_untried_cuda_engine.
std::unique_ptr<Engine> make_cuda_engine(std::span<const Run> runs, int team_size = 0);

struct EngineChoice {
  std::unique_ptr<Engine> engine;
  std::string note;  // The reason for the choice; empty if the CPU was the plain choice.
};

// Returns a GPU engine if enough worlds can step together, and it passes its trial and is faster.
// Otherwise it returns `cpu`.
EngineChoice choose_engine(std::unique_ptr<Engine> cpu, const std::vector<Run>& runs, int threads);

}  // namespace steel_sweep
