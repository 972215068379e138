#include "lib/study/init/robot.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/model/kinematics.h"
#include "lib/model/solids.h"
#include "lib/study/check/mechanics.h"
#include "lib/study/init/reach.h"

namespace steel_sweep {
namespace {

bool is_floating(const SceneModel& model, const Articulation& articulation) {
  return model.bodies[articulation.links[0]].info.role == Role::kFloatingRoot;
}

bool moves_with(const SceneModel& model, const ModelBody& body, std::size_t dof) {
  int ancestor = body.info.last_dof;
  while (ancestor > static_cast<int>(dof)) ancestor = at(model.dofs, ancestor).parent;
  return ancestor == static_cast<int>(dof);
}

// A limb of a floating model may have to carry half of its weight, at a quarter of the limb's
// reach.
double load_on(const SceneModel& model, std::size_t index, double gravity_force) {
  const ModelDof& dof = model.dofs[index];
  const Articulation& articulation = articulation_of(model, index);
  if (!is_floating(model, articulation)) return gravity_force;
  const States start = start_states(model, {}, 0);
  const Vector pivot = dof_lines(model, start, start_dofs(model))[index].point;
  double mass = 0;
  double reach = 0;
  for (const std::size_t link : articulation.links) {
    const ModelBody& body = model.bodies[link];
    mass += body.mass;
    if (moves_with(model, body, index))
      reach = std::max(reach, length(start[link].centre - pivot) + body.radius);
  }
  return mass * length(model.gravity) / 2 * (dof.is_angular ? reach / 4 : 1);
}

// What a drive works against, in its joint's units.
struct DriveLoad {
  double inertia, gravity, friction, damping;
};

// Includes the joints that mimic this one, since its drive moves them too.
DriveLoad drive_load_of(const SceneModel& model, const std::vector<JointFigures>& joints,
                        const JointFigures& joint) {
  const ModelDof& dof = model.dofs[joint.dof];
  DriveLoad drive_load = {joint.inertia, joint.gravity_force, dof.friction, dof.damping};
  for (const ModelMimic& mimic : model.mimics_of(articulation_of(model, joint.dof))) {
    if (mimic.leader != static_cast<int>(joint.dof)) continue;
    const JointFigures& follower =
        *std::ranges::find(joints, static_cast<std::size_t>(mimic.follower), &JointFigures::dof);
    const double ratio = std::abs(mimic.ratio);
    drive_load.inertia += ratio * ratio * follower.inertia;
    drive_load.gravity += ratio * follower.gravity_force;
    drive_load.friction += ratio * model.dofs[follower.dof].friction;
    drive_load.damping += ratio * ratio * model.dofs[follower.dof].damping;
  }
  return drive_load;
}

double top_speed_of(const ModelDof& dof, const DriveLoad& drive_load) {
  return std::min(dof.velocity_limit,
                  (dof.effort_limit - drive_load.friction) / drive_load.damping);
}

// Returns the step sizes to test. A step takes at most a quarter of a second at top speed. A
// critically damped drive with acceleration limit a overshoots once its step is over 8a/ω².
std::vector<double> steps_for(const ModelDof& dof, const DriveLoad& drive_load) {
  const double largest = dof.is_angular ? 0.2 : 0.02;  // rad or m
  const double spare = dof.effort_limit - drive_load.friction;
  if (spare <= 0) return {};
  const double brakable = 8 * (spare - drive_load.gravity) / drive_load.inertia /
                          (kSuggestedFrequency * kSuggestedFrequency);
  const double size =
      std::min(std::clamp(brakable, largest / 2, largest), top_speed_of(dof, drive_load) / 4);
  std::vector<double> steps = {std::min(size, (dof.upper - dof.q) / 2),
                               -std::min(size, (dof.q - dof.lower) / 2)};
  if (dof.q - dof.lower > dof.upper - dof.q) std::swap(steps[0], steps[1]);
  if (std::abs(steps[1]) < std::abs(steps[0]) / 2) steps.pop_back();
  std::erase(steps, 0.0);
  return steps;
}

// ke = max(I·ω², (load + friction) / droop, damping·ω/2), kd = 2·√(ke·I)
void suggest_drive(const ModelDof& dof, const DriveLoad& drive_load, double load,
                   RobotJoint& joint) {
  const double droop = dof.is_angular ? 0.02 : 0.002;  // rad or m
  joint.is_driven = true;
  joint.is_given = dof.ke > 0;
  joint.ke = joint.is_given
                 ? dof.ke
                 : std::max({drive_load.inertia * kSuggestedFrequency * kSuggestedFrequency,
                             (load + drive_load.friction) / droop,
                             drive_load.damping * kSuggestedFrequency / 2});
  joint.kd = joint.is_given ? dof.kd : 2 * std::sqrt(joint.ke * drive_load.inertia);
  joint.steps = steps_for(dof, drive_load);
  joint.top_speed = top_speed_of(dof, drive_load);
}

bool is_overpowered(const ModelDof& dof, double holding_force) {
  return std::abs(holding_force) > dof.effort_limit + dof.friction;
}

// Returns the joint limit that gravity pulls the dof toward.
double stop_of(const ModelDof& dof, double holding_force) {
  return holding_force > 0 ? dof.lower : dof.upper;
}

// Returns the revolute dofs that may be posed freely. With a passive joint or a loop, a pose would
// not stay put.
std::vector<std::size_t> free_hinges(const SceneModel& model,
                                     const std::vector<JointFigures>& driven) {
  std::size_t held = driven.size();
  for (const Articulation& articulation : model.articulations)
    held += model.loops_of(articulation).empty() ? model.mimics_of(articulation).size() : 0;
  std::vector<std::size_t> hinges;
  for (const JointFigures& joint : driven) {
    const Articulation& articulation = articulation_of(model, joint.dof);
    if (held == model.dofs.size() && model.dofs[joint.dof].is_angular &&
        model.loops_of(articulation).empty() &&
        std::ranges::count(model.mimics_of(articulation), static_cast<int>(joint.dof),
                           &ModelMimic::leader) == 0)
      hinges.push_back(joint.dof);
  }
  return hinges;
}

std::string weakness(const SceneModel& model, std::size_t index, const char* what, double load) {
  const ModelDof& dof = model.dofs[index];
  return fmt::format("{}: `{}` {} takes {} {}, over its effort limit of {}",
                     describe(model.joint_of(dof.body).place), model.dof_name(index), what,
                     format_rounded(std::abs(load), 3), dof.is_angular ? "N·m" : "N",
                     format_rounded(dof.effort_limit));
}

void add_drives(const SceneModel& model, const std::vector<JointFigures>& joints,
                const std::vector<JointFigures>& driven, Robot& robot) {
  const std::vector<std::size_t> hinges = free_hinges(model, driven);
  const Reach reach = find_reach(model, hinges);
  std::vector<JointFigures> loaded = joints;
  for (JointFigures& joint : loaded) joint.gravity_force = reach.loads[joint.dof];
  for (std::size_t joint_index = 0; joint_index < joints.size(); ++joint_index) {
    const std::size_t index = joints[joint_index].dof;
    if (std::ranges::count(driven, index, &JointFigures::dof) == 0) continue;
    const ModelDof& dof = model.dofs[index];
    const DriveLoad drive_load = drive_load_of(model, loaded, loaded[joint_index]);
    RobotJoint& joint = robot.joints[joint_index];
    suggest_drive(dof, drive_load, load_on(model, index, drive_load.gravity), joint);
    if (reach.is_far_heavier && reach.positions[index] != dof.q)
      joint.reach = reach.positions[index];
    if (drive_load.friction >= dof.effort_limit)
      robot.jammed.push_back(weakness(model, index, "cannot move: friction", drive_load.friction));
    const double at_start = joints[joint_index].gravity_force;
    if (is_overpowered(dof, at_start) && dof.q == stop_of(dof, at_start)) {
      joint.steps.clear();
    } else if (is_overpowered(dof, at_start)) {
      robot.too_weak_to_start.push_back(
          weakness(model, index, "cannot hold its start: that", at_start));
    } else if (is_overpowered(dof, reach.loads[index])) {
      robot.too_weak_to_reach.push_back(
          weakness(model, index, "cannot hold every pose: one", reach.loads[index]));
    }
  }
}

double lowest_point(const SceneModel& model) {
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

bool overlaps_itself(const SceneModel& model, const Mechanics& mechanics) {
  const auto articulation_with = [&](std::size_t shape) {
    return model.shapes[shape].body == kNoBody
               ? kernels::kNoArticulation
               : model.body_of(model.shapes[shape]).info.articulation;
  };
  return std::ranges::any_of(mechanics.contacts, [&](const ContactFigures& contact) {
    return contact.separation < -kNoticeableOverlap &&
           articulation_with(contact.shape_a) != kernels::kNoArticulation &&
           articulation_with(contact.shape_a) == articulation_with(contact.shape_b);
  });
}

}  // namespace

void follow_mimics(const Model& model, std::vector<ModelDof>& dofs) {
  for (const Articulation& articulation : model.articulations) {
    // A follower may lead another.
    for (std::size_t pass = 0; pass < model.mimics_of(articulation).size(); ++pass) {
      for (const auto& [follower, leader, ratio, offset, softness] : model.mimics_of(articulation))
        at(dofs, follower).q = ratio * at(dofs, leader).q + offset + 0.0;
    }
  }
}

std::vector<RobotJoint> legal_start(const SceneModel& model) {
  std::vector<ModelDof> dofs = model.dofs;
  for (const Articulation& articulation : model.articulations) {
    for (const auto& [follower, leader, ratio, offset, softness] : model.mimics_of(articulation)) {
      const auto [lower, upper] = std::minmax({(at(dofs, follower).lower - offset) / ratio,
                                               (at(dofs, follower).upper - offset) / ratio});
      if (ratio != 0) at(dofs, leader).q = std::clamp(at(dofs, leader).q, lower, upper);
    }
  }
  const std::vector<double> forces = gravity_forces(model);
  for (std::size_t index = 0; index < dofs.size(); ++index) {
    ModelDof& dof = dofs[index];
    dof.q = std::clamp(dof.q, dof.lower, dof.upper);
    // A joint with next to no travel, such as a suspension, is meant to come to its stops.
    const bool is_short = dof.upper - dof.lower <= (dof.is_angular ? 0.1 : 0.02);  // rad or m
    if (is_short && is_overpowered(dof, forces[index])) dof.q = stop_of(dof, forces[index]);
  }
  follow_mimics(model, dofs);
  std::vector<RobotJoint> joints;
  for (std::size_t index = 0; index < dofs.size(); ++index) {
    if (!dofs[index].is_scalar) continue;
    joints.push_back({.name = model.dof_name(index),
                      .dof = index,
                      .is_angular = dofs[index].is_angular,
                      .is_follower = is_follower(model, index),
                      .start = dofs[index].q,
                      .is_moved = dofs[index].q != model.dofs[index].q});
  }
  return joints;
}

Robot study(const Run& run, bool drives_all) {
  const SceneModel& model = run.model();
  const Mechanics mechanics = analyse(run);
  const auto has_motor = [&](std::size_t dof) { return model.axis_of(dof).has_motor; };
  drives_all =
      drives_all || (model.actuators.empty() &&
                     std::ranges::none_of(mechanics.joints, has_motor, &JointFigures::dof));
  std::vector<JointFigures> driven;
  for (const JointFigures& joint : mechanics.joints) {
    if ((drives_all || has_motor(joint.dof)) && !is_follower(model, joint.dof))
      driven.push_back(joint);
  }
  Robot robot;
  robot.joints = legal_start(model);
  add_drives(model, mechanics.joints, driven, robot);
  robot.overlaps = std::ranges::any_of(
      mechanics.contacts, [](const ContactFigures& contact) { return contact.separation < 0; });
  robot.floats = std::ranges::any_of(model.articulations, [&](const Articulation& articulation) {
    return is_floating(model, articulation) && articulation.dof_count > 6;
  });
  robot.has_ground = model.ground() != nullptr;
  robot.overlaps_itself = overlaps_itself(model, mechanics);
  std::set<int> triangle_links;
  for (const ModelShape& shape : model.shapes) {
    if (shape.body != kNoBody && shape.mesh && shape.mesh->form == CollideAs::kTriangles)
      triangle_links.insert(shape.body);
  }
  robot.has_triangle_links = triangle_links.size() > 1;
  robot.mass = mechanics.mass;
  robot.lowest = lowest_point(model);
  return robot;
}

}  // namespace steel_sweep
