#include "lib/remote/newton_joints.h"

#include <fmt/core.h>

#include <array>
#include <map>

#include "lib/remote/coordinates.h"
#include "lib/remote/python_text.h"

namespace steel_sweep {
namespace {

using python::call;
using python::keyword;
using python::literal;

constexpr const char* kSteering = R"(

# Each axis's place in joint_q and joint_qd, and by step its (target, target velocity, force).
AXES = [{axes}]
CONTROLS = {{{controls}}}
# By its place in body_q, joint_q and joint_qd: from each step on, a kinematic body's pose and twist.
MOTIONS = {{{motions}}}
FIRST_STEPS = {{place: sorted(stretches) for place, stretches in MOTIONS.items()}}


def steers(step):
    return step in CONTROLS or bool(MOTIONS)


def put(model, array, index, values):
    numbers = array.numpy()
    numbers.reshape(model.world_count, -1)[:, index : index + len(values)] = values
    array.assign(numbers)


def steer(model, control, state, step):
    for axis, (target, velocity, force) in CONTROLS.get(step, {{}}).items():
        q, qd = AXES[axis]
        like_q = len(control.joint_target_q) == model.joint_coord_count
        put(model, control.joint_target_q, q if like_q else qd, [target])
        put(model, control.joint_target_qd, qd, [velocity])
        put(model, control.joint_f, qd, [force])
    for (body, q, qd), stretches in MOTIONS.items():
        firsts = FIRST_STEPS[body, q, qd]
        since = firsts[bisect.bisect(firsts, step) - 1]
        start, twist = stretches[since]
        shift, turn = (wp.vec3(part) * ((step - since) * {dt}) for part in (twist[:3], twist[3:]))
        turned = wp.quat_from_axis_angle(wp.normalize(turn), wp.length(turn)) * start.q
        now = [*(start.p + shift), *turned]
        put(model, state.body_q, 7 * body, now)
        put(model, state.joint_q, q, now)
        put(model, state.body_qd, 6 * body, twist)
        put(model, state.joint_qd, qd, twist)
)";

Names axis_arguments(const ModelDof& dof) {
  static constexpr std::array<std::pair<const char*, double SceneAxis::*>, 11> kKeys = {
      {{"limit_lower", &SceneAxis::lower},
       {"limit_upper", &SceneAxis::upper},
       {"armature", &SceneAxis::armature},
       {"stiffness", &SceneAxis::stiffness},
       {"rest_q", &SceneAxis::rest_q},
       {"damping", &SceneAxis::damping},
       {"friction", &SceneAxis::friction},
       {"target_ke", &SceneAxis::ke},
       {"target_kd", &SceneAxis::kd},
       {"effort_limit", &SceneAxis::effort_limit},
       {"velocity_limit", &SceneAxis::velocity_limit}}};
  Names arguments;
  if (dof.is_scalar) arguments.push_back("axis=" + python::tuple(dof.direction));
  for (const auto& [name, key] : kKeys) {
    if (dof.*key != SceneAxis().*key) arguments.push_back(keyword(name, dof.*key));
  }
  // With a stiffness, Newton's MuJoCo would otherwise pass over the target velocity.
  if (dof.ke > 0 && (dof.target_velocity.start != 0 || dof.target_velocity.varies()))
    arguments.emplace_back("actuator_mode=newton.JointTargetMode.POSITION_VELOCITY");
  return arguments;
}

Names end_arguments(int parent, const Transform& on_parent, int child, const Transform& on_child) {
  Names arguments = {std::to_string(parent), std::to_string(child)};
  for (const auto& [name, frame] :
       {std::pair{"parent_xform=", on_parent}, {"child_xform=", on_child}}) {
    if (frame.position != Vector{} || frame.rotation != Rotation{})
      arguments.push_back(name + python::transform(frame));
  }
  return arguments;
}

std::string function_for(JointType type) {
  constexpr std::array<const char*, 5> kNames = {"revolute", "prismatic", "ball", "fixed", "d6"};
  return std::string("builder.add_joint_") + kNames.at(static_cast<std::size_t>(type));
}

std::string joint_statement(const Model& model, std::size_t index) {
  const ModelBody& body = model.bodies[index];
  const std::string start = fmt::format("joint[{}] = ", index);
  if (body.info.role == Role::kFloatingRoot)
    return call(start + "builder.add_joint_free", {std::to_string(index)});
  const SceneJoint& joint = model.joint_of(index);
  Names arguments = end_arguments(body.info.parent, body.parent_anchor, static_cast<int>(index),
                                  body.child_anchor);
  std::array<Names, 2> kinds;  // Of a d6: slides, then hinges.
  for (int i = 0; i < body.info.dof_count; ++i) {
    const ModelDof& dof = at(model.dofs, body.info.first_dof + i);
    const Names own = axis_arguments(dof);
    kinds[dof.is_angular ? 1 : 0].push_back("builder.JointDofConfig(" + join(own, ", ") + ")");
    if (joint.type != JointType::kD6 && i == 0)
      arguments.insert(arguments.end(), own.begin(), own.end());
  }
  if (joint.type == JointType::kD6)
    arguments.insert(arguments.end(), {"linear_axes=[" + join(kinds[0], ", ") + "]",
                                       "angular_axes=[" + join(kinds[1], ", ") + "]"});
  if (joint.collide_parent) arguments.emplace_back("collision_filter_parent=False");
  return call(start + function_for(joint.type), arguments);
}

bool is_implied(const Model& model, int first, int second) {
  const auto hangs = [&](int child, int parent) {
    return at(model.bodies, child).info.parent == parent &&
           !model.joint_of(static_cast<std::size_t>(child)).collide_parent;
  };
  return first == second || hangs(first, second) || hangs(second, first);
}

}  // namespace

std::string newton_articulation(const Model& model, const Articulation& articulation) {
  std::string text = "    joint = {}\n";
  for (const std::size_t body : articulation.links) text += joint_statement(model, body);
  text += "    builder.add_articulation(list(joint.values()))\n";
  for (const auto& [follower, leader, ratio, offset] : articulation.mimics) {
    text +=
        call("builder.set_joint_mimic", {fmt::format("joint[{}]", at(model.dofs, follower).body),
                                         fmt::format("joint[{}]", at(model.dofs, leader).body),
                                         "coeffs=" + literal(std::vector{offset, ratio})});
  }
  return text;
}

std::string newton_loops_and_filters(const Model& model) {
  std::string text;
  for (const ModelLoop* loop : all_loops(model)) {
    Names arguments =
        end_arguments(loop->parent, loop->parent_anchor, loop->child, loop->child_anchor);
    if (loop->type == JointType::kRevolute)
      arguments.push_back("axis=" + python::tuple(loop->axis));
    if (loop->parent == kNoBody) arguments.emplace_back("collision_filter_parent=False");
    text += call(function_for(loop->type), arguments);
  }
  const auto has_bits = [](const ModelShape& shape) {
    return shape.material.contype != 1 || shape.material.conaffinity != 1;
  };
  if (model.articulations.empty() && model.exclusions.empty() &&
      std::ranges::none_of(model.shapes, has_bits))
    return text;
  for (std::size_t first = 0; first < model.shapes.size(); ++first) {
    for (std::size_t second = first + 1; second < model.shapes.size(); ++second) {
      const ModelShape& a = model.shapes[first];
      const ModelShape& b = model.shapes[second];
      const bool is_excluded = a.body != kNoBody && b.body != kNoBody && groups_meet(a, b) &&
                               !may_collide(model, first, second) &&
                               !is_implied(model, a.body, b.body);
      if (!is_excluded && (a.body == b.body || share_bit(a.material, b.material))) continue;
      text += fmt::format("    builder.add_shape_collision_filter_pair({}, {})\n", first, second);
    }
  }
  return text;
}

std::string newton_steering(const Run& run) {
  const std::vector<ControlChange> changes = control_changes(run);
  if (changes.empty()) return "";
  const CoordinateLayout layout(run.model(), Family::kNewton);
  Names dofs;
  for (const std::size_t dof : scalar_dofs(run.model()))
    dofs.push_back(fmt::format("({}, {})", layout.of_dof(dof).position, layout.of_dof(dof).speed));
  std::string controls;
  std::map<std::size_t, std::string> stretches;
  for (const auto& [step, changed_dofs, bodies] : changes) {
    Names entries;
    for (const auto& [dof, control] : changed_dofs)
      entries.push_back(fmt::format(
          "{}: {}", dof, python::tuple({control.target, control.target_velocity, control.force})));
    if (!entries.empty()) controls += fmt::format("\n    {}: {{{}}},", step, join(entries, ", "));
    for (const auto& [body, state] : bodies) {
      const auto& [centre, rotation, v, w] = state;
      stretches[body] +=
          fmt::format("\n        {}: ({}, {}),", step, python::transform({centre, rotation}),
                      literal(std::vector{v.x, v.y, v.z, w.x, w.y, w.z}));
    }
  }
  std::string motions;
  for (const auto& [body, text] : stretches)
    motions += fmt::format("\n    ({}, {}, {}): {{{}\n    }},", body, layout.of_body(body).position,
                           layout.of_body(body).speed, text);
  const auto closed = [](const std::string& text) { return text.empty() ? text : text + "\n"; };
  return fmt::format(fmt::runtime(kSteering), fmt::arg("axes", join(dofs, ", ")),
                     fmt::arg("controls", closed(controls)), fmt::arg("motions", closed(motions)),
                     fmt::arg("dt", literal(run.clock.dt)));
}

}  // namespace steel_sweep
