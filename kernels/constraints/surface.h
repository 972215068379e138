// The friction of a contact, from the materials of its two shapes.
//
// As in MuJoCo, a listed pair has its own coefficients. Otherwise the shape with the higher
// priority decides. Between equals the coefficients are combined, and either shape can switch a
// kind of friction on.
#pragma once

#include "kernels/collision/broad_phase.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Real combine(Combine mode, Real a, Real b) {
  if (mode == Combine::kAverage) return 0.5F * (a + b);
  if (mode == Combine::kMultiply) return a * b;
  if (mode == Combine::kGeometric) return sqrt(a * b);
  return mode == Combine::kMin ? min(a, b) : max(a, b);
}

struct FrictionKind {
  Real Shape::*coefficient;
  Real Shape::*is_on;
  Real Pair::*of_pair;
};

KERNEL_INLINE FrictionKind sliding() { return {&Shape::mu, &Shape::resists_slide, &Pair::mu}; }
KERNEL_INLINE FrictionKind twisting() {
  return {&Shape::mu_torsional, &Shape::resists_twist, &Pair::mu_torsional};
}
KERNEL_INLINE FrictionKind rolling() {
  return {&Shape::mu_rolling, &Shape::resists_roll, &Pair::mu_rolling};
}

// Every coefficient is multiplied by `scale` first.
KERNEL_INLINE Real friction_of(const World& world, const Contact& contact, FrictionKind kind,
                               Combine mode, Real scale = 1.0F) {
  const Shape& a = world.shapes[contact.shape_a];
  const Shape& b = world.shapes[contact.shape_b];
  const Real combined = max(a.*kind.is_on, b.*kind.is_on) *
                        combine(mode, scale * a.*kind.coefficient, scale * b.*kind.coefficient);
  if (!world.options.contacts.has_friction_rules) return combined;
  const int listed = listed_index(world, contact.shape_a, contact.shape_b);
  if (listed != kNotListed) return scale * world.listed_materials[listed].*kind.of_pair;
  const Real prevailing = select(a.priority > b.priority, a.*kind.is_on * a.*kind.coefficient,
                                 b.*kind.is_on * b.*kind.coefficient);
  return select(a.priority == b.priority, combined, scale * prevailing);
}

KERNEL_INLINE Real sliding_friction_of(const World& world, const Contact& contact,
                                       Real scale = 1.0F) {
  return friction_of(world, contact, sliding(), world.options.friction_combine, scale);
}

}  // namespace KERNEL_NAMESPACE
