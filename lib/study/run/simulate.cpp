#include "lib/study/run/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "lib/base/parallel.h"
#include "lib/base/stopwatch.h"
#include "lib/study/run/batch_run.h"
#include "lib/study/run/measurement_of.h"
#include "lib/study/run/reference_tracks.h"
#include "lib/study/run/verdict.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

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
std::vector<BatchPlan> plan_batches(const std::vector<Job>& jobs, const Engine& preferred) {
  constexpr std::size_t kMaxControlled = 1024;  // Worlds for one controller.
  std::vector<BatchPlan> batches;
  std::map<std::string, std::size_t> filling;
  std::set<const CompiledScene*> checked;
  for (const Job& job : jobs) {
    const Run& run = *job.run;
    if (checked.insert(run.compiled.get()).second) check_worlds_agree(run);
    const Engine& engine = engine_for(run, preferred);
    const std::shared_ptr<const WorldConfig> config = measurement_of(run).world;
    const std::size_t size = has_controller(run) ? kMaxControlled : engine.batch_size(*config);
    const std::string key =
        has_controller(run)
            ? fmt::format("job {}", &job - jobs.data())
            : fmt::format("{} {} {} {} {} {} {}", run.clock.dt, run.clock.steps,
                          run.clock.frames.hz, run.clock.controls.hz, run.clock.samples.hz,
                          run.is_steered, engine.batch_key(*config));
    const auto [open, is_new] = filling.emplace(key, 0);
    for (int world = 0; world < job.worlds; ++world) {
      if ((is_new && world == 0) || batches[open->second].slots.size() >= size) {
        open->second = batches.size();
        batches.push_back({{}, work_of(run)});
      }
      batches[open->second].slots.push_back({&job, world});
    }
  }
  std::ranges::stable_sort(batches, std::greater<>(), &BatchPlan::work);
  return batches;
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
        worlds_done_(jobs.size()),
        controller_seconds_(jobs.size()) {
    for (const Job& job : jobs) outcomes_.emplace_back(static_cast<std::size_t>(job.worlds));
  }

  std::vector<RunResult> run() {
    const std::vector<BatchPlan> batches = plan_batches(jobs_, context_.engine);
    for (const BatchPlan& batch : batches) total_work_ += batch.work;
    threads_per_batch_ =
        std::max(context_.threads / std::max(static_cast<int>(batches.size()), 1), 1);
    parallel_for(batches.size(), context_.engine.concurrent_batches(context_.threads),
                 [&](std::size_t index, std::size_t /*thread*/) { run_in_parts(batches[index]); });
    for (const RunResult& result : results_) {
      if (context_.controller_seconds != nullptr)
        *context_.controller_seconds += result.controller_seconds;
    }
    return std::move(results_);
  }

 private:
  std::size_t index_of(const Job* job) const {
    return static_cast<std::size_t>(job - jobs_.data());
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
    const Run& first = *plan.slots[0].job->run;
    const double work_per_step = plan.work / first.clock.steps;
    BatchRun batch(plan.slots, context_.engine, has_controller(first) ? threads_per_batch_ : 1,
                   references_);
    try {
      batch.run([&](int steps) {
        context_.progress(activity_, (work_done_ += work_per_step * steps) / total_work_);
      });
    } catch (const BatchTooLarge&) {
      work_done_ -= work_per_step * batch.steps_taken();
      throw;
    }
    work_done_ += work_per_step * (first.clock.steps - batch.steps_taken());
    controller_seconds_[index_of(plan.slots[0].job)] += batch.controller_seconds();
    for (std::size_t world = 0; world < plan.slots.size(); ++world) {
      const WorldSlot& slot = plan.slots[world];
      outcomes_[index_of(slot.job)][static_cast<std::size_t>(slot.world)] = batch.outcome(world);
      if (slot.world != 0) continue;
      RunResult& result = results_[index_of(slot.job)];
      result.wall_seconds = stopwatch.seconds();
      result.warnings = batch.warnings();
      result.recording = batch.recording(world);
    }
  }

  void finish_jobs(const BatchPlan& plan) {
    for (const WorldSlot& slot : plan.slots) {
      const Job& job = *slot.job;
      const std::size_t index = index_of(slot.job);
      if (++worlds_done_[index] < job.worlds) continue;
      RunResult& result = results_[index];
      result.controller_seconds = controller_seconds_[index];
      judge(*job.run, outcomes_[index], result, job.first_world);
      if (result.diagnosis.status == Status::kOverflow && !is_built_in(*job.run))
        try_more_rows(job, result);
      if (finished_) finished_(job, result);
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
  std::vector<std::atomic<double>> controller_seconds_;
  int threads_per_batch_ = 1;  // For a controller's batch, which is not split to suit the threads.
  double total_work_ = 0;
  std::atomic<double> work_done_ = 0;
};

}  // namespace

std::vector<RunResult> simulate(const std::vector<Job>& jobs, const RunContext& context,
                                std::string_view activity, const Finished& finished) {
  return Simulation(jobs, context, activity, finished).run();
}

}  // namespace steel_sweep
