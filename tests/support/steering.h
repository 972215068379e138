// A task in which every world is steered from its own state at every step, for any engine.
//
// A crawler lies on the ground and lifts its two hinged legs, beside a box that a kinematic
// paddle chases. The model is made with a ModelBuilder, and no file is involved.
#pragma once

#include "lib/sim/engine.h"

namespace steel_sweep::steering {

constexpr int kSteps = 90;
constexpr std::size_t kBox = 3, kPaddle = 4;  // Body indices.

// The worlds differ in their masses, friction, gains and gravity.
std::shared_ptr<const Model> model_of(std::size_t world);
WorldConfig config_for(const Solver& solver);

// The controller: computes a world's controls from its current state.
Control control_for(const Model& model, const Frame& frame);
// The step after which the world is reset, or 0. It is then put in `state_after_reset`.
int reset_step_of(std::size_t world);
State state_after_reset(const Model& model, std::size_t world);

// For each world, the states of its bodies after each step.
using Histories = std::vector<std::vector<States>>;

// Steps all worlds in one batch. They start equal, and are changed by Batch::set_parameters and
// Batch::reset.
Histories run_together(const Engine& engine, const WorldConfig& config, std::size_t worlds);
// Steps each world in a batch of its own, made for its model. In place of a reset, another batch is
// made.
Histories run_alone(const Engine& engine, const WorldConfig& config, std::size_t worlds);

}  // namespace steel_sweep::steering
