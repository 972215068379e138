// Simulates windows of the logs under many values side by side, and samples them as the logs do.
#pragma once

#include "lib/study/fit/windows.h"

namespace steel_sweep {

struct Rollout {
  std::size_t candidate = 0;
  const Window* window = nullptr;
  std::vector<double> state;  // In place of Window::state.
  // The result, by row of the window and then by channel. It is NaN once the world has blown up.
  std::vector<double> predicted = {};
};

// Each candidate is a list of settings, as KEY=VALUE.
void roll_out(const FitTask& task, const std::vector<Names>& candidates,
              std::span<Rollout> rollouts, const Catalog& catalog, const RunContext& context);

}  // namespace steel_sweep
