#include "lib/run/run_plan.h"

#include <algorithm>
#include <limits>

#include "lib/base/stopwatch.h"
#include "lib/run/cost.h"
#include "lib/run/verdict.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kSmallSweep = 32;  // Runs.
constexpr double kMostPoses = 2e6;       // About 75 MB of replay.
constexpr std::size_t kHighlights = 8;   // Of the passing runs, and of the failing.

double pose_count(const Run& run) {
  const std::optional<Cloth>& cloth = run.model().scene.cloth;
  const int particles = cloth ? cloth->particle_count() : 0;
  return run.clock.frames * (static_cast<double>(run.model().bodies.size()) + particles * 3.0 / 7);
}

bool is_small(const Plan& plan) {
  double poses = 0;
  for (const Run& run : plan.runs) poses += pose_count(run);
  return plan.runs.size() <= kSmallSweep && poses <= kMostPoses;
}

// Lower is better: the nearest that a passing run comes to a bound, as a negative share of that
// bound. Without limits it is the size of the first figure.
double badness(const Run& run, const RunResult& result) {
  if (run.limits.empty()) {
    const double first = result.figures.empty() ? 0 : std::abs(result.figures[0].mean);
    return std::isnan(first) ? std::numeric_limits<double>::infinity() : first;
  }
  return -least_margin(run, result);
}

// The best runs and an even spread of failing ones, by turns, for as long as the replay has room.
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
  const std::size_t failing_wanted = std::min(kHighlights, failing.size());
  std::vector<std::size_t> picks;
  double poses = 0;
  const auto pick = [&](std::size_t run) {
    poses += pose_count(plan.runs[run]);
    if (picks.empty() || poses <= kMostPoses) picks.push_back(run);
  };
  for (std::size_t turn = 0; turn < kHighlights; ++turn) {
    if (turn < passing.size()) pick(passing[turn].second);
    if (turn < failing_wanted) pick(failing[turn * failing.size() / failing_wanted]);
  }
  return picks;
}

// Our own runs repeat bit for bit, so stepping a few again is cheaper than keeping every frame of
// all. An external one may not repeat, so it was recorded the first time.
void record_highlights(const Plan& plan, const Workshop& workshop,
                       std::vector<RunResult>& results) {
  std::vector<std::size_t> picks = pick_highlights(plan, results);
  for (std::size_t run = 0; run < results.size(); ++run) {
    if (std::ranges::find(picks, run) == picks.end()) results[run].recording.reset();
  }
  std::erase_if(picks, [&](std::size_t run) { return !is_native(plan.runs[run]); });
  std::vector<Job> jobs;
  jobs.reserve(picks.size());
  for (const std::size_t run : picks) jobs.push_back({&plan.runs[run], 1, true});
  std::vector<RunResult> again = simulate(jobs, workshop, "recording");
  for (std::size_t pick = 0; pick < picks.size(); ++pick) {
    results[picks[pick]].recording = std::move(again[pick].recording);
  }
}

}  // namespace

Results run_plan(const Plan& plan, const Workshop& workshop, Record record) {
  const Stopwatch stopwatch;
  const bool record_all = record == Record::kAll || (record == Record::kAuto && is_small(plan));
  std::vector<Job> jobs;
  for (const Run& run : plan.runs)
    jobs.push_back({&run, run.worlds, record_all || (record == Record::kAuto && !is_native(run))});

  Results results;
  results.runs = simulate(jobs, workshop);
  if (record == Record::kAuto && !record_all) record_highlights(plan, workshop, results.runs);
  if (plan.cost) results.cost = measure_cost(plan.runs, *plan.cost, workshop);
  results.gate_holds = gate_holds(plan.gate, results.runs);
  results.machine = {workshop.engine.device(), workshop.engine.instruction_set(),
                     workshop.engine.concurrent_batches(workshop.threads)};
  results.wall_seconds = stopwatch.seconds();
  return results;
}

}  // namespace steel_sweep
