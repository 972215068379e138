// Worlds that step together. This is the whole interface of the simulator: the CPU, a GPU and the
// external engines each implement it, and runs, timings and the installed library use nothing else.
#pragma once

#include <span>
#include <stdexcept>

#include "kernels/measure/metrics_state.h"
#include "lib/base/error.h"
#include "lib/base/stopwatch.h"
#include "lib/sim/frame.h"
#include "lib/sim/world_config.h"

namespace steel_sweep {

// An external engine refused a run, crashed or hung. Only that run fails.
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

// The worlds share one count of steps. On the built-in solvers, no world's bits depend on what is
// done to another. Any function may throw EngineFailure or BatchTooLarge, and the three that change
// worlds throw std::invalid_argument, before changing anything, for arguments that do not fit.
class Batch {
 public:
  virtual ~Batch() = default;

  // Steps every world until the batch has taken `last_step` steps in all. With 0 it only finds the
  // contacts of the start.
  virtual void advance(int last_step) = 0;
  // Advances, and returns the seconds spent on stepping alone.
  virtual double timed_advance(int last_step) {
    const Stopwatch stopwatch;
    advance(last_step);
    return stopwatch.seconds();
  }
  // Reads a world's present frame. Call `advance` first.
  virtual void read(std::size_t world, Frame& frame) = 0;

  // Takes a Control for each world, which holds until the next call. From the first call on, the
  // worlds no longer follow their control tables.
  virtual void set_controls(std::span<const Control> controls) = 0;
  // Puts a world in this state, revives it if it had blown up, and makes it forget its contacts.
  // Its controls stay. The batch must be at a step that collides and makes new mass matrices.
  virtual void reset(std::size_t world, const State& state) = 0;
  // Gives a world the masses, sizes, materials, gains and gravity of another model with the same
  // bodies, joints and kinds of shape. Reset the world too if the anchors of joints have moved. The
  // world must have no Monitor, since that is made for one model.
  virtual void set_parameters(std::size_t world, std::shared_ptr<const Model> model) = 0;

  // Where the worlds' MetricsStates must be allocated, if not on the host.
  virtual Arena* arena() { return nullptr; }
  // Offers the batch a MetricsState for each world, before the first `advance`. If the batch takes
  // them, it returns true, measures its worlds as it steps them, and stops the worlds that need no
  // more frames. Each world needs a Monitor.
  virtual bool take_metrics_states(List<const measure::MetricsState> /*metrics_states*/) {
    return false;
  }

  // The memory that stepping needs: model, state, contacts and rows.
  virtual std::size_t memory_bytes() const = 0;
  // What an external engine has warned of so far.
  virtual Names warnings() const { return {}; }
};

// The checks that every Batch makes of its arguments.
void check_controls(const Model& model, std::size_t worlds, std::span<const Control> controls);
void check_reset(const WorldConfig& config, const State& state, int step);
// Returns the config with the other model.
std::shared_ptr<const WorldConfig> with_parameters(const WorldConfig& config,
                                                   std::shared_ptr<const Model> model);

}  // namespace steel_sweep
