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
  return groups_meet(a, b) && part_of(model, a) != part_of(model, b) &&
         !std::ranges::binary_search(model.exclusions,
                                     std::pair<int, int>(std::minmax(a.body, b.body)));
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
