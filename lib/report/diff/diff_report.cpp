#include "lib/report/diff/diff_report.h"

#include <fmt/core.h>

#include "lib/report/json/json_tree.h"

namespace steel_sweep {
namespace {

std::string old_to_new(double before, double after) {
  const auto text = [](double value) {
    return std::isnan(value) ? "none" : format_rounded(value, 3);
  };
  return text(before) == text(after) ? text(before) : text(before) + " → " + text(after);
}

void add_diff_verdict(const ModelDiff& diff, Table& table) {
  Names failing;
  for (const ModelChange& change : diff.changes) {
    if (change.fails && !contains(failing, name_of(change.kind)))
      failing.push_back(name_of(change.kind));
  }
  Names same;
  Names skipped;
  for (const std::string& kind : change_kind_names()) {
    if (kind != name_of(ChangeKind::kDropped) && !contains(failing, kind))
      (contains(diff.compared, kind) ? same : skipped).push_back(kind);
  }
  table.footnotes.push_back(
      {fmt::format("Total mass: {} kg. Links that are fixed to each other are combined.",
                   old_to_new(diff.mass_before, diff.mass_after))});
  if (!diff.passed() && !same.empty())
    table.footnotes.push_back({"Within tolerance: " + join(same, ", ") + ".", Tone::kFaint});
  if (!skipped.empty())
    table.footnotes.push_back({"Not compared: " + join(skipped, ", ") + ".", Tone::kFaint});
  table.footnotes.push_back(
      diff.passed() ? Cell{"The models are the same, within tolerance.", Tone::kGood}
                    : Cell{"The models differ in: " + join(failing, ", ") + ".", Tone::kBad});
}

Table model_change_table(const ModelDiff& diff) {
  Table table = {"Changes", {{"kind"}, {"where"}, {"what"}, {"verdict"}}, {}, {}};
  for (const ModelChange& change : diff.changes)
    table.rows.push_back({{name_of(change.kind)},
                          {describe_subjects(change)},
                          {change.words},
                          change.fails ? Cell{"FAIL", Tone::kBad} : Cell{"ok", Tone::kFaint}});
  if (table.rows.empty())
    table.rows.push_back({{"(all)"}, {}, {"nothing changed"}, {"ok", Tone::kFaint}});
  add_diff_verdict(diff, table);
  return table;
}

// ω_n = √(ke/I), so without gains the ratio of the inertias still gives that of ω_n·Δt.
Cell stiffness_effect(const JointLoad& before, const JointLoad& after) {
  if (!std::isnan(before.omega_n_dt) || !std::isnan(after.omega_n_dt))
    return {old_to_new(before.omega_n_dt, after.omega_n_dt)};
  constexpr double kRounding = 1e-4;
  const double ratio = std::sqrt(before.effective_inertia / after.effective_inertia);
  if (std::isnan(ratio)) return {};
  return {std::abs(ratio - 1) < kRounding ? "the same"
                                          : describe_ratio(1, ratio) + " at any gains"};
}

Table effect_table(const ModelDiff& diff) {
  constexpr std::size_t kMaxListed = 12;
  Table table = {"Effect on the joints, in the start pose",
                 {{"joint"}, {"effective inertia"}, {"ω_n·Δt"}, {"gravity load"}},
                 {},
                 {}};
  for (const auto& [joint, is_angular, before, after] :
       std::span(diff.effects).first(std::min(diff.effects.size(), kMaxListed))) {
    Cell load = {old_to_new(before.gravity_force, after.gravity_force) +
                 (is_angular ? " N·m" : " N")};
    if (std::abs(after.gravity_force) > after.effort_limit)
      load = {fmt::format("{}, over its effort limit of {}", load.text,
                          format_rounded(after.effort_limit)),
              Tone::kBad};
    table.rows.push_back({{joint},
                          {old_to_new(before.effective_inertia, after.effective_inertia) +
                           (is_angular ? " kg·m²" : " kg")},
                          stiffness_effect(before, after),
                          load});
  }
  if (diff.effects.size() > kMaxListed)
    table.footnotes.push_back(
        {fmt::format("The most changed of {}; --format json has all.", diff.effects.size()),
         Tone::kFaint});
  return table;
}

JsonTree joint_load_json(const JointLoad& load) {
  return {{"effective_inertia", load.effective_inertia},
          {"gravity_force", load.gravity_force},
          {"omega_n_dt", load.omega_n_dt}};
}

}  // namespace

std::string describe_subjects(const ModelChange& change) {
  constexpr std::size_t kMaxNamed = 2;
  const Names& subjects = change.subjects;
  if (subjects.size() <= kMaxNamed) return join(subjects, ", ");
  return fmt::format("{} and {} more", subjects[0], subjects.size() - 1);
}

std::vector<Table> diff_tables(const ModelDiff& diff) {
  std::vector<Table> tables = {model_change_table(diff)};
  if (!diff.effects.empty()) tables.push_back(effect_table(diff));
  return tables;
}

std::string diff_json(const ModelDiff& diff) {
  JsonTree json = {{"format", 1},
                   {"passed", diff.passed()},
                   {"compared", diff.compared},
                   {"mass", {{"old", diff.mass_before}, {"new", diff.mass_after}}},
                   {"changes", JsonTree::array()},
                   {"joints", JsonTree::array()}};
  for (const ModelChange& change : diff.changes)
    json["changes"].push_back(
        {{"kind", name_of(change.kind)},
         {"where", change.subjects},
         {"what", change.words},
         {"share", change.share},
         {"place", change.place.source ? JsonTree(describe(change.place)) : JsonTree()},
         {"fails", change.fails}});
  for (const JointEffect& effect : diff.effects)
    json["joints"].push_back({{"name", effect.joint},
                              {"old", joint_load_json(effect.before)},
                              {"new", joint_load_json(effect.after)}});
  return dump(json, 1) + "\n";
}

}  // namespace steel_sweep
