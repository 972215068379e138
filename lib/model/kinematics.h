// Queries about a model's dofs: their articulations, axes and speeds.
#pragma once

#include <algorithm>

#include "lib/model/state.h"

namespace steel_sweep {

inline const Articulation& articulation_of(const Model& model, std::size_t dof) {
  return at(model.articulations, model.bodies[model.dofs[dof].body].info.articulation);
}

// Whether the dof mimics another.
inline bool is_follower(const Model& model, std::size_t dof) {
  return std::ranges::count(model.mimics_of(articulation_of(model, dof)), static_cast<int>(dof),
                            &ModelMimic::follower) > 0;
}

// Returns an actuator that may move the dof besides its drive, or null.
const ModelActuator* actuator_on(const Model& model, std::size_t dof);

std::vector<DofLine> dof_lines(const Model& model, const States& states, const DofStates& dofs);

// The velocity of a point for unit speed of a dof.
inline Vector velocity_along(const ModelDof& dof, const DofLine& line, const Vector& point) {
  return dof.is_angular ? cross(line.direction, point - line.point) : line.direction;
}

DofStates start_dofs(const Model& model);

// Works out the speeds of balls and floating roots, which follow from the bodies' states.
DofStates with_derived_speeds(const Model& model, const States& states, DofStates dofs);

}  // namespace steel_sweep
