#include "lib/model/kinematics.h"

namespace steel_sweep {

std::vector<DofLine> dof_lines(const Model& model, const States& states, const DofStates& dofs) {
  std::vector<DofLine> lines(model.dofs.size());
  const auto place = [&](int dof, const DofLine& line) { at(lines, dof) = line; };
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t body : articulation.links)
      pose_by_joint(model, states, dofs, body, {}, place);
  }
  return lines;
}

const ModelActuator* actuator_on(const Model& model, std::size_t dof) {
  for (const ModelActuator& actuator : model.actuators) {
    for (const ModelElement& element : at(model.transmissions, actuator.transmission).elements) {
      if (element.kind != ElementKind::kJoint || element.dof == static_cast<int>(dof))
        return &actuator;
    }
  }
  return nullptr;
}

DofStates start_dofs(const Model& model) {
  DofStates dofs;
  for (const ModelDof& dof : model.dofs) dofs.push_back({dof.q, dof.qd});
  return dofs;
}

DofStates with_derived_speeds(const Model& model, const States& states, DofStates dofs) {
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const kernels::BodyInfo& info = model.bodies[body].info;
    const auto store = [&](int first, const Vector& speeds) {
      for (int i = 0; i < 3; ++i)
        at(dofs, info.first_dof + first + i) = {0, dot(speeds, world_axis(i))};
    };
    if (info.role == Role::kFloatingRoot) {
      store(0, states[body].velocity);
      store(3, states[body].angular_velocity);
    }
    if (info.role != Role::kBall) continue;
    const BodyState parent = info.parent == kNoBody ? BodyState{} : at(states, info.parent);
    store(0, inverse(parent.rotation * model.bodies[body].parent_anchor.rotation) *
                 (states[body].angular_velocity - parent.angular_velocity));
  }
  return dofs;
}

}  // namespace steel_sweep
