// steel-bench: the time of any scenes or sweeps, whole, and of a step and its stages at each
// lane width.
//
//   steel-bench scenes/stack.yaml sweeps/friction-rows.yaml [--benchmark_filter=...]
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "lib/base/parallel.h"
#include "lib/sim/profile.h"
#include "lib/study/check/check.h"
#include "lib/study/run/cost.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {
namespace {

constexpr int kStepsPerIteration = 64;
constexpr std::size_t kMaxRunsTimedApart = 100;

// Each iteration starts from the same settled worlds, so the work does not depend on how many
// iterations the library chooses.
void time_steps(benchmark::State& state, const Run& run, int lanes) {
  constexpr int kWarmUpSteps = 8;
  const std::unique_ptr<Engine> engine = make_cpu_engine(lanes);
  const std::vector<WorldStart> worlds = SettledRun(run, *engine).starts(lanes);
  while (state.KeepRunning()) {
    state.PauseTiming();
    const std::unique_ptr<Batch> batch = engine->make_batch(worlds, 1);
    batch->advance(kWarmUpSteps);
    state.ResumeTiming();
    batch->advance(kWarmUpSteps + kStepsPerIteration);
  }
  using benchmark::Counter;
  state.counters["world_step"] =
      Counter(lanes * kStepsPerIteration, Counter::kIsIterationInvariantRate | Counter::kInvert);

  // The stages are timed in a separate batch, because reading the clock slows the step.
  Profiler profiler;
  const std::unique_ptr<Batch> batch = make_cpu_engine(lanes, &profiler)->make_batch(worlds, 1);
  batch->advance(kWarmUpSteps);
  profiler.take();
  batch->advance(kWarmUpSteps + kStepsPerIteration);
  const Profile profile = profiler.take();
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage)
    state.counters[kStageNames.at(stage)] =
        profile.seconds.at(stage) / (lanes * kStepsPerIteration);
}

// Times a whole sweep on every core, from reading its file to computing its last metric.
void time_sweep(benchmark::State& state, const std::string& file) {
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  while (state.KeepRunning()) {
    Plan plan = make_plan(file, {});
    add_checks(plan);
    benchmark::DoNotOptimize(run_plan(plan, {*engine, available_threads()}, Record::kNone));
  }
}

int run_benchmarks(const Names& files) {
  if (files.empty())
    throw InputError({}, "no scene is given", "try `steel-bench scenes/stack.yaml`");
  for (const std::string& file : files) {
    const Plan plan = make_plan(file, {});
    benchmark::RegisterBenchmark((plan.name + "/whole").c_str(), time_sweep, file)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
    if (plan.runs.size() > kMaxRunsTimedApart) continue;
    for (const Run& run : plan.runs) {
      for (const int lanes : available_lanes()) {
        const std::string name = fmt::format("{}/{}/lanes:{}", plan.name, run.label, lanes);
        benchmark::RegisterBenchmark(name.c_str(), time_steps, run, lanes)
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
  // A filter that matches nothing would otherwise look like success.
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
}

}  // namespace
}  // namespace steel_sweep

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  try {
    return steel_sweep::run_benchmarks({words + 1, words + count});
  } catch (const steel_sweep::InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
