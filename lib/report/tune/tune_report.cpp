#include "lib/report/tune/tune_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/report/check_report.h"
#include "lib/report/tables/tables.h"
#include "lib/report/tune/hand_over.h"
#include "lib/report/tune/tune_summary.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

std::string shown(double value) { return std::isfinite(value) ? format_rounded(value, 3) : ""; }
std::string percent(double share) {
  return std::isfinite(share) ? fmt::format("{:.0f}%", 100 * share) : "";
}

Cell trial_verdict(const std::vector<Trial>& trials, const std::string& good) {
  const std::string failure = first_failure(trials);
  return failure.empty() ? Cell{good, Tone::kGood} : Cell{"FAIL: " + failure, Tone::kBad};
}

std::string describe_objective(Objective objective) {
  return objective == Objective::kCpu
             ? "Costs are ms for a simulated second of one batched world "
               "on one CPU thread; the modelled cost ranks."
             : "The modelled cost is Steel's ms for a simulated second of 1024 "
               "worlds on an RTX PRO 6000, fitted to its "
               "published tables. What is measured is our own solver's, "
               "for one world on one CPU thread.";
}

void add_gain(Table& table, const EvaluatedCandidate& winner, const EvaluatedCandidate& defaults) {
  const auto ratio = [](double value) { return fmt::format("{:.2f}×", value); };
  const double measured = winner.measured_cost / defaults.measured_cost;
  table.footnotes.push_back(
      {fmt::format("It costs {} the defaults as modelled{}.{}",
                   ratio(winner.candidate->cost / defaults.candidate->cost),
                   std::isfinite(measured) ? ", and " + ratio(measured) + " as measured" : "",
                   defaults.passed() ? "" : " The defaults do not meet the limits.")});
  constexpr double kGrossError = 4;
  if (measured > 1 && measured > kGrossError * winner.candidate->cost / defaults.candidate->cost)
    table.footnotes.push_back(
        {"On the built-in solver it is far slower than modelled, as when a long step brings "
         "triangle meshes within reach of each other. More `substeps` may be faster there.",
         Tone::kBad});
}

std::string describe_refusal(const Tuning& tuning, const std::string& engine) {
  if (tuning.confirmation.is_hopeless)
    return fmt::format(
        "`{}` cannot run this model, whatever the settings. Mend that, or take an unconfirmed "
        "answer with --no-confirm.",
        engine);
  return fmt::format(
      "None of these holds on `{0}`, so it differs from our solver on this task. `steel-sweep "
      "check` lists where it reads the model differently, and `--set solver={0}` searches on it "
      "directly.",
      engine);
}

std::string describe_search(const SearchSpace& space, const Tuning& tuning) {
  const std::string all = count_of(std::ssize(space.candidates()), "candidate") +
                          (space.is_sampled() ? " drawn from the space" : "");
  if (const std::optional<Goal>& goal = space.sweep().goal)
    return fmt::format("The winner has the {} {} of those that hold, among {}.",
                       goal->is_maximized ? "greatest" : "least", goal->metric, all);
  return fmt::format(
      "Of {}, the cheapest {} were tried, {} passed the screening, and {} held on fresh starts.",
      all, tuning.tried, tuning.screened, tuning.accepted);
}

Table finalist_table(const SearchSpace& space, const Tuning& tuning) {
  const bool has_confirmations = std::ranges::any_of(
      tuning.finalists, [](const EvaluatedCandidate& one) { return !one.confirmation.empty(); });
  const std::string engine =
      has_confirmations ? tuning.finalists[0].confirmation.at(0).run.solver->name : "";
  Table table = {
      "Tuning " + space.written().name,
      {{"settings"}, {"modelled", true}, {"measured", true}, {"margin", true}, {"verdict"}},
      {},
      {}};
  const std::optional<Goal>& goal = space.sweep().goal;
  if (goal) table.columns.insert(table.columns.begin() + 1, {goal->metric, true});
  if (!engine.empty()) table.columns.push_back({engine});
  const auto add = [&](const EvaluatedCandidate& evaluated, const std::string& label,
                       const std::string& good) {
    table.rows.push_back({{label},
                          {shown(evaluated.candidate->cost)},
                          {shown(evaluated.measured_cost)},
                          {percent(evaluated.margin())},
                          trial_verdict(evaluated.trials, good)});
    if (goal) {
      const double figure = evaluated.candidate->goal_figure;
      table.rows.back().insert(
          table.rows.back().begin() + 1,
          {shown(std::isnan(figure) ? evaluated.mean_of(goal->metric) : figure)});
    }
    if (!engine.empty())
      table.rows.back().push_back(
          evaluated.confirmation.empty() ? Cell{} : trial_verdict(evaluated.confirmation, "holds"));
  };
  for (std::size_t place = 0; place < tuning.finalists.size(); ++place)
    add(tuning.finalists[place], tuning.finalists[place].candidate->label,
        place == tuning.winner ? "WINNER" : "holds");
  if (tuning.defaults) add(*tuning.defaults, "the defaults", "passes the screening");
  table.footnotes.push_back({describe_objective(space.request().objective), Tone::kFaint});
  if (tuning.winner || !goal)
    table.footnotes.push_back({describe_search(space, tuning), Tone::kFaint});
  if (!tuning.winner) {
    table.footnotes.push_back({describe_refusal(tuning, engine), Tone::kBad});
    return table;
  }
  const EvaluatedCandidate& winner = tuning.finalists[*tuning.winner];
  if (!tuning.unconverged.empty()) table.footnotes.push_back({tuning.unconverged, Tone::kBad});
  table.footnotes.push_back({"Winner: " + winner.candidate->label, Tone::kGood});
  table.footnotes.push_back(
      {fmt::format("Its step is {} ms.", shown(1e3 * winner.candidate->cases[0].clock.dt))});
  if (tuning.defaults) add_gain(table, winner, *tuning.defaults);
  table.footnotes.push_back({describe_confirmation(space, tuning),
                             tuning.confirmation.holds ? Tone::kGood : Tone::kPlain});
  return table;
}

Table room_table(const std::string& title, const EvaluatedCandidate& evaluated) {
  Table table = {title, {{"run"}, {"limit"}, {"worst world", true}, {"margin", true}}, {}, {}};
  for (const auto& [run, limit, worst, margin] : rooms_of(evaluated))
    table.rows.push_back({{run->label},
                          {describe_limit(*limit)},
                          {std::isnan(worst) ? "none" : shown(worst)},
                          {percent(margin), margin < 0 ? Tone::kBad : Tone::kPlain}});
  return table;
}

Table winner_table(const EvaluatedCandidate& winner) {
  Table table = room_table("The winner's margins", winner);
  const auto jittered =
      std::ranges::find_if(winner.trials, [](const Trial& trial) { return trial.worlds > 1; });
  const Run& first = winner.trials[0].run;
  const std::string starts =
      jittered == winner.trials.end()
          ? "; no body is free, so there are no starts to vary"
          : fmt::format(", jittered by {} mm and {}°", shown(1e3 * jittered->run.jitter.xy),
                        shown(jittered->run.jitter.yaw * 180 / portable::kPi));
  int failed = 0;
  for (const Trial& trial : winner.trials)
    failed += trial.result.tally.value_or(WorldTally()).failed;
  table.footnotes.push_back({fmt::format(
      "It held in {}{}{}{}{}.",
      failed > 0 ? fmt::format("all but {} of ", failed)
                 : (worlds_in(winner.trials) > 1 ? "all " : ""),
      count_of(worlds_in(winner.trials), "world"),
      first.compiled->random ? " with the sweep's draws" : "",
      first.settings.find("contact_order") != nullptr ? " under three contact orders" : "",
      starts)});
  return table;
}

Cell fresh_verdict(const EvaluatedCandidate& evaluated) {
  if (!evaluated.stages_passed || *evaluated.stages_passed == 0) return {"not tried", Tone::kFaint};
  return *evaluated.stages_passed == kStageCount ? Cell{"holds", Tone::kGood}
                                                 : Cell{"FAIL", Tone::kBad};
}

Table front_table(const Tuning& tuning) {
  Table table = {
      "Cost against error, near the best",
      {{"settings"}, {"modelled", true}, {"margin", true}, {"nearest limit"}, {"on fresh starts"}},
      {},
      {}};
  for (const EvaluatedCandidate& evaluated : tuning.front) {
    const std::vector<LimitRoom> rooms = rooms_of(evaluated);
    if (rooms.empty()) continue;
    const LimitRoom& nearest = *std::ranges::min_element(rooms, {}, &LimitRoom::margin);
    table.rows.push_back({{evaluated.candidate->label},
                          {shown(evaluated.candidate->cost)},
                          {percent(nearest.margin), nearest.margin < 0 ? Tone::kBad : Tone::kPlain},
                          {nearest.limit->metric + " " + shown(nearest.worst)},
                          fresh_verdict(evaluated)});
  }
  table.footnotes.push_back(
      {"These margins are of the screening starts alone. A margin is the share of a limit that is "
       "left.",
       Tone::kFaint});
  return table;
}

Table miss_table(const SearchSpace& space, const Tuning& tuning) {
  const EvaluatedCandidate& miss = *tuning.nearest_miss;
  Table table = room_table("Tuning " + space.written().name + ": the nearest miss", miss);
  table.footnotes.push_back({fmt::format("None of {} meets the limits.",
                                         count_of(std::ssize(space.candidates()), "candidate")),
                             Tone::kBad});
  table.footnotes.push_back({"Nearest: " + miss.candidate->label});
  table.footnotes.push_back({"Blocked by: " + first_failure(miss.trials)});
  for (const std::string& finding : tuning.findings)
    table.footnotes.push_back({"`check` finds: " + finding});
  for (const std::string& text : tuning.advice)
    table.footnotes.push_back({"Why it fails: " + text});
  if (tuning.advice.empty())
    table.footnotes.push_back(
        {"No other gap, damping, friction rule, drive mode, capacity, step or iteration count "
         "cures it, so the task itself may not meet that limit. Look at the replay in "
         "report.html."});
  return table;
}

}  // namespace

std::string describe_confirmation(const SearchSpace& space, const Tuning& tuning) {
  const Confirmation& confirmation = tuning.confirmation;
  if (!confirmation.holds)
    return fmt::format("The answer is unconfirmed on a real engine, because {}.",
                       confirmation.obstacle);
  return fmt::format("Confirmed on `{}`, with {}.{}", confirmation.engine->name,
                     describe_installation(*confirmation.engine),
                     space.target().is_isaac_lab() ? " Isaac Lab itself has not run it." : "");
}

std::vector<Table> tune_tables(const SearchSpace& space, const Tuning& tuning) {
  std::vector<Table> tables = {tuning.nearest_miss ? miss_table(space, tuning)
                                                   : finalist_table(space, tuning)};
  for (const std::string& line : engine_warnings(tuning)) tables[0].footnotes.push_back({line});
  if (tuning.ruled_out != nullptr)
    tables[0].footnotes.push_back({describe_ruled_out(space, tuning)});
  if (!tuning.winner) return tables;
  const EvaluatedCandidate& winner = tuning.finalists[*tuning.winner];
  for (Table table : {winner_table(winner), front_table(tuning)}) {
    if (!table.rows.empty()) tables.push_back(std::move(table));
  }
  const Run& first = winner.candidate->cases[0];
  if (Table drives = drive_table(first); !drives.rows.empty()) {
    drives.title = "The winner's drives and springs";
    tables.push_back(std::move(drives));
  }
  const Names lines = answer_lines(space, winner);
  if (!lines.empty()) tables.push_back({"In " + space.target().title, {}, {}, {}, lines});
  return tables;
}

}  // namespace steel_sweep
