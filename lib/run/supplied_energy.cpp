#include "lib/run/supplied_energy.h"

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

// A stable explicit spring's energy swings up to 1/(1 - (ω·h/2)²) times what it was given. This is
// that factor at 99% of the longest stable step.
constexpr double kExplicitSwing = 50;

double effort_of(const Run& run, const ModelAxis& axis) {
  return run.solver->has(Feature::kEffortLimit) ? axis.effort_limit : kLargestNumber;
}

// ∫ min(ke·x, effort) dx
double stored_in_drive(const Run& run, const ModelAxis& axis, double error) {
  const double force = std::min(axis.ke * std::abs(error), effort_of(run, axis));
  return force == 0 ? 0 : force * (std::abs(error) - force / axis.ke / 2);
}

// Of all of a tree's links, were the axis to move them at unit speed: a bound on its inertia.
double inertia_bound(const Model& model, const Frame& frame, const AxisLine& line,
                     const ModelAxis& axis) {
  double inertia = axis.armature;
  for (const std::size_t body : at(model.trees, model.bodies[axis.body].link.tree).links) {
    const double arm =
        axis.turns ? length(frame.states[body].centre - line.point) + model.bodies[body].radius : 1;
    inertia += model.bodies[body].mass * arm * arm;
  }
  return inertia;
}

}  // namespace

// In maximal coordinates a drive may act anew in each pass, and so be many times too stiff.
SuppliedEnergy::SuppliedEnergy(const Run& run)
    : run_(&run),
      drive_swing_(run.solver->explicit_parts.drive_stiffness || run.solver->maximal_coordinates
                       ? kExplicitSwing
                       : 1) {}

// Besides what is stored, whatever starts out of place may be put right within one step.
double SuppliedEnergy::at_start(const Frame& start) const {
  const Model& model = run_->model();
  const std::vector<AxisLine> lines = axis_lines(model, start.states, start.axes);
  const auto thrown = [&](double inertia, double error) {
    return inertia * (error / run_->clock.dt) * (error / run_->clock.dt) / 2;
  };
  const auto thrown_along = [&](int axis, double error) {
    return error == 0
               ? 0
               : thrown(inertia_bound(model, start, at(lines, axis), at(model.axes, axis)), error);
  };
  double energy = 0;
  for (std::size_t index = 0; index < model.axes.size(); ++index) {
    const ModelAxis& axis = model.axes[index];
    const auto [q, speed] = start.axes[index];
    energy +=
        drive_swing_ *
            stored_in_drive(*run_, axis, run_->controls->at_frame(0).axes[index].target - q) +
        (kExplicitSwing * axis.stiffness * (q - axis.rest_q) * (q - axis.rest_q) +
         axis.armature * speed * speed) /
            2 +
        thrown_along(static_cast<int>(index), std::max({axis.lower - q, q - axis.upper, 0.0}));
  }
  for (const ModelTree& tree : model.trees) {
    for (const auto& [follower, leader, ratio, offset] : tree.mimics)
      energy += thrown_along(follower, at(start.axes, follower).position -
                                           ratio * at(start.axes, leader).position - offset);
    for (const ModelLoop& loop : tree.loops) {
      for (const std::size_t body : tree.links)
        energy += thrown(model.bodies[body].mass, gap_of(model, start.states, loop));
    }
  }
  return energy;
}

double SuppliedEnergy::observe(const Frame& frame) {
  if (frame.axes.empty()) return 0;
  if (before_.empty()) supplied_ = at_start(frame);
  const double elapsed = frame.time - time_before_;
  const Clock& clock = run_->clock;
  const auto controls_at = [&](double time) {
    return &run_->controls->at_frame(
        clock.frame_at(static_cast<int>(std::lround(time / clock.dt))));
  };
  const Controls* held = controls_at(time_before_);
  const Controls* next = controls_at(frame.time);
  for (std::size_t index = 0; index < before_.size() && elapsed > 0; ++index) {
    const ModelAxis& axis = run_->model().axes[index];
    const AxisControl& control = held->axes[index];
    const double q = frame.axes[index].position;
    const double moved = q - before_[index].position;
    // A damper's power kd·(q̇_t - q̇)·q̇ is concave, so the mean speed bounds its mean.
    const double damper = axis.kd * (control.target_velocity - moved / elapsed) * moved;
    const double retargeting = stored_in_drive(*run_, axis, next->axes[index].target - q) -
                               stored_in_drive(*run_, axis, control.target - q);
    supplied_ += std::max(control.force * moved, 0.0) +
                 std::clamp(damper, 0.0, effort_of(*run_, axis) * std::abs(moved)) +
                 drive_swing_ * std::max(retargeting, 0.0);
  }
  before_ = frame.axes;
  time_before_ = frame.time;
  return supplied_;
}

}  // namespace steel_sweep
