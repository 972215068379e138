// The CUDA back end without a GPU. This file supplies kernels/backends/cuda.h on the host, so the
// library's batching and transfers, and the kernels' team code, run in the device's memory layout.
#define STEEL_SWEEP_TEAM "tests/support/rehearsal_team.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "kernels/backends/cuda.h"
#include "kernels/solvers/advance.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

enum class Order { kForward, kReversed, kShuffled };

struct PretendDevice {
  Order order = Order::kForward;
  std::minstd_rand generator{1};
  std::size_t free_bytes = std::size_t{1} << 30U;
  int allocations = 0;
  int most_worlds = 0;
  int launches = 0;
  bool miscounts = false;
} device;

}  // namespace

std::vector<int> kernels::rehearsal::phase_order(int count) {
  std::vector<int> order(static_cast<std::size_t>(std::max(count, 0)));
  std::iota(order.begin(), order.end(), 0);
  if (device.order == Order::kReversed) std::ranges::reverse(order);
  if (device.order == Order::kShuffled) std::shuffle(order.begin(), order.end(), device.generator);
  return order;
}

namespace kernels::cuda {

Failure describe_device(DeviceInfo& info) {
  info = {"Pretend GPU", device.free_bytes};
  return nullptr;
}

Failure allocate_zeroed(std::byte*& memory, std::size_t bytes) {
  if (bytes > device.free_bytes) return "out of memory";
  memory = new std::byte[bytes]();
  ++device.allocations;
  return nullptr;
}

Failure release(std::byte* memory) {
  const std::unique_ptr<std::byte[]> owned(memory);
  --device.allocations;
  return nullptr;
}

Failure copy(void* target, const void* source, Rows rows) {
  for (std::size_t row = 0; row < rows.count; ++row) {
    std::memcpy(static_cast<std::byte*>(target) + row * rows.target_pitch,
                static_cast<const std::byte*>(source) + row * rows.source_pitch, rows.bytes);
  }
  return nullptr;
}

Failure advance(const Program& program, const Layout& layout, PackMemory memory, int worlds,
                int last_step, float& milliseconds) {
  milliseconds = 100;
  ++device.launches;
  device.most_worlds = std::max(device.most_worlds, worlds);
  for (int index = 0; index < worlds; ++index) {
    rehearsal::World world = rehearsal::open_world(program, layout, memory);
    rehearsal::advance_world(world, last_step + (device.miscounts ? 1 : 0));
    memory = {memory.state + layout.state_bytes, memory.scratch + layout.scratch_bytes};
  }
  return nullptr;
}

}  // namespace kernels::cuda

namespace {

void expect_the_cpus_bits(const Names& overrides) {
  const Plan plan = make_plan(source_path("tests/data/every-option.yaml"), overrides);
  expect_same_bits(run_plan(plan, {*make_cuda_engine(plan.runs[0])}, Record::kAll),
                   outcome_of(plan, Record::kAll).results);
  EXPECT_EQ(device.allocations, 0);
}

class Rehearsal : public testing::Test {
 protected:
  Rehearsal() { device = {}; }
};

TEST_F(Rehearsal, Forward) { expect_the_cpus_bits({"worlds=1"}); }

TEST_F(Rehearsal, Reversed) {
  device.order = Order::kReversed;
  expect_the_cpus_bits({"worlds=1"});
}

TEST_F(Rehearsal, ShuffledAndInBatchesThatFitTheCard) {
  device.order = Order::kShuffled;
  device.free_bytes = 6'000'000;
  expect_the_cpus_bits({"duration=0.3"});
  EXPECT_GT(device.most_worlds, 1);
  EXPECT_LT(device.most_worlds, 10);
}

TEST_F(Rehearsal, SlowLaunchesStayShortAndAreTimedByTheDevice) {
  const Plan plan = plan_of("{bodies: [{sphere: 1}]}");
  const std::array<WorldStart, 1> start = {
      {{plan.runs.data(), start_states(plan.runs[0].model(), {}, 0)}}};
  const std::unique_ptr<Batch> batch = make_cuda_engine(plan.runs[0])->make_batch(start, 1);
  device.launches = 0;
  EXPECT_NEAR(batch->timed_advance(80), 1, 1e-9);
  EXPECT_EQ(device.launches, 10);
}

TEST_F(Rehearsal, AutoTakesTheGpuForManyWorldsAndFallsBackWithAWarning) {
  const auto choice = [](const char* worlds, int threads) {
    return choose_engine(make_cpu_engine(), plan_of("{bodies: [{sphere: 1}]}", {worlds}).runs,
                         threads);
  };
  EXPECT_EQ(choice("worlds=4096", 2).engine->device(), "Pretend GPU");
  EXPECT_TRUE(has(choice("worlds=4096", 2).note, "chose the Pretend GPU"));
  EXPECT_NE(choice("worlds=64", 2).engine->device(), "Pretend GPU");
  EXPECT_NE(choice("worlds=100000", 16).engine->device(), "Pretend GPU");
  device.miscounts = true;
  EXPECT_NE(choice("worlds=4096", 2).engine->device(), "Pretend GPU");
  EXPECT_TRUE(has(choice("worlds=4096", 2).note, "warning"));
}

TEST_F(Rehearsal, ManyWorldsAreMeasuredOnSeveralThreads) {
  const Plan plan = make_plan(source_path("scenes/ball.yaml"), {"worlds=600", "jitter_xy=1"});
  expect_same_bits(run_plan(plan, {*make_cuda_engine(plan.runs[0]), 3}, Record::kAll),
                   outcome_of(plan, Record::kAll).results);
}

TEST_F(Rehearsal, ADeviceThatDisagreesOrIsFullIsRefused) {
  device.miscounts = true;
  EXPECT_THROW(expect_the_cpus_bits({}), RunError);
  device = {};
  device.free_bytes = 20'000;
  EXPECT_THROW(expect_the_cpus_bits({}), RunError);
  EXPECT_EQ(device.allocations, 0);
}

}  // namespace
}  // namespace steel_sweep
