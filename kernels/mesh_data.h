// A hull or a mesh as the kernels read it: a MeshHeader, followed by the arrays that it lists.
#pragma once

#include "kernels/shared.h"

namespace steel_sweep::kernels {

constexpr int kMaxFaceCorners = 12;
constexpr int kNoMesh = -1;
constexpr int kNoWing = -1;

template <class T>
struct VectorOf {
  T x, y, z;
};

template <class Record>
struct MeshArray {
  int offset;  // In words from the start of the header.
  int count;
};

// A node of a bounding volume hierarchy (BVH), which is laid out depth first.
struct MeshNode {
  VectorOf<float> low, high;
  int first, count;  // A leaf's items. An inner node has none.
  int next;          // The first node after this node's subtree.
};

template <class Item>
struct MeshTree {
  MeshArray<Item> items;
  MeshArray<MeshNode> nodes;
};

struct HullFace {
  VectorOf<float> normal;
  float offset;  // m. The face's plane is normal·x = offset.
  int count;
  int corners[kMaxFaceCorners];  // In order round the face.
};

// A wing is the far corner of the triangle on the other side of an edge.
struct MeshTriangle {
  VectorOf<float> normal;
  int corners[3];
  int wings[3];  // Of the side that starts at each corner, or kNoWing.
  // Each is 1 if the surface ends or falls away at some side, as seen from that face.
  short has_front_ridge, has_back_ridge;
};

// A point on a ridge. Only such a point can be the first to touch another mesh's face.
struct MeshVertex {
  VectorOf<float> point;
  VectorOf<float> normal;  // Unit and outward, or zero on an open mesh.
};

// An edge at which the surface is convex, or ends.
struct MeshRidge {
  int ends[2];
  int wings[2];  // The first lies to the left, as seen from outside.
};

struct MeshPart {
  int offset;  // Of the hull's header, in words from the start of the mesh's.
  VectorOf<float> centre, half;
  float radius;
};

// A signed distance field (SDF), which is negative inside. The samples run along x, then y, then z.
struct MeshGrid {
  MeshArray<float> distances;  // m
  VectorOf<int> counts;
  VectorOf<float> low;  // m, the place of the first sample
  float spacing;        // m
};

// A hull has only points and faces. A mesh has no faces, and may have parts or a grid.
struct MeshHeader {
  int words;  // Of the header and all its arrays.
  MeshArray<VectorOf<float>> points;
  MeshArray<HullFace> faces;
  MeshTree<MeshTriangle> triangles;
  MeshTree<MeshVertex> vertices;
  MeshTree<MeshRidge> ridges;
  MeshTree<MeshPart> parts;
  MeshGrid grid;
  // Points halfway through its walls. The judge watches them pass through other shapes.
  MeshArray<VectorOf<float>> wall_points;
  VectorOf<float> inner_point;  // The deepest of them.
  float inner_depth;            // m
  int is_closed;
  float thickness;    // m: from a hull's centre to its nearest face, or half of a mesh's mean wall
  float edge_length;  // m, the mean
};

template <class Record>
SHARED_INLINE const Record* records_of(const MeshHeader& mesh, const MeshArray<Record>& array) {
  return reinterpret_cast<const Record*>(reinterpret_cast<const int*>(&mesh) + array.offset);
}

SHARED_INLINE const MeshHeader* hull_of(const MeshHeader& mesh, const MeshPart& part) {
  return records_of(mesh, MeshArray<MeshHeader>{part.offset, 1});
}

}  // namespace steel_sweep::kernels
