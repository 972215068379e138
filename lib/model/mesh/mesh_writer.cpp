#include "lib/model/mesh/mesh_writer.h"

#include <string_view>

namespace steel_sweep {
namespace {

struct Member {
  std::array<float, 3> centre;
  int index;
};

// Splits at the median along the longest side. Ties are broken by index, and leaves are sorted, so
// that every standard library gives the same tree.
Box add_nodes(const std::vector<Box>& boxes, std::span<Member> members, std::size_t leaf_size,
              std::vector<kernels::MeshNode>& nodes, std::vector<int>& order) {
  const std::size_t own = nodes.size();
  const auto first = static_cast<int>(order.size());
  nodes.emplace_back();
  Box box;
  const auto hold = [&](const Box& other) {
    box.hold(other.low);
    box.hold(other.high);
  };
  const bool is_leaf = members.size() <= leaf_size;
  if (is_leaf) {
    std::ranges::sort(members, {}, &Member::index);
    for (const Member& member : members) hold(at(boxes, order.emplace_back(member.index)));
  } else {
    Box centres;
    for (const auto& [c, index] : members) centres.hold(widened({c[0], c[1], c[2]}));
    const std::array sides = (centres.high - centres.low).components();
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
    const std::size_t half = members.size() / 2;
    std::ranges::nth_element(
        members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
        [&](const Member& member) { return std::pair(member.centre[axis], member.index); });
    hold(add_nodes(boxes, members.first(half), leaf_size, nodes, order));
    hold(add_nodes(boxes, members.subspan(half), leaf_size, nodes, order));
  }
  nodes[own] = {as_floats(box.low), as_floats(box.high), first,
                is_leaf ? static_cast<int>(members.size()) : 0, static_cast<int>(nodes.size())};
  return box;
}

}  // namespace

void centre_on(Mesh& mesh, const Vector& centre) {
  mesh.centre = centre;
  Box box;
  for (Vector& point : mesh.points) {
    point = point - centre;
    box.hold({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
    mesh.radius = std::max(mesh.radius, length(point));
  }
  mesh.half = box.high;
}

std::vector<kernels::MeshNode> build_nodes(const std::vector<Box>& boxes, std::size_t leaf_size,
                                           std::vector<int>& order) {
  std::vector<Member> members;
  for (const Box& box : boxes) {
    const auto [x, y, z] = as_floats(box.centre());
    members.push_back({{x, y, z}, static_cast<int>(members.size())});
  }
  std::vector<kernels::MeshNode> nodes;
  if (!members.empty()) add_nodes(boxes, members, leaf_size, nodes, order);
  return nodes;
}

MeshWriter::MeshWriter(Mesh& mesh) : mesh_(&mesh) {
  if (!mesh.words.empty()) {
    header = mesh.header();
    return;
  }
  append(std::vector{header});
  std::vector<kernels::VectorOf<float>> points(mesh.points.size());
  std::ranges::transform(mesh.points, points.begin(), as_floats);
  header.points = append(points);
}

void MeshWriter::finish() {
  std::vector<int>& words = mesh_->words;
  words.shrink_to_fit();
  header.inner_point = as_floats(mesh_->inner_point);
  header.inner_depth = static_cast<float>(mesh_->thickness);
  header.words = static_cast<int>(words.size());
  std::memcpy(words.data(), &header, sizeof header);
  mesh_->digest = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(int)});
}

}  // namespace steel_sweep
