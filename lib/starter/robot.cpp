#include "lib/starter/robot.h"

#include <algorithm>

#include "lib/check/mechanics.h"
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
double load_on(const Model& model, const JointFigures& joint) {
  const ModelAxis& axis = model.axes[joint.axis];
  const ModelTree& tree = at(model.trees, model.bodies[axis.body].link.tree);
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

bool is_follower(const Model& model, std::size_t axis) {
  return std::ranges::count(at(model.trees, model.bodies[model.axes[axis].body].link.tree).mimics,
                            static_cast<int>(axis), &ModelMimic::follower) > 0;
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
  const auto tree_of = [&](std::size_t shape) {
    return model.shapes[shape].body == kNoBody ? kernels::kNoTree
                                               : model.body_of(model.shapes[shape]).link.tree;
  };
  return std::ranges::any_of(mechanics.contacts, [&](const ContactFigures& contact) {
    return contact.separation < -5e-4 && tree_of(contact.shape_a) != kernels::kNoTree &&
           tree_of(contact.shape_a) == tree_of(contact.shape_b);
  });
}

}  // namespace

Robot study(const Run& run) {
  const Model& model = run.model();
  const Mechanics mechanics = analyse(run);
  const auto any_axis = [&](auto test) { return std::ranges::any_of(model.axes, test); };
  // Where the model says which joints have motors, the others stay passive.
  const bool names_motors = any_axis([](const ModelAxis& axis) { return axis.has_motor; });
  Robot robot;
  for (const JointFigures& joint : mechanics.joints) {
    const bool is_driven = names_motors ? model.axes[joint.axis].has_motor : true;
    if (is_driven && !is_follower(model, joint.axis))
      robot.drives.push_back(suggest_drive(model, joint));
  }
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
