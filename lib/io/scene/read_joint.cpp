#include "lib/io/scene/read_joint.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/scene/read_body.h"
#include "lib/io/scene/read_fields.h"
#include "lib/io/scene/read_softness.h"

namespace steel_sweep {
namespace {

constexpr Interval kSoftnessScale = {1e-12, 1e12};

const Names& axis_keys() {
  static const Names keys = [] {
    Names names = {"axis",        "limits", "target", "target_velocity",
                   "target_rate", "force",  "q",      "qd",
                   "delay",       "pd",     "ref"};
    append_names(kDofFields, names);
    return concatenate(names, bound_softness_keys());
  }();
  return keys;
}

const Names& frame_keys() {
  static const Names keys = {"type",         "parent",     "chain",     "parent_anchor",
                             "child_anchor", "parent_rpy", "child_rpy", "collide_parent"};
  return keys;
}

JointType read_joint_type(const Node& node, const Names& allowed) {
  const Names& names = joint_type_names();
  return static_cast<JointType>(std::ranges::find(names, read_choice(node, allowed)) -
                                names.begin());
}

std::string own_name_in(const Node& map) {
  return map.find("name") != nullptr ? read_text(*map.find("name")) : "";
}

class JointReader {
 public:
  JointReader(const Node& map, const std::vector<BodyOverride>& overrides, const SceneBody& body,
              const Scope& scope)
      : own_name_(own_name_in(map)),
        owner_(fmt::format("the joint `{}`", name_on(body, own_name_))),
        overrides_(&overrides),
        body_(&body),
        scope_(&scope) {}

  SceneJoint read(Node map) {
    std::erase_if(map.items, [](const Node& entry) { return entry.key == "name"; });
    expect_keys(map, joint_keys(), owner_);
    const Node& type = require(
        map, "type", fmt::format("give {} one: revolute, prismatic, ball, fixed or d6", owner_));
    SceneJoint joint;
    joint.own_name = own_name_;
    joint.place = map.key_place;
    joint.type = read_joint_type(type, joint_type_names());
    refuse_idle_keys(map, joint.type, type.text);
    Node merged = map;
    impose(merged, joint.type, "");
    read_frames(merged, joint);
    if (joint.type == JointType::kBall) read_ball(merged, joint);
    if (joint.type == JointType::kD6) read_d6(merged, joint);
    if (joint.type <= JointType::kPrismatic) joint.axes = {read_axis(merged, joint.type)};
    if (const Node* mimic = merged.find("mimic"); mimic != nullptr && !is_none(*mimic))
      joint.mimic = read_mimic(*mimic);
    return joint;
  }

 private:
  void impose(Node& map, JointType type, const std::string& axis_name) const {
    for (const auto& [pattern, entry, of_joint] : *overrides_) {
      if (!of_joint || !takes_key(type, entry.key)) continue;
      if (matches(*body_, own_name_, pattern) ||
          (!axis_name.empty() && matches(*body_, axis_name, pattern)))
        overwrite(map, entry);
    }
  }

  void refuse_idle_keys(const Node& map, JointType type, const std::string& type_name) const {
    for (const Node& entry : map.items) {
      if (takes_key(type, entry.key)) continue;
      throw InputError(entry.key_place,
                       fmt::format("{} is `{}`, which has no `{}`", owner_, type_name, entry.key),
                       type == JointType::kBall
                           ? "remove it, or use a `d6` joint with three revolute `axes`"
                           : "remove it, or change the `type`");
    }
  }

  void read_frames(const Node& map, SceneJoint& joint) const {
    for (const Node& entry : map.items) {
      if (entry.key == "parent") joint.parent = {read_text(entry), entry.place};
      if (entry.key == "chain") joint.chain = read_boolean(entry);
      if (entry.key == "collide_parent") joint.collide_parent = read_boolean(entry);
      if (entry.key == "parent_anchor") joint.parent_anchor = read_vector(entry, *scope_, kTravel);
      if (entry.key == "child_anchor")
        joint.child_anchor.position = read_vector(entry, *scope_, kTravel);
      if (entry.key == "parent_rpy")
        joint.parent_frame = from_roll_pitch_yaw(read_vector(entry, *scope_, kTravel));
      if (entry.key == "child_rpy")
        joint.child_anchor.rotation = from_roll_pitch_yaw(read_vector(entry, *scope_, kTravel));
    }
  }

  SceneAxis read_axis(const Node& map, JointType type) const {
    SceneAxis axis;
    axis.is_angular = type == JointType::kRevolute;
    const Node& direction =
        require(map, "axis", fmt::format("give {} a direction, such as `axis: [0, 1, 0]`", owner_));
    axis.direction = read_direction(direction, owner_, *scope_);
    for (const Node& entry : map.items) {
      read_field(kDofFields, entry, *scope_, axis);
      read_softness(entry, *scope_, axis.softness);
      if (entry.key == "ref")
        axis.softness.of_limits.reference = read_number(entry, *scope_, kTravel);
      if (entry.key == "q") axis.q = read_number(entry, *scope_, kTravel);
      if (entry.key == "qd") axis.qd = read_number(entry, *scope_, kTravel);
      if (entry.key == "target_rate" && !is_none(entry))
        axis.target_rate = read_number(entry, *scope_, kPositive);
      if (entry.key == "delay") axis.delay = read_number(entry, *scope_, kDelay);
      if (entry.key == "pd")
        axis.has_explicit_pd = read_choice(entry, {"implicit", "explicit"}) == "explicit";
      axis.given.push_back(entry.key);
      axis.has_motor = axis.has_motor || contains({"ke", "kd", "effort_limit"}, entry.key);
      if (entry.key == "limits") {
        const Bounds limits = read_bounds(entry, owner_, *scope_);
        axis.lower = limits.lower;
        axis.upper = limits.upper;
      }
      if (entry.key == "target") axis.target = read_signal(entry, *scope_);
      if (entry.key == "target_velocity") axis.target_velocity = read_signal(entry, *scope_);
      if (entry.key == "force") axis.force = read_signal(entry, *scope_);
    }
    return axis;
  }

  void read_ball(const Node& map, SceneJoint& joint) const {
    SceneAxis common;
    Vector spin;
    for (const Node& entry : map.items) {
      if (entry.key == "qd") {
        spin = read_vector(entry, *scope_, kTravel);
      } else if (entry.key == "q") {
        joint.start_rotation = entry.items.size() == 4
                                   ? read_quaternion(entry, *scope_)
                                   : from_roll_pitch_yaw(read_vector(entry, *scope_, kTravel));
      } else if (entry.key == "max_angle") {
        if (!is_none(entry))
          joint.ball_angle.limits.upper = read_number(entry, *scope_, {0, portable::kPi});
      } else if (entry.key == "ball_stiffness") {
        joint.ball_angle.stiffness = read_number(entry, *scope_, kNotNegative);
      } else {
        read_field(kDofFields, entry, *scope_, common);
        read_softness(entry, *scope_, common.softness.of_friction, "friction");
        read_softness(entry, *scope_, joint.ball_angle.softness.of_limits, "limit");
      }
    }
    for (const Vector& direction : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
      common.direction = direction;
      common.qd = dot(spin, direction);
      joint.axes.push_back(common);
    }
  }

  // The joint's own keys are defaults for each of its `axes`.
  void read_d6(const Node& map, SceneJoint& joint) const {
    const Node& list =
        require(map, "axes",
                fmt::format("list the axes of {}, as in [{{type: prismatic, axis: z}}]", owner_));
    Names keys = axis_keys();
    keys.insert(keys.end(), {"type", "name"});
    for (const Node* item : one_or_many(list)) {
      expect_keys(*item, keys, "an axis of " + owner_);
      const Node& type = require(*item, "type", "add `type: revolute` or `type: prismatic`");
      Node merged = map;
      merged.place = item->place;
      for (const Node& entry : item->items) overwrite(merged, entry);
      impose(merged, JointType::kD6, own_name_in(*item));
      SceneAxis axis = read_axis(merged, read_joint_type(type, {"revolute", "prismatic"}));
      axis.own_name = own_name_in(*item);
      for (const SceneAxis& earlier : joint.axes) {
        const bool slants = earlier.is_angular == axis.is_angular &&
                            std::abs(dot(earlier.direction, axis.direction)) > 1e-6;
        if (!slants && (axis.is_angular || !earlier.is_angular)) continue;
        throw InputError(item->place,
                         fmt::format("{} cannot have this axis after the earlier ones", owner_),
                         "as in Newton, list the prismatic axes first, and keep those of a kind at "
                         "right angles");
      }
      joint.axes.push_back(axis);
    }
  }

  SceneMimic read_mimic(const Node& node) const {
    if (node.is_scalar()) return {{read_text(node), node.place}};
    expect_keys(node, {"joint", "ratio", "offset", "solref", "solimp", "compliance_scale"},
                "`mimic`");
    const Node& leader =
        require(node, "joint", fmt::format("name the joint that {} follows", owner_));
    SceneMimic mimic = {{read_text(leader), leader.place}};
    if (const Node* ratio = node.find("ratio")) mimic.ratio = read_number(*ratio, *scope_);
    if (const Node* offset = node.find("offset")) mimic.offset = read_number(*offset, *scope_);
    for (const Node& entry : node.items) read_softness(entry, *scope_, mimic.softness);
    if (const Node* scale = node.find("compliance_scale"))
      mimic.softness.scale = read_number(*scale, *scope_, kSoftnessScale);
    return mimic;
  }

  std::string own_name_, owner_;
  const std::vector<BodyOverride>* overrides_;
  const SceneBody* body_;
  const Scope* scope_;
};

SceneLoop read_loop(const Node& map, std::size_t number, const Scope& scope) {
  expect_keys(map, loop_keys(), "a loop");
  SceneLoop loop;
  loop.place = map.place;
  loop.name =
      map.find("name") != nullptr ? read_text(*map.find("name")) : fmt::format("loop{}", number);
  const Node& child = require(map, "body", "name the link that the loop holds");
  loop.child = {read_text(child), child.place};
  for (const Node& entry : map.items) {
    read_softness(entry, scope, loop.softness);
    if (entry.key == "torquescale") loop.softness.scale = read_number(entry, scope, kSoftnessScale);
    if (entry.key == "collide_parent") loop.collide_parent = read_boolean(entry);
    if (entry.key == "type") loop.type = read_joint_type(entry, {"ball", "revolute", "fixed"});
    if (entry.key == "parent") loop.parent = {read_text(entry), entry.place};
    if (entry.key == "child_anchor") loop.child_anchor = read_vector(entry, scope, kTravel);
    if (entry.key == "parent_anchor") loop.parent_anchor = read_vector(entry, scope, kTravel);
    if (entry.key == "axis")
      loop.axis = read_direction(entry, fmt::format("the loop `{}`", loop.name), scope);
  }
  if ((map.find("axis") != nullptr) == (loop.type == JointType::kRevolute)) return loop;
  throw InputError(
      map.place,
      fmt::format("the loop `{}` needs an `axis` if it is `revolute`, and only then", loop.name),
      "add what is missing, or remove the `axis`");
}

}  // namespace

Vector read_direction(const Node& node, const std::string& owner, const Scope& scope) {
  for (const auto& [letter, axis] :
       {std::pair{"x", Vector{1, 0, 0}}, {"y", {0, 1, 0}}, {"z", {0, 0, 1}}}) {
    if (node.text == letter) return axis;
    if (node.text == std::string("-") + letter) return Vector{} - axis;
  }
  const Vector direction = read_vector(node, scope);
  if (length(direction) > 1e-9) return direction * (1 / length(direction));
  throw InputError(node.place, fmt::format("{} has an `axis` of zero length", owner),
                   "give it a direction, such as [0, 1, 0]");
}

Bounds read_bounds(const Node& node, const std::string& owner, const Scope& scope) {
  Bounds bounds;
  if (is_none(node)) return bounds;
  expect_list(node, "[low, high]");
  if (node.items.size() != 2) read_numbers(node, 2, "[low, high]", scope);
  if (!is_none(node.items[0])) bounds.lower = read_number(node.items[0], scope);
  if (!is_none(node.items[1])) bounds.upper = read_number(node.items[1], scope);
  if (bounds.lower <= bounds.upper) return bounds;
  throw InputError(node.place,
                   fmt::format("{} has reversed `{}`: {} is above {}", owner, node.key,
                               format_rounded(bounds.lower), format_rounded(bounds.upper)),
                   "write them as [low, high]");
}

bool takes_key(JointType type, const std::string& key) {
  if (contains(frame_keys(), key)) return true;
  if (type == JointType::kBall)
    return contains({"q", "qd", "armature", "damping", "friction", "max_angle", "ball_stiffness"},
                    key) ||
           contains(bound_softness_keys(), key);
  if (contains({"max_angle", "ball_stiffness"}, key)) return false;
  if (type == JointType::kD6) return key != "mimic" && key != "axis";
  return type != JointType::kFixed && key != "axes";
}

const Names& joint_type_names() {
  static const Names keys = {"revolute", "prismatic", "ball", "fixed", "d6"};
  return keys;
}

const Names& loop_keys() {
  static const Names keys = {"name",         "type",          "body",          "parent",
                             "child_anchor", "parent_anchor", "axis",          "solref",
                             "solimp",       "torquescale",   "collide_parent"};
  return keys;
}

const Names& joint_keys() {
  static const Names keys = [] {
    Names names = frame_keys();
    names.insert(names.end(), axis_keys().begin(), axis_keys().end());
    names.insert(names.end(), {"axes", "mimic", "max_angle", "ball_stiffness"});
    return names;
  }();
  return keys;
}

SceneJoint read_joint(const Node& map, const std::vector<BodyOverride>& overrides,
                      const SceneBody& body, const Scope& scope) {
  return JointReader(map, overrides, body, scope).read(map);
}

Path read_path(const Node& body, const Scope& scope) {
  Path path = {read_signals(body.find("position"), scope), read_signals(body.find("rpy"), scope),
               read_signals(body.find("velocity"), scope),
               read_signals(body.find("angular_velocity"), scope)};
  if (std::ranges::any_of(path.position, &Signal::varies))
    expect_at_most_one(body, "position", "velocity");
  if (std::ranges::any_of(path.rpy, &Signal::varies))
    expect_at_most_one(body, "rpy", "angular_velocity");
  return path;
}

std::vector<SceneLoop> read_loops(const Node& list, const Scope& scope) {
  expect_list(list, "a list of loops");
  std::vector<SceneLoop> loops;
  for (const Node& entry : list.items) loops.push_back(read_loop(entry, loops.size(), scope));
  return loops;
}

}  // namespace steel_sweep
