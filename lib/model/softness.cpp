#include "lib/model/softness.h"

#include <cmath>

namespace steel_sweep {

// τ = 2/kd, ζ = kd/(2·√ke). The defaults give MuJoCo's own, which also stand in for no spring.
SoftParameters contact_softness(const Material& material) {
  SoftParameters softness = material.softness;
  if (material.has_solref) return softness;
  const bool has_spring = material.ke > 0 && material.kd > 0;
  softness.time_constant = has_spring ? 2 / material.kd : SoftParameters().time_constant;
  softness.damping_ratio = has_spring ? material.kd / (2 * std::sqrt(material.ke)) : 1;
  return softness;
}

std::vector<SoftParameters> softnesses_of(const Model& model) {
  std::vector<SoftParameters> all;
  for (const ModelShape& shape : model.shapes) all.push_back(contact_softness(shape.material));
  for (const auto& [shapes, rules] : model.pairs) all.push_back(pair_softness(model, shapes));
  for (const ModelDof& dof : model.dofs) all.push_back(dof.softness.of_limits);
  for (const ModelDof& dof : model.dofs) all.push_back(dof.softness.of_friction);
  for (const ModelMimic& mimic : model.mimics) all.push_back(mimic.softness);
  for (const ModelLoop& loop : model.loops) all.push_back(loop.softness);
  for (const ModelTransmission& one : model.transmissions) all.push_back(one.softness.of_limits);
  for (const ModelTransmission& one : model.transmissions) all.push_back(one.softness.of_friction);
  return all;
}

SoftParameters pair_softness(const Model& model, const std::pair<int, int>& shapes) {
  if (const std::optional<SoftParameters>& own = model.pairs.at(shapes).softness) return *own;
  const Material& a = at(model.shapes, shapes.first).material;
  const Material& b = at(model.shapes, shapes.second).material;
  Material mean;
  mean.ke = (a.ke + b.ke) / 2;
  mean.kd = (a.kd + b.kd) / 2;
  return contact_softness(mean);
}

std::vector<SoftParameters> given_softnesses(const Model& model) {
  std::vector<SoftParameters> all = softnesses_of(model);
  std::size_t index = 0;
  for (const ModelShape& shape : model.shapes) all[index++] = shape.material.softness;
  for (const auto& [shapes, rules] : model.pairs)
    all[index++] = rules.softness.value_or(SoftParameters());
  std::erase_if(all, [](SoftParameters one) {
    one.reference = 0;
    return one == SoftParameters();
  });
  return all;
}

}  // namespace steel_sweep
