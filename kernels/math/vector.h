// Vectors, matrices and quaternions of Real.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

struct Vec2 {
  Real x, y;
};
using Vec3 = VectorOf<Real>;
using Quaternion = QuaternionOf<Real>;
using Matrix = MatrixOf<Real>;

KERNEL_INLINE Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
KERNEL_INLINE Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
KERNEL_INLINE Vec2 operator*(const Vec2& a, Real scale) { return {a.x * scale, a.y * scale}; }
KERNEL_INLINE Real dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
KERNEL_INLINE Real cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
KERNEL_INLINE Real length_squared(const Vec2& a) { return dot(a, a); }
KERNEL_INLINE Vec2 zero2() { return {0.0F, 0.0F}; }
KERNEL_INLINE Vec2 select(Mask mask, const Vec2& yes, const Vec2& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}

KERNEL_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
KERNEL_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
KERNEL_INLINE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
KERNEL_INLINE Vec3 operator*(const Vec3& a, Real scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
KERNEL_INLINE void operator+=(Vec3& a, const Vec3& b) { a = a + b; }
KERNEL_INLINE void operator-=(Vec3& a, const Vec3& b) { a = a - b; }
KERNEL_INLINE Real dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
KERNEL_INLINE Real length_squared(const Vec3& a) { return dot(a, a); }
KERNEL_INLINE Vec3 normalize(const Vec3& a) { return a * (1.0F / sqrt(length_squared(a))); }
KERNEL_INLINE Vec3 midpoint(const Vec3& a, const Vec3& b) { return (a + b) * 0.5F; }
KERNEL_INLINE Vec3 splat(Real value) { return {value, value, value}; }
KERNEL_INLINE Vec3 zero3() { return splat(0.0F); }
KERNEL_INLINE Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
KERNEL_INLINE Vec3 min(const Vec3& a, const Vec3& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
KERNEL_INLINE Vec3 max(const Vec3& a, const Vec3& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
KERNEL_INLINE Vec3 select(Mask mask, const Vec3& yes, const Vec3& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
KERNEL_INLINE Vec3 signed_like(const Vec3& magnitude, const Vec3& sign) {
  return {signed_like(magnitude.x, sign.x), signed_like(magnitude.y, sign.y),
          signed_like(magnitude.z, sign.z)};
}
KERNEL_INLINE Real component(const Vec3& a, int axis) {
  if (axis == 0) return a.x;
  return axis == 1 ? a.y : a.z;
}
KERNEL_INLINE Vec3 unit_axis(int axis) {
  return {axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F};
}

KERNEL_INLINE Vec3 scaled(const Vec3& a, const Vec3& scales) {
  return {a.x * scales.x, a.y * scales.y, a.z * scales.z};
}
KERNEL_INLINE Vec3 unit_or(const Vec3& a, const Vec3& default_value) {
  return select(length_squared(a) > kTiny, normalize(a), default_value);
}
KERNEL_INLINE VectorOf<float> in_lane(const Vec3& vector, int lane) {
  return {in_lane(vector.x, lane), in_lane(vector.y, lane), in_lane(vector.z, lane)};
}
KERNEL_INLINE Vec3 in_every_lane(const VectorOf<float>& vector) {
  return {vector.x, vector.y, vector.z};
}

// The part of `a` at right angles to the unit vector `normal`.
KERNEL_INLINE Vec3 tangential(const Vec3& a, const Vec3& normal) {
  return a - normal * dot(a, normal);
}

// The coordinate axis on which `a` is largest; the earlier one wins a tie.
KERNEL_INLINE Vec3 largest_axis(const Vec3& a) {
  const Mask is_x = a.x >= a.y && a.x >= a.z;
  const Mask is_y = !is_x && a.y >= a.z;
  return {one_if(is_x), one_if(is_y), one_if(!is_x && !is_y)};
}

KERNEL_INLINE Vec3 operator*(const Matrix& m, const Vec3& a) {
  return m.column[0] * a.x + m.column[1] * a.y + m.column[2] * a.z;
}
KERNEL_INLINE Matrix operator*(const Matrix& a, const Matrix& b) {
  return {{a * b.column[0], a * b.column[1], a * b.column[2]}};
}
KERNEL_INLINE Matrix operator*(const Matrix& m, Real scale) {
  return {{m.column[0] * scale, m.column[1] * scale, m.column[2] * scale}};
}
KERNEL_INLINE Matrix abs(const Matrix& m) {
  return {{abs(m.column[0]), abs(m.column[1]), abs(m.column[2])}};
}
KERNEL_INLINE Matrix transpose(const Matrix& m) {
  const Vec3* c = m.column;
  return {{{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}}};
}
KERNEL_INLINE Vec3 transpose_times(const Matrix& m, const Vec3& a) {
  return {dot(m.column[0], a), dot(m.column[1], a), dot(m.column[2], a)};
}
KERNEL_INLINE Real trace(const Matrix& m) { return m.column[0].x + m.column[1].y + m.column[2].z; }

// Solves m·x = b by Cramer's rule.
KERNEL_INLINE Vec3 solve(const Matrix& m, const Vec3& b) {
  const Vec3* c = m.column;
  const Matrix cofactors = {{cross(c[1], c[2]), cross(c[2], c[0]), cross(c[0], c[1])}};
  return transpose_times(cofactors, b) * (1.0F / dot(c[0], cofactors.column[0]));
}

KERNEL_INLINE Vec3 vector_part(const Quaternion& q) { return {q.x, q.y, q.z}; }
KERNEL_INLINE Quaternion conjugate(const Quaternion& q) { return {-q.x, -q.y, -q.z, q.w}; }
KERNEL_INLINE Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  const Vec3 v =
      vector_part(b) * a.w + vector_part(a) * b.w + cross(vector_part(a), vector_part(b));
  return {v.x, v.y, v.z, a.w * b.w - dot(vector_part(a), vector_part(b))};
}
KERNEL_INLINE Quaternion normalize(const Quaternion& q) {
  const Real scale = 1.0F / sqrt(length_squared(vector_part(q)) + q.w * q.w);
  return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}
KERNEL_INLINE Quaternion select(Mask mask, const Quaternion& yes, const Quaternion& no) {
  const Vec3 v = select(mask, vector_part(yes), vector_part(no));
  return {v.x, v.y, v.z, select(mask, yes.w, no.w)};
}
KERNEL_INLINE Matrix rotation_matrix(const Quaternion& q) {
  const Vec3 twice = vector_part(q) * 2.0F;
  const Vec3 x = twice * q.x;
  const Vec3 y = twice * q.y;
  const Vec3 w = twice * q.w;
  const Real zz = twice.z * q.z;
  return {{{1.0F - (y.y + zz), x.y + w.z, x.z - w.y},
           {x.y - w.z, 1.0F - (x.x + zz), y.z + w.x},
           {x.z + w.y, y.z - w.x, 1.0F - (x.x + y.y)}}};
}

// A rigid placement: an origin and three axes.
struct Pose {
  Vec3 origin;
  Matrix axes;
};

KERNEL_INLINE Vec3 to_outer(const Pose& pose, const Vec3& local) {
  return pose.origin + pose.axes * local;
}
KERNEL_INLINE Vec3 to_local(const Pose& pose, const Vec3& outer) {
  return transpose_times(pose.axes, outer - pose.origin);
}

KERNEL_INLINE Pose identity_pose() {
  return {zero3(), {{unit_axis(0), unit_axis(1), unit_axis(2)}}};
}
KERNEL_INLINE Pose inverse(const Pose& pose) {
  return {to_local(pose, zero3()), transpose(pose.axes)};
}

// `pose` as seen from `frame`.
KERNEL_INLINE Pose to_local(const Pose& frame, const Pose& pose) {
  return {to_local(frame, pose.origin), transpose(frame.axes) * pose.axes};
}

}  // namespace KERNEL_NAMESPACE
