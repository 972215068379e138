#include "lib/study/check/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/yaml/read_values.h"
#include "lib/study/check/faults.h"
#include "lib/study/sweep/features.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

std::optional<Stiffness> worst_stiffness(const Run& run, const RunCheck& check) {
  std::optional<Stiffness> worst;
  const auto consider = [&](const Oscillator& oscillator, double lag) {
    if (!worst) worst = {0, kMissing, check.pd_load.ratio};
    worst = {std::fmax(worst->omega_n_dt, oscillator.omega_n() * lag),
             std::fmin(worst->zeta, oscillator.zeta()),
             std::fmax(worst->step_ratio, run.clock.dt / std::min(oscillator.explicit_max_dt(),
                                                                  check.solver_limit.dt))};
  };
  for (const SpringFigures& spring : check.mechanics->springs)
    consider(spring, lag_of(run, spring));
  for (const ContactFigures& contact : check.mechanics->contacts) {
    if (check.explicit_parts.contacts && std::isfinite(contact.inertia))
      consider(contact, run.clock.dt);
  }
  return worst;
}

void judge_joints(const Run& run, const StepLimit& limit, Findings& findings) {
  if (run.clock.dt < kNearInstability * limit.dt) return;
  const bool is_over = run.clock.dt >= limit.dt;
  findings.add(
      is_over ? Level::kError : Level::kWarning, is_over ? "unstable-joint" : "near-unstable-joint",
      run.model().source_of(run.model().dofs[limit.dof].body),
      fmt::format(
          "`{}` steps this joint's gains or spring explicitly, which is stable only below {}, and "
          "the step is {}; shorten it, lower the stiffness and damping, or add `armature`",
          run.solver->name, step_text(limit.dt), step_text(run.clock.dt)));
}

bool has_attachment_springs(const Run& run) {
  return run.solver->maximal_coordinates && run.solver->explicit_parts.spring &&
         std::ranges::any_of(run.model().bodies, [](const ModelBody& body) {
           return body.info.role >= Role::kJointed;
         });
}

// The built-in solvers step these implicitly.
bool has_unjudged_springs(const Run& run, const Explicit& parts) {
  const Model& model = run.model();
  return !is_built_in(run) && parts.spring &&
         (std::ranges::any_of(model.transmissions,
                              [](const ModelTransmission& one) { return one.stiffness > 0; }) ||
          std::ranges::any_of(model.actuators,
                              [](const ModelActuator& one) { return one.kp > 0; }));
}

// Each contact is judged alone, so this is only a warning: several contacts on a body add their
// stiffness, and an unstable contact that separates may do no harm.
void judge_contacts(const Run& run, const Mechanics& mechanics, Findings& findings) {
  const auto rank = [](const ContactFigures& contact) { return contact.explicit_max_dt(); };
  std::vector<ContactFigures> stiff;
  std::ranges::copy_if(
      mechanics.contacts, std::back_inserter(stiff),
      [&](const ContactFigures& contact) { return rank(contact) <= run.clock.dt; });
  std::ranges::stable_sort(stiff, {}, [&](const ContactFigures& contact) {
    return std::pair(contact.is_coarse, rank(contact));
  });
  const SceneModel& model = run.model();
  for (const ContactFigures& contact : stiff) {
    const auto [other, mover] = std::minmax(
        {contact.shape_a, contact.shape_b},
        [&](std::size_t a, std::size_t b) { return model.shapes[a].body < model.shapes[b].body; });
    findings.add(
        Level::kWarning, "unstable-contact", at(model.scene.bodies, model.shapes[mover].owner),
        fmt::format("its contact with `{}` is a spring that `{}` keeps stable only below {}{}, and "
                    "the step is {}; shorten it, or lower `ke` and `kd`",
                    owner_name(model, other), run.solver->name, step_text(rank(contact)),
                    contact.is_coarse ? " by a coarse estimate" : "", step_text(run.clock.dt)));
  }
}

RunCheck check_run(const Run& run, std::shared_ptr<const Mechanics> mechanics) {
  RunCheck check;
  check.mechanics = std::move(mechanics);
  check.explicit_parts = explicit_parts_of(*run.solver, run.settings);
  check.solver_limit = step_limit(run.model(), *check.mechanics, check.explicit_parts);
  check.pd_load = explicit_pd_load(run, *check.mechanics);
  check.stiffness = worst_stiffness(run, check);
  Findings findings;
  judge_joints(run, check.solver_limit, findings);
  if (check.explicit_parts.contacts) judge_contacts(run, *check.mechanics, findings);
  find_actuator_faults(run, *check.mechanics, check.pd_load, findings);
  find_body_faults(run.model(), *run.solver, findings);
  find_joint_faults(run, *check.mechanics, findings);
  find_contact_faults(run, *check.mechanics, findings);
  check.findings = findings.list();
  check.has_attachment_springs = has_attachment_springs(run);
  if (check.has_attachment_springs)
    check.findings.push_back(
        {Level::kWarning, "unpredicted-step", run.compiled->scene_name,
         fmt::format("`{}` holds the joints together by explicit springs, which may need a shorter "
                     "step than is predicted; `check --verify` measures it",
                     run.solver->name),
         run.compiled->document->place});
  if (has_unjudged_springs(run, check.explicit_parts))
    check.findings.push_back(
        {Level::kWarning, "unpredicted-step", run.compiled->scene_name,
         fmt::format("`{}` steps the springs of tendons and actuators explicitly, which the "
                     "predicted step leaves out; `check --verify` measures it",
                     run.solver->name),
         run.compiled->document->place});
  if (is_drawn_friction_overruled(run))
    check.findings.push_back(
        {Level::kError, "idle-draw", run.compiled->scene_name,
         "the `mu` that `randomize` draws changes no contact, since the other shape's prevails by "
         "its `priority` or by `friction_combine`; draw `material.mu`",
         run.compiled->document->place});
  if (const Node* dropped = run.compiled->document->find("dropped")) {
    std::vector<const Node*> items = one_or_many(*dropped);
    if (run.file && run.file->is_whole) {
      const auto first = items.begin() + static_cast<std::ptrdiff_t>(run.file->first_dropped);
      items.erase(first, first + static_cast<std::ptrdiff_t>(run.file->dropped_count));
    }
    for (const Node* item : items) {
      check.findings.push_back({Level::kError, "dropped", run.compiled->scene_name,
                                read_text(*item) + "; so this is not the model of that file",
                                item->place});
    }
  }
  for (const std::string& line : describe_dropped_physics(run))
    check.findings.push_back({Level::kError, "ignored-by-solver", run.compiled->scene_name, line,
                              run.compiled->document->place});
  for (Finding& finding : check.findings) {
    // What a file's or script's own solver ignores, it ignores for the user too.
    if (run.file && run.file->is_as_written && finding.code == "ignored-by-solver")
      finding.level = Level::kWarning;
    if (finding.level == Level::kError)
      check.errors.push_back(
          {finding.code, fmt::format("`{}`: {}", finding.where, finding.message)});
    if (!contains(run.allowed, finding.code)) continue;
    finding.level = Level::kNote;
    finding.message += " (allowed)";
  }
  return check;
}

// Adds what an extreme of `randomize` has, and the scene as written lacks. Only stability and what
// the solver ignores are taken over, since no world need start as the extreme does.
void add_findings_of_extreme(const RunCheck& extreme, RunCheck& check) {
  constexpr const char* kWhere = ", at an end of `randomize`'s ranges";
  const Names codes = {"unstable-joint",   "near-unstable-joint", "ignored-by-solver",
                       "long-delay",       "joint-friction-off",  "velocity-limits-off",
                       "effort-limits-off"};
  const auto is_new = [&](const std::string& code, const auto& known) {
    return contains(codes, code) &&
           std::ranges::none_of(known, [&](const auto& one) { return one.code == code; });
  };
  for (Finding finding : extreme.findings) {
    finding.message += kWhere;
    if (is_new(finding.code, check.findings)) check.findings.push_back(std::move(finding));
  }
  for (const auto& [code, message] : extreme.errors) {
    if (is_new(code, check.errors)) check.errors.push_back({code, message + kWhere});
  }
  if (!extreme.stiffness) return;
  const Stiffness own = check.stiffness.value_or(*extreme.stiffness);
  check.stiffness = {std::fmax(own.omega_n_dt, extreme.stiffness->omega_n_dt),
                     std::fmin(own.zeta, extreme.stiffness->zeta),
                     std::fmax(own.step_ratio, extreme.stiffness->step_ratio)};
}

}  // namespace

std::string step_text(double seconds) {
  return std::isfinite(seconds) ? format_rounded(1e3 * seconds, 3) + " ms" : "any";
}

CheckReport check_plan(const Plan& plan, bool in_full) {
  constexpr std::size_t kMaxCached = 256;
  CheckReport report;
  std::map<const CompiledScene*, std::shared_ptr<const Mechanics>> cache;
  std::map<std::tuple<std::string, std::string, std::string, Level>, std::size_t> indices;
  for (const Run& run : plan.runs) {
    if (cache.size() > kMaxCached) cache.clear();
    const auto mechanics_of = [&](const Run& own) {
      std::shared_ptr<const Mechanics>& known = cache[own.compiled.get()];
      return known ? known : known = std::make_shared<const Mechanics>(analyse(own));
    };
    const std::shared_ptr<const Mechanics> mechanics = mechanics_of(run);
    RunCheck& check = report.runs.emplace_back(check_run(run, mechanics));
    for (const Run& extreme : extremes_of(run))
      add_findings_of_extreme(check_run(extreme, mechanics_of(extreme)), check);
    if (in_full)
      check.explicit_limit = step_limit(run.model(), *mechanics, {true, true, true, true, true});
    if (!in_full) check.mechanics.reset();
    for (const Finding& finding : check.findings) {
      const auto [entry, is_new] = indices.try_emplace(
          {run.compiled->scene_name, finding.code,
           finding.where == run.compiled->scene_name ? finding.message : finding.where,
           finding.level},
          report.findings.size());
      if (is_new) report.findings.push_back({finding, report.runs.size() - 1, 0});
      ++report.findings[entry->second].runs;
    }
  }
  std::ranges::stable_sort(report.findings, std::greater<>(), &Finding::level);
  return report;
}

void add_checks(Plan& plan) {
  const CheckReport report = check_plan(plan, false);
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    plan.runs[run].stiffness = report.runs[run].stiffness;
    plan.runs[run].errors = report.runs[run].errors;
  }
  // Many findings with one code would bury the results.
  constexpr int kMaxOfAKind = 3;
  std::map<std::pair<std::string, Level>, int> counts;
  for (const SharedFinding& finding : report.findings) {
    const int count = ++counts[{finding.code, finding.level}];
    if (count > kMaxOfAKind + 1) continue;
    plan.notes.push_back(fmt::format(
        "{} [{}: {}]",
        count <= kMaxOfAKind ? describe(finding, plan)
                             : "there is more of this kind, which `steel-sweep check` lists",
        name_of(finding.level), finding.code));
  }
}

std::string describe(const SharedFinding& finding, const Plan& plan) {
  std::string text =
      fmt::format("{}: `{}`: {}", describe(finding.place), finding.where, finding.message);
  if (finding.runs >= plan.runs.size()) return text;
  return fmt::format("{} (in `{}`{})", text, plan.runs[finding.first_run].label,
                     finding.runs > 1
                         ? " and " + count_of(static_cast<long long>(finding.runs) - 1, "other run")
                         : "");
}

}  // namespace steel_sweep
