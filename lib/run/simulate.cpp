#include "lib/run/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "lib/base/parallel.h"
#include "lib/base/stopwatch.h"
#include "lib/metrics/meter.h"
#include "lib/run/health.h"
#include "lib/run/reference_tracks.h"
#include "lib/run/verdict.h"

namespace steel_sweep {
namespace {

struct Seat {
  std::size_t job;
  int world;
};

struct BatchPlan {
  std::vector<Seat> seats;
  double work = 0;  // Bodies times steps, a rough guide to its time.
};

double work_of(const Run& run) {
  constexpr double kExternalStep =
      200;  // In bodies: a step there costs much the same in any scene.
  return run.clock.steps() *
         (static_cast<double>(run.model().bodies.size()) + (is_native(run) ? 0 : kExternalStep));
}

// Longest first, so that no thread is left with a long one at the end.
std::vector<BatchPlan> plan_batches(const std::vector<Job>& jobs, const Engine& engine) {
  std::vector<BatchPlan> batches;
  std::map<std::string, std::size_t> filling;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const Run& run = *jobs[job].run;
    const std::size_t size = engine.batch_size(run);
    const std::string key = fmt::format("{} {} {} {}", run.clock.fps, run.clock.dt,
                                        run.clock.frames, engine.batch_key(run));
    const auto [open, is_new] = filling.emplace(key, 0);
    for (int world = 0; world < jobs[job].worlds; ++world) {
      if ((is_new && world == 0) || batches[open->second].seats.size() >= size) {
        open->second = batches.size();
        batches.push_back({{}, work_of(run)});
      }
      batches[open->second].seats.push_back({job, world});
    }
  }
  std::ranges::stable_sort(batches, std::greater<>(), &BatchPlan::work);
  return batches;
}

// Follows one world through its frames.
class Observer {
 public:
  Observer(const Run& run, Recording* recording, std::span<const float> reference)
      : run_(&run),
        meter_(run.model(), run.metrics(), run.settings.number("duration"), run.controls.get()),
        health_(run),
        recording_(recording),
        reference_(reference) {}

  void observe(const Frame& frame, int index) {
    health_.observe(frame);
    watermarks_ = frame.watermarks;
    const std::size_t width = reference_.empty() ? 0 : 7 * frame.states.size();
    const std::vector<double>& samples =
        meter_.observe(frame, run_->clock.frame_time(index),
                       reference_.subspan(static_cast<std::size_t>(index) * width, width));
    if (recording_ == nullptr) return;
    recording_->samples.push_back(samples);
    if (!frame.awake.empty()) recording_->awake.push_back(frame.awake);

    for (std::size_t body = 0; body < frame.states.size(); ++body) {
      const auto [p, q] = pose_of(run_->model().bodies[body], frame.states[body]);
      for (const double number :
           {p.x, p.y, p.z, q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w}) {
        recording_->poses.push_back(static_cast<float>(number));
      }
    }
    for (const Particle& particle : frame.particles) {
      for (const double number : particle.position.components())
        recording_->particles.push_back(static_cast<float>(number));
    }
  }

  bool has_failed_for_good() const {
    const Metrics& metrics = run_->metrics();
    return health_.diagnosis().status != Status::kOk ||
           std::ranges::any_of(run_->limits, [&](const Limit& limit) {
             const auto metric = std::ranges::find(metrics, limit.metric, &Metric::name);
             return metric == metrics.end() ||
                    meter_.is_past(static_cast<std::size_t>(metric - metrics.begin()), limit.min,
                                   limit.max);
           });
  }

  WorldOutcome outcome() const { return {health_.diagnosis(), meter_.figures(), watermarks_}; }

  // An engine may well fail because its world has diverged, and then that is what happened.
  WorldOutcome outcome_after(const EngineFailure& failure) const {
    const Diagnosis earlier = health_.diagnosis();
    return {earlier.status != Status::kOk ? earlier : Diagnosis{Status::kError, failure.what()},
            std::vector(run_->metrics().size(), kMissing), watermarks_};
  }

 private:
  const Run* run_;
  Meter meter_;
  HealthWatch health_;
  Watermarks watermarks_{};
  Recording* recording_;
  std::span<const float> reference_;  // Its poses, as in Recording.
};

class Simulation {
 public:
  Simulation(const std::vector<Job>& jobs, const Workshop& workshop, std::string_view activity,
             const Finished& finished)
      : jobs_(jobs),
        workshop_(workshop),
        activity_(activity),
        finished_(finished),
        references_(jobs, workshop),
        results_(jobs.size()),
        worlds_done_(jobs.size()) {
    for (const Job& job : jobs) outcomes_.emplace_back(static_cast<std::size_t>(job.worlds));
  }

  std::vector<RunResult> run() {
    const std::vector<BatchPlan> batches = plan_batches(jobs_, workshop_.engine);
    for (const BatchPlan& batch : batches) total_work_ += batch.work;
    parallel_for(batches.size(), workshop_.engine.concurrent_batches(workshop_.threads),
                 [&](std::size_t index, std::size_t /*thread*/) { run_batch(batches[index]); });
    return std::move(results_);
  }

 private:
  struct Pace {
    int step = 0;
    int stride = 1;
  };

  // In strides short enough for progress and Ctrl-C, however long a frame takes.
  void advance(Batch& batch, const BatchPlan& plan, const Clock& clock, Pace& pace, int last_step) {
    constexpr double kShortStride = 0.05;  // s
    do {
      const Stopwatch stopwatch;
      const int steps = std::min(pace.stride, last_step - pace.step);
      batch.advance(pace.step += steps);
      if (steps == pace.stride && stopwatch.seconds() < kShortStride) pace.stride *= 2;
      workshop_.progress(activity_,
                         (work_done_ += plan.work * steps / clock.steps()) / total_work_);
    } while (pace.step < last_step);
  }

  void step_through(Batch& batch, const BatchPlan& plan, const Clock& clock,
                    std::vector<Observer>& observers) {
    constexpr std::size_t kWorldsAtOnce = 256;  // For one thread to measure, of a GPU's many.
    const std::size_t parts = (observers.size() + kWorldsAtOnce - 1) / kWorldsAtOnce;
    std::vector<Frame> frames(parts);
    Pace pace;
    std::set<std::size_t> given_up;
    const auto is_wanted = [&](const Seat& seat) { return !given_up.contains(seat.job); };
    for (int index = 0; index < clock.frames && std::ranges::any_of(plan.seats, is_wanted);
         ++index) {
      advance(batch, plan, clock, pace, clock.step_at(index));
      parallel_for(parts, batch.prepare_reading() ? workshop_.threads : 1,
                   [&](std::size_t part, std::size_t /*thread*/) {
                     for (std::size_t world = part; world < observers.size(); world += parts) {
                       if (!is_wanted(plan.seats[world])) continue;
                       batch.read(world, frames[part]);
                       observers[world].observe(frames[part], index);
                     }
                   });
      for (std::size_t world = 0; world < observers.size(); ++world) {
        const std::size_t job = plan.seats[world].job;
        if (jobs_[job].stops_early && observers[world].has_failed_for_good()) given_up.insert(job);
      }
    }
    work_done_ += plan.work * (clock.steps() - pace.step) / clock.steps();
  }

  void run_batch(const BatchPlan& plan) {
    const Stopwatch stopwatch;
    std::vector<WorldStart> starts;
    std::vector<Observer> observers;
    for (const Seat& seat : plan.seats) {
      const Run& run = *jobs_[seat.job].run;
      const bool records = jobs_[seat.job].record && seat.world == 0;
      const int world = jobs_[seat.job].first_world + seat.world;
      starts.push_back({&run, start_states(run.model(), run.jitter, world)});
      observers.emplace_back(run, records ? &results_[seat.job].recording.emplace() : nullptr,
                             references_.poses_for(run, world));
    }
    const std::unique_ptr<Batch> batch = workshop_.engine.make_batch(starts, 1);
    std::optional<EngineFailure> failure;
    try {
      step_through(*batch, plan, starts[0].run->clock, observers);
    } catch (const EngineFailure& caught) {
      failure = caught;
    }
    for (std::size_t world = 0; world < observers.size(); ++world) {
      const Seat& seat = plan.seats[world];
      outcomes_[seat.job][static_cast<std::size_t>(seat.world)] =
          failure ? observers[world].outcome_after(*failure) : observers[world].outcome();
      if (seat.world != 0) continue;
      RunResult& result = results_[seat.job];
      result.wall_seconds = stopwatch.seconds();
      result.warnings = batch->warnings();
      if (result.recording && result.recording->samples.empty()) result.recording.reset();
    }
    for (const Seat& seat : plan.seats) {
      const Job& job = jobs_[seat.job];
      if (++worlds_done_[seat.job] < job.worlds) continue;
      judge(*job.run, outcomes_[seat.job], results_[seat.job]);
      if (finished_) finished_(job, results_[seat.job]);
    }
  }

  const std::vector<Job>& jobs_;
  const Workshop& workshop_;
  std::string_view activity_;
  const Finished& finished_;
  ReferenceTracks references_;

  // Each element is written by the one thread that steps its world.
  std::vector<RunResult> results_;
  std::vector<std::vector<WorldOutcome>> outcomes_;
  std::vector<std::atomic<int>> worlds_done_;
  double total_work_ = 0;
  std::atomic<double> work_done_ = 0;
};

}  // namespace

std::vector<RunResult> simulate(const std::vector<Job>& jobs, const Workshop& workshop,
                                std::string_view activity, const Finished& finished) {
  return Simulation(jobs, workshop, activity, finished).run();
}

}  // namespace steel_sweep
