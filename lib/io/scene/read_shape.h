// Reads the geometry of one shape.
#pragma once

#include "lib/io/scene/scene.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

// The geometry keys: `box`, `sphere` and the rest. A shape has exactly one.
const Names& form_keys();

bool has_form(const Node& map);

// Reads a shape, whose material says only what a `mesh` collides as. A hull's or a mesh's pose is
// that of its centre.
ShapeSpec read_form(const Node& map, const Scope& scope, const Material& material, bool is_static);

}  // namespace steel_sweep
