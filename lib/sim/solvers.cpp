#include "lib/sim/solvers.h"

#include <fmt/core.h>

namespace steel_sweep {

namespace {

Option option_from(const kernels::OptionInfo& info) {
  const Interval range = {info.low, info.high};
  if (info.kind == kernels::OptionKind::kSwitch)
    return boolean_option(info.name, info.default_value != 0, info.help);
  if (info.kind == kernels::OptionKind::kChoice) {
    Option option = choice_option(info.name, split_list(info.unit), info.help);
    if (option.name == "engine.solver") option.maker_name = "solver";
    return option;
  }
  if (info.kind == kernels::OptionKind::kCount)
    return integer_option(info.name, static_cast<long long>(info.default_value), range, info.help);
  return number_option(info.name, info.default_value, info.unit, range, info.help);
}

double number_for(const kernels::OptionInfo& info, const Settings& settings) {
  if (info.kind != kernels::OptionKind::kChoice) return settings.number(info.name);
  const Names choices = split_list(info.unit);
  return static_cast<double>(std::ranges::find(choices, settings.text(info.name)) -
                             choices.begin());
}

Solver solver_at(int index) {
  const kernels::SolverInfo& info = *kernels::kSolverInfos[index];
  Solver solver = {info.name, info.summary, {}, {}};
  for (const kernels::OptionInfo& option : info.options) {
    if (option.name != nullptr) solver.options.push_back(option_from(option));
  }
  solver.features.assign(info.features, std::ranges::find(info.features, Feature::kNone));
  solver.angular_damping = info.angular_damping;
  const bool all = info.contacts == kernels::ContactModel::kPenalty;
  solver.explicit_parts = {all, all, solver.has(Feature::kJointSpring), all, all};
  solver.maximal_coordinates = info.maximal_coordinates;
  solver.index = index;
  solver.contacts = info.contacts;
  solver.is_steel = index == 0;
  if (solver.is_steel) add_steel_options(solver);
  solver.is_mujoco = solver.has_soft_joints = solver.has(Feature::kSoftness);
  if (solver.is_mujoco) {
    solver.explicit_parts = kExplicitInMujoco;
    solver.options.push_back(friction_rule_option());
  }
  return solver;
}

}  // namespace

const std::vector<Solver>& solvers() {
  static const std::vector<Solver> all = [] {
    std::vector<Solver> made;
    for (int index = 0; kernels::kSolverInfos[index] != nullptr; ++index)
      made.push_back(solver_at(index));
    return made;
  }();
  return all;
}

std::vector<const Solver*> all_solvers() {
  std::vector<const Solver*> all;
  for (const Solver& solver : solvers()) all.push_back(&solver);
  for (const Solver& solver : external_solvers()) all.push_back(&solver);
  return all;
}

Names solver_names() {
  Names names;
  for (const Solver* solver : all_solvers()) names.push_back(solver->name);
  return names;
}

Names other_owners_of(const std::string& option) {
  Names owners;
  for (const Solver& solver : external_solvers()) {
    if (contains(solver.last_known_options, option)) owners.push_back(solver.name);
  }
  return owners;
}

SolverOptions default_options(const Solver& solver) {
  Settings settings;
  for (const Option& option : solver.options) settings.set(option.name, option.default_value);
  return options_from(solver, settings);
}

SolverOptions options_from(const Solver& solver, const Settings& settings) {
  SolverOptions options;
  options.angular_damping = solver.angular_damping;
  if (!solver.is_steel)
    options.free_body_constraint_max = options.articulation_constraint_max = kMaxRows;
  store_stage_options(settings, options);
  if (!solver.is_built_in()) return options;
  const auto& own = kernels::kSolverInfos[solver.index]->options;
  for (std::size_t index = 0; index < std::size(own) && own[index].name != nullptr; ++index) {
    const bool is_given = settings.find(own[index].name) != nullptr;
    options.own[index] = is_given ? number_for(own[index], settings) : own[index].default_value;
  }
  return options;
}

}  // namespace steel_sweep
