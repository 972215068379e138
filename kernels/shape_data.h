// Shapes as plain data: their types, and one pair in one world.
#pragma once

#include "kernels/mesh_data.h"

namespace steel_sweep::kernels {

constexpr int kMaxManifoldPoints = 5;
// Of a pair with a mesh, or of two bodies if one is a compound.
constexpr int kMaxReducedPoints = 4 * kMaxManifoldPoints;
constexpr int kCompoundShapes = 17;  // A moving body with this many shapes is a compound.

template <class T>
struct QuaternionOf {
  T x, y, z, w;
};

template <class T>
struct MatrixOf {
  VectorOf<T> column[3];
};

// The values are Newton's GeoType. They order the two shapes of a pair and appear in replays.
enum class ShapeType : int {
  kPlane = 1,
  kSphere = 3,
  kCapsule,
  kEllipsoid,
  kCylinder,
  kBox,
  kMesh,
  kCone,
  kHull
};

// One convex shape in one world.
struct ConvexSide {
  ShapeType type;
  const MeshHeader* hull;
  VectorOf<float> size;
  float radius;
  VectorOf<float> origin;
  VectorOf<float> vectors[3];  // Its axes, or the corners of a triangle.
};

// How far two shapes overlap without their rounding, along the normal from A to B.
struct CoreOverlap {
  VectorOf<float> normal, on_a;
  float depth;  // m
};

}  // namespace steel_sweep::kernels
