// What steps worlds. Runs, cost tables and benchmarks all go through this, and know no more.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/measure/metrics_state.h"
#include "lib/base/stopwatch.h"
#include "lib/model/kinematics.h"
#include "lib/sim/frame.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct WorldStart {
  const Run* run = nullptr;
  States states;
  DofStates dofs = {};  // The scene's own if empty.
  int first_step = 0;   // Of the run's clock, for what varies in time. A batch's worlds share it.
  bool is_judged =
      false;  // The world will be measured, from step 0. A batch's worlds share this too.
};

// Every axis of a start, with the speeds that follow from its states.
inline DofStates dofs_of(const WorldStart& start) {
  const Model& model = start.run->model();
  return with_derived_speeds(model, start.states,
                             start.dofs.empty() ? start_dofs(model) : start.dofs);
}

// An external engine refused a run, crashed or hung. It costs that run alone.
class EngineFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The device has no room for so many worlds at once.
class BatchTooLarge : public RunError {
 public:
  using RunError::RunError;
};

class Arena;

// Worlds that step together. Any of its functions may throw EngineFailure or BatchTooLarge.
class Batch {
 public:
  virtual ~Batch() = default;

  // Steps every world until it has taken `last_step` steps in all. With 0 it only finds the
  // contacts of the start.
  virtual void advance(int last_step) = 0;

  // The same, and returns the seconds spent on stepping alone.
  virtual double timed_advance(int last_step) {
    const Stopwatch stopwatch;
    advance(last_step);
    return stopwatch.seconds();
  }

  // Where the worlds' MetricsStates must be allocated, if not on the host.
  virtual Arena* arena() { return nullptr; }

  // Offers the batch a MetricsState for each world, before the first `advance`. If it takes them,
  // it judges its own worlds as it steps them, and stops those that want no more.
  virtual bool take_metrics_states(List<const measure::MetricsState> /*metrics_states*/) {
    return false;
  }

  // Only after `advance`.
  virtual void read(std::size_t world, Frame& frame) = 0;

  // Everything that stepping the batch needs: model, state, contacts and rows.
  virtual std::size_t memory_bytes() const = 0;

  // What an external engine has had to say so far.
  virtual Names warnings() const { return {}; }
};

class Engine {
 public:
  virtual ~Engine() = default;

  // Worlds can share a batch if their runs have the same key.
  virtual std::string batch_key(const Run& run) const = 0;

  // How many such worlds a sweep should put in one batch, and how many batches may run at once.
  virtual std::size_t batch_size(const Run& run) const = 0;
  virtual int concurrent_batches(int threads) const = 0;

  // The batch may use `threads` threads. The runs must outlive it.
  virtual std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                            int threads) const = 0;

  virtual std::string device() const = 0;
  virtual std::string instruction_set() const = 0;
};

class Profiler;

// `lanes` is 1, 4, 8 or 16, or 0 for whichever suits each batch. Throws RunError if the processor
// lacks it. A profiler must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(int lanes = 0, Profiler* profiler = nullptr);

constexpr double kNoticeableOverlap = 5e-4;  // m

struct StartContact {
  std::size_t shape_a, shape_b;
  double separation;  // m
  Vector normal, point;
};

// The contacts of world 0 before its first step, as our own collision finds them for any solver.
std::vector<StartContact> list_start_contacts(const Run& run);

// The same for any poses, and with every shape's gap as given. The run must outlive it.
using ContactFinder = std::function<std::vector<StartContact>(const States& states)>;
ContactFinder make_contact_finder(const Run& run, double gap);

// The lane widths that this processor can run, narrowest first.
std::vector<int> available_lanes();

// `team_size` is the number of threads for each world, a power of two up to 32, or 0 for whichever
// suits each batch. Throws RunError without a GPU. Runs take make_cuda_engine, which tries it
// first.
std::unique_ptr<Engine> make_untried_cuda_engine(int team_size = 0);
bool has_gpu();

// Those that a batch of the run may choose: for few worlds, and for many.
struct TeamSizes {
  int large, small;
};
TeamSizes team_sizes_of(const Run& run);

}  // namespace steel_sweep
