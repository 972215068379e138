// The state of one world, and how it starts.
#pragma once

#include "lib/model/model.h"

namespace steel_sweep {

struct State {
  States bodies;
  // If empty, the model's own start. The speeds of balls and floating roots follow from `bodies`.
  DofStates dofs = {};
};

// Random offsets to the start of each free body and floating root.
struct Jitter {
  double xy = 0;   // m
  double yaw = 0;  // rad
  std::uint64_t seed = 0;
};

// World 0 starts as written. The random offsets of any other world depend on the seed, the world
// and the body alone.
States start_states(const Model& model, const Jitter& jitter, int world);

// The state of every dof, with the speeds of balls and floating roots worked out.
DofStates dofs_of(const Model& model, const State& state);

}  // namespace steel_sweep
