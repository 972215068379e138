// What steps worlds. Runs, cost tables and benchmarks all go through this, and know no more.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "lib/base/stopwatch.h"
#include "lib/model/frame.h"
#include "lib/plan/plan.h"

namespace steel_sweep {

struct WorldStart {
  const Run* run = nullptr;
  States states;
};

// An external engine refused a run, crashed or hung. It costs that run alone.
class EngineFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Worlds that step together. Any of its functions may throw EngineFailure.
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

// `lanes` is 1, 4 or 8, or 0 for whichever suits each batch. Throws RunError if the processor lacks
// it.
std::unique_ptr<Engine> make_cpu_engine(int lanes = 0);

// The lane widths that this processor can run, narrowest first.
std::vector<int> available_lanes();

// Throws RunError, saying why, if there is no usable GPU or it does not give the CPU's bits.
std::unique_ptr<Engine> make_cuda_engine(const Run& trial);

}  // namespace steel_sweep
