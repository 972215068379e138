// MuJoCo's `solref` and `solimp`, under the names that an MJCF gives them.
#pragma once

#include "kernels/precise/bodies.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

// Those of a joint's or a tendon's limits and dry friction.
const Names& bound_softness_keys();

// Each does nothing unless the entry has one of its keys. The first reads `solref` and `solimp`,
// with the suffix.
void read_softness(const Node& entry, const Scope& scope, SoftParameters& softness,
                   const std::string& suffix = "");
void read_softness(const Node& entry, const Scope& scope, BoundSoftness& softness);

}  // namespace steel_sweep
