// Steps one batch of worlds, which may belong to several jobs, and measures them.
#pragma once

#include <deque>
#include <set>

#include "lib/sim/step_chunker.h"
#include "lib/study/run/control_loop.h"
#include "lib/study/run/reference_tracks.h"

namespace steel_sweep {

struct WorldSlot {
  const Job* job;
  int world;  // Counted from the job's first.
};

// Returns the engine that steps a run's worlds. A GPU would have to stop at each tick of a steered
// run.
const Engine& engine_for(const Run& run, const Engine& preferred);

class BatchRun {
 public:
  BatchRun(std::span<const WorldSlot> slots, const Engine& engine, int threads,
           const ReferenceTracks& references);

  // Calls `progress` with the number of steps in each chunk. Throws BatchTooLarge.
  void run(const std::function<void(int steps)>& progress);

  int steps_taken() const { return chunker_.step(); }
  WorldOutcome outcome(std::size_t world) const;
  std::optional<Recording> recording(std::size_t world) const;
  Names warnings() const;
  double controller_seconds() const { return controller_ ? controller_->seconds : 0; }

 private:
  void add_world(const WorldSlot& slot);

  bool is_wanted(std::size_t world) const { return !given_up_.contains(slots_[world].job); }
  bool is_any_wanted() const;
  void give_up_on_failures();
  void advance_chunk(int last_step, const std::function<void(int)>& progress);
  void measure_here(const std::function<void(int)>& progress);
  void measure_in_batch(const std::function<void(int)>& progress);

  std::span<const WorldSlot> slots_;
  const Engine* engine_;
  std::deque<Run> drawn_runs_;
  std::deque<Measurement> own_measurements_;
  // One of each for each world.
  std::vector<const Run*> runs_;
  std::vector<const Measurement*> measurements_;
  std::vector<WorldStart> starts_;
  std::vector<Observer> observers_;

  std::unique_ptr<Batch> batch_;
  HostArena host_;
  Arena* arena_;
  std::optional<ControlLoop> loop_;
  std::unique_ptr<Controller> controller_;
  StepChunker chunker_;
  std::set<const Job*> given_up_;
  std::optional<std::string> failure_;
};

}  // namespace steel_sweep
