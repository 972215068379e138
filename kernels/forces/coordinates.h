// Joints between free bodies. A joint's six coordinates are read from the two poses: three slides
// along axes of its parent's frame, and three Euler angles. Those that are not the joint's own axes
// should be zero.
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/forces/wrenches.h"

namespace KERNEL_NAMESPACE {

constexpr int kLooseAxis = -2;  // Free, and with no record: the pin of a loop.

// Three directions at right angles in the joint's frame, and which axis of the joint each one is.
struct Basis {
  Vec3 direction[3];
  int axis[3];
};

KERNEL_INLINE Basis locked_basis() {
  return {{unit_axis(0), unit_axis(1), unit_axis(2)}, {kNoAxis, kNoAxis, kNoAxis}};
}

KERNEL_INLINE Basis basis_about(const Vec3& direction, int axis) {
  const Tangents across = tangents_of(direction);
  return {{across.second, across.first, direction}, {kNoAxis, kNoAxis, axis}};
}

// The middle Euler angle is singular at a right angle, so it is a locked one if there is any.
KERNEL Basis basis_of(const World& world, int first, int count) {
  if (count == 0) return locked_basis();
  const Vec3& start = world.axes[first].direction;
  if (count == 1) return basis_about(start, first);
  const Vec3& next = world.axes[first + 1].direction;
  if (count == 2) return {{start, cross(next, start), next}, {first, kNoAxis, first + 1}};
  return {{start, next, world.axes[first + 2].direction}, {first, first + 1, first + 2}};
}

struct JointLayout {
  Basis slides, turns;
  const Joint* joint;
  int parent, child;

  bool is_ball;
};

KERNEL JointLayout layout_of_joint(const World& world, int body) {
  const BodyLink& link = world.body_links[body];
  int slides = 0;
  while (slides < link.axis_count && world.axis_links[link.first_axis + slides].turns == 0)
    ++slides;
  return {basis_of(world, link.first_axis, slides),
          basis_of(world, link.first_axis + slides, link.axis_count - slides),
          &world.joints[body],
          link.parent,
          body,
          link.role == Role::kBall};
}

KERNEL JointLayout layout_of_loop(const World& world, int loop) {
  const LoopLink& link = world.loop_links[loop];
  const bool is_ball = link.row_count == 3;
  Basis turns =
      link.row_count == 5 ? basis_about(world.loops[loop].axis, kLooseAxis) : locked_basis();
  for (int& axis : turns.axis) axis = is_ball ? kLooseAxis : axis;
  return {locked_basis(), turns, &world.loops[loop].joint, link.parent, link.child, is_ball};
}

// The parent's side acts where the slides have taken the joint.
KERNEL void measure_slides(const World& world, const JointLayout& layout, Coordinate* slides) {
  const Quaternion frame = frame_on(world, layout.parent, layout.joint->parent_frame);
  const Vec3 anchor = point_to_world(world, layout.parent, layout.joint->parent_anchor);
  const Vec3 on_child = point_to_world(world, layout.child, layout.joint->child_anchor);
  Vec3 on_parent = anchor;
  for (int i = 0; i < 3; ++i) {
    const Vec3 direction = rotate(frame, layout.slides.direction[i]);
    slides[i].jacobian.direction = direction;
    slides[i].value = dot(on_child - anchor, direction);
    if (layout.slides.axis[i] != kNoAxis) on_parent += direction * slides[i].value;
  }
  for (int i = 0; i < 3; ++i)
    slides[i].jacobian = sliding_jacobian(world, layout.parent, layout.child,
                                          slides[i].jacobian.direction, on_parent, on_child);
}

// The child's frame is the parent's turned by α, β and γ about the basis. With p and c the basis as
// each carries it, Mᵢⱼ = pᵢ·cⱼ gives the angles, whose axes are p₀, c₂ × p₀ and c₂. The rates come
// from the basis dual to those. A left-handed basis negates the angles.
KERNEL void measure_turns(const World& world, const JointLayout& layout, Coordinate* turns) {
  const Quaternion of_parent = frame_on(world, layout.parent, layout.joint->parent_frame);
  const Quaternion of_child = frame_on(world, layout.child, layout.joint->child_frame);
  Vec3 p[3];
  Vec3 c[3];
  for (int i = 0; i < 3; ++i) {
    p[i] = rotate(of_parent, layout.turns.direction[i]);
    c[i] = rotate(of_child, layout.turns.direction[i]);
    turns[i].value = 0.0F;
  }
  if (!layout.is_ball) {
    const Real hand = signed_like(1.0F, dot(p[0], cross(p[1], p[2])));
    const Vec3 across = cross(c[2], p[0]);
    const Real cosine = sqrt(length_squared(across));
    turns[0].value = hand * angle_of(-dot(p[1], c[2]), dot(p[2], c[2]));
    turns[1].value = hand * angle_of(dot(p[0], c[2]), cosine);
    turns[2].value = hand * angle_of(-dot(p[0], c[1]), dot(p[0], c[0]));
    const Real scale = 1.0F / square(cosine);
    p[2] = cross(p[0], across) * scale;
    p[1] = across * (hand / cosine);
    p[0] = cross(across, c[2]) * scale;
  }
  for (int i = 0; i < 3; ++i)
    turns[i].jacobian = turning_jacobian(world, layout.parent, layout.child, p[i]);
}

// Also keeps each axis's state. An angle is known only within a turn, so it stays near its last.
KERNEL void measure_joint(World& world, const JointLayout& layout, Coordinate* six) {
  constexpr float kTurn = 6.2831853F;
  measure_slides(world, layout, six);
  measure_turns(world, layout, six + 3);
  for (int i = 0; i < 6; ++i) {
    Coordinate& own = six[i];
    own.parent = layout.parent;
    own.child = layout.child;
    own.turns = i >= 3;
    own.axis = own.turns ? layout.turns.axis[i - 3] : layout.slides.axis[i];
    own.speed =
        row_speed(own.jacobian, velocity_of(world, own.parent), velocity_of(world, own.child));
    if (own.axis < 0) continue;
    AxisState& state = world.axis_states[own.axis];
    if (own.turns) own.value += kTurn * nearest_whole((state.position - own.value) / kTurn);
    state = {select(running(world), own.value, state.position),
             select(running(world), own.speed, state.speed)};
    world.axis_coordinates[own.axis] = own;
  }
}

// Calls visit(coordinate) for those of every joint and loop, and then visit_mimic(follower, leader,
// numbers). Either may push on its coordinates' bodies.
template <class Visit, class VisitMimic>
KERNEL_INLINE void for_each_coordinate(World& world, Visit visit, VisitMimic visit_mimic) {
  for_each(world.tree_count, [&](int index) {
    const TreeLink& tree = world.trees[index];
    for (int i = 0; i < tree.link_count + tree.loop_count; ++i) {
      const bool is_loop = i >= tree.link_count;
      const int place =
          is_loop ? tree.first_loop + i - tree.link_count : world.tree_members[tree.first_link + i];
      if (!is_loop && world.body_links[place].role == Role::kFloatingRoot) continue;
      Coordinate six[6];
      measure_joint(world, is_loop ? layout_of_loop(world, place) : layout_of_joint(world, place),
                    six);
      for (const Coordinate& coordinate : six) {
        if (coordinate.axis != kLooseAxis) visit(coordinate);
      }
    }
    for (int i = tree.first_mimic; i < tree.first_mimic + tree.mimic_count; ++i)
      visit_mimic(world.axis_coordinates[world.mimic_links[i].follower],
                  world.axis_coordinates[world.mimic_links[i].leader], world.mimics[i]);
  });
}

// For the metrics, from World::frames.
KERNEL void measure_axes(World& world) {
  for_each_coordinate(
      world, [](const Coordinate&) {}, [](const Coordinate&, const Coordinate&, const Mimic&) {});
}

KERNEL_INLINE void push_along(World& world, const Coordinate& coordinate, Real amount) {
  push_along(world, coordinate.jacobian, coordinate.parent, coordinate.child, amount, amount);
}

KERNEL_INLINE Real mimic_error(const Coordinate& follower, const Coordinate& leader,
                               const Mimic& mimic) {
  return follower.value - mimic.ratio * leader.value - mimic.offset;
}

KERNEL_INLINE void push_mimic(World& world, const Coordinate& follower, const Coordinate& leader,
                              const Mimic& mimic, Real amount) {
  push_along(world, follower, amount);
  push_along(world, leader, -mimic.ratio * amount);
}

// J₁·M⁻¹·J₂ᵀ, through whichever bodies the two share.
KERNEL Real coupling_of(const World& world, const Coordinate& first, const Coordinate& second) {
  const Jacobian& one = first.jacobian;
  const Jacobian& two = second.jacobian;
  const auto through = [&](int body, int other, const Vec3& lever, const Vec3& turn) -> Real {
    if (body != other || body == kStaticBody) return 0.0F;
    return world.bodies[body].inverse_mass * dot(one.direction, two.direction) + dot(lever, turn);
  };
  return through(first.child, second.child, one.lever_b, two.turn_b) +
         through(first.parent, second.parent, one.lever_a, two.turn_a) -
         through(first.child, second.parent, one.lever_b, two.turn_a) -
         through(first.parent, second.child, one.lever_a, two.turn_b);
}

}  // namespace KERNEL_NAMESPACE
