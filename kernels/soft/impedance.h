// How `solref` and `solimp` make a constraint soft.
//
// With r its violation and v its speed, the impedance d rises from d_min to d_max as |r| goes to
// the width. Then a_ref = -b·v - k·d·r and R = w·(1 - d)/d, where w is the inverse weight. For a
// time constant τ and a damping ratio ζ, b = 2/(d_max·τ) and k = 1/(d_max·τ·ζ)². Negative values
// give the stiffness and the damping directly.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/soft/system.h"

namespace KERNEL_NAMESPACE {

// Returns xᵖ for x in [0, 1] and p in [1, 16), to twelve binary places of p.
KERNEL Real power_of(Real x, Real exponent) {
  if (!any(exponent != 2.0F)) return x * x;
  Real result = 1.0F;
  const Real squares[4] = {square(square(x * x)), square(x * x), x * x, x};
  float bit = 8.0F;
  for (int place = 0; place < 16; ++place) {
    x = place < 4 ? squares[place] : sqrt(x);
    const Mask is_set = exponent >= bit;
    result = select(is_set, result * x, result);
    exponent -= select(is_set, bit, 0.0F);
    bit *= 0.5F;
  }
  return result;
}

// Two power curves that meet at the midpoint.
KERNEL Real impedance_of(const Softness& softness, Real violation) {
  const Real x = min(abs(violation) / max(softness.width, kTiny), 1.0F);
  const Mask is_low = x <= softness.midpoint;
  const Real span = select(is_low, softness.midpoint, 1.0F - softness.midpoint);
  const Real part = span * power_of(select(is_low, x, 1.0F - x) / span, softness.power);
  const Real rise = select(softness.width > 0.0F, select(is_low, part, 1.0F - part), 0.5F);
  return softness.d_min + rise * (softness.d_max - softness.d_min);
}

struct Spring {
  Real stiffness;   // k·d
  Real damping;     // b
  Real compliance;  // R
};

// `shortest` is the least time constant, which is two steps unless `refsafe` is off.
KERNEL Spring spring_of(const Softness& softness, Real violation, Real weight, float shortest) {
  constexpr float kLeastCompliance = 1e-15F;
  const Real impedance = impedance_of(softness, violation);
  const Mask is_direct = softness.time_constant <= 0.0F;
  const Real time = softness.d_max * max(softness.time_constant, shortest);
  const Real stiffness = select(is_direct, -softness.time_constant / square(softness.d_max),
                                1.0F / square(time * softness.damping_ratio));
  return {stiffness * impedance,
          select(is_direct, -softness.damping_ratio / softness.d_max, 2.0F / time),
          max(weight * (1.0F - impedance) / impedance, kLeastCompliance)};
}

// The shape with the higher priority decides. Equals take their mean.
KERNEL Softness softness_of(const World& world, const Contact& contact) {
  const int listed = listed_index(world, contact.shape_a, contact.shape_b);
  if (listed != kNotListed) return softness_of(world, SoftPart::kPair, listed);
  const Softness& a = softness_of(world, SoftPart::kShape, contact.shape_a);
  const Softness& b = softness_of(world, SoftPart::kShape, contact.shape_b);
  const Real lead = world.shapes[contact.shape_a].priority - world.shapes[contact.shape_b].priority;

  const Real share = select(lead == 0.0F, 0.5F, one_if(lead > 0.0F));
  const auto mixed = [&](Real Softness::*key) { return b.*key + share * (a.*key - b.*key); };
  const Mask is_direct = lead == 0.0F && min(a.time_constant, b.time_constant) <= 0.0F;
  const auto stiffer = [&](Real Softness::*key) {
    return select(is_direct, min(a.*key, b.*key), mixed(key));
  };
  return {stiffer(&Softness::time_constant),
          stiffer(&Softness::damping_ratio),
          mixed(&Softness::d_min),
          mixed(&Softness::d_max),
          mixed(&Softness::width),
          mixed(&Softness::midpoint),
          mixed(&Softness::power),
          0.0F,
          1.0F};
}

}  // namespace KERNEL_NAMESPACE
