// The contacts of flat-sided solids by Newton's rule, which collision/box_box.h has for two boxes.
//
// Newton samples each solid's support 2° off the normal, so it sees at most five corners of a face,
// and none beyond the lowest once the face is tilted further. That holds a tower less well than the
// whole face does.
#pragma once

#include "kernels/collision/box_box.h"
#include "kernels/convex/convex.h"

namespace KERNEL_NAMESPACE {

using SampledFeature = FeatureOf<kProbeCount>;

// Whether the solid shows a plane, a polyhedron's side or a cylinder's cap along `direction`.
KERNEL_INLINE Mask is_flat_sided(const Convex& solid, const Vec3& direction) {
  if (solid.type == ShapeType::kCylinder)
    return abs(dot(solid.pose.axes.column[2], direction)) > 0.9F;
  return solid.type == ShapeType::kPlane || solid.type == ShapeType::kBox ||
         solid.type == ShapeType::kHull;
}

// Returns a square on the plane, about the origin of contact coordinates.
KERNEL SampledFeature plane_feature(Real half, const Vec3& deepest) {
  SampledFeature feature = {{}, unit_axis(2), deepest};
  for (int corner = 0; corner < 4; ++corner)
    feature.corners.push(true,
                         {corner % 3 == 0 ? half : -half, corner < 2 ? half : -half, deepest.z});
  return feature;
}

// `facing` is +1 for solid A and -1 for B. A face's plane is that of its largest triangle.
KERNEL SampledFeature sample_feature(const Convex& solid, const Pose& frame, float facing,
                                     const Vec3& deepest) {
  SampledFeature feature = {{}, unit_axis(2), deepest};
  auto& corners = feature.corners;
  Vec3 last = zero3();
  Real largest = 0.0F;
  for (int k = 0; k < kProbeCount; ++k) {
    const Vec3 corner = to_local(frame, support(solid, frame.axes * probe_direction(k, facing)));
    Mask is_new = true;
    for (int i = 0; i < corners.longest(); ++i)
      is_new =
          is_new && (!corners.has(i) || length_squared(corner - corners[i]) > square(kSamePlace));
    if (const Mask spans = is_new && corners.has(1); any(spans)) {
      const Vec3 area = cross(last - corners[0], corner - corners[0]);
      const Mask is_largest = spans && length_squared(area) > largest;
      feature.normal =
          select(is_largest, normalize(area) * signed_like(1.0F, area.z), feature.normal);
      largest = select(is_largest, length_squared(area), largest);
    }
    corners.push(is_new, corner);
    last = select(is_new, corner, last);
  }
  return feature;
}

// The samples of a finely faceted hull may come from several of its faces.
KERNEL Mask is_planar(const SampledFeature& feature) {
  Mask strays = false;
  for (int i = 0; i < feature.corners.longest(); ++i)
    strays = strays || (feature.corners.has(i) &&
                        abs(dot(feature.corners[i] - feature.point, feature.normal)) > kSamePlace);
  return !(strays && is_face(feature));
}

// Returns the lanes to whose sides of the solids the rule applies. The others get no contacts.
KERNEL_APART Mask sample_manifold(const Convex& a, const Convex& b, const ContactPoint& deepest,
                                  Query query, Manifold& manifold) {
  query.lanes = query.lanes && is_flat_sided(a, deepest.normal) && is_flat_sided(b, deepest.normal);
  if (!any(query.lanes)) return query.lanes;
  const Pose frame = {midpoint(deepest.a, deepest.b), contact_axes(deepest.normal)};
  SampledFeature of_a = a.type == ShapeType::kPlane
                            ? plane_feature(4.0F * b.radius, to_local(frame, deepest.a))
                            : sample_feature(a, frame, 1.0F, to_local(frame, deepest.a));
  SampledFeature of_b = sample_feature(b, frame, -1.0F, to_local(frame, deepest.b));
  query.lanes = query.lanes && is_planar(of_a) && is_planar(of_b);
  if (any(query.lanes))
    add_feature_contacts(of_a, of_b, frame, deepest, {true, 0.0F}, query, manifold);
  return query.lanes;
}

}  // namespace KERNEL_NAMESPACE
