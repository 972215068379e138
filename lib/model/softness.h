// MuJoCo's `solref` and `solimp`, for every part of a model that has them.
#pragma once

#include <vector>

#include "lib/model/model.h"

namespace steel_sweep {

// Without a `solref` of its own, a material takes the one that Newton's SolverMuJoCo makes of its
// `ke` and `kd`.
SoftParameters contact_softness(const Material& material);

// A listed pair without its own takes that of the mean of its shapes' `ke` and `kd`.
SoftParameters pair_softness(const Model& model, const std::pair<int, int>& shapes);

// Returns them in the order of kernels::SoftPart.
std::vector<SoftParameters> softnesses_of(const Model& model);

// Returns those that the scene itself gives, and that differ from MuJoCo's defaults.
std::vector<SoftParameters> given_softnesses(const Model& model);

}  // namespace steel_sweep
