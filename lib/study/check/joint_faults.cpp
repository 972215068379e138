// Checks for joints that start wrong, are switched off, or cannot do their job.
#include <fmt/core.h>

#include "lib/model/fields.h"
#include "lib/model/kinematics.h"
#include "lib/sim/topology.h"
#include "lib/study/check/faults.h"
#include "lib/study/check/rigid_mass.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

std::string with_unit(const DofParameters& dof, double value) {
  return format_rounded(value, 3) + (dof.is_angular ? " rad" : " m");
}

// Reports joint features that the solver or its settings ignore. A robot's joints tend to share
// them, so each feature is reported once.
void check_switches(const Run& run, Findings& findings) {
  const SceneModel& model = run.model();
  const auto report = [&](auto applies, Level level, const char* code, const std::string& fault) {
    const auto first = std::ranges::find_if(model.dofs, applies);
    if (first == model.dofs.end()) return;
    const auto others = std::ranges::count_if(model.dofs, applies) - 1;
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
  check([](const ModelDof& dof) { return dof.is_bounded(); }, "limits", "enable_joint_limits",
        "limits-off");
  check([](const ModelDof& dof) { return dof.velocity_limit < kNoLimit; }, "velocity_limit",
        "enable_joint_velocity_limits", "velocity-limits-off");
  check([](const ModelDof& dof) { return dof.friction > 0; }, "friction", "enable_joint_friction",
        "joint-friction-off");
  if (const Value* mode = run.settings.find("drive_mode");
      mode != nullptr && *mode == Value("augmented"))
    report(
        [](const ModelDof& dof) {
          return dof.as_solved().is_driven() && dof.effort_limit < kNoLimit;
        },
        Level::kWarning, "effort-limits-off",
        "an `effort_limit`, which a drive can exceed because of `drive_mode: augmented`");
  const Solver& solver = *run.solver;
  const bool keeps_friction =
      can_enforce_friction(solver) || is_switched_off_by_user(run, "enable_joint_friction");
  for (const Field<DofParameters>& field : kDofFields) {
    const bool is_friction = field.feature == Feature::kJointFriction;
    if (field.feature == Feature::kNone || field.is_limit() ||
        (is_friction ? keeps_friction : solver.has(field.feature)))
      continue;
    const std::string remedy =
        solver.has(field.feature)
            ? "has only on CUDA; run it on a GPU, or set `enable_joint_friction: false`"
            : fmt::format("does not have; use another solver, or set `joints.*.{}: {}`", field.name,
                          field.default_value);
    report([&](const ModelDof& dof) { return field.is_set_in(dof); }, Level::kError,
           "ignored-by-solver",
           fmt::format("`{}`, which `{}` {}", field.name, solver.name, remedy));
  }
  const auto swings = [&](const ModelDof& dof) {
    const auto index = static_cast<std::size_t>(&dof - model.dofs.data());
    return !dof.is_driven() && dof.effort_limit < kNoLimit && !is_follower(model, index) &&
           !has_controller(run) && !run.model().axis_of(index).force.is_set();
  };
  report(swings, Level::kNote, "no-drive",
         "an `effort_limit` but no `ke` or `kd`, and so will swing freely; for a URDF or MJCF, "
         "`steel-sweep init` suggests gains");
}

void check_numbers(const SceneAxis& dof, const SceneBody& source, Findings& findings) {
  constexpr double kLongTravel = 20;  // m
  // Limits of ±10 rad are a common way to write a joint that turns freely.
  const bool is_endless = dof.lower == -10 && dof.upper == 10;
  for (const auto& [key, value] : {std::pair{"q", dof.q},
                                   {"limits", dof.lower},
                                   {"limits", dof.upper},
                                   {"rest_q", dof.rest_q},
                                   {"target", dof.target.start}}) {
    const std::string number = format_rounded(value);
    if (dof.is_angular && looks_like_degrees(value) &&
        !(is_endless && std::abs(value) == dof.upper))
      findings.add_on_joint(
          Level::kWarning, "degrees", source,
          fmt::format("the joint's `{0}` holds {1}, which is taken as radians; for "
                      "degrees write `{1} * deg`, or {2} in a URDF",
                      key, number, format_rounded(value * portable::kPi / 180)));
    if (!dof.is_angular && std::abs(value) >= kLongTravel && std::abs(value) < kNoBound)
      findings.add_on_joint(
          Level::kWarning, "millimetres", source,
          fmt::format("the joint's `{0}` holds {1}, which is taken as metres; for "
                      "millimetres write `{1} * mm`, or {2} in a URDF",
                      key, number, format_rounded(value / 1e3)));
  }
  if (const double excess = std::max(dof.lower - dof.q, dof.q - dof.upper); excess > 1e-6) {
    findings.add_on_joint(
        Level::kWarning, "outside-limits", source,
        fmt::format("the joint starts {} outside its limits, and enforcing them will "
                    "throw it; move `q` inside",
                    with_unit(dof, excess)));
  }
  for (const auto& [is_idle, key, needed] :
       {std::tuple{dof.ke == 0 && dof.target.is_set(), "target", "ke"},
        {dof.ke == 0 && std::isfinite(dof.target_rate), "target_rate", "ke"},
        {dof.kd == 0 && dof.target_velocity.is_set(), "target_velocity", "kd"},
        {dof.stiffness == 0 && dof.rest_q != 0, "rest_q", "stiffness"}}) {
    if (!is_idle) continue;
    findings.add_on_joint(
        Level::kWarning, "idle-target", source,
        fmt::format("the joint's `{}` does nothing without `{}`; give it one", key, needed));
  }
}

void check_link(const Run& run, std::size_t index, const States& start, Findings& findings) {
  const SceneModel& model = run.model();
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
}

// A solver in joint coordinates takes links that are fixed to each other as one body.
void check_masses_across(const Run& run, std::size_t index, const std::vector<double>& rigid,
                         Findings& findings) {
  const SceneModel& model = run.model();
  const kernels::BodyInfo& info = model.bodies[index].info;
  const bool stretches = run.solver->maximal_coordinates;
  if (info.parent == kNoBody || (info.dof_count == 0 && !stretches)) return;
  const auto [light, heavy] =
      stretches ? std::minmax({model.bodies[index].mass, at(model.bodies, info.parent).mass})
                : std::minmax({rigid[index], at(rigid, info.parent)});
  const double ratio = heavy / light;
  if (std::isinf(ratio) || !(ratio > kLargeMassRatio)) return;
  findings.add_on_joint(
      stretches ? Level::kWarning : Level::kNote, "mass-ratio", model.source_of(index),
      fmt::format(
          "the masses across its joint are {} to 1; {}", format_rounded(ratio, 3),
          stretches ? "the joint will stretch, so add iterations or substeps, and watch `joint_gap`"
                    : "this solver holds the joint exactly, but limits and contacts converge "
                      "slowly, and `armature` helps"));
}

void check_articulation(const SceneModel& model, const Articulation& articulation,
                        const States& start, Findings& findings) {
  for (const ModelLoop& loop : model.loops_of(articulation)) {
    const double gap = gap_of(model, start, loop);
    if (gap < 1e-4) continue;
    findings.add_on_joint(
        Level::kWarning, "open-loop", model.source_of(static_cast<std::size_t>(loop.child)),
        fmt::format("the loop `{}` starts {} mm open, and will snap shut; mend the "
                    "joints' `q`, or leave `parent_anchor` out",
                    model.labels.loops[static_cast<std::size_t>(&loop - model.loops.data())],
                    format_rounded(1e3 * gap, 3)));
  }
  for (const auto& [follower, leader, ratio, offset, softness] : model.mimics_of(articulation)) {
    const ModelDof& dof = at(model.dofs, follower);
    const double wanted = ratio * at(model.dofs, leader).q + offset;
    if (std::abs(dof.q - wanted) < 1e-4) continue;
    findings.add_on_joint(
        Level::kWarning, "mimic-mismatch", model.source_of(dof.body),
        fmt::format("the joint starts away from what it mimics, and will jump; set its `q` to {}",
                    format_rounded(wanted)));
  }
}

// Warns of a drive too weak to hold its joint against gravity. Articulations with a floating base
// or a loop are skipped, because their loads do not follow from the chain of links alone.
void check_strength(const Run& run, const JointFigures& joint, Findings& findings) {
  const SceneModel& model = run.model();
  const ModelDof& dof = model.dofs[joint.dof];
  const Articulation& articulation = articulation_of(model, joint.dof);
  const bool is_plain = model.loops_of(articulation).empty() &&
                        model.bodies[articulation.links[0]].info.role != Role::kFloatingRoot;
  // A model that has just been imported has its motors' effort limits, and no gains yet.
  const bool has_motor = dof.is_driven() || (dof.stiffness == 0 && !is_follower(model, joint.dof));
  if (!is_plain || !has_motor || std::abs(joint.gravity_force) <= dof.effort_limit ||
      !run.solver->has(Feature::kEffortLimit))
    return;
  findings.add_on_joint(
      Level::kWarning, "weak-drive", model.source_of(dof.body),
      fmt::format("holding the joint still takes {} {}, over its `effort_limit` of {}; "
                  "raise that, or lighten the load",
                  format_rounded(std::abs(joint.gravity_force), 3), dof.is_angular ? "N·m" : "N",
                  format_rounded(dof.effort_limit)));
}

// Robots are often steered a little past a limit, to press against it or for more force.
void check_targets(const Run& run, Findings& findings) {
  constexpr double kUsualExcess = 0.1;  // Of the joint's range.
  const SceneModel& model = run.model();
  const ControlTableView table = run.controls->view();
  for (std::size_t index = 0; index < model.dofs.size() && !has_controller(run); ++index) {
    const ModelDof& dof = model.dofs[index];
    if (!dof.is_scalar || !dof.is_bounded() || dof.ke == 0) continue;
    const double leeway = kUsualExcess * (dof.upper - dof.lower);
    for (int tick = 0; tick < table.ticks; ++tick) {
      const double target = table.at_tick(tick).dofs[index].target;
      if (target >= dof.lower - leeway && target <= dof.upper + leeway) continue;
      findings.add_on_joint(
          Level::kWarning, "target-outside-limits", model.source_of(dof.body),
          fmt::format(
              "the joint's `target` goes outside its limits of {} to {}, to {}, and a stiff "
              "drive can force it through them; clamp the target to the limits",
              format_rounded(dof.lower, 3), with_unit(dof, dof.upper), with_unit(dof, target)));
      break;
    }
  }
}

// A free body's gyroscopic forces keep its energy. Those of links are explicit in Steel, and add up
// to h·ω² of it each second.
void check_tumbling(const Run& run, const Articulation& articulation, const States& start,
                    Findings& findings) {
  constexpr double kNoticeableGain = 0.1;
  const SceneModel& model = run.model();
  const std::size_t root = articulation.links[0];
  const bool is_one_solid =
      model.bodies[root].info.role == Role::kFloatingRoot && articulation.dof_count == 6;
  const double spin = length(start[root].angular_velocity);
  if (!is_one_solid || !run.solver->is_steel ||
      run.clock.dt * spin * spin * run.settings.number("duration") < kNoticeableGain)
    return;
  findings.add(Level::kWarning, "tumbling-links", model.source_of(root),
               "it tumbles with links fixed to it, and Steel then adds energy until it diverges; "
               "merge the fixed links into one body, as Newton's `collapse_fixed_joints` does");
}

}  // namespace

void find_joint_faults(const Run& run, const Mechanics& mechanics, Findings& findings) {
  const SceneModel& model = run.model();
  if (model.articulations.empty()) return;
  const States start = start_states(model, {}, 0);
  check_switches(run, findings);
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (model.dofs[dof].is_scalar)
      check_numbers(model.axis_of(dof), model.source_of(model.dofs[dof].body), findings);
  }
  const std::vector<double> masses = rigid_masses(model);
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (!model.source_of(body).joint) continue;
    check_link(run, body, start, findings);
    check_masses_across(run, body, masses, findings);
  }
  for (const Articulation& articulation : model.articulations) {
    check_articulation(model, articulation, start, findings);
    check_tumbling(run, articulation, start, findings);
  }
  check_targets(run, findings);
  for (const JointFigures& joint : mechanics.joints) check_strength(run, joint, findings);
  for (const std::size_t articulation : mechanics.singular_articulations) {
    findings.add_on_joint(
        Level::kError, "singular-joints",
        model.source_of(model.articulations[articulation].links[0]),
        "two of the axes from here on do the same thing at the start, as in gimbal lock; "
        "start elsewhere, or add `armature`");
  }
  if (!is_built_in(run) || !run.settings.is_on("enable_bilateral_preelimination")) return;
  if (const std::string obstacle = obstacle_to_elimination(model, options_of(run));
      !obstacle.empty()) {
    findings.add_on_joint(
        Level::kWarning, "preelimination-off", model.source_of(model.articulations[0].links[0]),
        fmt::format("as in Steel, `enable_bilateral_preelimination` does nothing, because "
                    "{}; change that, or add `iterations`",
                    obstacle));
  }
}

}  // namespace steel_sweep
