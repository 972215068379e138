// The tables with a row for each run.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "lib/base/caps.h"
#include "lib/report/tables/tables.h"
#include "lib/study/run/insights.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// Scenes may use one metric name with different units. Each unit gets its own column.
struct MetricColumn {
  std::string name, unit;
  std::vector<const MetricStats*> figures;  // For each run; null if it lacks the metric.
};

// Returns a column for each metric that the runs of `outline` have.
std::vector<MetricColumn> metric_columns(const Plan& plan, const Results& results,
                                         const Plan& outline) {
  std::vector<MetricColumn> columns;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  for (const Run& run : outline.runs) {
    for (const Metric& metric : run.metrics()) {
      if (places.try_emplace({metric.name, metric.unit}, columns.size()).second)
        columns.push_back(
            {metric.name, metric.unit, std::vector<const MetricStats*>(plan.runs.size())});
    }
  }
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const Metrics& metrics = plan.runs[run].metrics();
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      const auto place = places.find({metrics[index].name, metrics[index].unit});
      if (place != places.end())
        columns[place->second].figures[run] = &results.runs[run].figures[index];
    }
  }
  return columns;
}

// Returns enough decimals to show three digits of the smallest mean. The cap is five if all means
// are below 1, and otherwise three.
int decimals_for(const std::vector<const MetricStats*>& figures) {
  int decimals = 0;
  std::vector<double> sizes;
  for (const MetricStats* figure : figures) {
    if (figure == nullptr || std::isnan(figure->mean)) continue;
    sizes.push_back(std::abs(figure->mean));
    if (figure->mean == std::round(figure->mean)) continue;
    decimals = std::max({decimals, 1, 2 - static_cast<int>(std::floor(std::log10(sizes.back())))});
  }
  const bool all_small = std::ranges::all_of(sizes, [](double size) { return size < 1; });
  return std::min(decimals, all_small ? 5 : 3);
}

// A huge value from a diverged run should not widen the column, and noise should print as zero.
std::string fixed(double value, int decimals) {
  if (std::abs(value) >= 1e4)
    return fmt::format(fmt::runtime(std::abs(value) < 1e7 ? "{:.0f}" : "{:.1e}"), value);
  return fmt::format("{:.{}f}", std::abs(value) < 0.5 * std::pow(10, -decimals) ? 0.0 : value,
                     decimals);
}

Cell figure_cell(const MetricStats* figure, int decimals) {
  if (figure == nullptr) return {};
  if (std::isnan(figure->mean)) return {"none", Tone::kFaint};
  if (figure->min == figure->max) return {fixed(figure->mean, decimals)};
  return {fmt::format("{} [{}, {}]", fixed(figure->mean, decimals), fixed(figure->min, decimals),
                      fixed(figure->max, decimals))};
}

void add_metric_column(Table& table, const MetricColumn& column) {
  const bool says_unit = column.unit.empty() || column.name.ends_with("_" + column.unit);
  table.columns.push_back(
      {says_unit ? column.name : fmt::format("{} ({})", column.name, column.unit), true});
  const std::vector<const MetricStats*>& figures = column.figures;
  const int decimals = decimals_for(figures);
  for (std::size_t run = 0; run < figures.size(); ++run)
    table.rows[run].push_back(figure_cell(figures[run], decimals));
}

void add_stiffness_columns(Table& table, const Plan& plan, const Plan& outline, bool for_programs) {
  if (std::ranges::none_of(outline.runs, [](const Run& run) { return run.stiffness.has_value(); }))
    return;
  table.columns.insert(table.columns.end(), {{for_programs ? "omega_n_dt" : "ω_n·Δt", true},
                                             {for_programs ? "zeta" : "ζ", true}});
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const Stiffness worst = plan.runs[run].stiffness.value_or(Stiffness{kMissing, kMissing});
    for (const double value : {worst.omega_n_dt, worst.zeta})
      table.rows[run].push_back(
          {std::isfinite(value) ? format_rounded(value, for_programs ? 6 : 3) : ""});
  }
  table.footnotes.push_back(
      {"ω_n·Δt is the greatest and ζ the least of any drive, spring or penalty contact; `check` "
       "has each.",
       Tone::kFaint});
}

std::string describe(const std::vector<Limit>& limits) {
  Names parts;
  for (const Limit& limit : limits) parts.push_back(describe_limit(limit));

  return join(parts, ", ");
}

void add_engines(Table& table, const Plan& plan) {
  Names lines;
  for (const Run& run : plan.runs) {
    if (is_built_in(run)) continue;
    const std::string line = "Ran with " + describe_installation(*run.solver) + ".";
    if (!contains(lines, line)) table.footnotes.push_back({lines.emplace_back(line), Tone::kFaint});
  }
}

std::string describe_gate(const Plan& plan, const Results& results, const Coverage& coverage) {
  if (coverage.is_interrupted)
    return fmt::format("The sweep of {} was interrupted; --resume goes on from here",
                       coverage.planned);
  if (coverage.shard.count > 1)
    return fmt::format("This is shard {}/{} of {}; `steel-sweep merge` judges the whole",
                       coverage.shard.index, coverage.shard.count,
                       count_of(static_cast<long long>(coverage.planned), "run"));
  if (plan.gate == Gate::kNone) return "There is no gate";
  if (!results.gate_holds && plan.gate == Gate::kAny && coverage.passed > 0)
    return "The gate (any) fails, since a reference run cannot open it";
  return fmt::format("The gate ({}) {}", gate_names()[static_cast<std::size_t>(plan.gate)],
                     results.gate_holds ? "holds" : "fails");
}

void add_coverage(Table& table, const Plan& plan, const Results& results) {
  const Coverage coverage = coverage_of(results);
  if (coverage.finished > plan.runs.size())
    table.footnotes.push_back(
        {"These are the runs with most margin and a spread of the rest; results.csv has them all.",
         Tone::kFaint});
  if (coverage.recalled > 0)
    table.footnotes.push_back(
        {count_of(static_cast<long long>(coverage.recalled), "run") + " came from the journal.",
         Tone::kFaint});
  table.footnotes.push_back(
      {fmt::format("{} of {} passed. {}.", coverage.passed,
                   count_of(static_cast<long long>(coverage.finished), "run"),
                   describe_gate(plan, results, coverage)),
       results.is_undecided ? Tone::kPlain : (results.gate_holds ? Tone::kGood : Tone::kBad)});
}

void add_advice(Table& table, const Plan& plan, const Results& results) {
  for (const auto& [label, text] : results.advice)
    table.footnotes.push_back({plan.runs.size() > 1 ? fmt::format("Why `{}` fails: {}", label, text)
                                                    : "Why it fails: " + text});
  const auto& [label, needs_cuda, fragile] = results.recommendation;
  if (!fragile.empty())
    table.footnotes.push_back({fmt::format(
        "`{}` passes, but is fragile: from other starts, {}.{}", fragile[0].label, fragile[0].text,
        fragile.size() > 1 ? fmt::format(" So {} {}.", fragile.size() > 2 ? "are" : "is",
                                         count_of(std::ssize(fragile) - 1, "other run"))
                           : "")});
  if (!label.empty())
    table.footnotes.push_back({fmt::format(
        "The cheapest that also holds from jittered starts, in any contact order: `{}`.{}", label,
        needs_cuda.empty() ? "" : fmt::format(" Newton has {} only on CUDA.", needs_cuda))});
}

void add_summary(Table& table, const Plan& plan, const Results& results) {
  if (std::ranges::any_of(plan.runs, [](const Run& run) { return run.worlds > 1; })) {
    table.footnotes.push_back(
        {"Figures are means over worlds, with [least, greatest] where worlds differ.",
         Tone::kFaint});
  }
  add_engines(table, plan);
  if (!plan.overrides.empty())
    table.footnotes.push_back(
        {"Set on the command line: " + join(plan.overrides, " "), Tone::kFaint});
  if (const Names flags = flags_of(plan.import_options); !flags.empty())
    table.footnotes.push_back(
        {"Where a scene does not say otherwise, models are imported with " + join(flags, " "),
         Tone::kFaint});
  if (!plan.allowed.empty())
    table.footnotes.push_back({"Allowed: " + join(plan.allowed, ", ") + "."});
  const std::string limits = plan.runs.empty() ? "" : describe(plan.runs[0].limits);
  if (!plan.runs.empty() && std::ranges::all_of(plan.runs, [&](const Run& run) {
        return describe(run.limits) == limits;
      })) {
    table.footnotes.push_back({limits.empty()
                                   ? "No limits are set, so a run fails only by its status."
                                   : "Limits: " + limits + ".",
                               Tone::kFaint});
  }
  for (const std::string& line : find_insights(plan, results)) table.footnotes.push_back({line});
  add_advice(table, plan, results);
  add_coverage(table, plan, results);
}

Cell exact_cell(const MetricStats* figure, double MetricStats::*member) {
  return {figure == nullptr || std::isnan(figure->*member) ? "" : format_exact(figure->*member)};
}

void add_setting_columns(Table& table, const Plan& plan, const Plan& outline) {
  Names names;
  std::unordered_set<std::string_view> seen;
  for (const Run& run : outline.runs) {
    for (const auto& entry : run.settings.entries()) {
      if (seen.insert(entry.first).second) names.push_back(entry.first);
    }
  }
  for (const std::string& name : names) {
    Column& column = table.columns.emplace_back(Column{name, true});
    for (std::size_t run = 0; run < plan.runs.size(); ++run) {
      const Value* value = plan.runs[run].settings.find(name);
      table.rows[run].push_back({value == nullptr ? "" : to_text(*value)});
      column.numeric = column.numeric && (value == nullptr || is_numeric(*value));
    }
  }
}

}  // namespace

std::string describe_distance(const Closeness& closeness) {
  return closeness.is_share ? format_rounded(100 * closeness.distance, 12) + "%"
                            : format_exact(closeness.distance);
}

std::string describe_limit(const Limit& limit) {
  if (const std::optional<Closeness>& near = limit.closeness) {
    const std::string bounds = limit.min && limit.max
                                   ? fmt::format(" ({} to {})", format_rounded(*limit.min, 4),
                                                 format_rounded(*limit.max, 4))
                                   : "";
    return fmt::format("{} within {} of {}{}", limit.metric, describe_distance(*near),
                       near->label.empty() ? "converged" : near->label, bounds);
  }
  const std::string low = limit.min ? format_rounded(*limit.min, 9) + " ≤ " : "";
  return low + limit.metric + (limit.max ? " ≤ " + format_rounded(*limit.max, 9) : "");
}

Cell verdict_cell(const RunResult& result) {
  if (result.passed()) return {"pass", Tone::kGood};
  return {result.diagnosis.status == Status::kOk
              ? "FAIL"
              : fmt::format("FAIL ({})", name_of(result.diagnosis.status)),
          Tone::kBad};
}

std::vector<Table> result_tables(const Plan& plan, const Results& results) {
  Table table = {plan.name, {{"run"}}, {}, {}};
  for (const Run& run : plan.runs) table.rows.push_back({{run.label}});
  for (const MetricColumn& column : metric_columns(plan, results, plan))
    add_metric_column(table, column);
  add_stiffness_columns(table, plan, plan, false);
  table.columns.push_back({"verdict"});
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    Cell verdict = verdict_cell(results.runs[run]);
    if (!results.runs[run].passed()) verdict.text += ": " + reason_for(results.runs[run]);
    if (const std::optional<WorldTally>& tally = results.runs[run].tally;
        tally && tally->failed > 0 && tally->passed > 0)
      verdict.text +=
          fmt::format(" ({} of {} worlds pass)", tally->passed, tally->passed + tally->failed);
    table.rows[run].push_back(verdict);
  }
  add_summary(table, plan, results);
  std::vector<Table> tables = {table};
  if (Table worlds = world_table(plan, results); !worlds.rows.empty())
    tables.push_back(std::move(worlds));
  if (!results.cost.empty()) tables.push_back(cost_table(plan, results));
  return tables;
}

Table flat_table(const Plan& plan, const Results& results, const Plan& outline) {
  Table table = {"", {{"id"}, {"label"}, {"scene"}, {"status"}, {"passed"}, {"reason"}}, {}, {}};
  const std::vector<MetricColumn> metrics = metric_columns(plan, results, outline);
  std::map<std::string_view, int> uses;
  for (const MetricColumn& metric : metrics) ++uses[metric.name];
  std::unordered_set<std::string> headings;
  for (const Column& column : table.columns) headings.insert(column.heading);
  for (const MetricColumn& metric : metrics) {
    std::string name = uses[metric.name] > 1 ? metric.name + "_" + metric.unit : metric.name;
    const auto has_setting = [&](const Run& run) { return run.settings.find(name) != nullptr; };
    if (std::ranges::any_of(outline.runs, has_setting) || headings.contains(name))
      name.insert(0, "metrics.");
    headings.insert({name, name + "_min", name + "_max"});
    table.columns.insert(table.columns.end(),
                         {{name, true}, {name + "_min", true}, {name + "_max", true}});
  }
  for (std::size_t index = 0; index < plan.runs.size(); ++index) {
    const Run& run = plan.runs[index];
    const RunResult& result = results.runs[index];
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{run.id},
                                                  {run.label},
                                                  {run.compiled->scene_name},
                                                  {name_of(result.diagnosis.status)},
                                                  {result.passed() ? "true" : "false"},
                                                  {reason_for(result)}});
    for (const MetricColumn& metric : metrics) {
      const MetricStats* figure = metric.figures[index];
      for (const auto member : {&MetricStats::mean, &MetricStats::min, &MetricStats::max})
        row.push_back(exact_cell(figure, member));
    }
  }
  add_setting_columns(table, plan, outline);
  for (const CostRow& cost : results.cost) {
    if (cost.run == 0) table.columns.push_back({fmt::format("ms_per_step_{}", cost.worlds), true});
    table.rows[cost.run].push_back(
        {std::isnan(cost.ms_per_step) ? "" : format_rounded(cost.ms_per_step, 6)});
  }
  add_stiffness_columns(table, plan, outline, true);
  return table;
}

Table plan_table(const Plan& plan, const Forecast& forecast) {
  Table table = {
      plan.name,
      {{"id"}, {"run"}, {"scene"}, {"bodies", true}, {"worlds", true}, {"steps", true}, {"limits"}},
      {},
      {}};
  for (const Run& run : plan.runs) {
    table.rows.push_back({{run.id, Tone::kFaint},
                          {run.label},
                          {run.compiled->scene_name},
                          {std::to_string(run.model().bodies.size())},
                          {std::to_string(run.worlds)},
                          {std::to_string(run.clock.steps)},
                          {describe(run.limits)}});
  }
  if (forecast.runs > plan.runs.size())
    table.footnotes.push_back({"These are the first; --format json lists them all.", Tone::kFaint});
  table.footnotes.push_back({fmt::format(
      "Expect roughly {}{}, {} of memory and {} of disk.", describe_duration(forecast.seconds),
      forecast.has_external_runs ? " besides the external engines' time" : "",
      describe_bytes(forecast.memory_bytes), describe_bytes(forecast.disk_bytes))});
  table.footnotes.push_back(
      {fmt::format("{}, {:.0f} world-steps in all{}. Nothing was run or written.",
                   count_of(static_cast<long long>(forecast.runs), "run"), forecast.world_steps,
                   plan.cost ? ", and a cost table" : "")});
  return table;
}

}  // namespace steel_sweep
