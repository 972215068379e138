#include "lib/measure/monitor_setup.h"

#include <algorithm>
#include <numeric>

#include "kernels/measure/fall_through.h"
#include "kernels/measure/supplied_energy.h"
#include "kernels/precise/lane_access.h"
#include "lib/sim/topology.h"

namespace steel_sweep {
namespace {

constexpr float kFar = 1e15F;  // m. Its square is still a float.

bool has_tracker(Quantity quantity) {
  using enum Quantity;
  constexpr std::array kScalarOnly = {
      kClothSag,  kDeviation, kRows,          kAwakeBodies, kCreepRate, kExpression, kJointGap,
      kJointBend, kTilt,      kGraspRotation, kContactSlip, kAirTime,   kLogError};
  return std::ranges::count(kScalarOnly, quantity) == 0;
}

double goal_of(const Metric& metric, const Measurement& measurement, std::size_t dof) {
  const double time = measurement.world->controls->last_taken_before(metric.to.value_or(kInfinity));
  return measure::fixed_goal_of(metric, judged_dof(measurement, dof))
      .value_or(measurement.wanted_target(dof, time));
}

// Returns a rest height, or a joint's goal. Without one, a tracker takes its origin or the drive's
// target.
std::optional<double> level_of(const Metric& metric, const Measurement& measurement,
                               std::size_t subject) {
  if (metric.kind->quantity == Quantity::kTrackingError)
    return measure::fixed_goal_of(metric, judged_dof(measurement, subject));
  if (contains(metric.kind->keys, "target")) return goal_of(metric, measurement, subject);
  return metric.rest_z;
}

void add_trackers(const Metric& metric, const Measurement& measurement, Monitor& monitor) {
  using enum Quantity;
  const Model& model = measurement.model();
  const Quantity quantity = metric.kind->quantity;
  const measure::Window window = measurement.window_of(metric);
  int against = kernels::kAnyShape;
  if (!metric.against.empty()) {
    against = static_cast<int>(monitor.shape_flags.size() / model.shapes.size());
    for (const ModelShape& shape : model.shapes)
      monitor.shape_flags.push_back(std::ranges::count(metric.against, shape.owner) > 0 ? 1 : 0);
  }
  if (quantity == kPenetration || quantity == kContactForce) monitor.info.needs_touches = 1;
  for (const std::size_t subject : tracked_subjects(metric, measurement)) {
    const std::optional<double> level = level_of(metric, measurement, subject);
    kernels::TrackerOf<float>& tracker = monitor.trackers.emplace_back();
    tracker.level = narrow(level.value_or(0));
    tracker.band = narrow(metric.band.value_or(-1));
    tracker.impact = static_cast<float>(metric.impact);
    monitor.tracker_infos.push_back(
        {quantity, metric.reduce, static_cast<int>(subject), metric.relative_to, against,
         measures_from_window(metric) ? window.first_step : 0, window.first_step, window.last_step,
         level ? 1 : 0, metric.unit == "%" ? 1 : 0});
  }
}

// Nothing can jump through a plane.
bool can_jump_through_another(const Model& model, std::size_t shape) {
  for (std::size_t other = 0; other < model.shapes.size(); ++other) {
    if (model.shapes[other].kind != ShapeKind::kPlane && may_collide(model, shape, other))
      return true;
  }
  return false;
}

// For a centre to get from clear of another shape to past its middle, one of the two must move by
// over half its own thickness between collision passes.
void add_body_monitors(const Measurement& measurement, Monitor& monitor) {
  const Model& model = measurement.model();
  std::vector<kernels::BodyMonitorOf<float>>& bodies = monitor.bodies;
  bodies.resize(model.bodies.size());
  for (std::size_t body = 0; body < bodies.size(); ++body) {
    bodies[body].safe_travel = bodies[body].seen_travel = kFar;
    bodies[body].centre = narrow(model.bodies[body].centre);
  }
  const double passes = measurement.world->options.collide_every;
  const bool looks_ahead = !compound_bodies(model).empty() || has_triangles(model);
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    const ModelShape& shape = model.shapes[index];
    monitor.safe_depths.push_back(
        measure::has_centre(shape_info_of(model, shape)) ? narrow(shape.thickness / 2) : kFar);
    if (shape.body == kNoBody || !can_jump_through_another(model, index)) continue;
    kernels::BodyMonitorOf<float>& body = at(bodies, shape.body);
    const double reach = length(shape.pose.position - model.body_of(shape).centre) +
                         (shape.kind == ShapeKind::kSphere ? 0 : shape.radius);
    body.reach = std::max(body.reach, narrow(reach));
    body.safe_travel = std::min(body.safe_travel, narrow(shape.thickness / 2 / passes));
    // The other solvers find contacts only as far out as they need them. So do meshes and
    // compounds.
    const double seen = measurement.solver().is_steel && !looks_ahead ? shape.material.gap : 0;
    body.seen_travel =
        std::min(body.seen_travel, narrow(std::max(seen, shape.thickness / 2) / passes));
  }
}

}  // namespace

bool needs_every_sample(const Metric& metric) {
  // A reference that is known only at its frames may have none at the window's end.
  return metric.reduce != Reduce::kFinal || metric.kind->quantity == Quantity::kDeviation ||
         metric.kind->quantity == Quantity::kContactSlip ||
         metric.kind->quantity == Quantity::kAirTime;
}

bool measures_from_window(const Metric& metric) {
  using enum Quantity;
  const Quantity quantity = metric.kind->quantity;
  return quantity == kCreepRate || quantity == kGraspSlip || quantity == kOvershoot ||
         quantity == kUnsettled || quantity == kGraspRotation;
}

bool is_tracked(const Metric& metric, const Measurement& measurement) {
  constexpr int kMaxCountedSteps = 1 << 24;  // A tracker counts in floats.
  // A lane has only the target that has reached its joint.
  const bool needs_request =
      measurement.has_delay && metric.kind->quantity == Quantity::kTrackingError;
  return !needs_request && metric.reduce != Reduce::kP95 && needs_every_sample(metric) &&
         has_tracker(metric.kind->quantity) && measurement.clock.samples.is_every_step() &&
         measurement.clock.steps < kMaxCountedSteps;
}

bool tracks_every_dof(const Metric& metric, const Measurement& measurement) {
  constexpr std::size_t kMaxTrackers = 2048;
  const Quantity quantity = metric.kind->quantity;
  return measurement.has_other_variants && quantity >= Quantity::kJointPosition &&
         quantity <= Quantity::kLimitExcess &&
         measurement.metrics->size() * measurement.model().dofs.size() <= kMaxTrackers;
}

std::vector<std::size_t> tracked_subjects(const Metric& metric, const Measurement& measurement) {
  if (!is_tracked(metric, measurement)) return {};
  if (!tracks_every_dof(metric, measurement)) return metric.bodies;
  std::vector<std::size_t> dofs(measurement.model().dofs.size());
  std::iota(dofs.begin(), dofs.end(), 0);
  return dofs;
}

measure::Dof judged_dof(const Measurement& measurement, std::size_t dof) {
  return {measurement.model().dofs[dof], measurement.has_target_velocity(dof)};
}

std::vector<double> goals_of(const Metric& metric, const Measurement& measurement) {
  if (!contains(metric.kind->keys, "target")) return {};
  std::vector<double> goals;
  for (const std::size_t dof : metric.bodies) goals.push_back(goal_of(metric, measurement, dof));
  return goals;
}

std::shared_ptr<const Monitor> make_monitor(const Measurement& measurement) {
  constexpr float kFirstSpeedMark = 0.25F;  // m²/s²
  const Model& model = measurement.model();
  const auto has_role = [&](Role role) {
    return std::ranges::any_of(model.bodies,
                               [&](const ModelBody& body) { return body.info.role == role; });
  };
  const bool tracks_pushes =
      has_role(Role::kKinematic) || (has_role(Role::kFree) && !model.articulations.empty());
  // A solver in maximal coordinates computes its dof states only when it reports touches.
  const bool needs_dofs = measurement.solver().maximal_coordinates && !model.dofs.empty();
  Monitor monitor;
  monitor.info.is_on = 1;
  monitor.info.screens = measurement.clock.samples.is_every_step() ? 1 : 0;
  monitor.info.needs_touches = tracks_pushes || needs_dofs ? 1 : 0;
  monitor.info.accounts_for_touches = tracks_pushes ? 1 : 0;
  for (const Metric& metric : *measurement.metrics) {
    if (is_tracked(metric, measurement)) add_trackers(metric, measurement, monitor);
  }
  monitor.info.tracker_count = static_cast<int>(monitor.trackers.size());
  add_body_monitors(measurement, monitor);
  monitor.world = {
      .wants_judge = 0,
      .may_fall_through = 0,
      .doubts_meshes = 0,
      .buried_a = -1,
      .buried_b = -1,
      .is_muted = 0,
      .speed_mark = kFirstSpeedMark,
      .speed_limit = narrow(measurement.fault_limits.runaway_speed),
      .drive_swing = narrow(measure::drive_swing(has_explicit_drives(measurement.solver()))),
      .limits_effort = measurement.solver().has(Feature::kEffortLimit) ? 1.0F : 0.0F};
  return std::make_shared<const Monitor>(std::move(monitor));
}

}  // namespace steel_sweep
