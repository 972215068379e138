// Steps and measures each world on a team of GPU threads.
#include <bit>

#include "lib/sim/device_memory.h"
#include "lib/sim/engine.h"
#include "lib/sim/pack.h"
#include "lib/sim/packing.h"
#include "lib/sim/step_chunker.h"

namespace steel_sweep {
namespace {

namespace cuda = kernels::cuda;

// A whole warp gives one world the lowest latency. With many more worlds than the GPU has warps,
// small teams give more throughput.
int team_size_for(const Model& model, std::size_t worlds, int multiprocessors) {
  const int warps = multiprocessors * cuda::kResidentWarps;
  const TeamSizes sizes = team_sizes_of(model);
  return worlds <= 2 * static_cast<std::size_t>(warps) ? sizes.large : sizes.small;
}

// Every world has the scalar back end's layout, with one capacity for all.
class CudaBatch : public Batch {
 public:
  CudaBatch(std::span<const WorldStart> worlds, int team_size) : args_(*worlds[0].config) {
    launch_.args = args_.args(arena_.borrow(args_.topology_buffer()).data());
    std::vector<std::uintptr_t> meshes;
    for (const auto& mesh : args_.meshes())
      meshes.push_back(reinterpret_cast<std::uintptr_t>(arena_.borrow(mesh->words).data()));
    launch_.args.topology.meshes =
        reinterpret_cast<const kernels::MeshHeader* const*>(arena_.copy(meshes).data());
    launch_.layout = kernels::kScalarBackend.plan_memory(args_.args(), 0);
    launch_.team_size = team_size;
    launch_.dt = worlds[0].config->options.dt;
    launch_.control_cadence = worlds[0].config->control_cadence;
    launch_.follows_tables = true;
    launch_.first_step = worlds[0].first_step;
    launch_.pairs_needed = arena_.zeros<int>(1).data();

    const std::size_t pitch = layout().state_bytes;
    std::vector<std::byte> staged(worlds.size() * pitch);
    std::vector<ControlTableView> controls;
    for (const WorldStart& world : worlds) {
      write_world({staged.data() + configs_.size() * pitch, &layout(), 1, 0}, world, true);
      configs_.push_back(world.config);
      controls.push_back(view_in(arena_, world.config->controls.get()));
    }
    launch_.controls = arena_.copy(controls);
    state_ = allocate_on_device(staged.size());
    copy_across(state_.get(), staged.data(), staged.size(), "sending the worlds");
  }

  void advance(int last_step) override { timed_advance(last_step); }

  double timed_advance(int last_step) override {
    double seconds = 0;
    do {
      chunker_.advance_chunk(last_step, [&](int step) {
        const double chunk_seconds = launch_until_done(step);
        seconds += chunk_seconds;
        return chunk_seconds;
      });
    } while (chunker_.step() < last_step);
    return seconds;
  }

  Arena* arena() override { return &arena_; }
  bool take_metrics_states(List<const measure::MetricsState> metrics_states) override {
    launch_.metrics_states = metrics_states;
    return true;
  }

  void read(std::size_t world, Frame& frame) override {
    if (mirror_.empty()) fetch_frames();
    read_world({mirror_.data() + world * mirror_pitch(), &layout(), 1, 0}, *configs_[world], frame);
  }

  // All the worlds' controls cross in one copy, and one more for each kinematic body.
  void set_controls(std::span<const Control> controls) override {
    check_controls(*configs_[0]->model, configs_.size(), controls);
    launch_.follows_tables = false;
    mirror_.resize(configs_.size() * mirror_pitch());
    for (std::size_t world = 0; world < controls.size(); ++world)
      write_controls({mirror_.data() + world * mirror_pitch(), &layout(), 1, 0},
                     controls[world].view());
    const auto send = [&](std::size_t offset, std::size_t bytes) {
      check_cuda(cuda::copy(state_.get() + offset, mirror_.data() + offset,
                            {bytes, configs_.size(), layout().state_bytes, mirror_pitch()}),
                 "sending the controls");
    };
    for (const kernels::StateArray array :
         {kernels::kControls, kernels::kActuatorControls, kernels::kAppliedWrenches}) {
      if (const auto [offset, bytes] = layout().state[array]; bytes > 0) send(offset, bytes);
    }
    constexpr std::size_t kStateBytes = sizeof(kernels::BodyStateOf<float>);
    for (const KinematicBody& kinematic : controls[0].bodies)
      send(layout().state[kernels::kStates].offset + kinematic.body * kStateBytes, kStateBytes);
    mirror_.clear();
  }

  // A world is a pack of its own here, so emptying the header's lists forgets its contacts.
  void reset(std::size_t world, const State& state) override {
    check_reset(config_of(world), state, chunker_.step());
    send_arrays(started_pack(args_.args(), {configs_[world], state}).lane(0), kArraysOfAReset,
                world);
    kernels::PackHeader header{};
    header.step = chunker_.step();
    copy_across(address_of(world, kernels::kHeader), &header, sizeof header, "resetting a world");
  }

  void set_parameters(std::size_t world, std::shared_ptr<const Model> model) override {
    configs_[world] = with_parameters(config_of(world), std::move(model));
    std::vector<std::byte> staged(mirror_pitch());
    const Lane lane = {staged.data(), &layout(), 1, 0};
    write_parameters(lane, *configs_[world]);
    send_arrays(lane, kParameterArrays, world);
  }

  std::size_t memory_bytes() const override {
    return configs_.size() * (layout().state_bytes + layout().scratch_bytes) + arena_.bytes();
  }

 private:
  const kernels::Layout& layout() const { return launch_.layout; }

  const WorldConfig& config_of(std::size_t world) const {
    if (world >= configs_.size()) throw std::invalid_argument("there is no such world");
    return *configs_[world];
  }

  std::byte* address_of(std::size_t world, kernels::StateArray array) const {
    return state_.get() + world * layout().state_bytes + layout().state[array].offset;
  }

  // Copies arrays to one world on the GPU, from a one-lane pack on the host.
  void send_arrays(const Lane& source, std::span<const kernels::StateArray> arrays,
                   std::size_t world) {
    for (const kernels::StateArray array : arrays)
      copy_across(address_of(world, array), array_in<std::byte>(source, array),
                  layout().state[array].bytes, "changing a world");
    mirror_.clear();
  }

  // The host reads no array from kMotions on, so the mirror omits those arrays.
  std::size_t mirror_pitch() const { return layout().state[kernels::kMotions].offset; }

  // The model's numbers do not change, so they are not fetched.
  void fetch_frames() {
    mirror_.resize(configs_.size() * mirror_pitch());
    for (const auto& [first, end] : {std::pair(kernels::kHeader, kernels::kBodies),
                                     std::pair(kernels::kStates, kernels::kMotions)}) {
      const std::size_t offset = layout().state[first].offset;
      const cuda::Rows rows = {layout().state[end].offset - offset, configs_.size(), mirror_pitch(),
                               layout().state_bytes};
      check_cuda(cuda::copy(mirror_.data() + offset, state_.get() + offset, rows),
                 "fetching a frame");
    }
  }

  // Launches, with a larger layout each time, until every world's pairs fit. Returns the GPU
  // seconds.
  double launch_until_done(int last_step) {
    mirror_.clear();
    launch_.last_step = last_step;
    arena_.send();
    for (double seconds = 0;;) {
      if (working_.empty()) make_working_room();
      float milliseconds = 0;
      check_cuda(cuda::advance(launch_, milliseconds), "stepping");
      seconds += 1e-3 * static_cast<double>(milliseconds);
      int needed = 0;
      copy_across(&needed, launch_.pairs_needed, sizeof needed, "fetching progress");
      if (needed <= layout().pair_capacity) return seconds;
      move_to(kernels::kScalarBackend.plan_memory(args_.args(), capacity_for(needed)));
    }
  }

  template <class Item>
  List<Item> working_list(std::size_t count) {
    std::byte* memory = working_.emplace_back(allocate_on_device(count * sizeof(Item))).get();
    return {reinterpret_cast<Item*>(memory), count};
  }

  void make_working_room() {
    launch_.memory = {state_.get(),
                      working_list<std::byte>(configs_.size() * layout().scratch_bytes).data()};
    const std::size_t metrics_states = launch_.metrics_states.size();
    const Model& model = *configs_[0]->model;
    const bool sleeps = layout().state[kernels::kSleep].bytes > 0;
    launch_.room = {
        working_list<BodyState>(metrics_states * model.bodies.size()),
        working_list<DofState>(metrics_states * model.dofs.size()),
        working_list<Touch>(metrics_states * static_cast<std::size_t>(layout().pair_capacity)),
        working_list<int>(sleeps ? metrics_states * model.bodies.size() : 0)};
  }

  void move_to(const kernels::Layout& wider) {
    working_.clear();
    DeviceBuffer state = allocate_on_device(configs_.size() * wider.state_bytes);
    for (int array = 0; array < kernels::kStateArrayCount; ++array) {
      const kernels::Segment& old = layout().state[array];
      if (old.bytes == 0) continue;
      check_cuda(cuda::copy(state.get() + wider.state[array].offset, state_.get() + old.offset,
                            {old.bytes, configs_.size(), wider.state_bytes, layout().state_bytes}),
                 "making room for more contacts");
    }
    state_ = std::move(state);
    launch_.layout = wider;
  }

  PackArgs args_;
  std::vector<std::shared_ptr<const WorldConfig>> configs_;
  cuda::Launch launch_{};
  StepChunker chunker_;
  DeviceArena arena_;
  DeviceBuffer state_;
  std::vector<DeviceBuffer> working_;  // Scratch; nothing lasts between launches.
  std::vector<std::byte> mirror_;      // The host's copy of the state; empty if stale.
};

class CudaEngine : public Engine {
 public:
  explicit CudaEngine(int team_size) : team_size_(team_size) {
    check_cuda(cuda::describe_device(info_), "looking for a GPU and its driver");
  }

  std::string batch_key(const WorldConfig& config) const override { return PackArgs(config).key(); }

  // Returns as many worlds as fit in half the free memory, if each shape has as many neighbours as
  // in a packed pile. The other half is for metrics and recordings, and for moving to a wider
  // layout.
  std::size_t batch_size(const WorldConfig& config) const override {
    constexpr int kPairsPerShape = 16;
    constexpr std::size_t kMaxWorlds = 65536;
    const PackArgs pack(config);
    const kernels::Layout layout =
        kernels::kScalarBackend.plan_memory(pack.args(), kPairsPerShape * pack.args().shape_count);
    return std::clamp<std::size_t>(
        info_.free_bytes / 2 / (layout.state_bytes + layout.scratch_bytes), 1, kMaxWorlds);
  }

  int concurrent_batches(int /*threads*/) const override { return 1; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int /*threads*/) const override {
    return std::make_unique<CudaBatch>(
        worlds, team_size_ != 0 ? team_size_
                                : team_size_for(*worlds[0].config->model, worlds.size(),
                                                info_.multiprocessors));
  }

  bool is_on_gpu() const override { return true; }
  std::string device() const override { return info_.name; }
  std::string instruction_set() const override {
    return "CUDA (" +
           (team_size_ == 0 ? "a team of GPU threads" : count_of(team_size_, "GPU thread")) +
           " per world)";
  }

 private:
  int team_size_;
  cuda::DeviceInfo info_{};
};

}  // namespace

// Few levels of an iteration have more than eight contacts, or more than there are bodies.
TeamSizes team_sizes_of(const Model& model) {
  constexpr std::size_t kSmallTeam = 8;
  return {cuda::kWarpSize,
          static_cast<int>(std::min(std::bit_ceil(model.bodies.size()), kSmallTeam))};
}

bool has_gpu() {
  cuda::DeviceInfo info{};
  return cuda::describe_device(info) == nullptr;
}

std::unique_ptr<Engine> make_untried_cuda_engine(int team_size) {
  return std::make_unique<CudaEngine>(team_size);
}

}  // namespace steel_sweep
