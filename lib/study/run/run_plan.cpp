#include "lib/study/run/run_plan.h"

#include <algorithm>
#include <limits>

#include "lib/base/parallel.h"
#include "lib/base/stopwatch.h"
#include "lib/study/run/cost.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kSmallSweep = 32;  // Runs.
constexpr std::size_t kHighlights = 8;  // How many passing runs are recorded, and how many failing.

bool is_small(const Plan& plan) {
  double poses = 0;
  for (const Run& run : plan.runs) poses += pose_count(run);
  return plan.runs.size() <= kSmallSweep && poses <= kMaxPoses;
}

// Picks runs to record until the replay is full. It alternates between passing runs (the cheapest,
// then the best) and an even spread of failing runs.
std::vector<std::size_t> pick_highlights(const Plan& plan, const std::vector<RunResult>& results) {
  std::vector<std::pair<double, std::size_t>> passing;
  std::vector<std::size_t> failing;
  for (std::size_t run = 0; run < results.size(); ++run) {
    if (results[run].passed()) {
      passing.emplace_back(badness(plan.runs[run], results[run]), run);
    } else {
      failing.push_back(run);
    }
  }
  std::ranges::sort(passing);
  const auto cheapest = std::ranges::min_element(passing, {}, [&](const auto& entry) {
    return plan.runs[entry.second].modelled_cost.value_or(kLargestNumber);
  });
  if (cheapest != passing.end()) std::rotate(passing.begin(), cheapest, cheapest + 1);
  const std::size_t failing_wanted = std::min(kHighlights, failing.size());
  std::vector<std::size_t> picks;
  double poses = 0;
  const auto pick = [&](std::size_t run) {
    poses += pose_count(plan.runs[run]);
    if (poses <= (picks.empty() ? 10 : 1) * kMaxPoses) picks.push_back(run);
  };
  for (std::size_t pick_index = 0; pick_index < kHighlights; ++pick_index) {
    if (pick_index < passing.size()) pick(passing[pick_index].second);
    if (pick_index < failing_wanted) pick(failing[pick_index * failing.size() / failing_wanted]);
  }
  return picks;
}

bool records_all(const Plan& plan, Record record) {
  return record == Record::kAll || (record == Record::kAuto && is_small(plan));
}

// Runs the jobs in slices, since every world's outcome is held until its run is judged.
void run_jobs(const Plan& plan, std::span<const Job> jobs, const RunContext& context,
              ResultCache* cache, std::vector<RunResult>& results) {
  const Finished keep = [&](const Job& job, const RunResult& result) {
    if (cache != nullptr) cache->keep(*job.run, result);
  };
  for (std::size_t next = 0; next < jobs.size();) {
    std::vector<Job> slice;
    for (long long worlds = 0; next < jobs.size() && worlds < kMaxWorldsAtOnce; ++next)
      worlds += slice.emplace_back(jobs[next]).worlds;
    std::vector<RunResult> made = simulate(slice, context, "running", keep);
    for (std::size_t job = 0; job < slice.size(); ++job)
      results[static_cast<std::size_t>(slice[job].run - plan.runs.data())] = std::move(made[job]);
  }
}

}  // namespace

double pose_count(const Run& run) {
  const std::optional<Cloth>& cloth = run.model().cloth;
  const int particles = cloth ? cloth->particle_count() : 0;
  return run.clock.frames.ticks *
         (static_cast<double>(run.model().bodies.size()) + particles * 3.0 / 7);
}

Results run_plan(const Plan& plan, const RunContext& context, Record record, ResultCache* cache) {
  const Stopwatch stopwatch;
  const bool record_all = records_all(plan, record);
  Results results;
  std::vector<Job> jobs;
  for (const Run& run : plan.runs) {
    std::optional<RunResult> known = cache != nullptr ? cache->recall(run) : std::nullopt;
    if (!known)
      jobs.push_back({&run, run.worlds,
                      record_all || (record == Record::kAuto && !repeats_exactly(run)),
                      run.first_world});
    results.runs.push_back(std::move(known).value_or(RunResult()));
  }
  run_jobs(plan, jobs, context, cache, results.runs);
  record_and_time(plan, context, record, results);
  Coverage coverage = coverage_of(results);
  coverage.passed_references = count_passed_references(plan.runs, results.runs);
  results.gate_holds = gate_holds(plan.gate, coverage);
  results.machine = machine_of(context);
  results.wall_seconds = stopwatch.seconds();
  return results;
}

// Built-in solvers repeat bit for bit, so stepping a few runs again is cheaper than keeping every
// frame of every run. Any other run may not repeat, so it is recorded the first time or never.
void record_and_time(const Plan& plan, const RunContext& context, Record record, Results& results) {
  std::vector<bool> is_wanted(plan.runs.size(), records_all(plan, record));
  if (record == Record::kAuto && !is_small(plan)) {
    for (const std::size_t run : pick_highlights(plan, results.runs)) is_wanted[run] = true;
  }
  std::vector<Job> jobs;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    if (!is_wanted[run]) results.runs[run].recording.reset();
    if (is_wanted[run] && !results.runs[run].recording && repeats_exactly(plan.runs[run]))
      jobs.push_back({&plan.runs[run], 1, true, plan.runs[run].first_world});
  }
  std::vector<RunResult> again = simulate(jobs, context, "recording");
  for (std::size_t job = 0; job < jobs.size(); ++job)
    results.runs[static_cast<std::size_t>(jobs[job].run - plan.runs.data())].recording =
        std::move(again[job].recording);
  parallel_for(plan.runs.size(), context.threads, [&](std::size_t run, std::size_t /*thread*/) {
    std::optional<Recording>& recording = results.runs[run].recording;
    if (recording)
      add_contact_marks(run_of_world(plan.runs[run], plan.runs[run].first_world), *recording);
  });
  if (!plan.cost || plan.runs.empty()) return;
  std::vector<Run> timed = plan.runs;
  for (std::size_t run = 0; run < timed.size(); ++run)
    settle_capacities(timed[run], results.runs[run]);
  results.cost = measure_cost(timed, *plan.cost, context);
}

DofControl command_in(const Run& run, const Recording& recording, std::size_t frame,
                      std::size_t dof) {
  const std::size_t index = frame * run.model().dofs.size() + dof;
  if (index < recording.commands.size()) return recording.commands[index];
  const int step = run.clock.frames.step_at(static_cast<int>(frame));
  return run.controls->at_tick(run.clock.controls.tick_at(step)).dofs[dof];
}

Machine machine_of(const RunContext& context) {
  return {context.engine.device(), context.engine.instruction_set(),
          context.engine.concurrent_batches(context.threads)};
}

}  // namespace steel_sweep
