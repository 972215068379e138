#include "lib/report/compare/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "kernels/precise/portable_math.h"
#include "lib/io/files/stored_json.h"

namespace steel_sweep {
namespace {

struct StoredTime {
  double ms_per_step, spread;
  bool is_sound;
};

struct StoredRun {
  std::string label, scene, scene_key, status;
  bool passed = false;
  std::map<std::string, std::string> settings, units, limits;
  std::map<std::string, std::array<double, 3>> figures;  // The mean, least and greatest.
  std::map<long long, StoredTime> times;                 // By world count.
};

struct StoredResults {
  std::vector<StoredRun> runs;
  std::string machine;
  bool is_partial = false;  // It was interrupted, or is a shard.
};

double number_in(const Stored& object, const std::string& key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<double>() : kMissing;
}

// So that 1 and 1.0 are one setting.
std::string setting_text(const Stored& value) {
  if (value.is_number()) return format_exact(value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

StoredRun read_stored_run(const Stored& json) {
  StoredRun run = {json.at("label"),
                   json.value("scene", ""),
                   json.value("scene_key", ""),
                   json.at("status"),
                   json.at("passed"),
                   {},
                   {},
                   {},
                   {},
                   {}};
  const Stored limits = json.value("limits", Stored::object());
  for (const auto& entry : limits.items()) {
    Names bounds;
    for (const auto& bound : entry.value().items())
      bounds.push_back(bound.key() + " " + setting_text(bound.value()));
    run.limits[entry.key()] = join(bounds, ", ");
  }
  for (const auto& entry : json.at("settings").items())
    run.settings[entry.key()] = setting_text(entry.value());
  for (const auto& entry : json.at("metrics").items()) {
    const std::string& name = entry.key();
    run.figures[name] = {number_in(json["metrics"], name), number_in(json.at("metrics_min"), name),
                         number_in(json.at("metrics_max"), name)};
    run.units[name] = json.value("units", Stored::object()).value(name, "");
  }
  return run;
}

StoredResults load_results(const std::filesystem::path& path) {
  return read_results_file(path, [](const Stored& json, const SourceLocation& /*place*/) {
    StoredResults results;
    std::map<std::string, std::size_t> places;
    for (const Stored& run : json.at("runs")) {
      places[run.at("label")] = results.runs.size();
      results.runs.push_back(read_stored_run(run));
    }
    for (const Stored& row : json.value("cost", Stored::array())) {
      const auto place = places.find(row.at("label"));
      if (place == places.end()) continue;
      results.runs[place->second].times[whole_number(row.at("worlds"))] = {
          number_in(row, "ms_per_step"), number_in(row, "spread"), row.at("rows_ok")};
    }
    Names parts;
    for (const Stored& part : json.value("machine", Stored::object()))
      parts.push_back(setting_text(part));
    results.is_partial = !json.value("complete", true);
    results.machine = join(parts, ", ");
    return results;
  });
}

std::set<std::string> setting_names(const StoredResults& results) {
  std::set<std::string> names;
  for (const StoredRun& run : results.runs) {
    for (const auto& entry : run.settings) names.insert(entry.first);
  }
  return names;
}

// For each old run, its new one or null. The settings decide, as far as both files have them, since
// a later version may have more. What is left is matched by label, and then shows its changed
// settings.
std::vector<const StoredRun*> match_runs(const StoredResults& before, const StoredResults& after) {
  enum class By { kBoth, kSettings, kLabel };
  const std::set<std::string> old_names = setting_names(before);
  const std::set<std::string> new_names = setting_names(after);
  const auto key_of = [&](const StoredRun& run, By pass) {
    if (pass == By::kLabel) return run.label;
    std::string key = (pass == By::kSettings ? "" : run.label) + "\n" + run.scene;
    for (const auto& [name, value] : run.settings) {
      if (old_names.contains(name) && new_names.contains(name))
        key += fmt::format("\n{}={}", name, value);
    }
    return key;
  };
  std::vector<const StoredRun*> matches(before.runs.size());
  std::set<const StoredRun*> taken;
  for (const By pass : {By::kBoth, By::kSettings, By::kLabel}) {
    std::map<std::string, std::deque<const StoredRun*>> waiting;
    for (const StoredRun& run : after.runs) {
      if (!taken.contains(&run)) waiting[key_of(run, pass)].push_back(&run);
    }
    for (std::size_t index = 0; index < matches.size(); ++index) {
      std::deque<const StoredRun*>& queue = waiting[key_of(before.runs[index], pass)];
      if (matches[index] != nullptr || queue.empty()) continue;
      taken.insert(matches[index] = queue.front());
      queue.pop_front();
    }
  }
  return matches;
}

double tolerance_for(const std::map<std::string, double>& table, const std::string& metric) {
  return table.at(table.contains(metric) ? metric : "");
}

std::string figure_text(double value) {
  return std::isfinite(value) ? format_rounded(value, 6) : "none";
}

std::string as_share(double before, double after) {
  return before == 0 ? "" : fmt::format("{:+.3g}%", 100 * (after - before) / std::abs(before));
}

// Of the mean, least and greatest, the first that fails, or else the first that moved.
void compare_figure(const std::string& name, const StoredRun& before, const StoredRun& after,
                    const Tolerances& tolerances, std::vector<Change>& changes) {
  const std::array<double, 3>& old = before.figures.at(name);
  if (!after.figures.contains(name))
    return changes.push_back({name, figure_text(old[0]), "missing", "", true});
  if (before.units.at(name) != after.units.at(name))
    return changes.push_back(
        {"the unit of " + name, before.units.at(name), after.units.at(name), "", true});
  const std::array<double, 3>& now = after.figures.at(name);
  std::vector<Change> moved;
  for (std::size_t end = 0; end < 3; ++end) {
    if (old[end] == now[end]) continue;
    const double allowed = tolerance_for(tolerances.absolute, name) +
                           tolerance_for(tolerances.relative, name) * std::abs(old[end]);
    moved.push_back(
        {name + std::array{"", " (least)", " (greatest)"}.at(end), figure_text(old[end]),
         figure_text(now[end]),
         std::isfinite(now[end] - old[end]) ? as_share(old[end], now[end]) : "no figure",
         !(std::abs(now[end] - old[end]) <= allowed)});
  }
  if (!moved.empty()) changes.push_back(*std::ranges::max_element(moved, {}, &Change::fails));
}

// A step has slowed only if it is beyond the tolerance by more than the mean of the two spreads.
void compare_times(const StoredRun& before, const StoredRun& after, double tolerance,
                   std::vector<Change>& changes) {
  for (const auto& [worlds, old] : before.times) {
    const StoredTime now = after.times.contains(worlds) ? after.times.at(worlds)
                                                        : StoredTime{kMissing, kMissing, true};
    const double noise = (old.spread + now.spread) / 2;
    const bool holds = now.ms_per_step <= old.ms_per_step * (1 + tolerance) + noise;
    if (holds && now.is_sound) continue;
    const std::string remark =
        std::isfinite(noise)
            ? fmt::format("{}, with a spread of {}", as_share(old.ms_per_step, now.ms_per_step),
                          format_rounded(noise, 2))
            : "no time";
    changes.push_back({"ms a step, " + count_of(worlds, "world"), figure_text(old.ms_per_step),
                       figure_text(now.ms_per_step), now.is_sound ? remark : "rows were dropped",
                       true});
  }
}

std::vector<Change> compare_runs(const StoredRun& before, const StoredRun& after,
                                 const Tolerances& tolerances) {
  std::vector<Change> changes;
  if (before.scene_key != after.scene_key && !before.scene_key.empty() && !after.scene_key.empty())
    changes.push_back({"the scene's content", before.scene_key, after.scene_key});
  for (const auto& [kind, table] :
       {std::pair{"setting ", &StoredRun::settings}, {"limit on ", &StoredRun::limits}}) {
    for (const auto& [name, value] : before.*table) {
      const std::string now = (after.*table).contains(name) ? (after.*table).at(name) : "absent";
      if (now != value) changes.push_back({kind + name, value, now});
    }
  }
  if (before.status != after.status || after.status == "error")
    changes.push_back({"status", before.status, after.status, "", after.status != "ok"});
  if (before.passed != after.passed)
    changes.push_back({"verdict", before.passed ? "pass" : "fail", after.passed ? "pass" : "fail",
                       "", before.passed});
  for (const auto& entry : before.figures)
    compare_figure(entry.first, before, after, tolerances, changes);
  return changes;
}

void check_tolerance_names(const StoredResults& results, const Tolerances& tolerances) {
  Names metrics;
  for (const StoredRun& run : results.runs) {
    for (const auto& entry : run.figures) {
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
  check_tolerance_names(old, tolerances);
  const bool same_machine = !old.machine.empty() && old.machine == now.machine;
  const std::vector<const StoredRun*> matches = match_runs(old, now);
  Comparison comparison;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const StoredRun& run = old.runs[index];
    if (matches[index] == nullptr) {
      comparison.runs.push_back({run.label, {{"the run", "present", "missing", "", true}}});
      continue;
    }
    comparison.runs.push_back({run.label, compare_runs(run, *matches[index], tolerances)});
    ++comparison.matched;
    comparison.figures += run.figures.size();
    if (!tolerances.time || !same_machine) continue;
    compare_times(run, *matches[index], *tolerances.time, comparison.runs.back().changes);
    comparison.times += run.times.size();
  }
  const std::set taken(matches.begin(), matches.end());
  for (const StoredRun& run : now.runs) {
    if (!taken.contains(&run)) comparison.new_runs.push_back(run.label);
  }
  if (old.is_partial || now.is_partial)
    comparison.faults.push_back({"the sweep", old.is_partial ? "partial" : "whole",
                                 now.is_partial ? "partial" : "whole",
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
