#include "lib/io/scene/read_material.h"

#include <fmt/core.h>
#include <array>
#include <climits>

#include "lib/io/scene/read_fields.h"
#include "lib/io/scene/read_softness.h"

namespace steel_sweep {
namespace {

int read_condim(const Node& entry, const Scope& scope) {
  const long long condim = read_integer(entry, scope, {-1e9, 1e9});
  if (condim == 1 || condim == 3 || condim == 4 || condim == 6) return static_cast<int>(condim);
  throw InputError(
      entry.place, "`condim` is " + std::to_string(condim),
      "use 1 for no friction, 3 for sliding friction, 4 to add torsional, or 6 to add rolling too");
}

// Newton keeps a field in blocks of eight, and our lanes count its samples in floats.
int read_resolution(const Node& entry, const Scope& scope) {
  const auto resolution = static_cast<int>(read_integer(entry, scope, {16, 256}));
  if (resolution % 8 == 0) return resolution;
  throw InputError(entry.place, "`sdf_resolution` is " + std::to_string(resolution),
                   "use a multiple of 8, such as 64");
}

}  // namespace

const Names& collision_shape_keys() {
  static const Names keys = {"collide_as", "sdf_resolution"};
  return keys;
}

const Names& material_keys() {
  static const Names keys = [] {
    Names names = {"mass",        "collide", "collision_group", "condim", "contype",
                   "conaffinity", "density", "solref",          "solimp"};
    append_names(kMaterialFields, names);
    return concatenate(names, collision_shape_keys());
  }();
  return keys;
}

const Names& pair_keys() {
  static const Names keys = {"shapes",       "bodies",     "collide", "condim", "mu",
                             "mu_torsional", "mu_rolling", "margin",  "solref", "solimp"};
  return keys;
}

std::vector<ScenePair> read_pairs(const Node& list, const Scope& scope) {
  expect_list(list, "a list of pairs");
  std::vector<ScenePair> pairs;
  for (const Node& entry : list.items) {
    expect_keys(entry, pair_keys(), "a pair");
    expect_at_most_one(entry, "shapes", "bodies");
    const Node* shapes = entry.find("shapes");
    const Node& ends =
        shapes != nullptr ? *shapes : require(entry, "bodies", "name two bodies, or two `shapes`");
    if (!ends.is_list() || ends.items.size() != 2)
      throw InputError(ends.place, fmt::format("a pair needs two `{}`", ends.key),
                       "list two names, as in [crate, ground]");
    const auto end = [&](std::size_t side) {
      return Reference{read_text(ends.items[side]), ends.items[side].place};
    };
    Material material;
    apply_material(material, entry, scope);
    pairs.push_back({{material.collide, material.condim, material.mu, material.mu_torsional,
                      material.mu_rolling, material.margin},
                     {end(0), end(1)},
                     shapes == nullptr});
    if (material.has_solref || entry.find("solimp") != nullptr)
      pairs.back().softness = material.softness;
  }
  return pairs;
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
  if (entry.key == "collide_as") {
    const Names& names = collide_as_names();
    material.collide_as =
        static_cast<CollideAs>(std::ranges::find(names, read_choice(entry, names)) - names.begin());
  }
  if (entry.key == "sdf_resolution") material.sdf_resolution = read_resolution(entry, scope);
  read_field(kMaterialFields, entry, scope, material);
  read_softness(entry, scope, material.softness);

  // Both say how soft a contact is in MuJoCo, so the later of them holds.
  if (contains({"solref", "ke", "kd"}, entry.key)) material.has_solref = entry.key == "solref";
}

void apply_material(Material& material, const Node& map, const Scope& scope) {
  expect_at_most_one(map, "density", "mass");
  ErrorList errors;
  for (const Node& entry : map.items)
    errors.attempt([&] { apply_material_entry(material, entry, scope); });
  errors.raise();
  material.has_solref = material.has_solref || map.find("solref") != nullptr;
}

}  // namespace steel_sweep
