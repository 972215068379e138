// A scene with every expression evaluated, every `repeat` expanded and every override applied.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/solid.h"
#include "lib/base/error.h"
#include "lib/io/scene/joint.h"
#include "lib/io/yaml/expression.h"
#include "lib/model/mesh.h"

namespace steel_sweep {

// These and the material's defaults are Newton's.
constexpr double kDefaultLinearDamping = 0;      // 1/s
constexpr double kDefaultAngularDamping = 0.05;  // 1/s

struct Material {
  double density = 1000;       // kg/m³
  std::optional<double> mass;  // kg, in place of the density
  double mu = 1;
  double restitution = 0;
  double gap = 0.1;             // m. Two shapes are in contact within the sum of their gaps.
  double margin = 0;            // m, by which the surface is grown
  double ke = 2500;             // N/m
  double kd = 100;              // N·s/m
  double kf = 1000;             // N·s/m
  double mu_torsional = 0.005;  // m
  double mu_rolling = 0.0001;   // m
  int condim = 3;
  bool collide = true;
  int collision_group = 1;           // See kernels::ShapeInfo.
  int contype = 1, conaffinity = 1;  // The same.

  bool resists_twist() const { return condim >= 4; }
  bool resists_roll() const { return condim >= 6; }
};

inline bool share_bit(const Material& a, const Material& b) {
  return ((a.contype & b.conaffinity) | (b.contype & a.conaffinity)) != 0;
}

const char* name_of_kind(ShapeKind kind);

struct SceneShape {
  ShapeKind kind = ShapeKind::kPlane;
  Vector size;  // m: half extents, or for a round shape its radius in x and half its height in y
  Transform pose;
  Material material;
  std::shared_ptr<const Mesh> mesh = {};  // Of a hull or a mesh.
};

struct SceneBody {
  std::string name;   // "box.3"
  std::string group;  // "box"
  bool last_of_group = true;
  bool is_static = false;
  SourceLocation place;
  Transform frame;  // That its pose was given in, and that stands for the world to its joint.
  Transform pose;
  Vector velocity;  // m/s, of the centre of mass
  Vector angular_velocity;
  double linear_damping = kDefaultLinearDamping;                                // 1/s
  double angular_damping = kDefaultAngularDamping;                              // 1/s
  double max_depenetration_velocity = std::numeric_limits<double>::infinity();  // m/s
  std::optional<double> mass;     // kg in all, shared out as the shapes' own masses are
  std::optional<Tensor> inertia;  // kg·m², about the centre of mass
  std::optional<Vector> centre;   // m, of mass
  std::vector<SceneShape> shapes;
  // Its place among the copies that `repeat` made, and the count of the last index.
  long long copy = 0, copies = 1, run_length = 1;
  bool has_position = false, has_rotation = false;  // As written.
  Vector rpy;
  std::optional<SceneJoint> joint;
  std::optional<Path> path;  // It is kinematic if it has one.
  std::vector<Reference> no_collide;
};

// A flat sheet of particles, centred on its pose and lying in that frame's xy plane.
struct Cloth {
  Transform pose;
  std::array<double, 2> size = {1, 1};  // m
  std::array<int, 2> cells = {16, 16};
  Names pinned;            // Edges: left and right at -x and +x, bottom and top at -y and +y.
  double density = 0.2;    // kg/m²
  double stiffness = 100;  // N/m, against stretching
  double bending = 1e-4;   // Newton's `edge_ke`
  double damping = 0.01;   // Newton's `tri_kd`
  double radius = 0.005;   // m, of a particle

  int particle_count() const { return (cells[0] + 1) * (cells[1] + 1); }
  double particle_mass() const { return density * size[0] * size[1] / particle_count(); }
};

struct Scene {
  Scope params;
  Vector gravity = {0, 0, -9.81};
  std::optional<Material> ground;
  std::vector<SceneBody> bodies;
  std::optional<Cloth> cloth;
  std::vector<SceneLoop> loops;
};

// `pattern` is a name, a group, `GROUP.last`, or a shell-style glob.
bool matches(const SceneBody& body, const std::string& pattern);

// For a joint or an axis on the body. `own_name` is its `name`; without one it has the body's.
bool matches(const SceneBody& body, const std::string& own_name, const std::string& pattern);
std::string name_on(const SceneBody& body, const std::string& own_name);

std::string joint_name(const SceneBody& body);

// Whether the pattern names the body's joint as a whole, or else this axis of it.
bool matches_axis(const SceneBody& body, const SceneAxis& axis, const std::string& pattern);

// Throws InputError at `place` unless the pattern names a joint, an axis or a body.
void expect_joint_name(const Scene& scene, const std::string& pattern, const SourceLocation& place);

// The indices of the matching bodies. Throws InputError at `place` if there are none.
std::vector<std::size_t> select_bodies(const Scene& scene, const std::string& pattern,
                                       const SourceLocation& place);

}  // namespace steel_sweep
