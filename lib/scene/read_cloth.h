// A scene's `cloth`.
#pragma once

#include "lib/input/fields.h"
#include "lib/scene/scene.h"

namespace steel_sweep {

const Names& cloth_keys();
Cloth read_cloth(const Node& map, const Scope& scope);

}  // namespace steel_sweep
