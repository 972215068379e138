// Rotations from angles and from angular velocities.
#pragma once

#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

// Rounds to the nearest integer, for |value| < 2²².
KERNEL_INLINE Real nearest_whole(Real value) {
  constexpr float kRoundsToWhole = 12582912.0F;  // 1.5·2²³
  return (value + kRoundsToWhole) - kRoundsToWhole;
}

// atan2(y, x), by a Taylor series whose argument is brought within ±tan(π/8).
KERNEL Real angle_of(Real y, Real x) {
  constexpr float kQuarterPi = 0.78539816F;
  const Real ratio = min(abs(x), abs(y)) / max(1e-30F, max(abs(x), abs(y)));
  const Mask is_steep = ratio > 0.41421356F;
  const Real t = select(is_steep, (ratio - 1.0F) / (ratio + 1.0F), ratio);
  Real series = 0.0F;
  for (int odd = 15; odd > 0; odd -= 2) series = 1.0F / static_cast<float>(odd) - t * t * series;
  Real angle = t * series + select(is_steep, kQuarterPi, 0.0F);
  angle = select(abs(y) > abs(x), 2 * kQuarterPi - angle, angle);
  return signed_like(select(x < 0.0F, 4 * kQuarterPi - angle, angle), y);
}

// The sine and cosine of angle/2 come from the Taylor series at angle/4 and the double-angle
// formulas. Multiples of 4π are removed first, so the series' argument is within ±π/2.
KERNEL_INLINE Quaternion rotation_about(const Vec3& unit_axis, Real angle) {
  // 4π in two parts, of which the first is short enough to multiply exactly.
  constexpr float kFourPiHigh = 12.5625F;
  constexpr float kFourPiLow = 3.8706144e-3F;
  const Real periods = nearest_whole(angle * 0.07957747F);
  const Real x = ((angle - periods * kFourPiHigh) - periods * kFourPiLow) * 0.25F;
  const Real x2 = x * x;
  Real sine = 1.0F;
  Real cosine = 1.0F;
  const float sine_steps[6] = {1.0F / 156, 1.0F / 110, 1.0F / 72, 1.0F / 42, 1.0F / 20, 1.0F / 6};
  const float cosine_steps[6] = {1.0F / 132, 1.0F / 90, 1.0F / 56, 1.0F / 30, 1.0F / 12, 1.0F / 2};
  for (int term = 0; term < 6; ++term) {
    sine = 1.0F - x2 * sine_steps[term] * sine;
    cosine = 1.0F - x2 * cosine_steps[term] * cosine;
  }
  sine = sine * x;
  const Vec3 vector = unit_axis * (2.0F * sine * cosine);
  return {vector.x, vector.y, vector.z, (cosine - sine) * (cosine + sine)};
}

// q ← normalise(q + (h/2)(ω, 0)⊗q)
KERNEL_INLINE Quaternion spun(const Quaternion& q, const Vec3& spin, float dt) {
  const Vec3 half_angle = spin * (0.5F * dt);
  const Quaternion dq = Quaternion{half_angle.x, half_angle.y, half_angle.z, 0.0F} * q;
  return normalize(Quaternion{q.x + dq.x, q.y + dq.y, q.z + dq.z, q.w + dq.w});
}

KERNEL_INLINE Vec3 rotate(const Quaternion& q, const Vec3& a) {
  const Vec3 twice = cross(vector_part(q), a) * 2.0F;
  return a + twice * q.w + cross(vector_part(q), twice);
}

// The half-angle terms of a rotation by θ about u, taken the shorter way round.
struct HalfTurn {
  Vec3 sine;     // u·sin(θ/2)
  Real cosine;   // cos(θ/2)
  Real stretch;  // (θ/2)/sin(θ/2)
};

// (θ/2)/sin(θ/2) = 2(atan t)/t/(1 + cos(θ/2)) with t = tan(θ/4). The series is good to 2e-7 up to θ
// = 1, and to 7% at θ = π.
KERNEL_INLINE HalfTurn half_turn_of(const Quaternion& rotation) {
  const Vec3 sine = vector_part(rotation) * signed_like(1.0F, rotation.w);
  const Real cosine = abs(rotation.w);
  const Real t2 = length_squared(sine) / square(1.0F + cosine);
  const Real series = 1.0F - t2 * (1.0F / 3 - t2 * (1.0F / 5 - t2 * (1.0F / 7 - t2 * (1.0F / 9))));
  return {sine, cosine, 2.0F * series / (1.0F + cosine)};
}

KERNEL_INLINE Vec3 rotation_vector(const HalfTurn& rotation) {
  return rotation.sine * (2.0F * rotation.stretch);
}

}  // namespace KERNEL_NAMESPACE
