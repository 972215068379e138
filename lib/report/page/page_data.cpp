#include "lib/report/page/page_data.h"

#include <algorithm>
#include <numeric>

namespace steel_sweep {
namespace {

// Rounds to six significant digits, which is more than the page shows.
JsonTree shortened(double value) {
  return std::isfinite(value) ? JsonTree::parse(format_rounded(value, 6)) : JsonTree();
}

// Moves the meshes that shapes hold themselves to the replay's `meshes`, once each.
void share_meshes(JsonTree& replay) {
  if (!replay.contains("meshes")) replay["meshes"] = JsonTree::array();
  std::map<std::string, std::size_t> places;
  for (JsonTree& variant : replay.at("variants")) {
    for (JsonTree& shape : variant.at("shapes")) {
      if (!shape.contains("v") || !shape.contains("i")) continue;
      JsonTree mesh = {{"v", std::move(shape["v"])}, {"i", std::move(shape["i"])}};
      const auto [place, is_new] = places.emplace(dump(mesh, -1), replay["meshes"].size());
      if (is_new) replay["meshes"].push_back(std::move(mesh));
      shape.erase("v");
      shape.erase("i");
      shape["m"] = place->second;
    }
  }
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

// The first runs of a large sweep keep their draws, and the rest only their counts.
JsonTree RunDigest::worlds_within_budget(WorldsRecord worlds) {
  constexpr std::size_t kMaxDraws = 50'000;
  std::erase_if(worlds.listed, [&](const WorldRecord& world) {
    return (draws_shown_ += world.draws.size() + 1) > kMaxDraws;
  });
  return to_json(worlds);
}

void RunDigest::add(const RunRecord& run) {
  add_setting("scene", run.scene);
  for (const auto& [name, value] : run.settings) add_setting(name, to_json(value));
  limits_.add(to_json(run.limits));

  JsonTree figures = JsonTree::array();
  for (const auto& [name, unit, mean, min, max, kind] : run.figures) {
    const auto [entry, is_new] = metric_places_.try_emplace({name, unit}, metrics_.size());
    if (is_new) metrics_.push_back({{"name", name}, {"unit", unit}});
    figures[entry->second] = JsonTree::array({shortened(mean), shortened(min), shortened(max)});
  }
  JsonTree& own = runs_.emplace_back(JsonTree{{"id", run.id},
                                              {"label", run.label},
                                              {"status", run.status},
                                              {"passed", run.passed},
                                              {"limits", limits_.levels.back()},
                                              {"figures", figures}});
  if (!run.reason().empty()) own["reason"] = run.reason();
  if (run.modelled_cost) own["modelled_cost"] = shortened(*run.modelled_cost);
  if (run.worlds) own["worlds"] = worlds_within_budget(*run.worlds);
  if (!run.stiffness) return;
  own.update({{"omega_n_dt", shortened(run.stiffness->omega_n_dt)},
              {"zeta", shortened(run.stiffness->zeta)},
              {"step_ratio", shortened(run.stiffness->step_ratio)}});
}

// A setting is an axis only if it has two or more values among the runs that have it at all.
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
      {"import_flags", summary.value("import_flags", Names())},
      {"allow", summary.value("allow", Names())},
      {"gate", summary.value("gate", "all")},
      {"passed", summary.value("passed", JsonTree(passed == std::ssize(runs_)))},
      {"complete", summary.value("complete", true)},
      {"shard", summary.value("shard", JsonTree())},
      {"runs_planned", summary.value("runs_planned", runs_.size())},
      {"runs_finished", summary.value("runs_finished", runs_.size())},
      {"runs_passed", summary.value("runs_passed", passed)},
      {"notes", summary.value("notes", Names())},
      {"insights", summary.value("insights", Names())},
      {"advice", summary.value("advice", JsonTree::array())},
      {"recommended", summary.value("recommended", JsonTree())},
      {"fragile", summary.value("fragile", JsonTree::array())},
      {"machine", machine.value("device", "") + ", " + machine.value("instruction_set", "")},
      {"cost", summary.value("cost", JsonTree::array())},
      {"metrics", metrics_},
      {"limits", limits_.values}};
  add_axes(results);
  results["runs"] = std::move(runs_);
  return results;
}

std::size_t trim_replay(JsonTree& replay, std::size_t most_bytes) {
  share_meshes(replay);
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
