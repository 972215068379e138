// YAML values as the arguments of a Python function.
#pragma once

#include "lib/io/files/stored_json.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

// A scalar is a number, a boolean or null if it reads as one, and otherwise text.
Stored typed_json(const Node& node);

}  // namespace steel_sweep
