// Steps each world on a team of GPU threads.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "kernels/backends/cuda.h"
#include "lib/engine/packing.h"

namespace steel_sweep {
namespace {

namespace cuda = kernels::cuda;

void check(cuda::Failure failure, const char* doing) {
  if (failure == nullptr) return;
  throw RunError(
      fmt::format("CUDA failed while {}: {}; --device cpu gives the same results", doing, failure));
}

struct DeviceRelease {
  // A failure here can only repeat one that has already been thrown.
  void operator()(std::byte* memory) const { cuda::release(memory); }
};
using DeviceBuffer = std::unique_ptr<std::byte, DeviceRelease>;

DeviceBuffer allocate(std::size_t bytes) {
  std::byte* memory = nullptr;
  const cuda::Failure failure = cuda::allocate_zeroed(memory, bytes);
  DeviceBuffer buffer(memory);
  check(failure, "allocating device memory");
  return buffer;
}

// Every world has the scalar back end's layout, with one capacity for all.
class CudaBatch : public Batch {
 public:
  explicit CudaBatch(std::span<const WorldStart> worlds)
      : program_(*worlds[0].run),
        layout_(kernels::kScalarBackend.plan_memory(program_.program(), 0)),
        first_step_(worlds[0].first_step) {
    const std::size_t link_bytes = program_.wiring().size();
    links_ = allocate(link_bytes);
    check(
        cuda::copy(links_.get(), program_.wiring().data(), {link_bytes, 1, link_bytes, link_bytes}),
        "sending the model");

    const std::size_t pitch = layout_.state_bytes;
    std::vector<std::byte> staged(worlds.size() * pitch);
    for (const WorldStart& world : worlds) {
      write_world({staged.data() + runs_.size() * pitch, &layout_, 1, 0}, world, true);
      runs_.push_back(world.run);
    }
    state_ = allocate(staged.size());
    scratch_ = allocate(runs_.size() * layout_.scratch_bytes);
    check(cuda::copy(state_.get(), staged.data(), {pitch, runs_.size(), pitch, pitch}),
          "sending the worlds");
  }

  void advance(int last_step) override {
    if (std::ranges::none_of(runs_, [](const Run* run) { return run->controls->varies(); }))
      return step_to(last_step);
    follow_frames(
        runs_[0]->clock, first_step_ + step_, first_step_ + last_step,
        [&](int frame) { steer(frame); }, [&](int step) { step_to(step - first_step_); });
  }

  double timed_advance(int last_step) override {
    device_seconds_ = 0;
    advance(last_step);
    return device_seconds_;
  }

  // The model's numbers do not change, so they are not fetched.
  bool prepare_reading() override {
    if (std::exchange(fetched_, true)) return true;
    const std::size_t pitch = mirror_pitch();
    mirror_.resize(runs_.size() * pitch);
    for (const auto& [first, end] : {std::pair(kernels::kHeader, kernels::kBodies),
                                     std::pair(kernels::kStates, kernels::kMotions)}) {
      const std::size_t offset = layout_.state[first].offset;
      check(cuda::copy(
                mirror_.data() + offset, state_.get() + offset,
                {layout_.state[end].offset - offset, runs_.size(), pitch, layout_.state_bytes}),
            "fetching a frame");
    }
    return true;
  }

  void read(std::size_t world, Frame& frame) override {
    if (!fetched_) prepare_reading();
    read_world({mirror_.data() + world * mirror_pitch(), &layout_, 1, 0}, *runs_[world], frame);
  }

  std::size_t memory_bytes() const override {
    return runs_.size() * (layout_.state_bytes + layout_.scratch_bytes);
  }

 private:
  // The library reads nothing from kMotions on.
  std::size_t mirror_pitch() const { return layout_.state[kernels::kMotions].offset; }

  // In launches short enough for a desktop's watchdog.
  void step_to(int last_step) {
    constexpr double kShortLaunch = 0.05;  // s
    do {
      const double before = device_seconds_;
      const int steps = std::min(stride_, last_step - step_);
      launch(step_ + steps);
      if (steps == stride_ && device_seconds_ - before < kShortLaunch) stride_ *= 2;
    } while (step_ < last_step);
  }

  void launch(int last_step) {
    fetched_ = false;
    step_ = last_step;
    while (true) {
      float milliseconds = 0;
      check(cuda::advance(program_.program(links_.get()), layout_, {state_.get(), scratch_.get()},
                          static_cast<int>(runs_.size()), last_step, milliseconds),
            "stepping");
      device_seconds_ += 1e-3 * static_cast<double>(milliseconds);
      const int needed = most_pairs_needed();
      if (needed <= layout_.pair_capacity) return;
      move_to(kernels::kScalarBackend.plan_memory(program_.program(), capacity_for(needed)));
    }
  }

  // Sends only the controls and the kinematic bodies' states.
  void steer(int frame) {
    constexpr std::size_t kStateBytes = sizeof(kernels::BodyStateOf<float>);
    const std::size_t pitch = layout_.state[kernels::kAxisStates].offset;
    mirror_.resize(runs_.size() * pitch);
    for (std::size_t world = 0; world < runs_.size(); ++world)
      write_controls({mirror_.data() + world * pitch, &layout_, 1, 0},
                     runs_[world]->controls->at_frame(frame));
    std::vector<kernels::Segment> segments = {layout_.state[kernels::kControls]};
    for (const auto& kinematic : runs_[0]->controls->at_frame(frame).bodies)
      segments.push_back(
          {layout_.state[kernels::kStates].offset + kinematic.first * kStateBytes, kStateBytes});
    for (const auto& [offset, bytes] : segments) {
      if (bytes == 0) continue;
      check(cuda::copy(state_.get() + offset, mirror_.data() + offset,
                       {bytes, runs_.size(), layout_.state_bytes, pitch}),
            "sending the targets");
    }
  }

  int most_pairs_needed() const {
    constexpr std::size_t kBytes = sizeof(kernels::PackHeader);
    std::vector<kernels::PackHeader> headers(runs_.size());
    check(cuda::copy(headers.data(), state_.get() + layout_.state[kernels::kHeader].offset,
                     {kBytes, runs_.size(), kBytes, layout_.state_bytes}),
          "fetching progress");
    return std::ranges::max(headers, {}, &kernels::PackHeader::pairs_needed).pairs_needed;
  }

  void move_to(const kernels::Layout& layout) {
    scratch_.reset();
    DeviceBuffer state = allocate(runs_.size() * layout.state_bytes);
    for (int array = 0; array < kernels::kStateArrayCount; ++array) {
      const kernels::Segment& old = layout_.state[array];
      if (old.bytes == 0) continue;
      check(cuda::copy(state.get() + layout.state[array].offset, state_.get() + old.offset,
                       {old.bytes, runs_.size(), layout.state_bytes, layout_.state_bytes}),
            "making room for more contacts");
    }
    state_ = std::move(state);
    layout_ = layout;
    scratch_ = allocate(runs_.size() * layout_.scratch_bytes);
  }

  PackProgram program_;
  kernels::Layout layout_;
  int first_step_;
  int step_ = 0;
  int stride_ = 8;
  double device_seconds_ = 0;
  std::vector<const Run*> runs_;
  DeviceBuffer links_, state_, scratch_;
  std::vector<std::byte> mirror_;
  bool fetched_ = false;
};

class CudaEngine : public Engine {
 public:
  CudaEngine() { check(cuda::describe_device(info_), "looking for a GPU and its driver"); }

  std::string batch_key(const Run& run) const override { return PackProgram(run).key(); }

  // As many as fit in half the free memory, if each shape has as many neighbours as in a packed
  // pile.
  std::size_t batch_size(const Run& run) const override {
    constexpr int kPairsPerShape = 16;
    constexpr std::size_t kMostWorlds = 65536;
    const PackProgram pack(run);
    const kernels::Layout layout = kernels::kScalarBackend.plan_memory(
        pack.program(), kPairsPerShape * pack.program().shape_count);
    return std::clamp<std::size_t>(
        info_.free_bytes / 2 / (layout.state_bytes + layout.scratch_bytes), 1, kMostWorlds);
  }

  int concurrent_batches(int /*threads*/) const override { return 1; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int /*threads*/) const override {
    return std::make_unique<CudaBatch>(worlds);
  }

  std::string device() const override { return info_.name; }
  std::string instruction_set() const override { return "CUDA (a team of GPU threads per world)"; }

 private:
  cuda::DeviceInfo info_{};
};

// A few jittered worlds of the run, after a few steps.
States trial_states(const Engine& engine, const Run& run) {
  constexpr int kWorlds = 3;
  constexpr int kSteps = 16;
  std::vector<WorldStart> worlds;
  worlds.reserve(kWorlds);
  for (int world = 0; world < kWorlds; ++world) {
    worlds.push_back({&run, start_states(run.model(), {1e-3, 0.02, 0}, world)});
  }
  const std::unique_ptr<Batch> batch = engine.make_batch(worlds, 1);
  batch->advance(kSteps);
  States states;
  Frame frame;
  for (std::size_t world = 0; world < worlds.size(); ++world) {
    batch->read(world, frame);
    states.insert(states.end(), frame.states.begin(), frame.states.end());
  }
  return states;
}

}  // namespace

bool has_gpu() {
  cuda::DeviceInfo info{};
  return cuda::describe_device(info) == nullptr;
}

std::unique_ptr<Engine> make_cuda_engine(const Run& trial) {
  auto engine = std::make_unique<CudaEngine>();
  if (trial_states(*engine, trial) != trial_states(*make_cpu_engine(), trial)) {
    throw RunError(
        fmt::format("{} does not give the CPU's bits on a trial of this sweep; use --device cpu",
                    engine->device()));
  }
  return engine;
}

}  // namespace steel_sweep
