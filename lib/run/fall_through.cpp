#include "lib/run/fall_through.h"

#include <algorithm>
#include <limits>

#include "lib/model/solids.h"

namespace steel_sweep {
namespace {

// Of unit length, and askew so that no tower, row or wall projects to one point.
constexpr Vector kSortDirection = {0.36, 0.48, 0.8};

// Whether the line from → to meets a triangle at least `clearance` from the plane at either end.
bool pierces(const Mesh& mesh, const Vector& from, const Vector& to, double clearance) {
  return std::ranges::any_of(mesh.triangles, [&](const Triangle& triangle) {
    const Vector a = at(mesh.points, triangle[0]) - from;
    const Vector b = at(mesh.points, triangle[1]) - from;
    const Vector c = at(mesh.points, triangle[2]) - from;
    const Vector area = cross(b - a, c - a);
    const double before = dot(area, a);
    const double after = before - dot(area, to - from);
    if (before * after >= 0 || std::abs(after) < clearance * length(area)) return false;
    const auto side = [&](const Vector& first, const Vector& second) {
      return dot(cross(first, second), to - from) * before >= 0;
    };
    return side(a, b) && side(b, c) && side(c, a);
  });
}

// Whether the line from → to goes in at one side of the shape and out at the opposite one, at
// least `clearance` from its rim. Either end may be `leeway` inside a box.
bool passes_through(const ModelShape& shape, const Vector& from, const Vector& to, double clearance,
                    double leeway) {
  const Vector path = to - from;
  if (shape.kind == ShapeKind::kMesh) return pierces(*shape.mesh, from, to, clearance);
  if (shape.kind == ShapeKind::kCapsule || shape.kind == ShapeKind::kCylinder) {
    // Seen along its axis, its straight part is a ball.
    const auto flat = [](const Vector& point) { return Vector{point.x, point.y, 0}; };
    ModelShape ball = shape;
    ball.kind = ShapeKind::kSphere;
    ball.size.y = 0;
    ball.thickness = shape.size.x;
    return std::max(std::abs(from.z), std::abs(to.z)) <= shape.size.y &&
           passes_through(ball, flat(from), flat(to), clearance, leeway);
  }
  if (shape.kind == ShapeKind::kPlane || dot(from, path) >= 0) return false;
  // Any other shape but a box holds a ball of its thickness.
  if (shape.kind != ShapeKind::kBox) {
    const Vector nearest = from - path * (dot(from, path) / dot(path, path));
    return dot(to, path) > 0 && depth_in(shape, from) < 0 &&
           length(nearest) < shape.thickness / 2 - clearance;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double half = shape.size.components()[axis];
    const double start = from.components()[axis];
    const double end = to.components()[axis];
    const double core = half - std::min(leeway, half / 2);
    if (std::min(start, end) > -core || std::max(start, end) < core) continue;
    const auto within_rim = [&](double face) {
      const auto point = (from + path * ((face - start) / (end - start))).components();
      const auto inside = [&](std::size_t i) {
        return std::abs(point[i]) < shape.size.components()[i] - clearance;
      };
      return inside((axis + 1) % 3) && inside((axis + 2) % 3);
    };
    if (within_rim(half) && within_rim(-half)) return true;
  }
  return false;
}

}  // namespace

void FallThroughWatch::place_shapes(const Frame& frame) {
  before_.swap(now_);
  now_.clear();
  movers_.clear();
  for (const ModelShape& shape : model_->shapes) {
    Placement& placed = now_.emplace_back(Placement{shape.pose, {}});
    if (shape.body == kNoBody) continue;
    const BodyState& state = frame.states[static_cast<std::size_t>(shape.body)];
    placed = {pose_of(model_->body_of(shape), state) * shape.pose, state.velocity};
    if (shape.material.collide)
      movers_.emplace_back(dot(placed.pose.position, kSortDirection), now_.size() - 1);
  }
  std::ranges::sort(movers_);
}

bool FallThroughWatch::is_inside(const Pair& pair) {
  const auto [mover, other] = pair;
  const double depth =
      depth_in(model_->shapes[other], to_local(now_[other].pose, now_[mover].pose.position));
  if (!previous_time_) {
    const double leeway = model_->shapes[mover].thickness / 2;
    if (depth > -leeway) allowances_[pair] = depth + leeway;
    return false;
  }
  if (depth <= least_depth_) return false;
  const auto allowance = allowances_.find(pair);
  return allowance == allowances_.end() || depth > allowance->second;
}

// The line between two frames is the body's path only if the other shape hardly turned, and if the
// body was heading along it at one end. Otherwise it may have bounced round the shape.
bool FallThroughWatch::has_crossed(const Pair& pair, double elapsed) const {
  constexpr double kAligned = 0.98;  // A cosine.
  const auto [mover, other] = pair;
  const Vector offset = before_[mover].pose.position - before_[other].pose.position;
  const Vector path = now_[mover].pose.position - now_[other].pose.position - offset;
  if (length(path) <= model_->shapes[other].thickness) return false;
  if (std::abs((inverse(before_[other].pose.rotation) * now_[other].pose.rotation).w) < kAligned)
    return false;

  const Vector fall = model_->scene.gravity * (elapsed / 2);
  const auto along_path = [&](const Vector& velocity) {
    return dot(velocity, path) >= kAligned * length(velocity) * length(path);
  };
  const Vector leaving = before_[mover].velocity - before_[other].velocity;
  const Vector arriving = now_[mover].velocity - now_[other].velocity;
  if (!along_path(leaving) && !along_path(leaving + fall) && !along_path(arriving - fall))
    return false;
  // A thrown body's arc can stand g·t²/8 off the line.
  return passes_through(model_->shapes[other],
                        to_local(before_[other].pose, before_[mover].pose.position),
                        to_local(now_[other].pose, now_[mover].pose.position),
                        length(fall) * elapsed / 4, least_depth_);
}

std::optional<FallThroughWatch::Pair> FallThroughWatch::observe(const Frame& frame) {
  place_shapes(frame);
  // How far from a shape a centre of interest can be: as far as two can have moved apart.
  double margin = 0;
  for (const auto& [place, index] : movers_) {
    margin =
        std::max(margin, previous_time_
                             ? 2 * length(now_[index].pose.position - before_[index].pose.position)
                             : model_->shapes[index].thickness);
  }
  for (std::size_t other = 0; other < now_.size(); ++other) {
    const ModelShape& shape = model_->shapes[other];
    if (!shape.material.collide) continue;
    const double reach = shape.kind == ShapeKind::kPlane ? std::numeric_limits<double>::infinity()
                                                         : shape.radius + margin;
    const double place = dot(now_[other].pose.position, kSortDirection);
    for (auto mover =
             std::ranges::lower_bound(movers_, std::pair<double, std::size_t>(place - reach, 0));
         mover != movers_.end() && mover->first <= place + reach; ++mover) {
      const Pair pair = {mover->second, other};
      if (!may_collide(*model_, pair.first, other)) continue;
      if (is_inside(pair) || (previous_time_ && has_crossed(pair, frame.time - *previous_time_)))
        return pair;
    }
  }
  previous_time_ = frame.time;
  return std::nullopt;
}

}  // namespace steel_sweep
