#include "lib/study/check/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/sweep/rates.h"

namespace steel_sweep {
namespace {

// Returns the run with its joints nudged, so that an unstable mode has something to grow from, and
// with its first controls held.
Run nudged(const Run& run, const RunCheck& check) {
  constexpr double kNudge = 0.01;  // rad/s or m/s
  CompiledScene compiled = *run.compiled;
  compiled.metrics.clear();
  compiled.random.reset();
  compiled.model.scene.controller.reset();
  double size = kNudge;
  for (ModelDof& dof : compiled.model.dofs) {
    if (dof.is_scalar) dof.qd += size *= -0.9;
    if (std::abs(size) < kNudge / 2) size *= 2;
  }
  Run trial = run;
  trial.compiled = std::make_shared<const CompiledScene>(std::move(compiled));
  trial.controls = std::make_shared<const ControlTable>(holding(run.controls->at_tick(0)));
  trial.limits.clear();
  trial.errors.clear();
  // Just under its limit a spring's energy swings widely, and stays bounded.
  if (std::isfinite(check.solver_limit.dt)) trial.settings.set("runaway_energy", kLargestNumber);
  return trial;
}

// Returns the failure, or an empty string if the step is stable. Near the limit a mode grows by a
// fraction of a percent a step.
std::string try_step(Run trial, double dt, const RunContext& context) {
  constexpr int kStepsPerFrame = 20;
  // s. Over a much longer time, free fall would look like divergence.
  constexpr double kLongestTime = 20;
  const double steps = std::clamp(kLongestTime / dt, 200.0, 4000.0);
  const double fps = 1 / (kStepsPerFrame * dt);
  trial.pd_ticks =
      endless_cadence(trial.settings.number_or("pd_hz", trial.settings.number("control_hz")), dt);
  trial.clock = make_clock({dt, fps, fps, kInfinity}, std::floor(steps / kStepsPerFrame) / fps);
  const Diagnosis found = simulate({{&trial}}, context, "verifying")[0].diagnosis;
  // A declared limit that gives way at a long step is no sign of instability.
  return found.status == Status::kOk || found.status == Status::kInvalid
             ? ""
             : fmt::format("{}: {}", name_of(found.status), found.message);
}

// Doubles the step until it fails, then bisects the boundary to within 0.3%.
Boundary find_boundary(const Run& run, const RunCheck& check, const RunContext& context) {
  constexpr double kLongestStep = 0.1;  // s, unless the prediction is beyond it
  const Run trial = nudged(run, check);
  const double predicted = check.solver_limit.dt;
  const double longest = std::max({kLongestStep, run.clock.dt, predicted < 1 ? 2 * predicted : 0});
  Boundary boundary;
  const auto holds_at = [&](double dt) {
    std::string failure = try_step(trial, dt, context);
    if (!failure.empty()) boundary = {boundary.stable_dt, dt, std::move(failure)};
    if (dt < boundary.unstable_dt) boundary.stable_dt = dt;
    return dt < boundary.unstable_dt;
  };
  double dt = std::min(run.clock.dt / 16, predicted / 3);
  while (holds_at(dt) && dt < longest) dt = std::min(2 * dt, longest);
  for (int halving = 0;
       halving < 8 && boundary.stable_dt > 0 && std::isfinite(boundary.unstable_dt); ++halving)
    holds_at(std::sqrt(boundary.stable_dt * boundary.unstable_dt));
  return boundary;
}

std::string all_but_step(const Run& run) {
  std::string key = run.compiled->fingerprint;
  for (const auto& [name, value] : run.settings.entries()) {
    if (!contains({"dt", "substeps", "fps"}, name)) key += "\n" + name + "=" + to_text(value);
  }
  return key;
}

}  // namespace

void verify(const Plan& plan, const RunContext& context, CheckReport& report) {
  std::map<std::string, Boundary> known;
  std::optional<SharedFinding> failed;
  for (std::size_t index = 0; index < plan.runs.size(); ++index) {
    const Run& run = plan.runs[index];
    RunCheck& check = report.runs[index];
    const std::string key = all_but_step(run);
    if (!known.contains(key) && known.size() >= kMaxVerified) continue;
    if (!known.contains(key)) known[key] = find_boundary(run, check, context);
    const Boundary& boundary = check.measured.emplace(known[key]);
    if (run.clock.dt < boundary.unstable_dt || contains(run.allowed, "measured-unstable")) continue;
    check.findings.push_back(
        {Level::kError, "measured-unstable", run.compiled->scene_name,
         fmt::format("its step is {} ms, and one of {} ms already fails ({}); shorten it",
                     format_rounded(1e3 * run.clock.dt, 3),
                     format_rounded(1e3 * boundary.unstable_dt, 3), boundary.failure),
         run.compiled->document->place});
    if (!failed) failed = {check.findings.back(), index, 0};
    ++failed->runs;
  }
  if (failed) report.findings.insert(report.findings.begin(), *failed);
}

}  // namespace steel_sweep
