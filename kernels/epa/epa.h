// The separation or penetration depth of two convex solids, and its direction.
#pragma once

#include "kernels/epa/gjk.h"

namespace KERNEL_NAMESPACE::epa {

// The expanding polytope algorithm (van den Bergen's EPA) grows a polytope within A - B toward the
// side that is nearest the origin. It starts from any tetrahedron in A - B. While the origin is
// outside, some face's height is negative, and that face is the one pushed out.
class Expansion {
 public:
  KERNEL_INLINE Expansion(const Solid& a, const Solid& b)
      : a_(a), b_(b), tolerance_(1e-6 * lesser(a.radius, b.radius)) {}

  // Returns the direction of least penetration, from A to B.
  KERNEL_APART Point run(const Simplex& start) {
    if (!make_tetrahedron(start)) return best_;
    double least_depth = 1e30;
    while (corner_count_ < kMaxCorners) {
      int lowest = 0;
      for (int face = 1; face < face_count_; ++face)
        lowest = faces_[face].height < faces_[lowest].height ? face : lowest;
      const Face face = faces_[lowest];
      const Corner next = corner_along(a_, b_, face.normal);
      const double depth = dot(next.difference, face.normal);
      if (depth < least_depth) best_ = face.normal;
      least_depth = lesser(depth, least_depth);
      if (least_depth - face.height <= tolerance_ || !add_corner(next.difference)) break;
    }
    return best_;
  }

 private:
  static constexpr int kMaxCorners = 64;
  static constexpr int kMaxFaces = 2 * kMaxCorners;

  struct Face {
    Point normal;
    double height;  // The signed distance of the face's plane from the origin.
    int corners[3];
  };

  struct Edge {
    int from, to;
  };

  // Returns false if A - B is flat, as for two lines. `best_` is then perpendicular to A - B.
  KERNEL bool make_tetrahedron(const Simplex& start) {
    for (; corner_count_ < start.count; ++corner_count_)
      corners_[corner_count_] = start.corners[corner_count_].difference;
    while (corner_count_ < 4) {
      const Point span = corners_[corner_count_ > 1 ? 1 : 0] - corners_[0];
      best_ = corner_count_ == 3 ? unit_or(cross(span, corners_[2] - corners_[0]), across(span))
                                 : across(span);
      const Point up = corner_along(a_, b_, best_).difference;
      const Point down = corner_along(a_, b_, -best_).difference;
      const double rise = dot(up - corners_[0], best_);
      const double fall = dot(corners_[0] - down, best_);
      if (!(rise + fall > tolerance_)) return false;
      corners_[corner_count_++] = rise > fall ? up : down;
    }
    const Point* c = corners_;
    const int second = dot(cross(c[1] - c[0], c[2] - c[0]), c[3] - c[0]) > 0 ? 2 : 1;
    const int third = 3 - second;
    return add_face(0, second, third) && add_face(second, 0, 3) && add_face(third, second, 3) &&
           add_face(0, third, 3);
  }

  KERNEL bool add_face(int p, int q, int r) {
    const Point normal = cross(corners_[q] - corners_[p], corners_[r] - corners_[p]);
    const double size = length(normal);
    if (!(size > 1e-30) || face_count_ == kMaxFaces) return false;
    faces_[face_count_++] = {normal * (1 / size), dot(normal, corners_[p]) / size, {p, q, r}};
    return true;
  }

  // Removes the faces that are visible from `corner`, and joins their horizon edges to it.
  KERNEL bool add_corner(const Point& corner) {
    Edge rim[kMaxFaces];
    int rim_count = 0;
    for (int index = face_count_ - 1; index >= 0; --index) {
      const Face face = faces_[index];
      if (dot(face.normal, corner) - face.height <= 1e-6 * tolerance_) continue;
      faces_[index] = faces_[--face_count_];
      for (int side = 0; side < 3; ++side) {
        const Edge edge = {face.corners[side], face.corners[(side + 1) % 3]};
        int reverse = 0;
        while (reverse < rim_count &&
               (rim[reverse].from != edge.to || rim[reverse].to != edge.from))
          ++reverse;
        if (reverse == kMaxFaces) return false;
        rim[reverse] = reverse < rim_count ? rim[--rim_count] : (++rim_count, edge);
      }
    }
    corners_[corner_count_++] = corner;
    for (int edge = 0; edge < rim_count; ++edge) {
      if (!add_face(rim[edge].from, rim[edge].to, corner_count_ - 1)) return false;
    }
    return rim_count > 0;
  }

  const Solid& a_;
  const Solid& b_;
  double tolerance_;  // m
  Point best_ = {0, 0, 1};
  Point corners_[kMaxCorners];
  Face faces_[kMaxFaces];
  int corner_count_ = 0;
  int face_count_ = 0;
};

// Overlapping cores are moved just apart along the EPA direction, so that GJK serves for them too.
KERNEL_APART CoreOverlap overlap_of_cores(const ConvexSide& first, const ConvexSide& second) {
  const Solid a = solid_of(first);
  Solid b = solid_of(second);
  const double scale = lesser(a.radius, b.radius);
  Simplex simplex = find_nearest(a, b, unit_or(b.place.origin - a.place.origin, {0, 0, 1}));
  const double distance = root(squared_distance(simplex));
  const Point way_out = distance > 1e-6 * scale ? simplex.nearest.difference * (-1 / distance)
                                                : Expansion(a, b).run(simplex);
  Point shift = {0, 0, 0};
  if (!(distance > 1e-3 * scale)) {
    shift = way_out * (dot(corner_along(a, b, way_out).difference, way_out) + 1e-2 * scale);
    b.place.origin = b.place.origin + shift;
    simplex = find_nearest(a, b, way_out);
  }
  const Point normal = unit_or(-simplex.nearest.difference, way_out);
  return {narrowed(normal), narrowed(simplex.nearest.a),
          narrow(dot(normal, simplex.nearest.difference + shift))};
}

}  // namespace KERNEL_NAMESPACE::epa
