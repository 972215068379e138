#include "lib/model/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>

#include "lib/model/disjoint_sets.h"
#include "lib/model/solids.h"
#include "lib/model/state.h"

namespace steel_sweep {
namespace {

using kernels::kNoArticulation;
using kernels::kNoDof;

constexpr std::size_t kMaxArticulationDofs = 1024;  // Matrix and rows grow as dofs².

ModelShape measured(const ShapeSpec& shape, int body, int owner) {
  const double thickness = shape.kind == ShapeKind::kMesh
                               ? shape.mesh->thickness
                               : std::max(depth_in(solid_of(shape), {}), 0.0);
  return {shape, body, owner, bounding_radius(shape), thickness};
}

}  // namespace

ModelBuilder::ModelBuilder(const std::optional<Material>& ground) {
  if (ground)
    model_.shapes.push_back(measured({ShapeKind::kPlane, {}, {}, *ground}, kNoBody, kNoBody));
}

int ModelBuilder::add_body(const BodySpec& body) {
  const auto owner = static_cast<int>(added_.size());
  const int index = body.is_static ? kNoBody : static_cast<int>(model_.bodies.size());
  added_.push_back({index, body.pose, body.frame, body.has_position, body.has_rotation,
                    body.shapes.empty() && body.mass == 0, body.place});
  model_.labels.owners.push_back(body.name);
  if (!body.is_static) {
    const kernels::BodyInfo info = {body.is_kinematic ? Role::kKinematic : Role::kFree,
                                    kNoArticulation,
                                    kNoBody,
                                    0,
                                    0,
                                    kNoDof,
                                    body.is_kinematic ? index : kNoBody};
    model_.bodies.push_back(
        {mass_properties(body), body, owner, 0, info, body.is_kinematic ? kNoBody : index});
    model_.starts.push_back({body.pose, body.velocity, body.angular_velocity});
    model_.joints.emplace_back();
  }
  for (ShapeSpec shape : body.shapes) {
    if (body.is_static) shape.pose = body.pose * shape.pose;
    const ModelShape& added_shape = model_.shapes.emplace_back(measured(shape, index, owner));
    if (body.is_static) continue;
    ModelBody& carrier = model_.bodies.back();
    carrier.radius = std::max(
        carrier.radius, length(added_shape.pose.position - carrier.centre) + added_shape.radius);
  }
  if (std::ssize(model_.shapes) > kernels::kMaxShapes) {
    throw InputError(body.place, fmt::format("the scene has over {} shapes", kernels::kMaxShapes),
                     "lower the counts under `repeat`");
  }
  return owner;
}

void ModelBuilder::add_joint(int child, JointSpec joint) {
  const int index = moving(child);
  const int parent = moving(joint.parent);
  kernels::BodyInfo& info = at(model_.bodies, index).info;
  assert(info.role == Role::kFree);
  info.role = joint.type == JointType::kBall ? Role::kBall : Role::kJointed;
  info.parent = parent;
  if (!joint.collide_parent) exclude_moving(parent, index);
  at(model_.joints, index) = static_cast<const ModelJoint&>(joint);
  at(added_, child).joint = std::move(joint);
}

void ModelBuilder::add_pair(int first, int second, PairRules rules) {
  const ModelShape& a = at(model_.shapes, first);
  const ModelShape& b = at(model_.shapes, second);
  rules.collide = rules.collide && group_of(a) != 0 && group_of(b) != 0;
  model_.pairs[std::minmax(first, second)] = rules;
}

void ModelBuilder::exclude_moving(int first, int second) {
  if (first != kNoBody && second != kNoBody && first != second)
    model_.exclusions.emplace_back(std::minmax(first, second));
}

Model ModelBuilder::finalize() {
  const std::vector<std::size_t> order = parents_first();
  std::vector<Transform> zero_poses(model_.bodies.size());
  for (const std::size_t body : order) place_anchors(body, zero_poses);
  make_articulations(order);
  compile_mimics();
  compile_loops();
  compile_transmissions();
  std::vector<std::pair<int, int>>& exclusions = model_.exclusions;
  std::ranges::sort(exclusions);
  exclusions.erase(std::unique(exclusions.begin(), exclusions.end()), exclusions.end());
  std::erase_if(model_.pairs, [&](const auto& pair) {
    return part_of(model_, at(model_.shapes, pair.first.first)) ==
           part_of(model_, at(model_.shapes, pair.first.second));
  });
  check_masses();
  return std::move(model_);
}

std::vector<std::size_t> ModelBuilder::parents_first() const {
  enum class Mark { kNew, kOpen, kDone };
  std::vector<Mark> marks(model_.bodies.size(), Mark::kNew);
  std::vector<std::size_t> order;
  for (int first = 0; first < std::ssize(marks); ++first) {
    std::vector<std::size_t> path;
    int body = first;
    for (; body != kNoBody && at(marks, body) == Mark::kNew;
         body = at(model_.bodies, body).info.parent) {
      at(marks, body) = Mark::kOpen;
      path.push_back(static_cast<std::size_t>(body));
    }
    if (body != kNoBody && at(marks, body) == Mark::kOpen) {
      const auto start = std::ranges::find(path, static_cast<std::size_t>(body));
      Names cycle;
      for (auto link = start; link != path.end(); ++link) cycle.push_back(model_.body_name(*link));
      throw InputError(added(*start).joint.value_or(JointSpec()).place,
                       fmt::format("the joint `{0}` is its own ancestor: {1} → {0}", cycle[0],
                                   join(cycle, " → ")),
                       "hang one of them from the world, and close the loop under `loops`");
    }
    for (const std::size_t link : path) marks[link] = Mark::kDone;
    order.insert(order.end(), path.rbegin(), path.rend());
  }
  return order;
}

// Where a joint gives no parent anchor, the body's own pose holds with every joint at zero.
// `zero_poses` has those poses, for the bodies that have been placed.
void ModelBuilder::place_anchors(std::size_t index, std::vector<Transform>& zero_poses) {
  ModelBody& body = model_.bodies[index];
  const AddedBody& source = added(index);
  zero_poses[index] = source.pose;
  if (!source.joint) return;

  const JointSpec& joint = *source.joint;
  Transform base = source.frame;
  if (joint.parent != kNoBody)
    base = body.info.parent == kNoBody ? at(added_, joint.parent).pose
                                       : at(zero_poses, body.info.parent);

  body.child_anchor = joint.child_anchor;
  Transform& anchor = body.parent_anchor;
  if (source.has_rotation)
    anchor.rotation = inverse(base.rotation) * source.pose.rotation * joint.child_anchor.rotation;
  anchor.rotation = joint.parent_frame.value_or(anchor.rotation);
  const Rotation rotation = base.rotation * anchor.rotation * inverse(joint.child_anchor.rotation);
  if (source.has_position)
    anchor.position = to_local(base, source.pose.position + rotation * joint.child_anchor.position);
  anchor.position = joint.parent_anchor.value_or(anchor.position);

  zero_poses[index] = base * anchor * inverse(joint.child_anchor);
  if (body.info.parent == kNoBody) {
    anchor = base * anchor;
  } else {
    body.info.base = at(model_.bodies, body.info.parent).info.base;
  }
  if (joint.type == JointType::kFixed)
    body.part = body.info.parent == kNoBody ? kNoBody : at(model_.bodies, body.info.parent).part;
}

// Bodies that a joint, a mimic, a loop or a transmission connects share a mass matrix.
// Returns a number for each body, which is the same for those that are connected.
std::vector<int> ModelBuilder::connect_links() {
  DisjointSets sets(model_.bodies.size());
  const auto connect = [&](int first, int second) {
    for (const int body : {first, second}) {
      if (body == kNoBody) continue;
      Role& role = at(model_.bodies, body).info.role;
      assert(role != Role::kKinematic);
      if (role == Role::kFree) role = Role::kFloatingRoot;
    }
    if (first != kNoBody && second != kNoBody) sets.unite(first, second);
  };
  for (const AddedBody& body : added_) {
    if (body.joint) connect(body.moving, dynamic(body.joint->parent));
  }
  for (const MimicSpec& mimic : mimics_) connect(moving(mimic.follower), moving(mimic.leader));
  for (const LoopSpec& loop : loops_) connect(dynamic(loop.child), dynamic(loop.parent));
  for (const ModelTransmission& transmission : model_.transmissions) {
    int last = kNoBody;
    for (const ModelElement& element : transmission.elements) {
      if (dynamic(element.body) != kNoBody)
        connect(std::exchange(last, dynamic(element.body)), dynamic(element.body));
    }
  }
  std::vector<int> groups(model_.bodies.size());
  for (int body = 0; body < std::ssize(groups); ++body) at(groups, body) = sets.find(body);
  return groups;
}

void ModelBuilder::make_articulations(const std::vector<std::size_t>& order) {
  const std::vector<int> groups = connect_links();
  std::map<int, std::size_t> indices;  // From group to articulation index.
  for (const std::size_t body : order) {
    if (model_.bodies[body].info.role < Role::kFloatingRoot) continue;
    const auto [entry, is_new] = indices.emplace(groups[body], model_.articulations.size());
    if (is_new) model_.articulations.emplace_back();
    model_.articulations[entry->second].links.push_back(body);
    model_.bodies[body].info.articulation = static_cast<int>(entry->second);
  }
  for (Articulation& articulation : model_.articulations) {
    articulation.first_dof = model_.dofs.size();
    for (const std::size_t body : articulation.links) number_dofs(body);
    articulation.dof_count = model_.dofs.size() - articulation.first_dof;
    if (articulation.dof_count <= kMaxArticulationDofs) continue;
    const std::size_t root = articulation.links[0];
    throw InputError(added(root).place,
                     fmt::format("`{}` and its links have over {} axes", model_.body_name(root),
                                 kMaxArticulationDofs),
                     "use fewer links");
  }
}

void ModelBuilder::number_dofs(std::size_t index) {
  kernels::BodyInfo& info = model_.bodies[index].info;
  const std::optional<JointSpec>& joint = added(index).joint;
  std::vector<DofSpec> dofs = joint ? joint->dofs : std::vector<DofSpec>(6);
  if (!joint) dofs[0].is_angular = dofs[1].is_angular = dofs[2].is_angular = false;
  const std::string& joint_name = joint ? joint->name : model_.body_name(index);

  info.first_dof = static_cast<int>(model_.dofs.size());
  info.dof_count = static_cast<int>(dofs.size());
  if (info.parent != kNoBody) info.last_dof = at(model_.bodies, info.parent).info.last_dof;
  for (int i = 0; i < info.dof_count; ++i) {
    const DofSpec& dof = at(dofs, i);
    const std::string numbered =
        dofs.size() == 1 ? joint_name : fmt::format("{}[{}]", joint_name, i);
    model_.labels.dofs.push_back(dof.name.empty() ? numbered : dof.name);
    model_.dofs.push_back({dof, index, info.last_dof, info.role == Role::kJointed});
    info.last_dof = info.first_dof + i;
  }
}

void ModelBuilder::compile_mimics() {
  const auto info_of = [&](int body) { return at(model_.bodies, moving(body)).info; };
  for (const MimicSpec& mimic : mimics_) {
    if (moving(mimic.leader) != kNoBody && mimic.leader != mimic.follower &&
        info_of(mimic.leader).dof_count == 1)
      continue;
    const auto joint_name = [&](int body) {
      const std::optional<JointSpec> joint =
          body == kNoBody ? std::nullopt : at(added_, body).joint;
      return joint ? joint->name : name_of(body);
    };
    throw InputError(mimic.place,
                     fmt::format("the joint `{}` cannot mimic `{}`", joint_name(mimic.follower),
                                 joint_name(mimic.leader)),
                     "name another revolute or prismatic joint");
  }
  std::ranges::stable_sort(
      mimics_, {}, [&](const MimicSpec& mimic) { return info_of(mimic.follower).articulation; });
  for (const MimicSpec& mimic : mimics_) {
    ++at(model_.articulations, info_of(mimic.follower).articulation).mimic_count;
    model_.mimics.push_back({info_of(mimic.follower).first_dof, info_of(mimic.leader).first_dof,
                             mimic.ratio, mimic.offset, mimic.softness});
  }
  std::size_t next = 0;
  for (Articulation& articulation : model_.articulations)
    articulation.first_mimic = std::exchange(next, next + articulation.mimic_count);
}

void ModelBuilder::compile_loops() {
  if (loops_.empty()) return;
  for (const LoopSpec& loop : loops_) {
    if (dynamic(loop.child) != kNoBody && loop.child != loop.parent) continue;
    throw InputError(loop.place,
                     fmt::format("the loop `{}` cannot hold `{}`", loop.name, name_of(loop.child)),
                     "its `body` must be dynamic, and differ from its `parent`");
  }
  const auto articulation_of = [&](const LoopSpec& loop) {
    return at(model_.bodies, moving(loop.child)).info.articulation;
  };
  std::ranges::stable_sort(loops_, {}, articulation_of);

  const States start = start_states(model_, {}, 0);
  for (const LoopSpec& spec : loops_) {
    ModelLoop loop = {spec.type,
                      articulation_of(spec),
                      moving(spec.parent),
                      moving(spec.child),
                      {},
                      {spec.child_anchor, {}},
                      spec.axis,
                      spec.softness,
                      spec.collide_parent};
    loop.parent_anchor = inverse(pose_in(model_, start, loop.parent)) *
                         pose_in(model_, start, loop.child) * loop.child_anchor;
    if (spec.parent_anchor) {
      const bool is_on_static_body = loop.parent == kNoBody && spec.parent != kNoBody;
      loop.parent_anchor.position = is_on_static_body
                                        ? at(added_, spec.parent).pose * *spec.parent_anchor
                                        : *spec.parent_anchor;
    }
    if (!loop.collide_parent) exclude_moving(loop.parent, loop.child);
    ++at(model_.articulations, loop.articulation).loop_count;
    model_.loops.push_back(loop);
    model_.labels.loops.push_back(spec.name);
  }
  std::size_t next = 0;
  for (Articulation& articulation : model_.articulations)
    articulation.first_loop = std::exchange(next, next + articulation.loop_count);
}

// A body may be massless only if others that are fixed to it are not, or if it is fixed to the
// world. A bare frame may also stand between two joints, if there is mass beyond it.
void ModelBuilder::check_masses() const {
  std::vector<double> masses(model_.bodies.size());  // The mass of each rigid part.
  for (const ModelBody& body : model_.bodies) {
    if (body.part != kNoBody) at(masses, body.part) += body.mass;
  }
  for (const Articulation& articulation : model_.articulations) {
    for (std::size_t link = articulation.links.size(); link-- > 0;) {
      const ModelBody& body = model_.bodies[articulation.links[link]];
      if (body.info.parent == kNoBody || body.part == kNoBody) continue;
      const int above = at(model_.bodies, body.info.parent).part;
      if (above == kNoBody || at(masses, above) > 0) continue;
      const AddedBody& frame = added(static_cast<std::size_t>(above));
      if (frame.joint && frame.is_bare_frame) at(masses, above) = at(masses, body.part);
    }
  }
  for (std::size_t body = 0; body < masses.size(); ++body) {
    if (model_.bodies[body].part != static_cast<int>(body) || masses[body] > 0) continue;
    const AddedBody& source = added(body);
    if (source.joint) {
      throw InputError(
          source.place,
          fmt::format("the joint `{}` moves a link with a mass of 0 kg", source.joint->name),
          "give the link a shape with a `density` or `mass`, or make the joint `fixed`");
    }
    throw InputError(
        source.place, fmt::format("`{}` has a mass of 0 kg", model_.body_name(body)),
        "give it a `density` or `mass` that makes 1e-12 to 1e12 kg, or `type: static`");
  }
}

}  // namespace steel_sweep
