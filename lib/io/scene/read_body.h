// One entry of a scene's `bodies`.
#pragma once

#include <vector>

#include "lib/io/scene/scene.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

// An override of the form `bodies.PATTERN.KEY` or `joints.PATTERN.KEY`. The entry's key is KEY.
struct BodyOverride {
  std::string pattern;
  Node entry;
  bool of_joint = false;
};

// What a body has unless it says otherwise.
struct BodyDefaults {
  Material material;
  double linear_damping = kDefaultLinearDamping;
  double angular_damping = kDefaultAngularDamping;
};

Rotation read_quaternion(const Node& node, const Scope& scope);

// Reads a pose from a map's `position`, and its `rpy` or `quat`.
Transform read_pose(const Node& map, const Scope& scope);

// Puts an override in a map, replacing the same key and any that excludes it (`rpy` and `quat`,
// `mass` and `density`, or two kinds of shape).
void overwrite(Node& map, const Node& entry);

const Names& body_keys();
const Names& shape_keys();
const Names& body_type_names();

// The keys that an override may set.
const Names& adjustable_body_keys();

// Appends the entry's copies to the scene, whose params must be set.
void read_body_entry(const Node& entry, const BodyDefaults& defaults,
                     const std::vector<BodyOverride>& overrides, Scene& scene);

}  // namespace steel_sweep
