#include "lib/study/advice/suspects.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/check/check.h"

namespace steel_sweep {
namespace {

using Suspects = std::vector<Suspect>;

bool has_option(const Run& run, const char* name) { return run.settings.find(name) != nullptr; }

void suspect_capacity(const Run& run, Suspects& suspects) {
  Names settings;
  for (const char* name : {kFreeBodyRows, kArticulationRows}) {
    if (has_option(run, name) && !contains(run.automatic, name))
      settings.push_back(fmt::format("{}=auto", name));
  }
  if (!settings.empty())
    suspects.push_back({"The solver has too few rows for the contacts and joints", settings});
}

// `material` reaches only the shapes that have no value of their own.
void suspect_gap(const Run& run, const std::string& cause, double gap, Suspects& suspects) {
  suspects.push_back({cause, {fmt::format("material.gap={}", gap)}});
  Names everywhere = {fmt::format("bodies.*.gap={}", gap)};
  if (run.model().ground() != nullptr) everywhere.push_back(fmt::format("ground.gap={}", gap));
  suspects.push_back({cause, everywhere});
}

void suspect_gaps(const Run& run, Suspects& suspects) {
  const std::vector<ModelShape>& shapes = run.model().shapes;
  if (shapes.size() < 2 || !run.solver->has(Feature::kGap)) return;
  const auto is_mesh = [](const ModelShape& shape) {
    return shape.kind == ShapeKind::kMesh && shape.body == kNoBody;
  };
  const auto gap_of = [](const ModelShape& shape) { return shape.material.gap; };
  const auto [narrowest, widest] = std::ranges::minmax(shapes, {}, gap_of);
  const bool has_seams = std::ranges::count(shapes, kNoBody, &ModelShape::body) > 1 ||
                         std::ranges::any_of(shapes, is_mesh);
  if (has_seams && gap_of(widest) > 0)
    suspect_gap(
        run,
        "A body catches on a seam, since it has a contact with the edge of the next shape or "
        "triangle once that is within their `gap`",
        0, suspects);
  if (const double usual = Material().gap; gap_of(narrowest) < usual)
    suspect_gap(run, "The `gap` is too narrow, so contacts are found only after shapes overlap",
                usual, suspects);
}

void suspect_damping(const Run& run, Suspects& suspects) {
  const auto is_damped = [](const ModelBody& body) {
    return body.info.role == Role::kFree && body.angular_damping > 0;
  };
  if (std::ranges::any_of(run.model().bodies, is_damped))
    suspects.push_back(
        {fmt::format("An `angular_damping` of {} a second slows every free body's spin",
                     format_rounded(run.settings.number("angular_damping"))),
         {"angular_damping=0"}});
}

void suspect_friction_rule(const Run& run, Suspects& suspects) {
  const std::vector<ModelShape>& shapes = run.model().shapes;
  if (shapes.empty() || !has_option(run, "friction_combine")) return;
  const auto [least, most] =
      std::ranges::minmax(shapes, {}, [](const ModelShape& shape) { return shape.material.mu; });
  const std::string& rule = run.settings.text("friction_combine");
  for (const char* other : {"min", "max"}) {
    if (least.material.mu == most.material.mu || rule == other) continue;
    suspects.push_back(
        {fmt::format("A contact takes the {} of its two shapes' `mu`, which here run from {} to {}",
                     rule, format_rounded(least.material.mu), format_rounded(most.material.mu)),
         {fmt::format("friction_combine={}", other)}});
  }
  // Newton has no other rule than the average, so there the ground must match the slippery shape.
  if (const ModelShape* ground = run.model().ground();
      ground != nullptr && ground->material.mu > least.material.mu && rule != "min")
    suspects.push_back({"The ground's `mu` adds to that of a slippery shape",
                        {"ground.mu=" + format_exact(least.material.mu)}});
}

void suspect_drive_mode(const Run& run, Suspects& suspects) {
  const auto is_driven = [](const ModelDof& dof) { return dof.as_solved().is_driven(); };
  if (!has_option(run, "drive_mode") || std::ranges::none_of(run.model().dofs, is_driven)) return;
  if (run.settings.text("drive_mode") == "rows") {
    suspects.push_back(
        {"A drive that is a row overpowers limits and contacts until the iterations converge",
         {"drive_mode=augmented"}});
  } else {
    suspects.push_back({"An augmented drive is sluggish at its `effort_limit`, and can exceed it",
                        {"drive_mode=rows"}});
  }
}

void suspect_integrator(const Run& run, Suspects& suspects) {
  if (explicit_parts_of(*run.solver, run.settings).drive_damping && has_option(run, "integrator"))
    suspects.push_back(
        {"This integrator takes a drive's `kd` explicitly", {"integrator=implicitfast"}});
}

Names step_times(const Run& run, double factor) {
  if (has_option(run, "substeps") && factor < 1)
    return {"substeps=" + format_rounded(run.settings.number("substeps") / factor)};
  return {"dt=" + format_rounded(run.clock.dt * factor, 6)};
}

void suspect_rounding(const Run& run, Suspects& suspects) {
  constexpr double kTinyStep = 2.5e-4;  // s
  for (const double factor : {10, 100}) {
    if (run.clock.dt * factor > 10 * kTinyStep) continue;
    suspects.push_back(
        {"The step is so short that float32 rounds away part of each step's motion, so "
         "it needs a longer step",
         step_times(run, factor)});
  }
}

void suspect_effort(const Run& run, Suspects& suspects) {
  constexpr double kVeryStiff = 5;  // ω_n·Δt
  std::string cause = "The iterations have not converged";
  if (run.stiffness && run.stiffness->omega_n_dt > kVeryStiff)
    cause = fmt::format(
        "A drive is so stiff (ω_n·Δt is {}) that it overpowers contacts and couplings, so it needs "
        "softer gains or many more iterations",
        format_rounded(run.stiffness->omega_n_dt, 3));
  for (const int factor : {4, 16, 64}) {
    if (has_option(run, "iterations"))
      suspects.push_back(
          {cause,
           {fmt::format("iterations={}", factor * run.settings.integer("iterations"))},
           true});
    if (factor == 4)
      suspects.push_back({"The step is too long", step_times(run, 1.0 / factor), true});
  }
}

// These change the task, and would hide a solver's fault, so they come last.
void suspect_task(const Run& run, Suspects& suspects) {
  constexpr std::size_t kMaxNamed = 24;  // Settings in one line of advice.
  const Model& model = run.model();
  if (model.shapes.size() > 1 && has_option(run, "contact_friction_scale"))
    suspects.push_back({"Friction is too low to bear the load, so the shapes need a higher `mu`",
                        {"contact_friction_scale=" +
                         format_exact(4 * run.settings.number("contact_friction_scale"))}});
  for (const double factor : {4, 100}) {
    Names gains;
    for (std::size_t index = 0; index < model.dofs.size(); ++index) {
      const ModelDof& dof = model.dofs[index];
      if (!dof.is_scalar || dof.ke == 0) continue;
      for (const auto& [key, value] :
           {std::pair("ke", dof.ke * factor), {"kd", dof.kd * std::sqrt(factor)}})
        gains.push_back(
            fmt::format("joints.{}.{}={}", model.dof_name(index), key, format_rounded(value, 6)));
    }
    if (!gains.empty() && gains.size() <= kMaxNamed)
      suspects.push_back({"The drives are too soft", gains});
  }
}

}  // namespace

std::vector<Suspect> suspects_of(const Run& run) {
  Suspects suspects;
  for (const auto add :
       {suspect_capacity, suspect_gaps, suspect_damping, suspect_friction_rule, suspect_drive_mode,
        suspect_integrator, suspect_rounding, suspect_effort, suspect_task})
    add(run, suspects);
  return suspects;
}

std::string describe_cure(const Suspect& suspect) {
  Names settings;
  for (std::string setting : suspect.settings)
    settings.push_back("`" + setting.replace(setting.find('='), 1, ": ") + "`");
  return fmt::format("{}. It passes with {}.", suspect.cause, join(settings, " and "));
}

Names causes_in_model(const Run& run) {
  Plan plan;
  plan.runs = {run};
  Names causes;
  for (const SharedFinding& finding : check_plan(plan, false).findings) {
    if (contains({"target-outside-limits", "tumbling-links"}, finding.code))
      causes.push_back(fmt::format("`{}`: {}.", finding.where, finding.message));
  }
  return causes;
}

}  // namespace steel_sweep
