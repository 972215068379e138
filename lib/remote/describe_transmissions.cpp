#include "lib/model/softness.h"
#include "lib/remote/describe_parts.h"

namespace steel_sweep {
namespace {

// Null stands for no bounds at all.
nlohmann::ordered_json bounds_json(const Bounds& bounds) {
  if (bounds == Bounds()) return nullptr;
  return {bounds.lower, bounds.upper};
}

nlohmann::ordered_json element_json(const Model& model, const ModelElement& element) {
  constexpr std::array kKinds = {"joint", "site", "branch", "sphere", "cylinder", "wrench", "ball"};
  nlohmann::ordered_json json = {{"kind", kKinds.at(static_cast<std::size_t>(element.kind))},
                                 {"body", element.body},
                                 {"scale", element.scale},
                                 {"radius", element.radius},
                                 {"point", element.point.components()},
                                 {"direction", element.direction.components()},
                                 {"torque", element.torque.components()}};
  if (element.kind == ElementKind::kJoint)
    json["dof"] = element.dof - at(model.bodies, element.body).info.first_dof;
  if (element.side)
    json["side"] = {{"body", element.side_body}, {"point", element.side->components()}};
  return json;
}

}  // namespace

void describe_transmissions(const Model& model, nlohmann::ordered_json& scene) {
  constexpr std::array kUses = {"tendon", "actuator", "ball"};
  scene["transmissions"] = scene["actuators"] = scene["pairs"] = nlohmann::ordered_json::array();
  for (const ModelTransmission& transmission : model.transmissions) {
    auto elements = nlohmann::ordered_json::array();
    for (const ModelElement& element : transmission.elements)
      elements.push_back(element_json(model, element));
    scene["transmissions"].push_back(
        {{"name", transmission.name},
         {"use", kUses.at(static_cast<std::size_t>(transmission.use))},
         {"elements", elements},
         {"limits", bounds_json(transmission.limits)},
         {"rest_length", {transmission.rest_length.lower, transmission.rest_length.upper}},
         {"tolerance", tolerance_of(model, transmission)},
         {"softness", softness_json(transmission.softness)},
         {"fields", fields_json(kTendonFields, transmission, Family::kMujoco, true)}});
  }
  for (const ModelActuator& actuator : model.actuators) {
    scene["actuators"].push_back(
        {{"name", actuator.name},
         {"transmission", actuator.transmission},
         {"ctrl_range", bounds_json(actuator.control_range)},
         {"force_range", bounds_json(actuator.force_range)},
         {"activation_range", bounds_json(actuator.activation_range)},
         {"integrates", actuator.integrates},
         {"explicit_filter", actuator.explicit_filter},
         {"actearly", actuator.actearly},
         {"gear", actuator.gear},
         {"kp", actuator.kp},
         {"kv", actuator.kv},
         {"time_constant", actuator.time_constant},
         {"activation", actuator.activation},
         {"fields", fields_json(kActuatorFields, actuator, Family::kMujoco, true)}});
  }
  for (const auto& [shapes, rules] : model.pairs) {
    scene["pairs"].push_back(
        {{"shapes", shapes},
         {"collide", rules.collide},
         {"condim", rules.condim},
         {"friction", {rules.mu, rules.mu, rules.mu_torsional, rules.mu_rolling, rules.mu_rolling}},
         {"margin", rules.margin},
         {"softness", softness_json(pair_softness(model, shapes))}});
  }
}

}  // namespace steel_sweep
