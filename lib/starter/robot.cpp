#include "lib/starter/robot.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/check/mechanics.h"
#include "lib/model/kinematics.h"
#include "lib/model/solids.h"
#include "lib/starter/reach.h"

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
double load_on(const Model& model, const JointFigures& joint) {
  const ModelAxis& axis = model.axes[joint.axis];
  const ModelTree& tree = tree_of(model, joint.axis);
  if (!is_floating(model, tree)) return std::abs(joint.gravity_force);
  const States start = start_states(model, {}, 0);
  const Vector pivot = axis_lines(model, start, start_axes(model))[joint.axis].point;
  double mass = 0;
  double reach = 0;
  for (const std::size_t link : tree.links) {
    const ModelBody& body = model.bodies[link];
    mass += body.mass;
    if (moves_with(model, body, joint.axis))
      reach = std::max(reach, length(start[link].centre - pivot) + body.radius);
  }
  return mass * length(model.scene.gravity) / 2 * (axis.turns ? reach / 4 : 1);
}

// ke = max(I·ω², load / droop), kd = 2·√(ke·I)
SuggestedDrive suggest_drive(const Model& model, const JointFigures& joint) {
  const ModelAxis& axis = model.axes[joint.axis];
  const double droop = axis.turns ? 0.02 : 0.002;  // rad or m
  SuggestedDrive drive = {axis.name, axis.turns, axis.ke > 0, axis.ke, axis.kd};
  if (!drive.is_given) {
    drive.ke = std::max(joint.inertia * kSuggestedFrequency * kSuggestedFrequency,
                        load_on(model, joint) / droop);
    drive.kd = 2 * std::sqrt(drive.ke * joint.inertia);
  }
  drive.start = std::clamp(axis.q, axis.lower, axis.upper);
  drive.is_moved = drive.start != axis.q;
  const double above = axis.upper - drive.start;
  const double below = drive.start - axis.lower;
  const double size = std::min({10 * droop, std::max(above, below) / 2,
                                std::max(2 * axis.effort_limit / drive.ke, 2 * droop)});
  drive.step = above >= below ? size : -size;
  return drive;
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

void add_drives(const Model& model, const std::vector<JointFigures>& driven, Robot& robot) {
  const std::vector<std::size_t> hinges = free_hinges(model, driven);
  const Reach reach = find_reach(model, hinges);
  for (JointFigures joint : driven) {
    const ModelAxis& axis = model.axes[joint.axis];
    joint.gravity_force = reach.loads[joint.axis];
    robot.drives.push_back(suggest_drive(model, joint));
    if (reach.is_far_heavier && reach.positions[joint.axis] != axis.q)
      robot.drives.back().reach = reach.positions[joint.axis];
    if (hinges.empty() || joint.gravity_force <= axis.effort_limit) continue;
    robot.warnings.push_back(
        fmt::format("warning: `{}` cannot hold every pose: one takes {} {}, over its effort limit "
                    "of {}; no gains "
                    "mend that, so the sweeps stay near the start",
                    axis.name, format_rounded(joint.gravity_force, 3), axis.turns ? "N·m" : "N",
                    format_rounded(axis.effort_limit)));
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

Robot study(const Run& run) {
  const Model& model = run.model();
  const Mechanics mechanics = analyse(run);
  const auto any_axis = [&](auto test) { return std::ranges::any_of(model.axes, test); };
  // Where the model says which joints have motors, the others stay passive.
  const bool names_motors = any_axis([](const ModelAxis& axis) { return axis.has_motor; });
  std::vector<JointFigures> driven;
  for (const JointFigures& joint : mechanics.joints) {
    const bool is_driven = names_motors ? model.axes[joint.axis].has_motor : true;
    if (is_driven && !is_follower(model, joint.axis)) driven.push_back(joint);
  }
  Robot robot;
  add_drives(model, driven, robot);
  robot.overlaps = std::ranges::any_of(
      mechanics.contacts, [](const ContactFigures& contact) { return contact.separation < 0; });
  robot.floats = std::ranges::any_of(model.trees, [&](const ModelTree& tree) {
    return is_floating(model, tree) && tree.axis_count > 6;
  });
  robot.has_ground = model.scene.ground.has_value();
  robot.overlaps_itself = overlaps_itself(model, mechanics);
  robot.lowest = lowest_point(model);
  if (any_axis([](const ModelAxis& axis) { return axis.is_bounded(); }))
    robot.switches.emplace_back("enable_joint_limits: true");
  if (any_axis([](const ModelAxis& axis) { return axis.velocity_limit < kNoLimit; }))
    robot.switches.emplace_back("enable_joint_velocity_limits: true");
  if (any_axis([](const ModelAxis& axis) { return axis.friction > 0; }))
    robot.switches.emplace_back("enable_joint_friction: true");
  if (any_axis([](const ModelAxis& axis) { return axis.effort_limit < kNoLimit; }))
    robot.switches.emplace_back("drive_mode: rows");
  return robot;
}

}  // namespace steel_sweep
