#include "lib/report/json.h"

#include <nlohmann/json.hpp>

#include "lib/base/digest.h"
#include "lib/base/version.h"
#include "lib/run/insights.h"

namespace steel_sweep {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

std::string dump(const Json& json, int indent) {
  // A path need not be UTF-8.
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

double rounded(double value, double scale) {
  return std::abs(value) < 1e9 ? std::round(value * scale) / scale + 0.0 : value;
}

// Without a fraction, if it has none.
Json count(double value) {
  const double whole = std::round(value);
  return std::abs(value - whole) < 1e-9 * std::max(whole, 1.0) ? Json(std::llround(value))
                                                               : Json(value);
}

Json to_json(const Value& value) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return Json();
        } else {
          return Json(held);
        }
      },
      value);
}

std::string scene_key(const Run& run) { return run.subject->fingerprint.substr(0, 12); }

// Scalars stay text, since they may be expressions.
Json document_json(const Node& node) {
  if (node.is_scalar()) return node.text;
  if (!node.is_list() && !node.is_map()) return nullptr;
  Json json = node.is_list() ? Json::array() : Json::object();
  for (const Node& item : node.items)
    (node.is_list() ? json.emplace_back() : json[item.key]) = document_json(item);
  return json;
}

Json installation_json(const Solver& solver) {
  Json json = {{"device", solver.gpu.empty() ? "cpu" : solver.gpu}};
  for (const auto& [package, version] : solver.versions) json["versions"][package] = version;
  return json;
}

Json run_json(const Run& run) {
  Json settings = Json::object();
  for (const auto& [name, value] : run.settings.entries()) settings[name] = to_json(value);
  Json limits = Json::object();
  for (const Limit& limit : run.limits) {
    if (limit.min) limits[limit.metric]["min"] = *limit.min;
    if (limit.max) limits[limit.metric]["max"] = *limit.max;
  }
  return {{"id", run.id},
          {"label", run.label},
          {"scene", run.subject->scene_name},
          {"scene_key", scene_key(run)},
          {"settings", settings},
          {"limits", limits}};
}

Json result_json(const Run& run, const RunResult& result) {
  Json json = run_json(run);
  json["status"] = name_of(result.diagnosis.status);
  if (result.diagnosis.status != Status::kOk) json["message"] = result.diagnosis.message;
  json["passed"] = result.passed();
  json["broken_limits"] = result.broken_limits;
  for (const char* key : {"metrics", "metrics_min", "metrics_max", "units"})
    json[key] = Json::object();
  for (std::size_t index = 0; index < result.figures.size(); ++index) {
    const Metric& metric = run.metrics()[index];
    json["metrics"][metric.name] = result.figures[index].mean;
    json["metrics_min"][metric.name] = result.figures[index].min;
    json["metrics_max"][metric.name] = result.figures[index].max;
    json["units"][metric.name] = metric.unit;
  }
  if (run.stiffness)
    json.update({{"omega_n_dt", run.stiffness->omega_n_dt}, {"zeta", run.stiffness->zeta}});
  if (!is_native(run)) json["engine"] = installation_json(*run.solver);
  if (!result.warnings.empty()) json["warnings"] = result.warnings;
  const Value* wants_watermarks = run.settings.find("row_watermark");
  if (wants_watermarks != nullptr && *wants_watermarks == Value(true)) {
    for (std::size_t mark = 0; mark < kWatermarkCount; ++mark) {
      json["watermarks"][kWatermarkNames[mark]] = count(result.watermarks[mark]);
    }
  }
  return json;
}

// The keys are those of a timing row in Steel's replays.
Json cost_json(const Plan& plan, const Results& results) {
  Json rows = Json::array();
  for (const CostRow& row : results.cost) {
    const Run& run = plan.runs[row.run];
    rows.push_back({{"id", run.id},
                    {"group", plan.name},
                    {"label", run.label},
                    {"worlds", row.worlds},
                    {"substeps", count(run.clock.steps_per_frame())},
                    {"ms_per_step", row.ms_per_step},
                    {"ms_per_frame", row.ms_per_step * run.clock.steps_per_frame()},
                    {"ms_per_simulated_second", row.ms_per_step / run.clock.dt},
                    {"spread", row.spread},
                    {"steps_per_round", row.steps_per_round},
                    {"solver_mem_mb", row.memory_mb},
                    {"rows_ok", row.rows_ok},
                    {"status", name_of(results.runs[row.run].diagnosis.status)}});
    if (!row.failure.empty()) rows.back()["message"] = row.failure;
  }
  return rows;
}

Json heading_json(const Plan& plan) {
  Json inputs = Json::array();
  for (const InputFile& input : plan.inputs)
    inputs.push_back({{"path", input.path}, {"sha256", input.sha256}});
  return {{"format", kFormat},   {"program", kProgramName},
          {"version", kVersion}, {"sweep", plan.name},
          {"inputs", inputs},    {"overrides", plan.overrides},
          {"notes", plan.notes}, {"gate", gate_names()[static_cast<std::size_t>(plan.gate)]}};
}

Json shape_json(const ModelShape& shape) {
  const auto list = [](std::initializer_list<double> numbers, double scale) {
    Json json = Json::array();
    for (const double number : numbers) json.push_back(rounded(number, scale));
    return json;
  };
  const auto& [p, q] = shape.pose;
  return {{"b", shape.body},
          {"t", static_cast<int>(shape.kind)},
          {"s", list({shape.size.x, shape.size.y, shape.size.z}, 1e5)},
          {"x", list({p.x, p.y, p.z, q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w}, 1e6)}};
}

Json particles_json(const Cloth& cloth, const Recording& recording) {
  std::vector<int> triangles;
  const int row = cloth.cells[0] + 1;
  for (int y = 0; y < cloth.cells[1]; ++y) {
    for (int corner = y * row; corner < (y + 1) * row - 1; ++corner) {
      triangles.insert(triangles.end(), {corner, corner + 1, corner + row, corner + 1,
                                         corner + row + 1, corner + row});
    }
  }
  return {{"count", cloth.particle_count()},
          {"frames", base64_floats(recording.particles)},
          {"radius", cloth.radius},
          {"tris", triangles}};
}

// Of a package that made one of the recordings, or else null.
Json recorded_version(const Plan& plan, const Results& results, const std::string& package) {
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    for (const auto& [name, version] : plan.runs[run].solver->versions) {
      if (name == package && results.runs[run].recording) return version;
    }
  }
  return nullptr;
}

Json variant_json(const Run& run, const RunResult& result, const Recording& recording) {
  const std::optional<Cloth>& cloth = run.model().scene.cloth;
  Json shapes = Json::array();
  for (const ModelShape& shape : run.model().shapes) shapes.push_back(shape_json(shape));
  Json frames = Json::array();
  for (const std::vector<double>& samples : recording.samples) {
    Json& frame = frames.emplace_back(Json::object());
    for (std::size_t index = 0; index < samples.size(); ++index) {
      frame[run.metrics()[index].name] = rounded(samples[index], 1e5);
    }
  }
  return {{"label", run.label},
          {"fps", count(run.clock.fps)},
          {"ghost", false},
          {"slot", nullptr},
          {"scene", run.subject->scene_name},
          {"bodies", run.model().bodies.size()},
          {"frames", recording.samples.size()},
          {"poses", base64_floats(recording.poses)},
          {"shapes", shapes},
          {"metric", frames},
          {"awake", recording.awake.empty() ? Json() : Json(recording.awake)},
          {"particles", cloth ? particles_json(*cloth, recording) : Json()},
          {"wall_s", rounded(result.wall_seconds, 1e3)},
          {"overflow", has_overflowed(result.watermarks)},
          {"id", run.id},
          {"solver", run.solver->name},
          {"status", name_of(result.diagnosis.status)}};
}

Json option_json(const Option& option) {
  Json json = {{"name", option.name},
               {"default", to_json(option.fallback)},
               {"unit", option.unit},
               {"range", describe_values(option)},
               {"help", option.help}};
  return json;
}

}  // namespace

std::string results_json(const Plan& plan, const Results& results) {
  Json json = heading_json(plan);
  json["passed"] = results.gate_holds;
  json["machine"] = {{"device", results.machine.device},
                     {"threads", results.machine.threads},
                     {"instruction_set", results.machine.instruction_set}};
  json["wall_s"] = rounded(results.wall_seconds, 1e3);
  Json runs = Json::array();
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    runs.push_back(result_json(plan.runs[run], results.runs[run]));
  json["runs"] = std::move(runs);
  json["cost"] = cost_json(plan, results);
  json["insights"] = find_insights(plan, results);

  for (const Run& run : plan.runs) {
    Json& scene = json["scenes"][scene_key(run)];
    if (scene.is_null()) scene = document_json(*run.subject->document);
  }
  return dump(json, 1) + "\n";
}

std::string benchmark_json(const Plan& plan, const Results& results) {
  Json entries = Json::array();
  const auto add = [&](const Run& run, const std::string& what, const std::string& unit,
                       double value) {
    if (std::isfinite(value))
      entries.push_back({{"name", plan.name + " / " + run.label + " / " + what},
                         {"unit", unit},
                         {"value", value}});
    return std::isfinite(value);
  };
  for (std::size_t index = 0; index < plan.runs.size(); ++index) {
    const Run& run = plan.runs[index];
    for (std::size_t place = 0; place < run.metrics().size(); ++place) {
      const Metric& metric = run.metrics()[place];
      const auto limit = std::ranges::find(run.limits, metric.name, &Limit::metric);
      if (limit != run.limits.end() && !limit->min)
        add(run, metric.name, metric.unit, results.runs[index].figures[place].max);
    }
  }
  for (const CostRow& row : results.cost) {
    if (add(plan.runs[row.run], count_of(row.worlds, "world"), "ms/step", row.ms_per_step))
      entries.back()["range"] = "± " + format_rounded(row.spread / 2, 3);
  }
  return dump(entries, 1) + "\n";
}

std::string settings_json(const Settings& settings, const Names& names) {
  Json json = Json::object();
  for (const std::string& name : names) json[name] = to_json(settings.at(name));
  return dump(json, -1);
}

std::string replay_json(const Plan& plan, const Results& results) {
  Names devices;
  for (const Run& run : plan.runs) {
    const std::string& used = run.solver->gpu.empty() ? results.machine.device : run.solver->gpu;
    if (!contains(devices, used)) devices.push_back(used);
  }
  const std::string device = join(devices, "; ");

  Json json = {{"script", std::filesystem::path(plan.inputs[0].path).filename().string()},
               {"script_sha256", plan.inputs[0].sha256},
               {"program", kProgramName},
               {"version", kVersion},
               {"format", kFormat},
               {"newton_commit", nullptr},
               {"newton_version", recorded_version(plan, results, "newton")},
               {"warp_version", recorded_version(plan, results, "warp")},
               {"gpu", device},
               {"fps", count(plan.runs[0].clock.fps)}};
  if (!results.cost.empty()) json["timing"] = {{"gpu", device}, {"rows", cost_json(plan, results)}};
  Json variants = Json::array();
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const RunResult& result = results.runs[run];
    if (result.recording)
      variants.push_back(variant_json(plan.runs[run], result, *result.recording));
  }
  json["variants"] = std::move(variants);
  return dump(json, -1);
}

std::string engines_json(const Engines& engines) {
  Json json = {{"format", kFormat}, {"python", engines.interpreter()}};
  for (const Solver& solver : solvers()) json["solvers"][solver.name] = {{"available", true}};
  for (const Solver& outline : external_solvers()) {
    const auto& [solver, obstacle] = engines.inspect(outline);
    Json& entry = json["solvers"][outline.name] = {{"available", solver != nullptr}};
    entry.update(solver ? installation_json(*solver) : Json{{"message", obstacle}});
  }
  return dump(json, 1) + "\n";
}

std::string plan_json(const Plan& plan) {
  Json json = heading_json(plan);
  Json runs = Json::array();
  for (const Run& run : plan.runs) runs.push_back(run_json(run));
  json["runs"] = std::move(runs);
  return dump(json, 1) + "\n";
}

std::string options_json(const Solver* solver) {
  Json json = {{"format", kFormat}};
  if (solver != nullptr) {
    json["solver"] = solver->name;
  } else {
    json["solvers"] = solver_names();
  }
  for (const Option& option : solver != nullptr ? solver->options : run_options()) {
    json["options"].push_back(option_json(option));
  }
  return dump(json, 1) + "\n";
}

}  // namespace steel_sweep
