// Cuts logs into stretches, each of which is simulated from a state of its own.
//
// A long rollout of an arm without drives, or with dry friction, depends too sharply on the values
// for an optimiser to follow. A window's state is found along with the values, so that noise at its
// start biases nothing. This is multiple shooting.
#pragma once

#include "lib/study/fit/task.h"

namespace steel_sweep {

struct Window {
  std::size_t log = 0;
  std::size_t first_row = 0, rows = 0;
  double start = 0;                     // s
  std::vector<Coordinate> coordinates;  // What is not known of its start. The rest is the scene's.
  std::vector<double> state;            // A first guess at each, from the rows near the start.
};

std::vector<Window> windows_of(const FitTask& task);

// Returns the row after each dropout, and last the number of rows.
std::vector<std::size_t> ends_of_stretches(const Log& log);

// Estimates the noise of a channel from its roughness alone, with no model.
double noise_of(const Log& log, const Channel& channel);

}  // namespace steel_sweep
