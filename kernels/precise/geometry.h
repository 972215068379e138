// Double-precision points and rotations for scenes and metrics. Eigen would serve, but it is too
// heavy a header for types that nearly every file sees.
#pragma once

#include <array>
#include <cmath>

#include "kernels/precise/portable_math.h"

namespace steel_sweep {

struct Vector {
  double x = 0, y = 0, z = 0;

  SHARED std::array<double, 3> components() const { return {x, y, z}; }
};

SHARED bool operator==(const Vector& a, const Vector& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
SHARED Vector operator+(const Vector& a, const Vector& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
SHARED Vector operator-(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
SHARED Vector operator*(const Vector& a, double s) { return {a.x * s, a.y * s, a.z * s}; }
SHARED double dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SHARED double length(const Vector& a) { return std::sqrt(dot(a, a)); }
SHARED Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Returns some vector that is perpendicular to `v`, and not much shorter.
SHARED Vector perpendicular_to(const Vector& v) {
  return cross(v, 2 * v.x * v.x < dot(v, v) ? Vector{1, 0, 0} : Vector{0, 1, 0});
}

using Triangle = std::array<int, 3>;  // Indices into a list of points.

// A symmetric matrix, by rows.
using Tensor = std::array<Vector, 3>;

SHARED Vector operator*(const Tensor& m, const Vector& a) {
  return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}

// A unit quaternion.
struct Rotation {
  Vector imaginary;
  double w = 1;
};

SHARED bool operator==(const Rotation& a, const Rotation& b) {
  return a.imaginary == b.imaginary && a.w == b.w;
}
SHARED Rotation inverse(const Rotation& q) { return {q.imaginary * -1, q.w}; }
SHARED Rotation operator*(const Rotation& a, const Rotation& b) {
  return {b.imaginary * a.w + a.imaginary * b.w + cross(a.imaginary, b.imaginary),
          a.w * b.w - dot(a.imaginary, b.imaginary)};
}
SHARED Vector operator*(const Rotation& q, const Vector& a) {
  const Vector twice = cross(q.imaginary, a) * 2;
  return a + twice * q.w + cross(q.imaginary, twice);
}
SHARED Rotation rotation_about(const Vector& unit_axis, double angle) {
  return {unit_axis * portable::sin(angle / 2), portable::cos(angle / 2)};
}

// R·M·Rᵀ
SHARED Tensor rotated(const Rotation& q, const Tensor& m) {
  const auto row = [&](const Vector& axis) { return q * (m * (inverse(q) * axis)); };
  return {row({1, 0, 0}), row({0, 1, 0}), row({0, 0, 1})};
}

// The axis times the angle, the shorter way round.
SHARED Vector rotation_vector(const Rotation& q) {
  const double sine = length(q.imaginary);
  return sine == 0
             ? Vector{}
             : q.imaginary * ((q.w < 0 ? -2 : 2) * portable::atan2(sine, std::abs(q.w)) / sine);
}

// Rz(yaw)·Ry(pitch)·Rx(roll)
SHARED Rotation from_roll_pitch_yaw(const Vector& angles) {
  return rotation_about({0, 0, 1}, angles.z) * rotation_about({0, 1, 0}, angles.y) *
         rotation_about({1, 0, 0}, angles.x);
}

struct Transform {
  Vector position;
  Rotation rotation;
};

SHARED Vector operator*(const Transform& t, const Vector& point) {
  return t.position + t.rotation * point;
}
SHARED Transform operator*(const Transform& a, const Transform& b) {
  return {a * b.position, a.rotation * b.rotation};
}
SHARED Transform inverse(const Transform& t) {
  return {inverse(t.rotation) * t.position * -1, inverse(t.rotation)};
}
SHARED Vector to_local(const Transform& t, const Vector& point) {
  return inverse(t.rotation) * (point - t.position);
}

}  // namespace steel_sweep
