#include "apps/steel-peers/contests.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "apps/steel-peers/peers.h"
#include "lib/remote/engines.h"
#include "lib/study/run/cost.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {
namespace {

Run jolt_run(const Run& ours, int substeps, int velocity_steps, int position_steps) {
  Run run = run_for(jolt_peer(), ours, velocity_steps, position_steps);
  run.label += fmt::format(" at {} Hz, {} velocity and {} position steps",
                           run.clock.frames.hz * substeps, velocity_steps, position_steps);
  run.settings.set("substeps", static_cast<long long>(substeps));
  run.settings.erase("dt");
  run.clock = make_clock(rates_of(run.settings), run.settings.number("duration"));
  return run;
}

// Returns the first few Jolt settings that pass in every world, in order of estimated cost.
std::vector<Run> passing_jolt_runs(const Run& ours, const Engine& engine) {
  constexpr std::size_t kFinalists = 6;
  std::multimap<int, Run> candidates;
  for (const int substeps : {1, 2, 3, 4, 6, 8, 12}) {
    for (const int position_steps : {1, 2, 4, 8}) {
      for (const int velocity_steps : {2, 4, 6, 8, 12, 16, 24, 32, 48})
        candidates.emplace(substeps * (6 + velocity_steps + position_steps),
                           jolt_run(ours, substeps, velocity_steps, position_steps));
    }
  }
  std::vector<Run> found;
  for (const auto& entry : candidates) {
    const auto passes = [&](int worlds) {
      return simulate({{&entry.second, worlds}}, {engine})[0].passed();
    };
    if (passes(2) && passes(ours.worlds)) found.push_back(entry.second);
    if (found.size() == kFinalists) break;
  }
  return found;
}

// Returns each run's cost, in ms per simulated second of one world.
std::vector<double> costs_of(const std::vector<Run>& runs, const CostRequest& request,
                             const Engine& engine) {
  std::vector<double> costs;
  for (const CostRow& row : measure_cost(runs, request, {engine, 1}))
    costs.push_back(row.ms_per_step / runs[row.run].clock.dt / row.worlds);
  return costs;
}

// Lists each metric's maximum over the worlds. `rows` is skipped, as a peer does not count rows.
std::string describe_figures(const Run& run, const RunResult& result) {
  if (result.diagnosis.status != Status::kOk) return name_of(result.diagnosis.status);
  Names figures;
  for (std::size_t place = 0; place < result.figures.size(); ++place) {
    const Metric& metric = run.metrics()[place];
    if (metric.kind->name != "rows")
      figures.push_back(metric.name + " " + format_rounded(result.figures[place].max, 3));
  }
  return join(figures, ", ");
}

void print_row(const Run& run, double cost, double peer_cost, const Engine& engine) {
  const RunResult result = simulate({{&run, run.worlds}}, {engine})[0];
  fmt::print("| {} | {} | {} | {:.2f} | {:.2f} |\n", run.label, describe_figures(run, result),
             result.passed() ? "pass" : "FAIL", cost, cost / peer_cost);
}

// Gives the run an external solver. Options take that solver's defaults, except those that the
// sweep assigns, such as the row budgets that the scene needs.
Run external_equivalent(Run run, const std::string& name, const Engines& engines) {
  run.solver = engines.find(name, {});
  run.label = "`" + name + "`";
  for (const Option& option : run.solver->options) {
    if (!contains(run.assigned, option.name)) run.settings.set(option.name, option.default_value);
  }
  return run;
}

// Prints each run's time per step. The metrics beside it come from the first few worlds only.
void print_steps(const std::string& work, const std::vector<Run>& runs, const CostRequest& request,
                 const Engine& engine) {
  constexpr int kMeasuredWorlds = 4;
  const int worlds = runs[0].worlds;
  const std::vector<CostRow> rows = measure_cost(runs, {{worlds}, request.rounds}, {engine, 1});
  for (const CostRow& row : rows) {
    const Run& run = runs[row.run];
    const int measured = run.jitter.xy > 0 ? std::min(worlds, kMeasuredWorlds) : 1;
    fmt::print("| {} | {} | {} | {:.0f}% | {:.2f} | {} |\n", row.run == 0 ? work : "", run.label,
               format_rounded(1e3 * row.ms_per_step / worlds, 3),
               100 * row.spread / row.ms_per_step, row.ms_per_step / rows[0].ms_per_step,
               describe_figures(run, simulate({{&run, measured}}, {engine})[0]));
  }
  static_cast<void>(std::fflush(stdout));
}

}  // namespace

void compare_steps(const std::string& sweep, const Names& externals, int lanes) {
  constexpr int kPositionSteps = 2;  // Jolt's default.
  const Engines engines({"", "cpu", kDefaultEngineTimeout, 1});
  const std::unique_ptr<Engine> engine =
      with_peers(engines.beside(make_narrower_cpu_engine(lanes)));
  const Plan plan = make_plan(sweep, {});
  fmt::print(
      "| Work | Engine | µs a world-step | Spread | Times ours | Worst world |\n"
      "|---|---|---:|---:|---:|---|\n");
  for (const Run& ours : plan.runs) {
    std::vector<Run> runs = {ours};
    runs[0].label = "`" + ours.solver->name + "`";
    const auto iterations = static_cast<int>(ours.settings.integer("iterations"));
    for (const Peer& peer : {jolt_peer(), bullet_peer()}) {
      if (ours.model().articulations.empty())
        runs.push_back(run_for(peer, ours, iterations, kPositionSteps));
    }
    for (const std::string& name : externals)
      runs.push_back(external_equivalent(ours, name, engines));
    print_steps(ours.label, runs, plan.cost.value_or(CostRequest{}), *engine);
  }
  fmt::print("\n{}, {}, one thread.\n", engine->device(), engine->instruction_set());
}

void compare_at_equal_accuracy(const std::string& sweep) {
  const Plan plan = make_plan(sweep, {});
  const std::unique_ptr<Engine> engine = with_peers(make_cpu_engine());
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

}  // namespace steel_sweep
