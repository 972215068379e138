#include "lib/remote/changed_fields.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numeric>

namespace steel_sweep {
namespace {

// now(part) returns a part's parameters, and before(part) those in the user's file or else null.
template <class Owner, std::size_t Count, class Now, class Before>
std::vector<ChangedField<Owner>> changes_in(const std::array<Field<Owner>, Count>& fields,
                                            const std::vector<std::size_t>& parts, Now now,
                                            Before before) {
  std::vector<ChangedField<Owner>> changes;
  for (const Field<Owner>& field : fields) {
    ChangedField<Owner> change = {&field, {}, {}};
    if (!parts.empty()) change.common = Owner(now(parts[0])).*field.member;
    for (const std::size_t part : parts) {
      const double value = Owner(now(part)).*field.member;
      const Owner* old = before(part);
      if (value != (old != nullptr ? old->*field.member : field.default_value))
        change.values.push_back({part, value});
      if (change.common != value) change.common.reset();
    }
    if (!change.values.empty()) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<std::size_t> indices_below(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// The file's bodies come first in the scene, and their dofs and shapes keep their order.
const ModelDof* dof_in_file(const WorldConfig& config, std::size_t index) {
  const Model& model = *config.model;
  const std::size_t body = model.dofs[index].body;
  if (!config.file || body >= config.file->model->bodies.size()) return nullptr;
  const Model& file = *config.file->model;
  const int number = static_cast<int>(index) - model.bodies[body].info.first_dof;
  return &at(file.dofs, file.bodies[body].info.first_dof + number);
}

const Material* shape_in_file(const WorldConfig& config, std::size_t index) {
  if (!config.file) return nullptr;
  const Model& model = *config.model;
  const Model& file = *config.file->model;
  if (model.shapes[index].owner == kNoBody)
    return file.ground() != nullptr ? &file.ground()->material : nullptr;
  const std::size_t own =
      index - (model.ground() != nullptr ? 1 : 0) + (file.ground() != nullptr ? 1 : 0);
  return own < file.shapes.size() ? &file.shapes[own].material : nullptr;
}

// Newton's loader takes no material from a URDF.
const Material* material_in_file(const WorldConfig& config, std::size_t index) {
  return config.file && config.file->call.starts_with("builder.add_urdf")
             ? nullptr
             : shape_in_file(config, index);
}

constexpr const char* kFilters = "which shapes collide, and their `condim`";

auto filters_of(const Material& one) {
  return std::tie(one.collide, one.collision_group, one.contype, one.conaffinity, one.condim);
}

}  // namespace

std::vector<ChangedField<DofParameters>> changed_dof_fields(const WorldConfig& config) {
  const Model& model = *config.model;
  std::vector<std::size_t> dofs = indices_below(model.dofs.size());
  std::erase_if(dofs, [&](std::size_t dof) {
    return model.bodies[model.dofs[dof].body].info.role == Role::kFloatingRoot;
  });
  // Newton's loader keeps most of an MJCF's actuators for its own MuJoCo solver.
  const bool lacks_drives = config.file && config.file->call.starts_with("builder.add_mjcf") &&
                            config.solver->name != "newton.mujoco";
  DofParameters in_engine;
  const auto before = [&](std::size_t dof) -> const DofParameters* {
    const ModelDof* old = dof_in_file(config, dof);
    if (old == nullptr || !lacks_drives) return old;
    in_engine = *old;
    in_engine.ke = in_engine.kd = 0;
    in_engine.effort_limit = kNoLimit;
    return &in_engine;
  };
  return changes_in(
      kDofFields, dofs, [&](std::size_t dof) { return model.dofs[dof].as_solved(); }, before);
}

std::vector<ChangedField<Material>> changed_material_fields(const WorldConfig& config) {
  const Model& model = *config.model;
  return changes_in(
      kMaterialFields, indices_below(model.shapes.size()),
      [&](std::size_t shape) { return model.shapes[shape].material; },
      [&](std::size_t shape) { return material_in_file(config, shape); });
}

std::vector<ChangedField<BodyParameters>> changed_body_fields(const WorldConfig& config) {
  const Model& model = *config.model;
  return changes_in(
      kBodyFields, indices_below(model.bodies.size()),
      [&](std::size_t body) -> const BodyParameters& { return model.bodies[body]; },
      [&](std::size_t body) -> const BodyParameters* {
        return config.file && body < config.file->model->bodies.size()
                   ? &config.file->model->bodies[body]
                   : nullptr;
      });
}

Names other_changes_to_file(const WorldConfig& config) {
  if (!config.file) return {};
  const Model& model = *config.model;
  const Model& file = *config.file->model;
  Names changes;
  for (std::size_t body = 0; body < file.bodies.size(); ++body) {
    const ModelBody& now = model.bodies[body];
    const ModelBody& old = file.bodies[body];
    if (now.mass != old.mass || now.inertia != old.inertia || now.centre != old.centre)
      changes.push_back(
          fmt::format("the mass or inertia of {}", python_value(model.body_name(body))));
  }
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    const ModelDof* old = dof_in_file(config, dof);
    if (old != nullptr &&
        (old->lower != model.dofs[dof].lower || old->upper != model.dofs[dof].upper))
      changes.push_back(fmt::format("the limits of {}", python_value(model.dof_name(dof))));
  }
  for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
    const Material& now = model.shapes[shape].material;
    const Material* old = shape_in_file(config, shape);
    if (old != nullptr && filters_of(*old) != filters_of(now) && !contains(changes, kFilters))
      changes.emplace_back(kFilters);
  }
  const auto add_if = [&](bool is_changed, const char* words) {
    if (is_changed && !contains(changes, words)) changes.emplace_back(words);
  };
  const auto as_tendon = [](const ModelTransmission& one) { return TendonParameters(one); };
  const auto as_actuator = [](const ModelActuator& one) { return ActuatorParameters(one); };
  add_if(model.exclusions != file.exclusions || model.pairs.size() != file.pairs.size(), kFilters);
  add_if(!model.dofs.empty(), "the start pose and the first targets");
  add_if(model.mimics.size() != file.mimics.size(), "the scene's mimic joints");
  add_if(model.loops.size() != file.loops.size(), "the scene's loops");
  add_if(!std::ranges::equal(model.transmissions, file.transmissions, {}, as_tendon, as_tendon) ||
             !std::ranges::equal(model.actuators, file.actuators, {}, as_actuator, as_actuator),
         "the scene's tendons and actuators");
  return changes;
}

std::string python_value(const Value& value) {
  using Json = nlohmann::json;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  if (const auto* text = std::get_if<std::string>(&value))
    return Json(*text).dump(-1, ' ', false, Json::error_handler_t::replace);
  if (const auto* number = std::get_if<double>(&value))
    return std::isinf(*number) ? "float(\"inf\")"
                               : Json(std::stod(format_rounded(*number, 14))).dump();
  return std::holds_alternative<std::monostate>(value) ? "None" : to_text(value);
}

std::string python_arguments(const std::vector<EngineArgument>& arguments) {
  Names parts;
  for (const auto& [name, value, member] : arguments)
    parts.push_back(name + "=" + (member.empty() ? python_value(value) : member));
  return join(parts, ", ");
}

std::string python_step(double seconds) {
  const double rate = std::round(1 / seconds);
  return std::abs(rate * seconds - 1) < 1e-9 ? "1 / " + format_exact(rate) : python_value(seconds);
}

}  // namespace steel_sweep
