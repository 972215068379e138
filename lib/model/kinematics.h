// A model's axes: their trees, lines and speeds.
#pragma once

#include <algorithm>

#include "lib/model/model.h"

namespace steel_sweep {

inline const ModelTree& tree_of(const Model& model, std::size_t axis) {
  return at(model.trees, model.bodies[model.axes[axis].body].link.tree);
}

// Whether the axis mimics another.
inline bool is_follower(const Model& model, std::size_t axis) {
  return std::ranges::count(tree_of(model, axis).mimics, static_cast<int>(axis),
                            &ModelMimic::follower) > 0;
}

std::vector<AxisLine> axis_lines(const Model& model, const States& states, const AxisStates& axes);

// The velocity of a point for unit speed along an axis.
inline Vector velocity_along(const ModelAxis& axis, const AxisLine& line, const Vector& point) {
  return axis.turns ? cross(line.direction, point - line.point) : line.direction;
}

AxisStates start_axes(const Model& model);

// Works out the speeds of balls and floating roots, which follow from the bodies' states.
AxisStates with_derived_speeds(const Model& model, const States& states, AxisStates axes);

}  // namespace steel_sweep
