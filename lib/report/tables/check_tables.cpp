#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <set>
#include "lib/model/softness.h"
#include "lib/report/check_report.h"
#include "lib/study/check/shapes.h"
#include "lib/study/check/verify.h"

namespace steel_sweep {
namespace {

Cell number_cell(double value) { return {std::isfinite(value) ? format_rounded(value, 3) : ""}; }

std::vector<Column> with_oscillator(std::vector<Column> columns) {
  columns.insert(
      columns.end(),
      {{"ω_n (rad/s)", true}, {"ζ", true}, {"ω_n·Δt", true}, {"explicit max Δt", true}, {"here"}});
  return columns;
}

std::vector<Cell> with_oscillator(std::vector<Cell> row, const Oscillator& figures, double dt,
                                  Cell verdict) {
  row.insert(row.end(), {number_cell(figures.inertia),
                         number_cell(figures.omega_n()),
                         number_cell(figures.zeta()),
                         number_cell(figures.omega_n() * dt),
                         {step_text(figures.explicit_max_dt())},
                         std::move(verdict)});
  return row;
}

Cell spring_verdict(const SpringFigures& spring, const Explicit& parts, double dt) {
  const bool stiffness =
      spring.stiffness > 0 && (spring.is_drive ? parts.drive_stiffness : parts.spring);
  const bool damping = spring.damping > 0 && (spring.is_drive ? parts.drive_damping : parts.damper);
  if (!stiffness && !damping) return {"implicit", Tone::kGood};
  const double load =
      (stiffness ? 1 : -1) * spring.stiffness * dt * dt + (damping ? 2 : -2) * spring.damping * dt;
  if (!(load < 4 * spring.inertia)) return {"explicit: UNSTABLE", Tone::kBad};
  return {!damping && spring.damping > 0 ? "ke explicit, kd implicit" : "explicit"};
}

// The findings judge these, since they depend on all the joints together.
Cell pd_verdict(const Run& run) {
  return {fmt::format("explicit PD at {} Hz", format_rounded(run.pd_ticks.hz))};
}

std::string limit_text(const Model& model, const StepLimit& limit) {
  return std::isfinite(limit.dt)
             ? fmt::format("{} ({})", step_text(limit.dt), model.dof_name(limit.dof))
             : "any";
}

std::string prediction_text(const Run& run, const RunCheck& check) {
  std::string limit = limit_text(run.model(), check.solver_limit);
  if (!check.has_attachment_springs) return limit;
  return std::isfinite(check.solver_limit.dt) ? "at most " + limit : "unknown";
}

std::string measured_text(const std::optional<Boundary>& measured) {
  if (!measured) return "";
  if (measured->stable_dt == 0) return "under " + step_text(measured->unstable_dt);
  return (std::isfinite(measured->unstable_dt) ? "" : "over ") + step_text(measured->stable_dt);
}

Table joint_table(const Model& model, const Mechanics& mechanics) {
  Table table = {
      "Joints", {{"joint"}, {"inertia", true}, {"gravity force", true}, {"units"}}, {}, {}};
  for (const auto& [index, inertia, gravity, effective] : mechanics.joints) {
    const ModelDof& dof = model.dofs[index];
    table.rows.push_back({{model.dof_name(index)},
                          number_cell(inertia),
                          number_cell(std::abs(gravity) < 1e-9 ? 0 : gravity),
                          {dof.is_angular ? "kg·m², N·m" : "kg, N", Tone::kFaint}});
  }
  return table;
}

Table spring_table(const Run& run, const RunCheck& check) {
  Table table = {
      "Drives and springs",
      with_oscillator(
          {{"joint"}, {"kind"}, {"ke", true}, {"kd", true}, {"effective inertia", true}}),
      {},
      {}};
  for (const SpringFigures& spring : check.mechanics->springs) {
    const bool is_pd = spring.is_drive && run.model().dofs[spring.dof].has_explicit_pd;
    table.rows.push_back(with_oscillator(
        {{run.model().dof_name(spring.dof)},
         {spring.is_drive ? "drive" : "passive"},
         number_cell(spring.stiffness),
         number_cell(spring.damping)},
        spring, lag_of(run, spring),
        is_pd ? pd_verdict(run) : spring_verdict(spring, check.explicit_parts, run.clock.dt)));
  }
  table.footnotes.push_back({"All together, were they explicit, the longest stable step would be " +
                             limit_text(run.model(), check.explicit_limit) + "."});
  return table;
}

// MuJoCo's springs act on each unit of mass: k = m/(τζ)², and c = 2m/τ.
void take_solref(const Run& run, ContactFigures& contact) {
  const Material& a = run.model().shapes[contact.shape_a].material;
  const Material& b = run.model().shapes[contact.shape_b].material;
  const SoftParameters first = contact_softness(a.priority < b.priority ? b : a);
  const SoftParameters second = contact_softness(a.priority > b.priority ? a : b);
  if (std::min(first.time_constant, second.time_constant) <= 0) {
    contact.stiffness = -std::min(first.time_constant, second.time_constant) * contact.inertia;
    contact.damping = -std::min(first.damping_ratio, second.damping_ratio) * contact.inertia;
    return;
  }
  const double time = std::max(std::midpoint(first.time_constant, second.time_constant),
                               run.settings.is_on("disable.refsafe") ? 0 : 2 * run.clock.dt);
  const double inverse_frequency = time * std::midpoint(first.damping_ratio, second.damping_ratio);
  contact.stiffness = contact.inertia / (inverse_frequency * inverse_frequency);
  contact.damping = 2 * contact.inertia / time;
}

Table contact_table(const Run& run, const RunCheck& check) {
  constexpr std::size_t kMaxListed = 12;
  Table table = {"Contacts",
                 with_oscillator({{"between"}, {"gap (mm)", true}, {"effective mass", true}}),
                 {},
                 {}};
  std::vector<ContactFigures> contacts = check.mechanics->contacts;
  std::ranges::stable_sort(contacts, {}, [](const ContactFigures& contact) {
    return std::tuple(contact.is_coarse, contact.separation > 0.01,
                      static_cast<float>(contact.inertia));
  });
  if (run.solver->is_mujoco) {
    for (ContactFigures& contact : contacts) take_solref(run, contact);
  }
  const bool is_spring = check.explicit_parts.contacts;
  for (const ContactFigures& contact :
       std::span(contacts).first(std::min(contacts.size(), kMaxListed))) {
    Cell verdict = {run.solver->has(Feature::kContactStiffness) ? "implicit" : "rigid",
                    Tone::kGood};
    if (is_spring)
      verdict = run.clock.dt < contact.explicit_max_dt() || std::isinf(contact.inertia)
                    ? Cell{"explicit"}
                    : Cell{"explicit: UNSTABLE", Tone::kBad};
    const Cell gap =
        contact.is_coarse
            ? Cell{"far: coarse", Tone::kFaint}
            : Cell{fmt::format("{:.1f}", std::round(1e4 * contact.separation) / 10 + 0.0)};
    table.rows.push_back(with_oscillator({{owner_name(run.model(), contact.shape_a) + ", " +
                                           owner_name(run.model(), contact.shape_b)},
                                          gap},
                                         contact, run.clock.dt, verdict));
  }
  if (contacts.size() > kMaxListed)
    table.footnotes.push_back(
        {fmt::format("The nearest and lightest of {}; --format json has all.", contacts.size()),
         Tone::kFaint});
  if (!run.solver->has(Feature::kContactStiffness))
    table.footnotes.push_back(
        {"This solver ignores ke and kd, so these figures hold only for a penalty solver.",
         Tone::kFaint});
  return table;
}

Table summary_table(const Plan& plan, const CheckReport& report) {
  const bool is_verified = report.runs[0].measured.has_value();
  Table table = {
      plan.name,
      {{"run"}, {"solver"}, {"Δt", true}, {"ω_n·Δt", true}, {"ζ", true}, {"predicted max Δt"}},
      {},
      {}};
  if (is_verified) table.columns.push_back({"measured"});
  table.columns.push_back({"verdict"});
  for (std::size_t index = 0; index < plan.runs.size(); ++index) {
    const Run& run = plan.runs[index];
    const RunCheck& check = report.runs[index];
    const Stiffness worst = check.stiffness.value_or(Stiffness{kMissing, kMissing});
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{run.label},
                                                  {run.solver->name},
                                                  {step_text(run.clock.dt)},
                                                  number_cell(worst.omega_n_dt),
                                                  number_cell(worst.zeta),
                                                  {prediction_text(run, check)}});
    if (is_verified) row.push_back({measured_text(check.measured)});
    Names codes;
    for (const Finding& finding : check.findings) {
      if (finding.level != Level::kNote && !contains(codes, finding.code))
        codes.push_back(finding.code);
    }
    const bool fails = std::ranges::count(check.findings, Level::kError, &Finding::level) > 0;
    row.push_back(codes.empty() ? Cell{"ok", Tone::kGood}
                                : Cell{(fails ? "FAIL: " : "") + join(codes, ", "),
                                       fails ? Tone::kBad : Tone::kPlain});
  }
  table.footnotes.push_back(
      {"The greatest ω_n·Δt and least ζ of any drive, spring or penalty contact, at the start "
       "pose. The prediction is for the joints together, under the run's solver.",
       Tone::kFaint});
  if (!is_verified)
    table.footnotes.push_back({"--verify measures the longest stable step.", Tone::kFaint});
  if (is_verified && plan.runs.size() == 1 &&
      !report.runs[0].measured.value_or(Boundary()).failure.empty())
    table.footnotes.push_back({"Just over the measured step it " +
                               report.runs[0].measured.value_or(Boundary()).failure + "."});
  if (is_verified && !report.runs.back().measured)
    table.footnotes.push_back(
        {fmt::format("Only the first {} different settings are measured.", kMaxVerified),
         Tone::kFaint});
  return table;
}

// A sweep of `collide_as` gives a row for each form.
Table mesh_table(const Plan& plan) {
  Table table = {"Meshes",
                 {{"body"}, {"triangles", true}, {"collides as"}, {"from the mesh, mm", true}},
                 {},
                 {}};
  std::set<const CompiledScene*> scenes;
  std::set<std::pair<std::string, std::uint64_t>> listed;
  for (const Run& run : plan.runs) {
    if (!scenes.insert(run.compiled.get()).second) continue;
    for (const auto& [body, mesh] : mesh_uses(run.model().scene)) {
      if (listed.emplace(body, mesh->digest).second)
        table.rows.push_back({{body},
                              {std::to_string(mesh->given_triangles)},
                              {describe_form(*mesh)},
                              {fmt::format("{:.2f}", 1e3 * mesh->deviation)}});
    }
  }
  table.footnotes.push_back(
      {"The distance is the greatest found between the shape that collides and the mesh.",
       Tone::kFaint});
  return table;
}

Table finding_table(const Plan& plan, const CheckReport& report) {
  Table table = {"Findings", {{"level"}, {"code"}, {"what and where"}}, {}, {}};
  for (const SharedFinding& finding : report.findings) {
    table.rows.push_back(
        {{name_of(finding.level), finding.level == Level::kError ? Tone::kBad : Tone::kPlain},
         {finding.code},
         {describe(finding, plan)}});
  }
  return table;
}

// Whether all runs have the same springs, step and solver, as when only targets or iterations vary.
bool share_their_springs(const Plan& plan, const CheckReport& report) {
  const auto same = [](const SpringFigures& a, const SpringFigures& b) {
    return a.dof == b.dof && a.stiffness == b.stiffness && a.damping == b.damping;
  };
  return std::ranges::all_of(plan.runs,
                             [&](const Run& run) {
                               return run.clock.dt == plan.runs[0].clock.dt &&
                                      run.solver == plan.runs[0].solver;
                             }) &&
         std::ranges::all_of(report.runs, [&](const RunCheck& check) {
           return std::ranges::equal(check.mechanics->springs, report.runs[0].mechanics->springs,
                                     same);
         });
}

}  // namespace

Table drive_table(const Run& run) {
  Plan plan;
  plan.runs = {run};
  return spring_table(run, check_plan(plan).runs[0]);
}

std::vector<Table> check_tables(const std::vector<CheckedSweep>& files) {
  Table summary = {"Files",
                   {{"file"}, {"dofs", true}, {"errors", true}, {"warnings", true}, {"verdict"}},
                   {},
                   {}};
  Table findings = finding_table({}, {});
  for (const auto& [file, plan, report, input_error] : files) {
    const auto count = [&all = report.findings](Level level) {
      return Cell{std::to_string(std::ranges::count(all, level, &Finding::level))};
    };
    Cell verdict = report.has_error() ? Cell{"FAIL", Tone::kBad} : Cell{"ok", Tone::kGood};
    if (!input_error.empty()) verdict = {"FAIL: it cannot be read", Tone::kBad};
    summary.rows.push_back(
        {{file},
         {report.runs.empty() ? "" : std::to_string(report.runs[0].mechanics->dofs)},
         count(Level::kError),
         count(Level::kWarning),
         verdict});
    std::ranges::move(finding_table(plan, report).rows, std::back_inserter(findings.rows));
  }
  if (findings.rows.empty()) return {summary};
  return {summary, findings};
}

std::vector<Table> check_tables(const Plan& plan, const CheckReport& report) {
  std::vector<Table> tables;
  if (plan.runs.size() == 1) {
    const Run& run = plan.runs[0];
    const RunCheck& check = report.runs[0];
    tables = {joint_table(run.model(), *check.mechanics), spring_table(run, check),
              contact_table(run, check)};
  } else if (!plan.runs.empty() && share_their_springs(plan, report)) {
    tables = {spring_table(plan.runs[0], report.runs[0])};
    tables[0].footnotes.push_back(
        {"Every run has these gains. The inertias are the first's.", Tone::kFaint});
  }
  if (!plan.runs.empty()) tables.push_back(mesh_table(plan));
  if (!plan.runs.empty()) tables.push_back(summary_table(plan, report));
  if (report.findings.empty()) tables.back().footnotes.push_back({"No findings.", Tone::kGood});
  tables.push_back(finding_table(plan, report));
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace steel_sweep
