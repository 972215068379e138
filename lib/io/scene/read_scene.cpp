#include "lib/io/scene/read_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "lib/io/scene/joint_actuators.h"
#include "lib/io/scene/read_body.h"
#include "lib/io/scene/read_cloth.h"
#include "lib/io/scene/read_controller.h"
#include "lib/io/scene/read_joint.h"
#include "lib/io/scene/read_material.h"
#include "lib/io/scene/read_transmissions.h"
#include "lib/io/scene/trajectory.h"
#include "lib/sim/solver_options.h"

namespace steel_sweep {
namespace {

void check_scene_keys(const Node& root) {
  for (const Node& entry : root.items) {
    if (!contains({"set", "grid", "variants", "limits", "gate", "cost", "randomize"}, entry.key))
      continue;
    throw InputError(
        entry.key_place, fmt::format("`{}` belongs to a sweep, not to a scene", entry.key),
        "move it to a file that names this one under `scene`, or indent the scene under `scene:`");
  }
  expect_keys(root, scene_keys(), "a scene");
}

// Returns a copy of the assignment, keyed by the last part of its name, which must be one of
// `known`.
Node as_entry(const Node& assignment, const Names& known, const std::string& owner) {
  const std::string key = assignment.key.substr(assignment.key.rfind('.') + 1);
  if (!contains(known, key)) {
    throw InputError(assignment.key_place, fmt::format("{} has no key `{}` to set", owner, key),
                     suggest(key, known));
  }
  Node entry = assignment;
  set_key(entry, key, assignment.key_place);
  return entry;
}

// Applies the scene's `material` or `ground` block, and then the overrides of that block.
void read_material_block(const Node* block, const std::string& prefix,
                         const Assignments& assignments, const Scope& params, Material& material) {
  if (block != nullptr) {
    expect_keys(*block, material_keys(), "a material");
    apply_material(material, *block, params);
  }
  for (const Node* assignment : assignments) {
    if (!assignment->key.starts_with(prefix)) continue;
    if (assignment->key.rfind('.') + 1 != prefix.size()) {
      throw InputError(assignment->key_place,
                       fmt::format("`{}` has a part too many", assignment->key),
                       fmt::format("write `{}KEY`", prefix));
    }
    apply_material_entry(material, as_entry(*assignment, material_keys(), "a material"), params);
  }
}

std::optional<Material> read_ground(const Node* node, Material material,
                                    const Assignments& assignments, const Scope& params) {
  if (node != nullptr && (node->is_map() || read_boolean(*node))) {
    read_material_block(node->is_map() ? node : nullptr, "ground.", assignments, params, material);
    return material;
  }
  for (const Node* assignment : assignments) {
    if (assignment->key.starts_with("ground.")) {
      throw InputError(assignment->key_place, "the scene has no ground",
                       "add `ground: true` to it");
    }
  }
  return std::nullopt;
}

std::optional<Cloth> read_sheet(const Node* node, const Assignments& assignments,
                                const Scope& params) {
  Node map = node != nullptr ? *node : Node{};
  for (const Node* assignment : assignments) {
    if (!assignment->key.starts_with("cloth.")) continue;
    if (node == nullptr)
      throw InputError(assignment->key_place, "the scene has no cloth", "add `cloth` to it");
    overwrite(map, as_entry(*assignment, cloth_keys(), "a cloth"));
  }
  return node != nullptr ? std::optional(read_cloth(map, params)) : std::nullopt;
}

// The scene's own `joints` sets keys by a joint's name, as an imported model needs.
std::vector<BodyOverride> joint_settings(const Node* block) {
  std::vector<BodyOverride> overrides;
  if (block == nullptr) return overrides;
  expect_map(*block, "joints' names, each with the keys to set");
  for (const Node& joint : block->items) {
    expect_keys(joint, joint_keys(), "a joint");
    for (const Node& entry : joint.items) overrides.push_back({joint.key, entry, true});
  }
  return overrides;
}

// Reads an override of the form `PREFIX.PATTERN.KEY`. `owner` is what it sets, as in "a body".
BodyOverride split_override(const Node& assignment, const Names& keys, const std::string& owner) {
  const std::string& name = assignment.key;
  const std::size_t start = name.find('.') + 1;
  const std::size_t last_dot = name.rfind('.');
  if (last_dot <= start) {
    throw InputError(
        assignment.key_place, fmt::format("`{}` needs {} and a key", name, owner),
        fmt::format("write `{0}NAME.KEY`, or `{0}*.KEY` for all", name.substr(0, start)));
  }
  return {name.substr(start, last_dot - start), as_entry(assignment, keys, owner),
          name.starts_with("joints.")};
}

std::vector<BodyOverride> body_overrides(const Node& root, const Assignments& assignments) {
  std::vector<BodyOverride> overrides = joint_settings(root.find("joints"));
  for (const Node* assignment : assignments) {
    if (contains(collision_shape_keys(), assignment->key))
      overrides.push_back({"*", *assignment, false});
    if (assignment->key.starts_with("joints."))
      overrides.push_back(split_override(*assignment, joint_keys(), "a joint"));
    if (assignment->key.starts_with("bodies."))
      overrides.push_back(split_override(*assignment, adjustable_body_keys(), "a body"));
  }
  return overrides;
}

void read_all_transmissions(const Node& root, const Assignments& assignments, Scene& scene) {
  std::vector<BodyOverride> of_tendons;
  std::vector<BodyOverride> of_actuators;
  for (const Node* assignment : assignments) {
    if (assignment->key.starts_with("tendons."))
      of_tendons.push_back(split_override(*assignment, adjustable_tendon_keys(), "a tendon"));
    if (assignment->key.starts_with("actuators."))
      of_actuators.push_back(
          split_override(*assignment, adjustable_actuator_keys(), "an actuator"));
  }
  scene.tendons = read_tendons(root.find("tendons"), std::move(of_tendons), scene.params);
  scene.actuators = read_actuators(root.find("actuators"), of_actuators, scene.params);
}

std::vector<Reference> read_order(const Node* list) {
  std::vector<Reference> names;
  if (list == nullptr) return names;
  for (const Node* item : one_or_many(*list)) names.push_back({read_text(*item), item->place});
  return names;
}

void expect_known(const std::vector<Reference>& names, const std::set<std::string>& known,
                  const char* kind) {
  for (const auto& [name, place] : names) {
    if (!known.contains(name))
      throw InputError(place,
                       fmt::format("`{0}_order` names `{1}`, and no {0} has that name", kind, name),
                       suggest(name, {known.begin(), known.end()}));
  }
}

void check_orders(const Scene& scene) {
  if (scene.joint_order.empty() && scene.body_order.empty()) return;
  std::set<std::string> joints;
  std::set<std::string> bodies;
  for (const SceneBody& body : scene.bodies) {
    bodies.insert(body.name);
    if (body.joint) joints.insert(joint_name(body));
  }
  const AxisFinder axes(scene);
  for (const auto& entry : axes.all()) joints.insert(entry.first);
  expect_known(scene.joint_order, joints, "joint");
  expect_known(scene.body_order, bodies, "body");
}

kernels::Combine read_combine(const Node& node) {
  const Names modes = combine_modes();
  return static_cast<kernels::Combine>(std::ranges::find(modes, read_choice(node, modes)) -
                                       modes.begin());
}

void check_reach(const Scene& scene, const BodyOverride& change) {
  const Node& entry = change.entry;
  if (!change.of_joint) {
    select_bodies(scene, change.pattern, entry.key_place);
    return;
  }
  expect_joint_name(scene, change.pattern, entry.key_place);
  for (const SceneBody& body : scene.bodies) {
    if (!body.joint || !takes_key(body.joint->type, entry.key)) continue;
    const auto is_named = [&](const SceneAxis& axis) {
      return matches_axis(body, axis, change.pattern);
    };
    if (is_named({}) || std::ranges::any_of(body.joint->axes, is_named)) return;
  }
  throw InputError(entry.key_place,
                   fmt::format("`{}` has no joint that takes `{}`", change.pattern, entry.key),
                   "a joint without a `name` is named after the body that it is on");
}

void check_names_differ(const Scene& scene) {
  std::unordered_map<std::string, const SceneBody*> seen;
  for (const SceneBody& body : scene.bodies) {
    Names names = {body.name};
    if (body.last_of_group && body.group != body.name) names.push_back(body.group);
    for (const std::string& name : names) {
      const auto [first, is_new] = seen.emplace(name, &body);
      if (is_new) continue;
      throw InputError(
          body.place,
          fmt::format("`{}` already names the body on line {}", name, first->second->place.line),
          "give each body its own name, or make copies with `repeat`");
    }
  }
}

void read_gravity_and_damping(const Node& root, const Assignments& assignments, Scene& scene,
                              BodyDefaults& defaults) {
  const Node* gravity = root.find("gravity");
  for (const Node* node : assignments) {
    if (node->key == "gravity") gravity = node;
    if (node->key == "linear_damping") defaults.linear_damping = read_number(*node, scene.params);
    if (node->key == "angular_damping") defaults.angular_damping = read_number(*node, scene.params);
  }
  if (gravity != nullptr) scene.gravity = read_vector(*gravity, scene.params);
}

void read_all_bodies(const Node& root, const Assignments& assignments, const BodyDefaults& defaults,
                     Scene& scene) {
  const Node& bodies = require(root, "bodies", "list the scene's bodies under `bodies`");
  expect_list(bodies, "a list of bodies");
  const std::vector<BodyOverride> overrides = body_overrides(root, assignments);
  ErrorList errors;
  for (const Node& entry : bodies.items)
    errors.attempt([&] { read_body_entry(entry, defaults, overrides, scene); });
  errors.raise();
  errors.attempt([&] { check_names_differ(scene); });
  for (const BodyOverride& change : overrides) errors.attempt([&] { check_reach(scene, change); });
  if (root.find("cloth") == nullptr && std::ranges::all_of(scene.bodies, &SceneBody::is_static))
    errors.add({bodies.key_place, "the scene has no body that can move", "add a dynamic body"});
  errors.raise();
}

// An override of a body's friction reaches even the pairs that list the body or one of its shapes.
void impose_on_pairs(const Assignments& assignments, Scene& scene) {
  for (const Node* assignment : assignments) {
    const bool of_ground = assignment->key.starts_with("ground.");
    if (!of_ground && !assignment->key.starts_with("bodies.")) continue;
    const std::size_t dot = assignment->key.rfind('.');
    const std::map<std::string, std::pair<double PairRules::*, double Material::*>> keys = {
        {".mu", {&PairRules::mu, &Material::mu}},
        {".mu_torsional", {&PairRules::mu_torsional, &Material::mu_torsional}},
        {".mu_rolling", {&PairRules::mu_rolling, &Material::mu_rolling}}};
    const auto found = keys.find(assignment->key.substr(dot));
    if (found == keys.end()) continue;
    const auto impose = [&](const std::string& body, const std::string& shape,
                            const Material& own) {
      for (ScenePair& pair : scene.pairs) {
        if (std::ranges::count(pair.ends, pair.names_bodies ? body : shape, &Reference::name) > 0)
          pair.*found->second.first = own.*found->second.second;
      }
    };
    if (of_ground && scene.ground) impose("ground", "ground", *scene.ground);
    const std::size_t start = assignment->key.find('.') + 1;
    for (const SceneBody& body : scene.bodies) {
      if (of_ground || !matches(body, assignment->key.substr(start, dot - start))) continue;
      for (const ShapeSpec& shape : body.shapes) impose(body.name, shape.name, shape.material);
    }
  }
}

bool sets_key(const Node& map, const std::string& key) {
  const bool is_mass = key == "mass" || key == "density";
  if (is_mass ? map.find("mass") != nullptr || map.find("density") != nullptr
              : map.find(key) != nullptr) {
    return true;
  }
  const Node* shapes = map.find("shapes");
  return shapes != nullptr && std::ranges::any_of(shapes->items, [&](const Node& shape) {
           return sets_key(shape, key);
         });
}

}  // namespace

const Names& scene_keys() {
  static const Names keys = {"params",     "duration",         "gravity",         "material",
                             "ground",     "bodies",           "loops",           "cloth",
                             "metrics",    "import",           "joints",          "notes",
                             "dropped",    "format",           "pairs",           "tendons",
                             "actuators",  "friction_combine", "solver_defaults", "loaded_from",
                             "controller", "trajectory",       "joint_order",     "body_order"};
  return keys;
}

bool is_scene_setting(const std::string& name) {
  return name == "gravity" || name == "linear_damping" || name == "angular_damping" ||
         contains(collision_shape_keys(), name) || name.starts_with("params.") ||
         name.starts_with("material.") || name.starts_with("ground.") ||
         name.starts_with("bodies.") || name.starts_with("joints.") || name.starts_with("cloth.") ||
         name.starts_with("tendons.") || name.starts_with("actuators.") ||
         name.starts_with("controller.");
}

Names scene_setting_names(const Node& root) {
  Names names = concatenate({"gravity"}, collision_shape_keys());
  if (const Node* params = root.find("params")) {
    for (const Node& entry : params->items) names.push_back("params." + entry.key);
  }
  for (const std::string& key : material_keys()) names.push_back("material." + key);
  for (const std::string& key : adjustable_body_keys()) names.push_back("bodies.*." + key);
  const Node* bodies = root.find("bodies");
  if (bodies != nullptr && std::ranges::any_of(bodies->items, [](const Node& body) {
        return body.find("joint") != nullptr;
      })) {
    Names of_joints;
    for (const std::string& key : joint_keys()) of_joints.push_back("joints.*." + key);
    names.insert(names.begin(), of_joints.begin(), of_joints.end());
  }
  if (root.find("tendons") != nullptr) {
    for (const std::string& key : adjustable_tendon_keys()) names.push_back("tendons.*." + key);
  }
  if (root.find("actuators") != nullptr) {
    for (const std::string& key : adjustable_actuator_keys()) names.push_back("actuators.*." + key);
  }
  if (const Node* controller = root.find("controller");
      controller != nullptr && controller->find("args") != nullptr) {
    for (const Node& entry : controller->find("args")->items)
      names.push_back("controller.args." + entry.key);
  }
  if (root.find("cloth") != nullptr) {
    for (const std::string& key : cloth_keys()) names.push_back("cloth." + key);
  }
  return names;
}

Scope read_params(const Node& root, const Assignments& assignments) {
  Scope params;
  Names declared;
  if (const Node* block = root.find("params")) {
    expect_map(*block, "names and their numbers");
    for (const Node& entry : block->items) {
      refuse_debris(entry);
      check_variable_name(entry.key, entry.key_place);
      declared.push_back("params." + entry.key);
      const Node* value = &entry;
      for (const Node* assignment : assignments) {
        if (assignment->key == declared.back()) value = assignment;
      }
      params.set(entry.key, read_number(*value, params));
    }
  }
  for (const Node* assignment : assignments) {
    if (!assignment->key.starts_with("params.") || contains(declared, assignment->key)) continue;
    throw InputError(assignment->key_place, fmt::format("the scene has no `{}`", assignment->key),
                     declared.empty() ? "declare it under the scene's `params`"
                                      : suggest(assignment->key, declared));
  }
  return params;
}

Scene read_scene(const Node& root, const Assignments& assignments, double angular_damping) {
  ErrorList errors;
  const bool has_good_keys = errors.attempt([&] { check_scene_keys(root); });
  Scene scene;
  const bool has_params = errors.attempt([&] { scene.params = read_params(root, assignments); });
  if (!has_params || (!has_good_keys && root.find("bodies") == nullptr)) errors.raise();

  BodyDefaults defaults;
  defaults.angular_damping = angular_damping;
  Material& material = defaults.material;
  errors.attempt([&] { read_gravity_and_damping(root, assignments, scene, defaults); });
  errors.attempt([&] {
    read_material_block(root.find("material"), "material.", assignments, scene.params, material);
  });
  errors.attempt([&] {
    scene.ground = read_ground(root.find("ground"), material, assignments, scene.params);
  });
  errors.attempt([&] { scene.cloth = read_sheet(root.find("cloth"), assignments, scene.params); });
  if (root.find("cloth") == nullptr || root.find("bodies") != nullptr ||
      !body_overrides(root, assignments).empty())
    errors.attempt([&] { read_all_bodies(root, assignments, defaults, scene); });
  if (const Node* loops = root.find("loops"))
    errors.attempt([&] { scene.loops = read_loops(*loops, scene.params); });
  if (const Node* pairs = root.find("pairs"))
    errors.attempt([&] { scene.pairs = read_pairs(*pairs, scene.params); });
  if (const Node* mode = root.find("friction_combine"))
    errors.attempt([&] { scene.friction_combine = read_combine(*mode); });
  errors.attempt([&] { read_all_transmissions(root, assignments, scene); });
  errors.attempt([&] { scene.joint_order = read_order(root.find("joint_order")); });
  errors.attempt([&] { scene.body_order = read_order(root.find("body_order")); });
  errors.attempt([&] { scene.controller = read_controller(root.find("controller"), assignments); });
  errors.raise();
  check_orders(scene);
  if (const Node* trajectory = root.find("trajectory"))
    apply_trajectory(*trajectory, assignments, scene);
  if (!scene.pairs.empty()) impose_on_pairs(assignments, scene);
  return scene;
}

Names bodies_with_own(const Node& root, const std::string& key) {
  Names names;
  if (const Node* ground = root.find("ground"); ground != nullptr && sets_key(*ground, key)) {
    names.emplace_back("the ground");
  }
  if (const Node* bodies = root.find("bodies")) {
    for (const Node& body : bodies->items) {
      const Node* name = body.find("name");
      if (sets_key(body, key)) names.push_back(name != nullptr ? "`" + name->text + "`" : "a body");
    }
  }
  return names;
}

}  // namespace steel_sweep
