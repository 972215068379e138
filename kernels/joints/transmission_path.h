// The length l of a transmission, and its row J = ∂l/∂q. See kernels/transmission_data.h.
#pragma once

#include "kernels/joints/joint_row.h"

namespace KERNEL_NAMESPACE {

// The way from one site to the next. A tendon's tension acts on each site against its direction.
struct Span {
  Real length;
  Vec3 outward[2];  // Unit, along the tendon and away from its middle. Zero if the sites coincide.
};

KERNEL_INLINE Vec3 unit_or_zero(const Vec3& vector) {
  const Real size = sqrt(length_squared(vector));
  return vector * select(size > 1e-12F, 1.0F / size, 0.0F);
}

KERNEL_INLINE Span straight_span(const Vec3& from, const Vec3& to) {
  const Vec3 along = unit_or_zero(to - from);
  return {sqrt(length_squared(to - from)), {-along, along}};
}

struct Obstacle {
  Vec3 axis;  // Unit. The tendon turns about it.
  Real radius;
  Vec3 side;
  bool has_side;
};

// Returns the shortest way round a cylinder, with all points relative to its centre.
//
// Seen along the axis, the sites are θ apart, by way of the side point if there is one. Each
// tangent takes up atan(t/r) of that, where t = √(|p|² - r²), and the tendon lies on the rest.
// Unrolled, the way is a straight line, whose rise is the sites' difference in height.
KERNEL Span wrapped_span(const Vec3& from, const Vec3& to, const Obstacle& obstacle) {
  const Vec3& axis = obstacle.axis;
  const Real radius = obstacle.radius;
  const Vec3 ends[2] = {tangential(from, axis), tangential(to, axis)};
  const auto angle_between = [&](const Vec3& a, const Vec3& b) {
    return angle_of(dot(cross(a, b), axis), dot(a, b));
  };
  const Real turn = obstacle.has_side ? angle_between(ends[0], obstacle.side) +
                                            angle_between(obstacle.side, ends[1])
                                      : angle_between(ends[0], ends[1]);
  Real tangents[2];
  Real arc = abs(turn);
  for (int end = 0; end < 2; ++end) {
    tangents[end] = sqrt(max(length_squared(ends[end]) - square(radius), 0.0F));
    arc -= angle_of(tangents[end], radius);
  }
  const Mask wraps = arc > 0.0F && tangents[0] > 0.0F && tangents[1] > 0.0F;
  const Real run = tangents[0] + radius * arc + tangents[1];
  const Real rise = dot(to - from, axis);
  Span span = straight_span(from, to);
  span.length = select(wraps, sqrt(square(run) + square(rise)), span.length);
  for (int end = 0; end < 2; ++end) {
    const float sign = end == 0 ? -1.0F : 1.0F;
    const Vec3 level = unit_or_zero(ends[end] * tangents[end] +
                                    cross(axis, ends[end]) * (signed_like(radius, turn) * sign));
    span.outward[end] =
        select(wraps, unit_or_zero(level * run + axis * (rise * sign)), span.outward[end]);
  }
  return span;
}

// Round a sphere, the tendon stays in the plane of its sites and the centre. If those are in line,
// the side point chooses the plane, and failing that any will do.
KERNEL Vec3 normal_of_wrap(const Vec3& from, const Vec3& to, const Vec3& side) {
  const Vec3 first = unit_or_zero(from);
  Vec3 normal = cross(first, select(abs(first.z) > 0.9F, unit_axis(0), unit_axis(2)));
  const Vec3 better[2] = {cross(first, unit_or_zero(side)), cross(first, unit_or_zero(to))};
  for (const Vec3& candidate : better)
    normal = select(length_squared(candidate) > 1e-10F, candidate, normal);
  return unit_or_zero(normal);
}

class PathTracer {
 public:
  KERNEL_INLINE PathTracer(const World& world, TransmissionRow& row) : world_(world), row_(row) {}

  KERNEL void add(int index) {
    const ElementInfo& info = world_.element_infos[index];
    const Element& element = world_.elements[index];
    if (info.kind == ElementKind::kJoint) {
      entry_at(row_.row, info.index).weight += element.scale;
      row_.length += element.scale * world_.dof_states[info.index].position;
    }
    if (info.kind == ElementKind::kSite) add_span(index);
    if (info.kind == ElementKind::kBallAngle) add_ball_angle(info.index);
    if (info.kind == ElementKind::kWrench)
      push(info.index,
           {in_world(info.index, element.direction), in_world(info.index, element.torque)},
           point_of(index));
  }

 private:
  KERNEL_INLINE Vec3 point_of(int index) const {
    return point_to_world(world_, world_.element_infos[index].index, world_.elements[index].point);
  }
  KERNEL_INLINE Vec3 in_world(int body, const Vec3& vector) const {
    return body == kStaticBody ? vector : world_.frames[body].pose.axes * vector;
  }

  KERNEL_APART void push(int body, const Velocity& wrench, const Vec3& point) {
    add_wrench(world_, row_.row, body, wrench.linear, wrench.angular, point);
    row_.carried_speed += carried_speed(world_, body, wrench, point);
  }

  KERNEL_APART Span span_round(int index, const Vec3& from, const Vec3& to) const {
    const ElementInfo& info = world_.element_infos[index];
    const Element& element = world_.elements[index];
    const Vec3 centre = point_of(index);
    const bool has_side = info.has_side != 0;
    const Vec3 side =
        has_side ? point_to_world(world_, info.side_body, element.side) - centre : zero3();
    const Vec3 axis = info.kind == ElementKind::kCylinder
                          ? in_world(info.index, element.direction)
                          : normal_of_wrap(from - centre, to - centre, side);
    return wrapped_span(from - centre, to - centre, {axis, element.radius, side, has_side});
  }

  // An obstacle takes the reaction to each site's force, along the same line.
  KERNEL void add_span(int last) {
    const ElementInfo& before = world_.element_infos[last - 1];
    const bool has_obstacle =
        before.kind == ElementKind::kSphere || before.kind == ElementKind::kCylinder;
    const int sites[2] = {last - (has_obstacle ? 2 : 1), last};
    const Vec3 points[2] = {point_of(sites[0]), point_of(last)};
    const Span span = has_obstacle ? span_round(last - 1, points[0], points[1])
                                   : straight_span(points[0], points[1]);
    const Real scale = world_.elements[last].scale;
    row_.length += span.length * scale;
    for (int end = 0; end < 2; ++end) {
      push(world_.element_infos[sites[end]].index, {span.outward[end] * scale, zero3()},
           points[end]);
      if (has_obstacle) push(before.index, {span.outward[end] * -scale, zero3()}, points[end]);
    }
  }

  // The angle grows at the joint's spin about the axis of its rotation.
  KERNEL void add_ball_angle(int body) {
    const HalfTurn rotation = half_turn_of(world_.ball_rotations[body]);
    const Vec3 axis = unit_or_zero(rotation.sine);
    row_.length += 2.0F * angle_of(sqrt(length_squared(rotation.sine)), rotation.cosine);
    for (int i = 0; i < 3; ++i)
      entry_at(row_.row, world_.body_infos[body].first_dof + i).weight += component(axis, i);
  }

  const World& world_;
  TransmissionRow& row_;
};

// Sets the row's J, length and carried speed.
KERNEL void trace_transmission(World& world, int articulation, int index) {
  TransmissionRow& row = world.transmission_rows[index];
  row.row =
      empty_row(world, world.transmission_entries + place_of_row(index, world.widest_articulation),
                articulation, kNoArticulation);
  row.length = row.carried_speed = 0.0F;
  const TransmissionInfo& info = world.transmission_infos[index];
  PathTracer tracer(world, row);
  for (int i = 0; i < info.element_count; ++i) tracer.add(info.first_element + i);
}

}  // namespace KERNEL_NAMESPACE
