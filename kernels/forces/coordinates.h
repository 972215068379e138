// Joints between free bodies. A joint's six coordinates are read from the two poses: three slides
// along axes of its parent's frame, and three Euler angles. Those that are not the joint's own axes
// should be zero.
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/forces/wrenches.h"

namespace KERNEL_NAMESPACE {

constexpr int kLooseDof = -2;  // Free, and with no record: the pin of a loop.

// Three directions at right angles in the joint's frame, and which axis of the joint each one is.
struct Basis {
  Vec3 direction[3];
  int dof[3];
};

KERNEL_INLINE Basis locked_basis() {
  return {{unit_axis(0), unit_axis(1), unit_axis(2)}, {kNoDof, kNoDof, kNoDof}};
}

KERNEL_INLINE Basis basis_about(const Vec3& direction, int dof) {
  const Tangents across = tangents_of(direction);
  return {{across.second, across.first, direction}, {kNoDof, kNoDof, dof}};
}

// The middle Euler angle is singular at a right angle, so it is a locked one if there is any.
KERNEL Basis basis_of(const World& world, int first, int count) {
  if (count == 0) return locked_basis();
  const Vec3& start = world.dofs[first].direction;
  if (count == 1) return basis_about(start, first);
  const Vec3& next = world.dofs[first + 1].direction;
  if (count == 2) return {{start, cross(next, start), next}, {first, kNoDof, first + 1}};
  return {{start, next, world.dofs[first + 2].direction}, {first, first + 1, first + 2}};
}

struct JointLayout {
  Basis slides, turns;
  const Joint* joint;
  int parent, child;

  bool is_ball;
};

KERNEL JointLayout layout_of_joint(const World& world, int body) {
  const BodyInfo& link = world.body_infos[body];
  int slides = 0;
  while (slides < link.dof_count && world.dof_infos[link.first_dof + slides].is_angular == 0)
    ++slides;
  return {basis_of(world, link.first_dof, slides),
          basis_of(world, link.first_dof + slides, link.dof_count - slides),
          &world.joints[body],
          link.parent,
          body,
          link.role == Role::kBall};
}

KERNEL JointLayout layout_of_loop(const World& world, int loop) {
  const LoopInfo& link = world.loop_infos[loop];
  const bool is_ball = link.row_count == 3;
  Basis turns =
      link.row_count == 5 ? basis_about(world.loops[loop].axis, kLooseDof) : locked_basis();
  for (int& dof : turns.dof) dof = is_ball ? kLooseDof : dof;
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
    if (layout.slides.dof[i] != kNoDof) on_parent += direction * slides[i].value;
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
    own.is_angular = i >= 3;
    own.dof = own.is_angular ? layout.turns.dof[i - 3] : layout.slides.dof[i];
    own.speed =
        row_speed(own.jacobian, velocity_of(world, own.parent), velocity_of(world, own.child));
    if (own.dof < 0) continue;
    DofState& state = world.dof_states[own.dof];
    if (own.is_angular) own.value += kTurn * nearest_whole((state.position - own.value) / kTurn);
    state = {select(running(world), own.value, state.position),
             select(running(world), own.speed, state.speed)};
    world.dof_coordinates[own.dof] = own;
  }
}

// Calls visit(coordinate) for those of every joint and loop, and then visit_mimic(follower, leader,
// numbers). Either may push on its coordinates' bodies.
template <class Visit, class VisitMimic>
KERNEL_INLINE void for_each_coordinate(World& world, Visit visit, VisitMimic visit_mimic) {
  for_each(world.articulation_count, [&](int index) {
    const ArticulationInfo& articulation = world.articulations[index];
    for (int i = 0; i < articulation.link_count + articulation.loop_count; ++i) {
      const bool is_loop = i >= articulation.link_count;
      const int place = is_loop ? articulation.first_loop + i - articulation.link_count
                                : world.articulation_links[articulation.first_link + i];
      if (!is_loop && world.body_infos[place].role == Role::kFloatingRoot) continue;
      Coordinate six[6];
      measure_joint(world, is_loop ? layout_of_loop(world, place) : layout_of_joint(world, place),
                    six);
      for (const Coordinate& coordinate : six) {
        if (coordinate.dof != kLooseDof) visit(coordinate);
      }
    }
    for (int i = articulation.first_mimic; i < articulation.first_mimic + articulation.mimic_count;
         ++i)
      visit_mimic(world.dof_coordinates[world.mimic_infos[i].follower],
                  world.dof_coordinates[world.mimic_infos[i].leader], world.mimics[i]);
  });
}

// For the metrics, from World::frames.
KERNEL void measure_dofs(World& world) {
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
  const auto through = [&](int body, int other, const Vec3& r_cross_n, const Vec3& turn) -> Real {
    if (body != other || body == kStaticBody) return 0.0F;
    return world.bodies[body].inverse_mass * dot(one.direction, two.direction) +
           dot(r_cross_n, turn);
  };
  return through(first.child, second.child, one.r_cross_n_b, two.inv_inertia_r_cross_n_b) +
         through(first.parent, second.parent, one.r_cross_n_a, two.inv_inertia_r_cross_n_a) -
         through(first.child, second.parent, one.r_cross_n_b, two.inv_inertia_r_cross_n_a) -
         through(first.parent, second.child, one.r_cross_n_a, two.inv_inertia_r_cross_n_b);
}

}  // namespace KERNEL_NAMESPACE
