#include "lib/scene/read_material.h"

#include <array>

namespace steel_sweep {
namespace {

struct NumberKey {
  const char* name;
  double Material::*member;
  Interval range;
  bool penalty_only;
};

constexpr std::array<NumberKey, 10> kNumberKeys = {{
    {"density", &Material::density, kNotNegative, false},
    {"mu", &Material::mu, {0, 1e6}, false},
    {"restitution", &Material::restitution, kAnyNumber, false},  // Clamped to [0, 1], as in Steel.
    {"gap", &Material::gap, {0, 1e6}, false},
    {"margin", &Material::margin, {0, 1e6}, false},
    {"ke", &Material::ke, kNotNegative, true},
    {"kd", &Material::kd, kNotNegative, true},
    {"kf", &Material::kf, kNotNegative, true},
    {"mu_torsional", &Material::mu_torsional, kNotNegative, true},
    {"mu_rolling", &Material::mu_rolling, kNotNegative, true},
}};

}  // namespace

const Names& material_keys() {
  static const Names keys = [] {
    Names names = {"mass", "collide"};
    for (const NumberKey& key : kNumberKeys) names.emplace_back(key.name);
    return names;
  }();
  return keys;
}

void apply_material_entry(Material& material, const Node& entry, const Scope& scope) {
  if (entry.key == "mass") material.mass = read_number(entry, scope, kNotNegative);
  if (entry.key == "density") material.mass.reset();
  if (entry.key == "collide") material.collide = read_boolean(entry);
  for (const NumberKey& key : kNumberKeys) {
    if (entry.key == key.name) material.*key.member = read_number(entry, scope, key.range);
  }
}

void apply_material(Material& material, const Node& map, const Scope& scope) {
  expect_at_most_one(map, "density", "mass");
  for (const Node& entry : map.items) apply_material_entry(material, entry, scope);
}

Names penalty_keys_in_use(const Material& material) {
  const Material defaults;
  Names names;
  for (const NumberKey& key : kNumberKeys) {
    if (key.penalty_only && material.*key.member != defaults.*key.member)
      names.emplace_back(key.name);
  }
  return names;
}

}  // namespace steel_sweep
