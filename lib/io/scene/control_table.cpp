#include "lib/io/scene/control_table.h"

#include <fmt/core.h>

namespace steel_sweep {
namespace {

using Signals = std::array<Signal, 3>;

bool any_varies(const Signals& signals) { return std::ranges::any_of(signals, &Signal::varies); }
Vector value_at(const Signals& signals, double time) {
  return {signals[0].at(time), signals[1].at(time), signals[2].at(time)};
}

// A push is no command, and keeps its impulse even if it falls between two ticks.
Vector mean_over_tick(const Signals& signals, int tick, const Cadence& cadence) {
  const int first = cadence.step_at(tick);
  const int steps = cadence.step_at(tick + 1) - first;
  if (steps <= 1 || !any_varies(signals)) return value_at(signals, cadence.time_of(tick));
  Vector sum;
  for (int step = first; step < first + steps; ++step)
    sum = sum + value_at(signals, step / (cadence.hz * cadence.steps_per_tick));
  return sum * (1.0 / steps);
}

// Sets the constant velocities that carry the body along its path over one control period.
void aim(BodyState& state, const Path& path, double time, double period) {
  state.velocity = any_varies(path.position)
                       ? (value_at(path.position, time + period) - state.centre) * (1 / period)
                       : value_at(path.velocity, time);
  state.angular_velocity =
      any_varies(path.rpy)
          ? rotation_vector(from_roll_pitch_yaw(value_at(path.rpy, time + period)) *
                            inverse(state.rotation)) *
                (1 / period)
          : value_at(path.angular_velocity, time);
}

// Refuses a rotation of over π in one period, which two poses cannot tell from a shorter one. The
// rate is sampled at two times, so that a jump in `rpy` is not taken for a fast rotation.
void check_turning(const SceneBody& body, const Path& path, double time, double period) {
  constexpr double kInstant = 1.0 / 1024;  // As a fraction of a period.
  const auto rotation_per_period = [&](double share) {
    return length(value_at(path.rpy, time + (share + kInstant) * period) -
                  value_at(path.rpy, time + share * period)) /
           kInstant;
  };
  if (std::min(rotation_per_period(0.3), rotation_per_period(0.7)) < portable::kPi) return;
  throw InputError(
      body.place,
      fmt::format("`{}` turns by over half a circle between two controls at {} s", body.name,
                  format_rounded(time, 3)),
      "give its `angular_velocity` in place of `rpy`, or shorten the step and raise `control_hz`");
}

// Advances the controls to a tick's time. No step follows the last tick, so it sets no body
// velocities.
void take_tick(const SceneModel& model, Control& controls, int tick, const Cadence& cadence) {
  const double time = cadence.time_of(tick);
  const double period = 1 / cadence.hz;
  for (std::size_t index = 0; index < model.dofs.size(); ++index) {
    const SceneAxis& axis = model.axis_of(index);
    DofControl& control = controls.dofs[index];
    control = {rate_limited(axis, control.target, axis.command_at(0, time), period),
               axis.command_at(1, time), axis.command_at(2, time)};
  }
  for (std::size_t index = 0; index < model.actuators.size(); ++index)
    controls.actuators[index] =
        model.scene.actuators[model.actuators[index].owner].control.at(time);
  for (auto& [body, force, torque] : controls.wrenches) {
    force = mean_over_tick(model.source_of(body).force, tick, cadence);
    torque = mean_over_tick(model.source_of(body).torque, tick, cadence);
  }
  for (auto& [body, state] : controls.bodies) {
    if (tick > 0) state = coasted(state, period);
    if (tick + 1 == cadence.ticks) continue;
    const Path path = model.source_of(body).path.value_or(Path());
    check_turning(model.source_of(body), path, time, period);
    aim(state, path, time, period);
  }
}

}  // namespace

BodyState coasted(BodyState state, double seconds) {
  const Vector turn = state.angular_velocity * seconds;
  state.centre = state.centre + state.velocity * seconds;
  state.rotation =
      (length(turn) == 0 ? Rotation{} : rotation_about(turn * (1 / length(turn)), length(turn))) *
      state.rotation;
  return state;
}

double rate_limited(const SceneAxis& axis, double previous, double wanted, double period) {
  const double reach = axis.target_rate * period;
  return std::clamp(wanted, previous - reach, previous + reach);
}

ControlTable make_control_table(const SceneModel& model, const Cadence& cadence) {
  constexpr double kMaxEntries = 2e7;
  Control controls;
  const SceneBody* varying = nullptr;
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    const SceneAxis& axis = model.axis_of(dof);
    controls.dofs.push_back({axis.q});
    if (any_varies({axis.target, axis.target_velocity, axis.force}) ||
        std::isfinite(axis.target_rate))
      varying = &model.source_of(model.dofs[dof].body);
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const SceneBody& source = model.source_of(body);
    if (source.is_pushed()) controls.wrenches.push_back({body, {}, {}});
    if (any_varies(source.force) || any_varies(source.torque)) varying = &source;
    if (!source.path) continue;
    controls.bodies.push_back({body, {source.pose.position, source.pose.rotation, {}, {}}});
    varying = &source;
  }
  controls.actuators.resize(model.actuators.size());
  if (varying == nullptr &&
      std::ranges::any_of(model.scene.actuators, &Signal::varies, &SceneActuator::control))
    varying = model.scene.bodies.data();
  if (varying != nullptr &&
      cadence.ticks * static_cast<double>(controls.dofs.size() + controls.bodies.size() +
                                          controls.actuators.size() + controls.wrenches.size()) >
          kMaxEntries) {
    throw InputError(varying->place,
                     fmt::format("`{}` varies in time, and the run has over {} controls times axes",
                                 varying->name, kMaxEntries),
                     "set a lower `control_hz`, or shorten `duration`");
  }
  ControlTable table = {{}, {}, {}, varying != nullptr ? cadence.ticks : 1, cadence.hz};
  for (int tick = 0; tick < table.ticks; ++tick) {
    take_tick(model, controls, tick, cadence);
    table.dofs.insert(table.dofs.end(), controls.dofs.begin(), controls.dofs.end());
    table.bodies.insert(table.bodies.end(), controls.bodies.begin(), controls.bodies.end());
    table.actuators.insert(table.actuators.end(), controls.actuators.begin(),
                           controls.actuators.end());
    table.wrenches.insert(table.wrenches.end(), controls.wrenches.begin(), controls.wrenches.end());
  }
  return table;
}

}  // namespace steel_sweep
