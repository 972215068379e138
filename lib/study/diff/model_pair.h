// Two models whose segments have been matched, and the parts of their comparison.
#pragma once

#include "lib/study/diff/changes.h"
#include "lib/study/diff/segments.h"

namespace steel_sweep {

using ModelChanges = std::vector<ModelChange>;

struct ModelPair {
  SegmentedModel before, after;
  // For each old segment, the new one, and the motion that lays the old one over it.
  std::vector<int> matches;
  // Whether just one of the two is an MJCF.
  bool has_one_mjcf = false;
  bool same_format = true;
  std::vector<Transform> alignments = {};
  std::vector<int> shape_matches = {};  // For each old shape, the new one or -1.

  // Returns where a point of an old body lies in the new model's world.
  Vector carried(int body, const Vector& point) const {
    return at(alignments, before.segment_of(body)) * (before.pose_of_body(body) * point);
  }
};

// An old segment, laid over the new one by `alignment`.
struct SegmentPair {
  const ModelPair& models;
  const Segment &old, &now;
  Transform alignment;
};

using ShapeMatches = std::vector<std::pair<std::size_t, std::size_t>>;

// Each of these adds what differs to `changes`.
void diff_mass(const SegmentPair& pair, ModelChanges& changes);
void diff_fixed_links(const SegmentPair& pair, ModelChanges& changes);
void diff_axis(const SegmentPair& pair, ModelChanges& changes);
void diff_joint(const SegmentPair& pair, ModelChanges& changes);
ShapeMatches diff_shapes(const SegmentPair& pair, ModelChanges& changes);

// These need every alignment and match.
void diff_contacts(const ModelPair& models, ModelChanges& changes);
void diff_couplings(const ModelPair& models, ModelChanges& changes);

void diff_material(const Material& before, const Material& after, ChangeKind kind,
                   const ChangeWriter& writer);

inline double angle_between(const Rotation& a, const Rotation& b) {
  return length(rotation_vector(inverse(a) * b));
}

inline double angle_between(const Vector& a, const Vector& b) {
  return portable::atan2(length(cross(a, b)), dot(a, b));
}

// Adds "`what` moves by 3 mm and turns by 2°". The distance is measured against `size`.
void add_motion(const ChangeWriter& writer, ChangeKind kind, const std::string& what,
                double distance, double angle, double size);

}  // namespace steel_sweep
