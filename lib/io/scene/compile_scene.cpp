#include "lib/io/scene/compile_scene.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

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
      builder_.add_loop({loop, find_coupled(loop.parent, role, nullptr), child, loop.child.place});
    }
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
    if (const std::optional<SceneMimic>& mimic = joint.mimic)
      builder_.add_mimic({index, find_leader(body, mimic->leader), mimic->ratio, mimic->offset,
                          mimic->leader.place});
  }

  void exclude(int index, const Reference& pattern) {
    for (const std::size_t other : select_bodies(*scene_, pattern.name, pattern.place)) {
      if (scene_->bodies[other].is_static) {
        throw InputError(pattern.place, fmt::format("`{}` is static", scene_->bodies[other].name),
                         "keep a body off a static one with `collision_group`");
      }
      builder_.exclude(static_cast<int>(other), index);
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

SceneModel compile_scene(Scene scene) {
  Model model = SceneCompiler(scene).compile();
  return {std::move(model), std::move(scene)};
}

}  // namespace steel_sweep
