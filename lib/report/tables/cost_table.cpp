// The cost table, laid out as in Steel's tutorials.
#include <fmt/core.h>

#include <algorithm>

#include "lib/report/tables/tables.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// Three significant digits, with their trailing zeros.
std::string three_digits(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

bool is_sound(const CostRow& row, const Results& results) {
  return row.rows_ok && results.runs[row.run].diagnosis.status == Status::kOk;
}

Cell time_cell(double milliseconds, double first_row, bool is_first_row, bool sound) {
  if (std::isnan(milliseconds)) return {"blew up", Tone::kBad};
  const bool has_ratio = !is_first_row && !std::isnan(first_row);
  const std::string ratio = has_ratio ? fmt::format("{:.2f}×", milliseconds / first_row) : "     ";
  return {fmt::format("{}{} ms {}", sound ? "" : "! ", three_digits(milliseconds), ratio),
          sound ? Tone::kPlain : Tone::kBad};
}

// Shows the verdict and one metric: the first that has a limit, or else the first of all.
Cell result_cell(const Run& run, const RunResult& result) {
  Cell cell = verdict_cell(result);
  if (run.metrics().empty()) return cell;
  const std::string& name = run.limits.empty() ? run.metrics()[0].name : run.limits[0].metric;
  const MetricStats* figure = find_figure(run, result, name);
  if (figure != nullptr && !std::isnan(figure->mean)) {
    cell.text += fmt::format(", {} {}", name, format_rounded(figure->mean, 3));
  }
  return cell;
}

void add_method(Table& table, const Plan& plan, const Results& results) {
  std::vector<double> spreads;
  for (const CostRow& row : results.cost) {
    if (!std::isnan(row.spread)) spreads.push_back(100 * row.spread / row.ms_per_step);
  }
  std::ranges::sort(spreads);
  std::string method = fmt::format(
      "A step is one collision pass and one solve of all the worlds. Median of {}, interleaved; "
      "ratios are to the "
      "first row.",
      count_of(plan.cost ? plan.cost->rounds : 0, "round"));
  if (!spreads.empty()) {
    method += fmt::format(" Spread between rounds: {:.0f}% typically, {:.0f}% at most.",
                          spreads[spreads.size() / 2], spreads.back());
  }
  table.footnotes.push_back({method, Tone::kFaint});
  if (!std::ranges::all_of(results.cost,
                           [&](const CostRow& row) { return is_sound(row, results); })) {
    table.footnotes.push_back(
        {"A time marked ! is no guide, because the run diverged or dropped rows.", Tone::kBad});
  }
  Names lines;
  for (const CostRow& row : results.cost) {
    if (!row.failure.empty())
      lines.push_back(fmt::format("No time for {}: {}", plan.runs[row.run].label, row.failure));
  }
  if (std::ranges::any_of(plan.runs,
                          [](const Run& run) { return run.solver->family == Family::kNewton; }))
    lines.emplace_back("Newton's steps are replayed as graphs. On a CPU it uses one thread.");
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (std::find(lines.begin(), line, *line) == line)
      table.footnotes.push_back({*line, Tone::kFaint});
  }
  const Machine& machine = results.machine;
  table.footnotes.push_back(
      {fmt::format("{}, {}, {}.", machine.device, count_of(machine.threads, "thread"),
                   machine.instruction_set),
       Tone::kFaint});
}

}  // namespace

Table cost_table(const Plan& plan, const Results& results) {
  const std::size_t runs = plan.runs.size();
  Table table = {"Cost per step", {{"option"}}, {}, {}};
  for (const Run& run : plan.runs) table.rows.push_back({{run.label}});
  const CostRow* largest = results.cost.data();  // The first row at the largest world count.
  for (std::size_t first = 0; first < results.cost.size(); first += runs) {
    const CostRow* rows = &results.cost[first];
    if (rows->worlds > largest->worlds) largest = rows;
    table.columns.push_back({count_of(rows->worlds, "world"), true});
    for (std::size_t run = 0; run < runs; ++run) {
      table.rows[run].push_back(rows[run].failure.empty()
                                    ? time_cell(rows[run].ms_per_step, rows->ms_per_step, run == 0,
                                                is_sound(rows[run], results))
                                    : Cell{"no time", Tone::kBad});
    }
  }
  const auto per_second = [&](std::size_t run) {
    return largest[run].ms_per_step / plan.runs[run].clock.dt;
  };
  const bool steps_differ = std::ranges::any_of(
      plan.runs, [&](const Run& run) { return run.clock.dt != plan.runs[0].clock.dt; });
  if (steps_differ) table.columns.push_back({"per simulated s", true});
  table.columns.insert(table.columns.end(), {{"memory", true}, {"result"}});
  for (std::size_t run = 0; run < runs; ++run) {
    std::vector<Cell>& row = table.rows[run];
    if (steps_differ)
      row.push_back(
          time_cell(per_second(run), per_second(0), run == 0, is_sound(largest[run], results)));
    row.push_back(
        {largest[run].failure.empty() ? three_digits(largest[run].memory_mb) + " MB" : ""});
    row.push_back(result_cell(plan.runs[run], results.runs[run]));
  }
  table.footnotes.push_back(
      {fmt::format(
           "{} for {}.",
           steps_differ ? "Cost per simulated second and solver memory are" : "Solver memory is",
           count_of(largest->worlds, "world")),
       Tone::kFaint});
  add_method(table, plan, results);
  return table;
}

}  // namespace steel_sweep
