// Makes batches, on the CPU or on a GPU.
#pragma once

#include <memory>

#include "lib/sim/batch.h"
#include "lib/sim/controller.h"

namespace steel_sweep {

class Engine {
 public:
  virtual ~Engine() = default;

  // Worlds can share a batch if their configs have the same key and the same control cadence.
  virtual std::string batch_key(const WorldConfig& config) const = 0;
  // How many such worlds a sweep should put in one batch, and how many batches may run at once.
  virtual std::size_t batch_size(const WorldConfig& config) const = 0;
  virtual int concurrent_batches(int threads) const = 0;
  // The batch may use `threads` threads.
  virtual std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                            int threads) const = 0;

  // Only an engine from lib/remote has a Python to run one in. Throws EngineFailure.
  virtual std::unique_ptr<Controller> make_controller(const ControllerSpec& /*spec*/,
                                                      const WorldsInfo& /*info*/) const {
    throw EngineFailure("a `controller` needs the steel-sweep program");
  }

  // Whether the built-in solvers run on a GPU, where it is slow to steer them between steps.
  virtual bool is_on_gpu() const { return false; }
  virtual std::string device() const = 0;
  virtual std::string instruction_set() const = 0;
};

class Profiler;

// `lanes` is 1, 4, 8 or 16, or 0 for whichever suits each batch. Throws RunError if the processor
// lacks that width. A profiler must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(int lanes = 0, Profiler* profiler = nullptr);
// Returns the engine that a processor with at most so many lanes has by default.
std::unique_ptr<Engine> make_narrower_cpu_engine(int most_lanes);
// Returns an engine that skips no pair and no row, which the others must agree with.
std::unique_ptr<Engine> make_exhaustive_cpu_engine();
// The lane widths that this processor can run, narrowest first.
std::vector<int> available_lanes();

// `team_size` is the number of threads for each world, a power of two up to 32, or 0 for whichever
// suits each batch. Throws RunError without a GPU. Sweeps use make_cuda_engine, which first checks
// the GPU's bits against the CPU's.
std::unique_ptr<Engine> make_untried_cuda_engine(int team_size = 0);
bool has_gpu();

// The team sizes that a batch of the model may choose: for few worlds, and for many.
struct TeamSizes {
  int large, small;
};
TeamSizes team_sizes_of(const Model& model);

}  // namespace steel_sweep
