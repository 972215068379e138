// What goes in each table.
#pragma once

#include "lib/report/tables/table.h"
#include "lib/sim/solvers.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// For people: the runs, then their cost if it was measured.
std::vector<Table> result_tables(const Plan& plan, const Results& results);
Table cost_table(const Plan& plan, const Results& results);

// For programs: a row per run with every setting, and figures to full precision. The runs of
// `outline` decide the columns.
Table flat_table(const Plan& plan, const Results& results, const Plan& outline);
inline Table flat_table(const Plan& plan, const Results& results) {
  return flat_table(plan, results, plan);
}

// What a dry run shows.
Table plan_table(const Plan& plan, const Forecast& forecast);

// The solvers, the settings of every run, and the kinds of metric.
std::vector<Table> overview_tables();
std::vector<Table> solver_tables(const Solver& solver);

struct Profile;
Table profile_table(const Profile& profile);

class Engines;

// Which solvers can run here, and what each has of the things that a scene can ask for.
Table engines_table(const Engines& engines);
Table feature_table();

// As in "mujoco 4.1.0, on the CPU".
std::string describe_installation(const Solver& solver);

// As in "1 ≤ sag_mm ≤ 2".
std::string describe_limit(const Limit& limit);
std::string describe_distance(const Closeness& closeness);  // As a sweep writes it.

// "pass", "FAIL" or the status in capitals.
Cell verdict_cell(const RunResult& result);

// The first failing worlds of the runs that list theirs. It may have no rows.
Table world_table(const Plan& plan, const Results& results);

}  // namespace steel_sweep
