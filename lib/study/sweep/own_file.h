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

// Returns Newton's name for the loader of the run's model file, or "" for a plain scene.
std::string format_of(const Run& run);
inline bool is_mjcf(const Run& run) { return format_of(run) == "add_mjcf"; }
inline bool is_urdf(const Run& run) { return format_of(run) == "add_urdf"; }

// Returns the file that another engine would load for the run, or null.
std::shared_ptr<const OwnFile> file_in(const Solver& engine, Run run);

// Whether the run is of an unchanged MJCF, on `mujoco` or `mujoco_lanes`.
bool is_mjcf_as_written(const Run& run);

// Returns the scene's `solver_defaults` for a solver, as assignments that `given` do not replace.
Assignments solver_defaults(const Node& scene, const Solver& solver, const Assignments& given);

}  // namespace steel_sweep
