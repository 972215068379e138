#include "lib/model/mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "lib/base/caps.h"
#include "lib/model/mesh_records.h"

namespace steel_sweep {
namespace {

struct Box {
  Vector low = {1e300, 1e300, 1e300}, high = {-1e300, -1e300, -1e300};

  void hold(const Vector& p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
};

// Builds the bounding volume hierarchy by median splits along the longest side. Ties are broken by
// triangle index, so that every standard library gives the same tree.
void add_nodes(const Mesh& mesh, std::span<int> members, std::vector<kernels::MeshNode>& nodes) {
  const auto corner_of = [&](int triangle, std::size_t corner) {
    return mesh.points[static_cast<std::size_t>(
        mesh.triangles[static_cast<std::size_t>(triangle)].at(corner))];
  };
  Box box;
  for (const int triangle : members) {
    for (std::size_t corner = 0; corner < 3; ++corner) box.hold(corner_of(triangle, corner));
  }
  const int next = static_cast<int>(nodes.size() + 2 * members.size() - 1);
  nodes.push_back(
      {as_floats(box.low), as_floats(box.high), members.size() == 1 ? members[0] : -1, next});
  if (members.size() == 1) return;
  const std::array sides = (box.high - box.low).components();
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
  const std::size_t half = members.size() / 2;
  std::ranges::nth_element(
      members, members.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](int triangle) {
        return std::pair((corner_of(triangle, 0) + corner_of(triangle, 1) + corner_of(triangle, 2))
                             .components()
                             .at(axis),
                         triangle);
      });
  add_nodes(mesh, members.first(half), nodes);
  add_nodes(mesh, members.subspan(half), nodes);
}

}  // namespace

Surface welded(const Surface& given) {
  Surface surface;
  std::map<std::array<double, 3>, int> known;
  std::vector<int> welded_indices;
  for (const Vector& point : given.points) {
    const auto [entry, is_new] = known.emplace(point.components(), static_cast<int>(known.size()));
    if (is_new) surface.points.push_back(point);
    welded_indices.push_back(entry->second);
  }
  for (Triangle triangle : given.triangles) {
    for (int& corner : triangle) corner = welded_indices[static_cast<std::size_t>(corner)];
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
      surface.triangles.push_back(triangle);
  }
  return surface;
}

void check_triangle_count(double count, const SourceLocation& place) {
  if (count > cap(Cap::kTriangles))
    refuse_excess(Cap::kTriangles, place, fmt::format("this mesh has {:.0f} triangles", count),
                  "use a coarser one for collision");
}

void centre_on(Mesh& mesh, const Vector& centre) {
  mesh.centre = centre;
  Box box;
  for (Vector& point : mesh.points) {
    point = point - centre;
    box.hold({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
    mesh.radius = std::max(mesh.radius, length(point));
  }
  mesh.half = box.high;
}

Mesh make_triangle_mesh(const Surface& given, const SourceLocation& place) {
  Mesh mesh;
  static_cast<Surface&>(mesh) = welded(given);
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
    const auto corner = [&](std::size_t index) {
      return mesh.points[static_cast<std::size_t>(triangle.at(index))];
    };
    return length(cross(corner(1) - corner(0), corner(2) - corner(0))) < 1e-14;
  });
  if (mesh.triangles.empty())
    throw InputError(place, "this mesh has no triangle with any area",
                     "check its points, and its `scale`");
  Box box;
  for (const Vector& point : mesh.points) box.hold(point);
  centre_on(mesh, (box.low + box.high) * 0.5);
  std::vector<int> members(mesh.triangles.size());
  std::iota(members.begin(), members.end(), 0);
  std::vector<kernels::MeshNode> nodes;
  add_nodes(mesh, members, nodes);
  start_words(mesh, 0, mesh.triangles.size(), nodes.size());
  for (const Triangle& triangle : mesh.triangles) append_words(mesh.words, triangle);
  for (const kernels::MeshNode& node : nodes) append_words(mesh.words, node);
  return mesh;
}

}  // namespace steel_sweep
