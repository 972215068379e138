// The contacts of flat-sided solids by Newton's rule, which collision/box_box.h has for two boxes.
//
// Newton samples each solid's support 2° off the normal, so it sees at most five corners of a face,
// and none beyond the lowest once the face is tilted further. That holds a tower less well than the
// whole face does.
#pragma once

#include "kernels/collision/box_box.h"
#include "kernels/convex/solid.h"

namespace KERNEL_NAMESPACE {

using SampledFeature = FeatureOf<kProbeCount>;

KERNEL_INLINE Vec3 to_vec3(const convex::Point& point) {
  return {narrow(point.x), narrow(point.y), narrow(point.z)};
}

KERNEL_INLINE convex::Point to_point(const Vec3& vector) {
  return {widen(vector.x), widen(vector.y), widen(vector.z)};
}

// Whether the solid shows a plane, a polyhedron's side or a cylinder's cap along `direction`.
KERNEL_INLINE bool is_flat_sided(const convex::Solid& solid, const convex::Point& direction) {
  if (solid.type == ShapeType::kCylinder)
    return convex::size_of(solid.place.unturned(direction).z) > 0.9;
  return solid.type == ShapeType::kPlane || solid.type == ShapeType::kBox ||
         solid.type == ShapeType::kHull;
}

// Returns a square on the plane, about the origin of contact coordinates.
KERNEL SampledFeature plane_feature(float half, const Vec3& deepest) {
  SampledFeature feature = {{}, unit_axis(2), deepest};
  for (int corner = 0; corner < 4; ++corner)
    feature.corners.push(true,
                         {corner % 3 == 0 ? half : -half, corner < 2 ? half : -half, deepest.z});
  return feature;
}

// `facing` is +1 for solid A and -1 for B. A face's plane is that of its largest triangle.
KERNEL SampledFeature sample_feature(const convex::Solid& solid, const Pose& frame, float facing,
                                     const Vec3& deepest) {
  SampledFeature feature = {{}, unit_axis(2), deepest};
  auto& corners = feature.corners;
  float largest = 0;
  for (int k = 0; k < kProbeCount; ++k) {
    const convex::Point direction = to_point(frame.axes * probe_direction(k, facing));
    const Vec3 corner = to_local(frame, to_vec3(convex::support(solid, direction)));
    bool is_new = true;
    for (int i = 0; i < corners.longest(); ++i)
      is_new = is_new && length_squared(corner - corners[i]) > square(kSamePlace);
    if (!is_new) continue;
    if (const int last = corners.longest() - 1; last >= 1) {
      const Vec3 area = cross(corners[last] - corners[0], corner - corners[0]);
      if (length_squared(area) > largest)
        feature.normal = normalize(area) * signed_like(1.0F, area.z);
      largest = max(largest, length_squared(area));
    }
    corners.push(true, corner);
  }
  return feature;
}

// The samples of a finely faceted hull may come from several of its faces.
KERNEL bool is_planar(const SampledFeature& feature) {
  bool lies_in_plane = true;
  for (int i = 0; i < feature.corners.longest() && is_face(feature); ++i)
    lies_in_plane =
        lies_in_plane && abs(dot(feature.corners[i] - feature.point, feature.normal)) <= kSamePlace;
  return lies_in_plane;
}

// Returns false, and no contacts, if the rule does not apply to these sides of the solids.
KERNEL_APART bool sample_manifold(const convex::Solid& a, const convex::Solid& b,
                                  const convex::Approach& approach, float reach,
                                  ConvexAnswer& answer) {
  if (!is_flat_sided(a, approach.normal) || !is_flat_sided(b, approach.normal)) return false;
  const Witness deepest = {to_vec3(approach.a), to_vec3(approach.b), narrow(approach.separation)};
  const Pose frame = {midpoint(deepest.a, deepest.b), contact_axes(to_vec3(approach.normal))};
  SampledFeature of_a = a.type == ShapeType::kPlane
                            ? plane_feature(4 * narrow(b.radius), to_local(frame, deepest.a))
                            : sample_feature(a, frame, 1.0F, to_local(frame, deepest.a));
  SampledFeature of_b = sample_feature(b, frame, -1.0F, to_local(frame, deepest.b));
  if (!is_planar(of_a) || !is_planar(of_b)) return false;
  Manifold manifold;
  add_feature_contacts(of_a, of_b, frame, deepest, {true, 0.0F}, {true, reach}, manifold);
  answer.count = manifold.points.longest();
  for (int slot = 0; slot < answer.count; ++slot) {
    const auto& [on_a, on_b, separation] = manifold.points[slot];
    answer.points[slot] = {convex::narrowed(approach.normal),
                           {on_a.x, on_a.y, on_a.z},
                           {on_b.x, on_b.y, on_b.z},
                           separation};
  }
  return true;
}

}  // namespace KERNEL_NAMESPACE
