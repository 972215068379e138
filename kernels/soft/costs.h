// The cost s(x) of each kind of constraint, with its gradient and its Hessian.
#pragma once

#include "kernels/soft/system.h"

namespace KERNEL_NAMESPACE {

template <int Rows>
struct Cost {
  Real value;
  Real gradient[static_cast<unsigned>(Rows)];
  Real hessian[static_cast<unsigned>(Rows)][static_cast<unsigned>(Rows)];  // The lower triangle.
};

// Quadratic while the force is within its bounds, and linear beyond.
KERNEL_INLINE Cost<1> cost_of(const SoftRow& row, Real x) {
  const Real wanted = row.firmness * x;
  const Real gradient = clamp(wanted, row.lower, row.upper);
  return {gradient * (x - 0.5F * gradient * row.compliance),
          {gradient},
          {{select(wanted > row.lower && wanted < row.upper, row.firmness, 0.0F)}}};
}

// Each edge x₀ ± μᵢ·xᵢ of the pyramid is a row that can only push. A contact without friction has
// one such row, for which the first pair of edges stands at half strength.
template <int Rows>
KERNEL_INLINE Cost<Rows> pyramid_cost(const SoftContact& contact, const Real* x) {
  Cost<Rows> cost = {};
  KERNEL_UNROLL(6)
  for (int i = 1; i < Rows; ++i) {
    const Real mu = contact.frictions[i];
    const Real firmness = contact.firmness * select(mu > 0.0F, 1.0F, i == 1 ? 0.5F : 0.0F);
    const Real edges[2] = {x[0] + mu * x[i], x[0] - mu * x[i]};
    const Real up = select(edges[0] < 0.0F, firmness, 0.0F);
    const Real down = select(edges[1] < 0.0F, firmness, 0.0F);
    cost.value += 0.5F * (up * square(edges[0]) + down * square(edges[1]));
    cost.gradient[0] += up * edges[0] + down * edges[1];
    cost.gradient[i] = mu * (up * edges[0] - down * edges[1]);
    cost.hessian[0][0] += up + down;
    cost.hessian[i][0] = mu * (up - down);
    cost.hessian[i][i] = square(mu) * (up + down);
  }
  return cost;
}

// With N = μ·x₀, uᵢ = μᵢ·xᵢ and T = |u|, the contact is open where N ≥ μT and sticks where μN + T ≤
// 0. A sticking one costs ½(N² + T²)/(R·μ²), and one that slides ½(N - μT)²/(R·μ²·(1 + μ²)).
template <int Rows>
KERNEL_INLINE Cost<Rows> ellipse_cost(const SoftContact& contact, const Real* x) {
  const Real mu = contact.cone_slope;
  const Real normal = mu * x[0];
  Real squared = 0.0F;
  KERNEL_UNROLL(6)
  for (int i = 1; i < Rows; ++i) squared += square(contact.frictions[i] * x[i]);
  const Real tangent = sqrt(squared);
  const Real excess = normal - mu * tangent;
  const Mask sticks = excess < 0.0F && mu * normal + tangent <= 0.0F;
  const Mask slides = excess < 0.0F && !sticks;
  const Real firmness = contact.firmness / square(mu);
  const Real sticking = select(sticks, firmness, 0.0F);
  const Real sliding = select(slides, firmness / (1.0F + square(mu)), 0.0F);
  const Real inverse = select(slides, 1.0F / tangent, 0.0F);
  const Real bend = -sliding * excess * mu * inverse;
  Cost<Rows> cost;
  cost.value = 0.5F * (sticking * (square(normal) + squared) + sliding * square(excess));
  cost.gradient[0] = mu * (sticking * normal + sliding * excess);
  cost.hessian[0][0] = square(mu) * (sticking + sliding);
  Real rises[static_cast<unsigned>(Rows)];  // ∂T/∂xᵢ
  KERNEL_UNROLL(6)
  for (int i = 1; i < Rows; ++i) {
    const Real scale = square(contact.frictions[i]);
    rises[i] = scale * x[i] * inverse;
    cost.gradient[i] = (sticking + bend) * scale * x[i];
    cost.hessian[i][0] = -sliding * square(mu) * rises[i];
    for (int j = 1; j <= i; ++j)
      cost.hessian[i][j] = (sliding * square(mu) - bend) * rises[i] * rises[j];
    cost.hessian[i][i] += (sticking + bend) * scale;
  }
  return cost;
}

template <int Rows, bool IsElliptic>
KERNEL_INLINE Cost<Rows> cost_of(const SoftContact& contact, const Real* x) {
  return IsElliptic ? ellipse_cost<Rows>(contact, x) : pyramid_cost<Rows>(contact, x);
}

// Returns row i of the Hessian, times a vector whose entries are `stride` apart.
template <int Rows>
KERNEL_INLINE Real hessian_times(const Cost<Rows>& cost, int i, const Real* vector, int stride) {
  Real sum = 0.0F;
  KERNEL_UNROLL(6)
  for (int j = 0; j < Rows; ++j)
    sum += (j <= i ? cost.hessian[i][j] : cost.hessian[j][i]) * vector[place_of(j, stride)];
  return sum;
}

}  // namespace KERNEL_NAMESPACE
