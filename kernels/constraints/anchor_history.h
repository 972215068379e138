// Carries a friction patch's accumulated slip from one step's anchors to the next's.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/constraints/friction_rows.h"
#include "kernels/world/frames.h"

namespace KERNEL_NAMESPACE {

constexpr float kSameDirection = 0.995F;  // Least cosine between normals that count as one.

constexpr float kTouching = 0.01F;  // Gaps closer than this fraction of the radius are equal.

// All the contacts between two bodies. Every static shape belongs to the same body.
struct BodyPair {
  int a, b;
  Range contacts;
  Range past;   // In World::past_anchors; empty until recall_past_anchors.
  Real radius;  // m, of the smaller moving body. The patch tolerances are fractions of it.
};

KERNEL_INLINE const Matrix& reference_axes(const World& world, int body_a, int body_b) {
  return world.frames[body_a == kStaticBody ? body_b : body_a].pose.axes;
}

KERNEL void list_body_pairs(World& world) {
  const auto key_at = [&](int index) { return body_pair_of(world.contacts[index].key); };
  const int count = compact(
      world.contact_count,
      [&](int index) { return index == 0 || key_at(index) != key_at(index - 1); },
      [&](int index, int pair) { world.body_pair_starts[pair] = index; });
  publish(world.body_pair_count, count);
}

KERNEL_INLINE Real patch_radius(const World& world, const Contact& contact) {
  Real radius = world.bodies[contact.body_b].radius;
  if (contact.body_a != kStaticBody) radius = min(radius, world.bodies[contact.body_a].radius);
  return radius;
}

KERNEL BodyPair body_pair_at(const World& world, int pair) {
  const int first = world.body_pair_starts[pair];
  const int end =
      pair + 1 < world.body_pair_count ? world.body_pair_starts[pair + 1] : world.contact_count;
  const Contact& contact = world.contacts[first];
  return {contact.body_a, contact.body_b, Range{first, end}, Range{0, 0},
          patch_radius(world, contact)};
}

// Converts the pair's past anchors to world coordinates in place. remember_anchors overwrites them
// at the end of the step.
KERNEL void recall_past_anchors(World& world, BodyPair& pair) {
  const Key key = body_pair_of(world.contacts[pair.contacts.begin].key);
  pair.past = find_key(world.past_anchors, world.header->anchor_count, key);
  const Matrix& axes = reference_axes(world, pair.a, pair.b);
  for (int index = pair.past.begin; index < pair.past.end; ++index) {
    PastAnchor& past = world.past_anchors[index];
    past.point_a = point_to_world(world, pair.a, past.point_a);
    past.point_b = point_to_world(world, pair.b, past.point_b);
    past.witness_a = point_to_world(world, pair.a, past.witness_a);
    past.witness_b = point_to_world(world, pair.b, past.witness_b);
    past.normal = axes * past.normal;
    past.slip = axes * past.slip;
    past.impulse = axes * past.impulse;
  }
}

KERNEL_INLINE Vec3 position_of(const PastAnchor& past) {
  return midpoint(past.point_a, past.point_b);
}

// Returns a past anchor's slip E, rotated by the least rotation from its normal n₀ to `normal`. For
// E ⊥ n₀ the result is E - (n₀ + n)·(E·n)/(1 + n₀·n).
KERNEL_INLINE Vec3 slip_about(const PastAnchor& past, const Vec3& normal) {
  return past.slip -
         (past.normal + normal) * (dot(past.slip, normal) / (1.0F + dot(past.normal, normal)));
}

KERNEL_INLINE Vec3 motion_at(const World& world, int body, const Vec3& point) {
  if (body == kStaticBody) return zero3();
  const Motion& motion = world.motions[body];
  return motion.translation + cross(motion.rotation, point - motion.pivot);
}

// A new anchor's position, and the gaps that a past anchor may have to be matched with it.
struct AnchorSite {
  Vec3 point, normal;
  Real envelope;   // m, the widest allowed gap between the past anchor's witness points
  Real least_gap;  // m. An open contact inherits nothing from one that had a much smaller gap.
};

KERNEL_INLINE Mask still_faces(const PastAnchor& past, const AnchorSite& site) {
  const Real gap = dot(past.witness_b - past.witness_a, site.normal);
  return past.unreleased && dot(past.normal, site.normal) >= kSameDirection &&
         gap <= site.envelope && gap >= site.least_gap;
}

struct Ancestor {
  Real index;  // In World::past_anchors, or -1.
  Real region;
  Vec3 position, slip, impulse;
};

// The nearest unclaimed past anchor that is close to the site and has not slipped far.
KERNEL Ancestor find_ancestor(const World& world, const BodyPair& pair, const AnchorSite& site,
                              const Vec3& motion, Mask lanes) {
  const Real r = pair.radius;
  Ancestor best = {-1.0F, 0.0F, zero3(), zero3(), zero3()};
  Real nearest = kHuge;
  for (int index = pair.past.begin; index < pair.past.end; ++index) {
    const PastAnchor& past = world.past_anchors[index];
    const Vec3 offset = position_of(past) - site.point;
    const Real distance = length_squared(offset);
    Mask fits = lanes && !past.claimed && distance < nearest && distance <= square(2.0F * r);
    if (!any(fits)) continue;
    const Vec3 slip = slip_about(past, site.normal);
    fits = fits && still_faces(past, site) && abs(dot(offset, site.normal)) <= 0.05F * r &&
           abs(dot(past.point_b - past.point_a, site.normal)) <= 0.1F * r &&
           length_squared(tangential(slip + motion, site.normal)) <= square(0.1F * r);
    nearest = select(fits, distance, nearest);
    best = {select(fits, to_real(index), best.index), select(fits, past.region, best.region),
            select(fits, position_of(past), best.position), select(fits, slip, best.slip),
            select(fits, past.impulse, best.impulse)};
  }
  return best;
}

// Claims the ancestor and returns its slip at the site. If the other anchor of its region still
// holds, the two slips describe a planar rigid motion. With S = c₂ - c₁ in the tangent plane,
//   E(x) = (E₁ + E₂)/2 + [(E₂ - E₁)·(n × S)/|S|²]·n × (x - (c₁ + c₂)/2)
KERNEL Vec3 claim_slip(World& world, const BodyPair& pair, const AnchorSite& site,
                       const Ancestor& ancestor) {
  Vec3 slip = ancestor.slip;
  for (int index = pair.past.begin; index < pair.past.end; ++index) {
    PastAnchor& past = world.past_anchors[index];
    const Mask is_ancestor = ancestor.index == to_real(index);
    past.claimed = past.claimed || is_ancestor;
    Mask partners = ancestor.index >= 0.0F && !is_ancestor && past.region == ancestor.region;
    if (!any(partners)) continue;
    const Vec3 span = tangential(position_of(past) - ancestor.position, site.normal);
    partners =
        partners && still_faces(past, site) && length_squared(span) > square(1e-4F * pair.radius);
    const Vec3 other = slip_about(past, site.normal);
    const Real twist = dot(other - ancestor.slip, cross(site.normal, span)) / length_squared(span);
    const Vec3 arm = site.point - midpoint(ancestor.position, position_of(past));
    slip = select(partners, midpoint(ancestor.slip, other) + cross(site.normal, arm) * twist, slip);
  }
  return slip;
}

// Gives a new anchor its slip and impulse from the previous step, if it continues one.
KERNEL void inherit_history(World& world, const BodyPair& pair, const AnchorSite& site,
                            Anchor& anchor) {
  const Vec3 motion = motion_at(world, pair.b, site.point) - motion_at(world, pair.a, site.point);
  const Ancestor ancestor = find_ancestor(world, pair, site, motion, anchor.present);
  anchor.inherited = ancestor.index >= 0.0F;
  if (!any(anchor.inherited)) return;
  const Vec3 slip = tangential(claim_slip(world, pair, site, ancestor) + motion, site.normal);
  anchor.slip = select(anchor.inherited, slip, zero3());
  anchor.impulse = ancestor.impulse;
}

// An anchor slides if it is at its friction limit and the surfaces move against its impulse.
KERNEL_INLINE Mask anchor_slides(const World& world, int index) {
  if (!world.normal_rows[index].friction_built) return false;
  const Vec2& impulse = world.friction_rows[index].impulse;
  const Real limit = friction_limit(world, index);
  const Real noticeable =
      1e-5F * patch_radius(world, world.contacts[index]) / world.options.dt;  // m/s
  return limit > 0.0F && length_squared(impulse) >= square(0.95F * limit) &&
         dot(sliding_speed(world, index), impulse) < -limit * noticeable;
}

KERNEL_INLINE PastAnchor as_past_anchor(const World& world, int index, Mask holds) {
  const Contact& contact = world.contacts[index];
  const Anchor& anchor = world.anchors[index];
  const Matrix& axes = reference_axes(world, contact.body_a, contact.body_b);
  const Vec3 impulse = select(anchor.has_rows, friction_impulse_of(world, index), anchor.impulse);
  return {point_to_body(world, contact.body_a, anchor.point_a),
          point_to_body(world, contact.body_b, anchor.point_b),
          point_to_body(world, contact.body_a, contact.point_a),
          point_to_body(world, contact.body_b, contact.point_b),
          transpose_times(axes, contact.normal),
          transpose_times(axes, anchor.slip),
          transpose_times(axes, impulse),
          world.normal_rows[index].region,
          holds,
          false,
          body_pair_of(contact.key)};
}

// Keeps for the next step each anchor that carries a load and does not slide. Call this before the
// bodies move.
KERNEL void remember_anchors(World& world) {
  struct Hold {
    Mask lanes;
    int amount;
  };
  enter(world, Stage::kPatches);
  const int count = running_sum<int>(
      world.contact_count,
      [&](int index) {
        Mask holds = world.anchors[index].present;
        if (any(holds)) holds = holds && region_load(world, world.normal_rows[index]) > 0.0F;
        if (any(holds)) holds = holds && !anchor_slides(world, index);
        return Hold{holds, any(holds) ? 1 : 0};
      },
      [&](int index, const Hold& hold, int to) {
        if (hold.amount != 0) world.past_anchors[to] = as_past_anchor(world, index, hold.lanes);
      });
  publish(world.header->anchor_count, count);
}

}  // namespace KERNEL_NAMESPACE
