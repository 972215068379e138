#include "lib/model/kinematics.h"

namespace steel_sweep {

std::vector<AxisLine> axis_lines(const Model& model, const States& states, const AxisStates& axes) {
  std::vector<AxisLine> lines(model.axes.size());
  const auto place = [&](int axis, const AxisLine& line) { at(lines, axis) = line; };
  for (const ModelTree& tree : model.trees) {
    for (const std::size_t body : tree.links) pose_by_joint(model, states, axes, body, {}, place);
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
        at(axes, link.first_axis + first + i) = {0, dot(speeds, world_axis(i))};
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

}  // namespace steel_sweep
