// A run's worlds, stepped by their caller for as long as it likes, with nothing measured.
#pragma once

#include <deque>

#include "lib/study/run/control_loop.h"

namespace steel_sweep {

class OpenWorlds {
 public:
  // The caller takes the place of the scene's controller. The engine must outlive this object.
  OpenWorlds(Run run, const Engine& engine, int threads);
  OpenWorlds(const OpenWorlds&) = delete;
  OpenWorlds& operator=(const OpenWorlds&) = delete;

  WorldsInfo info() const { return info_of(run_, starts_.size(), run_.first_world); }
  ControlLoop& loop() { return *loop_; }
  double time() const { return frames_.step_at(frame_) * run_.clock.dt; }
  Names warnings() const { return batch_->warnings(); }

  void step_frame(const Commands& commands);
  // The world forgets its commands too. The clock carries on.
  void reset(std::size_t world);
  // Starts every world and the clock again.
  void restart();

 private:
  Run run_;
  const Engine* engine_;
  int threads_;
  Cadence frames_;
  std::deque<Run> drawn_runs_;
  std::vector<const Run*> runs_;
  std::vector<WorldStart> starts_;
  std::unique_ptr<Batch> batch_;
  std::unique_ptr<ControlLoop> loop_;
  int frame_ = 0;
};

}  // namespace steel_sweep
