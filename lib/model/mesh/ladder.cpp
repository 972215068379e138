#include "lib/model/mesh/ladder.h"

#include <fmt/core.h>

#include <algorithm>
#include "lib/model/mesh/shells.h"

namespace steel_sweep {
namespace {

// Returns how far a mesh may lie from its hull and still be taken as that hull.
double convex_tolerance(const Mesh& hull) { return std::min(0.01 * hull.radius, 1e-3); }

// Gives a simpler shape the mass of the mesh that it stands for.
Mesh in_place_of(const Mesh& exact, Mesh simpler, double deviation) {
  simpler.mass = exact.mass;
  simpler.mass.centre = exact.mass.centre + exact.centre - simpler.centre;
  simpler.given_triangles = exact.given_triangles;
  simpler.is_sheet = exact.is_sheet;
  simpler.deviation = deviation;
  return simpler;
}

double deviation_of_hull(const Mesh& hull, const Surface& given, const Mesh& exact, double enough) {
  const double inside = std::max(hull.shortfall, depth_within(hull, given, enough));
  return inside > enough ? inside : std::max(inside, deviation_of({hull}, exact, enough));
}

// Returns the hulls of the surface's pieces, if there are several and each is closed and convex.
std::vector<Mesh> ready_made_parts(const Surface& given) {
  std::vector<Surface> pieces = pieces_of(given, kMaxParts);
  std::vector<Mesh> parts;
  if (pieces.size() < 2) return parts;
  for (Surface& piece : pieces) {
    if (orient_outward(piece) < piece.triangles.size()) return {};
    const Mesh& hull = parts.emplace_back(hull_or_nothing(piece.points));
    const double tolerance = convex_tolerance(hull);
    if (hull.triangles.empty() || hull.shortfall > tolerance ||
        depth_within(hull, piece, tolerance) > tolerance)
      return {};
  }
  return parts;
}

Mesh of_parts(const std::vector<Mesh>& parts, const Mesh& exact) {
  return in_place_of(exact, make_mesh_of_parts(parts), deviation_of(parts, exact, kInfinity));
}

Mesh true_shape(const Surface& given, Mesh exact) {
  const std::vector<Mesh> parts = ready_made_parts(given);
  double volume = 0;
  double shortfall = 0;
  double smallest = kInfinity;
  for (const Mesh& part : parts) {
    volume += part.mass.volume;
    smallest = std::min(smallest, part.mass.volume);
    shortfall = std::max(shortfall, part.shortfall);
  }
  // A piece that is a cavity takes from the volume, and is no part.
  if (!parts.empty() &&
      (exact.header().is_closed == 0 || volume < 1.02 * exact.mass.volume + smallest)) {
    Mesh mesh = make_mesh_of_parts(parts);
    if (exact.header().is_closed != 0) return in_place_of(exact, std::move(mesh), shortfall);
    mesh.given_triangles = exact.given_triangles;
    mesh.deviation = shortfall;
    return mesh;
  }
  Mesh hull = hull_or_nothing(exact.points);
  if (hull.triangles.empty()) return exact;
  hull.centre = hull.centre + exact.centre;
  const double tolerance = convex_tolerance(hull);
  const double deviation = deviation_of_hull(hull, given, exact, tolerance);
  if (deviation > tolerance) return exact;
  if (exact.header().is_closed != 0) return in_place_of(exact, std::move(hull), deviation);
  hull.given_triangles = exact.given_triangles;
  hull.deviation = deviation;
  return hull;
}

// A piece that is flat has no volume, and so is no part.
Mesh in_parts(const Surface& given, const Mesh& exact, const MeshRequest& request) {
  const std::vector<Surface> pieces = pieces_of(given, kMaxParts);
  std::vector<Mesh> parts;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    request.progress(static_cast<double>(index) / static_cast<double>(pieces.size()));
    for (const std::vector<Vector>& points : request.form == CollideAs::kParts
                                                 ? std::vector(1, pieces[index].points)
                                                 : request.decompose(pieces[index])) {
      if (Mesh hull = hull_or_nothing(points); !hull.triangles.empty())
        parts.push_back(std::move(hull));
    }
  }
  if (pieces.empty() || parts.size() > kMaxParts)
    throw InputError(request.place, fmt::format("this mesh has over {} parts", kMaxParts),
                     "use `collide_as: triangles`, or a simpler mesh");
  if (parts.empty())
    throw InputError(request.place, "no part of this mesh has any volume",
                     "use `collide_as: triangles`");
  Mesh mesh = of_parts(parts, exact);
  mesh.form = request.form;
  if (request.form == CollideAs::kParts) return mesh;
  mesh.source = exact;
  for (Vector& point : mesh.source.points) point = point + exact.centre - mesh.centre;
  return mesh;
}

}  // namespace

Mesh prepare_mesh(const Surface& given, const MeshRequest& request) {
  using enum CollideAs;
  const bool is_hull = request.is_solid_hull || request.form == kHull;
  const bool is_cloud = given.triangles.empty();
  if (is_cloud && (is_hull || (request.form == kAuto && !request.is_static)))
    return make_hull(given, request.place);
  Mesh exact = make_triangle_mesh(given, request.is_static, request.place);
  if (is_hull) {
    Mesh hull = make_hull(given, request.place);
    const SolidMass own_mass = hull.mass;
    const double deviation = deviation_of_hull(hull, given, exact, kInfinity);
    hull = in_place_of(exact, std::move(hull), deviation);
    if (request.is_solid_hull) {
      hull.mass = own_mass;
      hull.is_sheet = false;
    }
    return hull;
  }
  if (request.form == kParts || request.form == kDecompose) return in_parts(given, exact, request);
  if (request.form == kAuto && !request.is_static) return true_shape(given, std::move(exact));
  if (request.form < kSdf) return exact;
  if (exact.header().is_closed == 0)
    throw InputError(request.place, "this mesh is open, so it has no inside and no SDF",
                     "close its holes, or use `collide_as: triangles` for it");
  add_distance_field(exact, request.sdf_resolution, request.progress);
  return exact;
}

}  // namespace steel_sweep
