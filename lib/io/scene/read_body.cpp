#include "lib/io/scene/read_body.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lib/base/caps.h"
#include "lib/io/scene/read_fields.h"
#include "lib/io/scene/read_joint.h"
#include "lib/io/scene/read_material.h"
#include "lib/io/scene/read_shape.h"

namespace steel_sweep {
namespace {

constexpr Interval kCoordinate = {-1e9, 1e9};  // m
constexpr Interval kAngle = {-1e6, 1e6};       // rad

Names motion_keys() {
  Names keys = {"velocity", "angular_velocity", "force", "torque"};
  append_names(kBodyFields, keys);
  return concatenate(keys, {"inertia", "inertia_mass", "com"});
}

Tensor read_inertia(const Node& node, const Scope& scope) {
  const std::size_t count = node.items.size() > 4 ? 6 : 3;
  std::vector<double> i =
      read_numbers(node, count, "[ixx, iyy, izz] or [ixx, iyy, izz, ixy, ixz, iyz]", scope);
  i.resize(6);
  return {{{i[0], i[3], i[4]}, {i[3], i[1], i[5]}, {i[4], i[5], i[2]}}};
}

std::vector<ShapeSpec> read_shapes(const Node& body, const Material& material,
                                   const std::vector<const Node*>& imposed, const Scope& scope,
                                   bool is_static) {
  const Node* list = body.find("shapes");
  const auto has = [&](const char* key) { return body.find(key) != nullptr; };
  const auto read_one = [&](const Node& map) {
    Material own = material;
    if (&map != &body) apply_material(own, map, scope);
    if (const Node* mesh = map.find("mesh"); mesh != nullptr && mesh->is_map())
      apply_material(own, *mesh, scope);
    // An override reaches even the shapes that set the key themselves.
    for (const Node* entry : imposed) apply_material_entry(own, *entry, scope);
    ShapeSpec shape = read_form(map, scope, own, is_static);
    shape.material = own;
    return shape;
  };
  // A link may have no shapes: it is then a mere frame, or a `mass` with an `inertia`.
  const bool may_be_bare =
      has("joint") || (has("mass") && (has("inertia") || body.find("mass")->text == "0"));
  if (list == nullptr && !has_form(body) && may_be_bare) return {};
  if (list == nullptr) return {read_one(body)};
  for (const std::string& key : form_keys()) expect_at_most_one(body, "shapes", key);
  expect_list(*list, "a list of shapes");
  std::vector<ShapeSpec> shapes;
  for (const Node* entry : one_or_many(*list)) {
    expect_keys(*entry, concatenate(shape_keys(), {"name"}), "a shape");
    ShapeSpec& shape = shapes.emplace_back(read_one(*entry));
    shape.pose = read_pose(*entry, scope) * shape.pose;
    if (const Node* name = entry->find("name")) shape.name = read_text(*name);
  }
  return shapes;
}

Vector start_of(const std::array<Signal, 3>& signals) {
  return {signals[0].start, signals[1].start, signals[2].start};
}

void read_motion(const Node& map, const Scope& scope, SceneBody& body) {
  for (const Node& entry : map.items) {
    if (entry.key == "velocity")
      body.velocity = body.path ? start_of(body.path->velocity) : read_vector(entry, scope);
    if (entry.key == "angular_velocity")
      body.angular_velocity =
          body.path ? start_of(body.path->angular_velocity) : read_vector(entry, scope);
    read_field(kBodyFields, entry, scope, body);
    if (entry.key == "inertia") body.inertia = read_inertia(entry, scope);
    if (entry.key == "inertia_mass") body.inertia_mass = read_number(entry, scope, kPositive);
    if (entry.key == "com") body.centre = read_vector(entry, scope, kCoordinate);
  }
  if (body.is_static && (body.velocity != Vector{} || body.angular_velocity != Vector{})) {
    throw InputError(map.place, fmt::format("`{}` is static, yet has a velocity", body.name),
                     "remove the velocity, or make the body `dynamic`");
  }
}

void read_pushes(const Node& map, const Scope& scope, SceneBody& body) {
  body.force = read_signals(map.find("force"), scope);
  body.torque = read_signals(map.find("torque"), scope);
  if (body.is_pushed() && (body.is_static || body.is_kinematic))
    throw InputError(map.find(map.find("force") != nullptr ? "force" : "torque")->key_place,
                     fmt::format("`{}` is not dynamic, so nothing can push it", body.name),
                     "remove the `force` and `torque`, or the `type`");
}

void read_placement(const Node& map, Scope scope, SceneBody& body) {
  const Node* node = map.find("type");
  const std::string type = node != nullptr ? read_choice(*node, body_type_names()) : "dynamic";
  body.is_static = type == "static";
  body.is_kinematic = type == "kinematic";
  if (body.is_kinematic) {
    body.path = read_path(map, scope);
    if (scope.find("t") == nullptr) scope.set("t", 0);
  }
  body.pose = read_pose(map, scope);
  body.has_position = map.find("position") != nullptr;
  body.has_rotation = map.find("rpy") != nullptr || map.find("quat") != nullptr;
  if (const Node* angles = map.find("rpy")) body.rpy = read_vector(*angles, scope);
  read_motion(map, scope, body);
  const Node* frame = map.find("frame");
  if (frame == nullptr) return;
  expect_keys(*frame, {"position", "rpy", "quat"}, "a `frame`");
  if (body.path)
    throw InputError(frame->key_place, "a kinematic body moves in the world's frame",
                     "remove `frame`");
  body.frame = read_pose(*frame, scope);
  body.pose = body.frame * body.pose;
  body.velocity = body.frame.rotation * body.velocity;
  body.angular_velocity = body.frame.rotation * body.angular_velocity;
}

void read_links(const Node& map, const std::vector<BodyOverride>& overrides, const Scope& scope,
                SceneBody& body) {
  const Node* joint = map.find("joint");
  if (const Node* others = map.find("no_collide")) {
    if (body.is_static)
      throw InputError(others->key_place, fmt::format("`{}` is static", body.name),
                       "keep bodies off it under `pairs`, with `collide: false`");
    for (const Node* other : one_or_many(*others))
      body.no_collide.push_back({read_text(*other), other->place});
  }
  if (joint == nullptr) return;
  if (body.is_static || body.path) {
    throw InputError(joint->key_place,
                     fmt::format("the joint `{}` is on a body that is not dynamic", body.name),
                     "remove the joint, or the `type`");
  }
  if (body.velocity != Vector{} || body.angular_velocity != Vector{}) {
    throw InputError(map.place,
                     fmt::format("`{}` has a velocity, but moves only by its joint", body.name),
                     "give the joint a `qd` instead");
  }
  body.joint = read_joint(*joint, overrides, body, scope);
}

void read_copy(Node map, Material material, const std::vector<BodyOverride>& overrides,
               const Scope& scope, SceneBody& body) {
  std::vector<const Node*> imposed;
  for (const BodyOverride& change : overrides) {
    if (change.of_joint || !matches(body, change.pattern)) continue;
    overwrite(map, change.entry);
    if (change.entry.key != "mass") imposed.push_back(&change.entry);
  }
  ErrorList errors;
  errors.attempt([&] { read_placement(map, scope, body); });
  errors.attempt([&] { read_pushes(map, scope, body); });
  errors.attempt([&] { read_links(map, overrides, scope, body); });
  errors.attempt([&] { apply_material(material, map, scope); });
  if (map.find("mass") != nullptr) {
    body.mass = std::exchange(material.mass, std::nullopt);
    // The density now only shares the mass out among the shapes.
    if (material.density == 0) material.density = Material().density;
  }
  errors.attempt([&] { body.shapes = read_shapes(map, material, imposed, scope, body.is_static); });
  errors.raise();
}

struct Repeat {
  std::vector<std::pair<std::string, long long>> counts;
  long long copies = 1;
};

Repeat read_repeat(const Node* node, const Scene& scene, const SourceLocation& body_place) {
  constexpr long long kMaxCopies = 2'000'000'000;
  Repeat repeat;
  if (node != nullptr) {
    expect_map(*node, "indices and their counts, such as {i: 3}");
    for (const Node& entry : node->items) {
      check_variable_name(entry.key, entry.key_place);
      if (scene.params.find(entry.key) != nullptr) {
        throw InputError(entry.key_place, fmt::format("`{}` is already a param", entry.key),
                         "give the index another name");
      }
      repeat.counts.emplace_back(entry.key, read_integer(entry, scene.params, {0, kMaxCopies}));
      repeat.copies = std::min(repeat.copies * repeat.counts.back().second, kMaxCopies);
    }
  }
  const long long bodies = repeat.copies + std::ssize(scene.bodies);
  if (static_cast<double>(bodies) > cap(Cap::kBodies))
    refuse_excess(Cap::kBodies, body_place, fmt::format("the scene has at least {} bodies", bodies),
                  "lower the counts under `repeat`, or use `worlds` for copies of the scene");
  return repeat;
}

std::string read_group_name(const Node& entry, const Scene& scene) {
  const Node* node = entry.find("name");
  if (node == nullptr) return fmt::format("body{}", scene.bodies.size());
  std::string name = read_text(*node);
  if (name == "ground" || name == "world") {
    throw InputError(node->place, fmt::format("the name `{}` is reserved", name), "choose another");
  }
  return name;
}

}  // namespace

Rotation read_quaternion(const Node& node, const Scope& scope) {
  const std::vector<double> q = read_numbers(node, 4, "[x, y, z, w]", scope);
  const Vector imaginary = {q[0], q[1], q[2]};
  const double norm = std::sqrt(dot(imaginary, imaginary) + q[3] * q[3]);
  if (norm < 1e-6) {
    throw InputError(node.place, "a quaternion of zero length is no rotation",
                     "no turn at all is [0, 0, 0, 1]");
  }
  return {imaginary * (1 / norm), q[3] / norm};
}

Transform read_pose(const Node& map, const Scope& scope) {
  expect_at_most_one(map, "rpy", "quat");
  Transform pose;
  if (const Node* node = map.find("position"))
    pose.position = read_vector(*node, scope, kCoordinate);
  if (const Node* node = map.find("quat")) pose.rotation = read_quaternion(*node, scope);
  if (const Node* node = map.find("rpy")) {
    pose.rotation = from_roll_pitch_yaw(read_vector(*node, scope, kAngle));
  }
  return pose;
}

void overwrite(Node& map, const Node& entry) {
  static const std::vector<Names> rivals = {{"density", "mass"}, {"rpy", "quat"}, form_keys()};
  std::erase_if(map.items, [&](const Node& old) {
    if (entry.key == "inertia" && old.key == "inertia_mass") return true;
    return old.key == entry.key || std::ranges::any_of(rivals, [&](const Names& pair) {
             return contains(pair, old.key) && contains(pair, entry.key);
           });
  });
  map.items.push_back(entry);
}

const Names& shape_keys() {
  static const Names keys =
      concatenate(concatenate(form_keys(), {"position", "rpy", "quat"}), material_keys());
  return keys;
}

const Names& adjustable_body_keys() {
  static const Names keys = concatenate(concatenate({"type"}, shape_keys()), motion_keys());
  return keys;
}

const Names& body_keys() {
  static const Names keys = concatenate(
      {"name", "repeat", "shapes", "joint", "no_collide", "frame"}, adjustable_body_keys());
  return keys;
}

const Names& body_type_names() {
  static const Names keys = {"dynamic", "static", "kinematic"};
  return keys;
}

void read_body_entry(const Node& entry, const BodyDefaults& defaults,
                     const std::vector<BodyOverride>& overrides, Scene& scene) {
  expect_keys(entry, body_keys(), "a body");
  const std::string group = read_group_name(entry, scene);
  const Repeat repeat = read_repeat(entry.find("repeat"), scene, entry.place);
  Scope scope = scene.params;
  for (long long copy = 0; copy < repeat.copies; ++copy) {
    long long stride = repeat.copies;
    for (const auto& [index, count] : repeat.counts) {
      stride /= count;
      const long long value = copy / stride % count;
      scope.set(index, static_cast<double>(value));
    }
    SceneBody& body = scene.bodies.emplace_back();
    body.name = repeat.counts.empty() ? group : fmt::format("{}.{}", group, copy);
    body.group = group;
    body.last_of_group = copy + 1 == repeat.copies;
    body.copy = copy;
    body.copies = repeat.copies;
    if (!repeat.counts.empty()) body.run_length = repeat.counts.back().second;
    body.place = entry.place;
    body.linear_damping = defaults.linear_damping;
    body.angular_damping = defaults.angular_damping;
    read_copy(entry, defaults.material, overrides, scope, body);
  }
}

}  // namespace steel_sweep
