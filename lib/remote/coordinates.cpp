#include "lib/remote/coordinates.h"

#include <algorithm>

namespace steel_sweep {
namespace {

// Newton gets an articulation's joints together, once its last body has been added.
std::vector<std::size_t> newton_order(const Model& model) {
  std::vector<std::size_t> order;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const int articulation = model.bodies[body].info.articulation;
    if (articulation == kernels::kNoArticulation) {
      order.push_back(body);
    } else if (const auto& links = at(model.articulations, articulation).links;
               body == std::ranges::max(links)) {
      order.insert(order.end(), links.begin(), links.end());
    }
  }
  return order;
}

// MuJoCo nests children in their parents.
std::vector<std::size_t> depth_first_order(const Model& model) {
  std::vector<std::vector<std::size_t>> children(model.bodies.size() + 1);
  for (std::size_t body = model.bodies.size(); body-- > 0;)
    at(children, model.bodies[body].info.parent + 1).push_back(body);
  std::vector<std::size_t> order;
  for (std::vector<std::size_t> waiting = children[0]; !waiting.empty();) {
    order.push_back(waiting.back());
    waiting.pop_back();
    const std::vector<std::size_t>& next = children[order.back() + 1];
    waiting.insert(waiting.end(), next.begin(), next.end());
  }
  return order;
}

void put(std::span<double> numbers, const Vector& vector) {
  std::ranges::copy(vector.components(), numbers.begin());
}

void put(std::span<double> numbers, const Rotation& rotation, bool w_first) {
  put(numbers.subspan(w_first ? 1 : 0), rotation.imaginary);
  numbers[w_first ? 0 : 3] = rotation.w;
}

}  // namespace

CoordinateLayout::CoordinateLayout(const Model& model, Family family)
    : model_(&model),
      family_(family),
      order_(family == Family::kMujoco ? depth_first_order(model) : newton_order(model)),
      slots_(model.bodies.size()) {
  for (const std::size_t body : order_) {
    const kernels::BodyInfo& info = model.bodies[body].info;
    const auto speeds = static_cast<std::size_t>(info.role < Role::kJointed ? 6 : info.dof_count);
    slots_[body] = size_;
    size_ = {size_.position + speeds + (info.role == Role::kJointed ? 0 : 1), size_.speed + speeds};
  }
}

Slot CoordinateLayout::of_dof(std::size_t dof) const {
  const std::size_t body = model_->dofs[dof].body;
  const std::size_t offset = dof - static_cast<std::size_t>(model_->bodies[body].info.first_dof);
  return {slots_[body].position + offset, slots_[body].speed + offset};
}

// MuJoCo takes the velocity of a body's origin, and rotations and angular velocities in body axes.
void CoordinateLayout::write(const State& start, std::vector<double>& numbers) const {
  const bool is_mujoco = family_ == Family::kMujoco;
  const DofStates dofs = dofs_of(*model_, start);
  numbers.resize(numbers.size() + size_.position + size_.speed);
  const std::span<double> all = std::span(numbers).last(size_.position + size_.speed);
  for (const std::size_t index : order_) {
    const ModelBody& body = model_->bodies[index];
    const BodyState& state = start.bodies[index];
    const std::span<double> position = all.subspan(slots_[index].position);
    const std::span<double> speed = all.subspan(size_.position + slots_[index].speed);
    const auto joint_dofs = std::span(dofs).subspan(static_cast<std::size_t>(body.info.first_dof),
                                                    static_cast<std::size_t>(body.info.dof_count));
    if (body.info.role == Role::kJointed) {
      std::ranges::transform(joint_dofs, position.begin(), &DofState::position);
      std::ranges::transform(joint_dofs, speed.begin(), &DofState::speed);
    } else if (body.info.role == Role::kBall) {
      const Rotation rotation = joint_rotation_of(*model_, start.bodies, index);
      const Rotation& frame = body.child_anchor.rotation;
      const Vector spin = {joint_dofs[0].speed, joint_dofs[1].speed, joint_dofs[2].speed};
      put(position, is_mujoco ? frame * rotation * inverse(frame) : rotation, is_mujoco);
      put(speed, is_mujoco ? frame * inverse(rotation) * spin : spin);
    } else {
      const Transform pose = pose_of(body, state);
      put(position, pose.position);
      put(position.subspan(3), pose.rotation, is_mujoco);
      put(speed, state.velocity + cross(state.angular_velocity,
                                        is_mujoco ? pose.position - state.centre : Vector{}));
      put(speed.subspan(3),
          is_mujoco ? inverse(pose.rotation) * state.angular_velocity : state.angular_velocity);
    }
  }
}

std::vector<std::size_t> scalar_dofs(const Model& model) {
  std::vector<std::size_t> dofs;
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (model.dofs[dof].is_scalar) dofs.push_back(dof);
  }
  return dofs;
}

void append_controls(const Model& model, const ControlView& controls,
                     std::vector<double>& numbers) {
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    const auto [target, velocity, force] =
        controls.dofs.empty() ? DofControl() : controls.dofs[dof];
    if (model.dofs[dof].is_scalar) numbers.insert(numbers.end(), {target, velocity, force});
  }
  for (std::size_t actuator = 0; actuator < model.actuators.size(); ++actuator)
    numbers.push_back(controls.actuators.empty() ? 0 : controls.actuators[actuator]);
  const std::size_t first = numbers.size();
  if (model.takes_wrenches) numbers.resize(first + 6 * model.bodies.size());
  for (const auto& [body, force, torque] : controls.wrenches) {
    put(std::span(numbers).subspan(first + 6 * body), force);
    put(std::span(numbers).subspan(first + 6 * body + 3), torque);
  }
  for (const KinematicBody& kinematic : controls.bodies) {
    const auto& [p, q, v, w] = kinematic.state;
    numbers.insert(numbers.end(), {p.x, p.y, p.z, q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w,
                                   v.x, v.y, v.z, w.x, w.y, w.z});
  }
}

std::vector<ControlChange> control_changes(const WorldConfig& config, int first_step,
                                           int last_step) {
  const ControlTableView table = config.control_table();
  const Cadence& cadence = config.control_cadence;
  const auto has_same_velocity = [](const KinematicBody& a, const KinematicBody& b) {
    return a.state.velocity == b.state.velocity &&
           a.state.angular_velocity == b.state.angular_velocity;
  };
  std::vector<ControlChange> changes;
  const int last_tick = std::min(cadence.tick_at(last_step), table.ticks - 1);
  for (int tick = cadence.tick_at(first_step) + 1; tick <= last_tick; ++tick) {
    const ControlView before = table.at_tick(tick - 1);
    const ControlView now = table.at_tick(tick);
    if (!std::ranges::equal(before.dofs, now.dofs) ||
        !std::ranges::equal(before.wrenches, now.wrenches) ||
        !std::ranges::equal(before.actuators, now.actuators) ||
        !std::ranges::equal(before.bodies, now.bodies, has_same_velocity))
      changes.push_back({cadence.step_at(tick), now});
  }
  return changes;
}

}  // namespace steel_sweep
