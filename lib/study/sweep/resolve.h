// From one grid point's assignments to its settings.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/io/settings/catalog.h"
#include "lib/study/sweep/plan.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {

std::shared_ptr<const Solver> choose_solver(const Assignments& assignments, const Catalog& catalog);

// Returns the source location where the solver is named, or else the scene's.
SourceLocation place_of_solver(const Assignments& assignments, const Node& scene);

// Returns every setting with its value, in a form that is valid as a sweep's `set`. Settings at
// `auto` have the engine's default for now. Throws InputError for an unknown name or a bad value.
Settings resolve_settings(const Node& scene, const Assignments& assignments, const Scope& params,
                          const Solver& solver = solvers()[0], const Catalog& catalog = {});

// Throws InputError for a combination that the solver rejects, or a value that is not implemented.
void check_solver_settings(const Settings& settings, const Assignments& assignments);
bool is_rejected(const Solver& solver, const Settings& settings);

Clock make_clock(const Settings& settings, const Node& scene, const Assignments& assignments);

// Whether a run is the kind that `exclusion` leaves out: a map of settings to the values that must
// all match, or an expression over the settings that comes out true.
bool is_excluded(const Node& exclusion, const Settings& settings, const Scope& params,
                 const Solver& solver = solvers()[0]);

}  // namespace steel_sweep
