#include "lib/report/page/page.h"

#include <algorithm>
#include <set>

#include "lib/io/files/stored_json.h"
#include "lib/report/compare/compare_report.h"
#include "lib/report/page/page_data.h"
#include "lib/report/tune/hand_over.h"
#include "lib/report/tune/tune_report.h"
#include "lib/study/run/run_plan.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kViewRemedy = "name a results folder, its results.json, or a replay";

// Trims the replay, so that a page of many runs stays small enough to attach and to open quickly.
void add_replay(JsonTree& data, JsonTree replay) {
  constexpr std::size_t kFewRuns = 100;
  const bool has_many = data.at("results").at("runs").size() > kFewRuns;
  data["recordings_left_out"] = trim_replay(replay, has_many ? 4'000'000 : 40'000'000);
  data["replay"] = std::move(replay);
}

JsonTree data_of(const Plan& plan, const Results& results) {
  RunDigest digest;
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    digest.add(record_of(plan.runs[run], results.runs[run]));
  JsonTree summary = heading_tree(plan);
  summary.update(summary_tree(plan, results));
  JsonTree data = {{"title", plan.name}, {"results", digest.finish(summary)}};
  if (has_recording(results)) add_replay(data, replay_tree(plan, results));
  return data;
}

// Returns the replay.json next to the results, or null if it is missing or from another sweep.
JsonTree replay_beside(const fs::path& path, const JsonTree& results) {
  std::error_code error;
  const fs::path file = (is_directory(path, error) ? path : path.parent_path()) / "replay.json";
  if (!exists(file, error)) return nullptr;
  const SourceLocation place = place_named(file.string());
  return read_stored(read_stored_file(file, kViewRemedy), place, kViewRemedy, [&](JsonTree replay) {
    check_replay(replay, place);
    std::set<JsonTree> ids;
    for (const JsonTree& run : results.at("runs")) ids.insert(run.at("id"));
    const auto is_known = [&](const JsonTree& variant) {
      return ids.contains(variant.value("id", JsonTree()));
    };
    return std::all_of(replay["variants"].begin(), replay["variants"].end(), is_known) ? replay
                                                                                       : JsonTree();
  });
}

JsonTree data_of(const JsonTree& results, const fs::path& path) {
  constexpr std::size_t kMaxRunsShown = 20'000;
  check_cost_rows(results.value("cost", JsonTree::array()), place_named(path.string()));
  JsonTree replay = replay_beside(path, results);
  std::set<JsonTree> recorded;
  for (const JsonTree& variant : replay.is_null() ? replay : replay["variants"])
    recorded.insert(variant["id"]);
  RunDigest digest;
  const JsonTree& runs = results.at("runs");
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (run % (1 + (runs.size() - 1) / kMaxRunsShown) == 0 ||
        recorded.contains(runs.at(run).at("id")))
      digest.add(record_in(runs.at(run)));
  }
  JsonTree data = {{"title", results.value("sweep", "results")},
                   {"results", digest.finish(results)}};
  if (!replay.is_null()) add_replay(data, std::move(replay));
  return data;
}

// Adds a row for each case of the candidate, with the result of that case's worst trial.
void add_evaluated(const EvaluatedCandidate& evaluated, const std::string& label, Plan& plan,
                   Results& results, std::vector<const EvaluatedCandidate*>& owners) {
  if (std::ranges::count(owners, evaluated.candidate->label,
                         [](const EvaluatedCandidate* one) { return one->candidate->label; }) > 0)
    return;
  for (Run run : evaluated.candidate->cases) {
    const Trial* worst = nullptr;
    for (const Trial& trial : evaluated.trials) {
      if (trial.run.id == run.id &&
          (worst == nullptr || least_margin(run, trial.result) < least_margin(run, worst->result)))
        worst = &trial;
    }
    if (worst == nullptr) continue;
    run.label = evaluated.candidate->cases.size() > 1 ? label + ": " + run.label : label;
    run.modelled_cost = evaluated.candidate->cost;
    plan.runs.push_back(std::move(run));
    results.runs.push_back(worst->result);
    owners.push_back(&evaluated);
  }
}

// A row has the figures of its own trials. Returns whether its candidate failed a later test, and
// what to say of that.
std::pair<bool, std::string> later_verdict(const EvaluatedCandidate& evaluated,
                                           const Tuning& tuning) {
  if (evaluated.is_refuted())
    return {true, "on the real engine, " + first_failure(evaluated.confirmation)};
  const auto is_this = [&](const EvaluatedCandidate& finalist) { return &finalist == &evaluated; };
  const int stages = std::ranges::any_of(tuning.finalists, is_this)
                         ? kStageCount
                         : evaluated.stages_passed.value_or(0);
  if (stages == 0) return {false, "not tried on fresh starts"};
  return {stages < kStageCount, stages < kStageCount ? "its candidate failed on fresh starts" : ""};
}

// A run with a controller or on an engine is not recorded afterwards, since it may not repeat. The
// page would then have no replay at all, so the winner or the nearest miss is run once more.
void record_leader(const Tuning& tuning, const std::vector<const EvaluatedCandidate*>& owners,
                   const Plan& plan, const RunContext& context, Results& results) {
  const auto row = static_cast<std::size_t>(
      tuning.winner ? std::ranges::find(owners, &tuning.finalists[*tuning.winner]) - owners.begin()
                    : 0);
  if (row >= plan.runs.size() || repeats_exactly(plan.runs[row]) ||
      pose_count(plan.runs[row]) > kMaxPoses)
    return;
  results.runs[row].recording =
      simulate({{&plan.runs[row], 1, true}}, context, "recording")[0].recording;
}

}  // namespace

std::string results_page(const Plan& plan, const Results& results) {
  return assemble_page(data_of(plan, results));
}

std::string tuning_page(const SearchSpace& space, const Tuning& tuning, const RunContext& context) {
  Plan plan = space.written();
  plan.name += ", tuned";
  plan.runs.clear();
  plan.gate = Gate::kAny;
  plan.cost.reset();
  plan.notes.insert(plan.notes.end(), tuning.findings.begin(), tuning.findings.end());
  Results results;
  std::vector<const EvaluatedCandidate*> owners;
  for (const EvaluatedCandidate& evaluated : tuning.finalists)
    add_evaluated(evaluated, evaluated.candidate->label, plan, results, owners);
  if (tuning.nearest_miss)
    add_evaluated(*tuning.nearest_miss, tuning.nearest_miss->candidate->label, plan, results,
                  owners);
  if (tuning.defaults) add_evaluated(*tuning.defaults, "the defaults", plan, results, owners);
  for (const EvaluatedCandidate& evaluated : tuning.front)
    add_evaluated(evaluated, evaluated.candidate->label, plan, results, owners);
  record_leader(tuning, owners, plan, context, results);
  record_and_time(plan, context, Record::kAuto, results);
  results.gate_holds = tuning.winner.has_value();
  results.machine = machine_of(context);

  JsonTree data = data_of(plan, results);
  JsonTree& shown = data["results"];
  shown["insights"] = Names();
  for (const std::string& text : tuning.advice)
    shown["advice"].push_back({{"label", tuning.nearest_miss->candidate->label}, {"text", text}});
  if (tuning.winner)
    shown["answer"] = {{"is_confirmed", tuning.confirmation.holds.value_or(false)},
                       {"confirmation", describe_confirmation(space, tuning)},
                       {"warning", tuning.unconverged},
                       {"target", space.target().title},
                       {"lines", answer_lines(space, tuning.finalists[*tuning.winner])}};
  shown["verdict"] = "These are the finalists and their neighbours, of " +
                     count_of(static_cast<long long>(tuning.tried), "candidate") + " tried.";
  if (space.request().objective == Objective::kSteelGpu)
    shown["cost_caption"] = "Steel's modelled ms per simulated second of 1024 worlds";
  for (std::size_t run = 0; run < owners.size(); ++run) {
    JsonTree& own = shown["runs"][run];
    own["is_winner"] = tuning.winner && owners[run] == &tuning.finalists[*tuning.winner];
    if (own["passed"] == true) {
      const auto [fails, reason] = later_verdict(*owners[run], tuning);
      own["passed"] = !fails;
      own["reason"] = reason;
      shown["runs_passed"] = shown["runs_passed"].get<int>() - (fails ? 1 : 0);
    }
    own["overrides"] = Names();
    for (const std::string& key : owners[run]->candidate->keys)
      own["overrides"].push_back(key + "=" + to_text(plan.runs[run].settings.at(key)));
  }
  return assemble_page(data);
}

std::string stored_page(const fs::path& path) {
  std::error_code error;
  fs::path file = path;
  if (is_directory(path, error))
    file /= exists(path / "results.json", error) || !exists(path / "replay.json", error)
                ? "results.json"
                : "replay.json";
  const SourceLocation place = place_named(file.string());
  return assemble_page(
      read_stored(read_stored_file(file, kViewRemedy), place, kViewRemedy, [&](JsonTree json) {
        if (json.contains("runs")) {
          check_format(json, kResultsFormat, place);
          return data_of(json, file);
        }
        check_replay(json, place);
        const JsonTree script = json.value("script", JsonTree());
        return JsonTree{
            {"title", fs::path(script.is_string() ? script.get<std::string>() : file.string())
                          .stem()
                          .string()},
            {"replay", std::move(json)}};
      }));
}

std::string comparison_page(const Comparison& comparison, const fs::path& before,
                            const fs::path& after) {
  JsonTree data =
      read_results_file(after, [&](const JsonTree& results, const SourceLocation& /*place*/) {
        return data_of(results, after);
      });
  data["before"] =
      read_results_file(before, [&](const JsonTree& results, const SourceLocation& /*place*/) {
        return replay_beside(before, results);
      });
  if (!data["before"].is_null()) trim_replay(data["before"], 20'000'000);
  data["comparison"] = JsonTree::parse(comparison_json(comparison));
  return assemble_page(data);
}

}  // namespace steel_sweep
