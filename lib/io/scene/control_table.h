// Evaluates what a scene asks of its drives and kinematic bodies, tick by tick.
#pragma once

#include "lib/io/scene/compile_scene.h"
#include "lib/sim/controls.h"

namespace steel_sweep {

// Throws InputError for an expression that is not finite at some tick.
ControlTable make_control_table(const SceneModel& model, const Cadence& cadence);

// Moves a drive's target toward `wanted`, by no more than its `target_rate` allows in one period.
double rate_limited(const SceneAxis& axis, double previous, double wanted, double period);

// Returns the state after moving at its own velocities for so long.
BodyState coasted(BodyState state, double seconds);

}  // namespace steel_sweep
