// steel-peers SWEEP: for each run, finds Jolt's cheapest settings that meet the same limits, and
// times the two in interleaved rounds on one thread. scripts/bench builds and runs it.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "apps/steel-peers/jolt_engine.h"
#include "lib/base/parallel.h"
#include "lib/run/cost.h"

namespace steel_sweep {
namespace {

// The first few settings that pass in every world, in the order of a rough guess at their cost.
std::vector<Run> passing_jolt_runs(const Run& ours, const Engine& engine) {
  constexpr std::size_t kFinalists = 6;
  std::multimap<int, Run> candidates;
  for (const int substeps : {1, 2, 3, 4, 6, 8, 12}) {
    for (const int position_steps : {1, 2, 4, 8}) {
      for (const int velocity_steps : {2, 4, 6, 8, 12, 16, 24, 32, 48})
        candidates.emplace(substeps * (6 + velocity_steps + position_steps),
                           as_jolt_run(ours, substeps, velocity_steps, position_steps));
    }
  }
  std::vector<Run> found;
  for (const auto& entry : candidates) {
    const auto passes = [&](int worlds) {
      return simulate({{&entry.second, worlds}}, {engine, available_threads()})[0].passed();
    };
    if (passes(2) && passes(ours.worlds)) found.push_back(entry.second);
    if (found.size() == kFinalists) break;
  }
  return found;
}

// In ms for each simulated second of one world.
std::vector<double> costs_of(const std::vector<Run>& runs, const CostRequest& request,
                             const Engine& engine) {
  std::vector<double> costs;
  for (const CostRow& row : measure_cost(runs, request, {engine, 1}))
    costs.push_back(row.ms_per_step / runs[row.run].clock.dt / row.worlds);
  return costs;
}

void print_row(const Run& run, double cost, double peer_cost, const Engine& engine) {
  const RunResult result = simulate({{&run, run.worlds}}, {engine, available_threads()})[0];
  Names figures;
  for (std::size_t metric = 0; metric < result.figures.size(); ++metric)
    figures.push_back(run.metrics()[metric].name + " " +
                      format_rounded(result.figures[metric].max, 3));
  fmt::print("| {} | {} | {} | {:.2f} | {:.2f} |\n", run.label, join(figures, ", "),
             result.passed() ? "pass" : "FAIL", cost, cost / peer_cost);
}

void compare(const std::string& file) {
  const Plan plan = make_plan(file, {});
  const std::unique_ptr<Engine> engine = make_jolt_engine(make_cpu_engine());
  const CostRequest request = plan.cost.value_or(CostRequest{{64}});
  fmt::print(
      "| Run | Worst world | Verdict | ms per simulated s and world | Ratio "
      "|\n|---|---|---|---|---|\n");
  for (const Run& ours : plan.runs) {
    const std::vector<Run> peers = passing_jolt_runs(ours, *engine);
    if (peers.empty()) throw RunError("no setting of Jolt meets the limits of " + ours.label);
    const std::vector<double> rough = costs_of(peers, {{8}}, *engine);
    const Run& peer =
        peers[static_cast<std::size_t>(std::ranges::min_element(rough) - rough.begin())];
    const std::vector<double> costs =
        costs_of({ours, peer}, {{request.worlds.back()}, request.rounds}, *engine);
    print_row(ours, costs[0], costs[1], *engine);
    print_row(peer, costs[1], costs[1], *engine);
    static_cast<void>(std::fflush(stdout));
  }
  fmt::print("\n{}, {}, one thread, {} worlds.\n", engine->device(), engine->instruction_set(),
             request.worlds.back());
}

}  // namespace
}  // namespace steel_sweep

int main(int count, char** words) try {
  if (count != 2)
    throw steel_sweep::InputError({}, "give one sweep", "try `steel-peers results/soft-step.yaml`");
  steel_sweep::compare(words[1]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
