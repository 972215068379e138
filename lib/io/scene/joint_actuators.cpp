#include "lib/io/scene/joint_actuators.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace steel_sweep {
namespace {

using Actuators = std::vector<SceneActuator>;

bool is_motor(const SceneActuator& actuator) { return actuator.kp == 0 && actuator.kv == 0; }

bool is_on_joint(const SceneActuator& actuator) {
  return actuator.element.kind == ElementKind::kJoint && !actuator.tendon;
}

AxisIndex axis_of(const SceneActuator& actuator, const AxisFinder& finder) {
  return finder.find(actuator.element.target, fmt::format("the actuator `{}`", actuator.name));
}

// A drive has no state, and one effort limit that is the same in both directions.
bool make_a_drive(const Actuators& actuators) {
  return std::ranges::all_of(actuators, [&](const SceneActuator& one) {
    const bool fits_limit =
        one.force_range == Bounds() || std::ranges::all_of(actuators, is_motor) ||
        (actuators.size() == 1 && one.force_range.lower == -one.force_range.upper &&
         one.force_range.upper > 0);
    return fits_limit && !one.has_activation() && one.gain_length == 0 && one.gain_speed == 0 &&
           one.kp >= 0 && one.kv >= 0;
  });
}

// Returns the actuator's force at zero length and speed. A servo's is limited only as a whole.
double pull_of(const SceneActuator& actuator, double control) {
  const double force = actuator.gain * std::clamp(control, actuator.control_range.lower,
                                                  actuator.control_range.upper) +
                       actuator.bias;
  return is_motor(actuator)
             ? std::clamp(force, actuator.force_range.lower, actuator.force_range.upper)
             : force;
}

double effort_of(const SceneActuator& actuator) {
  const double effort = is_motor(actuator) ? std::max(std::abs(pull_of(actuator, -kNoBound)),
                                                      std::abs(pull_of(actuator, kNoBound)))
                                           : actuator.force_range.upper;
  return std::abs(actuator.gear) * effort;
}

// A sweep over a key that the joint replaces would change nothing.
void refuse_idle_sweeps(const SceneActuator& actuator, const SceneAxis& axis) {
  const std::map<std::string, std::string> replaced_by = {
      {"kp", "ke"},
      {"kv", "kd"},
      {"ctrl", actuator.kp > 0   ? "target"
               : actuator.kv > 0 ? "target_velocity"
                                 : "force"}};
  for (const auto& [key, place] : actuator.swept_keys) {
    if (!replaced_by.contains(key) || !contains(axis.given, replaced_by.at(key))) continue;
    throw InputError(
        place,
        fmt::format("the `{}` of `{}` would change nothing, since its joint has a `{}`", key,
                    actuator.name, replaced_by.at(key)),
        fmt::format("set `joints.{}.{}` instead", actuator.element.target.name,
                    replaced_by.at(key)));
  }
}

// Σ gear·force = ke·(target - q) - kd·q̇, with ke = Σ gear²·kp and kd = Σ gear²·kv.
void fold(const Actuators& actuators, SceneAxis& axis) {
  double ke = 0;
  double kd = 0;
  double effort = 0;
  for (const SceneActuator& actuator : actuators) {
    ke += actuator.gear * actuator.gear * actuator.kp;
    kd += actuator.gear * actuator.gear * actuator.kv;
    effort += effort_of(actuator);
    refuse_idle_sweeps(actuator, axis);
  }
  const double scale = ke > 0 ? ke : kd > 0 ? kd : 1;
  const auto of_time = [actuators, scale](double time) {
    double pull = 0;
    for (const SceneActuator& actuator : actuators)
      pull += actuator.gear * pull_of(actuator, actuator.control.at(time));
    return pull / scale;
  };
  Signal aim = {of_time(0)};
  if (std::ranges::any_of(actuators, &Signal::varies, &SceneActuator::control))
    aim.of_time = of_time;

  const auto fill = [&](const char* key, auto& member, const auto& value) {
    if (!contains(axis.given, key)) member = value;
  };
  axis.has_motor = true;
  Bounds& range = axis.commands.at(ke > 0 ? 0 : kd > 0 ? 1 : 2).range = {0, 0};
  for (const SceneActuator& actuator : actuators) {
    const auto [least, most] = std::minmax({actuator.gear * pull_of(actuator, -kNoBound) / scale,
                                            actuator.gear * pull_of(actuator, kNoBound) / scale});
    range = {range.lower + least, range.upper + most};
  }
  fill("ke", axis.ke, ke);
  fill("kd", axis.kd, kd);
  if (effort > 0) fill("effort_limit", axis.effort_limit, std::min(effort, kNoLimit));
  if (ke > 0) return fill("target", axis.target, aim);
  if (kd > 0) return fill("target_velocity", axis.target_velocity, aim);
  fill("force", axis.force, aim);
  fill("force", axis.commands[2].is_held, true);
}

}  // namespace

SceneAxis& axis_at(Scene& scene, AxisIndex index) {
  std::optional<SceneJoint>& joint = at(scene.bodies, index.body).joint;
  if (!joint) throw std::out_of_range("the body has no joint");
  return at(joint->axes, index.axis);
}

AxisFinder::AxisFinder(const Scene& scene) {
  for (int index = 0; index < std::ssize(scene.bodies); ++index) {
    const SceneBody& body = at(scene.bodies, index);
    if (!body.joint || body.joint->type == JointType::kBall) continue;
    const std::vector<SceneAxis>& axes = body.joint->axes;
    if (axes.size() == 1) axes_.emplace(joint_name(body), AxisIndex{index, 0});
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
      if (!at(axes, axis).own_name.empty())
        axes_.emplace(name_on(body, at(axes, axis).own_name), AxisIndex{index, axis});
    }
  }
}

AxisIndex AxisFinder::find(const Reference& joint, const std::string& role) const {
  if (const auto found = axes_.find(joint.name); found != axes_.end()) return found->second;
  Names known;
  for (const auto& entry : axes_) known.push_back(entry.first);
  throw InputError(
      joint.place,
      fmt::format("{} names `{}`, and no hinge or slide has that name", role, joint.name),
      known.empty() ? "the scene has none" : suggest(joint.name, known));
}

void bound_force(SceneActuator& actuator, const Bounds& bounds, double gear) {
  if (gear == 0) return;
  const auto [lower, upper] = std::minmax({bounds.lower / gear, bounds.upper / gear});
  Bounds& range = actuator.force_range;
  range = {std::clamp(range.lower, lower, upper), std::clamp(range.upper, lower, upper)};
}

void fold_actuators_into_drives(Scene& scene) {
  if (scene.actuators.empty()) return;
  scene.written_actuators = scene.actuators;
  const AxisFinder finder(scene);
  std::map<AxisIndex, Actuators> by_axis;
  for (const SceneActuator& actuator : scene.actuators) {
    if (!is_on_joint(actuator)) continue;
    by_axis[axis_of(actuator, finder)].push_back(actuator);
  }
  std::set<std::string> folded;
  for (const auto& [index, actuators] : by_axis) {
    SceneAxis& axis = axis_at(scene, index);
    for (const SceneActuator& actuator : actuators) {
      axis.armature += actuator.gear * actuator.gear * actuator.armature;
      axis.damping += actuator.gear * actuator.gear * actuator.damping;
    }
    if (!make_a_drive(actuators)) continue;
    fold(actuators, axis);
    for (const SceneActuator& actuator : actuators) folded.insert(actuator.name);
  }
  std::erase_if(scene.actuators,
                [&](const SceneActuator& actuator) { return folded.contains(actuator.name); });
}

void hold_actuators_to_effort_limits(Scene& scene) {
  if (scene.actuators.empty()) return;
  const AxisFinder finder(scene);
  for (SceneActuator& actuator : scene.actuators) {
    if (!is_on_joint(actuator)) continue;
    const double effort = axis_at(scene, axis_of(actuator, finder)).effort_limit;
    if (effort < kNoLimit) bound_force(actuator, {-effort, effort}, actuator.gear);
  }
}

}  // namespace steel_sweep
