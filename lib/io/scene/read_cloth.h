// A scene's `cloth`.
#pragma once

#include "lib/io/scene/scene.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

const Names& cloth_keys();
Cloth read_cloth(const Node& map, const Scope& scope);

}  // namespace steel_sweep
