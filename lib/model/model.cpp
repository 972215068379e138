#include "lib/model/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "kernels/interface.h"

namespace steel_sweep {
namespace {

ModelShape measured(const SceneShape& shape, int body, int owner) {
  const bool is_box = shape.kind == ShapeKind::kBox;
  const Vector& size = shape.size;
  return {shape, body, owner, length(size), is_box ? std::min({size.x, size.y, size.z}) : size.x};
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
  return model;
}

bool may_collide(const Model& model, std::size_t first, std::size_t second) {
  const ModelShape& a = model.shapes[first];
  const ModelShape& b = model.shapes[second];
  return a.material.collide && b.material.collide && a.body != b.body;
}

States start_states(const Model& model, const Jitter& jitter, int world) {
  // The standard fixes every bit of these two, though not of its distributions.
  std::seed_seq seeds = {jitter.seed & 0xFFFFFFFFU, jitter.seed >> 32U,
                         static_cast<std::uint64_t>(world)};
  std::mt19937_64 generator(seeds);
  const auto draw = [&](double bound) {
    return bound * (static_cast<double>(generator() >> 11U) * 0x1p-52 - 1);
  };
  States states;
  for (const ModelBody& body : model.bodies) {
    const SceneBody& source = model.scene.bodies[body.scene_index];
    Transform pose = source.pose;
    if (world > 0 && (jitter.xy > 0 || jitter.yaw > 0)) {
      pose.position.x += draw(jitter.xy);
      pose.position.y += draw(jitter.xy);
      pose.rotation = rotation_about({0, 0, 1}, draw(jitter.yaw)) * pose.rotation;
    }
    states.push_back({pose * body.centre, pose.rotation, source.velocity, source.angular_velocity});
  }
  return states;
}

double kinetic_energy(const ModelBody& body, const BodyState& state) {
  const Vector spin = inverse(state.rotation) * state.angular_velocity;
  return (body.mass * dot(state.velocity, state.velocity) + dot(spin, body.inertia * spin)) / 2;
}

double energy_of(const Model& model, std::size_t body, const BodyState& state) {
  return kinetic_energy(model.bodies[body], state) -
         model.bodies[body].mass * dot(model.scene.gravity, state.centre);
}

double total_energy(const Model& model, const States& states) {
  double energy = 0;
  for (std::size_t body = 0; body < states.size(); ++body)
    energy += energy_of(model, body, states[body]);
  return energy;
}

}  // namespace steel_sweep
