#include "lib/remote/mjcf_forms.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

MjcfForm hull_form(const std::vector<Vector>& points, const std::string& name) {
  std::string text;
  for (const Vector& point : points) text += spaced(point) + " ";
  return {name, fmt::format(R"(type="mesh" mesh="{}")", name),
          fmt::format("<mesh name=\"{}\" vertex=\"{}\"/>\n", name, text)};
}

std::vector<Vector> cone_points(double radius, double half_height) {
  constexpr int kSides = 64;
  std::vector<Vector> points = {{0, 0, half_height}};
  for (int side = 0; side < kSides; ++side)
    points.push_back(rotation_about({0, 0, 1}, 2 * portable::kPi * side / kSides) *
                     Vector{radius, 0, -half_height});
  return points;
}

// MuJoCo scales the heights to run from 0 to the third size, and lists the row of greatest y first.
MjcfForm field_form(const Mesh& field, const std::string& name) {
  const std::size_t rows = field.points.size() / field.field_columns;
  std::string heights;
  for (std::size_t row = rows; row-- > 0;) {
    for (std::size_t column = 0; column < field.field_columns; ++column)
      heights += fmt::format("{} ", field.points[row * field.field_columns + column].z);
  }
  const Vector& half = field.half;
  return {
      name,
      fmt::format(R"(type="hfield" hfield="{}")", name),
      fmt::format(
          "<hfield name=\"{}\" nrow=\"{}\" ncol=\"{}\" size=\"{} {} {} 0.1\" elevation=\"{}\"/>\n",
          name, rows, field.field_columns, half.x, half.y, std::max(2 * half.z, 1e-9), heights),
      {0, 0, -half.z}};
}

std::vector<MjcfForm> plate_forms(const Mesh& mesh, const std::string& name) {
  constexpr double kHalfThickness = 2e-4;  // m
  constexpr std::size_t kMaxPlates = 5000;
  if (mesh.triangles.size() > kMaxPlates)
    throw RunError(
        fmt::format("MuJoCo takes a mesh as one geom for each triangle, and we give it at most {}",
                    kMaxPlates));
  std::vector<MjcfForm> forms;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](std::size_t which) {
      return mesh.points[static_cast<std::size_t>(triangle.at(which))];
    };
    const Vector area = cross(corner(1) - corner(0), corner(2) - corner(0));
    const Vector out = area * (kHalfThickness / length(area));
    forms.push_back(hull_form({corner(0) + out, corner(1) + out, corner(2) + out, corner(0) - out,
                               corner(1) - out, corner(2) - out},
                              fmt::format("{}.{}", name, forms.size())));
  }
  return forms;
}

}  // namespace

std::string spaced(const Vector& vector) {
  return fmt::format("{} {} {}", vector.x, vector.y, vector.z);
}

bool is_in_pieces(const SceneShape& shape) {
  return shape.kind == ShapeKind::kMesh && shape.mesh->field_columns == 0;
}

std::vector<MjcfForm> mjcf_forms(const SceneShape& shape, const std::string& name) {
  if (is_in_pieces(shape)) return plate_forms(*shape.mesh, name);
  if (shape.kind == ShapeKind::kMesh) return {field_form(*shape.mesh, name)};
  if (shape.kind == ShapeKind::kHull) return {hull_form(shape.mesh->points, name)};
  if (shape.kind == ShapeKind::kCone)
    return {hull_form(cone_points(shape.size.x, shape.size.y), name)};
  const Vector size = shape.kind == ShapeKind::kPlane ? Vector{0, 0, 1} : shape.size;
  return {{name, fmt::format(R"(type="{}" size="{}")", name_of_kind(shape.kind), spaced(size))}};
}

}  // namespace steel_sweep
