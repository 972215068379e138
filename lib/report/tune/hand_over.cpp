#include "lib/report/tune/hand_over.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/remote/answer_lines.h"
#include "lib/remote/engine_options.h"
#include "lib/remote/scripts.h"
#include "lib/study/run/verdict.h"
#include "lib/study/sweep/own_file.h"
#include "lib/study/tune/mujoco_warp.h"

namespace steel_sweep {
namespace {

// The row capacities cover every trial of every case, since one solver is to serve them all.
WorldConfig config_for_engine(const EvaluatedCandidate& winner, Run run) {
  for (const std::vector<Trial>* trials : {&winner.trials, &winner.confirmation}) {
    for (const Trial& trial : *trials) {
      if (run.solver->is_steel && trial.run.solver->is_steel) settle_capacities(run, trial.result);
    }
  }
  WorldConfig config = exported_config_of(run);
  if (is_built_in(run)) config.file = file_in(*external_equivalent(*run.solver), run);
  config.outputs = {};
  return config;
}

std::vector<Run> cases_in_engine(const SearchSpace& space, const EvaluatedCandidate& winner) {
  std::vector<Run> cases = winner.candidate->cases;
  if (!is_on_mujoco_lanes(cases[0])) return cases;
  if (space.target().is_mujoco_warp()) {
    for (Run& run : cases) {
      run = on_mujoco_warp(winner, run);
      run.file = file_in(*run.solver, run);
    }
    return cases;
  }
  // An MJCF may have options that `mujoco_lanes` does without, and that the answer must keep.
  if (!space.catalog().obstacle_to_running(*external_equivalent(*cases[0].solver)).empty())
    return cases;
  return space.changed(*winner.candidate, {"solver=mujoco"}).value_or(*winner.candidate).cases;
}

std::string describe_sizes(const Target& target, const MujocoSizes& sizes) {
  const std::string needed =
      fmt::format("A world had at most {} contacts and {} rows.", sizes.contacts, sizes.rows);
  if (target.is_mujoco_warp()) return "# " + needed;
  return fmt::format("<!-- {} For MuJoCo Warp: nconmax={}, njmax={}. -->", needed, sizes.nconmax,
                     sizes.njmax);
}

Names lines_for(const Target& target, const WorldConfig& config) {
  if (target.family == Family::kMujoco) return mujoco_lines(config);
  return target.is_isaac_lab() ? isaac_lab_lines(config) : newton_lines(config);
}

}  // namespace

Names answer_lines(const SearchSpace& space, const EvaluatedCandidate& winner) {
  if (space.target().family == Family::kNative) return {};
  const Run run = cases_in_engine(space, winner)[0];
  Names lines = lines_for(space.target(), config_for_engine(winner, run));
  if (is_on_mujoco_lanes(winner.candidate->cases[0]))
    lines.push_back(describe_sizes(space.target(), mujoco_sizes(winner)));
  const bool has_own_drives =
      run.has_delay || std::ranges::any_of(run.model().dofs, &ModelDof::has_explicit_pd);
  if (has_own_drives && space.target().family == Family::kNewton)
    lines.emplace_back("# A joint's `delay` and an explicit PD belong in your own control loop.");
  return lines;
}

std::string answer_script(const SearchSpace& space, const EvaluatedCandidate& winner) {
  if (space.target().family == Family::kNative) return "";
  std::vector<TunedCase> cases;
  for (const Run& run : cases_in_engine(space, winner)) {
    std::string label = run.label;
    while (std::ranges::count(cases, label, &TunedCase::label) > 0) label += "'";
    cases.push_back({label, config_for_engine(winner, run), run.clock.steps});
  }
  Names additions;
  if (space.target().is_isaac_lab()) {
    additions = {"def isaac_lab_config():",
                 "    # Returns the SimulationCfg, and the actuators' config or None.",
                 "    actuators = None"};
    for (const std::string& line : isaac_lab_lines(cases[0].config))
      additions.push_back("    " + line);
    additions.emplace_back("    return sim, actuators");
  }
  return apply_script(cases, space.written().name, additions);
}

}  // namespace steel_sweep
