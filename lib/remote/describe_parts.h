// Parts of the JSON in which a worker is told of a model.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/model/fields.h"
#include "lib/sim/world_config.h"

namespace steel_sweep {

inline nlohmann::ordered_json pose_json(const Transform& pose) {
  const auto& [p, q] = pose;
  return {p.x, p.y, p.z, q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w};
}

// Returns the fields that the engine has, by its names for them. Without `all`, defaults are left
// out.
template <class Fields, class Owner>
nlohmann::ordered_json fields_json(const Fields& fields, const Owner& owner, Family family,
                                   bool all) {
  auto json = nlohmann::ordered_json::object();
  for (const auto& field : fields) {
    const std::string name(family == Family::kNewton ? field.newton_name : field.mujoco_name);
    if (!name.empty() && (all || field.is_set_in(owner))) json[name] = owner.*field.member;
  }
  return json;
}

// Returns `solref` and `solimp`, with the suffix on their names.
inline nlohmann::ordered_json softness_json(const SoftParameters& soft,
                                            const std::string& suffix = "") {
  return {{"solref" + suffix, {soft.time_constant, soft.damping_ratio}},
          {"solimp" + suffix, {soft.d_min, soft.d_max, soft.width, soft.midpoint, soft.power}}};
}

inline nlohmann::ordered_json softness_json(const BoundSoftness& soft) {
  nlohmann::ordered_json json = softness_json(soft.of_limits, "_limit");
  json.update(softness_json(soft.of_friction, "_friction"));
  return json;
}

// Adds the scene's `transmissions`, `actuators` and `pairs`.
void describe_transmissions(const Model& model, nlohmann::ordered_json& scene);

}  // namespace steel_sweep
