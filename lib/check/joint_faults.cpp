// Joints that start wrong, are switched off, or cannot do their job.
#include <fmt/core.h>

#include "lib/check/faults.h"
#include "lib/engine/topology.h"
#include "lib/plan/automatic.h"

namespace steel_sweep {
namespace {

std::string with_unit(const ModelAxis& axis, double value) {
  return format_rounded(value, 3) + (axis.turns ? " rad" : " m");
}

// A robot's joints tend to share these, so each is reported once.
void check_switches(const Run& run, Findings& findings) {
  const Model& model = run.model();
  const auto report = [&](auto applies, Level level, const char* code, const std::string& fault) {
    const auto first = std::ranges::find_if(model.axes, applies);
    if (first == model.axes.end()) return;
    const auto others = std::ranges::count_if(model.axes, applies) - 1;
    findings.add_on_joint(
        level, code, model.source_of(first->body),
        fmt::format("the joint {} {}", others > 0 ? fmt::format("and {} more have", others) : "has",
                    fault));
  };
  const auto check = [&](auto is_authored, const char* key, const char* option, const char* code) {
    if (is_switched_off_by_user(run, option))
      report(is_authored, Level::kWarning, code,
             fmt::format("`{}`, which `{}` ignores because of `{}: false`", key, run.solver->name,
                         option));
  };
  check([](const ModelAxis& axis) { return axis.is_bounded(); }, "limits", "enable_joint_limits",
        "limits-off");
  check([](const ModelAxis& axis) { return axis.velocity_limit < kNoLimit; }, "velocity_limit",
        "enable_joint_velocity_limits", "velocity-limits-off");
  check([](const ModelAxis& axis) { return axis.friction > 0; }, "friction",
        "enable_joint_friction", "joint-friction-off");
  if (const Value* mode = run.settings.find("drive_mode");
      mode != nullptr && *mode == Value("augmented"))
    report([](const ModelAxis& axis) { return axis.is_driven() && axis.effort_limit < kNoLimit; },
           Level::kWarning, "effort-limits-off",
           "an `effort_limit`, which a drive can exceed because of `drive_mode: augmented`");
  const Solver& solver = *run.solver;
  const bool keeps_friction =
      can_enforce_friction(solver) || is_switched_off_by_user(run, "enable_joint_friction");
  for (const auto& [is_kept, key, member] :
       {std::tuple{keeps_friction, "friction", &AxisNumbers::friction},
        {solver.has(Feature::kArmature), "armature", &AxisNumbers::armature},
        {solver.has(Feature::kJointSpring), "stiffness", &AxisNumbers::stiffness},
        {solver.has(Feature::kJointDamping), "damping", &AxisNumbers::damping}}) {
    if (is_kept) continue;
    const bool needs_gpu = member == &AxisNumbers::friction && solver.has(Feature::kJointFriction);
    report(
        [own = member](const ModelAxis& axis) { return axis.*own > 0; }, Level::kError,
        "ignored-by-solver",
        fmt::format(
            "`{}`, which `{}` {}", key, solver.name,
            needs_gpu
                ? "has only on CUDA; run it on a GPU, or set `enable_joint_friction: false`"
                : fmt::format("does not have; use another solver, or set `joints.*.{}: 0`", key)));
  }
  const auto swings = [&](const ModelAxis& axis) {
    return !axis.is_driven() && axis.effort_limit < kNoLimit &&
           !is_follower(model, static_cast<std::size_t>(&axis - model.axes.data()));
  };
  report(swings, Level::kNote, "no-drive",
         "an `effort_limit` but no `ke` or `kd`, and so will swing freely; for a URDF or MJCF, "
         "`steel-sweep init` suggests gains");
}

void check_numbers(const ModelAxis& axis, const SceneBody& source, Findings& findings) {
  constexpr double kLongTravel = 20;  // m
  for (const auto& [key, value] : {std::pair{"q", axis.q},
                                   {"limits", axis.lower},
                                   {"limits", axis.upper},
                                   {"rest_q", axis.rest_q},
                                   {"target", axis.target.start}}) {
    const std::string number = format_rounded(value);
    if (axis.turns && looks_like_degrees(value))
      findings.add_on_joint(
          Level::kWarning, "degrees", source,
          fmt::format("the joint's `{0}` holds {1}, which is taken as radians; for "
                      "degrees write `{1} * deg`, or {2} in a URDF",
                      key, number, format_rounded(value * portable::kPi / 180)));
    if (!axis.turns && std::abs(value) >= kLongTravel && std::abs(value) < kNoBound)
      findings.add_on_joint(
          Level::kWarning, "millimetres", source,
          fmt::format("the joint's `{0}` holds {1}, which is taken as metres; for "
                      "millimetres write `{1} * mm`, or {2} in a URDF",
                      key, number, format_rounded(value / 1e3)));
  }
  if (const double excess = std::max(axis.lower - axis.q, axis.q - axis.upper); excess > 1e-6) {
    findings.add_on_joint(
        Level::kWarning, "outside-limits", source,
        fmt::format("the joint starts {} outside its limits, and enforcing them will "
                    "throw it; move `q` inside",
                    with_unit(axis, excess)));
  }
  for (const auto& [is_idle, key, needed] :
       {std::tuple{axis.ke == 0 && axis.target.is_set(), "target", "ke"},
        {axis.ke == 0 && std::isfinite(axis.target_rate), "target_rate", "ke"},
        {axis.kd == 0 && axis.target_velocity.is_set(), "target_velocity", "kd"},
        {axis.stiffness == 0 && axis.rest_q != 0, "rest_q", "stiffness"}}) {
    if (!is_idle) continue;
    findings.add_on_joint(
        Level::kWarning, "idle-target", source,
        fmt::format("the joint's `{}` does nothing without `{}`; give it one", key, needed));
  }
}

void check_link(const Run& run, std::size_t index, const States& start, Findings& findings) {
  const Model& model = run.model();
  const ModelBody& body = model.bodies[index];
  const SceneBody& source = model.source_of(index);
  const SceneJoint& joint = model.joint_of(index);
  const double away = length(pose_of(body, start[index]).position - source.pose.position);
  if (source.has_position && joint.parent_anchor && away > 1e-4) {
    findings.add_on_joint(
        Level::kNote, "placed-by-joint", source,
        fmt::format("its joint starts it {} m from its `position`; remove that, or `parent_anchor`",
                    format_rounded(away, 3)));
  }
  if (source.linear_damping != run.settings.number("linear_damping") ||
      source.angular_damping != run.settings.number("angular_damping"))
    findings.add_on_joint(Level::kWarning, "idle-damping", source,
                          "a body's own damping does not act on a link; use the joint's `damping`");
  if (body.link.parent == kNoBody) return;
  const double other = at(model.bodies, body.link.parent).mass;
  const double ratio = std::max(body.mass, other) / std::min(body.mass, other);
  if (std::isinf(ratio) || !(ratio > kLargeMassRatio)) return;
  const bool stretches = run.solver->maximal_coordinates;
  findings.add_on_joint(
      stretches ? Level::kWarning : Level::kNote, "mass-ratio", source,
      fmt::format(
          "the masses across its joint are {} to 1; {}", format_rounded(ratio, 3),
          stretches ? "the joint will stretch, so add iterations or substeps, and watch `joint_gap`"
                    : "this solver holds the joint exactly, but limits and contacts converge "
                      "slowly, and `armature` helps"));
}

void check_tree(const Model& model, const ModelTree& tree, const States& start,
                Findings& findings) {
  for (const ModelLoop& loop : tree.loops) {
    const double gap = gap_of(model, start, loop);
    if (gap < 1e-4) continue;
    findings.add_on_joint(
        Level::kWarning, "open-loop", model.source_of(static_cast<std::size_t>(loop.child)),
        fmt::format("the loop `{}` starts {} mm open, and will snap shut; mend the "
                    "joints' `q`, or leave `parent_anchor` out",
                    loop.name, format_rounded(1e3 * gap, 3)));
  }
  for (const auto& [follower, leader, ratio, offset] : tree.mimics) {
    const ModelAxis& axis = at(model.axes, follower);
    const double wanted = ratio * at(model.axes, leader).q + offset;
    if (std::abs(axis.q - wanted) < 1e-4) continue;
    findings.add_on_joint(
        Level::kWarning, "mimic-mismatch", model.source_of(axis.body),
        fmt::format("the joint starts away from what it mimics, and will jump; set its `q` to {}",
                    format_rounded(wanted)));
  }
}

// Gravity loads a floating base's joints, or those of a loop, in ways that the tree does not show.
void check_strength(const Run& run, const JointFigures& joint, Findings& findings) {
  const Model& model = run.model();
  const ModelAxis& axis = model.axes[joint.axis];
  const ModelTree& tree = tree_of(model, joint.axis);
  const bool is_plain =
      tree.loops.empty() && model.bodies[tree.links[0]].link.role != Role::kFloatingRoot;
  if (!is_plain || !axis.is_driven() || std::abs(joint.gravity_force) <= axis.effort_limit ||
      !run.solver->has(Feature::kEffortLimit))
    return;
  findings.add_on_joint(
      Level::kWarning, "weak-drive", model.source_of(axis.body),
      fmt::format("holding the joint still takes {} {}, over its `effort_limit` of {}; "
                  "raise that, or lighten the load",
                  format_rounded(std::abs(joint.gravity_force), 3), axis.turns ? "N·m" : "N",
                  format_rounded(axis.effort_limit)));
}

}  // namespace

void find_joint_faults(const Run& run, const Mechanics& mechanics, Findings& findings) {
  const Model& model = run.model();
  if (model.trees.empty()) return;
  const States start = start_states(model, {}, 0);
  check_switches(run, findings);
  for (const ModelAxis& axis : model.axes) {
    if (axis.is_scalar) check_numbers(axis, model.source_of(axis.body), findings);
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (model.source_of(body).joint) check_link(run, body, start, findings);
  }
  for (const ModelTree& tree : model.trees) check_tree(model, tree, start, findings);
  for (const JointFigures& joint : mechanics.joints) check_strength(run, joint, findings);
  for (const std::size_t tree : mechanics.singular_trees) {
    findings.add_on_joint(
        Level::kError, "singular-joints", model.source_of(model.trees[tree].links[0]),
        "two of the axes from here on do the same thing at the start, as in gimbal lock; "
        "start elsewhere, or add `armature`");
  }
  if (!is_native(run) || !run.settings.is_on("enable_bilateral_preelimination")) return;
  if (const std::string obstacle = obstacle_to_elimination(run); !obstacle.empty()) {
    findings.add_on_joint(
        Level::kWarning, "preelimination-off", model.source_of(model.trees[0].links[0]),
        fmt::format("as in Steel, `enable_bilateral_preelimination` does nothing, because "
                    "{}; change that, or add `iterations`",
                    obstacle));
  }
}

}  // namespace steel_sweep
