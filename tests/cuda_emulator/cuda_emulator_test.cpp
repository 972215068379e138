// The CUDA back end without a GPU: cuda.cu, its teams and the library's batching, on an emulated
// GPU.
#include <cuda_runtime.h>
#include <unistd.h>

#include <set>

#include "kernels/backends/cuda.h"
#include "kernels/team/team.h"
#include "lib/study/run/choose_engine.h"
#include "lib/study/run/cost.h"
#include "lib/study/run/measurement_of.h"
#include "tests/cuda_emulator/emulated_gpu.h"
#include "tests/support/steering.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

using emulator::Order;
using kernels::cuda::Launch;

class CudaEmulator : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_TRUE(gpu.allocations.empty());
    EXPECT_EQ(gpu.events, 0);
  }

  static Results expect_the_cpus_bits(const Plan& plan, int team_size) {
    Results results = run_plan(plan, {*make_untried_cuda_engine(team_size)}, Record::kAll);
    expect_same_bits(results, outcome_of(plan, Record::kAll).results);
    return results;
  }

  static Plan sweep(const std::string& file, const Names& overrides = {}) {
    return make_plan(source_path(file), overrides);
  }

  void watch_launches(const std::function<void(Launch&)>& look) {
    gpu.before_launch = [look](emulator::Kernel& kernel) {
      look(*reinterpret_cast<Launch*>(kernel.argument));
    };
  }

  emulator::Gpu gpu;
};

TEST_F(CudaEmulator, EveryOptionMatchesTheCpuWithAThreadPerWorld) {
  expect_the_cpus_bits(sweep("tests/data/every-option.yaml", {"duration=0.3"}), 1);
}

TEST_F(CudaEmulator, SteersResetsAndChangesWorldsAsTheCpuDoes) {
  const WorldConfig config = steering::config_for(solvers()[0]);
  const steering::Histories expected = steering::run_together(*make_cpu_engine(), config, 6);
  for (const int team_size : {1, 4})
    EXPECT_EQ(steering::run_together(*make_untried_cuda_engine(team_size), config, 6), expected);
}

TEST_F(CudaEmulator, EveryOptionMatchesTheCpuWithThreadsInOrder) {
  expect_the_cpus_bits(sweep("tests/data/every-option.yaml", {"worlds=1"}), 2);
}

TEST_F(CudaEmulator, EveryOptionMatchesTheCpuWithThreadsReversed) {
  gpu.order = Order::kReversed;
  expect_the_cpus_bits(sweep("tests/data/every-option.yaml", {"worlds=1"}), 8);
}

TEST_F(CudaEmulator, EveryOptionMatchesTheCpuWithWholeWarpsShuffled) {
  gpu.order = Order::kShuffled;
  expect_the_cpus_bits(sweep("tests/data/every-option.yaml", {"worlds=1", "duration=0.3"}), 32);
}

TEST_F(CudaEmulator, TendonsActuatorsAndContactRulesMatchTheCpu) {
  gpu.order = Order::kShuffled;
  expect_the_cpus_bits(sweep("tests/data/transmissions.yaml", {"worlds=1"}), 4);
}

TEST_F(CudaEmulator, MatchesTheCpuWhenSkippedOpenRowsBecomeActive) {
  gpu.order = Order::kShuffled;
  expect_the_cpus_bits(sweep("tests/data/open-rows.yaml"), 4);
  expect_the_cpus_bits(sweep("tests/data/far-pairs.yaml", {"worlds=1"}), 2);
}

// A team's time is set by its number of barriers, which is the same on any machine.
TEST_F(CudaEmulator, SkippingOpenRowsAndOverlappingIterationsSaveBarriers) {
  const Plan plan = sweep("scenes/stack.yaml");
  const SettledRun settled(plan.runs[0], *make_cpu_engine());
  const auto meetings_for = [&](int iterations, bool skips) {
    watch_launches([&](Launch& launch) {
      launch.args.options.iterations = iterations;
      launch.args.options.contacts.skips_open_rows = skips;
    });
    gpu.barriers = 0;
    make_untried_cuda_engine(32)->make_batch(settled.starts(1), 1)->advance(32);
    return static_cast<double>(gpu.barriers) / 32;
  };
  const auto levels_per_iteration = [&](int fewer, int more, bool skips) {
    return (meetings_for(more, skips) - meetings_for(fewer, skips)) / (more - fewer) / 2;
  };
  // A box has four or five contacts on each side, so no order can take under eight levels.
  EXPECT_LT(levels_per_iteration(12, 24, true), 12);
  EXPECT_GT(levels_per_iteration(12, 24, false), 20);
  EXPECT_GT(levels_per_iteration(1, 2, true), 14) << "so few do not overlap";
}

TEST_F(CudaEmulator, EveryMetricAndFaultMatchesTheCpu) {
  gpu.order = Order::kShuffled;
  const Plan plan = sweep("tests/data/every-metric.yaml");
  const Results results = expect_the_cpus_bits(plan, 4);
  std::set<std::string> measured = {"cloth_sag"};  // Only external engines have cloth.
  std::string messages;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const Metrics& metrics = plan.runs[run].metrics();
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      if (!std::isnan(results.runs[run].figures[index].mean))
        measured.insert(metrics[index].kind->name);
    }
    messages += results.runs[run].diagnosis.message + "\n";
  }
  for (const MetricKind& kind : metric_kinds())
    EXPECT_TRUE(measured.contains(kind.name)) << kind.name;
  for (const char* fault :
       {"dropped", "blew up", "runaway_speed", "runaway_energy", "fell through"})
    EXPECT_TRUE(has(messages, fault));
}

TEST_F(CudaEmulator, LaunchesSpanFramesAndOnlyRecordedWorldsComeBack) {
  const auto bytes_for = [&](const char* duration, Record record) {
    gpu.bytes_fetched = 0;
    run_plan(sweep("scenes/ball.yaml", {"worlds=50", duration}), {*make_untried_cuda_engine(1)},
             record);
    return gpu.bytes_fetched;
  };
  const std::size_t config = bytes_for("duration=1", Record::kNone);
  EXPECT_LT(config, 50 * 200);
  int launches = 0;
  watch_launches([&](Launch&) { ++launches; });
  // Each launch brings back one number.
  const std::size_t lasting = bytes_for("duration=10", Record::kNone);
  EXPECT_LE(lasting, config + static_cast<std::size_t>(launches) * sizeof(int));
  constexpr std::size_t kOneWorld = 31 * (7 * sizeof(float) + sizeof(double));
  EXPECT_LT(bytes_for("duration=1", Record::kAll), config + 2 * kOneWorld);

  const Plan plan = sweep("scenes/ball.yaml", {"duration=10"});
  const std::array<WorldStart, 1> start = {world_of(plan.runs[0])};
  launches = 0;
  make_untried_cuda_engine(1)->make_batch(start, 1)->advance(2400);
  EXPECT_LT(launches, 20);
}

TEST_F(CudaEmulator, SlowLaunchesStayShortAndAreTimedByTheDevice) {
  const Plan plan = plan_of("{bodies: [{sphere: 1}]}");
  const std::array<WorldStart, 1> start = {world_of(plan.runs[0])};
  const std::unique_ptr<Batch> batch = make_untried_cuda_engine(1)->make_batch(start, 1);
  float step_milliseconds = 10;
  int step = 0;
  std::vector<int> lengths;
  watch_launches([&](Launch& launch) {
    lengths.push_back(launch.last_step - std::exchange(step, launch.last_step));
    gpu.launch_milliseconds = step_milliseconds * static_cast<float>(lengths.back());
  });
  EXPECT_NEAR(batch->timed_advance(31), 0.31, 1e-6);
  step_milliseconds = 100;
  EXPECT_NEAR(batch->timed_advance(47), 1.6, 1e-6);
  EXPECT_EQ(lengths, (std::vector{1, 2, 4, 8, 8, 8, 8, 4, 2, 2}));
}

TEST_F(CudaEmulator, AnInterruptEndsTheRunBetweenLaunches) {
  int reports = 0;
  const Progress interrupt = [&](std::string_view, double) {
    if (++reports == 3) throw Interrupted();
  };
  int last_step = 0;
  watch_launches([&](Launch& launch) { last_step = launch.last_step; });
  const Plan plan = sweep("scenes/ball.yaml");
  EXPECT_THROW(simulate({{plan.runs.data()}}, {*make_untried_cuda_engine(), 1, interrupt}),
               Interrupted);
  EXPECT_LE(last_step, 7);
}

TEST_F(CudaEmulator, ATrialStopsEarlyOnceItCannotPass) {
  const Plan plan = plan_of(R"(
scene: {duration: 10, bodies: [{sphere: 1}], metrics: {fall: {kind: sag, reduce: max}}}
limits: {fall: {max: 1}})");
  int last_step = 0;
  watch_launches([&](Launch& launch) { last_step = launch.last_step; });
  const Job job = {.run = plan.runs.data(), .worlds = 2, .stops_early = true};
  EXPECT_FALSE(simulate({job}, {*make_untried_cuda_engine()})[0].passed());
  EXPECT_LT(last_step, 20);
}

TEST_F(CudaEmulator, BatchesFitTheGpuAndAreHalvedIfItFillsUp) {
  const Plan plan = sweep("scenes/stack.yaml", {"worlds=40", "jitter_xy=0.01", "duration=0.1"});
  std::size_t most_worlds = 0;
  watch_launches([&](Launch& launch) {
    if (launch.layout.pair_capacity > 0)
      most_worlds = std::max(most_worlds, launch.controls.size());
  });
  gpu.capacity = 20'000'000;
  expect_the_cpus_bits(plan, 2);
  const std::size_t planned = std::exchange(most_worlds, 0);
  EXPECT_EQ(planned, make_untried_cuda_engine()->batch_size(*measurement_of(plan.runs[0]).world));
  EXPECT_GT(planned, 10);
  EXPECT_LT(planned, 40);

  gpu.unannounced = 19'500'000;
  expect_the_cpus_bits(plan, 2);
  EXPECT_LT(most_worlds, planned / 2);

  gpu.unannounced = gpu.capacity - 20'000;
  EXPECT_THROW(expect_the_cpus_bits(plan, 2), BatchTooLarge);
}

TEST_F(CudaEmulator, ACostTableHasDeviceTimesAndSkipsCellsThatDoNotFit) {
  gpu.capacity = 2'000'000;
  gpu.launch_milliseconds = 300;  // So slow that each launch takes only one step.
  const Plan plan = sweep("scenes/gripper.yaml", {"duration=0.2"});
  const std::vector<CostRow> rows =
      measure_cost(plan.runs, {{2, 1000}, 3}, {*make_untried_cuda_engine(1)});
  EXPECT_NEAR(rows[0].ms_per_step, 300, 1e-3);
  EXPECT_GT(rows[0].memory_mb, 0.01);
  EXPECT_TRUE(has(rows[1].failure, "no room"));
}

TEST_F(CudaEmulator, TeamsShrinkAsWorldsFillTheGpu) {
  gpu.multiprocessors = 1;
  const auto team_for = [&](const char* scene, const char* worlds) {
    int size = 0;
    watch_launches([&](Launch& launch) { size = launch.team_size; });
    run_plan(sweep(scene, {worlds, "duration=1/30", "substeps=1"}), {*make_untried_cuda_engine()},
             Record::kNone);
    return size;
  };
  EXPECT_EQ(team_for("scenes/stack.yaml", "worlds=2"), 32);
  EXPECT_EQ(team_for("scenes/stack.yaml", "worlds=33"), 8);
  EXPECT_EQ(team_for("scenes/ball.yaml", "worlds=33"), 1);
}

TEST_F(CudaEmulator, EveryCudaCallIsCheckedForErrors) {
  const Plan plan = sweep("scenes/ball.yaml", {"duration=1/30", "substeps=1"});
  const auto run = [&] { run_plan(plan, {*make_untried_cuda_engine(1)}, Record::kAll); };
  run();
  const long long calls = gpu.calls;
  for (gpu.failing_call = 0; gpu.failing_call < calls; ++gpu.failing_call) {
    gpu.calls = 0;
    EXPECT_THROW(run(), RunError) << "call " << gpu.failing_call;
  }
}

TEST_F(CudaEmulator, AGpuThatDisagreesIsRefused) {
  const Plan plan =
      plan_of("{bodies: [{sphere: 1}], metrics: {time: {kind: expression, value: t}}}",
              {"solver=steel,xpbd"});
  EXPECT_NO_THROW(make_cuda_engine(plan.runs));
  // The faults affect only one solver, only one team size, and only a metric.
  const std::vector<std::function<void(Launch&)>> faults = {
      [](Launch& launch) {
        launch.args.options.dt *= launch.args.options.solver != 0 ? 1.001F : 1;
      },
      [](Launch& launch) { launch.args.options.dt *= launch.team_size == 1 ? 1.001F : 1; },
      [](Launch& launch) { launch.dt *= 1.001; }};
  for (const auto& fault : faults) {
    watch_launches(fault);
    EXPECT_THROW(make_cuda_engine(plan.runs), RunError);
  }
}

TEST_F(CudaEmulator, StacksAreReservedBeforeAnyWorld) {
  make_untried_cuda_engine();
  EXPECT_EQ(gpu.stack_bytes, 25000);
  EXPECT_TRUE(gpu.allocations.empty());
}

TEST_F(CudaEmulator, AutoTakesTheFasterForManyWorldsAndFallsBackWithAWarning) {
  const auto choice = [](const char* worlds, int threads) {
    return choose_engine(make_cpu_engine(), plan_of("{bodies: [{sphere: 1}]}", {worlds}).runs,
                         threads);
  };
  gpu.launch_milliseconds = 1e-6F;
  EXPECT_TRUE(has(choice("worlds=2048", 8).note, "chose the Emulated GPU"));
  EXPECT_NE(choice("worlds=64", 2).engine->device(), "Emulated GPU");
  gpu.launch_milliseconds = 1e7F;
  EXPECT_TRUE(has(choice("worlds=1024", 2).note, "chose the CPU"));
  watch_launches([](Launch& launch) { launch.args.options.dt *= 1.001F; });
  const EngineChoice fallen = choice("worlds=1024", 2);
  EXPECT_NE(fallen.engine->device(), "Emulated GPU");
  EXPECT_TRUE(has(fallen.note, "warning"));
}

// The emulator must be able to fail. Each of these kernels has a fault that it should detect.
class PlantedFault : public CudaEmulator {
 protected:
  // The number that the kernel leaves, or -1 if it crashes.
  int result_of(void (*kernel)(int* numbers), Order order, int* given = nullptr) {
    gpu.order = order;
    void* memory = nullptr;
    cudaMalloc(&memory, 8 * sizeof(int));
    cudaMemset(memory, 0, 8 * sizeof(int));
    void* argument = given != nullptr ? given : memory;
    void* arguments[] = {static_cast<void*>(&argument)};
    int result = -1;
    if (cudaLaunchKernel(kernel, dim3(1), dim3(32), arguments, 0) == cudaSuccess)
      cudaMemcpy(&result, memory, sizeof result, cudaMemcpyDefault);
    cudaFree(memory);
    return result;
  }
};

using kernels::emulator::for_each;

TEST_F(PlantedFault, ItemsThatDependOnEachOther) {
  const auto kernel = [](int* numbers) {
    for_each(7, [&](int i) { numbers[i] = numbers[i + 1] + 1; });
  };
  EXPECT_EQ(result_of(kernel, Order::kForward), 1);
  EXPECT_EQ(result_of(kernel, Order::kReversed), 7);
}

TEST_F(PlantedFault, AWriteBetweenPhases) {
  EXPECT_EQ(result_of([](int* numbers) { ++numbers[0]; }, Order::kForward), 32);
}

TEST_F(PlantedFault, APhaseWithinAPhase) {
  const auto kernel = [](int*) { for_each(1, [](int) { for_each(1, [](int) {}); }); };
  EXPECT_EQ(result_of(kernel, Order::kForward), -1);
}

// On the GPU, a host address holds something else or nothing.
TEST_F(PlantedFault, APointerToTheHost) {
  constexpr int kMark = 0x5EED5EED;
  const auto mark = std::make_unique<int>(kMark);
  const auto kernel = [](int* numbers) {  // NOLINT(readability-non-const-parameter)
    if (numbers[0] != kMark) _exit(1);
  };
  EXPECT_EQ(result_of(kernel, Order::kForward, mark.get()), -1);
}

}  // namespace
}  // namespace steel_sweep
