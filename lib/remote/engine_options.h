// A run's settings as the arguments of an external engine's constructors.
#pragma once

#include "lib/sim/world_config.h"

namespace steel_sweep {

struct EngineArgument {
  std::string name;
  Value value;
  std::string member = {};  // If the value is one of an enumeration, its full name in Python.
};

// Whether the settings give the option a value other than its default.
bool is_changed(const Option& option, const Settings& settings);

// Returns the config's solver if that is external. For a built-in solver, returns its Newton
// equivalent, or null if there is none.
const Solver* external_equivalent(const Solver& solver);

// Returns the arguments that WorldConfig::engine_settings gives the config's solver or its Newton
// equivalent. Defaults are left to the engine, since some of them depend on other options or on the
// model.
std::vector<EngineArgument> engine_arguments(const WorldConfig& config, const Solver& engine,
                                             Route route);

// Lists the run's settings and joint fields that Newton lacks, as in "contact_order=by_pair".
Names settings_left_out(const WorldConfig& config);

}  // namespace steel_sweep
