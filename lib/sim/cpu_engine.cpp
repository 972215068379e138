// Steps packs of worlds on SIMD lanes, and packs on threads.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <fstream>

#include "lib/base/parallel.h"
#include "lib/sim/engine.h"
#include "lib/sim/pack.h"
#include "lib/sim/profile.h"

namespace steel_sweep {
namespace {

using kernels::Backend;

std::vector<const Backend*> available_backends() {
  std::vector<const Backend*> backends = {&kernels::kScalarBackend, &kernels::kFourLaneBackend};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) backends.push_back(&kernels::kEightLaneBackend);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    backends.push_back(&kernels::kSixteenLaneBackend);
#endif
  return backends;
}

class CpuBatch : public Batch {
 public:
  // Full packs take the widest back end; the last takes the narrowest that holds what is left.
  CpuBatch(const std::vector<const Backend*>& backends, std::span<const WorldStart> worlds,
           int threads, Profiler* profiler, bool skips)
      : args_(*worlds[0].config),
        skips_(skips),
        profiler_(profiler),
        widest_(backends.back()),
        width_(static_cast<std::size_t>(backends.back()->lanes)),
        world_count_(worlds.size()),
        workspaces_(static_cast<std::size_t>(threads)) {
    for (std::size_t first = 0; first < worlds.size(); first += width_) {
      const std::span<const WorldStart> pack_worlds =
          worlds.subspan(first, std::min(width_, worlds.size() - first));
      const auto fits = [&](const Backend* backend) {
        return backend->lanes >= std::ssize(pack_worlds);
      };
      packs_.emplace_back(**std::ranges::find_if(backends, fits), args_.args(), pack_worlds);
    }
  }

  void advance(int last_step) override {
    parallel_for(packs_.size(), static_cast<int>(workspaces_.size()),
                 [&](std::size_t pack, std::size_t thread) {
                   std::optional<Profiler::Session> session;
                   kernels::KernelArgs args = args_.args();
                   if (widest_->lanes > 1) args.wide = widest_;
                   if (!skips_) args.options.contacts.skips_far_pairs = false;
                   if (profiler_ != nullptr && !profiler_->is_paused())
                     args.profile = &session.emplace(*profiler_);
                   if (packs_.size() > workspaces_.size()) packs_[pack].prefetch();
                   packs_[pack].advance(args, workspaces_[thread], last_step);
                 });
  }

  bool take_metrics_states(List<const measure::MetricsState> metrics_states) override {
    assert(metrics_states.size() == world_count_);
    for (std::size_t first = 0; first < metrics_states.size(); first += width_)
      packs_[first / width_].take_metrics_states(
          metrics_states.slice(first, std::min(width_, metrics_states.size() - first)));
    return true;
  }

  void read(std::size_t world, Frame& frame) override {
    pack_of(world).read(world % width_, frame);
  }

  void set_controls(std::span<const Control> controls) override {
    check_controls(*packs_[0].config(0).model, world_count_, controls);
    parallel_for(packs_.size(), static_cast<int>(workspaces_.size()),
                 [&](std::size_t pack, std::size_t /*thread*/) {
                   const std::size_t first = pack * width_;
                   packs_[pack].set_controls(
                       controls.subspan(first, std::min(width_, world_count_ - first)));
                 });
  }

  void reset(std::size_t world, const State& state) override {
    pack_of(world).reset(args_.args(), workspaces_[0], world % width_, state);
  }

  void set_parameters(std::size_t world, std::shared_ptr<const Model> model) override {
    pack_of(world).set_parameters(world % width_, std::move(model));
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    for (const Pack& pack : packs_) bytes += pack.bytes();
    for (const Workspace& workspace : workspaces_)
      bytes += workspace.scratch.size() + workspace.checkpoint.size();
    return bytes;
  }

 private:
  Pack& pack_of(std::size_t world) {
    if (world >= world_count_) throw std::invalid_argument("there is no such world");
    return packs_[world / width_];
  }

  PackArgs args_;
  bool skips_;

  Profiler* profiler_;
  const Backend* widest_;
  std::size_t width_;
  std::size_t world_count_;
  std::vector<Pack> packs_;
  std::vector<Workspace> workspaces_;  // One for each thread.
};

class CpuEngine : public Engine {
 public:
  CpuEngine(std::vector<const Backend*> backends, Profiler* profiler, bool skips = true)
      : backends_(std::move(backends)), profiler_(profiler), skips_(skips) {}

  std::string batch_key(const WorldConfig& config) const override { return PackArgs(config).key(); }
  std::size_t batch_size(const WorldConfig& /*config*/) const override {
    return static_cast<std::size_t>(backends_.back()->lanes);
  }
  int concurrent_batches(int threads) const override { return threads; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int threads) const override {
    return std::make_unique<CpuBatch>(backends_, worlds, threads, profiler_, skips_);
  }

  std::string device() const override {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
      if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "CPU";
  }

  std::string instruction_set() const override {
    return fmt::format("{} ({})", backends_.back()->name,
                       count_of(backends_.back()->lanes, "lane"));
  }

 private:
  std::vector<const Backend*> backends_;
  Profiler* profiler_;
  bool skips_;
};

}  // namespace

std::vector<int> available_lanes() {
  std::vector<int> widths;
  for (const Backend* backend : available_backends()) widths.push_back(backend->lanes);
  return widths;
}

std::unique_ptr<Engine> make_exhaustive_cpu_engine() {
  return std::make_unique<CpuEngine>(available_backends(), nullptr, false);
}

std::unique_ptr<Engine> make_narrower_cpu_engine(int most_lanes) {
  std::vector<const Backend*> backends = available_backends();
  std::erase_if(backends,
                [&](const Backend* backend) { return backend->lanes > std::max(most_lanes, 1); });
  return std::make_unique<CpuEngine>(std::move(backends), nullptr);
}

std::unique_ptr<Engine> make_cpu_engine(int lanes, Profiler* profiler) {
  std::vector<const Backend*> backends = available_backends();
  std::erase_if(backends,
                [&](const Backend* backend) { return lanes != 0 && backend->lanes != lanes; });
  if (backends.empty()) {
    throw RunError(fmt::format("this processor cannot run {} lanes; leave --lanes out", lanes));
  }
  return std::make_unique<CpuEngine>(std::move(backends), profiler);
}

}  // namespace steel_sweep
