#include "lib/report/tune/hand_over.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lib/remote/answer_lines.h"
#include "lib/remote/engine_options.h"
#include "lib/remote/scripts.h"
#include "lib/study/run/verdict.h"
#include "lib/study/sweep/own_file.h"

namespace steel_sweep {
namespace {

// Returns the file that the engine would load for the run, or null.
std::shared_ptr<const OwnFile> file_in_engine(Run run) {
  if (!is_built_in(run)) return run.file;
  Names params;
  for (const std::string& key : run.assigned) {
    if (key.starts_with("params.")) params.push_back(key + "=" + to_text(run.settings.at(key)));
  }
  const Layer layer = read_command_line(params);
  Assignments assignments;
  for (const Node& entry : layer.set) assignments.push_back(&entry);
  run.solver = unowned(*external_equivalent(*run.solver));
  return choose_file(run, assignments).file;
}

// The row capacities cover every trial of every case, since one solver is to serve them all.
WorldConfig config_for_engine(const EvaluatedCandidate& winner, Run run) {
  for (const std::vector<Trial>* trials : {&winner.trials, &winner.confirmation}) {
    for (const Trial& trial : *trials) {
      if (run.solver->is_steel && trial.run.solver->is_steel) settle_capacities(run, trial.result);
    }
  }
  WorldConfig config = exported_config_of(run);
  config.file = file_in_engine(run);
  config.outputs = {};
  return config;
}

// An MJCF may have options that `mujoco_lanes` does without, and that the answer must keep.
std::vector<Run> cases_in_engine(const SearchSpace& space, const EvaluatedCandidate& winner) {
  const Run& run = winner.candidate->cases[0];
  if (!is_built_in(run) || !run.solver->is_mujoco ||
      !space.catalog().obstacle_to_running(*external_equivalent(*run.solver)).empty())
    return winner.candidate->cases;
  std::optional<Candidate> there;
  ErrorList().attempt([&] { there = space.changed(*winner.candidate, {"solver=mujoco"}); });
  return there.value_or(*winner.candidate).cases;
}

// MuJoCo Warp drops the contacts and rows that do not fit its arrays.
void add_mujoco_sizes(const EvaluatedCandidate& winner, Names& lines) {
  const auto most = [&](Watermark mark) {
    double peak = 0;
    for (const Trial& trial : winner.trials) peak = std::max(peak, trial.result.watermarks[mark]);
    return peak;
  };
  const double contacts = most(kContacts);
  const double rows = most(kJointRowsRequested);
  const auto with_room = [](double count) { return std::ceil(1.5 * count) + 1; };
  lines.push_back(
      fmt::format("<!-- A world had at most {} contacts and {} rows. For MuJoCo Warp: nconmax={}, "
                  "njmax={}. -->",
                  contacts, rows, with_room(contacts), with_room(rows)));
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
  const Run& searched = winner.candidate->cases[0];
  if (is_built_in(searched) && searched.solver->is_mujoco) add_mujoco_sizes(winner, lines);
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
