// Detects tunnelling: a body passing into or through something that should have stopped it. The
// test needs only poses, so it works for any engine.
//
// Each shape's centre is tracked. A centre that enters another shape has fallen through if it comes
// out on the far side, or if it stays inside. A soft contact pushes it back out the way it came.
//
// A plank can pass through a rail though neither centre comes near the other shape. So for each
// pair, the point of one shape's core that is nearest to the other shape (the probe) is tracked
// too. A thin shape's core lies so near its surface that a probe counts only if it comes out on the
// far side.
#pragma once

#include "kernels/collision/pair_filter.h"
#include "kernels/measure/crossings.h"
#include "kernels/measure/metrics_state.h"
#include "kernels/measure/walls.h"

namespace steel_sweep::measure {

// A plane has no centre, and a static mesh needs none.
SHARED bool has_centre(const kernels::ShapeInfo& info) {
  return info.group != 0 && info.type != ShapeKind::kPlane &&
         (info.type != ShapeKind::kMesh || info.body != kNoBody);
}

SHARED Placement placement_of(const Model& model, const Shape& shape, const BodyState& state) {
  return {pose_of(at(model.bodies, shape.info.body), state) * shape.pose, state.velocity};
}

SHARED Transform start_pose_of(const MetricsState& metrics, const Shape& shape) {
  return pose_in(metrics.config->model, recall(metrics, kStartRow).states, shape.info.body) *
         shape.pose;
}

// The shapes at two times.
struct Motion {
  const MetricsState& metrics;
  List<const Placement> before, now;
  int steps;           // The number of steps from `before` to `now`.
  double time;         // s, at `now`
  bool doubts_meshes;  // A mesh may have gone deep into something.
};

// A point of the shape `mover`, tracked against the shape `other`.
struct Approach {
  const Motion& motion;
  std::size_t mover, other;
  Vector probe = {};  // From the mover's centre, in its frame.

  SHARED Vector point() const { return motion.metrics.config->model.shapes[mover].centre + probe; }

  SHARED bool is_centre() const { return probe == Vector{}; }
  SHARED PenetrationPoint& entry() const {
    return motion.metrics.entries[mover + (is_centre() ? 0 : motion.now.size())];
  }
  SHARED bool is_followed() const {
    return entry().is_inside && entry().other == other && entry().probe == probe;
  }
  SHARED bool are_opposite(const Vector& normal, const Vector& another) const {
    // The thresholds are cosines, below zero so that adjacent faces of a box are not opposite.
    return dot(normal, another) < (is_centre() ? -0.1 : -0.5);
  }
};

// Returns the depth beyond which the point counts as inside. A point that starts near or in the
// other shape must go deeper than it started, by half its own shape's thickness.
SHARED double surface_level(const Approach& approach) {
  const MetricsState& metrics = approach.motion.metrics;
  const Shape& mover = metrics.config->model.shapes[approach.mover];
  const Shape& other = metrics.config->model.shapes[approach.other];
  const Vector start =
      to_local(start_pose_of(metrics, other), start_pose_of(metrics, mover) * approach.point());
  return std::max(depth_in(other, start) + mover.thickness / 2, 0.0);
}

SHARED Vector in_world(const Approach& approach, const Vector& normal) {
  return approach.motion.now[approach.other].pose.rotation * normal;
}

SHARED void enter(const Approach& approach, const Crossing& crossing) {
  KERNEL_ASSERT(!approach.entry().is_inside);
  approach.entry() = {true,
                      approach.other,
                      approach.probe,
                      crossing.point,
                      crossing.normal,
                      0,
                      in_world(approach, crossing.normal),
                      approach.motion.time};
  ++approach.motion.metrics.search->entry_count;
}

// Returns whether the point left by the far side. A probe's normals must be opposite in world axes
// too, because a wheel that spins on a point has not passed through it.
SHARED bool leave(const Approach& approach, const Vector& normal) {
  PenetrationPoint& entry = approach.entry();
  KERNEL_ASSERT(entry.is_inside && approach.motion.metrics.search->entry_count > 0);
  entry.is_inside = false;
  --approach.motion.metrics.search->entry_count;
  return approach.are_opposite(entry.normal, normal) &&
         (approach.is_centre() ||
          approach.are_opposite(entry.world_normal, in_world(approach, normal)));
}

// A rim that is pressed a little way into a soft side may slide along it, and out at its far end.
SHARED bool is_graze(const Approach& approach, double depth) {
  return !approach.is_centre() &&
         depth < approach.motion.metrics.config->model.shapes[approach.other].thickness / 2;
}

// Whether the path was straight. Between samples that are several steps apart, that is assumed only
// if the body was heading along the line at one end. Otherwise it may have bounced round the shape.
SHARED bool is_straight(const Approach& approach) {
  constexpr double kAligned = 0.98;  // A cosine.
  const auto& [motion, mover, other, probe] = approach;
  if (motion.steps == 1) return true;
  const MetricsConfig& config = *motion.metrics.config;
  const Vector path = motion.now[mover].pose.position - motion.now[other].pose.position -
                      (motion.before[mover].pose.position - motion.before[other].pose.position);
  const Vector fall = config.model.gravity * (motion.steps * config.clock.dt / 2);
  const auto along_path = [&](const Vector& velocity) {
    return dot(velocity, path) >= kAligned * length(velocity) * length(path);
  };
  const Vector leaving = motion.before[mover].velocity - motion.before[other].velocity;
  const Vector arriving = motion.now[mover].velocity - motion.now[other].velocity;
  return along_path(leaving) || along_path(leaving + fall) || along_path(arriving - fall);
}

// Whether a line whose ends are both outside passes through the shape. No contact lets a centre go
// in and out within one step, so for a centre even cutting a corner counts.
SHARED bool jumps_through(const Approach& approach, double level, const Vector& from,
                          const Vector& to) {
  const MetricsConfig& config = *approach.motion.metrics.config;
  const Shape& shape = config.model.shapes[approach.other];
  const Vector deepest = deepest_point(shape, from, to);
  const double depth = depth_in(shape, deepest) - level;
  if (depth <= 0 || is_graze(approach, depth)) return false;
  return (approach.is_centre() && approach.motion.steps == 1 &&
          depth > config.fall_through_depth) ||
         approach.are_opposite(crossing_between(shape, level, from, deepest).normal,
                               crossing_between(shape, level, to, deepest).normal);
}

SHARED bool passes_solid(const Approach& approach, const Vector& from, const Vector& to) {
  const auto& [motion, mover, other, probe] = approach;
  const MetricsConfig& config = *motion.metrics.config;
  const Shape& shape = config.model.shapes[other];
  PenetrationPoint& entry = approach.entry();
  const double first = depth_in(shape, from);
  const double last = depth_in(shape, to);
  const bool is_followed = approach.is_followed();
  // Depth changes no faster than position does.
  if (!is_followed && first + last + length(to - from) <= 0) return false;
  const double level = surface_level(approach);
  if (!is_followed && std::max(first, last) <= level) {
    // A thrown body's arc stands up to g·t²/8 above the line.
    const double elapsed = motion.steps == 1 ? 0 : motion.steps * config.clock.dt;
    const Vector lift =
        inverse(motion.now[other].pose.rotation) * config.model.gravity * (-elapsed * elapsed / 8);
    return is_straight(approach) && jumps_through(approach, level, from, to) &&
           jumps_through(approach, level, from + lift, to + lift);
  }
  if (!entry.is_inside)
    enter(approach, first > level ? Crossing{from, outward_normal(shape, from)}
                                  : crossing_between(shape, level, from, to));
  if (!approach.is_followed()) return false;
  if (!approach.is_centre())
    entry.deepest = std::max(entry.deepest, depth_in(shape, deepest_point(shape, from, to)));
  if (last > level) return false;
  return leave(approach,
               first > level ? crossing_between(shape, level, to, from).normal : entry.normal) &&
         !is_graze(approach, entry.deepest);
}

// A mesh has no inside, so one crossing is taken as the way in and the next as the way out.
SHARED bool passes_mesh(const Approach& approach, Vector from, const Vector& to) {
  constexpr double kClear = 1e-9;  // m
  const MetricsState& metrics = approach.motion.metrics;
  const PenetrationPoint& entry = approach.entry();
  if (entry.is_inside ? !approach.is_followed() : !is_straight(approach)) return false;
  for (int crossings = 0; crossings < 8; ++crossings) {
    const std::optional<Crossing> crossing =
        first_piercing(metrics.config->model.shapes[approach.other].mesh(), from, to);
    if (!crossing) break;
    if (!entry.is_inside) {
      enter(approach, {crossing->point, crossing->normal * -1});
    } else if (leave(approach, crossing->normal)) {
      return true;
    }
    from = crossing->point + crossing->normal * kClear;
  }
  return false;
}

// If the other shape rotates, the path in its frame is curved, so the path is tested in pieces.
SHARED_APART bool passes_through(const Approach& approach) {
  constexpr double kMaxPieceAngle = 0.1;  // rad
  const auto& [motion, mover, other, probe] = approach;
  const Shape& shape = motion.metrics.config->model.shapes[other];
  const Transform& before = motion.before[other].pose;
  const Transform& now = motion.now[other].pose;
  const Vector first = motion.before[mover].pose * approach.point() - before.position;
  const Vector last = motion.now[mover].pose * approach.point() - now.position;
  if (shape.kind != ShapeKind::kPlane && !approach.is_followed() &&
      misses_ball(shape.radius, first, last))
    return false;
  const Rotation change = inverse(before.rotation) * now.rotation;
  const bool is_curved = 2 * length(change.imaginary) > kMaxPieceAngle;
  const Vector angle = is_curved ? rotation_vector(change) : Vector{};
  const int pieces = 1 + static_cast<int>(length(angle) / kMaxPieceAngle);
  Vector from = inverse(before.rotation) * first;
  for (int piece = 1; piece <= pieces; ++piece) {
    const double share = static_cast<double>(piece) / pieces;
    const Rotation rotation =
        piece == pieces
            ? now.rotation
            : before.rotation * rotation_about(angle * (1 / length(angle)), share * length(angle));
    const Vector to = inverse(rotation) * between(first, last, share);
    // Over several steps it is unknown when the shape rotated, so only the end point is tested.
    if (is_curved && motion.steps > 1) from = inverse(now.rotation) * last;
    const Vector end = is_curved && motion.steps > 1 ? from : to;
    if (shape.kind == ShapeKind::kMesh ? passes_mesh(approach, from, end)
                                       : passes_solid(approach, from, end))
      return true;
    from = to;
  }
  return false;
}

SHARED Vector nearest_in_core(const Shape& shape, const Vector& point) {
  const auto [x, y, z] = shape.core;
  return {std::clamp(point.x, -x, x), std::clamp(point.y, -y, y), std::clamp(point.z, -z, z)};
}

// Finds the probe by alternating projections between the cores, and tests it. A mesh has no core,
// so against a mesh two opposite corners of the mover's core are the probes.
SHARED bool core_passes_through(const Motion& motion, std::size_t mover, std::size_t other) {
  constexpr int kProjections = 4;
  const List<const Shape> shapes = motion.metrics.config->model.shapes;
  const auto passes = [&](const Vector& probe) {
    return !(probe == Vector{}) && passes_through({motion, mover, other, probe});
  };
  const PenetrationPoint& entry = motion.metrics.entries[mover + shapes.size()];
  if (entry.is_inside && entry.other == other) return passes(Vector(entry.probe));
  if (shapes[mover].core == Vector{}) return false;
  if (shapes[other].kind == ShapeKind::kMesh)
    return passes(shapes[mover].core) || passes(shapes[mover].core * -1);
  const Transform relative = inverse(motion.before[other].pose) * motion.before[mover].pose;
  Vector probe;
  for (int round = 0; round < kProjections; ++round)
    probe = nearest_in_core(shapes[mover],
                            to_local(relative, nearest_in_core(shapes[other], relative * probe)));
  return passes(probe);
}

SHARED Vector centre_in(const Motion& motion, List<const Placement> placements, std::size_t index) {
  const Shape& shape = motion.metrics.config->model.shapes[index];
  const Transform& pose = placements[index].pose;
  return shape.kind == ShapeKind::kMesh ? pose * shape.centre : pose.position;
}

// Sorts the shapes' centres. Returns the search margin in m, twice the farthest any shape has
// moved.
SHARED double sort_centres(const Motion& motion) {
  for (Sorted& item : motion.metrics.sorted_shapes)
    item.place = sorting_place(centre_in(motion, motion.now, item.index));
  sort_by_place(motion.metrics.sorted_shapes);
  double squared = 0;
  for (std::size_t shape = 0; shape < motion.now.size(); ++shape) {
    const Vector shift =
        centre_in(motion, motion.now, shape) - centre_in(motion, motion.before, shape);
    squared = std::max(squared, dot(shift, shift));
  }
  return 2 * std::sqrt(squared);
}

SHARED bool may_collide(const Model& model, std::size_t first, std::size_t second) {
  const int listed =
      kernels::find_pair(model.listed_pairs.data(), static_cast<int>(model.listed_pairs.size()),
                         static_cast<int>(first), static_cast<int>(second));
  if (listed != kernels::kNotListed) return at(model.listed_pairs, listed).collides != 0;
  const Shape& a = model.shapes[first];
  const Shape& b = model.shapes[second];
  return kernels::may_meet(a.info, b.info) &&
         !kernels::is_excluded(model.exclusions.data(), static_cast<int>(model.exclusions.size()),
                               a.info.body, b.info.body);
}

// Returns a fault that names the movable shape as the one that fell.
SHARED Fault fall_of(const Model& model, std::size_t mover, std::size_t other) {
  return model.shapes[mover].info.part == kNoBody ? Fault{FaultKind::kFallThrough, 0, other, mover}
                                                  : Fault{FaultKind::kFallThrough, 0, mover, other};
}

// Tests both shapes' probes. So that a pair is tested once, `large` must be the larger or a mesh.
SHARED bool cores_pass(const Motion& motion, std::size_t small, std::size_t large, double margin) {
  const List<const Shape> shapes = motion.metrics.config->model.shapes;
  if (motion.steps > 1 || shapes[large].kind == ShapeKind::kPlane) return false;
  if (shapes[large].kind != ShapeKind::kMesh &&
      (shapes[small].radius > shapes[large].radius ||
       (shapes[small].radius == shapes[large].radius && small > large)))
    return false;
  const Vector apart = motion.now[small].pose.position - motion.now[large].pose.position;
  if (length(apart) > shapes[small].radius + shapes[large].radius + margin) return false;
  return core_passes_through(motion, small, large) || core_passes_through(motion, large, small);
}

// The thin parts of a mesh can cross another shape anywhere, so every one of its wall points is
// tested. That is slow, and is done only where the contacts leave room for doubt.
SHARED_APART bool wall_crosses(const Motion& motion, std::size_t mover, std::size_t other) {
  const MetricsState& metrics = motion.metrics;
  const Shape& mesh = metrics.config->model.shapes[mover];
  const Shape& shape = metrics.config->model.shapes[other];
  if (mesh.kind != ShapeKind::kMesh || shape.kind == ShapeKind::kPlane) return false;
  const Transform now = inverse(motion.now[other].pose) * motion.now[mover].pose;
  const Transform before =
      motion.steps > 1 ? now : inverse(motion.before[other].pose) * motion.before[mover].pose;
  const double travel =
      length(now.position - before.position) +
      2 * mesh.radius * length((inverse(before.rotation) * now.rotation).imaginary);
  const bool is_unseen = travel > std::max(metrics.config->model.contact_range, mesh.thickness);
  if (!(motion.doubts_meshes || is_unseen) ||
      misses_ball(shape.radius + mesh.radius, before.position, now.position))
    return false;
  const Transform start = inverse(start_pose_of(metrics, shape)) * start_pose_of(metrics, mesh);
  for (int index = 0; index < mesh.mesh().wall_points.count; ++index) {
    const Vector point = widened(records_of(mesh.mesh(), mesh.mesh().wall_points)[index]);
    if (!reaches_middle(shape, shape.thickness, before * point, now * point)) continue;
    // Shapes that start so deep in each other are being pushed apart.
    return !has_wall_within(mesh, shape, start);
  }
  return false;
}

SHARED Fault find_tunnelling(const Motion& motion) {
  const Model& model = motion.metrics.config->model;
  const List<Sorted> centres = motion.metrics.sorted_shapes;
  const auto count = static_cast<int>(centres.size());
  const double margin = sort_centres(motion);
  double widest_mesh = 0;  // m. A mesh's walls may be twice its radius from its centre.
  for (const Shape& shape : model.shapes) {
    if (shape.kind == ShapeKind::kMesh && has_centre(shape.info))
      widest_mesh = std::max(widest_mesh, 2 * shape.radius);
  }
  for (std::size_t other = 0; other < model.shapes.size(); ++other) {
    const Shape& shape = model.shapes[other];
    if (shape.info.group == 0) continue;
    const double reach =
        shape.kind == ShapeKind::kPlane ? kInfinity : 2 * shape.radius + widest_mesh + margin;
    const double coordinate = sorting_place(motion.now[other].pose.position);
    for (int next = kernels::bisect(
             count, [&](int i) { return at(centres, i).place < coordinate - reach; });
         next < count && at(centres, next).place <= coordinate + reach; ++next) {
      const std::size_t mover = at(centres, next).index;
      if (!may_collide(model, mover, other)) continue;
      if (passes_through({motion, mover, other}) || cores_pass(motion, mover, other, margin) ||
          wall_crosses(motion, mover, other))
        return fall_of(model, mover, other);
    }
  }
  return {};
}

// Finds a centre that is still inside after the recovery time, or a shape that has followed its
// probe right through a mesh. At the run's end, half the recovery time is enough. The fault's
// amount is the time spent inside, in s.
SHARED Fault find_sunken(const Motion& motion, bool is_last) {
  const MetricsState& metrics = motion.metrics;
  const Model& model = metrics.config->model;
  const double allowed = metrics.config->recovery_time * (is_last ? 0.5 : 1);
  for (std::size_t index = 0; index < metrics.entries.size() && metrics.search->entry_count > 0;
       ++index) {
    const PenetrationPoint& entry = metrics.entries[index];
    if (!entry.is_inside || motion.time - entry.time < allowed) continue;
    const std::size_t mover = index % model.shapes.size();
    const Shape& other = model.shapes[entry.other];
    const Vector centre =
        to_local(motion.now[entry.other].pose, centre_in(motion, motion.now, mover));
    if (index != mover && other.kind != ShapeKind::kMesh) continue;
    const double depth = other.kind == ShapeKind::kMesh
                             ? dot(entry.point - centre, entry.normal) -
                                   (index != mover ? model.shapes[mover].radius : 0)
                             : depth_in(other, centre);
    if (depth <= metrics.config->fall_through_depth) continue;
    Fault fault = fall_of(model, mover, entry.other);
    fault.amount = motion.time - entry.time;
    return fault;
  }
  return {};
}

// Returns the pose that the monitor kept from before the latest step, or else the last sample's.
SHARED BodyState state_before(const MetricsState& metrics, const FrameView& frame,
                              std::size_t body) {
  if (!monitors_every_step(metrics, frame)) return recall(metrics, kPreviousRow).states[body];
  const auto monitor =
      gather<kernels::BodyMonitorOf<float>>(frame.lane, kernels::kBodyMonitors, body);
  return widen(
      kernels::BodyStateOf<float>{monitor.previous_position, monitor.previous_orientation, {}, {}});
}

SHARED_APART Fault find_fall_through(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  const Model& model = config.model;
  for (const Particle& particle : frame.particles) {
    if (particle.position.z < model.cloth_floor) return {FaultKind::kClothFall};
  }
  const List<Placement> before = metrics.placements.row(0, model.shapes.size());
  const List<Placement> now = metrics.placements.row(1, model.shapes.size());
  for (std::size_t index = 0, next = 0; index < model.shapes.size(); ++index) {
    const Shape& shape = model.shapes[index];
    if (is_at_start(metrics)) {
      before[index] = now[index] = {shape.pose, {}};
      if (has_centre(shape.info)) metrics.sorted_shapes[next++].index = index;
    } else if (shape.info.body != kNoBody && shape.info.group != 0) {
      const auto body = static_cast<std::size_t>(shape.info.body);
      before[index] = placement_of(model, shape, state_before(metrics, frame, body));
      now[index] = placement_of(model, shape, frame.states[body]);
    }
  }
  if (is_at_start(metrics)) return {};
  const Motion motion = {
      metrics,
      before,
      now,
      monitors_every_step(metrics, frame) ? 1 : frame.step - metrics.search->step_before,
      frame.time,
      !monitors_every_step(metrics, frame) ||
          gather<kernels::WorldMonitorOf<float>>(frame.lane, kernels::kWorldMonitor, 0)
                  .doubts_meshes > 0};
  const Fault fault = find_tunnelling(motion);
  return fault.kind != FaultKind::kNone ? fault
                                        : find_sunken(motion, frame.step == config.clock.steps);
}

}  // namespace steel_sweep::measure
