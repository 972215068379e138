#include "lib/io/scene/read_material.h"

#include <array>
#include <climits>

#include "lib/io/scene/read_fields.h"

namespace steel_sweep {
namespace {

int read_condim(const Node& entry, const Scope& scope) {
  const long long condim = read_integer(entry, scope, {-1e9, 1e9});
  if (condim == 3 || condim == 4 || condim == 6) return static_cast<int>(condim);
  throw InputError(entry.place, "`condim` is " + std::to_string(condim),
                   "use 3 for sliding friction, 4 to add torsional, or 6 to add rolling too; for "
                   "none, set `mu: 0`");
}

}  // namespace

const Names& material_keys() {
  static const Names keys = [] {
    Names names = {"mass",    "collide",     "collision_group", "condim",
                   "contype", "conaffinity", "density"};
    append_names(kMaterialFields, names);
    return names;
  }();
  return keys;
}

void apply_material_entry(Material& material, const Node& entry, const Scope& scope) {
  if (entry.key == "mass") material.mass = read_number(entry, scope, kNotNegative);
  if (entry.key == "density") {
    material.density = read_number(entry, scope, kNotNegative);
    material.mass.reset();
  }
  if (entry.key == "collide") material.collide = read_boolean(entry);
  if (entry.key == "collision_group")
    material.collision_group = static_cast<int>(read_integer(entry, scope, {-1e9, 1e9}));
  if (entry.key == "contype" || entry.key == "conaffinity")
    (entry.key == "contype" ? material.contype : material.conaffinity) =
        static_cast<int>(read_integer(entry, scope, {INT_MIN, INT_MAX}));
  if (entry.key == "condim") material.condim = read_condim(entry, scope);
  read_field(kMaterialFields, entry, scope, material);
}

void apply_material(Material& material, const Node& map, const Scope& scope) {
  expect_at_most_one(map, "density", "mass");
  ErrorList errors;
  for (const Node& entry : map.items)
    errors.attempt([&] { apply_material_entry(material, entry, scope); });
  errors.raise();
}

}  // namespace steel_sweep
