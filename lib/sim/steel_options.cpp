// The options of the `steel` solver and the combinations that Steel rejects. Names, ranges and
// the defaults other than `auto` are Steel's, which puts no bounds on baumgarte, cfm and
// relaxation.
#include <fmt/core.h>
#include <cassert>
#include <cmath>
#include <unordered_map>

#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

constexpr double kMaxIterations = 1e6;

// An option, and how its value gets into its member of StageOptions. A value of another type, which
// an external engine's option of the same name may have, leaves the member as it is.
struct BoundOption {
  Option option;
  std::function<void(const Value&, StageOptions&)> store;
};

// The member gives the option its name and its default.
#define MEMBER(name) #name, &StageOptions::name

template <class Held, class Member>
BoundOption bound(Option option, Member StageOptions::*member) {
  return {std::move(option), [member](const Value& value, StageOptions& options) {
            if (const auto* held = std::get_if<Held>(&value))
              options.*member = static_cast<Member>(*held);
          }};
}

BoundOption number(const char* name, double StageOptions::*member, const char* unit, Interval range,
                   const char* help) {
  const double value = StageOptions().*member;
  return bound<double>(std::isinf(value) ? optional_number_option(name, unit, range, help)
                                         : number_option(name, value, unit, range, help),
                       member);
}

BoundOption count(const char* name, int StageOptions::*member, Interval range, const char* help) {
  return bound<long long>(integer_option(name, StageOptions().*member, range, help), member);
}

BoundOption flag(const char* name, bool StageOptions::*member, const char* help) {
  return bound<bool>(boolean_option(name, StageOptions().*member, help), member);
}

template <class Enum>
BoundOption choice(const char* name, Enum StageOptions::*member, const Names& choices,
                   const char* help) {
  assert(StageOptions().*member == Enum{});
  return {choice_option(name, choices, help),
          [member, choices](const Value& value, StageOptions& options) {
            const auto* word = std::get_if<std::string>(&value);
            if (word != nullptr && contains(choices, *word))
              options.*member =
                  static_cast<Enum>(std::ranges::find(choices, *word) - choices.begin());
          }};
}

BoundOption automatic(BoundOption bound) {
  bound.option.is_automatic = true;
  return bound;
}

BoundOption or_none(BoundOption bound) {
  bound.option.default_value = {};
  bound.option.nullable = true;
  return bound;
}

std::vector<BoundOption> iteration_options() {
  return {
      count(MEMBER(iterations), {0, kMaxIterations}, "Gauss-Seidel iterations a step."),
      number(MEMBER(relaxation), "", kAnyNumber,
             "Scales each row's update. Above 1 stiffens stacks and dulls bounces."),
      number(MEMBER(cfm), "1/kg", kAnyNumber,
             "Added to each row's diagonal. It slows convergence and softens only "
             "regularized rows."),
      number(MEMBER(baumgarte), "", kAnyNumber, "The share of an overlap removed each step."),
      count(MEMBER(velocity_iterations), {0, kMaxIterations},
            "Further iterations without bias, so that removing overlap leaves no velocity."),
      flag(MEMBER(nesterov_momentum), "Extrapolates the impulses between iterations."),
      flag(MEMBER(contact_warmstart), "Starts each step from the last one's impulses."),
      number(MEMBER(contact_warmstart_decay), "", kNotNegative, "Scales those impulses."),
      choice(MEMBER(contact_order), {"interleaved", "by_pair", "shuffled"},
             "The order of contacts in an iteration. Ours alone: Steel's varies from run to run."),
      automatic(count(MEMBER(free_body_constraint_max), {1, kMaxRows},
                      "Rows a world for free bodies. `auto` is 512 or as many as the run "
                      "needs. Given a number, a run that needs more is an `overflow`.")),
      flag(MEMBER(row_watermark), "Adds the run's row watermarks to results.json.")};
}

std::vector<BoundOption> contact_options() {
  return {
      number(MEMBER(contact_regularization), "", {0, 1e6},
             "Softens overlapping contacts, so that redundant ones share their load."),
      number(MEMBER(contact_speculative_scale), "", kNotNegative,
             "The share of an open gap that may close in one step."),
      number(MEMBER(contact_gap_gate), "m", kNotNegative,
             "Contacts open wider than this get no rows."),
      flag(MEMBER(contact_shared_anchor),
           "A contact acts midway between the surfaces, not at a point on each."),
      flag(MEMBER(enable_restitution), "Lets contacts bounce."),
      number(MEMBER(restitution_velocity_threshold), "m/s", kNotNegative,
             "Slower impacts do not bounce."),
      choice(MEMBER(restitution_combine), combine_modes(), "How two shapes' restitutions combine."),
      number(MEMBER(friction_anchor_beta), "", kNotNegative,
             "The share of a patch's slip pulled back each step. 0 gives point friction."),
      count(MEMBER(contact_friction_position_iterations), {-1, kMaxIterations},
            "Solves friction in only this many last iterations. -1 means in all."),
      number(MEMBER(contact_friction_gap_max), "m", kAnyNumber,
             "Contacts open wider than this get no friction rows."),
      number(MEMBER(contact_friction_scale), "", kNotNegative, "Scales every shape's `mu`."),
      flag(MEMBER(contact_friction_shared_anchor),
           "Point friction acts midway between the surfaces."),
      choice(MEMBER(friction_combine), combine_modes(),
             "How two shapes' `mu` combine. A scene may give another default.")};
}

std::vector<BoundOption> joint_options() {
  return {
      automatic(choice(MEMBER(drive_mode), {"augmented", "rows"},
                       "A drive is folded into the mass matrix, or is a row that the effort limit "
                       "bounds in full. `auto` takes rows if a drive has an `effort_limit`.")),
      choice(MEMBER(velocity_drive_mode), {"freeze", "active"},
             "Whether drive rows act in the velocity iterations."),
      automatic(flag(MEMBER(enable_joint_limits),
                     "Enforces joints' `limits`. `auto` does if any has them.")),
      number(MEMBER(joint_limit_activation_gap), "m or rad", kNotNegative,
             "A limit gets a row only within this of its bound."),
      automatic(flag(MEMBER(enable_joint_velocity_limits),
                     "Enforces joints' `velocity_limit`. `auto` does if any has one.")),
      number(MEMBER(velocity_limit_activation_fraction), "", {0, 1},
             "A speed limit gets rows only from this share of it."),
      flag(MEMBER(fuse_joint_velocity_limits),
           "A drive row holds its joint's speed limit, which saves two rows."),
      automatic(flag(MEMBER(enable_joint_friction),
                     "Enforces joints' `friction`. `auto` does if any has some.")),
      flag(MEMBER(enable_bilateral_preelimination),
           "Solves up to eight loop and mimic rows directly, before the iterations."),
      flag(MEMBER(bilateral_preelimination_include_mimics), "Counts mimic rows among those."),
      choice(MEMBER(row_schedule), {"interleaved", "contact_then_internal", "phased"},
             "Joint and contact rows take turns in each iteration, or all the contact iterations "
             "come first. `phased` gives the same as `interleaved`."),
      automatic(or_none(count(
          MEMBER(articulation_constraint_max), {1, kMaxRows},
          "Rows a world for joints and for contacts with links. With none, 256 or what the joints "
          "alone can take; `auto` grows from there.")))};
}

std::vector<BoundOption> mode_options() {
  return {
      choice(MEMBER(solve_mode), {"serial", "colored"},
             "Contacts are solved in `contact_order`, or in colours that share no body."),
      choice(MEMBER(articulated_contact_response), {"immediate", "propagation"},
             "`colored` needs the second, under which all contacts share both row budgets."),
      choice(MEMBER(friction_mode),
             {"fixed_normal", "coulomb_newton", "bisection", "bisection_desaxce"},
             "`coulomb_newton` solves a free body's normal and friction impulses together."),
      flag(MEMBER(contact_compliance),
           "Contacts are implicit springs with the shapes' `ke` and `kd`. Steel does this "
           "for hydroelastic contacts only."),
      number(MEMBER(free_rigid_torsional_friction), "m", kNotNegative,
             "Gives every shape this `mu_torsional`, whatever its `condim`."),
      number(MEMBER(free_rigid_rolling_friction), "m", kNotNegative, "Likewise for `mu_rolling`."),
      flag(MEMBER(enable_sleeping), "Freezes islands of bodies at rest."),
      number(MEMBER(sleep_linear_threshold), "m/s", kPositive, "The speed of a quiet body."),
      number(MEMBER(sleep_angular_threshold), "rad/s", kPositive, "The spin of a quiet body."),
      number(MEMBER(sleep_quiet_time), "s", kPositive, "How long it is quiet before sleep."),
      flag(MEMBER(sleep_skip_constraints),
           "Leaves out sleeping bodies' rows, so their contact forces read zero."),
      count(MEMBER(update_mass_matrix_interval), {1, 1e6}, "Steps between mass matrices.")};
}

#undef MEMBER

const std::vector<BoundOption>& stage_options() {
  static const std::vector<BoundOption> all = [] {
    std::vector<BoundOption> made;
    for (const auto& group :
         {iteration_options(), contact_options(), joint_options(), mode_options()})
      made.insert(made.end(), group.begin(), group.end());
    return made;
  }();
  return all;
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

void store_stage_options(const Settings& settings, StageOptions& options) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const BoundOption*> made;
    for (const BoundOption& bound : stage_options()) made[bound.option.name] = &bound;
    return made;
  }();
  for (const auto& [name, value] : settings.entries()) {
    if (const auto found = by_name.find(name); found != by_name.end())
      found->second->store(value, options);
  }
}

Option friction_rule_option() {
  const auto name_of = [](const BoundOption& bound) { return bound.option.name; };
  Option option = std::ranges::find(stage_options(), "friction_combine", name_of)->option;
  option.is_rare = true;
  return option;
}

void add_steel_options(Solver& solver) {
  for (const BoundOption& bound : stage_options()) solver.options.push_back(bound.option);
  solver.conflicts = conflicts();
  solver.unbuilt = {equal("friction_mode", "bisection"),
                    equal("friction_mode", "bisection_desaxce"), serial_propagation()};
  // With these options Steel turns its default patch friction off, rather than refuse them.
  for (const char* option : {"contact_compliance", "friction_mode"})
    solver.implications.push_back({option, "friction_anchor_beta", 0.0});
}

}  // namespace steel_sweep
