// Notices a body passing into or through something that should have stopped it. It needs only
// poses, so it works the same for any engine.
#pragma once

#include "kernels/collision/pair_filter.h"
#include "kernels/measure/watch.h"

namespace steel_sweep::measure {

// Whether the line from → to meets a triangle at least `clearance` from the plane at either end.
SHARED bool pierces(const Solid& mesh, const Vector& from, const Vector& to, double clearance) {
  for (const Triangle& triangle : mesh.triangles) {
    const Vector a = at(mesh.points, triangle[0]) - from;
    const Vector b = at(mesh.points, triangle[1]) - from;
    const Vector c = at(mesh.points, triangle[2]) - from;
    const Vector area = cross(b - a, c - a);
    const double before = dot(area, a);
    const double after = before - dot(area, to - from);
    if (before * after >= 0 || std::abs(after) < clearance * length(area)) continue;
    const auto side = [&](const Vector& first, const Vector& second) {
      return dot(cross(first, second), to - from) * before >= 0;
    };
    if (side(a, b) && side(b, c) && side(c, a)) return true;
  }
  return false;
}

// Through a solid that holds a ball of that thickness about its centre.
SHARED bool crosses_core(const Solid& solid, double thickness, const Vector& from, const Vector& to,
                         double clearance) {
  const Vector path = to - from;
  if (dot(from, path) >= 0) return false;
  const Vector nearest = from - path * (dot(from, path) / dot(path, path));
  return dot(to, path) > 0 && depth_in(solid, from) < 0 &&
         length(nearest) < thickness / 2 - clearance;
}

SHARED bool crosses_box(const Vector& size, const Vector& from, const Vector& to, double clearance,
                        double leeway) {
  const Vector path = to - from;
  if (dot(from, path) >= 0) return false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double half = size.components()[axis];
    const double start = from.components()[axis];
    const double end = to.components()[axis];
    const double core = half - std::min(leeway, half / 2);
    if (std::min(start, end) > -core || std::max(start, end) < core) continue;
    const auto within_rim = [&](double face) {
      const auto point = (from + path * ((face - start) / (end - start))).components();
      const auto inside = [&](std::size_t i) {
        return std::abs(point[i]) < size.components()[i] - clearance;
      };
      return inside((axis + 1) % 3) && inside((axis + 2) % 3);
    };
    if (within_rim(half) && within_rim(-half)) return true;
  }
  return false;
}

// Whether the line from → to goes in at one side of the shape and out at the opposite one, at
// least `clearance` from its rim. Either end may be `leeway` inside a box.
SHARED bool passes_through(const Shape& shape, const Vector& from, const Vector& to,
                           double clearance, double leeway) {
  switch (shape.kind) {
    case ShapeKind::kPlane:
      return false;
    case ShapeKind::kMesh:
      return pierces(shape, from, to, clearance);
    case ShapeKind::kBox:
      return crosses_box(shape.size, from, to, clearance, leeway);
    case ShapeKind::kCapsule:
    case ShapeKind::kCylinder:
      // Seen along its axis, its straight part is a ball.
      return std::max(std::abs(from.z), std::abs(to.z)) <= shape.size.y &&
             crosses_core({ShapeKind::kSphere, {shape.size.x, 0, 0}}, shape.size.x,
                          {from.x, from.y, 0}, {to.x, to.y, 0}, clearance);
    default:
      return crosses_core(shape, shape.thickness, from, to, clearance);
  }
}

SHARED Placement placement_of(const Model& model, const Shape& shape,
                              List<const BodyState> states) {
  const int body = shape.link.body;
  if (body == kNoBody) return {shape.pose, {}};
  return {pose_in(model, states, body) * shape.pose, at(states, body).velocity};
}

// Two frames in a row.
struct Passage {
  const Watch& watch;
  List<const Placement> before, now;
  double elapsed;  // s
};

// A shape that starts near or in another must get deeper than it was, by half its thickness.
SHARED bool is_inside(const Passage& passage, std::size_t mover, std::size_t other) {
  const Brief& brief = *passage.watch.brief;
  const List<const Shape> shapes = brief.model.shapes;
  const auto depth_at = [&](const Placement& inner, const Placement& outer) {
    return depth_in(shapes[other], to_local(outer.pose, inner.pose.position));
  };
  const double depth = depth_at(passage.now[mover], passage.now[other]);
  if (depth <= brief.fall_through_depth) return false;
  const List<const BodyState> start = recall(passage.watch, kStartRow).states;
  return depth > depth_at(placement_of(brief.model, shapes[mover], start),
                          placement_of(brief.model, shapes[other], start)) +
                     shapes[mover].thickness / 2;
}

// The line between two frames is the body's path only if the other shape hardly turned, and if the
// body was heading along it at one end. Otherwise it may have bounced round the shape.
SHARED bool has_crossed(const Passage& passage, std::size_t mover, std::size_t other) {
  constexpr double kAligned = 0.98;  // A cosine.
  const Brief& brief = *passage.watch.brief;
  const List<const Placement> before = passage.before;
  const List<const Placement> now = passage.now;
  const Vector offset = before[mover].pose.position - before[other].pose.position;
  const Vector path = now[mover].pose.position - now[other].pose.position - offset;
  if (length(path) <= brief.model.shapes[other].thickness) return false;
  if (std::abs((inverse(before[other].pose.rotation) * now[other].pose.rotation).w) < kAligned)
    return false;

  const Vector fall = brief.model.gravity * (passage.elapsed / 2);
  const auto along_path = [&](const Vector& velocity) {
    return dot(velocity, path) >= kAligned * length(velocity) * length(path);
  };
  const Vector leaving = before[mover].velocity - before[other].velocity;
  const Vector arriving = now[mover].velocity - now[other].velocity;
  if (!along_path(leaving) && !along_path(leaving + fall) && !along_path(arriving - fall))
    return false;
  // A thrown body's arc can stand g·t²/8 off the line.
  return passes_through(brief.model.shapes[other],
                        to_local(before[other].pose, before[mover].pose.position),
                        to_local(now[other].pose, now[mover].pose.position),
                        length(fall) * passage.elapsed / 4, brief.fall_through_depth);
}

// Along a line that is askew, so that no tower, row or wall projects to one point.
SHARED double sorting_place(const Placement& placement) {
  return dot(placement.pose.position, {0.36, 0.48, 0.8});
}

SHARED bool is_mover(const kernels::ShapeLink& link) {
  return link.body != kNoBody && link.group != 0;
}

// Returns how far from a shape a centre of interest can be: as far as two can have moved apart.
SHARED double sort_movers(const Passage& passage) {
  const List<Mover> movers = passage.watch.movers;
  double margin = 0;
  for (Mover& mover : movers) {
    const Placement& now = passage.now[mover.shape];
    mover.place = sorting_place(now);
    margin =
        std::max(margin, 2 * length(now.pose.position - passage.before[mover.shape].pose.position));
  }
  kernels::shell_sort(movers.data(), static_cast<int>(movers.size()),
                      [](const Mover& a, const Mover& b) {
                        return a.place > b.place || (a.place == b.place && a.shape > b.shape);
                      });
  return margin;
}

SHARED bool may_collide(const Model& model, const Shape& a, const Shape& b) {
  return kernels::may_meet(a.link, b.link) &&
         !kernels::is_excluded(model.exclusions.data(), static_cast<int>(model.exclusions.size()),
                               a.link.body, b.link.body);
}

SHARED Fault search(const Passage& passage) {
  const Model& model = passage.watch.brief->model;
  const List<Mover> movers = passage.watch.movers;
  const auto count = static_cast<int>(movers.size());
  const double margin = sort_movers(passage);
  for (std::size_t other = 0; other < model.shapes.size(); ++other) {
    const Shape& shape = model.shapes[other];
    if (shape.link.group == 0) continue;
    const double reach = shape.kind == ShapeKind::kPlane ? kInfinity : shape.radius + margin;
    const double place = sorting_place(passage.now[other]);
    for (int next =
             kernels::bisect(count, [&](int i) { return at(movers, i).place < place - reach; });
         next < count && at(movers, next).place <= place + reach; ++next) {
      const std::size_t mover = at(movers, next).shape;
      if (may_collide(model, model.shapes[mover], shape) &&
          (is_inside(passage, mover, other) || has_crossed(passage, mover, other)))
        return {FaultKind::kFallThrough, 0, mover, other};
    }
  }
  return {};
}

SHARED Fault find_fall_through(const Watch& watch, const FrameView& frame) {
  const Model& model = watch.brief->model;
  for (const Particle& particle : frame.particles) {
    if (particle.position.z < model.cloth_floor) return {FaultKind::kClothFall};
  }
  const std::size_t count = model.shapes.size();
  const auto parity = static_cast<std::size_t>(watch.standing->frames % 2);
  const List<Placement> now = watch.placements.row(parity, count);
  for (std::size_t shape = 0; shape < count; ++shape)
    now[shape] = placement_of(model, model.shapes[shape], frame.states);
  if (!is_at_start(watch)) {
    return search({watch, watch.placements.row(1 - parity, count), now,
                   frame.time - watch.balance->time_before});
  }
  for (std::size_t shape = 0, next = 0; shape < count; ++shape) {
    if (is_mover(model.shapes[shape].link)) watch.movers[next++].shape = shape;
  }
  return {};
}

}  // namespace steel_sweep::measure
