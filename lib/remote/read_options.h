// From a worker's description of an engine's options to Options.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/sim/option.h"

namespace steel_sweep {

// Throws nlohmann::json::exception for a description that makes no sense.
Options read_engine_options(const nlohmann::ordered_json& described);

}  // namespace steel_sweep
