// What steps worlds. Runs, cost tables and benchmarks all go through this, and know no more.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "lib/base/stopwatch.h"
#include "lib/model/frame.h"
#include "lib/model/kinematics.h"
#include "lib/plan/plan.h"

namespace steel_sweep {

struct WorldStart {
  const Run* run = nullptr;
  States states;
  AxisStates axes = {};  // The scene's own if empty.
  int first_step = 0;    // Of the run's clock, for what varies in time. A batch's worlds share it.
};

// Every axis of a start, with the speeds that follow from its states.
inline AxisStates axes_of(const WorldStart& start) {
  const Model& model = start.run->model();
  return with_derived_speeds(model, start.states,
                             start.axes.empty() ? start_axes(model) : start.axes);
}

// Goes from `step` to `last_step` of the run's clock by advance_to(step), and calls steer(frame) as
// each frame begins. Past the run's end, everything stays as it was last steered.
template <class Steer, class Advance>
void follow_frames(const Clock& clock, int step, int last_step, Steer steer, Advance advance_to) {
  do {
    const int frame = clock.frame_at(step);
    const bool is_live = frame < clock.frames;
    if (is_live && clock.step_at(frame) == step) steer(frame);
    step = is_live ? std::min(clock.step_at(frame + 1), last_step) : last_step;
    advance_to(step);
  } while (step < last_step);
}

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

  // Only after `advance`. If `prepare_reading` says so, several threads may then read at once.
  virtual bool prepare_reading() { return false; }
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

// Throws RunError, saying why, if there is no usable GPU or it does not give the CPU's bits.
std::unique_ptr<Engine> make_cuda_engine(const Run& trial);
bool has_gpu();

struct EngineChoice {
  std::unique_ptr<Engine> engine;
  std::string note;  // Why, unless it is simply the CPU.
};

// A GPU if there is a sound one and enough of the runs' worlds can step together; or else `cpu`.
EngineChoice choose_engine(std::unique_ptr<Engine> cpu, const std::vector<Run>& runs, int threads);

}  // namespace steel_sweep
