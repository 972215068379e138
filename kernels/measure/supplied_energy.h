// The most energy that a scene's joints can have given its bodies, from frames alone.
//
// A drive or a spring gives no more than is stored in it, so only moving its target adds to the
// supply. An unstable one takes more, and that shows.
#pragma once

#include "kernels/measure/joint_samples.h"

namespace steel_sweep::measure {

// A stable explicit spring's energy swings up to 1/(1 - (ω·h/2)²) times what it was given. This is
// that factor at 99% of the longest stable step.
constexpr double kExplicitSwing = 50;

SHARED double drive_swing(const Brief& brief) {
  return brief.has_explicit_drives ? kExplicitSwing : 1;
}

SHARED double effort_of(const Brief& brief, const Axis& axis) {
  constexpr double kUnlimited = 3e38;  // Finite, so that it gives no work over no distance.
  return brief.limits_effort ? axis.effort_limit : kUnlimited;
}

// ∫ min(ke·x, effort) dx
SHARED double stored_in_drive(const Brief& brief, const Axis& axis, double error) {
  const double force = std::min(axis.ke * std::abs(error), effort_of(brief, axis));
  return force == 0 ? 0 : force * (std::abs(error) - force / axis.ke / 2);
}

// Of all of a tree's links, were the axis to move them at unit speed: a bound on its inertia.
SHARED double inertia_bound(const Model& model, const FrameView& frame, int index) {
  const Axis& axis = at(model.axes, index);
  Vector pivot;
  pose_by_joint(model, frame.states, frame.axes, axis.body, {},
                [&](int placed, const AxisLine& line) {
                  if (placed == index) pivot = line.point;
                });
  double inertia = axis.armature;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const ModelBody& link = model.bodies[body];
    if (link.link.tree != model.bodies[axis.body].link.tree) continue;
    const double arm = axis.turns ? length(frame.states[body].centre - pivot) + link.radius : 1;
    inertia += link.mass * arm * arm;
  }
  return inertia;
}

// Besides what is stored, whatever starts out of place may be put right within one step.
SHARED double supply_at_start(const Brief& brief, const FrameView& start) {
  const Model& model = brief.model;
  const auto thrown = [&](double inertia, double error) {
    return inertia * (error / brief.clock.dt) * (error / brief.clock.dt) / 2;
  };
  const auto thrown_along = [&](int axis, double error) {
    return error == 0 ? 0 : thrown(inertia_bound(model, start, axis), error);
  };
  const Controls controls = brief.controls.at_frame(0);
  double energy = 0;
  for (std::size_t index = 0; index < model.axes.size(); ++index) {
    const Axis& axis = model.axes[index];
    const auto [q, speed] = start.axes[index];
    const double spring = axis.stiffness * (q - axis.rest_q) * (q - axis.rest_q);
    energy += drive_swing(brief) * stored_in_drive(brief, axis, controls.axes[index].target - q) +
              (kExplicitSwing * spring + axis.armature * speed * speed) / 2 +
              thrown_along(static_cast<int>(index), limit_excess(axis, q));
  }
  for (const auto& [follower, leader, ratio, offset] : model.mimics)
    energy += thrown_along(follower, at(start.axes, follower).position -
                                         ratio * at(start.axes, leader).position - offset);
  for (const Loop& loop : model.loops) {
    const double gap = gap_of(model, start.states, loop);
    for (const ModelBody& body : model.bodies) {
      if (body.link.tree == loop.tree) energy += thrown(body.mass, gap);
    }
  }
  return energy;
}

// Brings Balance::supplied up to this frame.
SHARED void add_supply(const Watch& watch, const FrameView& frame) {
  if (frame.axes.empty()) return;
  const Brief& brief = *watch.brief;
  Balance& balance = *watch.balance;
  if (is_at_start(watch)) balance.supplied = supply_at_start(brief, frame);
  const double elapsed = frame.time - balance.time_before;
  const auto controls_at = [&](double time) {
    const auto step = static_cast<int>(std::lround(time / brief.clock.dt));
    return brief.controls.at_frame(brief.clock.frame_at(step));
  };
  const Controls held = controls_at(balance.time_before);
  const Controls next = controls_at(frame.time);
  for (std::size_t index = 0; index < frame.axes.size() && elapsed > 0; ++index) {
    const Axis& axis = brief.model.axes[index];
    const AxisControl& control = held.axes[index];
    const double q = frame.axes[index].position;
    const double moved = q - watch.axes_before[index].position;
    // A damper's power kd·(q̇_t - q̇)·q̇ is concave, so the mean speed bounds its mean.
    const double damper = axis.kd * (control.target_velocity - moved / elapsed) * moved;
    const double retargeting = stored_in_drive(brief, axis, next.axes[index].target - q) -
                               stored_in_drive(brief, axis, control.target - q);
    balance.supplied += std::max(control.force * moved, 0.0) +
                        std::clamp(damper, 0.0, effort_of(brief, axis) * std::abs(moved)) +
                        drive_swing(brief) * std::max(retargeting, 0.0);
  }
  copy_list(frame.axes, watch.axes_before);
}

}  // namespace steel_sweep::measure
