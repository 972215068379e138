// What changed physically between two models, whatever their formats.
#pragma once

#include <map>

#include "lib/study/diff/changes.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

struct DiffRequest {
  // The share by which each kind may change. The entry for "" is for the kinds without one.
  std::map<std::string, double> tolerances = {{"", 1e-3}};
  Names ignored = {};  // Kinds.
};

// A joint's figures in the start pose. A figure that it lacks is NaN.
struct JointLoad {
  double effective_inertia = kMissing, gravity_force = kMissing, omega_n_dt = kMissing;
  double effort_limit = kNoLimit;
};

struct JointEffect {
  std::string joint;
  bool is_angular = true;
  JointLoad before, after;
};

struct ModelDiff {
  std::vector<ModelChange> changes;        // Those that fail come first.
  std::vector<JointEffect> effects;        // The joints whose figures have moved, the most first.
  double mass_before = 0, mass_after = 0;  // kg, of all links
  Names compared;                          // The kinds that were compared.

  bool passed() const { return changes.empty() || !changes[0].fails; }
};

// Whether some link hangs from a base that is free.
bool has_floating_base(const Model& model);

// `same_files` says that both were read from the same bytes. Throws InputError for an unknown kind.
ModelDiff diff_models(const Run& before, const Run& after, const DiffRequest& request,
                      bool same_files);

}  // namespace steel_sweep
