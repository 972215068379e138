// Collision shapes and their materials.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kernels/precise/bodies.h"
#include "kernels/precise/solid.h"
#include "lib/model/mesh/mesh.h"

namespace steel_sweep {

// The defaults are Newton's.
struct Material {
  double density = 1000;       // kg/m³
  std::optional<double> mass;  // kg, in place of the density
  STEEL_SWEEP_MATERIAL_FIELDS(STEEL_SWEEP_MODEL_MEMBER)
  int condim = 3;  // 1 for no friction, 3 for sliding friction, 4 with torsional friction, 6 with
                   // rolling friction too
  bool collide = true;
  int collision_group = 1;  // This and the two masks are explained at kernels::ShapeInfo.
  int contype = 1, conaffinity = 1;
  CollideAs collide_as = CollideAs::kAuto;
  int sdf_resolution = kDefaultSdfResolution;
  SoftParameters softness = {};  // See contact_softness.
  bool has_solref = false;

  bool resists_slide() const { return condim >= 3; }
  bool resists_twist() const { return condim >= 4; }
  bool resists_roll() const { return condim >= 6; }
};

inline bool share_bit(const Material& a, const Material& b) {
  return ((a.contype & b.conaffinity) | (b.contype & a.conaffinity)) != 0;
}

// A shape as it is given to a ModelBuilder. Its pose is in its body's frame.
struct ShapeSpec {
  ShapeKind kind = ShapeKind::kPlane;
  Vector size;  // m: half extents, or for a round shape its radius in x and half its height in y
  Transform pose;
  Material material;
  std::shared_ptr<const Mesh> mesh = {};  // Of a hull or a mesh.
  std::string name = {};
};

const char* name_of_kind(ShapeKind kind);

}  // namespace steel_sweep
