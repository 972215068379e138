#include "lib/study/run/batch_run.h"

#include <map>

#include "lib/study/run/measurement_of.h"

namespace steel_sweep {
namespace {

int index_of(const WorldSlot& slot) { return slot.job->first_world + slot.world; }

std::size_t allowed_failures_of(const Job& job) {
  return allowed_failures(*job.run, static_cast<std::size_t>(job.worlds));
}

}  // namespace

const Engine& engine_for(const Run& run, const Engine& preferred) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): an engine outlives its plan.
  if (!run.is_steered || !is_built_in(run) || !preferred.is_on_gpu()) return preferred;
  static const std::unique_ptr<Engine> cpu = make_cpu_engine();
  return *cpu;
}

BatchRun::BatchRun(std::span<const WorldSlot> slots, const Engine& engine, int threads,
                   const ReferenceTracks& references)
    : slots_(slots), engine_(&engine) {
  for (const WorldSlot& slot : slots) add_world(slot);
  batch_ = engine_for(*runs_[0], engine).make_batch(starts_, threads);
  arena_ = batch_->arena() != nullptr ? batch_->arena() : &host_;
  MetricsFactory factory(*arena_);
  observers_.reserve(slots.size());
  if (runs_[0]->is_steered) loop_.emplace(*batch_, runs_, starts_, threads);
  for (std::size_t world = 0; world < slots.size(); ++world) {
    const Job& job = *slots[world].job;
    const bool records = job.record && slots[world].world == 0;
    // A pack stops all worlds that share a Measurement when one of them fails.
    const bool stops =
        job.stops_early && (allowed_failures_of(job) == 0 || job.run->compiled->random);
    Observer& observer = observers_.emplace_back(
        factory, *measurements_[world],
        MetricsRequest{references.poses_for(*job.run, index_of(slots[world])), records, stops});
    if (loop_) loop_->set_observer(world, observer);
    if (loop_ && records) loop_->keep_commands_of(world);
  }
}

void BatchRun::add_world(const WorldSlot& slot) {
  const Run& shared = *slot.job->run;
  const bool is_drawn = shared.compiled->random && index_of(slot) > 0;
  const Run* run =
      is_drawn ? &drawn_runs_.emplace_back(run_of_world(shared, index_of(slot))) : &shared;
  const bool is_like_last =
      !runs_.empty() && runs_.back() == run && slots_[runs_.size() - 1].job == slot.job;
  measurements_.push_back(is_like_last ? measurements_.back()
                                       : &own_measurements_.emplace_back(measurement_of(*run)));
  runs_.push_back(run);
  starts_.push_back({measurements_.back()->world, start_of(*run, index_of(slot))});
}

bool BatchRun::is_any_wanted() const {
  return std::ranges::any_of(slots_,
                             [&](const WorldSlot& slot) { return !given_up_.contains(slot.job); });
}

void BatchRun::give_up_on_failures() {
  std::map<const Job*, std::size_t> failures;
  for (std::size_t world = 0; world < slots_.size(); ++world) {
    const Job* job = slots_[world].job;
    if (job->stops_early && observers_[world].has_failed_for_good() &&
        ++failures[job] > allowed_failures_of(*job))
      given_up_.insert(job);
  }
}

// With a controller, a chunk ends at each frame, so that a run that has failed soon stops calling
// it.
void BatchRun::advance_chunk(int last_step, const std::function<void(int)>& progress) {
  if (controller_ && last_step > 0)
    last_step = std::min(last_step, runs_[0]->clock.frames.next_step_after(chunker_.step()));
  progress(chunker_.advance_chunk(last_step, [&](int step) {
    const Stopwatch stopwatch;
    loop_ ? loop_->advance(step) : batch_->advance(step);
    return stopwatch.seconds();
  }));
}

void BatchRun::measure_here(const std::function<void(int)>& progress) {
  Frame frame;
  for (int step = 0; is_any_wanted();) {
    do advance_chunk(step, progress);
    while (chunker_.step() < step);
    for (std::size_t world = 0; world < observers_.size(); ++world) {
      if (!is_wanted(world)) continue;
      batch_->read(world, frame);
      observers_[world].observe(frame);
      step = observers_[world].next_step();
    }
    give_up_on_failures();
    if (frame.step == runs_[0]->clock.steps) return;
  }
}

void BatchRun::measure_in_batch(const std::function<void(int)>& progress) {
  const int steps = runs_[0]->clock.steps;
  const bool may_stop = std::ranges::any_of(slots_, &Job::stops_early,
                                            [](const WorldSlot& slot) { return *slot.job; });
  do {
    advance_chunk(steps, progress);
    if (!may_stop) continue;
    arena_->fetch(Arena::Use::kVerdict);
    give_up_on_failures();
  } while (chunker_.step() < steps && is_any_wanted());
  arena_->fetch(Arena::Use::kVerdict);
  arena_->fetch(Arena::Use::kRecording);
}

void BatchRun::run(const std::function<void(int steps)>& progress) {
  std::vector<measure::MetricsState> metrics_states;
  metrics_states.reserve(observers_.size());
  for (const Observer& observer : observers_) metrics_states.push_back(observer.metrics());
  try {
    const Run& run = *slots_[0].job->run;
    if (const std::optional<ControllerSpec>& spec = run.model().scene.controller; spec && loop_) {
      controller_ =
          engine_->make_controller(*spec, info_of(run, slots_.size(), index_of(slots_[0])));
      loop_->set_controller(*controller_);
    }
    batch_->take_metrics_states(arena_->copy(metrics_states)) ? measure_in_batch(progress)
                                                              : measure_here(progress);
  } catch (const EngineFailure& failure) {
    failure_ = failure.what();
  }
}

// An engine may well fail because its world has diverged, and then the divergence is what is
// reported.
WorldOutcome BatchRun::outcome(std::size_t world) const {
  WorldOutcome outcome = observers_[world].outcome();
  if (!failure_) return outcome;
  if (outcome.diagnosis.status == Status::kOk) outcome.diagnosis = {Status::kError, *failure_};
  std::ranges::fill(outcome.figures, measure::Extremes{kMissing, kMissing});
  return outcome;
}

std::optional<Recording> BatchRun::recording(std::size_t world) const {
  std::optional<Recording> recording = observers_[world].recording();
  if (recording && loop_) recording->commands = loop_->commands_of(world);
  return recording;
}

Names BatchRun::warnings() const {
  return concatenate(batch_->warnings(), controller_ ? controller_->warnings() : Names());
}

}  // namespace steel_sweep
