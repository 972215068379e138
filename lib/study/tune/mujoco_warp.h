// What MuJoCo Warp is told, so that it runs what was tuned on `mujoco_lanes`.
#pragma once

#include "lib/study/tune/evaluation.h"

namespace steel_sweep {

// MuJoCo Warp drops the contacts and rows that do not fit its arrays.
struct MujocoSizes {
  long long contacts = 0, rows = 0;  // The most that a world had.
  long long nconmax = 0, njmax = 0;
};

MujocoSizes mujoco_sizes(const EvaluatedCandidate& evaluated);

// Returns one of the candidate's runs on `mujoco_lanes` as a run on `newton.mujoco`, without asking
// the engine. Its solver has just the options that must be given. Every one is, since the defaults
// of Newton and Isaac Lab are not all MuJoCo's.
Run on_mujoco_warp(const EvaluatedCandidate& evaluated, Run run);

}  // namespace steel_sweep
