// A model as a tree of segments, each of which is a joint axis and the rigid body that it moves.
//
// Formats split one robot differently. A URDF has fixed links that an MJCF merges, and an MJCF puts
// several joints on one body where a URDF has massless links. The segments are the same in both.
#pragma once

#include "lib/io/scene/compile_scene.h"
#include "lib/study/check/rigid_mass.h"

namespace steel_sweep {

constexpr int kNoSegment = -1;

// Poses are in the world, with every joint at zero.
struct Segment {
  enum class Type { kFixed, kFree, kKinematic, kHinge, kSlide, kBall };

  Type type = Type::kFixed;
  std::string joint = {}, link = {};  // Either may be empty. `link` is the first of `links`.
  int parent = kNoSegment;
  std::vector<int> children = {};
  int dof = kernels::kNoDof;  // A ball's first.
  Transform frame = {};       // Of the link.
  DofLine axis = {};
  std::vector<std::size_t> links = {}, shapes = {};  // The shapes are those that collide.
  RigidMass mass = {};
  double size = 0;  // m, how far its mass, shapes and child joints lie from its own joint
  SourceLocation joint_place = {}, link_place = {};

  bool is_root() const { return parent == kNoSegment; }
  const std::string& link_or_joint() const { return link.empty() ? joint : link; }
  const std::string& joint_or_link() const { return joint.empty() ? link : joint; }
};

const char* name_of(Segment::Type type);

struct SegmentedModel {
  const SceneModel* model;
  States states = {};                  // With every joint at zero.
  std::vector<Segment> segments = {};  // Parents first. The first is what is fixed to the world.
  std::vector<int> segment_of_body = {}, segment_of_dof = {};

  Transform pose_of_body(int body) const { return pose_in(*model, states, body); }
  int segment_of(int body) const { return body == kNoBody ? 0 : at(segment_of_body, body); }
};

// A USD path goes by its last part.
std::string plain_name(const std::string& name);

// The model must outlive the result.
SegmentedModel segments_of(const SceneModel& model);

// Returns for each old segment the new one that stands for it, or kNoSegment. Segments match by
// their joint's name, then by their link's, and last by their place under the same parent.
std::vector<int> match_segments(const SegmentedModel& before, const SegmentedModel& after);

}  // namespace steel_sweep
