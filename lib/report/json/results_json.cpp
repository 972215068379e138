// results.json, and the files that are drawn from the same figures.
#include "lib/base/version.h"
#include "lib/io/files/stored_json.h"
#include "lib/report/json/json.h"
#include "lib/report/json/json_tree.h"
#include "lib/study/run/insights.h"

namespace steel_sweep {
namespace {

// Scalars stay text, since they may be expressions.
JsonTree document_json(const Node& node) {
  if (node.is_scalar()) return node.text;
  if (!node.is_list() && !node.is_map()) return nullptr;
  JsonTree json = node.is_list() ? JsonTree::array() : JsonTree::object();
  for (const Node& item : node.items)
    (node.is_list() ? json.emplace_back() : add_member(json, item.key, {})) = document_json(item);
  return json;
}

// An object's members, each on a line of its own.
std::string members_of(const JsonTree& json) {
  const std::string text = dump(json, 1);
  return text.substr(2, text.size() - 4);
}

JsonTree advice_json(const std::vector<Advice>& list) {
  JsonTree json = JsonTree::array();
  for (const auto& [label, text] : list) json.push_back({{"label", label}, {"text", text}});
  return json;
}

std::string list_item(const JsonTree& json, bool is_first) {
  return (is_first ? "\n  " : ",\n  ") + dump(json, -1);
}

}  // namespace

JsonTree summary_tree(const Plan& plan, const Results& results) {
  const Coverage coverage = coverage_of(results);
  JsonTree json = {{"notes", plan.notes},
                   {"passed", results.is_undecided ? JsonTree() : JsonTree(results.gate_holds)},
                   {"complete", coverage.is_complete()},
                   {"runs_planned", coverage.planned},
                   {"runs_finished", coverage.finished},
                   {"runs_passed", coverage.passed}};
  if (coverage.shard.count > 1)
    json["shard"] = {{"index", coverage.shard.index}, {"count", coverage.shard.count}};
  json["machine"] = {{"device", results.machine.device},
                     {"threads", results.machine.threads},
                     {"instruction_set", results.machine.instruction_set}};
  json["wall_s"] = rounded(results.wall_seconds, 1e3);
  json["cost"] = cost_json(plan, results);
  json["insights"] = find_insights(plan, results);
  const Recommendation& best = results.recommendation;
  json["advice"] = advice_json(results.advice);
  json["recommended"] = best.label.empty() ? JsonTree() : JsonTree(best.label);
  json["fragile"] = advice_json(best.fragile);
  return json;
}

JsonTree cost_json(const Plan& plan, const Results& results) {
  JsonTree rows = JsonTree::array();
  for (const CostRow& row : results.cost) {
    const Run& run = plan.runs[row.run];
    rows.push_back({{"id", run.id},
                    {"group", plan.name},
                    {"label", run.label},
                    {"worlds", row.worlds},
                    {"substeps", whole_if_it_is(run.clock.frames.steps_per_tick)},
                    {"ms_per_step", row.ms_per_step},
                    {"ms_per_frame", row.ms_per_step * run.clock.frames.steps_per_tick},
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

JsonTree heading_tree(const Plan& plan) {
  JsonTree inputs = JsonTree::array();
  for (const InputFile& input : plan.inputs)
    inputs.push_back({{"path", input.path}, {"sha256", input.sha256}});
  JsonTree tolerances = JsonTree::object();
  for (const auto& [metric, own] : plan.tolerances) {
    if (own.absolute) tolerances[metric]["abs"] = *own.absolute;
    if (own.relative) tolerances[metric]["rel"] = *own.relative;
  }
  return {{"format", kResultsFormat},
          {"program", kProgramName},
          {"version", kVersion},
          {"sweep", plan.name},
          {"inputs", inputs},
          {"overrides", plan.overrides},
          {"import_flags", flags_of(plan.import_options)},
          {"allow", plan.allowed},
          {"only", plan.only},
          {"tolerances", tolerances},
          {"gate", gate_names()[static_cast<std::size_t>(plan.gate)]}};
}

std::string results_json_head(const Plan& plan) {
  return "{\n" + members_of(heading_tree(plan)) + ",\n \"runs\": [";
}

std::string results_json_run(const Run& run, const RunResult& result, bool is_first) {
  return list_item(to_json(record_of(run, result)), is_first);
}

std::string results_json_tail(const Plan& plan, const Results& results, const Plan& outline) {
  JsonTree json = summary_tree(plan, results);
  for (const Run& run : outline.runs) {
    JsonTree& scene = json["scenes"][planned_record_of(run).scene_key];
    if (scene.is_null()) scene = document_json(*run.compiled->document);
  }
  return "\n ],\n" + members_of(json) + "\n}\n";
}

std::string results_json(const Plan& plan, const Results& results) {
  std::string text = results_json_head(plan);
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    text += results_json_run(plan.runs[run], results.runs[run], run == 0);
  return text + results_json_tail(plan, results, plan);
}

std::string plan_json_run(const Run& run, bool is_first) {
  return list_item(to_json(planned_record_of(run)), is_first);
}

std::string plan_json_tail(const Names& notes, const Forecast& forecast) {
  const JsonTree json = {{"notes", notes},
                         {"estimate",
                          {{"runs", forecast.runs},
                           {"world_steps", forecast.world_steps},
                           {"seconds", forecast.seconds},
                           {"memory_mb", forecast.memory_bytes / 1e6},
                           {"disk_mb", forecast.disk_bytes / 1e6}}}};
  return "\n ],\n" + members_of(json) + "\n}\n";
}

std::string benchmark_json(const Plan& plan, const Results& results) {
  JsonTree entries = JsonTree::array();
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
    for (const Limit& limit : run.limits) {
      if (limit.place && !limit.min)
        add(run, limit.metric, run.metrics()[*limit.place].unit,
            results.runs[index].figures[*limit.place].greatest);
    }
  }
  for (const CostRow& row : results.cost) {
    if (add(plan.runs[row.run], count_of(row.worlds, "world"), "ms/step", row.ms_per_step))
      entries.back()["range"] = "± " + format_rounded(row.spread / 2, 3);
  }
  return dump(entries, 1) + "\n";
}

}  // namespace steel_sweep
