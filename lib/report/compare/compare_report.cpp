#include "lib/report/compare/compare_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/report/junit.h"

#include "lib/report/json/json_tree.h"

namespace steel_sweep {
namespace {

// Returns the runs' comparisons, preceded by an entry for any problems with the files themselves.
std::vector<RunComparison> all_entries(const Comparison& comparison) {
  std::vector<RunComparison> entries = comparison.runs;
  if (!comparison.faults.empty()) entries.insert(entries.begin(), {"(all)", comparison.faults});
  return entries;
}

}  // namespace

Table comparison_table(const Comparison& comparison) {
  Table table = {"Changes", {{"run"}, {"what"}, {"old"}, {"new"}, {"change"}, {"verdict"}}, {}, {}};
  for (const RunComparison& run : all_entries(comparison)) {
    for (const Change& change : run.changes)
      table.rows.push_back({{run.label},
                            {change.what},
                            {change.before},
                            {change.after},
                            {change.remark},
                            change.fails ? Cell{"FAIL", Tone::kBad} : Cell{"ok", Tone::kFaint}});
  }
  if (table.rows.empty())
    table.rows.push_back({{"(all)"},
                          {comparison.worse_only ? "nothing got worse" : "nothing changed"},
                          {},
                          {},
                          {},
                          {"ok", Tone::kFaint}});
  if (!comparison.new_runs.empty())
    table.footnotes.push_back(
        {"Only in the new results: " + join(comparison.new_runs, "; "), Tone::kFaint});
  table.footnotes.push_back(
      {fmt::format("{} of {} matched, with {} and {}. The comparison {}.", comparison.matched,
                   count_of(std::ssize(comparison.runs), "run"),
                   count_of(static_cast<long long>(comparison.figures), "figure"),
                   count_of(static_cast<long long>(comparison.times), "time"),
                   comparison.passed() ? "passes" : "fails"),
       comparison.passed() ? Tone::kGood : Tone::kBad});
  if (!comparison.passed() && comparison.faults.empty())
    table.footnotes.push_back(
        {std::string(
             comparison.worse_only
                 ? "If the change"
                 : "A change fails in either direction, unless you give --worse-only. If it") +
             " is meant, make the new results the baseline.",
         Tone::kFaint});
  return table;
}

std::string comparison_json(const Comparison& comparison) {
  JsonTree json = {{"format", 1},
                   {"passed", comparison.passed()},
                   {"matched", comparison.matched},
                   {"new_runs", comparison.new_runs},
                   {"changes", JsonTree::array()}};
  for (const RunComparison& run : all_entries(comparison)) {
    for (const Change& change : run.changes)
      json["changes"].push_back({{"run", run.label},
                                 {"what", change.what},
                                 {"old", change.before},
                                 {"new", change.after},
                                 {"remark", change.remark},
                                 {"fails", change.fails}});
  }
  return dump(json, 1) + "\n";
}

std::string comparison_junit(const Comparison& comparison) {
  std::vector<TestCase> cases;
  for (const RunComparison& run : all_entries(comparison)) {
    Names failures;
    for (const Change& change : run.changes) {
      if (change.fails)
        failures.push_back(
            fmt::format("{}: {} → {} {}", change.what, change.before, change.after, change.remark));
    }
    cases.push_back({run.label, join(failures, "; ")});
  }
  return junit_xml("compare", cases);
}

}  // namespace steel_sweep
