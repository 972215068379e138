// A scene as engines and metrics see it: moving bodies with their mass, and one list of shapes.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/io/scene/scene.h"

namespace steel_sweep {

struct ModelDof : SceneAxis {
  std::string name;  // The joint's, with a number if it has several.
  std::size_t body = 0;
  int parent = kernels::kNoDof;
  bool is_scalar = true;  // It has a coordinate, unlike a ball's or a floating root's.
};

struct ModelLoop {
  std::string name;
  JointType type;
  int parent, child;
  Transform parent_anchor, child_anchor;
  Vector axis;
};

// Links that share a mass matrix.
struct Articulation {
  std::vector<std::size_t> links;  // Parents first.
  std::size_t first_dof = 0, dof_count = 0;
  std::vector<ModelMimic> mimics = {};
  std::vector<ModelLoop> loops = {};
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
  std::vector<Articulation> articulations = {};
  std::vector<ModelDof> dofs = {};
  std::vector<std::pair<int, int>> exclusions = {};  // Sorted. Bodies that do not collide.

  const SceneBody& source_of(std::size_t body) const {
    return scene.bodies[bodies[body].scene_index];
  }

  // The body must have one.
  const SceneJoint& joint_of(std::size_t body) const;

  // The shape must not be static.
  const ModelBody& body_of(const ModelShape& shape) const {
    return bodies[static_cast<std::size_t>(shape.body)];
  }
};

// Throws InputError for a moving body whose mass or inertia cannot be simulated.
Model compile_model(Scene scene);
MassProperties mass_properties(const SceneBody& body);

// An InputError that `steel-sweep check` lists as a finding.
class InertiaError : public InputError {
 public:
  InertiaError(const SceneBody& body, const std::string& cause, const std::string& remedy)
      : InputError(body.place, cause, remedy),
        name(body.name),
        place(body.place),
        words(cause + "; " + remedy) {}

  std::string name;
  SourceLocation place;
  std::string words;
};

std::vector<const ModelLoop*> all_loops(const Model& model);

inline int group_of(const ModelShape& shape) {
  return shape.material.collide ? shape.material.collision_group : 0;
}
inline int part_of(const Model& model, const ModelShape& shape) {
  return shape.body == kNoBody ? kNoBody : model.body_of(shape).part;
}

// The name of a shape's body, or "ground".
std::string owner_name(const Model& model, std::size_t shape);

// Whether two shapes can ever be in contact, as far as their groups go, and all told.
bool groups_meet(const ModelShape& a, const ModelShape& b);
bool may_collide(const Model& model, std::size_t first, std::size_t second);

using States = std::vector<BodyState>;
using DofStates = std::vector<DofState>;

struct Jitter {
  double xy = 0;   // m
  double yaw = 0;  // rad
  std::uint64_t seed = 0;
};

// World 0 starts as written. The draws of any other depend on the seed, the world and the body
// alone.
States start_states(const Model& model, const Jitter& jitter, int world);

}  // namespace steel_sweep
