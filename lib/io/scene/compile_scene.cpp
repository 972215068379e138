#include "lib/io/scene/compile_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

using kernels::kNoArticulation;
using kernels::kNoDof;

constexpr std::size_t kMaxArticulationDofs = 1024;  // A tree's matrix and rows grow as its square.

class Joiner {
 public:
  explicit Joiner(Model& model)
      : model_(&model),
        scene_(&model.scene),
        moving_(scene_->bodies.size(), kNoBody),
        sets_(model.bodies.size()) {
    for (std::size_t body = 0; body < model.bodies.size(); ++body)
      moving_[model.bodies[body].scene_index] = static_cast<int>(body);
    for (std::size_t index = 0; index < scene_->bodies.size(); ++index) {
      const SceneBody& body = scene_->bodies[index];
      named_[body.name] = {index};
      if (body.group != body.name) named_[body.group].push_back(index);
    }
    std::iota(sets_.begin(), sets_.end(), 0);
  }

  void join() {
    for (std::size_t body = 0; body < model_->bodies.size(); ++body) find_parent(body);
    for (const std::size_t body : parents_first()) place_anchors(body);
    tie_articulations();
    number_articulations();
    add_mimics();
    add_loops();
    add_exclusions();
  }

 private:
  // A group of as many copies as the asker's pairs off with it. Empty for the world.
  std::optional<std::size_t> find(const Reference& reference, const std::string& role,
                                  const SceneBody* asker) const {
    if (reference.name == "world") return std::nullopt;
    std::vector<std::size_t> found;
    if (const auto known = named_.find(reference.name); known != named_.end())
      found = known->second;
    for (std::size_t index = 0; found.empty() && index < scene_->bodies.size(); ++index) {
      if (scene_->bodies[index].last_of_group &&
          scene_->bodies[index].group + ".last" == reference.name)
        found = {index};
    }
    if (found.size() == 1) return found[0];
    const long long count = std::ssize(found);
    if (asker != nullptr && count > 0 &&
        (count == asker->copies || count * asker->run_length == asker->copies))
      return found[static_cast<std::size_t>(asker->copy * count / asker->copies)];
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

  void find_parent(std::size_t index) {
    ModelBody& body = model_->bodies[index];
    const SceneBody& source = model_->source_of(index);
    body.info = {
        source.path ? Role::kKinematic : Role::kFree, kNoArticulation, kNoBody, 0, 0, kNoDof};
    body.part = source.path ? kNoBody : static_cast<int>(index);
    parents_.emplace_back();
    if (!source.joint) return;
    const SceneJoint& joint = *source.joint;
    body.info.role = joint.type == JointType::kBall ? Role::kBall : Role::kJointed;
    const std::string role = fmt::format("the parent of the joint `{}`", joint_name(source));
    const bool follows = joint.chain && source.copy % source.run_length != 0;
    const std::optional<std::size_t> parent = parents_.back() =
        follows ? body.scene_index - 1 : find(joint.parent, role, &source);
    if (!parent) return;
    body.info.parent = moving_[*parent];
    if (!scene_->bodies[*parent].path) return;
    throw InputError(joint.parent.place, role + " is kinematic",
                     "hang it from a link with a stiff drive, which can feel the load");
  }

  std::vector<std::size_t> parents_first() {
    enum class Mark { kNew, kOpen, kDone };
    std::vector<Mark> marks(model_->bodies.size(), Mark::kNew);
    for (std::size_t first = 0; first < marks.size(); ++first) {
      std::vector<std::size_t> line;
      for (int body = static_cast<int>(first); body != kNoBody && at(marks, body) != Mark::kDone;
           body = at(model_->bodies, body).info.parent) {
        if (at(marks, body) == Mark::kOpen) refuse_cycle(line, static_cast<std::size_t>(body));
        at(marks, body) = Mark::kOpen;
        line.push_back(static_cast<std::size_t>(body));
      }
      for (const std::size_t body : line) marks[body] = Mark::kDone;
      order_.insert(order_.end(), line.rbegin(), line.rend());
    }
    return order_;
  }

  [[noreturn]] void refuse_cycle(const std::vector<std::size_t>& line, std::size_t start) const {
    Names names;
    for (auto body = std::ranges::find(line, start); body != line.end(); ++body)
      names.push_back(model_->source_of(*body).name);
    const SceneBody& source = model_->source_of(start);
    throw InputError(model_->joint_of(start).parent.place,
                     fmt::format("the joint `{0}` is its own ancestor: {1} → {0}", source.name,
                                 steel_sweep::join(names, " → ")),
                     "hang one of them from the world, and close the loop under `loops`");
  }

  // Where the joint does not say, the body's own `position` and `rpy` hold with every joint at
  // zero.
  void place_anchors(std::size_t index) {
    ModelBody& body = model_->bodies[index];
    const SceneBody& source = model_->source_of(index);
    zero_poses_[index] = source.pose;
    if (!source.joint) return;
    const SceneJoint& joint = *source.joint;
    const std::optional<std::size_t>& parent = parents_[index];
    Transform base = parent ? Transform{} : source.frame;
    if (parent)
      base = body.info.parent == kNoBody ? scene_->bodies[*parent].pose
                                         : zero_poses_[static_cast<std::size_t>(body.info.parent)];
    body.child_anchor = joint.child_anchor;
    Transform& anchor = body.parent_anchor;
    if (source.has_rotation)
      anchor.rotation = inverse(base.rotation) * source.pose.rotation * joint.child_anchor.rotation;
    anchor.rotation = joint.parent_frame.value_or(anchor.rotation);
    const Rotation turned = base.rotation * anchor.rotation * inverse(joint.child_anchor.rotation);
    if (source.has_position)
      anchor.position = to_local(base, source.pose.position + turned * joint.child_anchor.position);
    anchor.position = joint.parent_anchor.value_or(anchor.position);
    zero_poses_[index] = base * anchor * inverse(joint.child_anchor);
    if (body.info.parent == kNoBody) anchor = base * anchor;
    if (joint.type == JointType::kFixed)
      body.part = body.info.parent == kNoBody ? kNoBody : at(model_->bodies, body.info.parent).part;
  }

  std::size_t set_of(std::size_t body) {
    while (sets_[body] != body) body = sets_[body] = sets_[sets_[body]];
    return body;
  }

  // The moving body that a loop's or a mimic's reference names.
  int tied_body(const Reference& reference, const std::string& role, const SceneBody* asker) const {
    const std::optional<std::size_t> found = find(reference, role, asker);
    if (found && scene_->bodies[*found].path)
      throw InputError(reference.place, role + " is kinematic",
                       "name a link, a static body or the world");
    return found ? moving_[*found] : kNoBody;
  }

  int leader_of(std::size_t follower) const {
    const SceneBody& source = model_->source_of(follower);
    const Reference reference = model_->joint_of(follower).mimic.value_or(SceneMimic()).leader;
    for (std::size_t body = 0; body < model_->bodies.size(); ++body) {
      const SceneBody& other = model_->source_of(body);
      if (!other.joint || other.joint->own_name.empty()) continue;
      const bool is_equivalent =
          other.joint->own_name == reference.name && other.copy == source.copy;
      if (is_equivalent || joint_name(other) == reference.name) return static_cast<int>(body);
    }
    return tied_body(reference, fmt::format("what the joint `{}` mimics", joint_name(source)),
                     &source);
  }

  // Whatever a joint, a mimic or a loop ties together shares a mass matrix.
  void tie_articulations() {
    const auto tie = [&](int first, int second) {
      for (const int body : {first, second}) {
        if (body != kNoBody && at(model_->bodies, body).info.role == Role::kFree)
          at(model_->bodies, body).info.role = Role::kFloatingRoot;
      }
      if (first != kNoBody && second != kNoBody)
        sets_[set_of(static_cast<std::size_t>(first))] = set_of(static_cast<std::size_t>(second));
    };
    for (std::size_t body = 0; body < model_->bodies.size(); ++body) {
      if (!model_->source_of(body).joint) continue;
      tie(static_cast<int>(body), model_->bodies[body].info.parent);
      if (model_->joint_of(body).mimic) tie(static_cast<int>(body), leader_of(body));
    }
    for (const SceneLoop& loop : scene_->loops)
      tie(end_of(loop, loop.child), end_of(loop, loop.parent));
  }

  int end_of(const SceneLoop& loop, const Reference& end) const {
    return tied_body(end, fmt::format("an end of the loop `{}`", loop.name), nullptr);
  }

  void number_articulations() {
    std::map<std::size_t, std::size_t> numbers;
    std::vector<std::vector<std::size_t>> members;
    for (const std::size_t body : order_) {
      if (model_->bodies[body].info.role < Role::kFloatingRoot) continue;
      const auto [entry, is_new] = numbers.emplace(set_of(body), members.size());
      (is_new ? members.emplace_back() : members[entry->second]).push_back(body);
    }
    for (const std::vector<std::size_t>& links : members) {
      Articulation& articulation =
          model_->articulations.emplace_back(Articulation{links, model_->dofs.size()});
      for (const std::size_t body : links) add_axes(body);
      articulation.dof_count = model_->dofs.size() - articulation.first_dof;
      if (articulation.dof_count <= kMaxArticulationDofs) continue;
      const SceneBody& root = model_->source_of(links[0]);
      throw InputError(
          root.place,
          fmt::format("`{}` and its links have over {} axes", root.name, kMaxArticulationDofs),
          "use fewer links");
    }
  }

  void add_axes(std::size_t index) {
    kernels::BodyInfo& link = model_->bodies[index].info;
    std::vector<SceneAxis> dofs(6);
    for (std::size_t i = 0; i < 6; ++i) dofs[i].is_angular = i >= 3;
    if (link.role != Role::kFloatingRoot) dofs = model_->joint_of(index).axes;
    link.articulation = static_cast<int>(model_->articulations.size()) - 1;
    link.first_dof = static_cast<int>(model_->dofs.size());
    link.dof_count = static_cast<int>(dofs.size());
    if (link.parent != kNoBody) link.last_dof = at(model_->bodies, link.parent).info.last_dof;
    for (const SceneAxis& dof : dofs) {
      const SceneBody& source = model_->source_of(index);
      const std::string name =
          dof.own_name.empty() ? joint_name(source) : name_on(source, dof.own_name);
      const int number = static_cast<int>(model_->dofs.size());
      model_->dofs.push_back({dof,
                              dofs.size() == 1 || !dof.own_name.empty()
                                  ? name
                                  : fmt::format("{}[{}]", name, number - link.first_dof),
                              index, link.last_dof, link.role == Role::kJointed});
      link.last_dof = number;
    }
  }

  void add_mimics() {
    for (std::size_t body = 0; body < model_->bodies.size(); ++body) {
      if (!model_->source_of(body).joint) continue;
      const std::optional<SceneMimic>& mimic = model_->joint_of(body).mimic;
      if (!mimic) continue;
      const int leader = leader_of(body);
      if (leader == kNoBody || leader == static_cast<int>(body) ||
          at(model_->bodies, leader).info.dof_count != 1) {
        throw InputError(mimic->leader.place,
                         fmt::format("the joint `{}` cannot mimic `{}`",
                                     joint_name(model_->source_of(body)), mimic->leader.name),
                         "name another revolute or prismatic joint");
      }
      const kernels::BodyInfo& link = model_->bodies[body].info;
      at(model_->articulations, link.articulation)
          .mimics.push_back({link.first_dof, at(model_->bodies, leader).info.first_dof,
                             mimic->ratio, mimic->offset});
    }
  }

  void add_loops() {
    if (scene_->loops.empty()) return;
    const States start = start_states(*model_, {}, 0);
    for (const SceneLoop& source : scene_->loops) {
      ModelLoop loop = {source.name,
                        source.type,
                        end_of(source, source.parent),
                        end_of(source, source.child),
                        {},
                        {source.child_anchor, {}},
                        source.axis};
      if (loop.child == kNoBody || loop.child == loop.parent) {
        throw InputError(
            source.child.place,
            fmt::format("the loop `{}` cannot hold `{}`", loop.name, source.child.name),
            "its `body` must move, and differ from its `parent`");
      }
      const Transform base = pose_in(*model_, start, loop.parent);
      loop.parent_anchor = inverse(base) * pose_in(*model_, start, loop.child) * loop.child_anchor;
      if (source.parent_anchor) {
        const std::optional<std::size_t> parent = find(source.parent, "", nullptr);
        loop.parent_anchor.position = loop.parent == kNoBody && parent
                                          ? scene_->bodies[*parent].pose * *source.parent_anchor
                                          : *source.parent_anchor;
      }
      exclude(loop.parent, loop.child);
      at(model_->articulations, at(model_->bodies, loop.child).info.articulation)
          .loops.push_back(loop);
    }
  }

  void exclude(int first, int second) {
    if (first != kNoBody && second != kNoBody && first != second)
      model_->exclusions.emplace_back(std::minmax(first, second));
  }

  void add_exclusions() {
    for (std::size_t body = 0; body < model_->bodies.size(); ++body) {
      const SceneBody& source = model_->source_of(body);
      if (source.joint && !source.joint->collide_parent)
        exclude(model_->bodies[body].info.parent, static_cast<int>(body));
      for (const Reference& pattern : source.no_collide) {
        for (const std::size_t other : select_bodies(*scene_, pattern.name, pattern.place)) {
          if (moving_[other] == kNoBody) {
            throw InputError(pattern.place,
                             fmt::format("`{}` is static", scene_->bodies[other].name),
                             "keep a body off a static one with `collision_group`");
          }
          exclude(moving_[other], static_cast<int>(body));
        }
      }
    }
    std::ranges::sort(model_->exclusions);
    model_->exclusions.erase(std::unique(model_->exclusions.begin(), model_->exclusions.end()),
                             model_->exclusions.end());
  }

  Model* model_;
  const Scene* scene_;
  std::vector<int> moving_;  // Each scene body's place in Model::bodies.
  std::map<std::string, std::vector<std::size_t>> named_;
  std::vector<std::optional<std::size_t>> parents_;  // In Scene::bodies.
  std::vector<std::size_t> order_, sets_;
  std::map<std::size_t, Transform> zero_poses_;
};

}  // namespace

void join_bodies(Model& model) { Joiner(model).join(); }

}  // namespace steel_sweep
