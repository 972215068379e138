#include "lib/init/robot.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/check/mechanics.h"
#include "lib/init/reach.h"
#include "lib/model/kinematics.h"
#include "lib/model/solids.h"

namespace steel_sweep {
namespace {

bool is_floating(const Model& model, const ModelTree& tree) {
  return model.bodies[tree.links[0]].link.role == Role::kFloatingRoot;
}

bool moves_with(const Model& model, const ModelBody& body, std::size_t axis) {
  int own = body.link.last_axis;
  while (own > static_cast<int>(axis)) own = at(model.axes, own).parent;
  return own == static_cast<int>(axis);
}

// A limb of a floating model may have to carry half of its weight, at a quarter of the limb's
// reach.
double load_on(const Model& model, std::size_t index, double gravity_force) {
  const ModelAxis& axis = model.axes[index];
  const ModelTree& tree = tree_of(model, index);
  if (!is_floating(model, tree)) return gravity_force;
  const States start = start_states(model, {}, 0);
  const Vector pivot = axis_lines(model, start, start_axes(model))[index].point;
  double mass = 0;
  double reach = 0;
  for (const std::size_t link : tree.links) {
    const ModelBody& body = model.bodies[link];
    mass += body.mass;
    if (moves_with(model, body, index))
      reach = std::max(reach, length(start[link].centre - pivot) + body.radius);
  }
  return mass * length(model.scene.gravity) / 2 * (axis.turns ? reach / 4 : 1);
}

// What a drive works against, in its joint's units.
struct Burden {
  double inertia, gravity, friction, damping;
};

// A joint also moves those that mimic it.
Burden burden_of(const Model& model, const std::vector<JointFigures>& joints,
                 const JointFigures& joint) {
  const ModelAxis& axis = model.axes[joint.axis];
  Burden burden = {joint.inertia, joint.gravity_force, axis.friction, axis.damping};
  for (const ModelMimic& mimic : tree_of(model, joint.axis).mimics) {
    if (mimic.leader != static_cast<int>(joint.axis)) continue;
    const JointFigures& follower =
        *std::ranges::find(joints, static_cast<std::size_t>(mimic.follower), &JointFigures::axis);
    const double ratio = std::abs(mimic.ratio);
    burden.inertia += ratio * ratio * follower.inertia;
    burden.gravity += ratio * follower.gravity_force;
    burden.friction += ratio * model.axes[follower.axis].friction;
    burden.damping += ratio * ratio * model.axes[follower.axis].damping;
  }
  return burden;
}

// A move that takes a quarter of a second at the top speed. A critically damped drive that can
// accelerate by a overshoots once its move is over 8a/ω².
std::vector<double> steps_for(const ModelAxis& axis, const Burden& burden) {
  const double largest = axis.turns ? 0.2 : 0.02;  // rad or m
  const double spare = axis.effort_limit - burden.friction;
  if (spare <= 0) return {};
  const double brakable =
      8 * (spare - burden.gravity) / burden.inertia / (kSuggestedFrequency * kSuggestedFrequency);
  const double top_speed = std::min(axis.velocity_limit, spare / burden.damping);
  const double size = std::min(std::clamp(brakable, largest / 2, largest), top_speed / 4);
  std::vector<double> steps = {std::min(size, (axis.upper - axis.q) / 2),
                               -std::min(size, (axis.q - axis.lower) / 2)};
  if (axis.q - axis.lower > axis.upper - axis.q) std::swap(steps[0], steps[1]);
  if (std::abs(steps[1]) < std::abs(steps[0]) / 2) steps.pop_back();
  std::erase(steps, 0.0);
  return steps;
}

// ke = max(I·ω², (load + friction) / droop, damping·ω/2), kd = 2·√(ke·I)
void suggest_drive(const ModelAxis& axis, const Burden& burden, double load, RobotJoint& joint) {
  const double droop = axis.turns ? 0.02 : 0.002;  // rad or m
  joint.is_driven = true;
  joint.is_given = axis.ke > 0;
  joint.ke =
      joint.is_given
          ? axis.ke
          : std::max({burden.inertia * kSuggestedFrequency * kSuggestedFrequency,
                      (load + burden.friction) / droop, burden.damping * kSuggestedFrequency / 2});
  joint.kd = joint.is_given ? axis.kd : 2 * std::sqrt(joint.ke * burden.inertia);
  joint.steps = steps_for(axis, burden);
}

bool is_overpowered(const ModelAxis& axis, double holding_force) {
  return std::abs(holding_force) > axis.effort_limit + axis.friction;
}

// The bound that it falls toward.
double stop_of(const ModelAxis& axis, double holding_force) {
  return holding_force > 0 ? axis.lower : axis.upper;
}

// Those that may be posed freely. With a passive joint or a loop, a pose would not stay put.
std::vector<std::size_t> free_hinges(const Model& model, const std::vector<JointFigures>& driven) {
  std::size_t held = driven.size();
  for (const ModelTree& tree : model.trees) held += tree.loops.empty() ? tree.mimics.size() : 0;
  std::vector<std::size_t> hinges;
  for (const JointFigures& joint : driven) {
    const ModelTree& tree = tree_of(model, joint.axis);
    if (held == model.axes.size() && model.axes[joint.axis].turns && tree.loops.empty() &&
        std::ranges::count(tree.mimics, static_cast<int>(joint.axis), &ModelMimic::leader) == 0)
      hinges.push_back(joint.axis);
  }
  return hinges;
}

std::string weakness(const Model& model, std::size_t index, const char* what, double load) {
  const ModelAxis& axis = model.axes[index];
  return fmt::format("{}: `{}` {} takes {} {}, over its effort limit of {}",
                     describe(model.joint_of(axis.body).place), axis.name, what,
                     format_rounded(std::abs(load), 3), axis.turns ? "N·m" : "N",
                     format_rounded(axis.effort_limit));
}

void add_drives(const Model& model, const std::vector<JointFigures>& joints,
                const std::vector<JointFigures>& driven, Robot& robot) {
  const std::vector<std::size_t> hinges = free_hinges(model, driven);
  const Reach reach = find_reach(model, hinges);
  std::vector<JointFigures> loaded = joints;
  for (JointFigures& joint : loaded) joint.gravity_force = reach.loads[joint.axis];
  for (std::size_t place = 0; place < joints.size(); ++place) {
    const std::size_t index = joints[place].axis;
    if (std::ranges::count(driven, index, &JointFigures::axis) == 0) continue;
    const ModelAxis& axis = model.axes[index];
    const Burden burden = burden_of(model, loaded, loaded[place]);
    RobotJoint& joint = robot.joints[place];
    suggest_drive(axis, burden, load_on(model, index, burden.gravity), joint);
    if (reach.is_far_heavier && reach.positions[index] != axis.q)
      joint.reach = reach.positions[index];
    if (burden.friction >= axis.effort_limit)
      robot.jammed.push_back(weakness(model, index, "cannot move: friction", burden.friction));
    const double at_start = joints[place].gravity_force;
    if (is_overpowered(axis, at_start) && axis.q == stop_of(axis, at_start)) {
      joint.steps.clear();
    } else if (is_overpowered(axis, at_start)) {
      robot.too_weak_to_start.push_back(
          weakness(model, index, "cannot hold its start: that", at_start));
    } else if (is_overpowered(axis, reach.loads[index])) {
      robot.too_weak_to_reach.push_back(
          weakness(model, index, "cannot hold every pose: one", reach.loads[index]));
    }
  }
}

double lowest_point(const Model& model) {
  const States start = start_states(model, {}, 0);
  double lowest = std::numeric_limits<double>::infinity();
  for (const ModelShape& shape : model.shapes) {
    if (shape.body == kNoBody) continue;
    const Transform pose = pose_in(model, start, shape.body) * shape.pose;
    lowest = std::min(
        lowest, pose.position.z - extent_along(shape, inverse(pose.rotation) * Vector{0, 0, -1}));
  }
  return std::isfinite(lowest) ? lowest : 0;
}

bool overlaps_itself(const Model& model, const Mechanics& mechanics) {
  const auto tree_with = [&](std::size_t shape) {
    return model.shapes[shape].body == kNoBody ? kernels::kNoTree
                                               : model.body_of(model.shapes[shape]).link.tree;
  };
  return std::ranges::any_of(mechanics.contacts, [&](const ContactFigures& contact) {
    return contact.separation < -kNoticeableOverlap &&
           tree_with(contact.shape_a) != kernels::kNoTree &&
           tree_with(contact.shape_a) == tree_with(contact.shape_b);
  });
}

}  // namespace

std::vector<RobotJoint> legal_start(const Model& model) {
  std::vector<ModelAxis> axes = model.axes;
  for (const ModelTree& tree : model.trees) {
    for (const auto& [follower, leader, ratio, offset] : tree.mimics) {
      const auto [lower, upper] = std::minmax({(at(axes, follower).lower - offset) / ratio,
                                               (at(axes, follower).upper - offset) / ratio});
      if (ratio != 0) at(axes, leader).q = std::clamp(at(axes, leader).q, lower, upper);
    }
  }
  const std::vector<double> forces = gravity_forces(model);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    ModelAxis& axis = axes[index];
    axis.q = std::clamp(axis.q, axis.lower, axis.upper);
    // A joint with next to no travel, such as a suspension, is meant to come to its stops.
    const bool is_short = axis.upper - axis.lower <= (axis.turns ? 0.1 : 0.02);  // rad or m
    if (is_short && is_overpowered(axis, forces[index])) axis.q = stop_of(axis, forces[index]);
  }
  for (const ModelTree& tree : model.trees) {
    // A follower may lead another.
    for (std::size_t pass = 0; pass < tree.mimics.size(); ++pass) {
      for (const auto& [follower, leader, ratio, offset] : tree.mimics)
        at(axes, follower).q = ratio * at(axes, leader).q + offset + 0.0;
    }
  }
  std::vector<RobotJoint> joints;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    if (!axes[index].is_scalar) continue;
    joints.push_back({.name = axes[index].name,
                      .turns = axes[index].turns,
                      .is_follower = is_follower(model, index),
                      .start = axes[index].q,
                      .is_moved = axes[index].q != model.axes[index].q});
  }
  return joints;
}

Robot study(const Run& run, bool drives_all) {
  const Model& model = run.model();
  const Mechanics mechanics = analyse(run);
  drives_all = drives_all || std::ranges::none_of(model.axes, &ModelAxis::has_motor);
  std::vector<JointFigures> driven;
  for (const JointFigures& joint : mechanics.joints) {
    if ((drives_all || model.axes[joint.axis].has_motor) && !is_follower(model, joint.axis))
      driven.push_back(joint);
  }
  Robot robot;
  robot.joints = legal_start(model);
  add_drives(model, mechanics.joints, driven, robot);
  robot.overlaps = std::ranges::any_of(
      mechanics.contacts, [](const ContactFigures& contact) { return contact.separation < 0; });
  robot.floats = std::ranges::any_of(model.trees, [&](const ModelTree& tree) {
    return is_floating(model, tree) && tree.axis_count > 6;
  });
  robot.has_ground = model.scene.ground.has_value();
  robot.overlaps_itself = overlaps_itself(model, mechanics);
  robot.lowest = lowest_point(model);
  return robot;
}

}  // namespace steel_sweep
