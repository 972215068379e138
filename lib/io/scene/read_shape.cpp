#include "lib/io/scene/read_shape.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/caps.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/scene/mesh_cache.h"
#include "lib/io/scene/mesh_services.h"
#include "lib/io/scene/read_material.h"
#include "lib/io/scene/read_mesh.h"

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

const Node* file_of(const Node& mesh) { return mesh.is_scalar() ? &mesh : mesh.find("file"); }

// Returns a cache key that hashes all that decides the mesh: the request, the node's text, and the
// variables whose names are in it.
std::string identity_of(const Node& node, const Scope& scope, const MeshRequest& request) {
  const Node* digest = node.find("sha256");
  const Node* scale = node.find("scale");
  const Node* file = file_of(node);
  std::string text = file == nullptr ? to_text(node) : (scale != nullptr ? to_text(*scale) : "");
  std::string values;
  for (const auto& [name, value] : scope.entries()) {
    if (text.find(name) != std::string::npos) values += fmt::format(" {}={}", name, value);
  }
  if (file != nullptr)
    text += digest != nullptr ? digest->text : sha256_hex(read_file(read_text(*file), file->place));
  return sha256_hex(fmt::format("{} {} {} {} {} {}{}", node.key, name_of(request.form),
                                request.form == CollideAs::kSdf ? request.sdf_resolution : 0,
                                request.is_static && (request.form == CollideAs::kAuto ||
                                                      request.form >= CollideAs::kTriangles),
                                cap(Cap::kTriangles), text, values));
}

MeshRequest request_for(const Node& node, const Material& material, bool is_static) {
  const bool is_mesh = node.key == "mesh";
  return {is_mesh ? std::min(material.collide_as, CollideAs::kSdf) : CollideAs::kAuto,
          material.sdf_resolution, is_static && node.key != "hull", node.key == "hull", node.place};
}

Mesh read_mesh_node(const Node& node, const Scope& scope, MeshRequest request) {
  const Node* file = file_of(node);
  const std::string activity =
      "Preparing " + (file != nullptr
                          ? printable(std::filesystem::path(file->text).filename().string())
                          : "a " + node.key);
  const MeshServices services = mesh_services();
  const Progress progress =
      services.start_progress ? services.start_progress(activity) : request.progress;
  request.progress = progress;
  if (request.form == CollideAs::kDecompose) {
    if (!services.start_decomposer)
      throw InputError(node.place,
                       "`collide_as: decompose` needs the engines, which this program cannot reach",
                       "decompose the mesh into an OBJ of convex objects, and use that");
    request.decompose = services.start_decomposer([progress] { progress(0); });
  }
  progress(0);
  std::size_t columns = 0;
  Mesh mesh = prepare_mesh(node.key == "heightfield" ? read_height_field(node, scope, columns)
                                                     : read_any_surface(node, scope),
                           request);
  mesh.field_columns = columns;
  return mesh;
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

ShapeSpec read_form(const Node& map, const Scope& scope, const Material& material, bool is_static) {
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
  if (form->is_map() && key != "heightfield") {
    const Names keys = {"file", "vertices", "triangles", "scale", "sha256"};
    expect_keys(*form, key == "mesh" ? concatenate(keys, collision_shape_keys()) : keys,
                "a " + key);
  }
  const MeshRequest request = request_for(*form, material, is_static);
  const std::shared_ptr<const Mesh> mesh = cached_mesh(
      identity_of(*form, scope, request), [&] { return read_mesh_node(*form, scope, request); });
  return {mesh->form == CollideAs::kHull ? ShapeKind::kHull : ShapeKind::kMesh,
          mesh->half,
          {mesh->centre, {}},
          {},
          mesh};
}

}  // namespace steel_sweep
