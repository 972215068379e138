// The reference tables that `steel-sweep options` prints and the manual holds.
#include <algorithm>

#include "lib/model/fields.h"
#include "lib/report/tables/tables.h"

namespace steel_sweep {
namespace {

// Help is written with `code` marks for error messages; in a table they are clutter.
Cell help_cell(std::string help) {
  std::erase(help, '`');
  return {help};
}

Table option_table(const std::string& title, const Options& options) {
  Table table = {title, {{"name"}, {"default"}, {"unit"}, {"meaning and range"}}, {}, {}};
  for (const Option& option : options) {
    const bool obvious = option.type == Option::Type::kBoolean;
    table.rows.push_back(
        {{option.name},
         {to_text(default_of(option))},
         {option.unit},
         help_cell(option.help + (obvious ? "" : " (" + describe_values(option) + ")"))});
  }
  return table;
}

Table metric_table() {
  Table table = {"Kinds of metric", {{"kind"}, {"unit"}, {"reduce"}, {"keys"}, {"sample"}}, {}, {}};
  for (const MetricKind& kind : metric_kinds()) {
    table.rows.push_back(
        {{kind.name},
         {kind.units.empty() ? "" : kind.units[0].name},
         {kind.reduce >= Reduce::kApex ? ""
                                       : reduce_names()[static_cast<std::size_t>(kind.reduce)]},
         {join(kind.keys, ", ")},
         help_cell(kind.help)});
  }
  return table;
}

Table conflict_table(const Solver& solver) {
  Table table = {"Rejected combinations", {{"this"}, {"is rejected with any of"}}, {}, {}};
  for (const auto& [first, second] : solver.conflicts) {
    const Cell subject = help_cell(first.words);
    if (table.rows.empty() || table.rows.back()[0].text != subject.text) {
      table.rows.push_back({subject, help_cell(second.words)});
    } else {
      table.rows.back()[1].text += "; " + help_cell(second.words).text;
    }
  }
  return table;
}

template <class Fields>
Table field_table(const std::string& title, const Fields& fields) {
  Options options;
  for (const auto& field : fields) {
    options.push_back(
        field.is_limit()
            ? optional_number_option(field.name, field.unit, field.range, field.help)
            : number_option(field.name, field.default_value, field.unit, field.range, field.help));
  }
  return option_table(title, options);
}

}  // namespace

std::vector<Table> overview_tables() {
  Table list = {"Solvers",
                {{"solver"}, {"what it is"}},
                {},
                {{"For one solver's options: steel-sweep options SOLVER", Tone::kFaint}}};
  for (const Solver* solver : all_solvers())
    list.rows.push_back({{solver->name}, help_cell(solver->summary)});
  Table settings = option_table("Settings of every run", run_options());
  settings.footnotes.push_back(
      {"The scene is overridden by params.NAME, gravity, material.KEY, ground.KEY, cloth.KEY, "
       "bodies.GLOB.KEY, joints.GLOB.KEY, tendons.GLOB.KEY and actuators.GLOB.KEY.",
       Tone::kFaint});
  return {list,
          settings,
          field_table("Numbers of a joint", kDofFields),
          field_table("Numbers of a material", kMaterialFields),
          field_table("Numbers of a body", kBodyFields),
          field_table("Numbers of a tendon", kTendonFields),
          field_table("Numbers of an actuator", kActuatorFields),
          metric_table(),
          feature_table()};
}

std::vector<Table> solver_tables(const Solver& solver) {
  if (!solver.is_built_in()) {
    Table table = option_table("Options of " + solver.name, solver.options);
    table.footnotes.push_back({"Read from " + describe_installation(solver) + ".", Tone::kFaint});
    return {table};
  }
  std::vector<Table> tables = {option_table("Options of " + solver.name, solver.options)};
  for (const Condition& condition : solver.unbuilt)
    tables[0].footnotes.push_back(
        {help_cell(condition.words + " needs newton." + solver.name + ".").text, Tone::kFaint});
  if (!solver.conflicts.empty()) tables.push_back(conflict_table(solver));
  return tables;
}

}  // namespace steel_sweep
