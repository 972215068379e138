// What is installed, and what each solver can do.
#include <fmt/core.h>

#include <algorithm>

#include "lib/remote/engines.h"
#include "lib/report/tables/tables.h"
#include "lib/study/sweep/features.h"

namespace steel_sweep {

std::string describe_installation(const Solver& solver) {
  Names parts;
  for (const auto& [package, version] : solver.versions)
    parts.push_back(fmt::format("{} {}", package, version));
  return fmt::format("{}, on {}", join(parts, ", "), solver.gpu.empty() ? "the CPU" : solver.gpu);
}

Table engines_table(const Engines& engines) {
  Table table = {"Engines", {{"solver"}, {"status"}, {"what runs it"}}, {}, {}};
  for (const Solver& solver : solvers())
    table.rows.push_back({{solver.name}, {"ready", Tone::kGood}, {"built in"}});
  bool all_ready = true;
  for (const Solver& outline : external_solvers()) {
    const auto& [solver, obstacle] = engines.inspect(outline);
    all_ready = all_ready && solver;
    table.rows.push_back({{outline.name},
                          solver ? Cell{"ready", Tone::kGood} : Cell{"missing", Tone::kBad},
                          {solver ? describe_installation(*solver) : obstacle}});
  }
  if (!engines.interpreter().empty())
    table.footnotes.push_back({"Python: " + engines.interpreter(), Tone::kFaint});
  if (!all_ready) table.footnotes.push_back({installation_advice(engines.interpreter())});
  return table;
}

Table feature_table() {
  Table table = {"What each solver has", {{"feature"}, {"solvers that have it"}}, {}, {}};
  for (const FeatureRule& rule : feature_rules()) {
    Names with;
    Names without;
    for (const Solver* solver : all_solvers())
      (solver->has(rule.feature) ? with : without).push_back(solver->name);
    std::string words =
        rule.feature == Feature::kAveragedFriction || rule.feature == Feature::kAveragedRestitution
            ? rule.words + " is their average"
            : rule.words;
    std::erase(words, '`');
    std::string owners = with.empty() ? "none" : join(with, ", ");
    if (without.size() < 3) owners = without.empty() ? "all" : "all but " + join(without, ", ");
    table.rows.push_back({{words}, {owners}});
  }
  table.footnotes.push_back(
      {"A run is refused if its solver lacks a kind of body, a loop or a mimic joint that it "
       "needs, and gets a note for "
       "anything else.",
       Tone::kFaint});
  return table;
}

}  // namespace steel_sweep
