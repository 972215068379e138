// A convex hull, by Qhull, with its mass and the faces that it rests on.
#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <map>
#include <set>

#include <utility>
#include "lib/model/mesh/mesh_writer.h"

namespace steel_sweep {
namespace {

// Returns the hull, which has no triangles if the points enclose no volume. Qhull adds the farthest
// point each time, so stopping it early leaves a good coarse hull.
Surface run_qhull(const std::vector<Vector>& points) {
  std::vector<double> coordinates;
  for (const Vector& point : points)
    coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> silence(std::fopen("/dev/null", "we"),
                                                                std::fclose);
  std::string options = fmt::format(
      "qhull Qt Q12 Pp {}",
      std::ssize(points) > kMaxHullPoints ? fmt::format("Q9 TA{}", kMaxHullPoints - 4) : "");
  const auto qh = std::make_unique<qhT>();
  qh_zero(qh.get(), silence.get());
  Surface hull;
  if (qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), coordinates.data(), False,
                   options.data(), nullptr, silence.get()) == 0) {
    std::map<int, int> hull_indices;
    for (facetT* facet = qh->facet_list; facet != nullptr && facet->next != nullptr;
         facet = facet->next) {
      Triangle triangle{};
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const auto* vertex = static_cast<const vertexT*>(*(&facet->vertices->e[0].p + corner));
        const int index = qh_pointid(qh.get(), vertex->point);
        const auto [entry, is_new] =
            hull_indices.emplace(index, static_cast<int>(hull_indices.size()));
        if (is_new) hull.points.push_back(points[static_cast<std::size_t>(index)]);
        triangle.at(corner) = entry->second;
      }
      if (dot(hull.area_of(triangle), {facet->normal[0], facet->normal[1], facet->normal[2]}) < 0)
        std::swap(triangle[1], triangle[2]);
      hull.triangles.push_back(triangle);
    }
  }
  int still_held = 0;
  qh_freeqhull(qh.get(), False);
  qh_memfreeshort(qh.get(), &still_held, &still_held);
  return hull;
}

// Returns the outline of the points that lie almost in this plane, so that a base of nearly
// coplanar triangles acts as one face. The corners that add the least area are dropped first.
std::vector<int> outline_in(const Mesh& hull, const Vector& normal, double offset) {
  const double flatness = std::min(2e-3 * hull.radius, 0.1 * hull.thickness);
  std::vector<int> ring;
  Vector middle;
  for (int index = 0; index < std::ssize(hull.points); ++index) {
    if (dot(at(hull.points, index), normal) >= offset - flatness)
      middle = middle + at(hull.points, ring.emplace_back(index));
  }
  middle = middle * (1 / static_cast<double>(ring.size()));
  const Vector first = perpendicular_to(normal);
  const Vector second = cross(normal, first);
  std::vector<double> angles(hull.points.size());
  for (const int index : ring)
    angles[static_cast<std::size_t>(index)] = portable::atan2(
        dot(at(hull.points, index) - middle, second), dot(at(hull.points, index) - middle, first));
  std::ranges::stable_sort(ring, {},
                           [&](int index) { return angles[static_cast<std::size_t>(index)]; });
  while (ring.size() > 3) {
    std::vector<double> areas;
    for (std::size_t i = 0; i < ring.size(); ++i)
      areas.push_back(dot(normal, hull.area_of({ring[(i + ring.size() - 1) % ring.size()], ring[i],
                                                ring[(i + 1) % ring.size()]})));
    const auto least = std::ranges::min_element(areas);
    if (*least > 1e-9 * hull.radius * hull.radius && ring.size() <= kernels::kMaxFaceCorners) break;
    ring.erase(ring.begin() + (least - areas.begin()));
  }
  return ring;
}

// Takes the largest triangles first, so that each face gets the normal of its largest triangle.
void add_faces(Mesh& hull, const std::vector<Vector>& given) {
  std::vector<std::pair<Vector, double>> planes;
  std::ranges::stable_sort(hull.triangles, {},
                           [&](const Triangle& t) { return -length(hull.area_of(t)); });
  hull.thickness = hull.radius;
  for (const Triangle& triangle : hull.triangles) {
    const Vector area = hull.area_of(triangle);
    if (length(area) < 1e-10 * hull.radius * hull.radius) continue;
    const Vector normal = area * (1 / length(area));
    hull.thickness =
        std::min(hull.thickness,
                 planes.emplace_back(normal, dot(normal, at(hull.points, triangle[0]))).second);
    for (const Vector& point : given)
      hull.shortfall =
          std::max(hull.shortfall, dot(normal, point - hull.centre) - planes.back().second);
  }
  std::vector<kernels::HullFace> faces;
  std::set<std::set<int>> seen;
  for (const auto& [normal, offset] : planes) {
    const std::vector<int> ring = outline_in(hull, normal, offset);
    if (!seen.emplace(ring.begin(), ring.end()).second) continue;
    kernels::HullFace face = {
        as_floats(normal), static_cast<float>(offset), static_cast<int>(ring.size()), {}};
    std::ranges::copy(ring, face.corners);
    faces.push_back(face);
  }
  MeshWriter writer(hull);
  writer.header.faces = writer.append(faces);
  writer.header.is_closed = 1;
  writer.header.thickness = static_cast<float>(hull.thickness);
  writer.finish();
}

}  // namespace

Mesh hull_or_nothing(const std::vector<Vector>& points) {
  Mesh hull;
  hull.form = CollideAs::kHull;
  if (points.size() >= 4) static_cast<Surface&>(hull) = run_qhull(points);
  if (hull.triangles.empty()) return {};
  hull.mass = mass_of(hull, hull.triangles.size());
  centre_on(hull, std::exchange(hull.mass.centre, {}));
  if (!(hull.mass.volume > 1e-6 * hull.radius * hull.radius * hull.radius && hull.radius > 1e-6))
    return {};
  add_faces(hull, points);
  hull.deviation = hull.shortfall;
  return hull;
}

Mesh make_hull(const Surface& given, const SourceLocation& place) {
  Mesh hull = hull_or_nothing(welded({given.points, {}}).points);
  if (!hull.triangles.empty()) return hull;
  throw InputError(
      place,
      "these points are degenerate: they lie in one plane or line, so their hull has no volume",
      "give it some thickness, use a thin `box`, or use a `mesh` with `collide_as: triangles`");
}

}  // namespace steel_sweep
