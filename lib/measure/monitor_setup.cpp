#include "lib/measure/monitor_setup.h"

#include <algorithm>
#include <numeric>

#include "kernels/measure/fall_through.h"
#include "kernels/measure/supplied_energy.h"
#include "lib/sim/topology.h"
#include "lib/study/sweep/limits.h"

namespace steel_sweep {
namespace {

constexpr float kFar = 1e15F;  // m. Its square is still a float.

bool has_tracker(Quantity quantity) {
  using enum Quantity;
  constexpr std::array kScalarOnly = {kClothSag,  kDeviation,  kRows,     kAwakeBodies,
                                      kCreepRate, kExpression, kJointGap, kJointBend};
  return std::ranges::count(kScalarOnly, quantity) == 0;
}

double goal_of(const Metric& metric, const Run& run, const ModelDof& dof) {
  const double time = run.controls->last_taken_before(metric.to.value_or(kInfinity));
  return measure::fixed_goal_of(metric, judged_dof(dof)).value_or(dof.target.at(time));
}

// A rest height, or a joint's goal. Without one, a tracker takes its origin or the drive's target.
std::optional<double> level_of(const Metric& metric, const Run& run, std::size_t subject) {
  if (metric.kind->quantity == Quantity::kTrackingError)
    return measure::fixed_goal_of(metric, judged_dof(run.model().dofs[subject]));
  if (contains(metric.kind->keys, "target")) return goal_of(metric, run, run.model().dofs[subject]);
  return metric.rest_z;
}

void add_trackers(const Metric& metric, const Run& run, MonitorArrays& arrays) {
  using enum Quantity;
  const Model& model = run.model();
  const Quantity quantity = metric.kind->quantity;
  const measure::Window window = window_of(metric, run);
  int against = kernels::kAnyShape;
  if (!metric.against.empty()) {
    against = static_cast<int>(arrays.shape_flags.size() / model.shapes.size());
    for (const ModelShape& shape : model.shapes)
      arrays.shape_flags.push_back(std::ranges::count(metric.against, shape.owner) > 0 ? 1 : 0);
  }
  if (quantity == kPenetration || quantity == kContactForce) arrays.links.needs_touches = 1;
  for (const std::size_t subject : tracked_subjects(metric, run)) {
    arrays.trackers.push_back(
        {quantity, metric.reduce, static_cast<int>(subject), metric.relative_to, against,
         measures_from_window(metric) ? window.first_step : 0, window.first_step, window.last_step,
         level_of(metric, run, subject) ? 1 : 0, metric.unit == "%" ? 1 : 0});
  }
}

void write_trackers(const Lane& lane, const Run& run) {
  std::size_t next = 0;
  for (const Metric& metric : run.metrics()) {
    for (const std::size_t subject : tracked_subjects(metric, run)) {
      kernels::TrackerOf<float> tracker{};
      tracker.level = narrow(level_of(metric, run, subject).value_or(0));
      tracker.band = narrow(metric.band.value_or(-1));
      tracker.impact = static_cast<float>(metric.impact);
      scatter(lane, kernels::kTrackers, next++, tracker);
    }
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
void write_body_monitors(const Lane& lane, const Run& run) {
  const Model& model = run.model();
  std::vector<kernels::BodyMonitorOf<float>> bodies(model.bodies.size());
  for (std::size_t body = 0; body < bodies.size(); ++body) {
    bodies[body].safe_travel = bodies[body].seen_travel = kFar;
    bodies[body].centre = narrow(model.bodies[body].centre);
  }
  const double passes = run.settings.number("collide_every");
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    const ModelShape& shape = model.shapes[index];
    scatter(lane, kernels::kSafeDepths, index,
            measure::has_centre(shape_info_of(model, shape)) ? narrow(shape.thickness / 2) : kFar);
    if (shape.body == kNoBody || !can_jump_through_another(model, index)) continue;
    kernels::BodyMonitorOf<float>& body = at(bodies, shape.body);
    const double reach = length(shape.pose.position - model.body_of(shape).centre) +
                         (shape.kind == ShapeKind::kSphere ? 0 : shape.radius);
    body.reach = std::max(body.reach, narrow(reach));
    body.safe_travel = std::min(body.safe_travel, narrow(shape.thickness / 2 / passes));
    // The other solvers find contacts only as far out as they need them.
    const double seen = run.solver->name == "steel" ? shape.material.gap : 0;
    body.seen_travel =
        std::min(body.seen_travel, narrow(std::max(seen, shape.thickness / 2) / passes));
  }
  for (std::size_t body = 0; body < bodies.size(); ++body)
    scatter(lane, kernels::kBodyMonitors, body, bodies[body]);
}

}  // namespace

bool needs_every_sample(const Metric& metric) {
  // A reference that is known only at its frames may have none at the window's end.
  return metric.reduce != Reduce::kFinal || metric.kind->quantity == Quantity::kDeviation;
}

bool measures_from_window(const Metric& metric) {
  using enum Quantity;
  const Quantity quantity = metric.kind->quantity;
  return quantity == kCreepRate || quantity == kGraspSlip || quantity == kOvershoot ||
         quantity == kUnsettled;
}

bool is_tracked(const Metric& metric, const Run& run) {
  constexpr int kMaxCountedSteps = 1 << 24;  // A tracker counts in floats.
  return needs_every_sample(metric) && has_tracker(metric.kind->quantity) &&
         run.clock.samples.is_every_step() && run.clock.steps < kMaxCountedSteps;
}

bool tracks_every_dof(const Metric& metric, const Run& run) {
  constexpr std::size_t kMaxTrackers = 2048;
  const Quantity quantity = metric.kind->quantity;
  return run.has_other_variants && quantity >= Quantity::kJointPosition &&
         quantity <= Quantity::kLimitExcess &&
         run.metrics().size() * run.model().dofs.size() <= kMaxTrackers;
}

std::vector<std::size_t> tracked_subjects(const Metric& metric, const Run& run) {
  if (!is_tracked(metric, run)) return {};
  if (!tracks_every_dof(metric, run)) return metric.bodies;
  std::vector<std::size_t> dofs(run.model().dofs.size());
  std::iota(dofs.begin(), dofs.end(), 0);
  return dofs;
}

measure::Dof judged_dof(const ModelDof& dof) {
  return {dof, dof.body, dof.is_scalar, dof.target_velocity.is_set()};
}

std::vector<double> goals_of(const Metric& metric, const Run& run) {
  if (!contains(metric.kind->keys, "target")) return {};
  std::vector<double> goals;
  for (const std::size_t dof : metric.bodies)
    goals.push_back(goal_of(metric, run, run.model().dofs[dof]));
  return goals;
}

MonitorArrays monitor_arrays(const Run& run) {
  const Model& model = run.model();
  const auto has_role = [&](Role role) {
    return std::ranges::any_of(model.bodies,
                               [&](const ModelBody& body) { return body.info.role == role; });
  };
  const bool energies =
      has_role(Role::kKinematic) || (has_role(Role::kFree) && !model.articulations.empty());
  // A solver in maximal coordinates works out its axes only along with the touches.
  const bool needs_dofs = run.solver->maximal_coordinates && !model.dofs.empty();
  MonitorArrays arrays;
  arrays.links.is_on = 1;
  arrays.links.screens = run.clock.samples.is_every_step() ? 1 : 0;
  arrays.links.needs_touches = energies || needs_dofs ? 1 : 0;
  arrays.links.accounts_for_touches = energies ? 1 : 0;
  for (const Metric& metric : run.metrics()) {
    if (is_tracked(metric, run)) add_trackers(metric, run, arrays);
  }
  arrays.links.tracker_count = static_cast<int>(arrays.trackers.size());
  return arrays;
}

void write_monitor(const Lane& lane, const Run& run) {
  constexpr float kFirstSpeedMark = 0.25F;  // m²/s²
  scatter(lane, kernels::kWorldMonitor, 0,
          kernels::WorldMonitorOf<float>{
              .wants_judge = 0,
              .may_fall_through = 0,
              .is_muted = 0,
              .speed_mark = kFirstSpeedMark,
              .speed_limit = narrow(run.settings.number("runaway_speed")),
              .drive_swing = narrow(measure::drive_swing(has_explicit_drives(*run.solver))),
              .limits_effort = run.solver->has(Feature::kEffortLimit) ? 1.0F : 0.0F});
  write_body_monitors(lane, run);
  write_trackers(lane, run);
}

}  // namespace steel_sweep
