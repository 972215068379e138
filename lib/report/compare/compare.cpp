#include "lib/report/compare/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "lib/report/compare/figure_change.h"
#include "lib/report/run_record.h"

namespace steel_sweep {
namespace {

// A run indexed by name for comparison, with its settings and limits as display text.
struct ComparedRun : RunRecord {
  std::map<std::string, std::string> setting_texts = {}, limit_texts = {};
  std::map<std::string, FigureRecord> figures_by_name = {};
  std::map<long long, TimeRecord> times = {};  // By world count.
};

using ComparedRuns = std::vector<ComparedRun>;

// Formats a setting so that 1 and 1.0 compare equal.
std::string setting_text(const Value& value) {
  const auto* whole = std::get_if<long long>(&value);
  return whole != nullptr ? format_exact(static_cast<double>(*whole)) : to_text(value);
}

ComparedRuns indexed(const StoredResults& results) {
  ComparedRuns runs;
  std::map<std::string, std::size_t> by_label;
  for (const RunRecord& record : results.runs) {
    by_label[record.label] = runs.size();
    ComparedRun& run = runs.emplace_back(ComparedRun{record});
    for (const auto& [name, value] : record.settings) run.setting_texts[name] = setting_text(value);
    for (const FigureRecord& figure : record.figures) run.figures_by_name[figure.name] = figure;
    for (const Limit& limit : record.limits) {
      Names bounds;
      if (limit.min) bounds.push_back("min " + format_exact(*limit.min));
      if (limit.max) bounds.push_back("max " + format_exact(*limit.max));
      run.limit_texts[limit.metric] = join(bounds, ", ");
    }
  }
  for (const TimeRecord& time : results.times) {
    if (by_label.contains(time.label)) runs[by_label[time.label]].times[time.worlds] = time;
  }
  return runs;
}

std::set<std::string> setting_names(const ComparedRuns& results) {
  std::set<std::string> names;
  for (const ComparedRun& run : results) {
    for (const auto& entry : run.setting_texts) names.insert(entry.first);
  }
  return names;
}

// Returns, for each old run, the matching new run or null. Runs match on the settings that both
// files have, since a later version may have more. The remaining runs match by label, and their
// changed settings are reported.
std::vector<const ComparedRun*> match_runs(const ComparedRuns& before, const ComparedRuns& after) {
  enum class By { kBoth, kSettings, kLabel };
  const std::set<std::string> old_names = setting_names(before);
  const std::set<std::string> new_names = setting_names(after);
  const auto key_of = [&](const ComparedRun& run, By pass) {
    if (pass == By::kLabel) return run.label;
    std::string key = (pass == By::kSettings ? "" : run.label) + "\n" + run.scene;
    for (const auto& [name, value] : run.setting_texts) {
      if (old_names.contains(name) && new_names.contains(name))
        key += fmt::format("\n{}={}", name, value);
    }
    return key;
  };
  std::vector<const ComparedRun*> matches(before.size());
  std::set<const ComparedRun*> taken;
  for (const By pass : {By::kBoth, By::kSettings, By::kLabel}) {
    std::map<std::string, std::deque<const ComparedRun*>> waiting;
    for (const ComparedRun& run : after) {
      if (!taken.contains(&run)) waiting[key_of(run, pass)].push_back(&run);
    }
    for (std::size_t index = 0; index < matches.size(); ++index) {
      std::deque<const ComparedRun*>& queue = waiting[key_of(before[index], pass)];
      if (matches[index] != nullptr || queue.empty()) continue;
      taken.insert(matches[index] = queue.front());
      queue.pop_front();
    }
  }
  return matches;
}

// A step counts as slower only if new > old·(1 + tolerance) + the mean of the two spreads.
void compare_times(const ComparedRun& before, const ComparedRun& after, double tolerance,
                   std::vector<Change>& changes) {
  for (const auto& [worlds, old] : before.times) {
    const TimeRecord now = after.times.contains(worlds) ? after.times.at(worlds) : TimeRecord();
    const double noise = (old.spread + now.spread) / 2;
    const bool holds = now.ms_per_step <= old.ms_per_step * (1 + tolerance) + noise;
    if (holds && now.rows_ok) continue;
    const std::string remark =
        std::isfinite(noise)
            ? fmt::format("{}, with a spread of {}", as_share(old.ms_per_step, now.ms_per_step),
                          format_rounded(noise, 2))
            : "no time";
    changes.push_back({"ms a step, " + count_of(worlds, "world"), figure_text(old.ms_per_step),
                       figure_text(now.ms_per_step), now.rows_ok ? remark : "rows were dropped",
                       true});
  }
}

std::vector<Change> compare_runs(const ComparedRun& before, const ComparedRun& after,
                                 const Tolerances& tolerances, const MetricTolerances& stored) {
  std::vector<Change> changes;
  // A run that was not sound cannot get worse, unless it now fails to run at all.
  const bool is_excused = tolerances.worse_only && before.status != "ok" && after.status != "error";
  if (!tolerances.worse_only && before.scene_key != after.scene_key && !before.scene_key.empty() &&
      !after.scene_key.empty())
    changes.push_back({"the scene's content", before.scene_key, after.scene_key});
  for (const auto& [kind, table] : {std::pair{"setting ", &ComparedRun::setting_texts},
                                    {"limit on ", &ComparedRun::limit_texts}}) {
    for (const auto& [name, value] : before.*table) {
      const std::string now = (after.*table).contains(name) ? (after.*table).at(name) : "absent";
      if (now != value) changes.push_back({kind + name, value, now});
    }
  }
  if (before.status != after.status || after.status == "error")
    changes.push_back(
        {"status", before.status, after.status, "", after.status != "ok" && !is_excused});
  if (before.passed != after.passed)
    changes.push_back({"verdict", before.passed ? "pass" : "fail", after.passed ? "pass" : "fail",
                       "", before.passed});
  for (const auto& [name, old] : before.figures_by_name) {
    if (!after.figures_by_name.contains(name)) {
      changes.push_back({name, figure_text(old.mean), "missing", "", true});
    } else if (const std::optional<Change> change = figure_change(
                   old, after.figures_by_name.at(name), rule_for(name, before, tolerances, stored));
               change && !is_excused) {
      changes.push_back(*change);
    }
  }
  return changes;
}

void check_tolerance_names(const ComparedRuns& results, const Tolerances& tolerances) {
  Names metrics;
  for (const ComparedRun& run : results) {
    for (const auto& entry : run.figures_by_name) {
      if (!contains(metrics, entry.first)) metrics.push_back(entry.first);
    }
  }
  for (const auto* table : {&tolerances.absolute, &tolerances.relative}) {
    for (const auto& entry : *table) {
      if (entry.first.empty() || contains(metrics, entry.first)) continue;
      throw InputError(
          {}, fmt::format("the old results have no metric `{}` to give a tolerance", entry.first),
          suggest(entry.first, metrics));
    }
  }
}

}  // namespace

bool RunComparison::passed() const { return std::ranges::none_of(changes, &Change::fails); }
bool Comparison::passed() const {
  return faults.empty() && std::ranges::all_of(runs, &RunComparison::passed);
}

Comparison compare_results(const std::filesystem::path& before, const std::filesystem::path& after,
                           const Tolerances& tolerances) {
  const StoredResults old = load_results(before);
  const StoredResults now = load_results(after);
  const ComparedRuns old_runs = indexed(old);
  const ComparedRuns new_runs = indexed(now);
  check_tolerance_names(old_runs, tolerances);
  const bool same_machine = !old.machine.empty() && old.machine == now.machine;
  const std::vector<const ComparedRun*> matches = match_runs(old_runs, new_runs);
  Comparison comparison;
  comparison.worse_only = tolerances.worse_only;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const ComparedRun& run = old_runs[index];
    if (matches[index] == nullptr) {
      comparison.runs.push_back({run.label, {{"the run", "present", "missing", "", true}}});
      continue;
    }
    comparison.runs.push_back(
        {run.label, compare_runs(run, *matches[index], tolerances, old.tolerances)});
    ++comparison.matched;
    comparison.figures += run.figures.size();
    if (!tolerances.time || !same_machine) continue;
    compare_times(run, *matches[index], *tolerances.time, comparison.runs.back().changes);
    comparison.times += run.times.size();
  }
  const std::set taken(matches.begin(), matches.end());
  for (const ComparedRun& run : new_runs) {
    if (!taken.contains(&run)) comparison.new_runs.push_back(run.label);
  }
  if (!old.is_complete || !now.is_complete)
    comparison.faults.push_back({"the sweep", old.is_complete ? "whole" : "partial",
                                 now.is_complete ? "whole" : "partial",
                                 "finish it with --resume, or merge its shards", true});
  if (comparison.matched == 0)
    comparison.faults.push_back({"runs", std::to_string(old.runs.size()),
                                 std::to_string(now.runs.size()), "nothing matched", true});
  if (tolerances.time && !same_machine) {
    comparison.faults.push_back(
        {"machine", old.machine, now.machine, "times need the same one", true});
  } else if (tolerances.time && comparison.times == 0) {
    comparison.faults.push_back({"times", "none", "", "the sweep needs a `cost` table", true});
  }
  return comparison;
}

}  // namespace steel_sweep
