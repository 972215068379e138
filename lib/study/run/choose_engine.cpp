#include "lib/study/run/choose_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/study/run/simulate.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {
namespace {

// From the table in docs/gpu.md: a full GPU does the work of three to six CPU threads.
constexpr long long kMinWorldsPerThread = 1024;
constexpr int kMaxThreadsBeaten = 4;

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
  // The engine is made after the trials, when free memory reflects the driver's thread stacks.
  return make_untried_cuda_engine(team_size);
}

EngineChoice choose_engine(std::unique_ptr<Engine> cpu, const std::vector<Run>& runs, int threads) {
  const long long wanted = kMinWorldsPerThread * threads;
  long long all_worlds = 0;
  for (const Run& run : runs) all_worlds += run.worlds;
  if (threads > kMaxThreadsBeaten || all_worlds < wanted) return {std::move(cpu), ""};
  std::map<std::string, long long> worlds;
  const bool has_enough = std::ranges::any_of(runs, [&](const Run& run) {
    return is_built_in(run) && !run.is_steered &&
           (worlds[cpu->batch_key(config_of(run))] += run.worlds) >= wanted;
  });
  if (!has_enough || !has_gpu()) return {std::move(cpu), ""};
  try {
    std::unique_ptr<Engine> gpu = make_cuda_engine(runs);
    std::string note =
        fmt::format("--device auto chose the {}, since {} or more worlds can step together",
                    gpu->device(), wanted);
    return {std::move(gpu), note};
  } catch (const RunError& error) {
    return {std::move(cpu),
            fmt::format("warning: --device auto fell back on the CPU: {}", error.what())};
  }
}

}  // namespace steel_sweep
