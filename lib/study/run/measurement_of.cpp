#include "lib/study/run/measurement_of.h"

#include "lib/io/yaml/read_values.h"
#include "lib/measure/monitor_setup.h"
#include "lib/sim/packing.h"
#include "lib/study/sweep/automatic.h"
#include "lib/study/sweep/own_file.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

// How far MuJoCo's soft limits give is part of an MJCF's physics, at its own options and step or a
// shorter one.
bool has_the_files_limits(const Run& run) {
  if (!is_mjcf_as_written(run)) return false;
  const auto is_option = [&](const std::string& name) {
    return find_option(run.solver->options, name) != nullptr;
  };
  const Assignments defaults = solver_defaults(*run.compiled->document, *run.solver, {});
  const auto step = std::ranges::find(defaults, "dt", &Node::key);
  return step != defaults.end() && run.clock.dt <= read_number(**step, run.model().scene.params) &&
         std::ranges::none_of(run.assigned, is_option);
}

// Effort is judged only under a solver without effort limits. A solver that has them clamps the
// force internally, which no state shows.
measure::JudgedLimits judged_limits_of(const Run& run) {
  const auto is_judged = [&](const char* code) { return !contains(run.allowed, code); };
  const bool has_no_limits = is_switched_off_by_user(run, "enable_joint_limits") ||
                             run.settings.is_on("disable.limit") ||
                             run.settings.is_on("disable.constraint") || has_the_files_limits(run);
  return {.position = !has_no_limits && is_judged("limit-exceeded"),
          .velocity = !is_switched_off_by_user(run, "enable_joint_velocity_limits") &&
                      is_judged("velocity-limit-exceeded"),
          .effort = !run.solver->has(Feature::kEffortLimit) && is_judged("effort-limit-exceeded"),
          .couplings = is_judged("broken-coupling") && !has_the_files_limits(run),
          .joints_can_break = run.solver->maximal_coordinates};
}

FaultLimits fault_limits_of(const Settings& settings) {
  const bool scales_energy = settings.at("runaway_energy") == Value(kAutomatic);
  return {settings.number("runaway_speed"),
          scales_energy ? std::nullopt : std::optional(settings.number("runaway_energy")),
          settings.number("fall_through_depth")};
}

}  // namespace

std::optional<Cadence> reference_cadence(const Run& run) {
  constexpr double kMaxKeptPoses = 1e7;  // Each pose takes 28 bytes.
  if (!run.reference) return std::nullopt;
  const Clock& clock = run.reference->clock;
  const double poses = static_cast<double>(run.model().bodies.size()) * clock.steps * run.worlds;
  const bool keeps_steps =
      clock.samples.is_every_step() && run.clock.samples.is_every_step() && poses <= kMaxKeptPoses;
  return keeps_steps ? clock.samples : clock.frames;
}

Measurement measurement_of(const Run& run) {
  const auto world = std::make_shared<WorldConfig>(config_of(run));
  const std::shared_ptr<const SceneModel> model(run.compiled, &run.model());
  Measurement measurement = {
      .world = world,
      .clock = run.clock,
      .duration = run.settings.number("duration"),
      .metrics = {run.compiled, &run.metrics()},
      .limits = {},
      .fault_limits = fault_limits_of(run.settings),
      .judged_limits = judged_limits_of(run),
      .reference_poses = reference_cadence(run),
      .has_other_variants = run.has_other_variants,
      .has_delay = run.has_delay,
      .wanted_target = [model](std::size_t dof,
                               double time) { return model->axis_of(dof).target.at(time); },
      .has_target_velocity =
          [model](std::size_t dof) {
            return model->scene.controller || model->axis_of(dof).target_velocity.is_set();
          }};
  for (const Limit& limit : run.limits)
    measurement.limits.push_back({limit.place, limit.min, limit.max});
  if (is_built_in(run)) world->monitor = make_monitor(measurement);
  return measurement;
}

void check_worlds_agree(const Run& run) {
  const auto key_of_world = [](const Run& own) {
    const std::shared_ptr<const WorldConfig> config = measurement_of(own).world;
    if (is_built_in(own)) return PackArgs(*config).key();
    const TopologyBuffer topology(*config);
    return std::string(reinterpret_cast<const char*>(topology.bytes().data()),
                       topology.bytes().size());
  };
  for (const Run& extreme : extremes_of(run)) {
    if (key_of_world(extreme) == key_of_world(run)) continue;
    throw InputError(
        run.compiled->random->distributions[0].place,
        "`randomize` changes what kind of scene this is, so its worlds cannot step together",
        "draw nothing that sets a count, a `priority` or a metric's window, and keep a gain above "
        "0 both in the scene and in its range");
  }
}

}  // namespace steel_sweep
