#include "lib/model/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "lib/io/scene/compile_scene.h"
#include "lib/model/kinematics.h"
#include "lib/model/solids.h"

namespace steel_sweep {
namespace {

ModelShape measured(const SceneShape& shape, int body, int owner) {
  return {shape, body, owner, bounding_radius(shape), std::max(depth_in(solid_of(shape), {}), 0.0)};
}

void add_body(Model& model, std::size_t index) {
  const SceneBody& source = model.scene.bodies[index];
  const auto owner = static_cast<int>(index);
  if (source.is_static) {
    for (SceneShape shape : source.shapes) {
      shape.pose = source.pose * shape.pose;
      model.shapes.push_back(measured(shape, kNoBody, owner));
    }
    return;
  }
  ModelBody body = {mass_properties(source), index, 0};
  for (const SceneShape& shape : source.shapes) {
    const ModelShape& added =
        model.shapes.emplace_back(measured(shape, static_cast<int>(model.bodies.size()), owner));
    body.radius = std::max(body.radius, length(added.pose.position - body.centre) + added.radius);
  }
  model.bodies.push_back(body);
}

// A body may be massless only if others that are fixed to it are not, or if it is fixed to the
// world. A bare frame may also stand between two joints, if there is mass beyond it.
void check_parts(const Model& model) {
  std::vector<double> masses(model.bodies.size());
  for (const ModelBody& body : model.bodies) {
    if (body.part != kNoBody) at(masses, body.part) += body.mass;
  }
  for (const Articulation& articulation : model.articulations) {
    for (std::size_t link = articulation.links.size(); link-- > 0;) {
      const ModelBody& body = model.bodies[articulation.links[link]];
      if (body.info.parent == kNoBody || body.part == kNoBody) continue;
      const int above = at(model.bodies, body.info.parent).part;
      if (above == kNoBody || at(masses, above) > 0) continue;
      const SceneBody& frame = model.source_of(static_cast<std::size_t>(above));
      if (frame.joint && frame.shapes.empty() && frame.mass == 0)
        at(masses, above) = at(masses, body.part);
    }
  }
  for (std::size_t body = 0; body < masses.size(); ++body) {
    if (model.bodies[body].part != static_cast<int>(body) || masses[body] > 0) continue;
    const SceneBody& source = model.source_of(body);
    throw InputError(
        source.place,
        source.joint
            ? fmt::format("the joint `{}` moves a link with a mass of 0 kg", joint_name(source))
            : fmt::format("`{}` has a mass of 0 kg", source.name),
        source.joint
            ? "give the link a shape with a `density` or `mass`, or make the joint `fixed`"
            : "give it a `density` or `mass` that makes 1e-12 to 1e12 kg, or `type: static`");
  }
}

// Puts each link where its joint has it, moving as its axes do.
void place_links(const Model& model, States& states) {
  const DofStates dofs = start_dofs(model);
  std::vector<DofLine> lines(dofs.size());
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t index : articulation.links) {
      const ModelBody& body = model.bodies[index];
      const bool is_root = body.info.role == Role::kFloatingRoot;
      const Transform pose = pose_by_joint(
          model, states, dofs, index, is_root ? Rotation{} : model.joint_of(index).turn,
          [&](int dof, const DofLine& line) { at(lines, dof) = line; });
      if (is_root) continue;
      BodyState state = body.info.parent == kNoBody ? BodyState{} : at(states, body.info.parent);
      const Vector centre = pose * body.centre;
      state = {centre, pose.rotation,
               state.velocity + cross(state.angular_velocity, centre - state.centre),
               state.angular_velocity};
      for (int dof = body.info.first_dof; dof < body.info.first_dof + body.info.dof_count; ++dof) {
        const ModelDof& numbers = at(model.dofs, dof);
        state.velocity =
            state.velocity + velocity_along(numbers, at(lines, dof), centre) * numbers.qd;
        if (numbers.is_angular)
          state.angular_velocity = state.angular_velocity + at(lines, dof).direction * numbers.qd;
      }
      states[index] = state;
    }
  }
}

}  // namespace

Model compile_model(Scene scene) {
  Model model = {std::move(scene), {}, {}};
  if (model.scene.ground) {
    model.shapes.push_back(
        measured({ShapeKind::kPlane, {}, {}, *model.scene.ground}, kNoBody, kNoBody));
  }
  for (std::size_t index = 0; index < model.scene.bodies.size(); ++index) {
    add_body(model, index);
    if (std::ssize(model.shapes) > kernels::kMaxShapes) {
      throw InputError(model.scene.bodies[index].place,
                       fmt::format("the scene has over {} shapes", kernels::kMaxShapes),
                       "lower the counts under `repeat`");
    }
  }
  join_bodies(model);
  check_parts(model);
  return model;
}

const SceneJoint& Model::joint_of(std::size_t body) const {
  const std::optional<SceneJoint>& joint = source_of(body).joint;
  if (!joint) throw std::out_of_range("no joint on " + source_of(body).name);
  return *joint;
}

std::vector<const ModelLoop*> all_loops(const Model& model) {
  std::vector<const ModelLoop*> loops;
  for (const Articulation& articulation : model.articulations) {
    for (const ModelLoop& loop : articulation.loops) loops.push_back(&loop);
  }
  return loops;
}

std::string owner_name(const Model& model, std::size_t shape) {
  const int owner = model.shapes[shape].owner;
  return owner == kNoBody ? "ground" : at(model.scene.bodies, owner).name;
}

bool groups_meet(const ModelShape& a, const ModelShape& b) {
  const int first = group_of(a);
  const int second = group_of(b);
  return share_bit(a.material, b.material) && first != 0 && second != 0 &&
         (first > 0 && second > 0) == (first == second);
}

bool may_collide(const Model& model, std::size_t first, std::size_t second) {
  const ModelShape& a = model.shapes[first];
  const ModelShape& b = model.shapes[second];
  return groups_meet(a, b) && part_of(model, a) != part_of(model, b) &&
         !std::ranges::binary_search(model.exclusions,
                                     std::pair<int, int>(std::minmax(a.body, b.body)));
}

States start_states(const Model& model, const Jitter& jitter, int world) {
  // The standard fixes every bit of these two, though not of its distributions.
  std::optional<std::mt19937_64> generator;  // Seeding one takes longer than a short run.
  const auto draw = [&](double bound) {
    if (!generator) {
      std::seed_seq seeds = {jitter.seed & 0xFFFFFFFFU, jitter.seed >> 32U,
                             static_cast<std::uint64_t>(world)};
      generator.emplace(seeds);
    }
    return bound * (static_cast<double>((*generator)() >> 11U) * 0x1p-52 - 1);
  };
  States states;
  for (const ModelBody& body : model.bodies) {
    const SceneBody& source = model.scene.bodies[body.scene_index];
    Transform pose = source.pose;
    if (world > 0 && (jitter.xy > 0 || jitter.yaw > 0) && !source.joint && !source.path) {
      pose.position.x += draw(jitter.xy);
      pose.position.y += draw(jitter.xy);
      pose.rotation = rotation_about({0, 0, 1}, draw(jitter.yaw)) * pose.rotation;
    }
    states.push_back({pose * body.centre, pose.rotation, source.velocity, source.angular_velocity});
  }
  place_links(model, states);
  return states;
}

}  // namespace steel_sweep
