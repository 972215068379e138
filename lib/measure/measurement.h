// What is to be measured in a run's worlds, and what counts as a fault.
#pragma once

#include <functional>

#include "lib/measure/metric.h"
#include "lib/sim/world_config.h"

namespace steel_sweep {

struct FaultLimits {
  double runaway_speed = 0;              // m/s
  std::optional<double> runaway_energy;  // J/kg. If unset, the limit scales with body size.
  double fall_through_depth = 0;         // m
};

struct Measurement {
  std::shared_ptr<const WorldConfig> world;
  Clock clock;
  double duration = 0;  // s, as asked for. The clock has whole steps.
  std::shared_ptr<const Metrics> metrics;
  std::vector<measure::MetricLimit> limits;
  FaultLimits fault_limits;
  measure::JudgedLimits judged_limits{};
  // The rate at which the poses of the run that a `deviation` names are kept.
  std::optional<Cadence> reference_poses;
  // True if the run may share a pack with runs whose metrics measure other joints.
  bool has_other_variants = false;
  bool has_delay = false;  // Some joint gets its commands late, in some world of the run.

  // The target that is asked of a dof at some time, before any `target_rate` slows it.
  std::function<double(std::size_t dof, double time)> wanted_target;
  std::function<bool(std::size_t dof)> has_target_velocity;

  const Model& model() const { return *world->model; }
  const Solver& solver() const { return *world->solver; }
  measure::Window window_of(const Metric& metric) const {
    return steel_sweep::window_of(metric, clock.samples, duration);
  }
};

}  // namespace steel_sweep
