// Islands that have come to rest stop moving.
//
// Bodies with any contact between them, even an open one, form an island, and so do the links of an
// articulation. An immovable body does not join islands together, but may support them. An island
// sleeps once it has been supported, with every body slow, for the quiet time.
#pragma once

#include "kernels/constraints/solve_order.h"
#include "kernels/joints/kinematics.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Mask is_slower_than(const Velocity& velocity, Real speed, Real spin) {
  return length_squared(velocity.linear) <= square(speed) &&
         length_squared(velocity.angular) <= square(spin);
}

// Returns the lanes in which `whole` changed.
KERNEL_INLINE Mask join_island(Island& whole, const Island& part, Mask lanes) {
  const Mask shortens = lanes && part.quiet_time < whole.quiet_time;
  const Mask supports = lanes && part.supported && !whole.supported;
  whole = {select(shortens, part.quiet_time, whole.quiet_time), whole.supported || supports};
  return shortens || supports;
}

// An articulation with a drive, a spring, an applied force, a mimic joint, a loop or a tendon never
// sleeps.
KERNEL void gather_articulation_island(World& world, const ArticulationInfo& articulation) {
  Island& whole = world.islands[world.articulation_links[articulation.first_link]];
  Mask is_busy = articulation.row_count + articulation.transmission_count > 0;
  for (int index = articulation.first_dof; index < articulation.first_dof + articulation.dof_count;
       ++index) {
    const Dof& dof = world.dofs[index];
    is_busy =
        is_busy || dof.ke + dof.kd + dof.stiffness > 0.0F || world.controls[index].force != 0.0F;
  }
  for_each_link(world, articulation, [&](int body) {
    const BodyInfo& info = world.body_infos[body];
    const bool is_mounted = info.role != Role::kFloatingRoot && info.parent == kStaticBody;
    join_island(whole, {select(is_busy, 0.0F, world.islands[body].quiet_time), is_mounted}, true);
  });
}

// Merges the island states of a contact's two sides. Returns the lanes in which either changed.
KERNEL Mask spread_over_contact(World& world, const Contact& contact) {
  constexpr float kSupportingGap = 1e-5F;  // m
  const int shapes[2] = {contact.shape_a, contact.shape_b};
  Mask changed = false;
  for (int side = 0; side < 2; ++side) {
    const ShapeInfo& self = world.shape_infos[shapes[side]];
    const ShapeInfo& other = world.shape_infos[shapes[1 - side]];
    if (self.part == kStaticBody) continue;
    const Island given =
        other.part != kStaticBody
            ? world.islands[mover_of(world, other.body)]
            : Island{
                  select(is_slower_than(velocity_of(world, other.body), 0.0F, 0.0F), kHuge, 0.0F),
                  contact.separation <= kSupportingGap};
    changed =
        join_island(world.islands[mover_of(world, self.body)], given, contact.found) || changed;
  }
  return changed;
}

KERNEL_INLINE Mask is_asleep(const World& world, int body) {
  return body == kStaticBody ? Mask(false) : world.sleep[body].asleep > 0.0F;
}

KERNEL void put_islands_to_sleep(World& world) {
  const Parameters& parameters = *world.parameters;
  for_each(world.body_count, [&](int body) {
    Mask is_slow =
        is_slower_than(velocity_of(world, body), parameters.sleep_speed, parameters.sleep_spin);
    if (world.takes_wrenches) {
      const Wrench& applied = world.applied_wrenches[body];
      is_slow = is_slow && length_squared(applied.force) + length_squared(applied.torque) == 0.0F;
    }
    world.islands[body] = {select(is_slow, world.sleep[body].quiet_time + world.options.dt, 0.0F),
                           false};
  });
  for_each(world.articulation_count, [&](int articulation) {
    gather_articulation_island(world, world.articulations[articulation]);
  });
  once([&] {
    for (Mask changed = true; any(changed);) {
      changed = false;
      for (int index = 0; index < world.contact_count; ++index)
        changed = spread_over_contact(world, world.contacts[index]) || changed;
    }
  });
  for_each(world.body_count, [&](int body) {
    const Island& island = world.islands[mover_of(world, body)];
    const Real quiet_time = select(island.supported, island.quiet_time, 0.0F);
    world.sleep[body] = {quiet_time, one_if(quiet_time >= parameters.sleep_time)};
  });
  if (!world.options.contacts.sleepers_skip_rows) return;
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    const int mover =
        world.shape_infos[contact.shape_a].part == kStaticBody ? contact.body_b : contact.body_a;
    contact.active = contact.active && !is_asleep(world, mover);
  });
}

KERNEL void hold_sleepers_still(World& world) {
  for_each(world.body_count, [&](int body) {
    const Mask asleep = is_asleep(world, body);
    Velocity& velocity = world.velocities[body];
    velocity = {select(asleep, zero3(), velocity.linear),
                select(asleep, zero3(), velocity.angular)};
    const BodyInfo& info = world.body_infos[body];
    for (int dof = info.first_dof; dof < info.first_dof + info.dof_count; ++dof)
      world.dof_speeds[dof] = select(asleep, 0.0F, world.dof_speeds[dof]);
  });
}

}  // namespace KERNEL_NAMESPACE
