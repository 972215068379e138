// Shapes as plain data: their types, the arrays of a hull or mesh, and one pair in one world.
#pragma once

namespace steel_sweep::kernels {

constexpr int kMaxManifoldPoints = 5;
constexpr int kMaxFaceCorners = 12;
constexpr int kNoMesh = -1;

template <class T>
struct VectorOf {
  T x, y, z;
};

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

// The counts of the records that follow the header, in this order. A hull has only points and
// faces, and a mesh has no faces.
struct MeshHeader {
  int points, faces, triangles, nodes;
};

struct HullFace {
  VectorOf<float> normal;
  int count;
  int corners[kMaxFaceCorners];  // In order round the face.
};

struct MeshTriangle {
  int corners[3];
};

// A node of a mesh's BVH, which is laid out depth first.
struct MeshNode {
  VectorOf<float> low, high;
  int triangle;  // A leaf's triangle, or -1 for an inner node.
  int next;      // The first node after this node's subtree.
};

struct ConvexSide {
  ShapeType type;
  VectorOf<float> size;
  float radius;
  const int* mesh;  // Points to the shape's MeshHeader, or is null.
};

// B is placed in the frame of A, and the answer is in that frame.
struct ConvexTask {
  ConvexSide a, b;
  VectorOf<float> origin;
  MatrixOf<float> axes;
  float reach;  // m
  // m, how far B moves against A before the next collision pass.
  VectorOf<float> travel;
  bool follows_newton;
};

struct ConvexAnswer {
  struct Contact {
    VectorOf<float> normal, a, b;
    float separation;
  };

  int count;
  Contact points[kMaxManifoldPoints];
};

}  // namespace steel_sweep::kernels
