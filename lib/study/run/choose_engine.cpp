#include "lib/study/run/choose_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/study/run/cost.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {
namespace {

// With fewer worlds for each CPU thread a GPU is not worth waking. See docs/gpu.md.
constexpr long long kMinWorldsPerThread = 256;
constexpr long long kMinWorlds = 1024;

// A drawn scene would get a control table for the trial's clock, which the first world's is not.
std::shared_ptr<const CompiledScene> without_draws(
    const std::shared_ptr<const CompiledScene>& compiled) {
  if (!compiled->random) return compiled;
  CompiledScene plain = *compiled;
  plain.random.reset();
  return std::make_shared<const CompiledScene>(std::move(plain));
}

// Returns the first run of each scene and solver, cut to a few short frames. The worlds are
// jittered, so that a team of GPU threads cannot pass by reading its neighbour's world.
std::vector<Run> trial_runs(std::span<const Run> runs) {
  constexpr std::size_t kMaxTrials = 8;
  constexpr int kFrames = 5;
  constexpr int kStepsPerFrame = 4;
  std::vector<Run> trials;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Run& run : runs) {
    if (trials.size() == kMaxTrials) break;
    if (!is_built_in(run) || run.is_steered ||
        !seen.emplace(run.compiled->scene_name, run.solver->name).second)
      continue;
    Run& trial = trials.emplace_back(run);
    const double period = kStepsPerFrame * run.clock.dt;
    trial.clock = make_clock({run.clock.dt, 1 / period, run.clock.controls.hz, kInfinity},
                             (kFrames - 1) * period);
    trial.jitter = {1e-3, 0.02, 0};
    trial.reference.reset();
    trial.compiled = without_draws(run.compiled);
  }
  return trials;
}

std::vector<RunResult> try_on(const Engine& engine, const Run& trial) {
  return simulate({{&trial, 1, true, 0}, {&trial, 1, true, 1}, {&trial, 1, true, 2}}, {engine});
}

// A GPU and a CPU give a NaN different signs.
template <class Number>
bool are_same(const std::vector<Number>& first, const std::vector<Number>& second) {
  return std::ranges::equal(
      first, second, [](Number a, Number b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

bool results_agree(const RunResult& a, const RunResult& b) {
  const auto same_figure = [](const MetricStats& one, const MetricStats& other) {
    return are_same<double>({one.least, one.greatest}, {other.least, other.greatest});
  };
  return a.diagnosis.message == b.diagnosis.message && a.watermarks == b.watermarks &&
         std::ranges::equal(a.figures, b.figures, same_figure) && a.recording && b.recording &&
         are_same(a.recording->poses, b.recording->poses) &&
         std::ranges::equal(a.recording->samples, b.recording->samples, are_same<double>);
}

// Returns the most worlds that can step together, and one of their runs.
std::pair<const Run*, long long> largest_batch(const Engine& cpu, const std::vector<Run>& runs) {
  std::map<std::string, long long> worlds;
  std::pair<const Run*, long long> largest = {nullptr, 0};
  for (const Run& run : runs) {
    if (!is_built_in(run) || run.is_steered) continue;
    const long long together = worlds[cpu.batch_key(config_of(run))] += run.worlds;
    if (together > largest.second) largest = {&run, together};
  }
  return largest;
}

// Times a few steps on both. A CPU's time grows in proportion, so it is given fewer worlds.
double gain_over(const Engine& cpu, const Engine& gpu, const Run& run, long long worlds,
                 int threads) {
  constexpr long long kMostWorlds = 8192;
  constexpr int kWarmUp = 4;
  constexpr int kSteps = 8;
  const SettledRun settled(run, cpu);
  const auto worlds_per_second = [&](const Engine& engine, long long count) {
    const std::unique_ptr<Batch> batch =
        engine.make_batch(settled.starts(static_cast<int>(count)), threads);
    batch->advance(kWarmUp);
    return static_cast<double>(count) / batch->timed_advance(kWarmUp + kSteps);
  };
  const auto fitting = static_cast<long long>(gpu.batch_size(config_of(run)));
  return worlds_per_second(gpu, std::min({worlds, kMostWorlds, fitting})) /
         worlds_per_second(cpu, kMinWorldsPerThread * threads);
}

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(std::span<const Run> runs, int team_size) {
  for (const Run& trial : trial_runs(runs)) {
    const std::vector<RunResult> expected = try_on(*make_cpu_engine(), trial);
    // Both team sizes are forced, since a trial this small would never use that of a large batch.
    const auto [large, small] = team_sizes_of(trial.model());
    for (const int size : team_size == 0 ? std::vector{large, small} : std::vector{team_size}) {
      const std::unique_ptr<Engine> engine = make_untried_cuda_engine(size);
      if (std::ranges::equal(try_on(*engine, trial), expected, results_agree)) continue;
      throw RunError(
          fmt::format("{} does not give the CPU's bits on a trial of `{}`; use --device cpu",
                      engine->device(), trial.label));
    }
  }

  return make_untried_cuda_engine(team_size);
}

EngineChoice choose_engine(std::unique_ptr<Engine> cpu, const std::vector<Run>& runs, int threads) {
  const long long wanted = std::max(kMinWorldsPerThread * threads, kMinWorlds);
  long long all_worlds = 0;
  for (const Run& run : runs) all_worlds += run.worlds;
  if (all_worlds < wanted) return {std::move(cpu), ""};
  const auto [run, worlds] = largest_batch(*cpu, runs);
  if (worlds < wanted || !has_gpu()) return {std::move(cpu), ""};
  try {
    std::unique_ptr<Engine> gpu = make_cuda_engine(runs);
    const double gain = gain_over(*cpu, *gpu, *run, worlds, threads);
    std::string note = fmt::format(
        "--device auto chose the {}, since the GPU was {} times as fast as the CPU on a trial of "
        "`{}`",
        gain > 1 ? gpu->device() : "CPU", format_rounded(gain, 2), run->label);
    return {std::move(gain > 1 ? gpu : cpu), note};
  } catch (const RunError& error) {
    return {std::move(cpu),
            fmt::format("warning: --device auto fell back on the CPU: {}", error.what())};
  }
}

}  // namespace steel_sweep
