// Leaves out the body pairs whose contacts are all too far open to take an impulse.
//
// The proof is the one in far_pairs.h. The gaps are now known exactly, and so are the rows that
// Steel would request for these contacts.
#pragma once

#include "kernels/collision/far_pairs.h"
#include "kernels/constraints/patches.h"

namespace KERNEL_NAMESPACE {

// A contact that is gated out takes no impulse, but is kept if it may close, for the metrics.
KERNEL Real headroom_of(const World& world, const BodyPair& pair) {
  Real gap = kHuge;
  for (int index = pair.contacts.begin; index < pair.contacts.end; ++index) {
    const Contact& contact = world.contacts[index];
    if (contact.slot == 0 && has_warm_impulse(world, contact.key)) return 0.0F;
    gap = select(contact.found, min(contact.separation, gap), gap);
  }
  return select(gap < kHuge, headroom_at(world, gap, pair.a, pair.b), kHuge);
}

// Each contact has a row, and each anchor two more.
KERNEL Real count_rows(World& world, const BodyPair& pair) {
  Real rows = world.options.patch_friction ? 2.0F * count_patch_anchors(world, pair) : Real(0.0F);
  for (int index = pair.contacts.begin; index < pair.contacts.end; ++index) {
    const Contact& contact = world.contacts[index];
    rows += one_if(contact.active);
    if (!world.options.patch_friction) rows += 2.0F * one_if(is_point_anchor(world, contact));
  }
  return rows;
}

// Returns the rows of the pairs that it leaves out, if ContactOptions::counts_far_rows asks for
// them. Otherwise it adds a bound on them to FarPairs::rows.
KERNEL Real drop_open_pairs(World& world) {
  list_body_pairs(world);
  Real counted = 0.0F;
  int kept = 0;
  int dropped = world.body_pair_count;
  for (int number = 0; number < world.body_pair_count; ++number) {
    const BodyPair pair = body_pair_at(world, number);
    if (!may_skip(world, headroom_of(world, pair))) {
      --dropped;
      for (int index = pair.contacts.begin; index < pair.contacts.end; ++index, ++kept) {
        if (kept != index) world.contacts[kept] = world.contacts[index];
      }
    } else if (world.options.contacts.counts_far_rows) {
      counted += count_rows(world, pair);
    } else {
      for (int index = pair.contacts.begin; index < pair.contacts.end; ++index)
        world.far.rows += select(world.contacts[index].active, 3.0F, 0.0F);
    }
  }
  if (is_profiled(world)) count_shared_work(world, Work::kFarPairs, dropped);
  world.contact_count = kept;
  return counted;
}

}  // namespace KERNEL_NAMESPACE
