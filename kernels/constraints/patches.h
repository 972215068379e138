// Patch friction. Contacts of one body pair that share a plane form a region and pool their load,
// and friction acts at one or two anchors at the region's ends.
#pragma once

#include "kernels/constraints/anchor_history.h"

namespace KERNEL_NAMESPACE {

constexpr float kNoRegion = -1.0F;

// Whether two shapes on one side of a body pair may share a region.
KERNEL_INLINE Mask same_surface(const World& world, int first, int second) {
  if (first == second || world.options.contacts.has_friction_rules) return first == second;
  const Shape& a = world.shapes[first];
  const Shape& b = world.shapes[second];
  const Vec3 offset = world.shape_poses[first].origin - world.shape_poses[second].origin;
  return a.mu == b.mu && sqrt(length_squared(offset)) <= a.radius + b.radius;
}

// Adds the contacts coplanar with `seed` to its region, whose id is the seed's index.
KERNEL void grow_region(World& world, const BodyPair& pair, int seed, Mask lanes) {
  const Contact& first = world.contacts[seed];
  for (int index = seed; index < pair.contacts.end; ++index) {
    const Contact& contact = world.contacts[index];
    Real& region = world.normal_rows[index].region;
    const Vec3 offset = position_of(contact) - position_of(first);
    const Mask joins = lanes && contact.active && region == kNoRegion &&
                       dot(contact.normal, first.normal) >= kSameDirection &&
                       abs(dot(offset, first.normal)) <= 0.02F * pair.radius &&
                       length_squared(offset) <= square(2.0F * pair.radius) &&
                       same_surface(world, first.shape_a, contact.shape_a) &&
                       same_surface(world, first.shape_b, contact.shape_b);
    region = select(joins, to_real(seed), region);
  }
}

struct Region {
  Range contacts;  // From the seed to the end of the body pair.
  Mask grips;      // Some member is close enough for friction. If not, only the history is kept.
  Real reach;      // m, the widest gap at which a member may bear an anchor
};

KERNEL_INLINE Mask is_close_member(const World& world, const Region& region, int index) {
  return world.normal_rows[index].region == to_real(region.contacts.begin) &&
         world.contacts[index].separation <= region.reach;
}

// One end of a region: the contact whose normal row the anchor follows, and the anchor's position.
struct End {
  Real contact;
  Vec3 point;
};

KERNEL_INLINE End select(Mask mask, const End& yes, const End& no) {
  return {select(mask, yes.contact, no.contact), select(mask, yes.point, no.point)};
}

// Calls visit(lanes, end) for each member that may bear an anchor.
template <class Visitor>
KERNEL_INLINE void for_each_candidate(const World& world, const Region& region, Visitor visit) {
  const int seed = region.contacts.begin;
  for (int index = seed; index < region.contacts.end; ++index) {
    const Mask member = world.normal_rows[index].region == to_real(seed);
    const Mask lanes = is_close_member(world, region, index) || (member && !region.grips);
    if (any(lanes)) visit(lanes, End{to_real(index), position_of(world.contacts[index])});
  }
}

KERNEL_INLINE Mask comes_before(const Vec3& a, const Vec3& b) {
  return a.x < b.x || (a.x == b.x && (a.y < b.y || (a.y == b.y && a.z < b.z)));
}

struct Ends {
  End first, second;
  Mask distinct;
};

// Returns the lexicographically least candidate (or the seed, if the region does not grip) and the
// candidate farthest from it.
KERNEL Ends farthest_ends(const World& world, const BodyPair& pair, const Region& region) {
  const int seed = region.contacts.begin;
  End first = {to_real(seed),
               select(region.grips, splat(kHuge), position_of(world.contacts[seed]))};
  for_each_candidate(world, region, [&](Mask lanes, const End& end) {
    first = select(lanes && region.grips && comes_before(end.point, first.point), end, first);
  });
  End second = first;
  Real farthest = 0.0F;
  for_each_candidate(world, region, [&](Mask lanes, const End& end) {
    const Real distance = length_squared(end.point - first.point);
    second = select(lanes && distance > farthest, end, second);
    farthest = select(lanes, max(distance, farthest), farthest);
  });
  return {first, second, farthest > square(1e-4F * pair.radius)};
}

struct MajorAxis {
  Vec3 direction;
  Mask exists;
};

// The major axis of the candidates' covariance [xx xy; xy yy] in the tangent plane. The sums are
// in double, so that their rounding cannot give a square footprint an axis.
KERNEL MajorAxis major_axis(const World& world, const Region& region, const Vec3& origin) {
  const Tangents tangents = tangents_of(world.contacts[region.contacts.begin].normal);
  Real count = 0.0F;
  Precise sum_x = widen(0.0F);
  Precise sum_y = sum_x;
  Precise sum_xx = sum_x;
  Precise sum_xy = sum_x;
  Precise sum_yy = sum_x;
  for_each_candidate(world, region, [&](Mask lanes, const End& end) {
    const Vec2 planar = select(lanes, project(tangents, end.point - origin), zero2());
    const Precise x = widen(planar.x);
    const Precise y = widen(planar.y);
    count += one_if(lanes);
    sum_x = sum_x + x;
    sum_y = sum_y + y;
    sum_xx = sum_xx + x * x;
    sum_xy = sum_xy + x * y;
    sum_yy = sum_yy + y * y;
  });
  const Precise xx = widen(count) * sum_xx - sum_x * sum_x;
  const Precise yy = widen(count) * sum_yy - sum_y * sum_y;
  const Real total = narrow(xx + yy);
  const Real difference = narrow(xx - yy) / total;
  const Real mixed = 2.0F * narrow(widen(count) * sum_xy - sum_x * sum_y) / total;
  const Real spread = sqrt(square(difference) + square(mixed));  // (λ₁ - λ₂)/(λ₁ + λ₂)
  const Vec2 axis = select(difference >= 0.0F, Vec2{spread + difference, mixed},
                           Vec2{mixed, spread - difference});
  return {normalize(tangents.first * axis.x + tangents.second * axis.y), spread > 1e-6F};
}

// Moves the ends to the extremes of the major axis, each centred on the candidates near that end.
// Two opposite corners would give a symmetric footprint a lopsided grip.
KERNEL void centre_ends(const World& world, const BodyPair& pair, const Region& region,
                        Ends& ends) {
  const Vec3 origin = ends.first.point;
  const MajorAxis axis = major_axis(world, region, origin);
  const Mask moves = region.grips && ends.distinct && axis.exists;
  if (!any(moves)) return;
  Real extreme[2] = {kHuge, -kHuge};
  Real contact[2] = {0.0F, 0.0F};
  for_each_candidate(world, region, [&](Mask lanes, const End& end) {
    const Real along = dot(end.point - origin, axis.direction);
    const Mask beyond[2] = {lanes && along < extreme[0], lanes && along > extreme[1]};
    for (int side = 0; side < 2; ++side) {
      extreme[side] = select(beyond[side], along, extreme[side]);
      contact[side] = select(beyond[side], end.contact, contact[side]);
    }
  });
  const Real band = max(0.05F * (extreme[1] - extreme[0]), 1e-5F * pair.radius);
  for (int side = 0; side < 2; ++side) {
    Vec3 sum = zero3();
    Real count = 0.0F;
    for_each_candidate(world, region, [&](Mask lanes, const End& end) {
      const Vec3 offset = end.point - origin;
      const Mask near = lanes && abs(dot(offset, axis.direction) - extreme[side]) <= band;
      sum += select(near, offset, zero3());
      count += one_if(near);
    });
    const Vec3 offset =
        tangential(sum * (1.0F / count), axis.direction) + axis.direction * extreme[side];
    End& end = side == 0 ? ends.first : ends.second;
    end = select(moves, End{contact[side], origin + offset}, end);
  }
}

KERNEL AnchorSite site_of(const World& world, const BodyPair& pair, const Region& region,
                          const End& end) {
  AnchorSite site = {end.point, zero3(), 0.0F, 0.0F};
  for (int index = region.contacts.begin; index < region.contacts.end; ++index) {
    const Contact& contact = world.contacts[index];
    const Mask here = end.contact == to_real(index);
    const Real gaps = world.shapes[contact.shape_a].gap + world.shapes[contact.shape_b].gap;
    const Real leeway = kTouching * pair.radius;
    site.normal = select(here, contact.normal, site.normal);
    site.least_gap =
        select(here, select(contact.separation > leeway, contact.separation - leeway, -kHuge),
               site.least_gap);
    site.envelope =
        select(here, max(contact.separation, gaps) + 1e-5F * pair.radius, site.envelope);
  }
  return site;
}

KERNEL void add_anchor(World& world, const BodyPair& pair, const Region& region, const End& end,
                       Real share, Mask lanes) {
  if (!any(lanes)) return;
  Anchor made = {end.point, end.point, zero3(), zero3(), share, lanes, false, region.grips};
  if (pair.past.begin < pair.past.end) {
    inherit_history(world, pair, site_of(world, pair, region, end), made);
  }
  lanes = lanes && (region.grips || made.inherited);
  for (int index = region.contacts.begin; index < region.contacts.end; ++index) {
    const Mask here = lanes && end.contact == to_real(index);
    if (!any(here)) continue;
    Anchor& anchor = world.anchors[index];
    const Vec3 point = select(here, end.point, anchor.point_a);
    anchor = {point,
              point,
              select(here, made.slip, anchor.slip),
              select(here, made.impulse, anchor.impulse),
              select(here, share, anchor.share),
              anchor.present || here,
              anchor.inherited || (here && made.inherited),
              anchor.has_rows || (here && made.has_rows)};
  }
}

KERNEL_INLINE Region region_from(const World& world, const BodyPair& pair, int seed) {
  Region region = {{seed, pair.contacts.end}, false, world.parameters->friction_gap_max};
  Real nearest = kHuge;
  for (int index = seed; index < pair.contacts.end; ++index) {
    const Mask close = is_close_member(world, region, index);
    region.grips = region.grips || close;
    nearest = select(close, min(nearest, world.contacts[index].separation), nearest);
  }
  // Only members near the closest count, or a box that rocks on one edge would grip at its raised
  // edge too.
  region.reach = min(region.reach, max(nearest, 0.0F) + kTouching * pair.radius);
  return region;
}

KERNEL void anchor_region(World& world, const BodyPair& pair, const Region& region, Mask lanes) {
  Ends ends = farthest_ends(world, pair, region);
  if (any(region.grips && ends.distinct)) centre_ends(world, pair, region, ends);
  const Real share = select(ends.distinct, 0.5F, 1.0F);
  add_anchor(world, pair, region, ends.first, share, lanes);
  add_anchor(world, pair, region, ends.second, share, ends.distinct);
}

// Parts the pair's contacts into regions, and calls visit(region, lanes) for each.
template <class Visit>
KERNEL_INLINE void for_each_region(World& world, const BodyPair& pair, Visit visit) {
  for (int index = pair.contacts.begin; index < pair.contacts.end; ++index) {
    world.normal_rows[index].region = kNoRegion;
    world.normal_rows[index].pool = pair.contacts;
  }
  for (int seed = pair.contacts.begin; seed < pair.contacts.end; ++seed) {
    const Mask lanes = world.contacts[seed].active && world.normal_rows[seed].region == kNoRegion;
    if (!any(lanes)) continue;
    grow_region(world, pair, seed, lanes);
    visit(region_from(world, pair, seed), lanes);
  }
}

// Returns how many anchors with rows place_patch_anchors would give the pair.
KERNEL Real count_patch_anchors(World& world, const BodyPair& pair) {
  Real count = 0.0F;
  for_each_region(world, pair, [&](const Region& region, Mask lanes) {
    const Mask distinct = farthest_ends(world, pair, region).distinct;
    count += select(lanes && region.grips, select(distinct, 2.0F, 1.0F), 0.0F);
  });
  return count;
}

KERNEL void place_patch_anchors(World& world) {
  list_body_pairs(world);
  for_each(world.body_pair_count, [&](int pair_index) {
    BodyPair pair = body_pair_at(world, pair_index);
    recall_past_anchors(world, pair);
    for (int index = pair.contacts.begin; index < pair.contacts.end; ++index)
      world.anchors[index] = {zero3(), zero3(), zero3(), zero3(), 0.0F, false, false, false};
    for_each_region(world, pair, [&](const Region& region, Mask lanes) {
      anchor_region(world, pair, region, lanes);
    });
  });
}

}  // namespace KERNEL_NAMESPACE
