// Every solver of our own. Each is a struct with:
//
//   kInfo                         Its name, options, features and cost formula.
//   visit_arrays(world, scratch)  Calls scratch(array, length) for each array that it needs beyond
//                                 those of collision and dynamics.
//   reach(world)                  How far apart two shapes may be for it to need their contacts.
//   step(world, report)           One step, from contacts already found. With `report`, it ends by
//                                 reporting the touches; that must change nothing else.
#pragma once

#include "kernels/solvers/featherstone.h"
#include "kernels/solvers/mujoco_lanes.h"
#include "kernels/solvers/semi_implicit.h"
#include "kernels/solvers/soft_step.h"
#include "kernels/solvers/steel.h"
#include "kernels/solvers/xpbd.h"

namespace KERNEL_NAMESPACE {

template <class... Solver>
struct SolverList {
  static constexpr const SolverInfo* kInfo[] = {&Solver::kInfo..., nullptr};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    int index = 0;
    ((index++ == world.options.solver ? Solver::visit_arrays(world, scratch) : void()), ...);
  }

  static KERNEL void set_reach(World& world) {
    int index = 0;
    ((index++ == world.options.solver ? publish(world.reach, Solver::reach(world)) : void()), ...);
  }

  static KERNEL void step(World& world, bool report) {
    int index = 0;
    ((index++ == world.options.solver ? Solver::step(world, report) : void()), ...);
  }
};

// Stands in for a SolverList where the world's solver is known.
template <class Solver>
struct OneSolver {
  static KERNEL void set_reach(World& world) { publish(world.reach, Solver::reach(world)); }
  static KERNEL void step(World& world, bool report) { Solver::step(world, report); }
};

using Solvers = SolverList<Steel, SoftStep, Xpbd, SemiImplicit, Featherstone, MujocoLanes>;

}  // namespace KERNEL_NAMESPACE
