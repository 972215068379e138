// The JSON formats. A figure that is not finite is written as null.
#pragma once

#include <string>

#include "lib/remote/engines.h"
#include "lib/sim/solvers.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

std::string results_json(const Plan& plan, const Results& results);

// These write results.json in pieces, a line per run. Every scene occurs in some run of `outline`.
std::string results_json_head(const Plan& plan);
std::string results_json_run(const Run& run, const RunResult& result, bool is_first);
std::string results_json_tail(const Plan& plan, const Results& results, const Plan& outline);

// A dry run prints results_json_head and then these pieces.
std::string plan_json_run(const Run& run, bool is_first);
std::string plan_json_tail(const Names& notes, const Forecast& forecast);

// For github-action-benchmark's `customSmallerIsBetter`: each time, and each figure that has only
// an upper limit.
std::string benchmark_json(const Plan& plan, const Results& results);

// The named settings, as an object.
std::string settings_json(const Settings& settings, const Names& names);

constexpr int kReplayFormat = 1;

// Steel's replay format, with a variant for each recorded run.
std::string replay_json(const Plan& plan, const Results& results);

std::string engines_json(const Engines& engines);

// One solver's options, or with null the solvers and the settings of every run.
std::string options_json(const Solver* solver);

}  // namespace steel_sweep
