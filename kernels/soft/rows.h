// Builds the rows of the equalities, dry friction, limits and contacts.
#pragma once

#include "kernels/constraints/surface.h"
#include "kernels/soft/dynamics.h"
#include "kernels/soft/impedance.h"

namespace KERNEL_NAMESPACE {

struct RowOptions {
  float shortest_time;  // s
  bool is_elliptic;
  Real impratio;
};

class RowBuilder {
 public:
  KERNEL_INLINE RowBuilder(const World& world, SoftSystem& system, const RowOptions& options)
      : world_(world), system_(system), options_(options) {
    const Pattern& whole = system.hessian.pattern;
    for (std::size_t entry = 0; entry < place_of(system.size, system.size); ++entry)
      whole.marks[entry] = system.mass.pattern.marks[entry];
  }

  // Returns the number of rows that MuJoCo would have, in each lane.
  KERNEL_APART Real build() {
    for (int index = 0; index < world_.mimic_count; ++index) add_mimic(index);
    for (int index = 0; index < world_.loop_count; ++index) add_loop(index);
    for (int dof = 0; dof < world_.dof_count; ++dof) add_dof(dof);
    for (int number = 0; number < world_.articulation_count; ++number) {
      const Range transmissions = transmissions_of(world_.articulations[number]);
      for (int index = transmissions.begin; index < transmissions.end; ++index) add_tendon(index);
    }
    for (int index = 0; index < world_.contact_count; ++index) add_contact(index);
    close_pattern(system_.hessian.pattern);
    return count_;
  }

 private:
  KERNEL_INLINE SparseRow claim(int count, int rows) {
    const SparseRow row = {count, system_.free_dofs, system_.free_weights};
    system_.free_dofs += count;
    system_.free_weights += place_of(count, rows);
    return row;
  }

  // Closing the pattern adds the entries between the row's other dofs.
  KERNEL_INLINE void mark(const SparseRow& row) const {
    const Pattern& whole = system_.hessian.pattern;
    for (int i = 1; i < row.count; ++i) whole.marks[whole.at(row.dofs[0], row.dofs[i])] = 1;
  }

  // Moves the part of kDenseRow that is over one articulation to a row of its own.
  KERNEL SparseRow take_dense_row(int articulation) {
    const Range dofs = dofs_of(world_.articulations[articulation]);
    Real* dense = system_[kDenseRow];
    SparseRow row = claim(dofs.end - dofs.begin, 1);
    row.count = 0;
    for (int dof = dofs.end - 1; dof >= dofs.begin; --dof) {
      if (!any(dense[dof] != 0.0F)) continue;
      row.dofs[row.count] = dof;
      row.weights[row.count++] = dense[dof];
      dense[dof] = 0.0F;
    }
    mark(row);
    return row;
  }

  // `drift` is the row's speed from kinematic bodies, times b, and its acceleration at a = 0.
  KERNEL void add_row(const SparseRow& jacobian, const Spring& spring, Real violation, Real lower,
                      Real upper, Real drift = 0.0F) {
    const Real reference = -spring.damping * times_row(jacobian, 0, system_[kSpeeds]) -
                           spring.stiffness * violation - drift;
    system_.rows[system_.row_count++] = {
        jacobian, reference, spring.compliance, 1.0F / spring.compliance, lower, upper, 0.0F, 0.0F,
        0.0F,     true};
    count_ += one_if(lower < upper);
  }

  KERNEL_INLINE Spring spring_for(SoftPart part, int index, Real violation, Real weight) const {
    return spring_of(softness_of(world_, part, index), violation, weight, options_.shortest_time);
  }

  KERNEL void add_mimic(int index) {
    const auto [follower, leader] = world_.mimic_infos[index];
    const Mimic& mimic = world_.mimics[index];
    system_[kDenseRow][follower] = 1.0F;
    system_[kDenseRow][leader] -= mimic.ratio;
    const Real error = world_.dof_states[follower].position -
                       mimic.ratio * world_.dof_states[leader].position - mimic.offset;
    const Real weight = (dof_weight(world_, follower) + dof_weight(world_, leader)) *
                        softness_of(world_, SoftPart::kMimic, index).scale;
    add_row(take_dense_row(world_.dof_infos[follower].articulation),
            spring_for(SoftPart::kMimic, index, error, weight), error, -kHuge, kHuge);
  }

  // One row of a loop, along a wrench on its child and against it on its parent.
  KERNEL void add_loop_row(int index, const Velocity& wrench, const Vec3* points, Real error,
                           Real whole_error, bool turns) {
    const int bodies[2] = {world_.loop_infos[index].child, world_.loop_infos[index].parent};
    Real carried = 0.0F;
    Real bias = 0.0F;
    for (int side = 0; side < 2; ++side) {
      const int body = bodies[side];
      if (body == kStaticBody) continue;
      const float sign = side == 0 ? 1.0F : -1.0F;
      const auto along = [&](const Velocity& motion) {
        return sign * (dot(wrench.linear, motion.linear) + dot(wrench.angular, motion.angular));
      };
      for (DofChain chain(world_, system_, body); chain.dof() != kNoDof; chain.climb())
        system_[kDenseRow][chain.dof()] += along(chain.motion_at(world_, points[side]));
      MovingFrame frame = {world_.states[body], world_.link_accelerations[body]};
      shift(frame, points[side] - frame.state.position);
      bias += along(frame.acceleration);
      carried += along(carried_velocity(world_, body, points[side]));
    }
    const SparseRow jacobian = take_dense_row(articulation_of(world_, bodies[0]));
    const Spring spring =
        spring_for(SoftPart::kLoop, index, whole_error,
                   body_weight(world_, bodies[0], turns) + body_weight(world_, bodies[1], turns));
    add_row(jacobian, spring, error, -kHuge, kHuge,
            spring.damping * carried + bias + times_row(jacobian, 0, system_[kOriginShifts]));
  }

  // A hinge is two ball joints on its axis. A weld's angular error is the vector part of the
  // quaternion between its frames.
  KERNEL_APART void add_loop(int index) {
    constexpr float kHingeLength = 0.1F;  // m
    const LoopInfo& info = world_.loop_infos[index];
    const Loop& loop = world_.loops[index];
    const Quaternion child = frame_on(world_, info.child, loop.joint.child_frame);
    const Quaternion parent = frame_on(world_, info.parent, loop.joint.parent_frame);
    const Quaternion turn = conjugate(parent) * child;
    const Vec3 twist = info.row_count == 6 ? vector_part(turn) : zero3();
    const Real scale = softness_of(world_, SoftPart::kLoop, index).scale;
    for (int end = 0; end < (info.row_count == 5 ? 2 : 1); ++end) {
      const Vec3 along = loop.axis * (kHingeLength * to_real(end));
      const Vec3 points[2] = {
          point_to_world(world_, info.child, loop.joint.child_anchor) + rotate(child, along),
          point_to_world(world_, info.parent, loop.joint.parent_anchor) + rotate(parent, along)};
      const Vec3 gap = points[0] - points[1];
      const Real whole = sqrt(length_squared(gap) + length_squared(twist * scale));
      for (int i = 0; i < 3; ++i)
        add_loop_row(index, {unit_axis(i), zero3()}, points, component(gap, i), whole, false);
      for (int i = 0; i < 3 && info.row_count == 6; ++i) {
        const Vec3 axis = unit_axis(i) * turn.w + cross(twist, unit_axis(i));
        add_loop_row(index, {zero3(), rotate(parent, axis) * (0.5F * scale)}, points,
                     component(twist, i) * scale, whole, true);
      }
    }
  }

  // Adds the rows of dry friction and of the two limits. jacobian_of(sign) makes a row.
  template <class JacobianOf>
  KERNEL_INLINE void add_bounds(SoftPart limit, int index, Real friction, const Real* room,
                                Real weight, Real carried, JacobianOf jacobian_of) {
    if (any(friction > 0.0F)) {
      const auto part = static_cast<SoftPart>(static_cast<int>(limit) + 1);
      const Spring spring = spring_for(part, index, 0.0F, weight);
      add_row(jacobian_of(1.0F), spring, 0.0F, -friction, friction, spring.damping * carried);
    }
    // A tendon whose two limits are equal stands for an equality, which pulls both ways.
    const Mask is_held = Mask(limit == SoftPart::kTendonLimit) && room[0] == -room[1];
    for (int side = 0; side < 2; ++side) {
      const Mask is_past =
          running(world_) && ((is_held && Mask(side == 0)) || (!is_held && room[side] < 0.0F));
      if (!any(is_past)) continue;
      const float sign = side == 0 ? 1.0F : -1.0F;
      const Real violation = select(is_past, room[side], 0.0F);
      const Spring spring = spring_for(limit, index, violation, weight);
      add_row(jacobian_of(sign), spring, violation, select(is_past, -kHuge, 0.0F),
              select(is_past && is_held, kHuge, 0.0F), spring.damping * carried * sign);
    }
  }

  // A ball joint's dry friction acts about the child's axes, and its dofs are about the parent's.
  KERNEL SparseRow ball_row(int dof) {
    int body = 0;
    while (dof < world_.body_infos[body].first_dof ||
           dof >= world_.body_infos[body].first_dof + world_.body_infos[body].dof_count)
      ++body;
    const int first = world_.body_infos[body].first_dof;
    store_vec3(system_[kDenseRow] + first,
               rotate(world_.ball_rotations[body], unit_axis(dof - first)));
    return take_dense_row(world_.dof_infos[dof].articulation);
  }

  KERNEL_INLINE void add_dof(int index) {
    const Dof& dof = world_.dofs[index];
    const Real position = world_.dof_states[index].position;
    const Real room[2] = {position - dof.lower, dof.upper - position};
    add_bounds(SoftPart::kLimit, index, dof.friction, room, dof_weight(world_, index), 0.0F,
               [&](float sign) {
                 if (world_.dof_infos[index].is_scalar == 0) return ball_row(index);
                 const SparseRow row = claim(1, 1);
                 row.dofs[0] = index;
                 row.weights[0] = sign;
                 return row;
               });
  }

  KERNEL_APART void add_tendon(int index) {
    const Transmission& tendon = world_.transmissions[index];
    const TransmissionRow& row = world_.transmission_rows[index];
    if (row.row.spans[0].begin == row.row.spans[0].end) return;
    const Real room[2] = {row.length - tendon.lower, tendon.upper - row.length};
    add_bounds(SoftPart::kTendonLimit, index, tendon.friction, room,
               transmission_weight(world_, index), row.carried_speed, [&](float sign) {
                 add_along(row.row, sign, system_[kDenseRow]);
                 return take_dense_row(world_.dof_infos[row.row.spans[0].begin].articulation);
               });
  }

  // The first tangent decides where a pyramid's edges lie. It is along a capsule that lies on the
  // ground, and otherwise as near to y, or else to z, as it can be.
  KERNEL_INLINE Matrix frame_of(const Contact& contact) const {
    const Vec3 normal = select(contact.active, contact.normal, unit_axis(2));
    Vec3 first =
        normalize(tangential(select(abs(normal.y) < 0.5F, unit_axis(1), unit_axis(2)), normal));
    if (world_.shape_infos[contact.shape_a].type == ShapeType::kPlane &&
        world_.shape_infos[contact.shape_b].type == ShapeType::kCapsule) {
      const Vec3 along = tangential(world_.shape_poses[contact.shape_b].axes.column[2], normal);
      first = select(length_squared(along) > 1e-12F, normalize(along), first);
    }
    return {{normal, first, cross(normal, first)}};
  }

  // The dofs that the two bodies share move both alike, and are left out.
  KERNEL_INLINE SparseRow jacobian_of(const Contact& contact, const Matrix& frame,
                                      const Vec3& point) {
    const int rows = rows_per_contact(world_);
    const auto walk = [&](auto visit) {
      DofChain chains[2] = {{world_, system_, contact.body_a}, {world_, system_, contact.body_b}};
      for (int i = 0; chains[0].dof() != chains[1].dof(); ++i) {
        const int side = chains[0].dof() > chains[1].dof() ? 0 : 1;
        visit(i, chains[side], side == 0 ? -1.0F : 1.0F);
        chains[side].climb();
      }
    };
    int count = 0;
    walk([&](int, const DofChain&, float) { ++count; });
    const SparseRow row = claim(count, rows);
    walk([&](int i, const DofChain& chain, float sign) {
      const Velocity motion = chain.motion_at(world_, point);
      row.dofs[i] = chain.dof();
      const auto store = [&](int first, const Vec3& velocity) {
        KERNEL_UNROLL(3)
        for (int axis = 0; axis < 3; ++axis)
          row.weights[(first + axis) * count + i] = sign * dot(frame.column[axis], velocity);
      };
      store(0, motion.linear);
      if (rows > 3) store(3, motion.angular);
    });
    mark(row);
    return row;
  }

  // Whether the contact's `condim` is above 1. A listed pair with a `condim` of 1 has no `mu`.
  KERNEL_INLINE Mask has_friction_rows(const Contact& contact) const {
    if (listed_index(world_, contact.shape_a, contact.shape_b) != kNotListed) return false;
    const Shape& a = world_.shapes[contact.shape_a];
    const Shape& b = world_.shapes[contact.shape_b];
    return (a.resists_slide > 0.0F && a.priority >= b.priority) ||
           (b.resists_slide > 0.0F && b.priority >= a.priority);
  }

  // A pyramid's edges all have the compliance 2μ²(1 + μ²)·R/impratio, so that they resist as much
  // as an elliptic cone's rows do.
  KERNEL void add_contact(int index) {
    constexpr float kLeastFriction = 1e-5F;  // As in MuJoCo.
    constexpr float kLeastScale = 2e-4F;     // Single precision cannot factor stiffer rows.
    const Contact& contact = world_.contacts[index];
    SoftContact& soft = system_.contacts[index];
    const int rows = rows_per_contact(world_);
    const Vec3 point = midpoint(contact.point_a, contact.point_b);
    soft.is_wanted = true;
    soft.frame = frame_of(contact);
    soft.jacobian = jacobian_of(contact, soft.frame, point);
    const Real mu = soft.frictions[1] = soft.frictions[2] =
        max(sliding_friction_of(world_, contact),
            select(has_friction_rows(contact), kLeastFriction, 0.0F));
    const Mask slides = mu > 0.0F;
    for (int which = 3; which < rows; ++which)
      soft.frictions[which] = select(
          slides, friction_of(world_, contact, which == 3 ? twisting() : rolling(), Combine::kMax),
          0.0F);
    const Spring spring = spring_of(
        softness_of(world_, contact), contact.separation,
        body_weight(world_, contact.body_a, false) + body_weight(world_, contact.body_b, false),
        options_.shortest_time);
    const Real slope_squared = square(mu) / options_.impratio;
    const Real scale = select(slides && Mask(!options_.is_elliptic),
                              max(2.0F * slope_squared * (1.0F + square(mu)), kLeastScale), 1.0F);
    soft.firmness = select(contact.active, 1.0F / (spring.compliance * scale), 0.0F);
    soft.cone_slope = select(slides, sqrt(slope_squared), 1.0F);
    const Velocity a = carried_velocity(world_, contact.body_a, point);
    const Velocity b = carried_velocity(world_, contact.body_b, point);
    Real kinds = 0.0F;
    for (int which = 0; which < rows; ++which) {
      const Vec3 carried = which < 3 ? b.linear - a.linear : b.angular - a.angular;
      soft.references[which] =
          -spring.damping * (times_row(soft.jacobian, which, system_[kSpeeds]) +
                             dot(soft.frame.column[which % 3], carried));
      soft.regimes[which] = soft.gradients[which] = 0.0F;
      if (which > 0) kinds += one_if(soft.frictions[which] > 0.0F);
    }
    soft.references[0] -= spring.stiffness * contact.separation;
    count_ +=
        select(contact.active, options_.is_elliptic ? 1.0F + kinds : max(2.0F * kinds, 1.0F), 0.0F);
  }

  const World& world_;
  SoftSystem& system_;
  RowOptions options_;
  Real count_ = 0.0F;
};

}  // namespace KERNEL_NAMESPACE
