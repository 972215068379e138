// Where an answer of `tune` will be used, and so what it starts from and may contain.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct Target {
  std::string name;   // As `--for` spells it.
  std::string title;  // As a sentence names it.
  Family family = Family::kNative;
  bool has_cuda = false;
  // Settings, as KEY=VALUE, whose defaults there are not Newton's.
  Names defaults = {};
  // Knobs that its config has no field for, and that the usual search therefore leaves alone.
  Names unlisted = {};

  // The real solver, if it has MuJoCo's constraint model, and `mujoco_lanes` therefore stands in.
  std::string mujoco_solver = {};

  bool is_isaac_lab() const { return name.starts_with("isaaclab"); }
  bool is_mujoco() const { return !mujoco_solver.empty(); }
  bool is_mujoco_warp() const { return mujoco_solver == "newton.mujoco"; }
};

// The first is the default.
const std::vector<Target>& targets();
Names target_names();
const Target& target_named(const std::string& name);

// Returns the real solver that the target runs in the place of `solver`, or null.
const Solver* engine_for(const Target& target, const Solver& solver);

// What a sweep is tuned from, unless it says otherwise.
struct TargetDefaults {
  Names settings;  // As KEY=VALUE.
  Names notes;     // What those settings leave out of the model.
};

TargetDefaults defaults_for(const Target& target, const std::vector<Run>& runs);

// Returns why the target cannot be given the run's settings or cannot run it, or "".
std::string obstacle_to(const Target& target, const Run& run);

// Returns the first of the run's settings or features that Newton has only on CUDA, or "".
std::string what_needs_cuda(const Run& run);

}  // namespace steel_sweep
