#include "lib/study/tune/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/model/fields.h"
#include "lib/model/softness.h"
#include "lib/remote/engine_options.h"
#include "lib/sim/step_options.h"
#include "lib/study/sweep/features.h"
#include "lib/study/sweep/own_file.h"

namespace steel_sweep {
namespace {

using kernels::Combine;

// Whether the run's rule gives some pair of shapes another friction than the engine's rule does.
bool departs_from(Combine engines, const Run& run) {
  const Combine rule = options_of(run).friction_combine;
  const std::vector<ModelShape>& shapes = run.model().shapes;
  const auto is_changed_by_rule = [&](const ModelShape& shape) {
    return shape.material.mu != shapes[0].material.mu ||
           ((rule == Combine::kMultiply || engines == Combine::kMultiply) &&
            shape.material.mu != 1);
  };
  return rule != engines &&
         (run.compiled->random || std::ranges::any_of(shapes, is_changed_by_rule));
}

// A sweep on MuJoCo is tuned for Newton on `steel`.
bool will_be_steel(const Run& run) { return run.solver->is_steel || run.solver->is_mujoco; }

// Returns the first part of the model that the engine's solver would ignore, or "".
std::string part_missing_in(const Solver& engine, const Run& run, const Features& from_file = {}) {
  for (const FeatureRule& rule : feature_rules()) {
    const bool is_metric = rule.feature >= Feature::kForceMetric;
    const bool matters = rule.is_physics || (rule.consequence.empty() && !is_metric);
    const bool is_lacking = !engine.has(rule.feature) && !contains(from_file, rule.feature);
    if (matters && run.solver->has(rule.feature) && is_lacking && rule.in_use(run))
      return rule.words;
  }
  for (const Field<DofParameters>& field : kDofFields) {
    const auto is_set = [&](const ModelDof& dof) { return field.is_set_in(dof); };
    if (field.newton_name.empty() && std::ranges::any_of(run.model().dofs, is_set))
      return fmt::format("a joint's `{}`", field.name);
  }
  return "";
}

// Returns the first setting of our own solver that changes the motion and that Newton lacks, or "".
std::string setting_missing_in_newton(const Run& run) {
  const SolverOptions options = options_of(run);
  if (departs_from(Combine::kAverage, run)) return "a `friction_combine` other than average";
  const auto bounces = [](const ModelShape& shape) { return shape.material.restitution > 0; };
  if (options.restitution_combine != Combine::kAverage &&
      std::ranges::any_of(run.model().shapes, bounces))
    return "a `restitution_combine` other than average";
  if (options.contact_compliance) return "`contact_compliance` for these shapes";
  for (const char* name : {"free_rigid_torsional_friction", "free_rigid_rolling_friction"}) {
    if (const double imposed = run.settings.number_or(name, 0); imposed > 0 && imposed < kInfinity)
      return fmt::format("`{}`", name);
  }
  return "";
}

std::string obstacle_in_newton(const Target& target, const Run& run) {
  const Solver* engine = external_equivalent(*run.solver);
  if (engine == nullptr || engine->family != Family::kNewton ||
      (target.is_isaac_lab() && !engine->is_steel))
    return fmt::format("{} has no solver like `{}`{}", target.title, run.solver->name,
                       target.is_isaac_lab() ? " that we can configure" : "");
  if (is_built_in(run)) {
    for (const std::string& missing :
         {setting_missing_in_newton(run), part_missing_in(*engine, run)}) {
      if (!missing.empty()) return fmt::format("Newton's {} lacks {}", engine->maker_name, missing);
    }
  }
  if (target.is_isaac_lab() && run.settings.is_on("contact_warmstart"))
    return "Isaac Lab's config of the solver cannot switch `contact_warmstart` on";
  const std::string feature = target.has_cuda ? "" : what_needs_cuda(run);
  return feature.empty() ? "" : fmt::format("Newton has {} only on CUDA", feature);
}

// Newton's loader keeps for SolverMuJoCo what an MJCF has, though we could not hand that over.
std::string part_missing_in_mujoco_warp(const Solver& engine, const Run& run) {
  for (const Option& option : run.solver->options) {
    if (option.name.starts_with("disable.") && run.settings.is_on(option.name) &&
        contains(run.assigned, option.name))
      return fmt::format("`{}`", option.name);
  }
  const std::shared_ptr<const OwnFile> file = file_in(engine, run);
  const Features from_file = file ? file->features : Features();
  if (!contains(from_file, Feature::kSoftness) && (file || !given_softnesses(run.model()).empty()))
    return "a `solref` or `solimp` that is not an MJCF's own, and takes its `solref` from `ke` and "
           "`kd`";
  if (departs_from(Combine::kMax, run)) return "a `friction_combine` other than max";
  return part_missing_in(engine, run, from_file);
}

std::string obstacle_in_mujoco(const Target& target, const Run& run) {
  const Solver& engine = *engine_for(target, *run.solver);
  if (run.solver->name == engine.name) return "";
  if (!is_on_mujoco_lanes(run))
    return fmt::format("{} has no solver like `{}`", target.title, run.solver->name);
  std::string missing;
  if (target.is_mujoco_warp()) {
    missing = part_missing_in_mujoco_warp(engine, run);
  } else if (departs_from(run.model().scene.friction_combine, run)) {
    missing = "a `friction_combine` other than the scene's";
  }
  return missing.empty() ? "" : fmt::format("{} lacks {}", target.title, missing);
}

}  // namespace

// Isaac Lab's defaults are those of its SteelSolverCfg and NewtonCfg.
const std::vector<Target>& targets() {
  static const std::vector<Target> all = {
      {"newton", "Newton", Family::kNewton},
      {"newton-cuda", "Newton on CUDA", Family::kNewton, true},
      {"isaaclab",
       "Isaac Lab",
       Family::kNewton,
       true,
       {"iterations=8", "baumgarte=0.05", "friction_anchor_beta=0",
        "joint_limit_activation_gap=0.2", "material.gap=0.01"},
       {"relaxation", "nesterov_momentum", "contact_warmstart", "enable_bilateral_preelimination",
        "velocity_iterations"}},
      {"isaaclab-mjwarp",
       "Isaac Lab on MuJoCo Warp",
       Family::kNewton,
       true,
       {},
       {},
       "newton.mujoco"},
      {"mujoco", "MuJoCo", Family::kMujoco, false, {}, {}, "mujoco"},
      {"steel-sweep", "steel-sweep", Family::kNative, true}};
  return all;
}

Names target_names() {
  Names names;
  for (const Target& target : targets()) names.push_back(target.name);
  return names;
}

const Target& target_named(const std::string& name) {
  const auto found = std::ranges::find(targets(), name, &Target::name);
  if (found == targets().end())
    throw InputError({}, fmt::format("there is no target `{}`", name),
                     suggest(name, target_names()));
  return *found;
}

const Solver* engine_for(const Target& target, const Solver& solver) {
  return target.is_mujoco() ? &solver_named(target.mujoco_solver, {}) : external_equivalent(solver);
}

TargetDefaults defaults_for(const Target& target, const std::vector<Run>& runs) {
  TargetDefaults defaults = {target.defaults, {}};
  if (target.family != Family::kNewton) return defaults;
  const auto leave_out = [&](auto is_in_use, const Names& settings, const char* note) {
    const std::string key = settings[0].substr(0, settings[0].find('='));
    if (std::ranges::none_of(
            runs, [&](const Run& run) { return !contains(run.assigned, key) && is_in_use(run); }))
      return;
    defaults.settings.insert(defaults.settings.end(), settings.begin(), settings.end());
    defaults.notes.emplace_back(note);
  };
  if (target.is_mujoco_warp()) {
    leave_out([](const Run& run) { return departs_from(Combine::kMax, run); },
              {"friction_combine=max"},
              "MuJoCo Warp takes the larger of two shapes' `mu`, so the answer is tuned with that "
              "rule and not the scene's");
    return defaults;
  }
  leave_out(
      [](const Run& run) { return will_be_steel(run) && departs_from(Combine::kAverage, run); },
      {"friction_combine=average"},
      "Newton averages two shapes' `mu`, so the answer is tuned with that rule and not the "
      "scene's");
  if (target.has_cuda) return defaults;
  leave_out(
      [](const Run& run) {
        return will_be_steel(run) && std::ranges::any_of(run.model().dofs, [](const ModelDof& dof) {
                 return dof.friction > 0;
               });
      },
      {"enable_joint_friction=false"},
      "Newton has joint friction only on CUDA, so the answer is tuned without it; `--for "
      "newton-cuda` keeps it");
  leave_out(
      [](const Run& run) { return will_be_steel(run) && has_spin_friction(config_of(run)); },
      {"free_rigid_torsional_friction=0", "free_rigid_rolling_friction=0"},
      "Newton has torsional and rolling friction only on CUDA, so the answer is tuned without "
      "them; `--for newton-cuda` keeps them");
  return defaults;
}

std::string obstacle_to(const Target& target, const Run& run) {
  if (target.is_mujoco()) return obstacle_in_mujoco(target, run);
  return target.family == Family::kNewton ? obstacle_in_newton(target, run) : "";
}

std::string what_needs_cuda(const Run& run) {
  if (has_distance_field(run.model())) return "`collide_as: sdf`";
  if (!run.solver->is_steel) return "";
  for (const char* option : {"nesterov_momentum", "enable_joint_friction", "contact_compliance"}) {
    if (run.settings.is_on(option)) return fmt::format("`{}`", option);
  }
  if (options_of(run).friction_mode != FrictionMode::kFixedNormal)
    return "a `friction_mode` other than fixed_normal";
  return is_built_in(run) && has_spin_friction(config_of(run)) ? "torsional and rolling friction"
                                                               : "";
}

}  // namespace steel_sweep
