// A body's `joint`, a kinematic body's path, and a scene's `loops`.
#pragma once

#include "lib/io/scene/read_body.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

// The keys of a joint, which are those that an override may set.
const Names& joint_keys();

const Names& loop_keys();

// The names are in the order of JointType.
const Names& joint_type_names();

bool takes_key(JointType type, const std::string& key);

// An override that names the joint applies to each of its dofs, and skips a joint that has no such
// key. Errors name the joint.
SceneJoint read_joint(const Node& map, const std::vector<BodyOverride>& overrides,
                      const SceneBody& body, const Scope& scope);

Path read_path(const Node& body, const Scope& scope);
std::vector<SceneLoop> read_loops(const Node& list, const Scope& scope);

// `owner` is what has the key, as in "the joint `knee`". Either bound, or both together, may be
// `none`.
Bounds read_bounds(const Node& node, const std::string& owner, const Scope& scope);
// Reads a unit vector, or the name of an axis such as `-y`.
Vector read_direction(const Node& node, const std::string& owner, const Scope& scope);

}  // namespace steel_sweep
