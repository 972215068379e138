#include "lib/report/fit/fit_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/version.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/report/json/json_tree.h"
#include "lib/report/page/page.h"
#include "lib/report/written_sweep.h"
#include "lib/study/fit/scores.h"
#include "lib/study/sweep/grid.h"

namespace steel_sweep {
namespace {

const Names& fit_files() {
  static const Names names = {"fitted.yaml", "fitted.xml", "fit.json", "fit.md", kPageName};
  return names;
}

Names warnings_of(const Fit& fit) {
  Names warnings = fit.faults;
  warnings.insert(warnings.end(), fit.doubts.begin(), fit.doubts.end());
  return warnings;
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
  for (const std::string& warning : warnings_of(fit))
    table.footnotes.push_back({warning, Tone::kBad});
  return table;
}

Table error_table(const FitTask& task, const Fit& fit) {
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
  }
  return table;
}

std::string fitted_sweep(const FitTask& task, const Fit& fit, const std::filesystem::path& folder) {
  const Run& run = task.plan.runs[0];
  std::string text = fmt::format("# {} fit` for {}.\n", kWrittenByUs, yaml_scalar(task.name));
  for (const std::string& warning : warnings_of(fit)) text += "# " + printable(warning) + "\n";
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
  // Otherwise `tune` would switch the friction off, to suit Newton.
  const auto is_friction = [](const Unknown& unknown) {
    return unknown.key.starts_with("joints.") && unknown.key.ends_with(".friction");
  };
  if (std::ranges::any_of(task.unknowns, is_friction) &&
      contains(run.automatic, "enable_joint_friction") &&
      !contains(run.assigned, "enable_joint_friction"))
    text += "  enable_joint_friction: true\n";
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
                         {"warnings", warnings_of(fit)},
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
