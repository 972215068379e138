#include "lib/study/run/open_worlds.h"

#include "lib/study/run/measurement_of.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {

OpenWorlds::OpenWorlds(Run run, const Engine& engine, int threads)
    : run_(std::move(run)), engine_(&engine), threads_(threads), frames_(run_.clock.frames) {
  check_worlds_agree(run_);
  frames_.ticks = frames_.last_step = std::numeric_limits<int>::max();
  CompiledScene compiled = *run_.compiled;
  compiled.model.takes_wrenches = true;
  run_.compiled = std::make_shared<const CompiledScene>(std::move(compiled));
  for (int world = run_.first_world; world < run_.first_world + run_.worlds; ++world) {
    const Run* own =
        run_.compiled->random ? &drawn_runs_.emplace_back(run_of_world(run_, world)) : &run_;
    std::shared_ptr<const WorldConfig> shared =
        !runs_.empty() && runs_.back() == own ? starts_.back().config : nullptr;
    if (!shared) {
      WorldConfig config = config_of(*own);
      config.is_steered = true;
      config.outputs = {};
      shared = std::make_shared<const WorldConfig>(std::move(config));
    }
    runs_.push_back(own);
    starts_.push_back({shared, start_of(*own, world)});
  }
  restart();
}

void OpenWorlds::step_frame(const Commands& commands) {
  constexpr double kMostSteps = 2e9;  // A step's number is an int.
  if ((frame_ + 1.0) * std::max(frames_.steps_per_tick, 1.0) > kMostSteps)
    throw RunError("the worlds have taken 2e9 steps; reset them all, without a mask");
  loop_->advance(frames_.step_at(frame_ + 1), commands);
  ++frame_;
}

void OpenWorlds::reset(std::size_t world) {
  loop_->reset(world);
  loop_->steering(world).drop_commands();
}

void OpenWorlds::restart() {
  loop_.reset();
  batch_ = engine_->make_batch(starts_, threads_);
  loop_ = std::make_unique<ControlLoop>(*batch_, runs_, starts_, threads_);
  frame_ = 0;
  loop_->advance(0);
}

}  // namespace steel_sweep
