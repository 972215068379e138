// tune.json, and the writing of a tuning's folder.
#include <algorithm>

#include "lib/base/version.h"
#include "lib/report/json/json.h"
#include "lib/report/json/json_tree.h"
#include "lib/report/tune/hand_over.h"
#include "lib/report/tune/tune_report.h"
#include "lib/report/tune/tune_summary.h"

namespace steel_sweep {
namespace {

JsonTree evaluated_json(const EvaluatedCandidate& evaluated) {
  const Candidate& candidate = *evaluated.candidate;
  JsonTree json = {
      {"label", candidate.label},
      {"settings", JsonTree::parse(settings_json(candidate.cases[0].settings, candidate.keys))},
      {"modelled_cost", candidate.cost},
      {"measured_cost", evaluated.measured_cost},
      {"passed", evaluated.passed()},
      {"worlds", worlds_in(evaluated.trials)},
      {"margin", evaluated.margin()},
      {"limits", JsonTree::array()}};
  for (const auto& [run, limit, worst, margin] : rooms_of(evaluated))
    json["limits"].push_back(
        {{"run", run->label}, {"metric", limit->metric}, {"worst", worst}, {"margin", margin}});
  if (!std::isnan(candidate.goal_figure)) json["goal"] = candidate.goal_figure;
  if (!evaluated.passed()) json["blocked_by"] = first_failure(evaluated.trials);
  if (!evaluated.confirmation.empty()) json["confirmed"] = !evaluated.is_refuted();
  if (evaluated.is_refuted()) json["refuted_by"] = first_failure(evaluated.confirmation);
  return json;
}

// The metrics are those of the first trial that failed.
JsonTree nearest_json(const EvaluatedCandidate& miss) {
  const auto failed = std::ranges::find_if_not(miss.trials, &RunResult::passed, &Trial::result);
  const Trial& trial = failed != miss.trials.end() ? *failed : miss.trials[0];
  JsonTree metrics = JsonTree::object();
  for (std::size_t metric = 0; metric < trial.run.metrics().size(); ++metric)
    metrics[trial.run.metrics()[metric].name] = trial.result.figures.at(metric).mean;
  return {{"settings", evaluated_json(miss)["settings"]}, {"metrics", metrics}};
}

}  // namespace

std::string tune_json(const SearchSpace& space, const Tuning& tuning) {
  const auto optional = [](const std::optional<EvaluatedCandidate>& evaluated) {
    return evaluated ? evaluated_json(*evaluated) : JsonTree();
  };
  JsonTree json = {
      {"format", 1},
      {"program", kProgramName},
      {"passed", tuning.winner.has_value()},
      {"target", space.target().name},
      {"confirmed", tuning.confirmation.holds ? JsonTree(*tuning.confirmation.holds) : JsonTree()},
      {"objective", space.request().objective == Objective::kCpu ? "cpu" : "steel-gpu"},
      {"import_flags", flags_of(space.written().import_options)},
      {"allow", space.written().allowed},
      {"candidates", space.candidates().size()},
      {"tried", tuning.tried},
      {"accepted", tuning.accepted},
      {"winner", nullptr},
      {"defaults", optional(tuning.defaults)},
      {"nearest_miss", optional(tuning.nearest_miss)},
      {"findings", tuning.findings},
      {"advice", tuning.advice},
      {"warnings", engine_warnings(tuning)},
      {"notes", space.written().notes},
      {"finalists", JsonTree::array()},
      {"front", JsonTree::array()},
      {"wall_s", tuning.wall_seconds},
      {"confirm_s", tuning.confirm_seconds}};
  if (!tuning.confirmation.obstacle.empty())
    json["unconfirmed_because"] = tuning.confirmation.obstacle;
  if (tuning.ruled_out != nullptr) json["ruled_out"] = describe_ruled_out(space, tuning);
  if (tuning.nearest_miss) json["nearest"] = nearest_json(*tuning.nearest_miss);
  if (tuning.controller_seconds > 0) json["controller_s"] = tuning.controller_seconds;
  if (tuning.winner) {
    json["winner"] = evaluated_json(tuning.finalists[*tuning.winner]);
    json["winner"]["holds_refined"] = tuning.unconverged.empty();
    if (!tuning.unconverged.empty()) json["warnings"].push_back(tuning.unconverged);
    const bool is_script =
        space.target().family == Family::kNewton && !space.target().is_isaac_lab();
    json["winner"]["lines"] = answer_lines(space, tuning.finalists[*tuning.winner]);
    json["winner"]["newton"] = is_script ? json["winner"]["lines"] : JsonTree::array();
  }
  for (const EvaluatedCandidate& evaluated : tuning.finalists)
    json["finalists"].push_back(evaluated_json(evaluated));
  for (const EvaluatedCandidate& evaluated : tuning.front)
    json["front"].push_back(evaluated_json(evaluated));
  return dump(json, 1) + "\n";
}

void claim_for_tuning(const OutputFolder& folder) {
  folder.claim({"tuned.yaml", "apply.py", "tune.md", "tune.json"});
}

void write_tuning(OutputFolder& folder, const SearchSpace& space, const Tuning& tuning) {
  keep_previous_tuning(folder);
  if (tuning.winner) {
    const EvaluatedCandidate& winner = tuning.finalists[*tuning.winner];
    folder.staged("tuned.yaml").write(tuned_sweep(space, *winner.candidate, folder.path()));
    if (const std::string script = answer_script(space, winner); !script.empty())
      folder.staged("apply.py").write(script);
  }
  folder.staged("tune.md").write(to_markdown(tune_tables(space, tuning)));
  folder.staged("tune.json").write(tune_json(space, tuning));
  folder.commit({"tuned.yaml", "apply.py"});
}

}  // namespace steel_sweep
