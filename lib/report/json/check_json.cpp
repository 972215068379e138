#include <nlohmann/json.hpp>

#include "lib/report/check_report.h"

#include "lib/report/json/json_tree.h"
#include "lib/study/check/shapes.h"

namespace steel_sweep {
namespace {

void add_oscillator(JsonTree& json, const char* inertia_key, const Oscillator& figures, double dt) {
  json.update({{"ke", figures.stiffness},
               {"kd", figures.damping},
               {inertia_key, figures.inertia},
               {"omega_n", figures.omega_n()},
               {"zeta", figures.zeta()},
               {"omega_n_dt", figures.omega_n() * dt},
               {"explicit_max_dt", figures.explicit_max_dt()}});
}

JsonTree finding_json(const Finding& finding) {
  return {{"level", name_of(finding.level)},
          {"code", finding.code},
          {"where", finding.where},
          {"message", finding.message},
          {"place", describe(finding.place)}};
}

JsonTree limit_json(const Model& model, const StepLimit& limit) {
  return {{"max_dt", limit.dt},
          {"joint", std::isfinite(limit.dt) ? JsonTree(model.dof_name(limit.dof)) : JsonTree()}};
}

JsonTree figures_json(const Run& run, const RunCheck& check) {
  const Model& model = run.model();
  const Mechanics& mechanics = *check.mechanics;
  JsonTree json = {{"id", run.id},       {"label", run.label},     {"solver", run.solver->name},
                   {"dt", run.clock.dt}, {"dofs", mechanics.dofs}, {"mass", mechanics.mass}};
  for (const char* key : {"joints", "drives", "contacts", "meshes", "findings"})
    json[key] = JsonTree::array();
  for (const auto& [dof, inertia, gravity, effective] : mechanics.joints)
    json["joints"].push_back({{"name", model.dof_name(dof)},
                              {"inertia", inertia},
                              {"effective_inertia", effective},
                              {"gravity_force", gravity}});
  for (const SpringFigures& spring : mechanics.springs) {
    JsonTree& entry = json["drives"].emplace_back(JsonTree{
        {"joint", model.dof_name(spring.dof)}, {"kind", spring.is_drive ? "drive" : "passive"}});
    add_oscillator(entry, "effective_inertia", spring, lag_of(run, spring));
  }
  for (const ContactFigures& contact : mechanics.contacts) {
    JsonTree& entry =
        json["contacts"].emplace_back(JsonTree{{"a", owner_name(model, contact.shape_a)},
                                               {"b", owner_name(model, contact.shape_b)},
                                               {"separation", contact.separation},
                                               {"coarse", contact.is_coarse}});
    add_oscillator(entry, "effective_mass", contact, run.clock.dt);
  }
  for (const auto& [body, mesh] : mesh_uses(run.model().scene))
    json["meshes"].push_back({{"body", body},
                              {"triangles", mesh->given_triangles},
                              {"collide_as", name_of(mesh->form)},
                              {"parts", mesh->group_ends.size()},
                              {"distance", mesh->deviation}});
  for (const Finding& finding : check.findings) json["findings"].push_back(finding_json(finding));
  json["coupled"] = {{"explicit", limit_json(model, check.explicit_limit)},
                     {"solver", limit_json(model, check.solver_limit)}};
  if (check.measured)
    json["measured"] = {{"stable_dt", check.measured->stable_dt},
                        {"unstable_dt", check.measured->unstable_dt},
                        {"failure", check.measured->failure}};
  return json;
}

JsonTree check_tree(const Plan& plan, const CheckReport& report) {
  JsonTree json = {
      {"format", 1}, {"passed", !report.has_error()}, {"dofs", nullptr}, {"mass", nullptr}};
  for (const char* key : {"joints", "drives", "contacts", "meshes"}) json[key] = JsonTree::array();
  if (!plan.runs.empty()) json.update(figures_json(plan.runs[0], report.runs[0]));
  json["findings"] = JsonTree::array();
  for (const SharedFinding& finding : report.findings)
    json["findings"].emplace_back(finding_json(finding))["runs"] = finding.runs;
  json["notes"] = plan.notes;
  for (std::size_t run = 0; run < plan.runs.size() && plan.runs.size() > 1; ++run)
    json["runs"].push_back(figures_json(plan.runs[run], report.runs[run]));
  return json;
}

}  // namespace

std::string check_json(const Plan& plan, const CheckReport& report) {
  return dump(check_tree(plan, report), 1) + "\n";
}

std::string check_json(const std::vector<CheckedSweep>& files) {
  JsonTree json = {{"format", 1}, {"passed", std::ranges::all_of(files, &CheckedSweep::passed)}};
  for (const CheckedSweep& checked : files) {
    JsonTree& own = json["files"].emplace_back(JsonTree{{"file", checked.file}});
    own.update(checked.input_error.empty()
                   ? check_tree(checked.plan, checked.report)
                   : JsonTree{{"passed", false}, {"error", checked.input_error}});
  }
  return dump(json, 1) + "\n";
}

}  // namespace steel_sweep
