// A scene as engines and metrics see it: moving bodies with their mass, and one list of shapes.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/scene/scene.h"

namespace steel_sweep {

constexpr int kNoBody = -1;

struct MassProperties {
  double mass = 0;  // kg
  Vector centre;    // m, in the body's frame
  Tensor inertia;   // kg·m², about the centre in body axes
  Tensor inverse_inertia;
};

struct ModelBody : MassProperties {
  std::size_t scene_index = 0;
  double radius = 0;  // m, bounds every shape from the centre of mass
};

struct ModelShape : SceneShape {
  int body = kNoBody;    // In Model::bodies. A static shape has none, and its pose is in the world.
  int owner = kNoBody;   // In Scene::bodies. The ground has none.
  double radius = 0;     // m, of the bounding sphere
  double thickness = 0;  // m, from the centre to the nearest surface
};

struct Model {
  Scene scene;
  std::vector<ModelBody> bodies;
  std::vector<ModelShape> shapes;  // The ground first, then in the scene's order.

  const SceneBody& source_of(std::size_t body) const {
    return scene.bodies[bodies[body].scene_index];
  }

  // The shape must not be static.
  const ModelBody& body_of(const ModelShape& shape) const {
    return bodies[static_cast<std::size_t>(shape.body)];
  }
};

// Throws InputError for a moving body whose mass or inertia cannot be simulated.
Model compile_model(Scene scene);
MassProperties mass_properties(const SceneBody& body);

// Whether two shapes can ever be in contact.
bool may_collide(const Model& model, std::size_t first, std::size_t second);

struct BodyState {
  Vector centre;  // m, of mass
  Rotation rotation;
  Vector velocity;          // m/s, of the centre of mass
  Vector angular_velocity;  // rad/s, world axes

  bool operator==(const BodyState&) const = default;
};

using States = std::vector<BodyState>;

// The frame in which the body's shapes are given, and which replays and metrics report.
inline Transform pose_of(const ModelBody& body, const BodyState& state) {
  return {state.centre - state.rotation * body.centre, state.rotation};
}

struct Jitter {
  double xy = 0;   // m
  double yaw = 0;  // rad
  std::uint64_t seed = 0;
};

// World 0 starts as written. The draws of any other depend on the seed, the world and the body
// alone.
States start_states(const Model& model, const Jitter& jitter, int world);

// In joules. The last two count gravity's share too.
double kinetic_energy(const ModelBody& body, const BodyState& state);
double energy_of(const Model& model, std::size_t body, const BodyState& state);
double total_energy(const Model& model, const States& states);

}  // namespace steel_sweep
