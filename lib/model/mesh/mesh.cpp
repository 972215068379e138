// A triangle mesh, with the trees of its triangles, ridges, vertices and parts.
#include "lib/model/mesh/mesh.h"

#include <fmt/core.h>

#include "lib/base/caps.h"
#include "lib/model/mesh/distances.h"
#include "lib/model/mesh/mesh_writer.h"
#include "lib/model/mesh/shells.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kLeafSize = 4;

Vector unit(const Vector& vector) { return vector * (1 / std::max(length(vector), 1e-300)); }

template <class Indices>
Box box_round(const Mesh& mesh, const Indices& indices) {
  Box box;
  for (const int index : indices) box.hold(at(mesh.points, index));
  return box;
}

struct Features {
  std::vector<kernels::MeshTriangle> triangles;
  std::vector<kernels::MeshRidge> ridges;
  double perimeters = 0;  // m
};

// An edge is flat if its wing is out of the plane by no more than rounding to float could put it.
void add_side(const Mesh& mesh, bool has_two_sides, int side, int opposite, Features& features) {
  const Triangle& triangle = at(mesh.triangles, side / 3);
  const auto corner = static_cast<std::size_t>(side % 3);
  kernels::MeshTriangle& record = features.triangles.back();
  const Vector& from = mesh.corner(triangle, corner);
  const Vector span = mesh.corner(triangle, corner + 1) - from;
  features.perimeters += length(span);
  const int own_wing = triangle.at((corner + 2) % 3);
  const int wing =
      opposite == kNoSide ? own_wing : at(at(mesh.triangles, opposite / 3), (opposite + 2) % 3);
  const Vector normal = unit(mesh.area_of(triangle));
  const double rise = dot(at(mesh.points, wing) - from, normal);
  const bool is_flat = std::abs(rise) <= 2e-7 * (mesh.radius + length(mesh.centre));
  const bool ends = is_flat && dot(at(mesh.points, wing) - from, cross(span, normal)) < 0;
  const bool in_front = ends || (!is_flat && rise < 0);
  const bool behind = ends || (!is_flat && rise > 0);
  record.wings[corner] = opposite == kNoSide ? kernels::kNoWing : wing;
  if (in_front) record.has_front_ridge = 1;
  if (behind) record.has_back_ridge = 1;
  if (side > opposite && (in_front || (behind && has_two_sides)))
    features.ridges.push_back(
        {{triangle.at(corner), triangle.at((corner + 1) % 3)}, {own_wing, wing}});
}

Features features_of(const Mesh& mesh, bool has_two_sides) {
  const std::vector<int> opposite = opposite_sides(mesh);
  Features features;
  for (int index = 0; index < std::ssize(mesh.triangles); ++index) {
    const Triangle& t = at(mesh.triangles, index);
    features.triangles.push_back({as_floats(unit(mesh.area_of(t))), {t[0], t[1], t[2]}, {}, 0, 0});
    for (int side = 3 * index; side < 3 * index + 3; ++side)
      add_side(mesh, has_two_sides, side, at(opposite, side), features);
  }
  return features;
}

// A vertex's normal is the mean of its triangles', weighted by their angles there.
std::vector<kernels::MeshVertex> vertices_on(const std::vector<kernels::MeshRidge>& ridges,
                                             const Mesh& mesh, bool is_closed) {
  std::vector<Vector> normals(mesh.points.size());
  for (std::size_t side = 0; is_closed && side < 3 * mesh.triangles.size(); ++side) {
    const Triangle& t = mesh.triangles[side / 3];
    const Vector first = mesh.corner(t, side + 1) - mesh.corner(t, side);
    const Vector second = mesh.corner(t, side + 2) - mesh.corner(t, side);
    const Vector area = cross(first, second);
    Vector& normal = at(normals, t.at(side % 3));
    normal = normal + unit(area) * portable::atan2(length(area), dot(first, second));
  }
  std::vector<bool> is_on_ridge(mesh.points.size());
  for (const kernels::MeshRidge& ridge : ridges) {
    for (const int end : ridge.ends) is_on_ridge[static_cast<std::size_t>(end)] = true;
  }
  std::vector<kernels::MeshVertex> vertices;
  for (std::size_t index = 0; index < normals.size(); ++index) {
    if (is_on_ridge[index])
      vertices.push_back({as_floats(mesh.points[index]), as_floats(unit(normals[index]))});
  }
  return vertices;
}

// The first `closed` triangles are closed shells. A static mesh may be a room, and so touched from
// within.
void write_triangle_mesh(Mesh& mesh, std::size_t closed, bool is_static) {
  const bool is_closed = closed == mesh.triangles.size();
  centre_on(mesh, box_of(mesh.points).centre());
  mesh.mass = mass_of(mesh, closed);
  mesh.is_sheet = closed == 0;
  mesh.given_triangles = mesh.triangles.size();
  const Features features = features_of(mesh, !is_closed || is_static);
  MeshWriter writer(mesh);
  kernels::MeshHeader& header = writer.header;
  header.triangles = writer.append_tree(features.triangles, kLeafSize, [&](const auto& triangle) {
    return box_round(mesh, triangle.corners);
  });
  header.ridges = writer.append_tree(
      features.ridges, kLeafSize, [&](const auto& ridge) { return box_round(mesh, ridge.ends); });
  header.vertices = writer.append_tree(vertices_on(features.ridges, mesh, is_closed), kLeafSize,
                                       [](const kernels::MeshVertex& vertex) {
                                         return Box{widened(vertex.point), widened(vertex.point)};
                                       });
  header.is_closed = is_closed ? 1 : 0;
  header.thickness = is_closed ? static_cast<float>(mesh.mass.volume / total_area(mesh)) : 0;
  header.edge_length =
      static_cast<float>(features.perimeters / 3 / static_cast<double>(mesh.triangles.size()));
  writer.finish();
}

}  // namespace

const Names& collide_as_names() {
  static const Names names = {"auto",      "hull", "parts",       "decompose",
                              "triangles", "sdf",  "hydroelastic"};
  return names;
}

const std::string& name_of(CollideAs form) {
  return collide_as_names().at(static_cast<std::size_t>(form));
}

void check_triangle_count(double count, const SourceLocation& place) {
  if (count > cap(Cap::kTriangles))
    refuse_excess(Cap::kTriangles, place, fmt::format("this mesh has {:.0f} triangles", count),
                  "use a coarser one for collision");
}

Mesh make_triangle_mesh(const Surface& given, bool is_static, const SourceLocation& place) {
  Mesh mesh;
  static_cast<Surface&>(mesh) = welded(given);
  tidy(mesh);
  if (mesh.triangles.empty())
    throw InputError(place, "this mesh has no triangle with any area",
                     "check its points, and its `scale`");
  write_triangle_mesh(mesh, orient_outward(mesh), is_static);
  add_wall_points(mesh);
  return mesh;
}

Mesh make_mesh_of_parts(const std::vector<Mesh>& parts) {
  Mesh mesh;
  mesh.form = CollideAs::kParts;
  for (const Mesh& part : parts) {
    Surface placed = part;
    for (Vector& point : placed.points) point = point + part.centre;
    append_group(mesh, placed);
  }
  write_triangle_mesh(mesh, mesh.triangles.size(), false);
  MeshWriter writer(mesh);
  std::vector<kernels::VectorOf<float>> centres;
  std::vector<kernels::MeshPart> records;
  for (const Mesh& part : parts) {
    records.push_back({writer.append(part.words).offset, as_floats(part.centre - mesh.centre),
                       as_floats(part.half), static_cast<float>(part.radius)});
    centres.push_back(records.back().centre);
    if (part.thickness <= mesh.thickness) continue;
    mesh.thickness = part.thickness;
    mesh.inner_point = part.centre - mesh.centre;
  }
  writer.header.wall_points = writer.append(centres);
  writer.header.parts = writer.append_tree(records, 1, [](const kernels::MeshPart& part) {
    return Box{widened(part.centre) - widened(part.half),
               widened(part.centre) + widened(part.half)};
  });
  writer.finish();
  return mesh;
}

}  // namespace steel_sweep
