#include "lib/io/scene/compile_scene.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

#include "lib/io/scene/joint_actuators.h"

namespace steel_sweep {
namespace {

class SceneCompiler {
 public:
  explicit SceneCompiler(const Scene& scene) : scene_(&scene), builder_(scene.ground) {
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
      const SceneBody& body = scene.bodies[index];
      named_[body.name] = {index};
      if (body.group != body.name) named_[body.group].push_back(index);
    }
  }

  Model compile() {
    builder_.set_gravity(scene_->gravity);
    if (scene_->cloth) builder_.set_cloth(*scene_->cloth);
    for (const SceneBody& body : scene_->bodies) builder_.add_body(body);
    for (int index = 0; index < std::ssize(scene_->bodies); ++index) {
      const SceneBody& body = at(scene_->bodies, index);
      if (body.joint) add_joint(index, *body.joint);
      for (const Reference& pattern : body.no_collide) exclude(index, pattern);
    }
    for (const SceneLoop& loop : scene_->loops) {
      const std::string role = fmt::format("an end of the loop `{}`", loop.name);
      const int child = find_coupled(loop.child, role, nullptr);
      builder_.add_loop({loop, find(loop.parent, role, nullptr), child, loop.child.place});
    }
    add_pairs();
    if (!scene_->tendons.empty() || !scene_->actuators.empty()) add_transmissions();
    return builder_.finalize();
  }

 private:
  // Returns the body's index, or kNoBody for the world. If the name is a group with as many copies
  // as the referring body has, each copy refers to the matching copy in the group.
  int find(const Reference& reference, const std::string& role, const SceneBody* referrer) const {
    if (reference.name == "world") return kNoBody;
    std::vector<std::size_t> found;
    if (const auto known = named_.find(reference.name); known != named_.end())
      found = known->second;
    for (std::size_t index = 0; found.empty() && index < scene_->bodies.size(); ++index) {
      if (scene_->bodies[index].last_of_group &&
          scene_->bodies[index].group + ".last" == reference.name)
        found = {index};
    }
    if (found.size() == 1) return static_cast<int>(found[0]);
    const long long count = std::ssize(found);
    if (referrer != nullptr && count > 0 &&
        (count == referrer->copies || count * referrer->run_length == referrer->copies))
      return static_cast<int>(
          found[static_cast<std::size_t>(referrer->copy * count / referrer->copies)]);
    if (count > 0) {
      throw InputError(reference.place,
                       fmt::format("{} is `{}`, which is {} bodies", role, reference.name, count),
                       fmt::format("name one, such as `{}`", scene_->bodies[found[0]].name));
    }
    Names known = {"world"};
    for (const auto& entry : named_) known.push_back(entry.first);
    throw InputError(reference.place,
                     fmt::format("{} is `{}`, and no body has that name", role, reference.name),
                     suggest(reference.name, known));
  }

  // Like find, but refuses a kinematic body, which a loop or a mimic cannot push.
  int find_coupled(const Reference& reference, const std::string& role,
                   const SceneBody* referrer) const {
    const int found = find(reference, role, referrer);
    if (found == kNoBody || !at(scene_->bodies, found).is_kinematic) return found;
    throw InputError(reference.place, role + " is kinematic",
                     "name a link, a static body or the world");
  }

  // A mimic names a joint, or else the body that the joint is on.
  int find_leader(const SceneBody& follower, const Reference& reference) const {
    for (int index = 0; index < std::ssize(scene_->bodies); ++index) {
      const SceneBody& other = at(scene_->bodies, index);
      if (!other.joint || other.joint->own_name.empty()) continue;
      const bool is_same_copy =
          other.joint->own_name == reference.name && other.copy == follower.copy;
      if (is_same_copy || joint_name(other) == reference.name) return index;
    }
    return find_coupled(reference, fmt::format("what the joint `{}` mimics", joint_name(follower)),
                        &follower);
  }

  void add_joint(int index, const SceneJoint& joint) {
    const SceneBody& body = at(scene_->bodies, index);
    const std::string name = joint_name(body);
    const int parent =
        joint.chain && body.copy % body.run_length != 0
            ? index - 1
            : find(joint.parent, fmt::format("the parent of the joint `{}`", name), &body);
    JointSpec spec = {joint, joint, name, parent, {}, joint.parent.place};
    for (const SceneAxis& axis : joint.axes)
      spec.dofs.push_back({axis, axis.own_name.empty() ? "" : name_on(body, axis.own_name)});
    builder_.add_joint(index, std::move(spec));
    if (joint.ball_angle != TendonParameters()) {
      ModelElement angle;
      angle.kind = ElementKind::kBallAngle;
      angle.body = index;
      builder_.add_transmission(
          {joint.ball_angle, name, ModelTransmission::Use::kBallJoint, {angle}});
    }
    if (const std::optional<SceneMimic>& mimic = joint.mimic)
      builder_.add_mimic({index, find_leader(body, mimic->leader), mimic->ratio, mimic->offset,
                          mimic->leader.place, mimic->softness});
  }

  void exclude(int index, const Reference& pattern) {
    for (const std::size_t other : select_bodies(*scene_, pattern.name, pattern.place)) {
      if (scene_->bodies[other].is_static) {
        throw InputError(pattern.place, fmt::format("`{}` is static", scene_->bodies[other].name),
                         "keep a body off a static one under `pairs`, with `collide: false`");
      }
      builder_.exclude(static_cast<int>(other), index);
    }
  }

  static void expect_pair_end(const Reference& end,
                              const std::map<std::string, std::vector<int>>& shapes, bool is_body) {
    if (shapes.contains(end.name)) return;
    Names known;
    for (const auto& entry : shapes) known.push_back(entry.first);
    throw InputError(
        end.place,
        fmt::format("a pair names `{}`, and no {} has that name", end.name,
                    is_body ? "body with shapes" : "shape"),
        end.name == "ground" ? "add `ground: true` to the scene" : suggest(end.name, known));
  }

  void add_pairs() {
    if (scene_->pairs.empty()) return;
    // The shapes that go by each name: their own, or their body's.
    std::array<std::map<std::string, std::vector<int>>, 2> named;
    for (int index = 0; index < std::ssize(builder_.shapes()); ++index) {
      const ModelShape& shape = at(builder_.shapes(), index);
      const bool is_ground = shape.owner == kNoBody;
      if (is_ground || !shape.name.empty())
        named[0][is_ground ? "ground" : shape.name].push_back(index);
      named[1][is_ground ? "ground" : at(scene_->bodies, shape.owner).name].push_back(index);
    }
    for (const ScenePair& pair : scene_->pairs) {
      const auto& shapes = named[pair.names_bodies ? 1 : 0];
      for (const Reference& end : pair.ends) expect_pair_end(end, shapes, pair.names_bodies);
      for (const int first : shapes.at(pair.ends[0].name)) {
        for (const int second : shapes.at(pair.ends[1].name))
          builder_.add_pair(first, second, pair);
      }
    }
  }

  ModelElement resolved(const SceneElement& source, const std::string& role,
                        const AxisFinder& axes) const {
    ModelElement element = static_cast<const ModelElement&>(source);
    if (element.kind == ElementKind::kJoint) {
      const auto [body, axis] = axes.find(source.target, role);
      element.body = body;
      element.dof = axis;
    } else {
      element.body = find(source.target, "a body of " + role, nullptr);
      if (element.side) element.side_body = find(source.side_target, "a body of " + role, nullptr);
    }
    return element;
  }

  void add_transmissions() {
    const AxisFinder axes(*scene_);
    std::map<std::string, int> tendons;
    for (const SceneTendon& tendon : scene_->tendons) {
      ModelTransmission made = {tendon, tendon.name, ModelTransmission::Use::kTendon, {}};
      for (const SceneElement& element : tendon.elements)
        made.elements.push_back(
            resolved(element, fmt::format("the tendon `{}`", tendon.name), axes));
      for (const SceneActuator& actuator : scene_->actuators) {
        if (!actuator.tendon || actuator.tendon->name != tendon.name) continue;
        made.armature += actuator.gear * actuator.gear * actuator.armature;
        made.damping += actuator.gear * actuator.gear * actuator.damping;
      }
      tendons[tendon.name] = builder_.add_transmission(std::move(made));
    }
    for (const SceneActuator& actuator : scene_->actuators) {
      const std::string role = fmt::format("the actuator `{}`", actuator.name);
      if (actuator.tendon && !tendons.contains(actuator.tendon->name)) {
        Names known;
        for (const auto& entry : tendons) known.push_back(entry.first);
        throw InputError(
            actuator.tendon->place,
            fmt::format("{} names `{}`, and no tendon has that name", role, actuator.tendon->name),
            known.empty() ? "add it under `tendons`" : suggest(actuator.tendon->name, known));
      }
      builder_.add_actuator(
          actuator.name, actuator,
          actuator.tendon ? tendons.at(actuator.tendon->name)
                          : builder_.add_transmission({{},
                                                       actuator.name,
                                                       ModelTransmission::Use::kActuator,
                                                       {resolved(actuator.element, role, axes)}}));
    }
  }

  const Scene* scene_;
  ModelBuilder builder_;
  std::map<std::string, std::vector<std::size_t>> named_;  // The bodies of each name or group.
};

}  // namespace

const SceneJoint& SceneModel::joint_of(std::size_t body) const {
  const std::optional<SceneJoint>& joint = source_of(body).joint;
  if (!joint) throw std::out_of_range("no joint on " + source_of(body).name);
  return *joint;
}

const SceneAxis& SceneModel::axis_of(std::size_t dof) const {
  static const SceneAxis idle;
  const std::size_t body = dofs[dof].body;
  const std::optional<SceneJoint>& joint = source_of(body).joint;
  return joint ? at(joint->axes, static_cast<int>(dof) - bodies[body].info.first_dof) : idle;
}

SceneModel compile_scene(Scene scene, const std::function<void(Scene&)>& adjust) {
  fold_actuators_into_drives(scene);
  if (adjust) adjust(scene);
  hold_actuators_to_effort_limits(scene);
  Model model = SceneCompiler(scene).compile();
  model.takes_wrenches =
      scene.controller || std::ranges::any_of(scene.bodies, &SceneBody::is_pushed);
  for (std::size_t body = 0; body < model.bodies.size(); ++body)
    model.starts[body] =
        at(scene.bodies, model.bodies[body].owner).moved_start.value_or(model.starts[body]);
  return {std::move(model), std::move(scene)};
}

}  // namespace steel_sweep
