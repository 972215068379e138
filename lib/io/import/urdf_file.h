// A URDF file as urdfdom reads it, with the source locations and the order that urdfdom does not
// keep.
#pragma once

#include <urdf_model/model.h>

#include <map>

#include "kernels/precise/geometry.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

namespace steel_sweep {

struct UrdfFile {
  std::shared_ptr<urdf::ModelInterface> model;
  std::map<std::string, SourceLocation> links, joints;  // By name.
  Names link_order, joint_order;
  std::map<std::string, SourceLocation> meshes;  // By the file's name as written.
  std::map<std::string, double> friction;        // Gazebo's, by link.
  Names dropped;  // What is left out although the motion depends on it.
  Names notes;    // These say which elements were left out.
};

inline Vector vector_of(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

inline Transform transform_of(const urdf::Pose& pose) {
  return {vector_of(pose.position),
          {{pose.rotation.x, pose.rotation.y, pose.rotation.z}, pose.rotation.w}};
}

inline Tensor inertia_in_link(const urdf::Inertial& i) {
  return rotated(transform_of(i.origin).rotation,
                 {{{i.ixx, i.ixy, i.ixz}, {i.ixy, i.iyy, i.iyz}, {i.ixz, i.iyz, i.izz}}});
}

// urdfdom has no capsule, so one comes as a cylinder whose collision has this name.
constexpr const char* kCapsuleName = "steel-sweep capsule";

// Throws InputError.
UrdfFile parse_urdf(const std::shared_ptr<const Source>& source);

// Returns the name of the document's root element. Throws InputError for malformed XML, or for
// xacro.
std::string root_element(const std::shared_ptr<const Source>& source);

}  // namespace steel_sweep
