// The solvers, their options, and the settings that every run has.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/settings/option.h"

namespace steel_sweep {

// One half of a rejected combination.
struct Condition {
  std::string option;
  std::string words;  // How a message puts it, as in "`velocity_iterations` above 0".
  std::function<bool(const Settings&)> holds;
};

struct Conflict {
  Condition first, second;
};

struct Solver {
  std::string name;
  std::string summary;
  Options options;
  std::vector<Conflict> conflicts;
};

Solver make_steel_solver();

// The first is the default.
const std::vector<Solver>& solvers();
Names solver_names();

// Throws InputError at `place` if there is none.
const Solver& solver_named(const std::string& name, const Place& place);

const Options& run_options();

// Among the run options and every solver's; null if there is none.
const Option* find_any_option(const std::string& name);

// The solvers elsewhere that have an option of this name, as in "Newton's XPBD".
Names other_owners_of(const std::string& option);

}  // namespace steel_sweep
