// The options of the `steel` solver and the combinations that Steel rejects. Names, ranges and
// the defaults other than `auto` are Steel's, which puts no bounds on baumgarte, cfm and
// relaxation.
#include <fmt/core.h>

#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

constexpr double kMaxIterations = 1e6;
constexpr double kMaxRows = 1 << 24;  // The kernels count rows in floats.

Names combine_modes() { return {"average", "min", "multiply", "max"}; }

Options sweep_options() {
  return {
      integer_option("iterations", 12, {0, kMaxIterations}, "Gauss-Seidel sweeps a step."),
      number_option("relaxation", 1, "", kAnyNumber,
                    "Scales each row's update. Above 1 stiffens stacks and dulls bounces."),
      number_option("cfm", 1e-6, "1/kg", kAnyNumber,
                    "Added to each row's diagonal. It slows the sweep and softens only "
                    "regularized rows."),
      number_option("baumgarte", 0.2, "", kAnyNumber, "The share of an overlap removed each step."),
      integer_option("velocity_iterations", 0, {0, kMaxIterations},
                     "Further sweeps without bias, so that removing overlap leaves no velocity."),
      boolean_option("nesterov_momentum", false, "Extrapolates the impulses between sweeps."),
      boolean_option("contact_warmstart", false, "Starts each step from the last one's impulses."),
      number_option("contact_warmstart_decay", 1, "", kNotNegative, "Scales those impulses."),
      choice_option(
          "contact_order", {"interleaved", "by_pair", "shuffled"},
          "The order of contacts in a sweep. Ours alone: Steel's varies from run to run."),
      automatic(integer_option("free_body_constraint_max", 512, {1, kMaxRows},
                               "Rows a world for free bodies. `auto` is 512 or as many as the run "
                               "needs. Given a number, a run that needs more is an `overflow`.")),
      boolean_option("row_watermark", false, "Adds the run's row watermarks to results.json.")};
}

Options contact_options() {
  return {
      number_option("contact_regularization", 0, "", {0, 1e6},
                    "Softens overlapping contacts, so that redundant ones share their load."),
      number_option("contact_speculative_scale", 1, "", kNotNegative,
                    "The share of an open gap that may close in one step."),
      optional_number_option("contact_gap_gate", "m", kNotNegative,
                             "Contacts open wider than this get no rows."),
      boolean_option("contact_shared_anchor", false,
                     "A contact acts midway between the surfaces, not at a point on each."),
      boolean_option("enable_restitution", true, "Lets contacts bounce."),
      number_option("restitution_velocity_threshold", 0.5, "m/s", kNotNegative,
                    "Slower impacts do not bounce."),
      choice_option("restitution_combine", combine_modes(),
                    "How two shapes' restitutions combine."),
      number_option("friction_anchor_beta", 0.2, "", kNotNegative,
                    "The share of a patch's slip pulled back each step. 0 gives point friction."),
      integer_option("contact_friction_position_iterations", -1, {-1, kMaxIterations},
                     "Solves friction in only this many last sweeps. -1 means in all."),
      optional_number_option("contact_friction_gap_max", "m", kAnyNumber,
                             "Contacts open wider than this get no friction rows."),
      number_option("contact_friction_scale", 1, "", kNotNegative, "Scales every shape's `mu`."),
      boolean_option("contact_friction_shared_anchor", false,
                     "Point friction acts midway between the surfaces."),
      choice_option("friction_combine", combine_modes(), "How two shapes' `mu` combine.")};
}

Options joint_options() {
  Option capacity =
      integer_option("articulation_constraint_max", 0, {1, kMaxRows},
                     "Rows a world for joints and for contacts with links. With "
                     "none, 256 or what the joints alone can take; `auto` grows from there.");
  capacity.default_value = {};
  capacity.nullable = true;
  return {
      automatic(
          choice_option("drive_mode", {"augmented", "rows"},
                        "A drive is folded into the mass matrix, or is a row that the effort limit "
                        "bounds in full. `auto` takes rows if a drive has an `effort_limit`.")),
      choice_option("velocity_drive_mode", {"freeze", "active"},
                    "Whether drive rows act in the velocity sweeps."),
      automatic(boolean_option("enable_joint_limits", false,
                               "Enforces joints' `limits`. `auto` does if any has them.")),
      optional_number_option("joint_limit_activation_gap", "m or rad", kNotNegative,
                             "A limit gets a row only within this of its bound."),
      automatic(boolean_option("enable_joint_velocity_limits", false,
                               "Enforces joints' `velocity_limit`. `auto` does if any has one.")),
      number_option("velocity_limit_activation_fraction", 0, "", {0, 1},
                    "A speed limit gets rows only from this share of it."),
      boolean_option("fuse_joint_velocity_limits", true,
                     "A drive row holds its joint's speed limit, which saves two rows."),
      automatic(boolean_option("enable_joint_friction", false,
                               "Enforces joints' `friction`. `auto` does if any has some.")),
      boolean_option("enable_bilateral_preelimination", false,
                     "Solves up to eight loop and mimic rows directly, before the sweeps."),
      boolean_option("bilateral_preelimination_include_mimics", true,
                     "Counts mimic rows among those."),
      choice_option("row_schedule", {"interleaved", "contact_then_internal", "phased"},
                    "Joint and contact rows take turns in each sweep, or all the contact sweeps "
                    "come first. `phased` gives the same as `interleaved`."),
      automatic(capacity)};
}

Options mode_options() {
  return {
      choice_option("solve_mode", {"serial", "colored"},
                    "Contacts are swept in `contact_order`, or in colours that share no body."),
      choice_option("articulated_contact_response", {"immediate", "propagation"},
                    "`colored` needs the second, under which all contacts share both row budgets."),
      choice_option("friction_mode",
                    {"fixed_normal", "coulomb_newton", "bisection", "bisection_desaxce"},
                    "`coulomb_newton` solves a free body's normal and friction impulses together."),
      boolean_option(
          "contact_compliance", false,
          "Contacts are implicit springs with the shapes' `ke` and `kd`. Steel does this "
          "for hydroelastic contacts only."),
      optional_number_option("free_rigid_torsional_friction", "m", kNotNegative,
                             "Gives every shape this `mu_torsional`, whatever its `condim`."),
      optional_number_option("free_rigid_rolling_friction", "m", kNotNegative,
                             "Likewise for `mu_rolling`."),
      boolean_option("enable_sleeping", false, "Freezes islands of bodies at rest."),
      number_option("sleep_linear_threshold", 0.05, "m/s", kPositive, "The speed of a quiet body."),
      number_option("sleep_angular_threshold", 0.15, "rad/s", kPositive,
                    "The spin of a quiet body."),
      number_option("sleep_quiet_time", 0.5, "s", kPositive, "How long it is quiet before sleep."),
      boolean_option("sleep_skip_constraints", true,
                     "Leaves out sleeping bodies' rows, so their contact forces read zero."),
      integer_option("update_mass_matrix_interval", 1, {1, 1e6}, "Steps between mass matrices.")};
}

Condition enabled(const std::string& option) {
  return {option, fmt::format("`{}`", option),
          [option](const Settings& settings) { return settings.flag(option); }};
}

Condition above(const std::string& option, double bound) {
  return {option, fmt::format("`{}` above {}", option, bound),
          [=](const Settings& settings) { return settings.number(option) > bound; }};
}

Condition equal(const std::string& option, const std::string& value) {
  return {option, fmt::format("`{}: {}`", option, value),
          [=](const Settings& settings) { return to_text(settings.at(option)) == value; }};
}

Condition other_than(const std::string& option, const std::string& value) {
  return {option, fmt::format("a `{}` other than {}", option, value),
          [=](const Settings& settings) { return settings.text(option) != value; }};
}

Condition serial_propagation() {
  const Condition propagation = equal("articulated_contact_response", "propagation");
  return {propagation.option, propagation.words + " under `solve_mode: serial`",
          [=](const Settings& settings) {
            return propagation.holds(settings) && settings.text("solve_mode") == "serial";
          }};
}

std::vector<Conflict> conflicts() {
  const Condition late_friction = above("contact_friction_position_iterations", -1);
  const Condition warm_start = enabled("contact_warmstart");
  const Condition velocity_iterations = above("velocity_iterations", 0);
  const Condition patches = above("friction_anchor_beta", 0);
  const Condition regularized = above("contact_regularization", 0);
  const Condition other_friction = other_than("friction_mode", "fixed_normal");
  const Condition other_schedule = other_than("row_schedule", "interleaved");
  const Condition propagation = equal("articulated_contact_response", "propagation");

  std::vector<Conflict> all;
  const auto reject = [&](const Condition& first, const std::vector<Condition>& others) {
    for (const Condition& second : others) all.push_back({first, second});
  };
  reject(warm_start, {late_friction});
  reject(enabled("enable_sleeping"), {warm_start, velocity_iterations, serial_propagation()});
  reject(enabled("nesterov_momentum"),
         {equal("solve_mode", "colored"), propagation, other_schedule});
  reject(equal("solve_mode", "colored"), {equal("articulated_contact_response", "immediate")});
  reject(enabled("contact_compliance"),
         {equal("iterations", "0"), warm_start, velocity_iterations, regularized,
          enabled("contact_shared_anchor"), enabled("contact_friction_shared_anchor"),
          late_friction, other_friction, other_schedule, serial_propagation(),
          enabled("enable_joint_friction"), patches});
  reject(other_friction, {regularized, serial_propagation(), patches});
  reject(enabled("enable_joint_friction"), {enabled("enable_bilateral_preelimination")});
  return all;
}

}  // namespace

void add_steel_options(Solver& solver) {
  for (const Options& group : {sweep_options(), contact_options(), joint_options(), mode_options()})
    solver.options.insert(solver.options.end(), group.begin(), group.end());
  solver.conflicts = conflicts();
  solver.unbuilt = {equal("friction_mode", "bisection"),
                    equal("friction_mode", "bisection_desaxce"), serial_propagation()};
  // Steel lets its default patch friction give way rather than refuse.
  for (const char* option : {"contact_compliance", "friction_mode"})
    solver.implications.push_back({option, "friction_anchor_beta", 0.0});
}

}  // namespace steel_sweep
