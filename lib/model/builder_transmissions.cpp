// The part of ModelBuilder that numbers tendons and actuators.
#include <algorithm>
#include <numeric>

#include "lib/model/builder.h"

namespace steel_sweep {

int ModelBuilder::add_transmission(ModelTransmission transmission) {
  model_.transmissions.push_back(std::move(transmission));
  return static_cast<int>(model_.transmissions.size()) - 1;
}

void ModelBuilder::add_actuator(const std::string& name, const ActuatorParameters& parameters,
                                int transmission) {
  model_.actuators.push_back({parameters, name, transmission, model_.actuators.size()});
}

// What lies on a static body moves to the world's frame.
void ModelBuilder::compile_element(ModelElement& element) const {
  const auto frame_of = [&](int body) {
    return body != kNoBody && moving(body) == kNoBody ? at(added_, body).pose : Transform{};
  };
  const Transform frame = frame_of(element.body);
  element.point = frame * element.point;
  element.direction = frame.rotation * element.direction;
  element.torque = frame.rotation * element.torque;
  if (element.side) element.side = frame_of(element.side_body) * *element.side;
  element.body = moving(element.body);
  element.side_body = moving(element.side_body);
  if (element.kind == ElementKind::kJoint)
    element.dof += at(model_.bodies, element.body).info.first_dof;
}

// Sorts the transmissions and the actuators by articulation. Those with none come first.
void ModelBuilder::compile_transmissions() {
  std::vector<ModelTransmission> given = std::exchange(model_.transmissions, {});
  for (ModelTransmission& transmission : given) {
    for (ModelElement& element : transmission.elements) {
      compile_element(element);
      if (element.body != kNoBody)
        transmission.articulation =
            std::max(transmission.articulation, at(model_.bodies, element.body).info.articulation);
    }
  }
  std::vector<std::size_t> order(given.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return given[index].articulation; });
  std::vector<int> places(given.size());
  for (const std::size_t index : order) places[index] = add_transmission(std::move(given[index]));
  for (ModelActuator& actuator : model_.actuators)
    actuator.transmission = at(places, actuator.transmission);
  std::ranges::stable_sort(model_.actuators, {}, &ModelActuator::transmission);

  for (std::size_t index = model_.transmissions.size(); index-- > 0;) {
    const int owner = model_.transmissions[index].articulation;
    if (owner == kernels::kNoArticulation) break;
    at(model_.articulations, owner).first_transmission = index;
    ++at(model_.articulations, owner).transmission_count;
  }
  for (std::size_t index = model_.actuators.size(); index-- > 0;) {
    const int owner = at(model_.transmissions, model_.actuators[index].transmission).articulation;
    if (owner == kernels::kNoArticulation) break;
    at(model_.articulations, owner).first_actuator = index;
    ++at(model_.articulations, owner).actuator_count;
  }
}

}  // namespace steel_sweep
