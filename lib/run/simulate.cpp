#include "lib/run/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "lib/base/parallel.h"
#include "lib/base/stopwatch.h"
#include "lib/engine/pace.h"
#include "lib/plan/automatic.h"
#include "lib/run/observer.h"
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
  return run.clock.steps *
         (static_cast<double>(run.model().bodies.size()) + (is_native(run) ? 0 : kExternalStep));
}

// Longest first, so that no thread is left with a long one at the end.
std::vector<BatchPlan> plan_batches(const std::vector<Job>& jobs, const Engine& engine) {
  std::vector<BatchPlan> batches;
  std::map<std::string, std::size_t> filling;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const Run& run = *jobs[job].run;
    const std::size_t size = engine.batch_size(run);
    const std::string key =
        fmt::format("{} {} {} {} {} {}", run.clock.dt, run.clock.steps, run.clock.frames.hz,
                    run.clock.controls.hz, run.clock.samples.hz, engine.batch_key(run));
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

// An engine may well fail because its world has diverged, and then that is what happened.
WorldOutcome after_failure(WorldOutcome outcome, const EngineFailure& failure) {
  if (outcome.diagnosis.status == Status::kOk) outcome.diagnosis = {Status::kError, failure.what()};
  std::ranges::fill(outcome.figures, measure::Extremes{kMissing, kMissing});
  return outcome;
}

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
                 [&](std::size_t index, std::size_t /*thread*/) { run_in_parts(batches[index]); });
    return std::move(results_);
  }

 private:
  // A batch on its way.
  struct Passage {
    const BatchPlan& plan;
    const Clock& clock;
    Batch& batch;
    std::vector<Observer> observers = {};
    Pace pace = {};
    std::set<std::size_t> given_up = {};  // Jobs.

    bool is_wanted(const Seat& seat) const { return !given_up.contains(seat.job); }
    bool is_wanted() const {
      return std::ranges::any_of(plan.seats, [&](const Seat& seat) { return is_wanted(seat); });
    }
    double work_of(int steps) const { return plan.work * steps / clock.steps; }
  };

  void stride(Passage& passage, int last_step) {
    const int steps = passage.pace.stride(last_step, [&](int step) {
      const Stopwatch stopwatch;
      passage.batch.advance(step);
      return stopwatch.seconds();
    });
    workshop_.progress(activity_, (work_done_ += passage.work_of(steps)) / total_work_);
  }

  void give_up_on_failures(Passage& passage) const {
    for (std::size_t world = 0; world < passage.observers.size(); ++world) {
      const std::size_t job = passage.plan.seats[world].job;
      if (jobs_[job].stops_early && passage.observers[world].has_failed_for_good())
        passage.given_up.insert(job);
    }
  }

  void measure_here(Passage& passage) {
    Frame frame;
    for (int step = 0; passage.is_wanted();) {
      do stride(passage, step);
      while (passage.pace.step() < step);
      for (std::size_t world = 0; world < passage.observers.size(); ++world) {
        if (!passage.is_wanted(passage.plan.seats[world])) continue;
        passage.batch.read(world, frame);
        passage.observers[world].observe(frame);
        step = passage.observers[world].next_step();
      }
      give_up_on_failures(passage);
      if (frame.step == passage.clock.steps) return;
    }
  }

  void measure_in_batch(Passage& passage, Store& store) {
    const bool may_stop = std::ranges::any_of(
        passage.plan.seats, [&](const Seat& seat) { return jobs_[seat.job].stops_early; });
    do {
      stride(passage, passage.clock.steps);
      if (!may_stop) continue;
      store.fetch(Store::Use::kVerdict);
      give_up_on_failures(passage);
    } while (passage.pace.step() < passage.clock.steps && passage.is_wanted());
    store.fetch(Store::Use::kVerdict);
    store.fetch(Store::Use::kRecording);
  }

  // No world depends on its neighbours, so a batch that outgrows the device can start again in
  // halves.
  void run_in_parts(const BatchPlan& plan) {
    try {
      run_batch(plan);
    } catch (const BatchTooLarge&) {
      if (plan.seats.size() == 1) throw;
      const auto middle = plan.seats.begin() + std::ssize(plan.seats) / 2;
      run_in_parts({{plan.seats.begin(), middle}, plan.work / 2});
      return run_in_parts({{middle, plan.seats.end()}, plan.work / 2});
    }
    finish_jobs(plan);
  }

  void run_batch(const BatchPlan& plan) {
    const Stopwatch stopwatch;
    const auto world_of = [&](const Seat& seat) {
      return jobs_[seat.job].first_world + seat.world;
    };
    std::vector<WorldStart> starts;
    for (const Seat& seat : plan.seats) {
      const Run& run = *jobs_[seat.job].run;
      starts.push_back({&run, start_states(run.model(), run.jitter, world_of(seat)), {}, 0, true});
    }
    const std::unique_ptr<Batch> batch = workshop_.engine.make_batch(starts, 1);
    HostStore host;
    Store& store = batch->store() != nullptr ? *batch->store() : host;
    Briefing briefing(store);
    std::vector<measure::Watch> watches;
    Passage passage = {plan, starts[0].run->clock, *batch};
    for (const Seat& seat : plan.seats) {
      const Job& job = jobs_[seat.job];
      passage.observers.emplace_back(briefing, *job.run,
                                     WatchOrder{references_.poses_for(*job.run, world_of(seat)),
                                                job.record && seat.world == 0, job.stops_early});
      watches.push_back(passage.observers.back().watch());
    }
    std::optional<EngineFailure> failure;
    try {
      batch->take_watches(store.copy(watches)) ? measure_in_batch(passage, store)
                                               : measure_here(passage);
    } catch (const EngineFailure& caught) {
      failure = caught;
    } catch (const BatchTooLarge&) {
      work_done_ -= passage.work_of(passage.pace.step());
      throw;
    }
    work_done_ += passage.work_of(passage.clock.steps - passage.pace.step());
    for (std::size_t world = 0; world < plan.seats.size(); ++world) {
      const Seat& seat = plan.seats[world];
      const Observer& observer = passage.observers[world];
      outcomes_[seat.job][static_cast<std::size_t>(seat.world)] =
          failure ? after_failure(observer.outcome(), *failure) : observer.outcome();
      if (seat.world != 0) continue;
      RunResult& result = results_[seat.job];
      result.wall_seconds = stopwatch.seconds();
      result.warnings = batch->warnings();
      result.recording = observer.recording();
    }
  }

  void finish_jobs(const BatchPlan& plan) {
    for (const Seat& seat : plan.seats) {
      const Job& job = jobs_[seat.job];
      if (++worlds_done_[seat.job] < job.worlds) continue;
      judge(*job.run, outcomes_[seat.job], results_[seat.job]);
      if (results_[seat.job].diagnosis.status == Status::kOverflow && !is_native(*job.run))
        try_more_rows(job, results_[seat.job]);
      if (finished_) finished_(job, results_[seat.job]);
    }
  }

  // Our own capacities grow as they step. Newton's are fixed, so its run starts again.
  void try_more_rows(Job job, RunResult& result) const {
    constexpr long long kGrowth = 4;
    constexpr long long kMostRows = 1 << 20;
    if (result.diagnosis.message.find("_constraint_max") == std::string::npos) return;
    Run roomier = *job.run;
    const Model& model = roomier.model();
    const auto is_free = [](const ModelBody& body) { return body.link.role == Role::kFree; };
    std::map<std::string, long long> grown;
    for (const auto& [name, is_used] :
         {std::pair(kFreeBodyRows, std::ranges::any_of(model.bodies, is_free)),
          std::pair(kArticulationRows, !model.trees.empty())}) {
      if (!is_used) continue;
      if (!contains(roomier.automatic, name) || roomier.settings.integer(name) >= kMostRows) return;
      roomier.settings.set(name, grown[name] = kGrowth * roomier.settings.integer(name));
    }
    if (grown.empty()) return;
    job.run = &roomier;
    result = simulate({job}, workshop_, activity_)[0];
    result.grown_capacities.merge(grown);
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
