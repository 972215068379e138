// The material keys, which may stand on the scene, the ground, a body or a shape.
#pragma once

#include "lib/io/scene/scene.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

const Names& material_keys();

// Those of them that a `mesh` may have itself, and that are settings for every shape.
const Names& collision_shape_keys();

// Applies one entry, if its key is a material's.
void apply_material_entry(Material& material, const Node& entry, const Scope& scope);

// Applies a map's material keys and ignores the others.
void apply_material(Material& material, const Node& map, const Scope& scope);

const Names& pair_keys();
std::vector<ScenePair> read_pairs(const Node& list, const Scope& scope);

}  // namespace steel_sweep
