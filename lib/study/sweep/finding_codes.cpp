#include "lib/study/sweep/finding_codes.h"

namespace steel_sweep {

const Names& model_finding_codes() {
  static const Names codes = split_list(
      "bad-inertia, repaired-inertia, inertia-mismatch, singular-joints, degrees, millimetres,"
      "open-mesh, hollow-mesh, open-loop, weak-drive, placed-by-joint, idle-damping");
  return codes;
}

const Names& finding_codes() {
  static const Names codes = concatenate(
      model_finding_codes(),
      split_list(
          // Of the start and the task.
          "outside-limits, mimic-mismatch, start-overlap, no-drive, idle-target, idle-draw,"
          "target-outside-limits, long-delay,"
          // Of the solver and its settings.
          "dropped, ignored-by-solver, loader-differs, unstable-joint, near-unstable-joint,"
          "measured-unstable, unpredicted-step, unstable-contact, row-capacity, mass-ratio,"
          "tunnelling, tumbling-links, coarse-hull, coarse-sdf, limits-off, velocity-limits-off,"
          "effort-limits-off, joint-friction-off, preelimination-off,"
          // Of a run.
          "limit-exceeded, velocity-limit-exceeded, effort-limit-exceeded, broken-coupling"));
  return codes;
}

}  // namespace steel_sweep
