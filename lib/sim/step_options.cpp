#include "lib/sim/step_options.h"

#include <algorithm>
#include <limits>

#include "lib/sim/topology.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

kernels::Combine combine_of(const std::string& name) {
  if (name == "average") return kernels::Combine::kAverage;
  if (name == "multiply") return kernels::Combine::kMultiply;
  return name == "min" ? kernels::Combine::kMin : kernels::Combine::kMax;
}

kernels::ContactOrder order_of(const std::string& name) {
  if (name == "interleaved") return kernels::ContactOrder::kInterleaved;
  return name == "by_pair" ? kernels::ContactOrder::kByPair : kernels::ContactOrder::kShuffled;
}

// Steel's `phased` launches the parts of a sweep apart, but in the same order.
kernels::JointOptions joint_options_of(const StageSettings& settings) {
  return {.drive_rows = settings.text("drive_mode") == "rows",
          .drives_in_velocity_iterations = settings.text("velocity_drive_mode") == "active",
          .limits = settings.flag("enable_joint_limits"),
          .velocity_limits = settings.flag("enable_joint_velocity_limits"),
          .fused_velocity_limits = settings.flag("fuse_joint_velocity_limits"),
          .friction = settings.flag("enable_joint_friction"),
          .contacts_first = settings.text("row_schedule") == "contact_then_internal"};
}

kernels::ContactOptions contact_options_of(const Run& run) {
  const StageSettings settings(run);
  const SpinOverrides spin(run);
  const auto resists = [&](const Material& own) {
    return spin.resists_twist(own) || spin.resists_roll(own);
  };
  return {.colored = settings.text("solve_mode") == "colored",
          .compliance = settings.flag("contact_compliance"),
          .coupled_friction = settings.text("friction_mode") == "coulomb_newton",
          .spin_friction = std::ranges::any_of(run.model().shapes, resists, &ModelShape::material),
          .sleeping = settings.flag("enable_sleeping"),
          .sleepers_skip_rows = settings.flag("sleep_skip_constraints"),
          .skips_far_pairs = false,
          .skips_open_rows = false};
}

// The proof in far_pairs.h follows only plain rows between free bodies. With a negative gain, it
// is the open ones that push.
bool has_energy_bound(const Run& run, const kernels::StepOptions& options) {
  const kernels::ContactOptions& contacts = options.contacts;
  const auto is_free = [](const ModelBody& body) { return body.info.role == Role::kFree; };
  return options.solver == 0 && !contacts.coupled_friction && !contacts.spin_friction &&
         !contacts.sleeping && run.settings.number("cfm") >= 0 &&
         run.settings.number("relaxation") >= 0 && std::ranges::all_of(run.model().bodies, is_free);
}

// Calls store(place, value) for the solver's own options of the wanted kind.
template <class Arena>
void for_each_own_option(const Run& run, bool numbers, Arena arena) {
  const auto& options = kernels::kSolverInfos[run.solver->place]->options;
  for (int place = 0; place < kernels::kMaxOwnOptions && options[place].name != nullptr; ++place) {
    if ((options[place].kind == kernels::OptionKind::kNumber) == numbers)
      arena(place, run.settings.number(options[place].name));
  }
}

}  // namespace

const Settings& StageSettings::holder_of(std::string_view name) const {
  static const Settings defaults = [] {
    Settings settings;
    for (const Option& option : solvers()[0].options) {
      const bool is_budget = option.name.ends_with("_constraint_max");
      settings.set(option.name, is_budget ? Value(option.range.high) : option.default_value);
    }
    return settings;
  }();
  return own_->find(name) != nullptr ? *own_ : defaults;
}

SpinOverrides::SpinOverrides(const Run& run) {
  const auto given = [&](const char* name) {
    const double value = StageSettings(run).number(name);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  };
  torsional = given("free_rigid_torsional_friction");
  rolling = given("free_rigid_rolling_friction");
}

bool counts_rows(const Run& run) {
  return has_kind(run.metrics(), "rows") || StageSettings(run).flag("row_watermark");
}

kernels::StepOptions step_options_of(const Run& run) {
  const StageSettings settings(run);
  const kernels::ContactOrder order = order_of(settings.text("contact_order"));
  kernels::StepOptions options = {
      .dt = static_cast<float>(run.clock.dt),
      .collide_every = settings.count("collide_every"),
      .iterations = settings.count("iterations"),
      .velocity_iterations = settings.count("velocity_iterations"),
      .friction_iterations = settings.count("contact_friction_position_iterations"),
      .contact_order = order,
      .shuffle_seed = order == kernels::ContactOrder::kShuffled ? run.jitter.seed : 0,
      .friction_combine = combine_of(settings.text("friction_combine")),
      .restitution_combine = combine_of(settings.text("restitution_combine")),
      .patch_friction = settings.number("friction_anchor_beta") > 0,
      .momentum = settings.flag("nesterov_momentum"),
      .warm_start = settings.flag("contact_warmstart"),
      .shared_anchor = settings.flag("contact_shared_anchor"),
      .friction_shared_anchor = settings.flag("contact_friction_shared_anchor"),
      .lists_contacts = false,
      .joints = joint_options_of(settings),
      .contacts = contact_options_of(run),
      .matrix_interval = settings.count("update_mass_matrix_interval"),
      .solver = run.solver->place,
      .maximal_coordinates = run.solver->maximal_coordinates,
      .own = {}};
  for_each_own_option(
      run, false, [&](int place, double value) { options.own[place] = static_cast<int>(value); });
  if (const auto adjust = kernels::kSolverInfos[options.solver]->adjust) adjust(options);
  if (run.model().articulations.empty()) options.joints = {};
  if (!has_energy_bound(run, options)) return options;
  options.contacts.skips_far_pairs = options.collide_every == 1 && !counts_rows(run);
  // A warm start uses up the history, so its sweeps could not be taken again.
  options.contacts.skips_open_rows = !options.warm_start;
  return options;
}

kernels::ParametersOf<float> parameters_of(const Run& run) {
  const StageSettings settings(run);
  const auto number = [&](const char* name) { return static_cast<float>(settings.number(name)); };
  const auto [x, y, z] = run.model().scene.gravity;
  const auto joint_budget = static_cast<float>(articulation_capacity(run));
  const bool grows = contains(run.automatic, kFreeBodyRows);
  kernels::ParametersOf<float> parameters = {
      .gravity = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)},
      .baumgarte = number("baumgarte"),
      .cfm = number("cfm"),
      .relaxation = number("relaxation"),
      .regularization = number("contact_regularization"),
      .speculative_scale = number("contact_speculative_scale"),
      .gap_gate = number("contact_gap_gate"),
      .friction_anchor_beta = number("friction_anchor_beta"),
      .friction_gap_max = number("contact_friction_gap_max"),
      .friction_scale = number("contact_friction_scale"),
      .restitution_threshold = settings.flag("enable_restitution")
                                   ? number("restitution_velocity_threshold")
                                   : std::numeric_limits<float>::infinity(),
      .warm_start_decay = number("contact_warmstart_decay"),
      .row_capacity = number("free_body_constraint_max") +
                      (settings.text("solve_mode") == "colored" && !grows ? joint_budget : 0),
      .articulation_capacity = joint_budget,
      .grows_rows = grows ? 1.0F : 0.0F,
      .grows_articulation_rows = contains(run.automatic, kArticulationRows) ? 1.0F : 0.0F,
      .limit_activation_gap = number("joint_limit_activation_gap"),
      .velocity_limit_activation = number("velocity_limit_activation_fraction"),
      .sleep_speed = number("sleep_linear_threshold"),
      .sleep_spin = number("sleep_angular_threshold"),
      .sleep_time = number("sleep_quiet_time"),
      .own = {}};
  for_each_own_option(run, true, [&](int place, double value) {
    parameters.own[place] = static_cast<float>(value);
  });
  return parameters;
}

std::string key_of(const kernels::StepOptions& options) {
  // The binding stops compiling when StepOptions gains a member that the key would miss.
  const auto& [dt, collide_every, iterations, velocity_iterations, friction_iterations, order, seed,
               friction, restitution, patches, momentum, warm_start, shared, friction_shared, lists,
               joints, contacts, matrix_interval, solver, maximal, own] = options;
  static_assert(std::has_unique_object_representations_v<kernels::JointOptions> &&
                std::has_unique_object_representations_v<kernels::ContactOptions>);
  const auto bytes_of = [](const auto&... parts) {
    return (std::string(reinterpret_cast<const char*>(&parts), sizeof parts) + ...);
  };
  return bytes_of(dt, collide_every, iterations, velocity_iterations, friction_iterations, order,
                  seed, friction, restitution, patches, momentum, warm_start, shared,
                  friction_shared, lists, joints, contacts, matrix_interval, solver, maximal, own);
}

}  // namespace steel_sweep
