// Joints in maximal coordinates. A joint's six coordinates are read from the two bodies' poses:
// three translations along axes of the parent's joint frame, and three Euler angles. The
// coordinates that are not dofs of the joint should be zero.
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/forces/wrenches.h"

namespace KERNEL_NAMESPACE {

constexpr int kLooseDof = -2;  // A free rotation of a loop joint, which has no Dof record.

// Three perpendicular directions in the joint's frame, and the dof along each, or kNoDof.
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

// The middle Euler angle is singular at 90°, so a locked axis goes in the middle if there is one.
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
  const BodyInfo& info = world.body_infos[body];
  int slides = 0;
  while (slides < info.dof_count && world.dof_infos[info.first_dof + slides].is_angular == 0)
    ++slides;
  return {basis_of(world, info.first_dof, slides),
          basis_of(world, info.first_dof + slides, info.dof_count - slides),
          &world.joints[body],
          info.parent,
          body,
          info.role == Role::kBall};
}

KERNEL JointLayout layout_of_loop(const World& world, int loop) {
  const LoopInfo& info = world.loop_infos[loop];
  const bool is_ball = info.row_count == 3;
  Basis rotations =
      info.row_count == 5 ? basis_about(world.loops[loop].axis, kLooseDof) : locked_basis();
  for (int& dof : rotations.dof) dof = is_ball ? kLooseDof : dof;
  return {locked_basis(), rotations, &world.loops[loop].joint, info.parent, info.child, is_ball};
}

// Measures the three translations. The rows act on the parent at its anchor, moved along the
// joint's sliding dofs.
KERNEL void measure_translations(const World& world, const JointLayout& layout,
                                 Coordinate* slides) {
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

// The child's frame is the parent's rotated by α, β and γ about the basis. With p and c the basis
// in the parent's and the child's frame, Mᵢⱼ = pᵢ·cⱼ gives the angles, whose axes are p₀, c₂ × p₀
// and c₂. The rates come from the basis dual to these axes. A left-handed basis negates the angles.
KERNEL void measure_angles(const World& world, const JointLayout& layout, Coordinate* angles) {
  const Quaternion of_parent = frame_on(world, layout.parent, layout.joint->parent_frame);
  const Quaternion of_child = frame_on(world, layout.child, layout.joint->child_frame);
  Vec3 p[3];
  Vec3 c[3];
  for (int i = 0; i < 3; ++i) {
    p[i] = rotate(of_parent, layout.turns.direction[i]);
    c[i] = rotate(of_child, layout.turns.direction[i]);
    angles[i].value = 0.0F;
  }
  if (!layout.is_ball) {
    const Real hand = signed_like(1.0F, dot(p[0], cross(p[1], p[2])));
    const Vec3 across = cross(c[2], p[0]);
    const Real cosine = sqrt(length_squared(across));
    angles[0].value = hand * angle_of(-dot(p[1], c[2]), dot(p[2], c[2]));
    angles[1].value = hand * angle_of(dot(p[0], c[2]), cosine);
    angles[2].value = hand * angle_of(-dot(p[0], c[1]), dot(p[0], c[0]));
    const Real scale = 1.0F / square(cosine);
    p[2] = cross(p[0], across) * scale;
    p[1] = across * (hand / cosine);
    p[0] = cross(across, c[2]) * scale;
  }
  for (int i = 0; i < 3; ++i)
    angles[i].jacobian = turning_jacobian(world, layout.parent, layout.child, p[i]);
}

// Fills the six coordinates and updates each dof's state. An angle is known only modulo 2π, so the
// value nearest to the previous one is taken.
KERNEL void measure_joint(World& world, const JointLayout& layout, Coordinate* coordinates) {
  constexpr float kTurn = 6.2831853F;
  measure_translations(world, layout, coordinates);
  measure_angles(world, layout, coordinates + 3);
  for (int i = 0; i < 6; ++i) {
    Coordinate& coordinate = coordinates[i];
    coordinate.parent = layout.parent;
    coordinate.child = layout.child;
    coordinate.is_angular = i >= 3;
    coordinate.dof = coordinate.is_angular ? layout.turns.dof[i - 3] : layout.slides.dof[i];
    coordinate.speed = row_speed(coordinate.jacobian, velocity_of(world, coordinate.parent),
                                 velocity_of(world, coordinate.child));
    if (coordinate.dof < 0) continue;
    DofState& state = world.dof_states[coordinate.dof];
    if (coordinate.is_angular)
      coordinate.value += kTurn * nearest_whole((state.position - coordinate.value) / kTurn);
    state = {select(running(world), coordinate.value, state.position),
             select(running(world), coordinate.speed, state.speed)};
    world.dof_coordinates[coordinate.dof] = coordinate;
  }
}

// Calls visit(coordinate) for the coordinates of every joint and loop, and then
// visit_mimic(follower, leader, mimic). Either may apply forces to its coordinates' bodies.
template <class Visit, class VisitMimic>
KERNEL_INLINE void for_each_coordinate(World& world, Visit visit, VisitMimic visit_mimic) {
  for_each(world.articulation_count, [&](int index) {
    const ArticulationInfo& articulation = world.articulations[index];
    for (int i = 0; i < articulation.link_count + articulation.loop_count; ++i) {
      const bool is_loop = i >= articulation.link_count;
      const int id = is_loop ? articulation.first_loop + i - articulation.link_count
                             : world.articulation_links[articulation.first_link + i];
      if (!is_loop && world.body_infos[id].role == Role::kFloatingRoot) continue;
      Coordinate coordinates[6];
      measure_joint(world, is_loop ? layout_of_loop(world, id) : layout_of_joint(world, id),
                    coordinates);
      for (const Coordinate& coordinate : coordinates) {
        if (coordinate.dof != kLooseDof) visit(coordinate);
      }
    }
    for (int i = articulation.first_mimic; i < articulation.first_mimic + articulation.mimic_count;
         ++i)
      visit_mimic(world.dof_coordinates[world.mimic_infos[i].follower],
                  world.dof_coordinates[world.mimic_infos[i].leader], world.mimics[i]);
  });
}

// Updates World::dof_states from World::frames, for the metrics.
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
  const auto through = [&](int body, int other, const Vec3& r_cross_n,
                           const Vec3& inv_inertia_r_cross_n) -> Real {
    if (body != other || body == kStaticBody) return 0.0F;
    return world.bodies[body].inverse_mass * dot(one.direction, two.direction) +
           dot(r_cross_n, inv_inertia_r_cross_n);
  };
  return through(first.child, second.child, one.r_cross_n_b, two.inv_inertia_r_cross_n_b) +
         through(first.parent, second.parent, one.r_cross_n_a, two.inv_inertia_r_cross_n_a) -
         through(first.child, second.parent, one.r_cross_n_b, two.inv_inertia_r_cross_n_a) -
         through(first.parent, second.child, one.r_cross_n_a, two.inv_inertia_r_cross_n_b);
}

}  // namespace KERNEL_NAMESPACE
