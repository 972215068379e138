#include "lib/io/import/impossible_inertias.h"

#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"
#include "lib/io/import/readers.h"
#include "lib/io/import/urdf_file.h"

namespace steel_sweep {

std::vector<ImpossibleInertia> impossible_inertias(const LoadRequest& request) {
  if (request.reader != Reader::kUrdfdom) return {};
  const UrdfFile file =
      parse_urdf(decode_source(request.file.string(), read_file(request.file, {})));
  const auto size_of = [](const urdf::Inertial& i) {
    return length({i.ixx, i.iyy, i.izz}) + length({i.ixy, i.ixz, i.iyz});
  };
  double largest = 0;
  for (const auto& [name, link] : file.model->links_) {
    if (link->inertial) largest = std::max(largest, size_of(*link->inertial));
  }
  std::vector<ImpossibleInertia> found;
  for (const std::string& name : file.link_order) {
    const urdf::Link& link = *file.model->getLink(name);
    if (!link.inertial || link.inertial->mass == 0) continue;
    const Tensor inertia = inertia_in_link(*link.inertial);
    const bool moves = link.parent_joint && link.parent_joint->type != urdf::Joint::FIXED;
    const bool is_point = inertia == Tensor{};
    const bool is_negative = inertia[0].x + inertia[1].y + inertia[2].z <= 0;
    if (is_point ? moves : is_negative || repaired_inertia(inertia).has_value())
      found.push_back(
          {name, inertia, file.links.at(name), !moves && size_of(*link.inertial) < largest / 1000});
  }
  return found;
}

}  // namespace steel_sweep
