// Checks for drives that an explicit PD or a delay upsets.
#include <fmt/core.h>

#include "lib/study/check/check.h"
#include "lib/study/check/faults.h"

namespace steel_sweep {
namespace {

// Holding a spring's force for a period T, where the solver alone would for a step h, acts as a
// damping of -ke·(T - h)/2.
void check_hold(const Run& run, const SpringFigures& drive, Findings& findings) {
  const ModelDof& dof = run.model().dofs[drive.dof];
  const double period = 1 / run.pd_ticks.hz;
  const double needed = dof.ke * (period - run.clock.dt) / 2 - dof.damping;
  if (!dof.has_explicit_pd || run.pd_ticks.is_every_step() || dof.kd >= needed) return;
  // Dry friction may still keep a small swing from growing.
  const bool is_sure = dof.friction == 0;
  findings.add_on_joint(is_sure ? Level::kError : Level::kWarning,
                        is_sure ? "unstable-joint" : "near-unstable-joint",
                        run.model().source_of(dof.body),
                        fmt::format("its explicit PD holds each force for {}, which makes it swing "
                                    "ever wider unless `kd` is over {}; raise `kd` or `pd_hz`",
                                    step_text(period), format_rounded(needed, 3)));
}

// A delay lies outside the drive's own loop, and inside a controller's.
void check_delay(const Run& run, const SpringFigures& drive, Findings& findings) {
  const ModelDof& dof = run.model().dofs[drive.dof];
  const double phase = drive.omega_n() * dof.delay;  // rad
  if (!has_controller(run) || !(phase > portable::kPi / 2)) return;
  findings.add_on_joint(
      Level::kWarning, "long-delay", run.model().source_of(dof.body),
      fmt::format("its `delay` of {} is {} rad of the drive's own swing, so feedback from the "
                  "controller may excite it; check that the controller allows for it",
                  step_text(dof.delay), format_rounded(phase, 3)));
}

}  // namespace

void find_actuator_faults(const Run& run, const Mechanics& mechanics, const PdLoad& load,
                          Findings& findings) {
  if (load.ratio >= kNearInstability) {
    const bool is_over = load.ratio >= 1;
    findings.add_on_joint(
        is_over ? Level::kError : Level::kWarning,
        is_over ? "unstable-joint" : "near-unstable-joint",
        run.model().source_of(run.model().dofs[load.dof].body),
        fmt::format("its explicit PD holds each force for {}, and its gains are {} times what that "
                    "keeps stable; "
                    "raise `pd_hz` or the step rate, lower `kd` and `ke`, or add `armature`",
                    step_text(1 / run.pd_ticks.hz), format_rounded(load.ratio, 3)));
  }
  for (const SpringFigures& spring : mechanics.springs) {
    if (!spring.is_drive) continue;
    check_hold(run, spring, findings);
    check_delay(run, spring, findings);
  }
}

}  // namespace steel_sweep
