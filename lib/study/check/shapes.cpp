#include "lib/study/check/shapes.h"

#include <fmt/core.h>

#include <set>

namespace steel_sweep {

std::vector<MeshUse> mesh_uses(const Scene& scene) {
  std::vector<MeshUse> uses;
  std::set<std::pair<std::string, const Mesh*>> seen;
  for (const SceneBody& body : scene.bodies) {
    for (const ShapeSpec& shape : body.shapes) {
      const Mesh* mesh = shape.mesh.get();
      if (mesh != nullptr && shape.material.collide && mesh->given_triangles > 0 &&
          mesh->field_columns == 0 && seen.emplace(body.group, mesh).second)
        uses.push_back({body.group, mesh});
    }
  }
  return uses;
}

std::string describe_form(const Mesh& mesh) {
  switch (mesh.form) {
    case CollideAs::kHull:
      return fmt::format("a hull of {} points", mesh.points.size());
    case CollideAs::kParts:
    case CollideAs::kDecompose:
      return fmt::format("{} convex part{}", mesh.group_ends.size(),
                         mesh.group_ends.size() == 1 ? "" : "s");
    case CollideAs::kSdf:
      return fmt::format("an SDF of resolution {}", mesh.sdf_resolution);
    default:
      return mesh.header().is_closed != 0 ? "its triangles" : "its triangles, which are open";
  }
}

}  // namespace steel_sweep
