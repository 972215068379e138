#include "lib/sim/step_options.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "kernels/precise/lane_access.h"

namespace steel_sweep {
namespace {

// Steel's `phased` launches the parts of an iteration separately, but in the same order.
kernels::JointOptions joint_options_of(const SolverOptions& options) {
  return {
      .drive_rows = options.drive_mode == DriveMode::kRows,
      .drives_in_velocity_iterations = options.velocity_drive_mode == VelocityDriveMode::kActive,
      .limits = options.enable_joint_limits,
      .velocity_limits = options.enable_joint_velocity_limits,
      .fused_velocity_limits = options.fuse_joint_velocity_limits,
      .friction = options.enable_joint_friction,
      .contacts_first = options.row_schedule == RowSchedule::kContactThenInternal,
      .folds_stiff_drives = false,
      .eliminates_mimics = false,
      .midpoint_spin = false};
}

kernels::ContactOptions contact_options_of(const WorldConfig& config) {
  const SolverOptions& options = config.options;
  return {.colored = options.solve_mode == SolveMode::kColored,
          .compliance = options.contact_compliance,
          .coupled_friction = options.friction_mode == FrictionMode::kCoulombNewton,
          .spin_friction = has_spin_friction(config),
          .has_friction_rules = has_friction_rules(*config.model),
          .sleeping = options.enable_sleeping,
          .sleepers_skip_rows = options.sleep_skip_constraints,
          .follows_newton = true,
          .follows_mujoco = false,
          .skips_far_pairs = false,
          .samples_rows = false,
          .skips_open_rows = false,
          .counts_far_rows = false};
}

// The proofs in far_pairs.h and far_links.h cover only plain rows. With a negative effective mass,
// it is the open contacts that push.
bool has_plain_rows(const WorldConfig& config, const kernels::ContactOptions& contacts) {
  return config.solver->is_steel && !contacts.coupled_friction && !contacts.spin_friction &&
         !contacts.sleeping && config.options.cfm >= 0 && config.options.relaxation >= 0;
}

bool has_energy_bound(const Model& model) {
  const auto is_free = [](const ModelBody& body) { return body.info.role == Role::kFree; };
  return !model.takes_wrenches && std::ranges::all_of(model.bodies, is_free);
}

// With narrow gaps there is little to skip, and contacts come and go too quickly for a census.
bool has_far_links(const WorldConfig& config) {
  constexpr double kWideGap = 0.02;  // m
  return !config.model->articulations.empty() && config.options.grows_articulation_rows &&
         std::ranges::all_of(config.model->shapes, [](const ModelShape& shape) {
           return shape.material.gap >= kWideGap;
         });
}

// A number may differ between lanes, so it goes in Parameters. Counts and switches may not.
bool is_own_number(const WorldConfig& config, std::size_t option) {
  return kernels::kSolverInfos[config.solver->index]->options[option].kind ==
         kernels::OptionKind::kNumber;
}

}  // namespace

Material with_spin_overrides(Material material, const SolverOptions& options) {
  if (std::isfinite(options.free_rigid_torsional_friction))
    material.mu_torsional = options.free_rigid_torsional_friction;
  if (std::isfinite(options.free_rigid_rolling_friction))
    material.mu_rolling = options.free_rigid_rolling_friction;
  return material;
}

bool resists_twist(const Material& material, const SolverOptions& options) {
  const double imposed = options.free_rigid_torsional_friction;
  return std::isfinite(imposed) ? imposed > 0 : material.resists_twist();
}

bool resists_roll(const Material& material, const SolverOptions& options) {
  const double imposed = options.free_rigid_rolling_friction;
  return std::isfinite(imposed) ? imposed > 0 : material.resists_roll();
}

bool has_friction_rules(const Model& model) {
  return !model.pairs.empty() || std::ranges::any_of(model.shapes, [](const ModelShape& shape) {
    return shape.material.priority != 0 || !shape.material.resists_slide();
  });
}

bool has_spin_friction(const WorldConfig& config) {
  const auto pair_resists = [](const auto& pair) { return pair.second.condim > 3; };
  return std::ranges::any_of(config.model->pairs, pair_resists) ||
         std::ranges::any_of(config.model->shapes, [&](const ModelShape& shape) {
           return resists_twist(shape.material, config.options) ||
                  resists_roll(shape.material, config.options);
         });
}

int most_joint_rows(const Model& model, const SolverOptions& options) {
  const int per_coordinate =
      (options.enable_joint_limits ? 2 : 0) + (options.enable_joint_velocity_limits ? 2 : 0);
  int rows = 0;
  for (const Articulation& articulation : model.articulations)
    rows += bilateral_rows_of(model, articulation);
  for (const ModelDof& dof : model.dofs) {
    rows += (dof.is_scalar ? per_coordinate : 0) +
            (dof.as_solved().is_driven() && options.drive_mode == DriveMode::kRows ? 1 : 0) +
            (dof.friction > 0 && options.enable_joint_friction ? 1 : 0);
  }
  return rows;
}

// Steel's own default comes from an estimate of the contacts, which it caps at 256.
int articulation_capacity(const Model& model, const SolverOptions& options) {
  constexpr int kLargestDefault = 256;
  if (options.articulation_constraint_max > 0) return options.articulation_constraint_max;
  return std::max(kLargestDefault, most_joint_rows(model, options));
}

kernels::StepOptions step_options_of(const WorldConfig& config) {
  const SolverOptions& options = config.options;
  kernels::StepOptions step = {
      .dt = narrow(options.dt),
      .collide_every = options.collide_every,
      .iterations = options.iterations,
      .velocity_iterations = options.velocity_iterations,
      .friction_iterations = options.contact_friction_position_iterations,
      .contact_order = options.contact_order,
      .shuffle_seed = options.contact_order == ContactOrder::kShuffled ? options.seed : 0,
      .friction_combine = options.friction_combine,
      .restitution_combine = options.restitution_combine,
      .patch_friction = options.friction_anchor_beta > 0,
      .momentum = options.nesterov_momentum,
      .warm_start = options.contact_warmstart,
      .shared_anchor = options.contact_shared_anchor,
      .friction_shared_anchor = options.contact_friction_shared_anchor,
      .holds_contacts = false,
      .lists_contacts = false,
      .has_soft_model = false,
      .joints = joint_options_of(options),
      .contacts = contact_options_of(config),
      .matrix_interval = options.update_mass_matrix_interval,
      .solver = config.solver->index,
      .maximal_coordinates = config.solver->maximal_coordinates,
      .own = {}};
  for (std::size_t option = 0; option < options.own.size(); ++option) {
    if (!is_own_number(config, option)) step.own[option] = static_cast<int>(options.own[option]);
  }
  if (const auto adjust = kernels::kSolverInfos[step.solver]->adjust) adjust(step);
  if (config.model->articulations.empty()) step.joints = {};
  if (!has_plain_rows(config, step.contacts)) return step;
  const bool may_skip = step.collide_every == 1 && !config.outputs.row_counts;
  step.contacts.skips_far_pairs = step.contacts.samples_rows = may_skip && has_far_links(config);
  if (!has_energy_bound(*config.model)) return step;
  step.contacts.skips_far_pairs = step.collide_every == 1;
  step.contacts.counts_far_rows = config.outputs.row_counts;

  // A warm start uses up the stored impulses, so its iterations could not be taken again.
  step.contacts.skips_open_rows = !step.warm_start;
  return step;
}

kernels::ParametersOf<float> parameters_of(const WorldConfig& config) {
  const SolverOptions& options = config.options;
  const auto joint_rows = static_cast<float>(articulation_capacity(*config.model, options));
  const bool shares_rows =
      options.solve_mode == SolveMode::kColored && !options.grows_free_body_rows;
  kernels::ParametersOf<float> parameters = {
      .gravity = narrow(config.model->gravity),
      .baumgarte = narrow(options.baumgarte),
      .cfm = narrow(options.cfm),
      .relaxation = narrow(options.relaxation),
      .regularization = narrow(options.contact_regularization),
      .speculative_scale = narrow(options.contact_speculative_scale),
      .gap_gate = narrow(options.contact_gap_gate),
      .friction_anchor_beta = narrow(options.friction_anchor_beta),
      .friction_gap_max = narrow(options.contact_friction_gap_max),
      .friction_scale = narrow(options.contact_friction_scale),
      .restitution_threshold = options.enable_restitution
                                   ? narrow(options.restitution_velocity_threshold)
                                   : narrow(kInfinity),
      .warm_start_decay = narrow(options.contact_warmstart_decay),
      .row_capacity =
          static_cast<float>(options.free_body_constraint_max) + (shares_rows ? joint_rows : 0),
      .articulation_capacity = joint_rows,
      .grows_rows = options.grows_free_body_rows ? 1.0F : 0.0F,
      .grows_articulation_rows = options.grows_articulation_rows ? 1.0F : 0.0F,
      .limit_activation_gap = narrow(options.joint_limit_activation_gap),
      .velocity_limit_activation = narrow(options.velocity_limit_activation_fraction),
      .sleep_speed = narrow(options.sleep_linear_threshold),
      .sleep_spin = narrow(options.sleep_angular_threshold),
      .sleep_time = narrow(options.sleep_quiet_time),
      .has_new_masses = 1,
      .own = {}};
  for (std::size_t option = 0; option < options.own.size(); ++option) {
    if (is_own_number(config, option)) parameters.own[option] = narrow(options.own[option]);
  }
  return parameters;
}

std::string key_of(const kernels::StepOptions& options) {
  // The binding stops compiling when StepOptions gains a member that the key would miss.
  const auto& [dt, collide_every, iterations, velocity_iterations, friction_iterations, order, seed,
               friction, restitution, patches, momentum, warm_start, shared, friction_shared, holds,
               lists, soft, joints, contacts, matrix_interval, solver, maximal, own] = options;
  static_assert(std::has_unique_object_representations_v<kernels::JointOptions> &&
                std::has_unique_object_representations_v<kernels::ContactOptions>);
  const auto bytes_of = [](const auto&... parts) {
    return (std::string(reinterpret_cast<const char*>(&parts), sizeof parts) + ...);
  };
  return bytes_of(dt, collide_every, iterations, velocity_iterations, friction_iterations, order,
                  seed, friction, restitution, patches, momentum, warm_start, shared,
                  friction_shared, holds, lists, soft, joints, contacts, matrix_interval, solver,
                  maximal, own);
}

}  // namespace steel_sweep
