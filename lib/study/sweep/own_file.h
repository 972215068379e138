// Decides whether a run's engine loads the user's own model file.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

struct FileChoice {
  std::shared_ptr<const OwnFile> file;
  std::string note;  // Why the engine does not load the file, if the scene has one.
};

// The run needs its scene, solver and controls. `assignments` are its settings as they were given.
FileChoice choose_file(const Run& run, const Assignments& assignments);

// Whether the run is of an unchanged MJCF, on `mujoco` or `mujoco_lanes`.
bool is_mjcf_as_written(const Run& run);

// Returns the scene's `solver_defaults` for a solver, as assignments that `given` do not replace.
Assignments solver_defaults(const Node& scene, const Solver& solver, const Assignments& given);

}  // namespace steel_sweep
