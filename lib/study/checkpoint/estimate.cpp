#include "lib/study/checkpoint/estimate.h"

#include <algorithm>
#include <map>

#include "lib/base/caps.h"
#include "lib/sim/packing.h"
#include "lib/study/run/measurement_of.h"

namespace steel_sweep {
namespace {

constexpr double kProgramBytes = 3e7;
constexpr double kRunBytes = 1.2e4;     // A run's settings, result and rows in each file.
constexpr double kOutcomeBytes = 250;   // Per world.
constexpr double kPoseBytes = 150;      // A pose as floats, as text, and again in the HTML page.
constexpr double kRunSeconds = 1.5e-4;  // Planning, checking and writing.

double recorded_poses(const std::vector<Run>& runs, Record record) {
  double poses = 0;
  for (const Run& run : runs) poses += pose_count(run);
  if (record == Record::kNone) return 0;
  return record == Record::kAll ? poses : std::min(poses, kMaxPoses);
}

double memory_for(const std::vector<Run>& runs, const std::optional<CostRequest>& cost, int threads,
                  Record record) {
  double worlds = 0;
  const Run* largest = nullptr;
  for (const Run& run : runs) {
    worlds += run.worlds;
    if (largest == nullptr || run.model().shapes.size() > largest->model().shapes.size())
      largest = &run;
  }
  if (largest == nullptr) return kProgramBytes;
  const auto [state, scratch] = pack_bytes(*measurement_of(*largest).world);
  const double timed = cost ? std::ranges::max(cost->worlds) : 0;
  const double lanes =
      std::min<double>(std::max(worlds, timed), threads * available_lanes().back());
  const double start = sizeof(BodyState) * static_cast<double>(largest->model().bodies.size());
  return kProgramBytes + kRunBytes * static_cast<double>(runs.size()) +
         kOutcomeBytes * std::min(worlds, std::max<double>(largest->worlds, kMaxWorldsAtOnce)) +
         lanes * (2 * state + scratch) + timed * (state + start) +
         kPoseBytes * recorded_poses(runs, record);
}

}  // namespace

void check_memory_for(const RunStream& run_stream, const MemoryUse& use) {
  const Plan& outline = run_stream.outline();
  const std::optional<CostRequest> cost = use.timed ? outline.cost : std::nullopt;
  const Record record =
      run_stream.is_whole() || use.record == Record::kNone ? use.record : Record::kAuto;
  check_memory(std::max(memory_for(run_stream.first_runs(), cost, use.threads, record),
                        memory_for(outline.runs, cost, use.threads, record)),
               place_named(outline.inputs[0].path), "this sweep",
               "use fewer bodies, worlds or threads, or `--record none`");
}

// A SIMD pack costs as much as eight batched worlds in the cost model, however many lanes it uses.
void Estimate::add(const Plan& chunk) {
  constexpr double kWorldsInAPack = 8;
  constexpr double kStoredRunBytes = 2400;
  struct Group {
    double worlds = 0, pack_seconds = 0;
  };
  std::map<std::string, Group> groups;
  for (const Run& run : chunk.runs) {
    world_steps += static_cast<double>(run.worlds) * run.clock.steps;
    has_external_runs = has_external_runs || !is_built_in(run);
    if (!is_built_in(run)) continue;
    Group& group = groups[engine_->batch_key(config_of(run)) + std::to_string(run.clock.steps)];
    group.worlds += run.worlds;
    group.pack_seconds =
        kWorldsInAPack * 1e-3 * run.modelled_cost.value_or(0) * run.clock.dt * run.clock.steps;
  }
  double busy = 0;
  double longest = 0;
  for (const auto& [key, group] : groups) {
    busy += std::ceil(group.worlds / available_lanes().back()) * group.pack_seconds;
    longest = std::max(longest, group.pack_seconds);
  }
  const auto count = static_cast<double>(chunk.runs.size());
  seconds += std::max(busy / threads_, longest) + kRunSeconds * count;
  memory_bytes = std::max(memory_bytes, memory_for(chunk.runs, chunk.cost, threads_, record_));
  disk_bytes +=
      kStoredRunBytes * count + (runs == 0 ? 1e6 + 80 * recorded_poses(chunk.runs, record_) : 0);
  runs += chunk.runs.size();
}

}  // namespace steel_sweep
