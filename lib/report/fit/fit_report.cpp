#include "lib/report/fit/fit_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/version.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/report/json/json_tree.h"
#include "lib/report/page/page.h"
#include "lib/report/written_sweep.h"
#include "lib/study/sweep/grid.h"

namespace steel_sweep {
namespace {

const Names& fit_files() {
  static const Names names = {"fitted.yaml", "fitted.xml", "fit.json", "fit.md", kPageName};
  return names;
}

struct SquareSum {
  double sum = 0, count = 0;

  // Rows before the first window have no prediction, and a later one is missing only in a blow-up.
  void add(const Channel& channel, const std::vector<double>& predicted) {
    bool has_begun = false;
    for (std::size_t row = 0; row < predicted.size(); ++row) {
      has_begun = has_begun || !std::isnan(predicted[row]);
      if (std::isnan(channel.values[row]) || !has_begun) continue;
      sum += std::pow(predicted[row] - channel.values[row], 2);
      ++count;
    }
  }
  double rms() const { return std::sqrt(sum / count); }
};

// Over the positions, or over the speeds if no position is measured.
double overall_rms(const FitTask& task, const std::vector<Predictions>& predictions,
                   bool of_held_out) {
  std::array<SquareSum, 2> sums;
  for (std::size_t index = 0; index < task.logs.size(); ++index) {
    const Log& log = task.logs[index];
    for (std::size_t column = 0; column < log.channels.size() && log.is_held_out == of_held_out;
         ++column)
      sums.at(log.channels[column].coordinate.is_rate ? 1 : 0)
          .add(log.channels[column], predictions[index][column]);
  }
  return sums.at(sums[0].count > 0 ? 0 : 1).rms();
}

double channel_rms(const Log& log, std::size_t column, const Predictions& predictions) {
  SquareSum sum;
  sum.add(log.channels[column], predictions[column]);
  return sum.rms();
}

Cell remark_on(const Unknown& unknown, const FittedValue& value) {
  if (unknown.is_nuisance) return {"fitted only so that it biases nothing else", Tone::kFaint};
  if (value.is_on_bound)
    return {fmt::format("on its {} bound; widen that, unless it is the truth",
                        value.value == unknown.min ? "lower" : "upper"),
            Tone::kBad};
  if (value.is_identifiable) return {};
  return {value.confused_with.empty()
              ? "not identified: the logs do not excite it"
              : "not identified: the logs cannot tell it from " + join(value.confused_with, ", "),
          Tone::kBad};
}

std::string in_digits(double value, int digits) {
  return std::isfinite(value) ? format_rounded(value, digits) : "none";
}

Table value_table(const FitTask& task, const Fit& fit) {
  Table table = {"Fitting " + task.name,
                 {{"setting"}, {"before", true}, {"fitted", true}, {"95% interval"}, {"remark"}},
                 {},
                 {}};
  for (std::size_t index = 0; index < task.unknowns.size(); ++index) {
    const Unknown& unknown = task.unknowns[index];
    const FittedValue& value = fit.values[index];
    const bool has_own = unknown.written && std::abs(*unknown.written) < kNoLimit;
    table.rows.push_back(
        {{unknown.key},
         {has_own ? in_digits(unknown.written.value_or(0), 4) : ""},
         {in_digits(value.value, 4), value.is_identifiable ? Tone::kPlain : Tone::kFaint},
         {fmt::format("{} to {}", in_digits(value.low, 4), in_digits(value.high, 4))},
         remark_on(unknown, value)});
  }
  table.footnotes.push_back(
      {task.is_continuous ? "These are the values of the continuous model, whatever the step."
                          : fmt::format("These values suit `{}` at this step and these options.",
                                        task.plan.runs[0].solver->name),
       Tone::kFaint});
  if (fit.has_blown_up)
    table.footnotes.push_back(
        {"The simulation blows up even with these values, so they mean nothing. Narrow the bounds, "
         "or shorten the step.",
         Tone::kBad});
  if (!fit.has_converged)
    table.footnotes.push_back(
        {"The search was still moving when it stopped. Start from these values, and fit again.",
         Tone::kBad});
  return table;
}

Table error_table(const FitTask& task, const Fit& fit) {
  constexpr double kBeyondNoise = 2;
  Table table = {"Root mean square errors",
                 {{"log"}, {"measurement"}, {"before", true}, {"after", true}, {"unit"}},
                 {},
                 {}};
  for (std::size_t index = 0; index < task.logs.size(); ++index) {
    const Log& log = task.logs[index];
    const std::string name = std::filesystem::path(log.name).filename().string() +
                             (log.is_held_out ? " (held out)" : "");
    for (std::size_t column = 0; column < log.channels.size(); ++column)
      table.rows.push_back({{name},
                            {log.channels[column].name},
                            {in_digits(channel_rms(log, column, fit.before[index]), 3)},
                            {in_digits(channel_rms(log, column, fit.after[index]), 3)},
                            {log.channels[column].unit}});
  }
  if (std::ranges::none_of(task.logs, &Log::starts_as_scene)) {
    table.footnotes.push_back(
        {fmt::format("The logs were fitted in {}, each from the start that suits it best.",
                     count_of(static_cast<long long>(fit.windows), "window")),
         Tone::kFaint});
    if (fit.excess_over_noise > kBeyondNoise)
      table.footnotes.push_back(
          {fmt::format(
               "An error is {} times its channel's noise, so the model lacks something that the "
               "robot has. The values then make up for it, and their intervals are too narrow.",
               in_digits(fit.excess_over_noise, 2)),
           Tone::kBad});
  }
  return table;
}

std::string fitted_sweep(const FitTask& task, const Fit& fit, const std::filesystem::path& folder) {
  const Run& run = task.plan.runs[0];
  std::string text = fmt::format("# {} fit` for {}.\n", kWrittenByUs, yaml_scalar(task.name));
  text += shared_sweep_keys(task.sweep, folder);
  text +=
      fmt::format("scene: {0}\noptions_for: {1}\nset:\n  solver: {1}\n",
                  scene_entry(task.sweep, task.sweep.top.scene->root, folder), run.solver->name);
  const Layer given = read_command_line(task.plan.overrides);
  for (const std::string& key : run.assigned) {
    const bool is_users = std::ranges::count(task.sweep.top.set, key, &Node::key) +
                              std::ranges::count(given.set, key, &Node::key) >
                          0;
    const auto replaces = [&](const Unknown& unknown) { return is_same_setting(unknown.key, key); };
    const bool is_ours = key == "solver" || (key == "dt" && task.is_continuous);
    if (is_users && !is_ours && std::ranges::none_of(task.unknowns, replaces))
      text += "  " + setting_entry(run, key) + "\n";
  }
  for (std::size_t index = 0; index < task.unknowns.size(); ++index) {
    const FittedValue& value = fit.values[index];
    const std::string remark = remark_on(task.unknowns[index], value).text;
    text += fmt::format(
        "  {}{}: {}  # {}\n", value.is_written() && !task.unknowns[index].is_nuisance ? "" : "# ",
        yaml_scalar(task.unknowns[index].key), format_rounded(value.value, 6),
        remark.empty() ? fmt::format("{} to {}", in_digits(value.low, 4), in_digits(value.high, 4))
                       : printable(remark));
  }
  return text;
}

}  // namespace

std::vector<Table> fit_tables(const FitTask& task, const Fit& fit) {
  std::vector<Table> tables = {value_table(task, fit), error_table(task, fit)};
  if (Names lines = values_for_model_file(task, fit); !lines.empty())
    tables.push_back({"In your model file", {}, {}, {}, std::move(lines)});
  return tables;
}

std::string fit_json(const FitTask& task, const Fit& fit) {
  JsonTree parameters = JsonTree::object();
  JsonTree nuisances = JsonTree::object();
  for (std::size_t index = 0; index < task.unknowns.size(); ++index) {
    const FittedValue& value = fit.values[index];
    (task.unknowns[index].is_nuisance ? nuisances : parameters)[task.unknowns[index].key] = {
        {"value", value.value},
        {"low", value.low},
        {"high", value.high},
        {"identifiable", value.is_identifiable},
        {"on_bound", value.is_on_bound},
        {"confused_with", value.confused_with}};
  }
  JsonTree channels = JsonTree::array();
  for (std::size_t index = 0; index < task.logs.size(); ++index) {
    const Log& log = task.logs[index];
    for (std::size_t column = 0; column < log.channels.size(); ++column)
      channels.push_back({{"log", log.name},
                          {"held_out", log.is_held_out},
                          {"name", log.channels[column].name},
                          {"unit", log.channels[column].unit},
                          {"before", channel_rms(log, column, fit.before[index])},
                          {"after", channel_rms(log, column, fit.after[index])}});
  }
  const JsonTree json = {{"format", 1},
                         {"program", kProgramName},
                         {"passed", fit.is_sound()},
                         {"parameters", parameters},
                         {"nuisances", nuisances},
                         {"rms",
                          {{"before", overall_rms(task, fit.before, false)},
                           {"after", overall_rms(task, fit.after, false)},
                           {"held_out", overall_rms(task, fit.after, true)}}},
                         {"channels", channels},
                         {"excess_over_noise", fit.excess_over_noise},
                         {"continuous", task.is_continuous},
                         {"global", fit.is_global},
                         {"wall_s", fit.wall_seconds}};
  return dump(json, 1) + "\n";
}

void claim_for_fit(const OutputFolder& folder) { folder.claim(fit_files()); }

void write_fit(OutputFolder& folder, const FitTask& task, const Fit& fit) {
  if (std::error_code error; exists(folder.path() / "fitted.yaml", error)) {
    OutputFolder previous(folder.path() / kPreviousFolder);
    previous.staged("fitted.yaml").write(one_folder_deeper(folder.path() / "fitted.yaml"));
    previous.replace_with_copies(folder.path(), {"fitted.xml", "fit.json", "fit.md"});
  }
  if (!fit.has_blown_up) {
    folder.staged("fitted.yaml").write(fitted_sweep(task, fit, folder.path()));
    if (const Names lines = values_for_model_file(task, fit); !lines.empty())
      folder.staged("fitted.xml")
          .write(fmt::format("<!-- {} fit`. -->\n{}\n", kWrittenByUs, join(lines, "\n")));
  }
  folder.staged("fit.json").write(fit_json(task, fit));
  folder.staged("fit.md").write(to_markdown(fit_tables(task, fit)));
  folder.staged(kPageName).write(fit_page(task, fit));
  folder.commit({"fitted.yaml", "fitted.xml"});
}

}  // namespace steel_sweep
