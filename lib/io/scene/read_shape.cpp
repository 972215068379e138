#include "lib/io/scene/read_shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"

namespace steel_sweep {
namespace {

constexpr Interval kLength = {1e-6, 1e6};           // m
constexpr Interval kShapeCoordinate = {-1e6, 1e6};  // m

std::vector<Vector> read_points(const Node& list, const Scope& scope) {
  expect_list(list, "a list of [x, y, z] points");
  std::vector<Vector> points;
  for (const Node& item : list.items) points.push_back(read_vector(item, scope, kShapeCoordinate));
  return points;
}

Surface read_listed_surface(const Node& map, const Scope& scope) {
  Surface surface = {
      read_points(require(map, "vertices", "give a `file`, or list the `vertices`"), scope), {}};
  const Node* triangles = map.find("triangles");
  if (triangles == nullptr) return surface;
  expect_list(*triangles, "a list of triangles, each three places in `vertices`, from 0");
  check_triangle_count(static_cast<double>(triangles->items.size()), triangles->place);
  for (const Node& item : triangles->items) {
    read_numbers(item, 3, "[first, second, third]", scope);
    const auto corner = [&](std::size_t which) {
      return static_cast<int>(read_integer(item.items[which], scope,
                                           {0, static_cast<double>(surface.points.size()) - 1}));
    };
    surface.triangles.push_back({corner(0), corner(1), corner(2)});
  }
  return surface;
}

Surface read_file_surface(const Node& file, const Node* digest) {
  const std::string bytes = read_file(read_text(file), file.place);
  if (digest != nullptr && sha256_hex(bytes) != digest->text)
    throw InputError(file.place, fmt::format("`{}` has changed since it was first read", file.text),
                     "run the sweep again");
  return read_surface(file.text, bytes, file.place);
}

Surface read_any_surface(const Node& node, const Scope& scope) {
  if (node.is_list()) return {read_points(node, scope), {}};
  if (!node.is_map()) return read_file_surface(node, nullptr);
  expect_keys(node, {"file", "vertices", "triangles", "scale", "sha256"}, "a hull or mesh");
  expect_at_most_one(node, "file", "vertices");
  expect_at_most_one(node, "file", "triangles");
  const Node* file = node.find("file");
  Surface surface = file != nullptr ? read_file_surface(*file, node.find("sha256"))
                                    : read_listed_surface(node, scope);
  if (const Node* given = node.find("scale")) {
    const Vector scale = given->is_list()
                             ? read_vector(*given, scope, kShapeCoordinate)
                             : Vector{1, 1, 1} * read_number(*given, scope, kShapeCoordinate);
    for (Vector& point : surface.points)
      point = {point.x * scale.x, point.y * scale.y, point.z * scale.z};
  }
  return surface;
}

// Rows run along x, and the first is at the least y.
Surface read_height_field(const Node& map, const Scope& scope, std::size_t& columns) {
  expect_keys(map, {"size", "heights", "cells", "height"}, "a height field");
  expect_at_most_one(map, "heights", "height");
  expect_at_most_one(map, "heights", "cells");
  const std::vector<double> half =
      read_numbers(require(map, "size", "give its half extents, as `size: [hx, hy]`"), 2,
                   "[hx, hy]", scope, kLength);
  const Node* rows = map.find("heights");
  const Node* formula =
      rows != nullptr
          ? nullptr
          : &require(map, "height",
                     "give `heights` as a list of rows, or `height` as an expression in x and y");
  std::vector<double> cells = {32, 32};
  if (const Node* given = map.find("cells"))
    cells = read_numbers(*given, 2, "[along x, along y]", scope, {1, 1e9});
  if (rows != nullptr) {
    if (!rows->is_list() || rows->items.size() < 2 || rows->items[0].items.size() < 2)
      throw InputError(rows->place, "`heights` needs at least two rows of two",
                       "write it as [[0, 0], [0, 0.1]]");
    cells = {static_cast<double>(rows->items[0].items.size() - 1),
             static_cast<double>(rows->items.size() - 1)};
  }
  check_triangle_count(2 * cells[0] * cells[1], map.place);
  const auto across = static_cast<int>(cells[0]);
  const auto along = static_cast<int>(cells[1]);
  columns = static_cast<std::size_t>(across) + 1;
  Surface field;
  Scope point_scope = scope;
  for (int j = 0; j <= along; ++j) {
    const std::vector<double> row =
        rows != nullptr ? read_numbers(rows->items[static_cast<std::size_t>(j)], columns,
                                       "a row as long as the first", scope, kShapeCoordinate)
                        : std::vector<double>();
    for (int i = 0; i <= across; ++i) {
      const double x = half[0] * (2.0 * i / across - 1);
      const double y = half[1] * (2.0 * j / along - 1);
      point_scope.set("x", x);
      point_scope.set("y", y);
      field.points.push_back({x, y,
                              formula != nullptr
                                  ? read_number(*formula, point_scope, kShapeCoordinate)
                                  : row[static_cast<std::size_t>(i)]});
      const int here = j * (across + 1) + i;
      const int above = here + across + 1;
      if (i < across && j < along)
        field.triangles.insert(field.triangles.end(),
                               {{here, here + 1, above + 1}, {here, above + 1, above}});
    }
  }
  return field;
}

// Returns a cache key that hashes all that decides the mesh: the node's text, and the variables
// whose names are in it.
std::string identity_of(const Node& node, const Scope& scope, bool is_hull) {
  const Node* digest = node.find("sha256");
  const Node* scale = node.find("scale");
  std::string text = digest != nullptr ? (scale != nullptr ? to_text(*scale) : "") : to_text(node);
  std::string values;
  for (const auto& [name, value] : scope.entries()) {
    if (text.find(name) != std::string::npos) values += fmt::format(" {}={}", name, value);
  }
  return sha256_hex(fmt::format("{} {} {} {}{}", node.key, is_hull,
                                digest != nullptr ? digest->text : "", text, values));
}

// Caches meshes, so that all copies and runs with the same mesh share one instance.
std::shared_ptr<const Mesh> shared_mesh(const Node& node, const Scope& scope, bool is_hull) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Mesh>> made;
  const std::lock_guard lock(mutex);
  std::erase_if(made, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Mesh>& known = made[identity_of(node, scope, is_hull)];
  if (std::shared_ptr<const Mesh> mesh = known.lock()) return mesh;
  std::size_t columns = 0;
  const Surface surface = node.key == "heightfield" ? read_height_field(node, scope, columns)
                                                    : read_any_surface(node, scope);
  Mesh mesh = is_hull ? make_hull(surface, node.place) : make_triangle_mesh(surface, node.place);
  mesh.field_columns = columns;
  std::shared_ptr<const Mesh> shared = std::make_shared<const Mesh>(std::move(mesh));
  known = shared;
  return shared;
}

}  // namespace

const Names& form_keys() {
  static const Names keys = {"box",       "sphere", "capsule", "cylinder",   "cone",
                             "ellipsoid", "hull",   "mesh",    "heightfield"};
  return keys;
}

bool has_form(const Node& map) {
  return std::ranges::any_of(map.items,
                             [](const Node& entry) { return contains(form_keys(), entry.key); });
}

ShapeSpec read_form(const Node& map, const Scope& scope, bool is_static) {
  const Node* form = nullptr;
  for (const Node& entry : map.items) {
    if (!contains(form_keys(), entry.key)) continue;
    if (form != nullptr) expect_at_most_one(map, form->key, entry.key);
    form = &entry;
  }
  if (form == nullptr)
    throw InputError(map.place, "no shape is given",
                     "add `box: [hx, hy, hz]` with half extents, `sphere: radius`, `capsule: "
                     "[radius, half_height]`, or another of: " +
                         join({form_keys().begin() + 3, form_keys().end()}, ", "));
  const std::string& key = form->key;
  if (key == "sphere")
    return {ShapeKind::kSphere, {read_number(*form, scope, kLength), 0, 0}, {}, {}};
  if (key == "box" || key == "ellipsoid")
    return {key == "box" ? ShapeKind::kBox : ShapeKind::kEllipsoid,
            read_vector(*form, scope, kLength),
            {},
            {}};
  for (const auto& [name, kind] : {std::pair("capsule", ShapeKind::kCapsule),
                                   {"cylinder", ShapeKind::kCylinder},
                                   {"cone", ShapeKind::kCone}}) {
    if (key != name) continue;
    const std::vector<double> size =
        read_numbers(*form, 2, "[radius, half_height]", scope, kLength);
    return {kind, {size[0], size[1], 0}, {}, {}};
  }
  if (key == "heightfield" && !is_static)
    throw InputError(form->key_place, "a height field cannot move",
                     "add `type: static` to its body");
  const bool is_hull = key == "hull" || !is_static;
  const std::shared_ptr<const Mesh> mesh = shared_mesh(*form, scope, is_hull);
  return {is_hull ? ShapeKind::kHull : ShapeKind::kMesh, mesh->half, {mesh->centre, {}}, {}, mesh};
}

}  // namespace steel_sweep
