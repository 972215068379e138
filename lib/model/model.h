// What is simulated, as flat arrays that refer to each other by index. A ModelBuilder makes one.
//
// A Model holds nothing of the file that it came from, and nothing that changes during a run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/model/cloth.h"
#include "lib/model/shape.h"
#include "lib/model/transmission.h"

namespace steel_sweep {

constexpr double kDefaultLinearDamping = BodyParameters().linear_damping;
constexpr double kDefaultAngularDamping = BodyParameters().angular_damping;

using States = std::vector<BodyState>;
using DofStates = std::vector<DofState>;

// Links that share a mass matrix. Its dofs, mimics, loops, transmissions and actuators are ranges
// of the model's.
struct Articulation {
  std::vector<std::size_t> links;  // Parents first.
  std::size_t first_dof = 0, dof_count = 0;
  std::size_t first_mimic = 0, mimic_count = 0;
  std::size_t first_loop = 0, loop_count = 0;
  std::size_t first_transmission = 0, transmission_count = 0;
  std::size_t first_actuator = 0, actuator_count = 0;
};

struct ModelShape : ShapeSpec {
  int body = kNoBody;    // In Model::bodies. A static shape has none, and its pose is in the world.
  int owner = kNoBody;   // In Labels::owners. The ground has none.
  double radius = 0;     // m, of the bounding sphere
  double thickness = 0;  // m, from the centre, or a mesh's inner point, to the nearest surface
};

// The rules for two shapes' contact, in place of their filters and their materials' friction and
// margin.
struct PairRules {
  bool collide = true;
  int condim = Material().condim;
  double mu = Material().mu, mu_torsional = Material().mu_torsional,
         mu_rolling = Material().mu_rolling;
  double margin = 0;  // m
  std::optional<SoftParameters> softness = {};

  bool operator==(const PairRules&) const = default;
};

// The joint that a link hangs from, besides its anchors and its dofs.
struct ModelJoint {
  JointType type = JointType::kFixed;
  bool collide_parent = false;
  Rotation start_rotation = {};  // For a ball joint.
};

// How a body starts, unless a joint places it.
struct BodyStart {
  Transform pose;
  Vector velocity;          // m/s, of the centre of mass
  Vector angular_velocity;  // rad/s, world axes
};

struct Labels {
  Names owners;  // The name of every body that was added, static ones too.
  Names dofs;    // The joint's name, with a number if the joint has several.
  Names loops;
};

struct Model {
  Vector gravity = {0, 0, -9.81};  // m/s²
  std::vector<ModelBody> bodies;
  std::vector<BodyStart> starts;   // One for each body.
  std::vector<ModelJoint> joints;  // One for each body; unused if the body has no joint.
  std::vector<ModelShape> shapes;  // The ground first, then in the order of their bodies.
  std::vector<Articulation> articulations;
  std::vector<ModelDof> dofs;
  std::vector<ModelMimic> mimics;
  std::vector<ModelLoop> loops;
  std::vector<std::pair<int, int>> exclusions;     // Sorted. Bodies that do not collide.
  std::map<std::pair<int, int>, PairRules> pairs;  // By their shapes, the lower first.
  std::vector<ModelTransmission> transmissions;
  std::vector<ModelActuator> actuators;
  std::optional<Cloth> cloth;
  bool takes_wrenches = false;  // Its controls may push its bodies.
  Labels labels;

  // The shape must not be static.
  const ModelBody& body_of(const ModelShape& shape) const { return at(bodies, shape.body); }
  const std::string& body_name(std::size_t body) const {
    return at(labels.owners, bodies[body].owner);
  }
  const std::string& dof_name(std::size_t dof) const { return labels.dofs[dof]; }
  // Returns null if there is no ground.
  const ModelShape* ground() const {
    return !shapes.empty() && shapes[0].owner == kNoBody ? shapes.data() : nullptr;
  }
  std::span<const ModelMimic> mimics_of(const Articulation& articulation) const {
    return std::span(mimics).subspan(articulation.first_mimic, articulation.mimic_count);
  }
  std::span<const ModelLoop> loops_of(const Articulation& articulation) const {
    return std::span(loops).subspan(articulation.first_loop, articulation.loop_count);
  }
};

inline int group_of(const ModelShape& shape) {
  return shape.material.collide ? shape.material.collision_group : 0;
}
inline int part_of(const Model& model, const ModelShape& shape) {
  return shape.body == kNoBody ? kNoBody : model.body_of(shape).part;
}
// The name of a shape's body, or "ground".
std::string owner_name(const Model& model, std::size_t shape);

// Whether the collision groups and masks of two shapes let them collide.
bool groups_meet(const ModelShape& a, const ModelShape& b);
// Whether the shapes are a listed pair that collides, or else groups_meet holds and their bodies
// are neither fixed to each other nor excluded.
bool may_collide(const Model& model, std::size_t first, std::size_t second);

// Returns the bodies that have kCompoundShapes or more shapes that collide, in order.
std::vector<int> compound_bodies(const Model& model);

// Whether some shape is a mesh that is not a hull.
bool has_triangles(const Model& model);
bool has_distance_field(const Model& model);

// Whether some link hangs from a kinematic body, or some loop ends on one.
bool has_kinematic_parent(const Model& model);

// Returns by how much a transmission may pass its limits in a valid run.
double tolerance_of(const Model& model, const ModelTransmission& transmission);

// The constraint rows of a loop, and of all the mimics and loops of an articulation.
int rows_of(const ModelLoop& loop);
int bilateral_rows_of(const Model& model, const Articulation& articulation);

}  // namespace steel_sweep
