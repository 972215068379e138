// A convex hull, by Qhull, with its mass and the faces that it rests on.
#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/model/mesh_records.h"

namespace steel_sweep {
namespace {

const Vector& point_at(const Surface& surface, int index) {
  return surface.points[static_cast<std::size_t>(index)];
}

// Returns the triangle's normal, scaled to twice its area.
Vector area_of(const Surface& surface, const Triangle& t) {
  return cross(point_at(surface, t[1]) - point_at(surface, t[0]),
               point_at(surface, t[2]) - point_at(surface, t[0]));
}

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
      if (dot(area_of(hull, triangle), {facet->normal[0], facet->normal[1], facet->normal[2]}) < 0)
        std::swap(triangle[1], triangle[2]);
      hull.triangles.push_back(triangle);
    }
  }
  int still_held = 0;
  qh_freeqhull(qh.get(), False);
  qh_memfreeshort(qh.get(), &still_held, &still_held);
  return hull;
}

// Returns the signed volume of the tetrahedron between a triangle and a point.
double volume_under(const Surface& surface, const Triangle& triangle, const Vector& apex) {
  return dot(area_of(surface, triangle), point_at(surface, triangle[0]) - apex) / 6;
}

double enclosed_volume(const Surface& surface) {
  std::map<std::pair<int, int>, int> balance;
  double volume = 0;
  for (const Triangle& triangle : surface.triangles) {
    volume += volume_under(surface, triangle, surface.points[0]);
    for (std::size_t side = 0; side < 3; ++side) {
      const int from = triangle.at(side);
      const int to = triangle.at((side + 1) % 3);
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; })
             ? std::abs(volume)
             : 0;
}

// Over a tetrahedron with one corner at the origin, the mean of r·rᵀ is (s·sᵀ + Σ p·pᵀ)/20, with s
// = Σ p.
void add_mass(Mesh& hull) {
  Vector moment;
  for (const Triangle& t : hull.triangles) {
    const double volume = volume_under(hull, t, hull.points[0]);
    hull.volume += volume;
    moment = moment +
             (hull.points[0] + point_at(hull, t[0]) + point_at(hull, t[1]) + point_at(hull, t[2])) *
                 (volume / 4);
  }
  centre_on(hull, moment * (1 / hull.volume));
  for (const Triangle& t : hull.triangles) {
    const double weight = volume_under(hull, t, {}) / hull.volume / 20;
    const auto [p, q, r] =
        std::array{point_at(hull, t[0]), point_at(hull, t[1]), point_at(hull, t[2])};
    for (const Vector& v : {p, q, r, p + q + r}) {
      for (std::size_t row = 0; row < 3; ++row)
        hull.mean_squares.at(row) =
            hull.mean_squares.at(row) + v * (v.components().at(row) * weight);
    }
  }
}

// Returns the outline of the points that lie almost in this plane, so that a base of nearly
// coplanar triangles acts as one face. The corners that add the least area are dropped first.
std::vector<int> outline_in(const Mesh& hull, const Vector& normal, double offset) {
  const double flatness = std::min(2e-3 * hull.radius, 0.1 * hull.thickness);
  std::vector<int> ring;
  Vector middle;
  for (int index = 0; index < std::ssize(hull.points); ++index) {
    if (dot(point_at(hull, index), normal) >= offset - flatness)
      middle = middle + point_at(hull, ring.emplace_back(index));
  }
  middle = middle * (1 / static_cast<double>(ring.size()));
  const Vector first = perpendicular_to(normal);
  const Vector second = cross(normal, first);
  std::vector<double> angles(hull.points.size());
  for (const int index : ring)
    angles[static_cast<std::size_t>(index)] = portable::atan2(
        dot(point_at(hull, index) - middle, second), dot(point_at(hull, index) - middle, first));
  std::ranges::stable_sort(ring, {},
                           [&](int index) { return angles[static_cast<std::size_t>(index)]; });
  while (ring.size() > 3) {
    std::vector<double> areas;
    for (std::size_t i = 0; i < ring.size(); ++i)
      areas.push_back(dot(normal, area_of(hull, {ring[(i + ring.size() - 1) % ring.size()], ring[i],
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
                           [&](const Triangle& t) { return -length(area_of(hull, t)); });
  hull.thickness = hull.radius;
  for (const Triangle& triangle : hull.triangles) {
    const Vector area = area_of(hull, triangle);
    if (length(area) < 1e-10 * hull.radius * hull.radius) continue;
    const Vector normal = area * (1 / length(area));
    hull.thickness =
        std::min(hull.thickness,
                 planes.emplace_back(normal, dot(normal, point_at(hull, triangle[0]))).second);
    for (const Vector& point : given)
      hull.shortfall =
          std::max(hull.shortfall, dot(normal, point - hull.centre) - planes.back().second);
  }
  std::vector<kernels::HullFace> faces;
  std::set<std::set<int>> seen;
  for (const auto& [normal, offset] : planes) {
    const std::vector<int> ring = outline_in(hull, normal, offset);
    if (!seen.emplace(ring.begin(), ring.end()).second) continue;
    std::ranges::copy(
        ring,
        faces.emplace_back(kernels::HullFace{as_floats(normal), static_cast<int>(ring.size()), {}})
            .corners);
  }
  start_words(hull, faces.size(), 0, 0);
  for (const kernels::HullFace& face : faces) append_words(hull.words, face);
}

}  // namespace

Mesh make_hull(const Surface& given, const SourceLocation& place) {
  const Surface surface = welded(given);
  Mesh hull;
  if (surface.points.size() >= 4) static_cast<Surface&>(hull) = run_qhull(surface.points);
  if (!hull.triangles.empty()) add_mass(hull);
  if (!(hull.volume > 1e-6 * hull.radius * hull.radius * hull.radius && hull.radius > 1e-6))
    throw InputError(
        place,
        "these points are degenerate: they lie in one plane or line, so their hull has no volume",
        "give it some thickness, use a thin `box`, or use a `mesh` on a static body");
  add_faces(hull, surface.points);
  hull.given_volume = enclosed_volume(surface);
  return hull;
}

}  // namespace steel_sweep
