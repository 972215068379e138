// A world's options as the kernels take them: StepOptions, which a pack shares, and Parameters.
#pragma once

#include <string>

#include "lib/sim/world_config.h"

namespace steel_sweep {

// `free_rigid_torsional_friction` and `free_rigid_rolling_friction` override every shape's own.
Material with_spin_overrides(Material material, const SolverOptions& options);
bool resists_twist(const Material& material, const SolverOptions& options);
bool resists_roll(const Material& material, const SolverOptions& options);
bool has_spin_friction(const WorldConfig& config);
// Whether any shape has a priority or a `condim` of 1, or any pair is listed.
bool has_friction_rules(const Model& model);

// The most rows that the joints alone can take under Steel.
int most_joint_rows(const Model& model, const SolverOptions& options);
// Returns the row capacity that the joints share with the contacts of links.
int articulation_capacity(const Model& model, const SolverOptions& options);

kernels::StepOptions step_options_of(const WorldConfig& config);
kernels::ParametersOf<float> parameters_of(const WorldConfig& config);

// Returns a key that is equal for equal options.
std::string key_of(const kernels::StepOptions& options);

}  // namespace steel_sweep
