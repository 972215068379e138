#include "lib/study/init/strokes.h"

#include <fmt/core.h>

#include <map>

#include "lib/io/yaml/write_yaml.h"
#include "lib/model/kinematics.h"
#include "lib/study/check/mechanics.h"
#include "lib/study/init/robot_scene.h"

namespace steel_sweep {
namespace {

constexpr double kSettlingTime = 0.5;   // s, after the target has arrived
constexpr double kLongestTravel = 9.5;  // s

double stroke_speed(const RobotJoint& joint) {
  return std::min(joint.top_speed / 2, joint.is_angular ? 2.5 : 0.5);  // rad/s or m/s
}

// A joint without a limit goes nearly half a turn, or 0.1 m.
double farthest_position(const ModelDof& dof, const RobotJoint& joint, double sign) {
  constexpr double kClearance = 0.02;  // Of the way to the limit.
  const double limit = sign > 0 ? dof.upper : dof.lower;
  const double unlimited = dof.is_angular ? 3 : 0.1;  // rad or m
  const double way =
      std::abs(limit) < kNoBound ? (1 - kClearance) * std::abs(limit - dof.q) : unlimited;
  return dof.q + sign * std::min(way, stroke_speed(joint) * kLongestTravel);
}

// The model with one joint moved, and those that mimic it.
class PosedModel {
 public:
  explicit PosedModel(const Model& model) : start_(&model), posed_(model) {}

  const Model& with(std::size_t dof, double position) {
    posed_.dofs = start_->dofs;
    posed_.dofs[dof].q = position;
    follow_mimics(posed_, posed_.dofs);
    return posed_;
  }

 private:
  const Model* start_;
  Model posed_;
};

class ObstacleFinder {
 public:
  explicit ObstacleFinder(const Model& model)
      : posed_(model), find_contacts_(make_contact_finder(model, kRoom)) {
    for (const StartContact& contact : find_contacts_(start_states(model, {}, 0))) {
      double& least =
          at_start_.try_emplace({contact.shape_a, contact.shape_b}, kInfinity).first->second;
      least = std::min(least, contact.separation);
    }
    for (const double force : gravity_forces(model)) start_loads_.push_back(std::abs(force));
  }

  // Returns what keeps the joint from the position, or "".
  std::string obstacle_at(std::size_t dof, double position) {
    constexpr double kUsableEffort = 0.8;  // The rest accelerates the joint.
    const Model& model = posed_.with(dof, position);
    for (const StartContact& contact : find_contacts_(start_states(model, {}, 0))) {
      const auto before = at_start_.find({contact.shape_a, contact.shape_b});
      if (contact.separation <
          std::min(before != at_start_.end() ? before->second - kRoom : kRoom, kRoom))
        return fmt::format("`{}` would touch `{}`", owner_name(model, contact.shape_b),
                           owner_name(model, contact.shape_a));
    }
    const std::vector<double> forces = gravity_forces(model);
    for (std::size_t index = 0; index < forces.size(); ++index) {
      const ModelDof& other = model.dofs[index];
      if (other.q < other.lower - kRoom || other.q > other.upper + kRoom)
        return fmt::format("`{}` would pass its limit", model.dof_name(index));
      if (other.is_driven() &&
          std::abs(forces[index]) >
              std::max(kUsableEffort * other.effort_limit, start_loads_[index]))
        return fmt::format("gravity would take most of the effort of `{}`", model.dof_name(index));
    }
    return "";
  }

 private:
  static constexpr double kRoom = 1e-3;  // m, or rad for a hinge's limit

  PosedModel posed_;
  ContactFinder find_contacts_;
  std::map<std::pair<std::size_t, std::size_t>, double> at_start_;  // The shapes' separations.
  std::vector<double> start_loads_;
};

// Whether the drives alone decide where the link is.
bool is_placed_by_drives(const SceneModel& model, std::size_t dof) {
  if (articulation_of(model, dof).loop_count > 0) return false;
  for (int index = model.bodies[model.dofs[dof].body].info.last_dof; index != kernels::kNoDof;
       index = at(model.dofs, index).parent) {
    if (at(model.dofs, index).ke == 0) return false;
  }
  return true;
}

// A joint's own figures stay the same when its axis is flipped, so the link is held to where this
// model puts it: a hinge's by the angle between two rotations, and a slide's along the axis.
LimitedMetric link_error_metric(const SceneModel& model, const Stroke& stroke) {
  constexpr double kMaxTurnDeg = 10;  // The errors of all the joints above it add up.
  constexpr double kLeastLimitMm = 20;
  const std::size_t dof = stroke.joint->dof;
  PosedModel posed(model);
  const Model& at_end = posed.with(dof, stroke.end);
  const States states = start_states(at_end, {}, 0);
  const std::size_t link = model.dofs[dof].body;
  const Transform pose = pose_of(model.bodies[link], states[link]);
  const auto sum_of = [](std::initializer_list<std::pair<double, const char*>> terms) {
    std::string text;
    for (const auto& [factor, name] : terms) {
      if (std::abs(factor) > 1e-6) text += fmt::format("{:+.6f}{}", factor, name);
    }
    return text.substr(text.starts_with('+') ? 1 : 0);
  };
  const auto definition = [&](const std::string& value) {
    return fmt::format("kind: expression, body: {}, value: \"{}\"",
                       yaml_scalar(model.body_name(link)), value);
  };
  if (const auto& [v, w] = pose.rotation; stroke.joint->is_angular)
    return {"link_error_deg",
            definition(fmt::format("2 * acos(min(abs({}), 1)) / deg",
                                   sum_of({{v.x, "*qx"}, {v.y, "*qy"}, {v.z, "*qz"}, {w, "*qw"}}))),
            kMaxTurnDeg};
  const Vector axis = dof_lines(at_end, states, start_dofs(at_end))[dof].direction;
  return {"link_error_mm",
          definition(fmt::format("abs({}) / mm", sum_of({{axis.x, "*x"},
                                                         {axis.y, "*y"},
                                                         {axis.z, "*z"},
                                                         {-dot(axis, pose.position), ""}}))),
          std::max(std::round(1e3 * std::abs(stroke.end)), kLeastLimitMm)};
}

}  // namespace

std::vector<Stroke> strokes_of(const SceneModel& model, const Robot& robot) {
  constexpr int kPoses = 40;
  ObstacleFinder finder(model);
  std::vector<Stroke> strokes;
  for (const RobotJoint& joint : robot.joints) {
    if (joint.steps.empty()) continue;
    for (const double sign : {-1.0, 1.0}) {
      const double way = farthest_position(model.dofs[joint.dof], joint, sign) - joint.start;
      Stroke stroke = {&joint, joint.start + way, ""};
      for (int pose = 1; pose <= kPoses && stroke.obstacle.empty(); ++pose) {
        stroke.obstacle = finder.obstacle_at(joint.dof, joint.start + way * pose / kPoses);
        if (!stroke.obstacle.empty())
          stroke.end = joint.start + way * std::max(pose - 2, 0) / kPoses;
      }
      stroke.end = std::stod(short_number(stroke.end));
      const double least = joint.is_angular ? 0.05 : 0.002;  // rad or m
      if (std::abs(stroke.end - joint.start) >= least) strokes.push_back(std::move(stroke));
    }
  }
  return strokes;
}

// Durations are whole seconds, so that most strokes step together in one pack.
Variant motion_variant(const SceneModel& model, const Stroke& stroke) {
  const RobotJoint& joint = *stroke.joint;
  const double way = std::abs(stroke.end - joint.start);
  const double duration = std::max(std::ceil(way / stroke_speed(joint) + kSettlingTime), 2.0);
  const auto key = [&](const char* name) { return yaml_scalar("joints." + joint.name + name); };
  Variant variant = {
      .label = fmt::format("{} to {}", joint.name, short_number(stroke.end)),
      .set = fmt::format("{}: {}, {}: {}{}", key(".target"), short_number(stroke.end),
                         key(".target_rate"), short_number(way / (duration - kSettlingTime)),
                         duration > 2 ? fmt::format(", duration: {}", duration) : ""),
      .remark = stroke.obstacle.empty() ? "" : "Farther on, " + stroke.obstacle + "."};
  if (is_placed_by_drives(model, joint.dof))
    variant.metrics.push_back(link_error_metric(model, stroke));
  if (actuator_on(model, joint.dof) == nullptr) {
    // The force that bends the drive by a fiftieth of the error that is allowed.
    const double tolerance = model.dofs[joint.dof].ke * (joint.is_angular ? 7e-4 : 8e-5);
    variant.metrics.push_back({joint.is_angular ? "torque" : "force",
                               "kind: joint_torque, reduce: rms, joint: " + yaml_scalar(joint.name),
                               0, tolerance});
  }
  return variant;
}

}  // namespace steel_sweep
