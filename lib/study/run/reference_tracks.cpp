#include "lib/study/run/reference_tracks.h"

#include <fmt/core.h>

#include <deque>

#include "lib/measure/metrics_factory.h"
#include "lib/study/run/measurement_of.h"

namespace steel_sweep {
namespace {

std::string track_key(const Run& run, int world) {
  return fmt::format("{} {} {} {} {} {} {}", run.reference->id, run.draw_seed, run.jitter.xy,
                     run.jitter.yaw, run.jitter.seed, world,
                     reference_cadence(run).value_or(Cadence()).hz);
}

}  // namespace

ReferenceTracks::ReferenceTracks(const std::vector<Job>& jobs, const RunContext& context) {
  std::deque<Run> runs;
  std::vector<Job> wanted;
  std::vector<std::vector<float>*> destinations;
  for (const Job& job : jobs) {
    for (int world = job.first_world; job.run->reference && world < job.first_world + job.worlds;
         ++world) {
      const auto [track, is_new] = poses_.try_emplace(track_key(*job.run, world));
      if (!is_new) continue;
      runs.emplace_back(*job.run->reference).jitter = job.run->jitter;
      runs.back().draw_seed = job.run->draw_seed;
      runs.back().clock.frames = reference_cadence(*job.run).value_or(Cadence());
      wanted.push_back({&runs.back(), 1, true, world});
      destinations.push_back(&track->second);
    }
  }
  if (wanted.empty()) return;
  std::vector<RunResult> results = simulate(wanted, context, "running references");
  for (std::size_t index = 0; index < results.size(); ++index) {
    std::optional<Recording>& recording = results[index].recording;
    if (results[index].diagnosis.status == Status::kOk && recording)
      *destinations[index] = std::move(recording->poses);
  }
}

std::span<const float> ReferenceTracks::poses_for(const Run& run, int world) const {
  if (!run.reference) return {};
  return poses_.at(track_key(run, world));
}

}  // namespace steel_sweep
