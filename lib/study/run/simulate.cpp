#include "lib/study/run/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "lib/base/parallel.h"
#include "lib/base/stopwatch.h"
#include "lib/measure/observer.h"
#include "lib/sim/step_chunker.h"
#include "lib/study/run/measurement_of.h"
#include "lib/study/run/reference_tracks.h"
#include "lib/study/run/verdict.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

struct WorldSlot {
  std::size_t job;
  int world;
};

struct BatchPlan {
  std::vector<WorldSlot> slots;
  double work = 0;  // Bodies times steps, a rough guide to its time.
};

double work_of(const Run& run) {
  // An external engine's step costs about as much as this many bodies, in any scene.
  constexpr double kExternalStep = 200;
  return run.clock.steps *
         (static_cast<double>(run.model().bodies.size()) + (is_built_in(run) ? 0 : kExternalStep));
}

// Groups the worlds into batches, longest first, so that no thread ends on a long batch alone.
std::vector<BatchPlan> plan_batches(const std::vector<Job>& jobs, const Engine& engine) {
  std::vector<BatchPlan> batches;
  std::map<std::string, std::size_t> filling;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const Run& run = *jobs[job].run;
    const std::shared_ptr<const WorldConfig> config = measurement_of(run).world;
    const std::size_t size = engine.batch_size(*config);
    const std::string key =
        fmt::format("{} {} {} {} {} {}", run.clock.dt, run.clock.steps, run.clock.frames.hz,
                    run.clock.controls.hz, run.clock.samples.hz, engine.batch_key(*config));
    const auto [open, is_new] = filling.emplace(key, 0);
    for (int world = 0; world < jobs[job].worlds; ++world) {
      if ((is_new && world == 0) || batches[open->second].slots.size() >= size) {
        open->second = batches.size();
        batches.push_back({{}, work_of(run)});
      }
      batches[open->second].slots.push_back({job, world});
    }
  }
  std::ranges::stable_sort(batches, std::greater<>(), &BatchPlan::work);
  return batches;
}

// An engine may well fail because its world has diverged, and then the divergence is what is
// reported.
WorldOutcome after_failure(WorldOutcome outcome, const EngineFailure& failure) {
  if (outcome.diagnosis.status == Status::kOk) outcome.diagnosis = {Status::kError, failure.what()};
  std::ranges::fill(outcome.figures, measure::Extremes{kMissing, kMissing});
  return outcome;
}

class Simulation {
 public:
  Simulation(const std::vector<Job>& jobs, const RunContext& context, std::string_view activity,
             const Finished& finished)
      : jobs_(jobs),
        context_(context),
        activity_(activity),
        finished_(finished),
        references_(jobs, context),
        results_(jobs.size()),
        worlds_done_(jobs.size()) {
    for (const Job& job : jobs) outcomes_.emplace_back(static_cast<std::size_t>(job.worlds));
  }

  std::vector<RunResult> run() {
    const std::vector<BatchPlan> batches = plan_batches(jobs_, context_.engine);
    for (const BatchPlan& batch : batches) total_work_ += batch.work;
    parallel_for(batches.size(), context_.engine.concurrent_batches(context_.threads),
                 [&](std::size_t index, std::size_t /*thread*/) { run_in_parts(batches[index]); });
    return std::move(results_);
  }

 private:
  // A batch that is being stepped, with its worlds' progress.
  struct ActiveBatch {
    const BatchPlan& plan;
    const Clock& clock;
    Batch& batch;
    std::vector<Observer> observers = {};
    StepChunker chunker = {};
    std::set<std::size_t> given_up = {};  // Indices of jobs that stopped early.

    bool is_wanted(const WorldSlot& slot) const { return !given_up.contains(slot.job); }
    bool is_wanted() const {
      return std::ranges::any_of(plan.slots,
                                 [&](const WorldSlot& slot) { return is_wanted(slot); });
    }
    double work_of(int steps) const { return plan.work * steps / clock.steps; }
  };

  void advance_chunk(ActiveBatch& active, int last_step) {
    const int steps = active.chunker.advance_chunk(last_step, [&](int step) {
      const Stopwatch stopwatch;
      active.batch.advance(step);
      return stopwatch.seconds();
    });
    context_.progress(activity_, (work_done_ += active.work_of(steps)) / total_work_);
  }

  void give_up_on_failures(ActiveBatch& active) const {
    for (std::size_t world = 0; world < active.observers.size(); ++world) {
      const std::size_t job = active.plan.slots[world].job;
      if (jobs_[job].stops_early && active.observers[world].has_failed_for_good())
        active.given_up.insert(job);
    }
  }

  void measure_here(ActiveBatch& active) {
    Frame frame;
    for (int step = 0; active.is_wanted();) {
      do advance_chunk(active, step);
      while (active.chunker.step() < step);
      for (std::size_t world = 0; world < active.observers.size(); ++world) {
        if (!active.is_wanted(active.plan.slots[world])) continue;
        active.batch.read(world, frame);
        active.observers[world].observe(frame);
        step = active.observers[world].next_step();
      }
      give_up_on_failures(active);
      if (frame.step == active.clock.steps) return;
    }
  }

  void measure_in_batch(ActiveBatch& active, Arena& arena) {
    const bool may_stop = std::ranges::any_of(
        active.plan.slots, [&](const WorldSlot& slot) { return jobs_[slot.job].stops_early; });
    do {
      advance_chunk(active, active.clock.steps);
      if (!may_stop) continue;
      arena.fetch(Arena::Use::kVerdict);
      give_up_on_failures(active);
    } while (active.chunker.step() < active.clock.steps && active.is_wanted());
    arena.fetch(Arena::Use::kVerdict);
    arena.fetch(Arena::Use::kRecording);
  }

  // No world depends on its neighbours, so a batch that outgrows the device can start again in
  // halves.
  void run_in_parts(const BatchPlan& plan) {
    try {
      run_batch(plan);
    } catch (const BatchTooLarge&) {
      if (plan.slots.size() == 1) throw;
      const auto middle = plan.slots.begin() + std::ssize(plan.slots) / 2;
      run_in_parts({{plan.slots.begin(), middle}, plan.work / 2});
      return run_in_parts({{middle, plan.slots.end()}, plan.work / 2});
    }
    finish_jobs(plan);
  }

  void run_batch(const BatchPlan& plan) {
    const Stopwatch stopwatch;
    const auto world_of = [&](const WorldSlot& slot) {
      return jobs_[slot.job].first_world + slot.world;
    };
    std::map<std::size_t, Measurement> measurements;  // By job.
    std::vector<WorldStart> starts;
    for (const WorldSlot& slot : plan.slots) {
      const Run& run = *jobs_[slot.job].run;
      if (!measurements.contains(slot.job)) measurements[slot.job] = measurement_of(run);
      starts.push_back({measurements[slot.job].world, start_of(run, world_of(slot))});
    }
    const std::unique_ptr<Batch> batch = context_.engine.make_batch(starts, 1);
    HostArena host;
    Arena& arena = batch->arena() != nullptr ? *batch->arena() : host;
    MetricsFactory factory(arena);
    std::vector<measure::MetricsState> metrics_states;
    ActiveBatch active = {plan, measurements.begin()->second.clock, *batch};
    for (const WorldSlot& slot : plan.slots) {
      const Job& job = jobs_[slot.job];
      active.observers.emplace_back(factory, measurements[slot.job],
                                    MetricsRequest{references_.poses_for(*job.run, world_of(slot)),
                                                   job.record && slot.world == 0, job.stops_early});
      metrics_states.push_back(active.observers.back().metrics());
    }
    std::optional<EngineFailure> failure;
    try {
      batch->take_metrics_states(arena.copy(metrics_states)) ? measure_in_batch(active, arena)
                                                             : measure_here(active);
    } catch (const EngineFailure& caught) {
      failure = caught;
    } catch (const BatchTooLarge&) {
      work_done_ -= active.work_of(active.chunker.step());
      throw;
    }
    work_done_ += active.work_of(active.clock.steps - active.chunker.step());
    for (std::size_t world = 0; world < plan.slots.size(); ++world) {
      const WorldSlot& slot = plan.slots[world];
      const Observer& observer = active.observers[world];
      outcomes_[slot.job][static_cast<std::size_t>(slot.world)] =
          failure ? after_failure(observer.outcome(), *failure) : observer.outcome();
      if (slot.world != 0) continue;
      RunResult& result = results_[slot.job];
      result.wall_seconds = stopwatch.seconds();
      result.warnings = batch->warnings();
      result.recording = observer.recording();
    }
  }

  void finish_jobs(const BatchPlan& plan) {
    for (const WorldSlot& slot : plan.slots) {
      const Job& job = jobs_[slot.job];
      if (++worlds_done_[slot.job] < job.worlds) continue;
      judge(*job.run, outcomes_[slot.job], results_[slot.job]);
      if (results_[slot.job].diagnosis.status == Status::kOverflow && !is_built_in(*job.run))
        try_more_rows(job, results_[slot.job]);
      if (finished_) finished_(job, results_[slot.job]);
    }
  }

  // The built-in solvers grow their row capacities as they step. Newton's are fixed, so a run that
  // overflows starts again with more rows.
  void try_more_rows(Job job, RunResult& result) const {
    constexpr long long kGrowth = 4;
    constexpr long long kMaxRows = 1 << 20;
    if (result.diagnosis.message.find("_constraint_max") == std::string::npos) return;
    Run roomier = *job.run;
    const Model& model = roomier.model();
    const auto is_free = [](const ModelBody& body) { return body.info.role == Role::kFree; };
    std::map<std::string, long long> grown;
    for (const auto& [name, is_used] :
         {std::pair(kFreeBodyRows, std::ranges::any_of(model.bodies, is_free)),
          std::pair(kArticulationRows, !model.articulations.empty())}) {
      if (!is_used) continue;
      if (!contains(roomier.automatic, name) || roomier.settings.integer(name) >= kMaxRows) return;
      roomier.settings.set(name, grown[name] = kGrowth * roomier.settings.integer(name));
    }
    if (grown.empty()) return;
    job.run = &roomier;
    result = simulate({job}, context_, activity_)[0];
    result.grown_capacities.merge(grown);
  }

  const std::vector<Job>& jobs_;
  const RunContext& context_;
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

std::vector<RunResult> simulate(const std::vector<Job>& jobs, const RunContext& context,
                                std::string_view activity, const Finished& finished) {
  return Simulation(jobs, context, activity, finished).run();
}

}  // namespace steel_sweep
