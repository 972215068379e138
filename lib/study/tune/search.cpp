#include "lib/study/tune/search.h"

#include <algorithm>
#include <array>

#include "lib/io/files/digest.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kWave = 48;  // Candidates at a time: enough to fill the SIMD packs.
constexpr std::size_t kControlledWave = 8;
// The greatest cost ratio in a wave, so that no candidate far costlier than the winner is run.
constexpr double kWaveSpread = 1.5;

// This jitter is just enough to break the symmetry that lets a square tower stand.
constexpr double kMinShift = 1e-4;                     // m
constexpr double kMinYaw = 0.1 * portable::kPi / 180;  // rad

// The contact order that topples the most stacks comes first.
constexpr std::array<const char*, 3> kOrders = {"by_pair", "interleaved", "shuffled"};

std::uint64_t fresh_seed(const Run& run, int stage) {
  std::string identity = std::to_string(stage);
  for (const auto& entry : run.settings.entries()) identity += " " + to_text(entry.second);
  return std::stoull(sha256_hex(identity).substr(0, 12), nullptr, 16);
}

// A world that `pass_rate` excuses may have been stopped early.
bool is_whole(const std::vector<Trial>& trials) {
  return std::ranges::all_of(trials, [](const Trial& trial) {
    return trial.result.tally.value_or(WorldTally()).failed == 0;
  });
}

// Runs the stage on the wave's candidates that have passed all earlier stages.
void run_stage(std::span<const Candidate> wave, std::span<int> passed, int stage,
               const RunContext& context, std::span<std::vector<Trial>> held) {
  std::vector<std::vector<Trial>> trials(wave.size());
  std::vector<Trial*> all;
  for (std::size_t index = 0; index < wave.size(); ++index) {
    if (passed[index] == stage) trials[index] = trials_of(wave[index].cases, stage);
    for (Trial& trial : trials[index]) all.push_back(&trial);
  }
  run_trials(all, context, true);
  for (std::size_t index = 0; index < wave.size(); ++index) {
    if (passed[index] != stage || !all_pass(trials[index])) continue;
    ++passed[index];
    std::ranges::move(trials[index], std::back_inserter(held[index]));
  }
}

}  // namespace

std::vector<Trial> trials_of(const std::vector<Run>& cases, int stage) {
  std::vector<Trial> trials;
  for (Run run : cases) {
    const bool is_drawn = run.compiled->random != nullptr;
    // The answer must pass as the sweep has it, whose worlds are not the ones below.
    if (stage == kStageCount - 1 && run.worlds > 1 && (lists_worlds(run) || has_controller(run)))
      trials.push_back({run, run.first_world, run.worlds});
    if (run.jitter.xy == 0 && run.jitter.yaw == 0)
      run.jitter = {kMinShift, kMinYaw, run.jitter.seed};
    const bool varies = is_drawn || start_states(run.model(), run.jitter, 1) !=
                                        start_states(run.model(), run.jitter, 0);
    if (stage == 0) {
      // With a `pass_rate`, only the world as written has to pass.
      const int worlds = varies && run.pass_rate == 1 ? 2 : 1;
      trials.push_back({std::move(run), 0, worlds});
      continue;
    }
    // A solver without `contact_order` still gets the same number of starts.
    const bool has_orders = run.settings.find("contact_order") != nullptr;
    if (!has_orders && !varies) continue;
    run.jitter.seed = fresh_seed(run, stage);
    if (has_orders) run.settings.set("contact_order", std::string(at(kOrders, stage - 1)));
    const int worlds = varies ? std::max(run.worlds, kFreshWorlds) : 1;
    // Drawn worlds are the sweep's own, so that no candidate meets easier ones than another.
    const int first = is_drawn && run.worlds >= kFreshWorlds ? run.first_world : 1;
    trials.push_back({std::move(run), first, worlds});
  }
  return trials;
}

void run_trials(const std::vector<Trial*>& trials, const RunContext& context, bool stops_early) {
  std::vector<Job> jobs;
  jobs.reserve(trials.size());
  for (const Trial* trial : trials)
    jobs.push_back({&trial->run, trial->worlds, false, trial->first_world, stops_early});
  std::vector<RunResult> results = simulate(jobs, context, "testing");
  for (std::size_t index = 0; index < trials.size(); ++index)
    trials[index]->result = std::move(results[index]);
}

void run_trials(std::vector<Trial>& trials, const RunContext& context, bool stops_early) {
  std::vector<Trial*> pointers;
  pointers.reserve(trials.size());
  for (Trial& trial : trials) pointers.push_back(&trial);
  run_trials(pointers, context, stops_early);
}

bool all_pass(const std::vector<Trial>& trials) {
  return std::ranges::all_of(trials, &RunResult::passed, &Trial::result);
}

std::string first_failure(const std::vector<Trial>& trials, bool names_run) {
  for (const Trial& trial : trials) {
    if (trial.result.passed()) continue;
    const bool names_order =
        trial.first_world > 0 && trial.run.settings.find("contact_order") != nullptr;
    return reason_for(trial.result) +
           (names_run && trial.run.label != "default" ? " in " + trial.run.label : "") +
           (names_order ? " under " + trial.run.settings.text("contact_order") : "");
  }
  return "";
}

std::vector<int> search(std::span<const Candidate> candidates, std::size_t wanted,
                        const RunContext& context) {
  std::vector<int> passed;
  search_on(candidates, 0, wanted, context, passed, nullptr);
  return passed;
}

void search_on(std::span<const Candidate> candidates, std::size_t first, std::size_t wanted,
               const RunContext& context, std::vector<int>& passed, AcceptedTrials* accepted) {
  passed.resize(std::max(passed.size(), first), kPassedOver);
  while (passed.size() < candidates.size() &&
         static_cast<std::size_t>(
             std::ranges::count(std::span(passed).subspan(first), kStageCount)) < wanted) {
    // Candidates of equal rank stay together, so that the best of them can win.
    const std::size_t begin = passed.size();
    // A controller's candidates share no pack, so more at a time would only be more to run.
    const std::size_t wave = has_controller(candidates[begin].cases[0]) ? kControlledWave : kWave;
    std::size_t end = std::min(begin + wave, candidates.size());
    while (candidates[end - 1].rank > kWaveSpread * candidates[begin].rank) --end;
    while (end < candidates.size() && candidates[end].rank == candidates[end - 1].rank) ++end;
    passed.resize(end);
    const RunContext counting = {
        context.engine, context.threads,
        [&](std::string_view, double) {
          context.progress("searching",
                           static_cast<double>(begin) / static_cast<double>(candidates.size()));
        },
        context.controller_seconds};
    std::vector<std::vector<Trial>> held(end - begin);
    for (int stage = 0; stage < kStageCount; ++stage)
      run_stage(candidates.subspan(begin, end - begin), std::span(passed).subspan(begin), stage,
                counting, held);
    constexpr std::size_t kMaxKept = 64;
    for (std::size_t index = begin;
         index < end && accepted != nullptr && accepted->size() < kMaxKept; ++index) {
      if (passed[index] == kStageCount && is_whole(held[index - begin]))
        (*accepted)[index] = std::move(held[index - begin]);
    }
  }
}

}  // namespace steel_sweep
