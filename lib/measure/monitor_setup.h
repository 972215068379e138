// Sets up the monitor that watches a run's worlds on their lanes. See kernels/monitor.
#pragma once

#include "kernels/precise/lane_access.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Whether the monitor reduces the metric.
bool is_tracked(const Metric& metric, const Run& run);

// The lanes of a pack share their trackers, and variants often measure one joint each. So a metric
// of joints then has a tracker for every axis, and the variants still share a pack.
bool tracks_every_dof(const Metric& metric, const Run& run);

// Each has a tracker. Those of all metrics lie in the metrics' order.
std::vector<std::size_t> tracked_subjects(const Metric& metric, const Run& run);

// Whether a figure depends on more than the first and last samples of its window.
bool needs_every_sample(const Metric& metric);

// Whether the metric compares with how things stood as its window began, and not at the start.
bool measures_from_window(const Metric& metric);

// What is asked of each of the metric's joints in the last step of its window. Empty for a kind
// that has no `target`.
std::vector<double> goals_of(const Metric& metric, const Run& run);

measure::Dof judged_dof(const ModelDof& dof);

// In maximal coordinates a drive may act anew in each pass, and so be many times too stiff.
inline bool has_explicit_drives(const Solver& solver) {
  return solver.explicit_parts.drive_stiffness || solver.maximal_coordinates;
}

// What the lanes of a pack share. The pointers in `links` are null.
struct MonitorArrays {
  kernels::MonitorInfo links{};
  std::vector<kernels::TrackerInfo> trackers;
  std::vector<int> shape_flags;
};

MonitorArrays monitor_arrays(const Run& run);

void write_monitor(const Lane& lane, const Run& run);

}  // namespace steel_sweep
