// What a batch needs to watch every step of a world on its lane. See kernels/monitor.
// lib/measure makes one from a run's metrics.
#pragma once

#include <vector>

#include "kernels/interface.h"

namespace steel_sweep {

struct Monitor {
  // These three must be equal in worlds that share a pack. The pointers in `info` are null.
  kernels::MonitorInfo info{};
  std::vector<kernels::TrackerInfo> tracker_infos;
  std::vector<int> shape_flags;

  // The records as a world starts.
  kernels::WorldMonitorOf<float> world{};
  std::vector<kernels::BodyMonitorOf<float>> bodies;
  std::vector<float> safe_depths;  // m, for each shape
  std::vector<kernels::TrackerOf<float>> trackers;
};

}  // namespace steel_sweep
