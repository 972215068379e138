#include "lib/io/scene/read_transmissions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/io/scene/joint_actuators.h"
#include "lib/io/scene/read_fields.h"
#include "lib/io/scene/read_joint.h"
#include "lib/io/scene/read_softness.h"

namespace steel_sweep {
namespace {

struct EntryKind {
  std::string word;  // As in "tendon".
  Names keys;
  Names defining_keys;  // An entry has exactly one of these, unless it only changes others.
};

// Returns the list's own entries, with every change and override laid over them.
std::vector<Node> merged_entries(const Node* list, std::vector<BodyOverride> overrides,
                                 const EntryKind& kind) {
  const std::vector<Node> none;
  if (list != nullptr) expect_list(*list, fmt::format("a list of {}s", kind.word));
  std::vector<Node> entries;
  std::set<std::string> names;
  auto next_change = overrides.begin();
  for (const Node& entry : list != nullptr ? list->items : none) {
    expect_keys(entry, kind.keys, "this " + kind.word);
    const Node& name = require(entry, "name", fmt::format("give the {} a name", kind.word));
    const auto defines = [&](const Node& item) { return contains(kind.defining_keys, item.key); };
    const auto count = std::ranges::count_if(entry.items, defines);
    if (count > 1 || (count == 0 && entry.items.size() == 1))
      throw InputError(entry.place,
                       fmt::format("the {} `{}` needs exactly one of {}", kind.word, name.text,
                                   join(kind.defining_keys, ", ")),
                       "give it one");
    if (count == 1 && !names.insert(read_text(name)).second)
      throw InputError(name.place, fmt::format("another {} is called `{}`", kind.word, name.text),
                       "give each its own name");
    if (count == 1) entries.push_back(entry);
    for (const Node& item : entry.items) {
      if (count == 0 && &item != &name)
        next_change = overrides.insert(next_change, {read_text(name), item}) + 1;
    }
  }
  for (const BodyOverride& change : overrides) {
    const auto is_named = [&](const Node& entry) {
      return matches(entry.find("name")->text, change.pattern);
    };
    if (std::ranges::none_of(entries, is_named))
      throw InputError(
          change.entry.key_place, fmt::format("no {} is called `{}`", kind.word, change.pattern),
          names.empty() ? fmt::format("a new one needs one of {}", join(kind.defining_keys, ", "))
                        : suggest(change.pattern, {names.begin(), names.end()}));
    for (Node& entry : entries) {
      if (is_named(entry)) overwrite(entry, change.entry);
    }
  }
  return entries;
}

SceneElement joint_element(Reference joint, double scale) {
  SceneElement element;
  element.kind = ElementKind::kJoint;
  element.scale = scale;
  element.target = std::move(joint);
  return element;
}

// Reads the keys that a site and an obstacle share.
SceneElement read_point(const Node& map, const Scope& scope) {
  SceneElement element;
  if (const Node* body = map.find("body")) element.target = {read_text(*body), body->place};
  if (const Node* position = map.find("position"))
    element.point = read_vector(*position, scope, kTravel);
  return element;
}

SceneElement read_obstacle(const Node& map, const std::string& owner, const Scope& scope) {
  expect_keys(map, {"body", "position", "sphere", "cylinder", "axis", "side", "side_body"},
              "an obstacle");
  expect_at_most_one(map, "sphere", "cylinder");
  expect_at_most_one(map, "sphere", "axis");
  SceneElement element = read_point(map, scope);
  const Node* sphere = map.find("sphere");
  element.kind = sphere != nullptr ? ElementKind::kSphere : ElementKind::kCylinder;
  element.radius =
      read_number(sphere != nullptr ? *sphere : *map.find("cylinder"), scope, {0, 1e6, true});
  if (sphere == nullptr)
    element.direction = read_direction(
        require(map, "axis", "give the cylinder's axis, such as `axis: y`"), owner, scope);
  if (const Node* side = map.find("side")) element.side = read_vector(*side, scope, kTravel);
  const Node* carrier = map.find("side_body");
  element.side_target =
      carrier != nullptr ? Reference{read_text(*carrier), carrier->place} : element.target;
  return element;
}

// A pulley starts a branch, whose length counts divided by its number.
std::vector<SceneElement> read_tendon_path(const Node& list, const std::string& owner,
                                           const Scope& scope) {
  expect_list(list, "a list of points and obstacles");
  std::vector<SceneElement> path;
  bool starts_branch = true;
  double scale = 1;
  const auto expect = [&](bool holds, const Node& where) {
    if (!holds)
      throw InputError(
          where.place, fmt::format("the path of {} is broken here", owner),
          "each branch needs two points or more, and each obstacle a point on either side");
  };
  const auto ends_well = [&] { return !starts_branch && path.back().kind == ElementKind::kSite; };
  for (const Node& item : list.items) {
    if (const Node* pulley = item.find("pulley")) {
      expect_keys(item, {"pulley"}, "a pulley");
      expect(path.empty() || ends_well(), item);
      scale = 1 / read_number(*pulley, scope, {1e-6, 1e6});
      starts_branch = true;
    } else if (item.find("sphere") != nullptr || item.find("cylinder") != nullptr) {
      expect(!starts_branch && !path.back().is_obstacle(), item);
      path.push_back(read_obstacle(item, owner, scope));
      path.back().scale = scale;
    } else {
      expect_keys(item, {"body", "position"}, "a point");
      path.push_back(read_point(item, scope));
      path.back().kind =
          std::exchange(starts_branch, false) ? ElementKind::kBranch : ElementKind::kSite;
      path.back().scale = scale;
    }
  }
  expect(ends_well(), list);
  return path;
}

SceneTendon read_tendon(const Node& map, const Scope& scope) {
  SceneTendon tendon;
  tendon.name = map.find("name")->text;
  const std::string owner = fmt::format("the tendon `{}`", tendon.name);
  for (const Node& entry : map.items) {
    read_field(kTendonFields, entry, scope, tendon);
    read_softness(entry, scope, tendon.softness);
    if (entry.key == "limits") tendon.limits = read_bounds(entry, owner, scope);
    if (entry.key == "rest_length" && entry.is_list()) {
      tendon.rest_length = read_bounds(entry, owner, scope);
    } else if (entry.key == "rest_length") {
      tendon.rest_length.lower = tendon.rest_length.upper = read_number(entry, scope, kTravel);
    }
    if (entry.key == "path") tendon.elements = read_tendon_path(entry, owner, scope);
    if (entry.key != "joints") continue;
    expect_map(entry, "joints' names, each with its coefficient");
    for (const Node& joint : entry.items)
      tendon.elements.push_back(
          joint_element({joint.key, joint.key_place}, read_number(joint, scope, kTravel)));
  }
  if (tendon.elements.empty())
    throw InputError(map.place, owner + " has no joints", "list some under `joints`");
  if (tendon.stiffness > 0 && map.find("path") != nullptr)
    require(map, "rest_length", "give the length at which the spring is slack");
  return tendon;
}

SceneElement read_wrench(const Node& map, const Scope& scope) {
  expect_keys(map, {"body", "position", "force", "torque"}, "an actuator's `site`");
  require(map, "body", "name the body that the actuator pushes");
  if (map.find("torque") == nullptr)
    require(map, "force", "give its direction in the body's axes, or a `torque`");
  SceneElement element = read_point(map, scope);
  element.kind = ElementKind::kWrench;
  if (const Node* force = map.find("force"))
    element.direction = read_vector(*force, scope, kTravel);
  if (const Node* torque = map.find("torque"))
    element.torque = read_vector(*torque, scope, kTravel);
  return element;
}

void read_actuator_entry(const Node& entry, const std::string& owner, const Scope& scope,
                         SceneActuator& actuator) {
  read_field(kActuatorFields, entry, scope, actuator);
  if (entry.key == "joint") actuator.element = joint_element({read_text(entry), entry.place}, 1);
  if (entry.key == "tendon") actuator.tendon = {read_text(entry), entry.place};
  if (entry.key == "site") actuator.element = read_wrench(entry, scope);
  if (entry.key == "ctrl") actuator.control = read_signal(entry, scope);
  if (entry.key == "ctrl_range") actuator.control_range = read_bounds(entry, owner, scope);
  if (entry.key == "force_range") actuator.force_range = read_bounds(entry, owner, scope);
  if (entry.key == "activation_range") actuator.activation_range = read_bounds(entry, owner, scope);
  if (entry.key == "integrates") actuator.integrates = read_boolean(entry);
  if (entry.key == "explicit_filter") actuator.explicit_filter = read_boolean(entry);
  if (entry.key == "actearly") actuator.actearly = read_boolean(entry);
  if (entry.key == "armature") actuator.armature = read_number(entry, scope, kNotNegative);
  if (entry.key == "damping") actuator.damping = read_number(entry, scope, kNotNegative);
}

SceneActuator read_actuator(const Node& map, const Scope& scope) {
  SceneActuator actuator;
  actuator.name = map.find("name")->text;
  const std::string owner = fmt::format("the actuator `{}`", actuator.name);
  for (const Node& entry : map.items) read_actuator_entry(entry, owner, scope, actuator);
  if (const Node* range = map.find("output_range"))
    bound_force(
        actuator, read_bounds(*range, owner, scope),
        actuator.element.kind == ElementKind::kJoint && !actuator.tendon ? actuator.gear : 1);
  if (actuator.integrates) expect_at_most_one(map, "integrates", "time_constant");
  for (const char* key : {"armature", "damping"}) expect_at_most_one(map, "site", key);
  if (map.find("gain") == nullptr && (actuator.kp != 0 || actuator.kv != 0))
    actuator.gain = actuator.kp != 0 ? actuator.kp : actuator.kv;
  return actuator;
}

}  // namespace

const Names& adjustable_tendon_keys() {
  static const Names keys = [] {
    Names names = {"limits", "rest_length"};
    append_names(kTendonFields, names);
    return concatenate(names, bound_softness_keys());
  }();
  return keys;
}

const Names& adjustable_actuator_keys() {
  static const Names keys = [] {
    Names names = {"ctrl",         "ctrl_range", "force_range",     "activation_range",
                   "output_range", "integrates", "explicit_filter", "actearly",
                   "armature",     "damping"};
    append_names(kActuatorFields, names);
    return names;
  }();
  return keys;
}

const Names& tendon_keys() {
  static const Names keys = concatenate({"name", "joints", "path"}, adjustable_tendon_keys());
  return keys;
}

const Names& actuator_keys() {
  static const Names keys =
      concatenate({"name", "joint", "tendon", "site"}, adjustable_actuator_keys());
  return keys;
}

std::vector<SceneTendon> read_tendons(const Node* list, std::vector<BodyOverride> overrides,
                                      const Scope& scope) {
  std::vector<SceneTendon> tendons;
  for (const Node& entry :
       merged_entries(list, std::move(overrides), {"tendon", tendon_keys(), {"joints", "path"}}))
    tendons.push_back(read_tendon(entry, scope));
  return tendons;
}

std::vector<SceneActuator> read_actuators(const Node* list,
                                          const std::vector<BodyOverride>& overrides,
                                          const Scope& scope) {
  std::vector<SceneActuator> actuators;
  for (const Node& entry : merged_entries(
           list, overrides, {"actuator", actuator_keys(), {"joint", "tendon", "site"}})) {
    SceneActuator& actuator = actuators.emplace_back(read_actuator(entry, scope));
    for (const BodyOverride& change : overrides) {
      if (matches(actuator.name, change.pattern))
        actuator.swept_keys.push_back({change.entry.key, change.entry.key_place});
    }
  }
  return actuators;
}

}  // namespace steel_sweep
