// Sets up the monitor that watches a run's worlds on their lanes. See kernels/monitor.
#pragma once

#include "kernels/precise/lane_access.h"
#include "lib/measure/measurement.h"

namespace steel_sweep {

// Whether the monitor reduces the metric.
bool is_tracked(const Metric& metric, const Measurement& measurement);

// The lanes of a pack share their trackers, and variants often measure one joint each. So a metric
// of joints then has a tracker for every dof, and the variants still share a pack.
bool tracks_every_dof(const Metric& metric, const Measurement& measurement);

// Returns the bodies, dofs or loops that get a tracker. The monitor's trackers are in metric order.
std::vector<std::size_t> tracked_subjects(const Metric& metric, const Measurement& measurement);

// Whether a metric's value depends on more than the first and last samples of its window.
bool needs_every_sample(const Metric& metric);

// Whether the metric compares with how things stood as its window began, and not at the start.
bool measures_from_window(const Metric& metric);

// Returns the goal of each of the metric's joints in the last step of its window. Empty for a kind
// that has no `target`.
std::vector<double> goals_of(const Metric& metric, const Measurement& measurement);

measure::Dof judged_dof(const Measurement& measurement, std::size_t dof);

// In maximal coordinates a drive may act anew in each pass, and so be many times too stiff.
inline bool has_explicit_drives(const Solver& solver) {
  return solver.explicit_parts.drive_stiffness || solver.maximal_coordinates;
}

std::shared_ptr<const Monitor> make_monitor(const Measurement& measurement);

}  // namespace steel_sweep
