// Finds the least of a convex cost along a line, with a limited number of evaluations.
//
// It takes Newton's steps. Where one would leave the bracket, or be longer than the step before, it
// takes the false position instead, with the slope halved at an end that stays (the Illinois rule).
// These choices give the steps that MuJoCo 4.1 is seen to take when `ls_iterations` cuts it short.
#pragma once

#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

struct LinePoint {
  Real step;
  Real cost;  // Above that at step 0.
  Real slope, curvature;
};

// point_at(step) returns a LinePoint, and `start` counts as one evaluation. Returns the first step
// whose slope is within `flat`, or else the one of least cost.
template <class PointAt>
KERNEL_INLINE Real least_along_line(PointAt point_at, const LinePoint& start, Real flat,
                                    int evaluations, Mask lanes) {
  constexpr float kResolution = 1e-5F;  // Of a step, in float.
  struct End {
    Real step, slope;
  };
  End low = {0.0F, start.slope};
  End high = {kHuge, 0.0F};
  LinePoint point = start;
  Real stride = kHuge;
  Real best = 0.0F;
  Real least_cost = 0.0F;
  for (int round = 0; any(lanes) && (round == 0 || round + 1 < evaluations); ++round) {
    const Real newton = point.step - point.slope / point.curvature;
    const Mask is_safe = high.step == kHuge || (newton > low.step && newton < high.step &&
                                                abs(newton - point.step) <= stride);
    const Real step = select(
        is_safe, newton, low.step + (high.step - low.step) * low.slope / (low.slope - high.slope));
    stride = abs(step - point.step);
    point = point_at(step);
    const Mask is_found = abs(point.slope) <= flat || stride < kResolution * step;
    const Mask is_best = lanes && (is_found || point.cost < least_cost);
    best = select(is_best, step, best);
    least_cost = select(is_best, point.cost, least_cost);
    const Mask falls = point.slope < 0.0F;
    const float kept = round < 2 ? 1.0F : 0.5F;
    low = {select(falls, step, low.step), select(falls, point.slope, kept * low.slope)};
    high = {select(falls, high.step, step), select(falls, kept * high.slope, point.slope)};
    lanes = lanes && !is_found;
  }
  return best;
}

}  // namespace KERNEL_NAMESPACE
