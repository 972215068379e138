// Joints in double precision, for start states, metrics and checks. The kernels have their own.
#pragma once

#include <algorithm>

#include "lib/model/model.h"

namespace steel_sweep {

// An axis as placed in the world.
struct AxisLine {
  Vector direction, point;
};

inline const ModelTree& tree_of(const Model& model, std::size_t axis) {
  return at(model.trees, model.bodies[model.axes[axis].body].link.tree);
}

// Whether the axis mimics another.
inline bool is_follower(const Model& model, std::size_t axis) {
  return std::ranges::count(tree_of(model, axis).mimics, static_cast<int>(axis),
                            &ModelMimic::follower) > 0;
}

// The identity for kNoBody.
Transform pose_in(const Model& model, const States& states, int body);

// How far a link's joint frame is turned from its parent's.
Rotation turn_of(const Model& model, const States& states, std::size_t body);

// Where a link's joint puts it, given its parent's state. Fills in `lines` for the joint's axes.
Transform pose_by_joint(const Model& model, const States& states, const AxisStates& axes,
                        std::size_t body, const Rotation& ball_turn, std::vector<AxisLine>& lines);

std::vector<AxisLine> axis_lines(const Model& model, const States& states, const AxisStates& axes);

// The velocity of a point for unit speed along an axis.
inline Vector velocity_along(const ModelAxis& axis, const AxisLine& line, const Vector& point) {
  return axis.turns ? cross(line.direction, point - line.point) : line.direction;
}

AxisStates start_axes(const Model& model);

// Works out the speeds of balls and floating roots, which follow from the bodies' states.
AxisStates with_derived_speeds(const Model& model, const States& states, AxisStates axes);

// m, between a loop's two anchors
double gap_of(const Model& model, const States& states, const ModelLoop& loop);

}  // namespace steel_sweep
