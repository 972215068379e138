// Steps packs of worlds on SIMD lanes, and packs on threads.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <fstream>

#include "lib/base/parallel.h"
#include "lib/sim/pack.h"
#include "lib/sim/profile.h"
#include "lib/study/sweep/automatic.h"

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
           int threads, Profiler* profiler)
      : args_(*worlds[0].run, worlds[0].is_judged),
        profiler_(profiler),
        widest_(backends.back()),
        width_(static_cast<std::size_t>(backends.back()->lanes)),
        workspaces_(static_cast<std::size_t>(threads)) {
    for (const WorldStart& world : worlds) runs_.push_back(world.run);
    for (std::size_t first = 0; first < worlds.size(); first += width_) {
      const std::span<const WorldStart> own =
          worlds.subspan(first, std::min(width_, worlds.size() - first));
      const auto fits = [&](const Backend* backend) { return backend->lanes >= std::ssize(own); };
      packs_.emplace_back(**std::ranges::find_if(backends, fits), args_.args(), own);
    }
  }

  void advance(int last_step) override {
    parallel_for(packs_.size(), static_cast<int>(workspaces_.size()),
                 [&](std::size_t pack, std::size_t thread) {
                   std::optional<Profiler::Session> session;
                   kernels::KernelArgs args = args_.args();
                   if (widest_->lanes > 1) args.wide = widest_;
                   if (profiler_ != nullptr && !profiler_->is_paused())
                     args.profile = &session.emplace(*profiler_);
                   packs_[pack].advance(args, workspaces_[thread], last_step);
                 });
  }

  bool take_metrics_states(List<const measure::MetricsState> metrics_states) override {
    assert(metrics_states.size() == runs_.size());
    for (std::size_t first = 0; first < metrics_states.size(); first += width_)
      packs_[first / width_].take_metrics_states(
          metrics_states.slice(first, std::min(width_, metrics_states.size() - first)));
    return true;
  }

  void read(std::size_t world, Frame& frame) override {
    assert(world < runs_.size());
    read_world(packs_[world / width_].lane(world % width_), *runs_[world], frame);
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    for (const Pack& pack : packs_) bytes += pack.bytes();
    for (const Workspace& own : workspaces_) bytes += own.scratch.size() + own.checkpoint.size();
    return bytes;
  }

 private:
  PackArgs args_;
  Profiler* profiler_;
  const Backend* widest_;
  std::size_t width_;
  std::vector<const Run*> runs_;
  std::vector<Pack> packs_;
  std::vector<Workspace> workspaces_;  // One for each thread.
};

class CpuEngine : public Engine {
 public:
  CpuEngine(std::vector<const Backend*> backends, Profiler* profiler)
      : backends_(std::move(backends)), profiler_(profiler) {}

  std::string batch_key(const Run& run) const override { return PackArgs(run).key(); }
  std::size_t batch_size(const Run& /*run*/) const override {
    return static_cast<std::size_t>(backends_.back()->lanes);
  }
  int concurrent_batches(int threads) const override { return threads; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int threads) const override {
    return std::make_unique<CpuBatch>(backends_, worlds, threads, profiler_);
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
};

// One world under the default solver, which only collides.
class Probe {
 public:
  explicit Probe(const Run& run)
      : run_(with_default_solver(run)),
        args_(listing(run_)),
        pack_(kernels::kScalarBackend, args_.args(),
              std::array<WorldStart, 1>{{{&run_, start_states(run.model(), {}, 0)}}}) {}
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  Lane lane() { return pack_.lane(0); }

  // Links are where their joints have them, or else where their own states do.
  std::vector<StartContact> collide(bool follows_joints) {
    kernels::KernelArgs args = args_.args();
    args.keeps_link_poses = !follows_joints;
    pack_.advance(args, workspace_, 0);
    return read_start_contacts(lane());
  }

 private:
  static Run with_default_solver(Run run) {
    run.automatic = {kFreeBodyRows, kArticulationRows};
    run.solver = Catalog().find(solvers()[0].name, {});
    for (const Option& option : run.solver->options)
      run.settings.set(option.name, option.default_value);
    return run;
  }

  static PackArgs listing(const Run& run) {
    PackArgs args(run, false);
    args.list_contacts();
    return args;
  }

  Run run_;
  PackArgs args_;
  Pack pack_;
  Workspace workspace_;
};

}  // namespace

std::vector<StartContact> list_start_contacts(const Run& run) { return Probe(run).collide(true); }

ContactFinder make_contact_finder(const Run& run, double gap) {
  const auto probe = std::make_shared<Probe>(run);
  write_gaps(probe->lane(), run.model().shapes.size(), gap);
  return [probe](const States& states) {
    write_states(probe->lane(), states);
    return probe->collide(false);
  };
}

std::vector<int> available_lanes() {
  std::vector<int> widths;
  for (const Backend* backend : available_backends()) widths.push_back(backend->lanes);
  return widths;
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
