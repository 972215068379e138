// The most energy that a scene's joints can have given its bodies.
//
// A drive or a spring gives no more than is stored in it, so only moving its target adds to the
// supply. An unstable drive gives the bodies more than the supply, which reveals it.
#pragma once

#include "kernels/measure/islands.h"
#include "kernels/measure/joint_samples.h"

namespace steel_sweep::measure {

// Returns a bound on a dof's inertia: that of all its articulation's links, if it moved them all.
SHARED double inertia_bound(const Model& model, const FrameView& frame, int index) {
  const Dof& dof = at(model.dofs, index);
  Vector pivot;
  pose_by_joint(model, frame.states, frame.dofs, dof.body, {},
                [&](int placed, const DofLine& line) {
                  if (placed == index) pivot = line.point;
                });
  double inertia = dof.armature;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const ModelBody& link = model.bodies[body];
    if (link.info.articulation != model.bodies[dof.body].info.articulation) continue;
    const double arm = dof.is_angular ? length(frame.states[body].centre - pivot) + link.radius : 1;
    inertia += link.mass * arm * arm;
  }
  return inertia;
}

// Adds the energy stored in drives and springs at the start, and the kinetic energy that correcting
// each initial limit, mimic or loop error within one step would give.
SHARED void add_supply_at_start(const MetricsState& metrics, const FrameView& start) {
  const MetricsConfig& config = *metrics.config;
  const Model& model = config.model;
  const auto thrown = [&](double inertia, double error) {
    return inertia * (error / config.clock.dt) * (error / config.clock.dt) / 2;
  };
  const auto throw_along = [&](int dof, double error) {
    if (error != 0)
      metrics.energies[at(model.dofs, dof).body].supplied +=
          thrown(inertia_bound(model, start, dof), error);
  };
  for (std::size_t index = 0; index < model.dofs.size(); ++index) {
    const Dof& dof = model.dofs[index];
    const formulas::Drive<double> drive = drive_of(config, dof);
    const auto [q, speed] = start.dofs[index];
    const double spring = dof.stiffness * (q - dof.rest_q) * (q - dof.rest_q);
    metrics.energies[dof.body].supplied +=
        drive.swing * formulas::stored_in_drive(drive, control_of(metrics, 0, index).target - q) +
        (kExplicitSwing * spring + dof.armature * speed * speed) / 2;
    throw_along(static_cast<int>(index), limit_excess(dof, q));
  }
  for (const ModelMimic& mimic : model.mimics)
    throw_along(mimic.follower, mimic_error(mimic, start.dofs));
  for (const ModelLoop& loop : model.loops) {
    const double gap = gap_of(model, start.states, loop);
    for (std::size_t body = 0; body < model.bodies.size(); ++body) {
      if (model.bodies[body].info.articulation == loop.articulation)
        metrics.energies[body].supplied += thrown(model.bodies[body].mass, gap);
    }
  }
}

// Adds the drives' work in a world without a monitor. Between samples, each joint is taken to move
// steadily.
SHARED void add_sampled_supply(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  const int first = metrics.search->step_before;
  const List<const DofState> before = recall(metrics, kPreviousRow).dofs;
  for (int step = first, end = 0; step < frame.step && !frame.dofs.empty(); step = end) {
    end = config.controls.varies()
              ? std::min(config.clock.controls.next_step_after(step), frame.step)
              : frame.step;
    const ControlView held = controls_at(config, step);
    const ControlView next = controls_at(config, end);
    for (std::size_t index = 0; index < frame.dofs.size(); ++index) {
      const Dof& dof = config.model.dofs[index];
      const formulas::Drive<double> drive = drive_of(config, dof);
      const DofControl& control = held.dofs[index];
      const double each_step =
          (frame.dofs[index].position - before[index].position) / (frame.step - first);
      const double q = before[index].position + each_step * (end - first);
      metrics.energies[dof.body].supplied +=
          formulas::driving_work(drive, control.target_velocity, control.force,
                                 each_step * (end - step), each_step / config.clock.dt) +
          formulas::retargeting_work(drive, control.target - q, next.dofs[index].target - q);
    }
  }
}

// The same for a world that its caller steers. Call this before its controls change, too.
SHARED void add_steered_supply(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  const double elapsed = (frame.step - metrics.search->steered_step) * config.clock.dt;
  metrics.search->steered_step = frame.step;
  for (std::size_t index = 0; index < frame.dofs.size(); ++index) {
    const Dof& dof = config.model.dofs[index];
    SteeredDof& steered = metrics.steered_dofs[index];
    const double moved = frame.dofs[index].position - steered.position;
    steered.position = frame.dofs[index].position;
    if (elapsed > 0)
      metrics.energies[dof.body].supplied +=
          formulas::driving_work(drive_of(config, dof), steered.control.target_velocity,
                                 steered.control.force, moved, moved / elapsed);
  }
}

// Adds the work of applied wrenches in a world without a monitor. It is known only over a single
// step, so with fewer samples the energy of a body that is pushed has no bound.
SHARED void add_wrench_supply(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  const List<const BodyState> before = recall(metrics, kPreviousRow).states;
  const bool is_steered = metrics.status->is_steered;
  for (const BodyWrench& wrench : is_steered ? List<const BodyWrench>(metrics.steered_wrenches)
                                             : controls_at(config, frame.step - 1).wrenches) {
    metrics.energies[wrench.body].supplied +=
        formulas::pushing_work(wrench, before[wrench.body], config.clock.dt) +
        formulas::pushing_work(wrench, frame.states[wrench.body], config.clock.dt);
    if (!config.clock.samples.is_every_step() && !is_steered)
      metrics.energies[island_of(metrics, wrench.body)].is_pushed = true;
  }
}

// Returns the energy in J that the body's joint and kinematic bodies have supplied to it so far.
SHARED double supplied_to(const MetricsState& metrics, const FrameView& frame, std::size_t body) {
  using BodyMonitor = kernels::BodyMonitorOf<float>;
  using DofMonitor = kernels::DofMonitorOf<float>;
  double supplied = metrics.energies[body].supplied;
  if (!frame.is_monitored()) return supplied;
  const kernels::BodyInfo& info = metrics.config->model.bodies[body].info;
  for (int dof = info.first_dof; dof < info.first_dof + info.dof_count; ++dof)
    supplied +=
        widen(number_in<DofMonitor>(frame.lane, kernels::kDofMonitors,
                                    static_cast<std::size_t>(dof), offsetof(DofMonitor, supplied)));
  return supplied + widen(number_in<BodyMonitor>(frame.lane, kernels::kBodyMonitors, body,
                                                 offsetof(BodyMonitor, supplied)));
}

}  // namespace steel_sweep::measure
