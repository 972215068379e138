// Reads an option's value from YAML.
#pragma once

#include "lib/io/yaml/read_values.h"
#include "lib/sim/option.h"

namespace steel_sweep {

// Throws InputError.
Value read_value(const Option& option, const Node& node, const Scope& scope);

}  // namespace steel_sweep
