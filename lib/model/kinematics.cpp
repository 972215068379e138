#include "lib/model/kinematics.h"

#include <array>

namespace steel_sweep {
namespace {

constexpr std::array<Vector, 3> kWorldAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace

Transform pose_in(const Model& model, const States& states, int body) {
  return body == kNoBody ? Transform{} : pose_of(at(model.bodies, body), at(states, body));
}

Rotation turn_of(const Model& model, const States& states, std::size_t body) {
  const ModelBody& link = model.bodies[body];
  return inverse(pose_in(model, states, link.link.parent).rotation * link.parent_anchor.rotation) *
         states[body].rotation * link.child_anchor.rotation;
}

Transform pose_by_joint(const Model& model, const States& states, const AxisStates& axes,
                        std::size_t body, const Rotation& ball_turn, std::vector<AxisLine>& lines) {
  const ModelBody& own = model.bodies[body];
  const kernels::BodyLink& link = own.link;
  lines.resize(model.axes.size());
  if (link.role == Role::kFloatingRoot) {
    for (int i = 0; i < 6; ++i)
      at(lines, link.first_axis + i) = {at(kWorldAxes, i % 3), states[body].centre};
    return pose_of(own, states[body]);
  }
  Transform frame = pose_in(model, states, link.parent) * own.parent_anchor;
  for (int index = link.first_axis; index < link.first_axis + link.axis_count; ++index) {
    const ModelAxis& axis = at(model.axes, index);
    at(lines, index) = {frame.rotation * axis.direction, frame.position};
    if (!axis.is_scalar) continue;
    const double q = at(axes, index).position;
    frame = frame * (axis.turns ? Transform{{}, rotation_about(axis.direction, q)}
                                : Transform{axis.direction * q, {}});
  }
  if (link.role == Role::kBall) frame.rotation = frame.rotation * ball_turn;
  return frame * inverse(own.child_anchor);
}

std::vector<AxisLine> axis_lines(const Model& model, const States& states, const AxisStates& axes) {
  std::vector<AxisLine> lines;
  for (const ModelTree& tree : model.trees) {
    for (const std::size_t body : tree.links) pose_by_joint(model, states, axes, body, {}, lines);
  }
  return lines;
}

AxisStates start_axes(const Model& model) {
  AxisStates axes;
  for (const ModelAxis& axis : model.axes) axes.push_back({axis.q, axis.qd});
  return axes;
}

AxisStates with_derived_speeds(const Model& model, const States& states, AxisStates axes) {
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const kernels::BodyLink& link = model.bodies[body].link;
    const auto store = [&](int first, const Vector& speeds) {
      for (int i = 0; i < 3; ++i)
        at(axes, link.first_axis + first + i) = {0, dot(speeds, at(kWorldAxes, i))};
    };
    if (link.role == Role::kFloatingRoot) {
      store(0, states[body].velocity);
      store(3, states[body].angular_velocity);
    }
    if (link.role != Role::kBall) continue;
    const BodyState parent = link.parent == kNoBody ? BodyState{} : at(states, link.parent);
    store(0, inverse(parent.rotation * model.bodies[body].parent_anchor.rotation) *
                 (states[body].angular_velocity - parent.angular_velocity));
  }
  return axes;
}

double gap_of(const Model& model, const States& states, const ModelLoop& loop) {
  return length(pose_in(model, states, loop.parent) * loop.parent_anchor.position -
                pose_in(model, states, loop.child) * loop.child_anchor.position);
}

}  // namespace steel_sweep
