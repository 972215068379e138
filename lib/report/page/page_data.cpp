#include "lib/report/page/page_data.h"

#include <algorithm>
#include <numeric>

namespace steel_sweep {
namespace {

// How near the step is to the longest that an explicit drive would stand, for results that
// do not say: ω_n·Δt over 2(√(1 + ζ²) - ζ).
JsonTree step_ratio_of(const JsonTree& run) {
  if (run.contains("step_ratio")) return run["step_ratio"];
  if (!run.value("zeta", JsonTree()).is_number() ||
      !run.value("omega_n_dt", JsonTree()).is_number())
    return nullptr;
  const double zeta = run["zeta"];
  return run["omega_n_dt"].get<double>() / (2 * (std::sqrt(1 + zeta * zeta) - zeta));
}

// Six digits are more than the page shows.
JsonTree shortened(const JsonTree& value) {
  if (value.is_null() || !std::isfinite(value.get<double>())) return nullptr;
  return JsonTree::parse(format_rounded(value.get<double>(), 6));
}

}  // namespace

void RunDigest::Setting::add(const JsonTree& value) {
  if (!levels.empty() && values[levels.back()] == value) return levels.push_back(levels.back());
  const auto [place, is_new] = places.emplace(value, values.size());
  if (is_new) values.push_back(value);
  levels.push_back(place->second);
}

void RunDigest::add_setting(const std::string& name, const JsonTree& value) {
  const auto [entry, is_new] = settings_.try_emplace(name);
  if (is_new) names_.push_back(name);
  Setting& setting = entry->second;
  while (setting.levels.size() < runs_.size()) setting.add(nullptr);
  if (setting.levels.size() == runs_.size())
    setting.add(value.is_structured() ? JsonTree(dump(value, -1)) : value);
}

void RunDigest::add(const JsonTree& run) {
  add_setting("scene", run.value("scene", ""));
  for (const auto& entry : run.at("settings").items()) add_setting(entry.key(), entry.value());
  JsonTree limits = run.value("limits", JsonTree::object());
  for (const JsonTree& limit : limits) {
    for (const JsonTree& bound : limit) static_cast<void>(bound.get<double>());
  }
  limits_.add(limits);
  JsonTree figures = JsonTree::array();
  // An ordered object finds a key by looking through them all, and a run may have thousands.
  const auto by_name = [&](const char* key) {
    return run.value(key, JsonTree::object()).get<std::map<std::string, JsonTree>>();
  };
  const auto units = by_name("units");
  const auto least = by_name("metrics_min");
  const auto greatest = by_name("metrics_max");
  for (const auto& entry : run.at("metrics").items()) {
    const std::string& name = entry.key();
    const std::string unit = units.contains(name) ? units.at(name).get<std::string>() : "";
    const auto [place, is_new] = metric_places_.try_emplace({name, unit}, metrics_.size());
    if (is_new) metrics_.push_back({{"name", name}, {"unit", unit}});
    const auto end = [&](const std::map<std::string, JsonTree>& ends) {
      return shortened(ends.contains(name) ? ends.at(name) : entry.value());
    };
    figures[place->second] = JsonTree::array({shortened(entry.value()), end(least), end(greatest)});
  }
  JsonTree& own = runs_.emplace_back(JsonTree{{"id", run.at("id").get<std::string>()},
                                              {"label", run.at("label").get<std::string>()},
                                              {"status", run.at("status").get<std::string>()},
                                              {"passed", run.at("passed").get<bool>()},
                                              {"limits", limits_.levels.back()},
                                              {"figures", figures}});
  const std::string reason = run.value("message", join(run.value("broken_limits", Names()), "; "));
  if (!reason.empty()) own["reason"] = reason;
  for (const char* key : {"modelled_cost", "omega_n_dt", "zeta"}) {
    if (run.contains(key)) own[key] = shortened(run[key]);
  }
  if (run.contains("zeta")) own["step_ratio"] = shortened(step_ratio_of(run));
}

// A setting that merely comes and goes with the solver or the scene is no axis.
void RunDigest::add_axes(JsonTree& results) {
  results["axes"] = JsonTree::array();
  for (JsonTree& run : runs_) run["levels"] = JsonTree::array();
  for (const std::string& name : names_) {
    Setting& setting = settings_.at(name);
    while (setting.levels.size() < runs_.size()) setting.add(nullptr);
    if (setting.values.size() - setting.places.count(nullptr) < 2) continue;
    std::vector<std::size_t> ranks(setting.values.size());
    JsonTree values = JsonTree::array();
    for (const auto& [value, place] : setting.places) {
      ranks[place] = values.size();
      values.push_back(value);
    }
    results["axes"].push_back({{"name", name}, {"values", values}});
    for (std::size_t run = 0; run < runs_.size(); ++run)
      runs_[run]["levels"].push_back(ranks[setting.levels[run]]);
  }
}

JsonTree RunDigest::finish(const JsonTree& summary) {
  const auto passed = std::count_if(runs_.begin(), runs_.end(),
                                    [](const JsonTree& run) { return run["passed"] == true; });
  const JsonTree machine = summary.value("machine", JsonTree::object());
  JsonTree results = {
      {"version", summary.value("version", "")},
      {"path",
       summary.contains("inputs") ? summary["inputs"].at(0).at("path").get<std::string>() : ""},
      {"overrides", summary.value("overrides", Names())},
      {"gate", summary.value("gate", "all")},
      {"passed", summary.value("passed", JsonTree(passed == std::ssize(runs_)))},
      {"complete", summary.value("complete", true)},
      {"shard", summary.value("shard", JsonTree())},
      {"runs_planned", summary.value("runs_planned", runs_.size())},
      {"runs_finished", summary.value("runs_finished", runs_.size())},
      {"runs_passed", summary.value("runs_passed", passed)},
      {"notes", summary.value("notes", Names())},
      {"insights", summary.value("insights", Names())},
      {"machine", machine.value("device", "") + ", " + machine.value("instruction_set", "")},
      {"cost", summary.value("cost", JsonTree::array())},
      {"metrics", metrics_},
      {"limits", limits_.values}};
  add_axes(results);
  results["runs"] = std::move(runs_);
  return results;
}

std::size_t trim_replay(JsonTree& replay, std::size_t most_bytes) {
  JsonTree& variants = replay.at("variants");
  const auto size_of = [](const JsonTree& json) { return dump(json, -1).size(); };
  if (size_of(variants) <= most_bytes) return 0;
  JsonTree kept = JsonTree::array();
  std::size_t bytes = 0;
  for (JsonTree& variant : variants) {
    variant.erase("contacts");
    const std::size_t size = size_of(variant);
    if (bytes + size > most_bytes) continue;
    bytes += size;
    kept.push_back(std::move(variant));
  }
  const std::size_t dropped = variants.size() - kept.size();
  variants = std::move(kept);
  return dropped;
}

}  // namespace steel_sweep
