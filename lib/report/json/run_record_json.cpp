// A RunRecord to and from JSON. docs/results.md lists the keys.
#include <cmath>

#include "lib/io/files/stored_json.h"
#include "lib/report/json/json_tree.h"

namespace steel_sweep {
namespace {

// An ordered object finds a key by looking through them all, and a run may have thousands of
// metrics.
using Members = std::map<std::string, JsonTree>;

double number_or_missing(const JsonTree& json) {
  return json.is_null() ? kMissing : json.get<double>();
}

double number_in(const JsonTree& json, const char* key) {
  return number_or_missing(json.value(key, JsonTree()));
}

Value value_from(const JsonTree& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return whole_number(json);
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.empty() || json.at(0).is_number()) return json.get<std::vector<double>>();
  return json.get<Names>();
}

std::vector<FigureRecord> figures_in(const JsonTree& json) {
  const Members units = json.value("units", JsonTree::object()).get<Members>();
  const Members kinds = json.value("kinds", JsonTree::object()).get<Members>();
  const Members least = json.at("metrics_min").get<Members>();
  const Members greatest = json.at("metrics_max").get<Members>();
  std::vector<FigureRecord> figures;
  for (const auto& [name, mean] : json.at("metrics").get_ref<const JsonTree::object_t&>()) {
    const auto own = [&key = name](const Members& members, const JsonTree& absent) {
      return members.contains(key) ? members.at(key) : absent;
    };
    figures.push_back({name, own(units, "").get<std::string>(), number_or_missing(mean),
                       number_or_missing(own(least, nullptr)),
                       number_or_missing(own(greatest, nullptr)),
                       own(kinds, "").get<std::string>()});
  }
  return figures;
}

WorldsRecord worlds_in_json(const JsonTree& json) {
  WorldsRecord worlds = {whole_number(json.at("passed")), whole_number(json.at("failed"))};
  for (const JsonTree& entry : json.at("listed")) {
    WorldRecord& world = worlds.listed.emplace_back(
        WorldRecord{whole_number(entry.at("world")), entry.at("reason"), {}});
    for (const auto& [name, value] : entry.at("draws").get_ref<const JsonTree::object_t&>())
      world.draws.push_back({name, value.get<double>()});
  }
  return worlds;
}

// Released results have no `step_ratio`. For a lone drive it is ω_n·Δt over 2(√(1 + ζ²) - ζ).
Stiffness stiffness_in(const JsonTree& json) {
  const double omega_n_dt = number_in(json, "omega_n_dt");
  const double zeta = number_in(json, "zeta");
  return {omega_n_dt, zeta,
          json.contains("step_ratio") ? number_in(json, "step_ratio")
                                      : omega_n_dt / (2 * (std::sqrt(1 + zeta * zeta) - zeta))};
}

}  // namespace

JsonTree to_json(const EngineRecord& engine) {
  JsonTree json = {{"device", engine.device}};
  for (const auto& [package, version] : engine.versions) json["versions"][package] = version;
  if (!engine.loader.empty()) json["loader"] = engine.loader;
  return json;
}

JsonTree to_json(const WorldsRecord& worlds) {
  JsonTree json = {
      {"passed", worlds.passed}, {"failed", worlds.failed}, {"listed", JsonTree::array()}};
  for (const auto& [world, reason, draws] : worlds.listed) {
    JsonTree values = JsonTree::object();
    for (const auto& [name, value] : draws) values[name] = value;
    json["listed"].push_back({{"world", world}, {"reason", reason}, {"draws", std::move(values)}});
  }
  return json;
}

JsonTree to_json(const std::vector<Limit>& limits) {
  JsonTree json = JsonTree::object();
  for (const Limit& limit : limits) {
    JsonTree& bounds = add_member(json, limit.metric, JsonTree::object());
    if (limit.min) bounds["min"] = *limit.min;
    if (limit.max) bounds["max"] = *limit.max;
  }
  return json;
}

JsonTree to_json(const RunRecord& run) {
  JsonTree settings = JsonTree::object();
  for (const auto& [name, value] : run.settings) add_member(settings, name, to_json(value));
  JsonTree json = {{"id", run.id},
                   {"label", run.label},
                   {"scene", run.scene},
                   {"scene_key", run.scene_key},
                   {"settings", std::move(settings)},
                   {"limits", to_json(run.limits)}};
  if (run.status.empty()) return json;

  json["status"] = run.status;
  if (!run.message.empty()) json["message"] = run.message;
  json["passed"] = run.passed;
  json["broken_limits"] = run.broken_limits;
  const auto by_metric = [&](auto member) {
    JsonTree values = JsonTree::object();
    for (const FigureRecord& figure : run.figures) add_member(values, figure.name, figure.*member);
    return values;
  };
  json["metrics"] = by_metric(&FigureRecord::mean);
  json["metrics_min"] = by_metric(&FigureRecord::min);
  json["metrics_max"] = by_metric(&FigureRecord::max);
  json["units"] = by_metric(&FigureRecord::unit);
  json["kinds"] = by_metric(&FigureRecord::kind);
  for (const auto& [code, message] : run.allowed)
    json["allowed"].push_back({{"code", code}, {"message", message}});
  if (run.stiffness) {
    json.update({{"omega_n_dt", run.stiffness->omega_n_dt},
                 {"zeta", run.stiffness->zeta},
                 {"step_ratio", run.stiffness->step_ratio}});
  }
  if (run.modelled_cost) json["modelled_cost"] = *run.modelled_cost;
  if (run.engine) json["engine"] = to_json(*run.engine);
  if (run.worlds) json["worlds"] = to_json(*run.worlds);
  if (!run.warnings.empty()) json["warnings"] = run.warnings;
  for (std::size_t mark = 0; run.watermarks && mark < kWatermarkCount; ++mark)
    json["watermarks"][kWatermarkNames[mark]] = whole_if_it_is((*run.watermarks)[mark]);
  return json;
}

RunRecord record_in(const JsonTree& json) {
  RunRecord run = {json.at("id"),
                   json.at("label"),
                   json.value("scene", ""),
                   json.value("scene_key", ""),
                   {},
                   {}};
  for (const auto& [name, value] : json.at("settings").get_ref<const JsonTree::object_t&>())
    run.settings.emplace_back(name, value_from(value));
  const JsonTree limits = json.value("limits", JsonTree::object());
  for (const auto& [metric, bounds] : limits.get_ref<const JsonTree::object_t&>()) {
    const auto given = bounds.get<std::map<std::string, double>>();
    const auto bound = [&](const char* key) {
      return given.contains(key) ? std::optional(given.at(key)) : std::nullopt;
    };
    run.limits.push_back({metric, bound("min"), bound("max")});
  }
  run.status = json.at("status");
  run.message = json.value("message", "");
  run.passed = json.at("passed");
  run.broken_limits = json.value("broken_limits", Names());
  run.figures = figures_in(json);
  for (const JsonTree& error : json.value("allowed", JsonTree::array()))
    run.allowed.push_back({error.at("code"), error.at("message")});
  if (json.contains("zeta")) run.stiffness = stiffness_in(json);
  if (json.contains("modelled_cost")) run.modelled_cost = number_in(json, "modelled_cost");
  if (json.contains("engine")) {
    EngineRecord& engine = run.engine.emplace(
        EngineRecord{json["engine"].at("device"), {}, json["engine"].value("loader", "")});
    const JsonTree versions = json["engine"].value("versions", JsonTree::object());
    for (const auto& entry : versions.items())
      engine.versions.emplace_back(entry.key(), entry.value());
  }
  run.warnings = json.value("warnings", Names());
  if (json.contains("worlds")) run.worlds = worlds_in_json(json["worlds"]);
  if (json.contains("watermarks")) {
    std::ranges::transform(kWatermarkNames, run.watermarks.emplace().begin(),
                           [&](const char* name) { return number_in(json["watermarks"], name); });
  }
  return run;
}

StoredResults load_results(const std::filesystem::path& path) {
  return read_results_file(path, [](const Stored& json, const SourceLocation& /*place*/) {
    StoredResults results;
    for (const Stored& run : json.at("runs")) results.runs.push_back(record_in(run));
    for (const Stored& row : json.value("cost", Stored::array())) {
      results.times.push_back({row.at("label"), whole_number(row.at("worlds")),
                               number_in(row, "ms_per_step"), number_in(row, "spread"),
                               row.at("rows_ok")});
    }
    Names parts;
    for (const Stored& part : json.value("machine", Stored::object()))
      parts.push_back(to_text(value_from(part)));
    results.machine = join(parts, ", ");
    results.is_complete = json.value("complete", true);
    for (const auto& [metric, own] : json.value("tolerances", Stored::object()).get<Members>()) {
      const auto part = [&entry = own](const char* key) {
        return entry.contains(key) ? std::optional(entry.at(key).template get<double>())
                                   : std::nullopt;
      };
      results.tolerances[metric] = {part("abs"), part("rel")};
    }
    return results;
  });
}

}  // namespace steel_sweep
