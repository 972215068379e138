// A scene's `tendons` and `actuators`.
//
// An entry that has no joints, path, tendon or site changes the entries that its `name` matches, as
// an override does.
#pragma once

#include "lib/io/scene/read_body.h"

namespace steel_sweep {

const Names& tendon_keys();
const Names& actuator_keys();
// The keys that an override may set.
const Names& adjustable_tendon_keys();
const Names& adjustable_actuator_keys();

// `list` may be null.
std::vector<SceneTendon> read_tendons(const Node* list, std::vector<BodyOverride> overrides,
                                      const Scope& scope);
std::vector<SceneActuator> read_actuators(const Node* list,
                                          const std::vector<BodyOverride>& overrides,
                                          const Scope& scope);

}  // namespace steel_sweep
