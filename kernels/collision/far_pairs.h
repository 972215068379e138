// Skips the shape pairs that are too far apart to take an impulse, and proves afterwards that
// skipping them changed nothing.
//
// A contact that is open by φ acts only if it closes faster than s·φ/h, where s is the speculative
// scale. With E = vᵀMv over the whole world, no row's speed exceeds √(D·E), where D = J M⁻¹ Jᵀ. So
// a pair stays idle while E is below its headroom, (s·φ/h)²/D. The solver keeps an upper bound on
// E. If the bound passes the least headroom, or if the skipped rows might not have fitted the row
// budget, the step is invalid; see Backend::advance.
#pragma once

#include "kernels/collision/box_distance.h"
#include "kernels/collision/broad_phase.h"
#include "kernels/world/frames.h"

namespace KERNEL_NAMESPACE {

constexpr float kGapLeeway = 1e-3F;  // m. Gaps are underestimated by this, in case of rounding.

// A fifth of the headroom is held back, so that rounding cannot matter.
KERNEL_INLINE Real headroom_for(Real speed, Real response) {
  return 0.8F * square(speed) / response;
}

// Returns the headroom that is needed to be skipped. It allows for the energy that the iterations
// add, judging by the step before if that is known, so that few steps are invalid.
KERNEL_INLINE Real needed_headroom(const World& world, Real energy) {
  const Real before = world.far.energy_bound;
  return select(before > 0.0F, 2.0F * max(energy, before), 8.0F * energy);
}

// Returns whether every lane has the headroom, and if so records it.
KERNEL_INLINE bool may_skip(World& world, Real headroom) {
  if (any(running(world) && !(headroom > world.far.needed))) return false;
  world.far.headroom = min(world.far.headroom, min(headroom, 0.5F * kHuge));
  return true;
}

KERNEL_INLINE bool skips_far_pairs(const World& world) {
  return !kSharesWork && world.options.contacts.skips_far_pairs && world.articulation_count == 0;
}

// Returns E = vᵀMv. velocity_at(body) gives a Velocity.
template <class VelocityAt>
KERNEL_INLINE Real twice_kinetic_energy(const World& world, VelocityAt velocity_at) {
  Real energy = 0.0F;
  for (int body = 0; body < world.body_count; ++body) {
    const Velocity velocity = velocity_at(body);
    energy += world.bodies[body].mass * length_squared(velocity.linear) +
              dot(velocity.angular, momentum_of(world, body, velocity.angular));
  }
  return energy;
}

// Call this after the velocities have changed other than by a row's update.
KERNEL void renew_energy_bound(World& world) {
  if (!skips_far_pairs(world) && !(skips_open_rows(world) && world.options.momentum)) return;
  const Real energy = twice_kinetic_energy(world, [&](int body) { return world.velocities[body]; });
  publish(world.far.energy_bound, max(world.far.energy_bound, energy));
}

// Returns one side's share of the bound on D: 1/m + r²·λ, where the greatest row sum of |I⁻¹|
// bounds its eigenvalues λ.
KERNEL_INLINE Real greatest_response(const World& world, int index) {
  if (index == kStaticBody) return 0.0F;
  const Body& body = world.bodies[index];
  const Vec3 sums = abs(body.inverse_inertia) * splat(1.0F);
  return body.inverse_mass + square(body.radius) * max(sums.x, max(sums.y, sums.z));
}

KERNEL Real gap_between_bounds(const World& world, ShapePair pair) {
  const auto tight_bounds = [&](int shape) {
    return bounds_of(world.shape_infos[shape].type, world.shapes[shape], world.shape_poses[shape],
                     0.0F);
  };
  const Bounds a = tight_bounds(pair.a);
  const Bounds b = tight_bounds(pair.b);
  const Vec3 apart = max(a.low - b.high, b.low - a.high);
  return max(max(apart.x, apart.y), apart.z);
}

KERNEL Real headroom_at(const World& world, Real gap, int body_a, int body_b) {
  const Real speed = min(world.parameters->speculative_scale, 1.0F) * max(gap - kGapLeeway, 0.0F) /
                     world.options.dt;
  return headroom_for(speed, greatest_response(world, body_a) + greatest_response(world, body_b));
}

// The bounds of turned boxes may overlap though a face parts them widely.
KERNEL Real headroom_of(const World& world, ShapePair pair) {
  const ShapeInfo& a = world.shape_infos[pair.a];
  const ShapeInfo& b = world.shape_infos[pair.b];
  const Real headroom = headroom_at(world, gap_between_bounds(world, pair), a.body, b.body);
  if (a.type != ShapeType::kBox || b.type != ShapeType::kBox ||
      !any(running(world) && !(headroom > world.far.needed)))
    return headroom;
  const BoxPair boxes = {world.shapes[pair.a].size, world.shapes[pair.b].size,
                         to_local(world.shape_poses[pair.a], world.shape_poses[pair.b])};
  const Real margins = world.shapes[pair.a].widest_margin + world.shapes[pair.b].widest_margin;
  return max(headroom,
             headroom_at(world, best_face_axis(boxes).separation - margins, a.body, b.body));
}

KERNEL bool has_warm_impulse(const World& world, Key key) {
  const Range range = find_key(world.warm_contacts, world.header->warm_count, key);
  for (int index = range.begin; index < range.end; ++index) {
    if (any(world.warm_contacts[index].normal_impulse != 0.0F)) return true;
  }
  return false;
}

// The shape pairs of two bodies share friction patches, so all are dropped or all are kept.
// drops(range) is asked of each such range of World::pairs.
template <class Drops>
KERNEL_INLINE void drop_body_pairs(World& world, Drops drops) {
  int kept = 0;
  for (int begin = 0, end = 0; begin < world.pair_count; begin = end) {
    const Key bodies = body_pair_of(world.pairs[begin].key);
    while (end < world.pair_count && body_pair_of(world.pairs[end].key) == bodies) ++end;
    if (drops(Range{begin, end})) continue;
    for (int pair = begin; pair < end; ++pair) world.pairs[kept++] = world.pairs[pair];
  }
  if (is_profiled(world)) count_shared_work(world, Work::kFarPairs, world.pair_count - kept);
  world.pair_count = kept;
}

KERNEL_INLINE int most_contacts_of(const World& world, ShapePair pair) {
  if (has_mesh(world, pair)) return kMaxReducedPoints;
  const bool has_sphere = world.shape_infos[pair.a].type == ShapeType::kSphere ||
                          world.shape_infos[pair.b].type == ShapeType::kSphere;
  return has_sphere ? 1 : kMaxManifoldPoints;
}

KERNEL void drop_far_pairs(World& world) {
  const Real energy = twice_kinetic_energy(world, [&](int body) {
    const BodyState& state = world.states[body];
    return Velocity{state.velocity + world.parameters->gravity * world.options.dt,
                    state.angular_velocity};
  });
  world.far = {energy, kHuge, needed_headroom(world, energy), 0.0F, running(world)};
  if (world.options.contacts.counts_far_rows) return;
  drop_body_pairs(world, [&](Range pairs) {
    Real headroom = kHuge;
    int points = 0;
    for (int pair = pairs.begin; pair < pairs.end; ++pair) {
      const Key key = world.pairs[pair].key;
      headroom = has_warm_impulse(world, key) ? Real(0.0F)
                                              : min(headroom, headroom_of(world, shapes_of(key)));
      points += most_contacts_of(world, shapes_of(key));
    }
    if (!may_skip(world, headroom)) return false;
    world.far.rows += to_real(3 * points);
    return true;
  });
}

// Returns the row capacity, doubled as often as the high-water mark needs. A row count that omits
// the far pairs is kept only if their rows would have fitted too, so the number of doublings does
// not depend on which pairs were skipped.
KERNEL_INLINE Real grown_row_capacity(const World& world) {
  Real capacity = world.parameters->row_capacity;
  const Real needed = select(world.parameters->grows_rows > 0.0F,
                             world.counters->free_body.requested_high_water, 0.0F);
  while (any(capacity < needed)) capacity = select(capacity < needed, 2.0F * capacity, capacity);
  return capacity;
}

// Call this after the iterations, when FarPairs::rows also includes the rows that were built.
KERNEL_INLINE Doubt doubt_about_far_pairs(const World& world) {
  const FarPairs& far = world.far;
  const Mask has_skipped = far.lanes && far.headroom < kHuge;
  if (any(has_skipped && !(far.energy_bound < far.headroom))) return Doubt::kImpulses;
  return any(has_skipped && far.rows > grown_row_capacity(world)) ? Doubt::kRows : Doubt::kNone;
}

}  // namespace KERNEL_NAMESPACE
