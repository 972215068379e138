#include "lib/model/model.h"

#include <algorithm>

namespace steel_sweep {

std::string owner_name(const Model& model, std::size_t shape) {
  const int owner = model.shapes[shape].owner;
  return owner == kNoBody ? "ground" : at(model.labels.owners, owner);
}

bool groups_meet(const ModelShape& a, const ModelShape& b) {
  const int first = group_of(a);
  const int second = group_of(b);
  return share_bit(a.material, b.material) && first != 0 && second != 0 &&
         (first > 0 && second > 0) == (first == second);
}

bool may_collide(const Model& model, std::size_t first, std::size_t second) {
  const ModelShape& a = model.shapes[first];
  const ModelShape& b = model.shapes[second];
  if (const auto listed =
          model.pairs.find(std::minmax({static_cast<int>(first), static_cast<int>(second)}));
      listed != model.pairs.end())
    return listed->second.collide;
  return groups_meet(a, b) && part_of(model, a) != part_of(model, b) &&
         !std::ranges::binary_search(model.exclusions,
                                     std::pair<int, int>(std::minmax(a.body, b.body)));
}

std::vector<int> compound_bodies(const Model& model) {
  std::vector<int> counts(model.bodies.size());
  std::vector<int> compounds;
  for (const ModelShape& shape : model.shapes) {
    if (shape.body != kNoBody && group_of(shape) != 0 &&
        ++at(counts, shape.body) == kernels::kCompoundShapes)
      compounds.push_back(shape.body);
  }
  return compounds;
}

bool has_triangles(const Model& model) {
  return std::ranges::count(model.shapes, ShapeKind::kMesh, &ModelShape::kind) > 0;
}

bool has_distance_field(const Model& model) {
  return std::ranges::any_of(model.shapes, [](const ModelShape& shape) {
    return shape.material.collide && shape.mesh && shape.mesh->form == CollideAs::kSdf;
  });
}

bool has_kinematic_parent(const Model& model) {
  const auto is_kinematic = [&](int body) {
    return body != kNoBody && at(model.bodies, body).info.role == Role::kKinematic;
  };
  return std::ranges::any_of(model.loops, is_kinematic, &ModelLoop::parent) ||
         std::ranges::any_of(model.bodies,
                             [&](const ModelBody& body) { return is_kinematic(body.info.parent); });
}

double tolerance_of(const Model& model, const ModelTransmission& transmission) {
  double tolerance = 0;
  for (const ModelElement& element : transmission.elements) {
    const bool is_angle =
        element.kind == ElementKind::kBallAngle ||
        (element.kind == ElementKind::kJoint && at(model.dofs, element.dof).is_angular);
    tolerance =
        std::max(tolerance, std::abs(element.scale) * (is_angle ? kCouplingAngle : kCouplingGap));
  }
  return tolerance;
}

int rows_of(const ModelLoop& loop) {
  if (loop.type == JointType::kBall) return 3;
  return loop.type == JointType::kRevolute ? 5 : 6;
}

int bilateral_rows_of(const Model& model, const Articulation& articulation) {
  int rows = static_cast<int>(articulation.mimic_count);
  for (const ModelLoop& loop : model.loops_of(articulation)) rows += rows_of(loop);
  return rows;
}

}  // namespace steel_sweep
