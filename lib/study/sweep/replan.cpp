#include "lib/study/sweep/replan.h"

#include <algorithm>

#include "lib/io/yaml/write_yaml.h"
#include "lib/study/sweep/other_solver.h"

namespace steel_sweep {
namespace {

Node node_of_setting(const std::string& key, const Value& value) {
  const std::string text = to_text(value);
  // Only a list or a map needs parsing. An expression may hold commas, and must stay whole.
  if (text.starts_with('[') || text.starts_with('{')) {
    const Layer layer = read_command_line({key + "=" + text});
    return layer.set.empty() ? layer.grid[0] : layer.set[0];
  }
  Node node = text_node(text);
  set_key(node, key, {});
  return node;
}

}  // namespace

std::optional<Run> Replanner::changed(const Run& run, const Names& settings) const {
  Sweep sweep = {sweep_->top,           {sweep_->variants[run.variant]},
                 sweep_->gate,          {},
                 sweep_->inputs,        {},
                 sweep_->defaults,      sweep_->allowed,
                 sweep_->import_options};
  Layer& variant = sweep.variants[0];
  for (Layer* layer : {&sweep.top, &variant}) layer->set = layer->grid = layer->exclude = {};
  variant.options_for = run.solver->name;
  for (const std::string& key : run.assigned) {
    if (const Value* value = run.settings.find(key))
      variant.set.push_back(
          node_of_setting(key, contains(run.automatic, key) ? Value(kAutomatic) : *value));
  }
  std::vector<Run> runs = plan_trials(sweep, read_command_line(settings), {}, *written_, *catalog_);
  if (runs.empty()) return std::nullopt;
  runs[0].label = run.label;
  runs[0].variant = run.variant;
  // What a limit refers to is the same for the changed run.
  for (Limit& limit : runs[0].limits) {
    const auto own = std::ranges::find(run.limits, limit.metric, &Limit::metric);
    if (limit.closeness && own != run.limits.end()) limit = *own;
  }
  return std::move(runs[0]);
}

}  // namespace steel_sweep
