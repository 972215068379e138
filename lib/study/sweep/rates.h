// From a run's step and rates to its Clock.
#pragma once

#include "kernels/precise/clock.h"
#include "lib/sim/option.h"

namespace steel_sweep {

// A rate of control or sampling that is faster than the step's, or infinite, means every step.
struct Rates {
  double dt;  // s
  double fps, control_hz, sample_hz;
};

Rates rates_of(const Settings& settings);

// A run lasts a whole number of samples.
double steps_in(const Rates& rates, double duration);

// The number of steps must fit an int.
Clock make_clock(const Rates& rates, double duration);

// Returns a rate of at most one tick a step, that never ends.
Cadence endless_cadence(double hz, double dt);

}  // namespace steel_sweep
