#include "lib/run/fall_through.h"

#include <algorithm>
#include <limits>

namespace steel_sweep {
namespace {

// Of unit length, and askew so that no tower, row or wall projects to one point.
constexpr Vector kSortDirection = {0.36, 0.48, 0.8};

// How far a point in the shape's frame lies below its surface; negative outside.
double depth_in(const ModelShape& shape, const Vector& point) {
  if (shape.kind == ShapeKind::kPlane) return -point.z;
  if (shape.kind == ShapeKind::kSphere) return shape.size.x - length(point);
  return std::min({shape.size.x - std::abs(point.x), shape.size.y - std::abs(point.y),
                   shape.size.z - std::abs(point.z)});
}

// Whether the line from → to goes in at one side of the shape and out at the opposite one, at
// least `clearance` from its rim.
bool passes_through(const ModelShape& shape, const Vector& from, const Vector& to,
                    double clearance) {
  const Vector path = to - from;
  if (shape.kind == ShapeKind::kPlane || dot(from, path) >= 0) return false;
  if (shape.kind == ShapeKind::kSphere) {
    const Vector nearest = from - path * (dot(from, path) / dot(path, path));
    return dot(to, path) > 0 && depth_in(shape, from) < 0 &&
           length(nearest) < shape.size.x / 2 - clearance;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double half = shape.size.components()[axis];
    const double start = from.components()[axis];
    const double end = to.components()[axis];
    if (std::min(start, end) > -half || std::max(start, end) < half) continue;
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
  poses_.resize(model_->shapes.size());
  previous_centres_.resize(poses_.size());
  movers_.clear();
  for (std::size_t index = 0; index < poses_.size(); ++index) {
    const ModelShape& shape = model_->shapes[index];
    Transform pose = shape.pose;
    if (shape.body != kNoBody) {
      pose = pose_of(model_->body_of(shape), frame.states[static_cast<std::size_t>(shape.body)]) *
             pose;
      if (shape.material.collide) movers_.emplace_back(dot(pose.position, kSortDirection), index);
    }
    previous_centres_[index] = previous_time_ ? poses_[index].position : pose.position;
    poses_[index] = pose;
  }
  std::ranges::sort(movers_);
}

bool FallThroughWatch::has_entered(const Pair& pair, double elapsed) {
  const ModelShape& mover = model_->shapes[pair.first];
  const ModelShape& other = model_->shapes[pair.second];
  const Vector centre = to_local(poses_[pair.second], poses_[pair.first].position);
  const double depth = depth_in(other, centre);
  if (!previous_time_) {
    if (depth > -mover.thickness / 2) allowances_[pair] = depth + mover.thickness / 2;
    return false;
  }
  if (depth > 0 && depth + mover.thickness >= least_depth_) {
    const auto allowance = allowances_.find(pair);
    return allowance == allowances_.end() || depth > allowance->second;
  }
  // A thrown body's arc can stand g·t²/8 off the line between two frames.
  const double arc = length(model_->scene.gravity) * elapsed * elapsed / 8;
  return other.body == kNoBody &&
         passes_through(other, to_local(poses_[pair.second], previous_centres_[pair.first]), centre,
                        arc);
}

std::optional<FallThroughWatch::Pair> FallThroughWatch::observe(const Frame& frame) {
  place_shapes(frame);
  // Static shapes look as far as any centre has moved; at the start, all look half a shape further.
  double static_reach = 0;
  double moving_reach = 0;
  for (const auto& [place, index] : movers_) {
    if (!previous_time_) moving_reach = std::max(moving_reach, model_->shapes[index].thickness);
    static_reach = std::max(
        {static_reach, moving_reach, length(poses_[index].position - previous_centres_[index])});
  }
  for (std::size_t other = 0; other < poses_.size(); ++other) {
    const ModelShape& shape = model_->shapes[other];
    if (!shape.material.collide) continue;
    double reach = shape.radius + (shape.body == kNoBody ? static_reach : moving_reach);
    if (shape.kind == ShapeKind::kPlane) reach = std::numeric_limits<double>::infinity();
    const double place = dot(poses_[other].position, kSortDirection);
    for (auto mover =
             std::ranges::lower_bound(movers_, std::pair<double, std::size_t>(place - reach, 0));
         mover != movers_.end() && mover->first <= place + reach; ++mover) {
      const Pair pair = {mover->second, other};
      if (model_->shapes[pair.first].body == shape.body) continue;
      if (has_entered(pair, frame.time - previous_time_.value_or(0))) return pair;
    }
  }
  previous_time_ = frame.time;
  return std::nullopt;
}

}  // namespace steel_sweep
