#include "lib/io/scene/read_cloth.h"

#include "lib/io/scene/read_body.h"

namespace steel_sweep {
namespace {

void read_grid(const Node& map, const Scope& scope, Cloth& cloth) {
  const Node& size = require(map, "size", "add `size: [x, y]`, the sheet's whole width and length");
  const std::vector<double> sides = read_numbers(size, 2, "[x, y]", scope, {1e-4, 1e4});
  cloth.size = {sides[0], sides[1]};
  const Node* cells = map.find("resolution");
  if (cells == nullptr) return;
  constexpr Interval kCells = {1, 512};
  if (cells->is_list()) read_numbers(*cells, 2, "[cells along x, cells along y]", scope, kCells);
  const std::vector<const Node*> counts = one_or_many(*cells);
  cloth.cells = {static_cast<int>(read_integer(*counts.front(), scope, kCells)),
                 static_cast<int>(read_integer(*counts.back(), scope, kCells))};
}

}  // namespace

const Names& cloth_keys() {
  static const Names keys = {"size",    "resolution", "position", "rpy",     "quat",  "pinned",
                             "density", "stiffness",  "bending",  "damping", "radius"};
  return keys;
}

Cloth read_cloth(const Node& map, const Scope& scope) {
  expect_keys(map, cloth_keys(), "a cloth");
  Cloth cloth;
  cloth.pose = read_pose(map, scope);
  read_grid(map, scope, cloth);
  for (const Node& entry : map.items) {
    if (entry.key == "density") cloth.density = read_number(entry, scope, kPositive);
    if (entry.key == "stiffness") cloth.stiffness = read_number(entry, scope, kPositive);
    if (entry.key == "bending") cloth.bending = read_number(entry, scope, kNotNegative);
    if (entry.key == "damping") cloth.damping = read_number(entry, scope, kNotNegative);
    if (entry.key == "radius") cloth.radius = read_number(entry, scope, kPositive);
    if (entry.key != "pinned" || is_none(entry)) continue;
    for (const Node* edge : one_or_many(entry)) {
      std::string name = read_choice(*edge, {"left", "right", "bottom", "top"});
      if (!contains(cloth.pinned, name)) cloth.pinned.push_back(std::move(name));
    }
  }
  return cloth;
}

}  // namespace steel_sweep
