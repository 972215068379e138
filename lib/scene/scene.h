// A scene with every expression evaluated, every `repeat` expanded and every override applied.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/geometry.h"
#include "lib/input/expression.h"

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
  bool collide = true;
};

// The values are Newton's GeoType.
enum class ShapeKind { kPlane = 1, kSphere = 3, kBox = 7 };

struct SceneShape {
  ShapeKind kind = ShapeKind::kPlane;
  Vector size;  // m: a box's half extents, or a sphere's radius in x
  Transform pose;
  Material material;
};

struct SceneBody {
  std::string name;   // "box.3"
  std::string group;  // "box"
  bool last_of_group = true;
  bool is_static = false;
  Place place;
  Transform pose;
  Vector velocity;  // m/s, of the centre of mass
  Vector angular_velocity;
  double linear_damping = kDefaultLinearDamping;                                // 1/s
  double angular_damping = kDefaultAngularDamping;                              // 1/s
  double max_depenetration_velocity = std::numeric_limits<double>::infinity();  // m/s
  std::optional<double> mass;     // kg in all, shared out as the shapes' own masses are
  std::optional<Tensor> inertia;  // kg·m², about the centre of mass
  std::vector<SceneShape> shapes;
};

struct Scene {
  Scope params;
  Vector gravity = {0, 0, -9.81};
  std::optional<Material> ground;
  std::vector<SceneBody> bodies;
};

// `pattern` is a name, a group, `GROUP.last`, or a shell-style glob.
bool matches(const SceneBody& body, const std::string& pattern);

// The indices of the matching bodies. Throws InputError at `place` if there are none.
std::vector<std::size_t> select_bodies(const Scene& scene, const std::string& pattern,
                                       const Place& place);

}  // namespace steel_sweep
