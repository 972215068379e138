// Jolt Physics as an Engine, to be timed beside our solvers. It takes free and static bodies.
#pragma once

#include "lib/engine/engine.h"

namespace steel_sweep {

// The same scene, jitter and limits, for Jolt.
Run as_jolt_run(Run run, int substeps, int velocity_steps, int position_steps);

// Steps Jolt's runs on one thread, and leaves the rest to `native`.
std::unique_ptr<Engine> make_jolt_engine(std::unique_ptr<Engine> native);

}  // namespace steel_sweep
