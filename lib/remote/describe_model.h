// A world as the data from which a worker builds it: newton_model.py and mujoco_model.py read this.
//
// Both get `gravity`, `dt`, `collide_every`, and lists of `bodies`, `shapes`, `meshes`, `mimics`
// and `loops` in the model's order. A pose is a position and an xyzw rotation. Each body, shape and
// dof has `fields`: the entries of the field table that are off their defaults, under the engine's
// own names. `dof_slots` and `kinematic_slots` say where controls go in the engine's coordinates.
// Anything that depends on our collision rules is precomputed, in the form that each engine needs.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/sim/world_config.h"

namespace steel_sweep {

// `solver` is the external solver that will build the world. Throws RunError for what MuJoCo cannot
// hold.
nlohmann::ordered_json describe_model(const WorldConfig& config, const Solver& solver);

}  // namespace steel_sweep
