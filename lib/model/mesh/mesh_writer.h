// Writes a mesh as the kernels read it.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/precise/solid.h"
#include "lib/model/mesh/mesh.h"

namespace steel_sweep {

inline kernels::VectorOf<float> as_floats(const Vector& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

// Moves the mesh's origin to `centre`, and measures its extents.
void centre_on(Mesh& mesh, const Vector& centre);

// Builds a BVH over the boxes. `order` gets their indices, as the leaves list them.
std::vector<kernels::MeshNode> build_nodes(const std::vector<Box>& boxes, std::size_t leaf_size,
                                           std::vector<int>& order);

// Appends arrays to a mesh's words. A new mesh first gets its header and its points.
class MeshWriter {
 public:
  explicit MeshWriter(Mesh& mesh);

  template <class Record>
  kernels::MeshArray<Record> append(const std::vector<Record>& records) {
    std::vector<int>& words = mesh_->words;
    const std::size_t first = words.size();
    words.resize(first + records.size() * sizeof(Record) / sizeof(int));
    if (!records.empty())
      std::memcpy(&words[first], records.data(), records.size() * sizeof(Record));
    return {static_cast<int>(first), static_cast<int>(records.size())};
  }

  template <class Item, class BoxOf>
  kernels::MeshTree<Item> append_tree(const std::vector<Item>& items, std::size_t leaf_size,
                                      BoxOf box_of_item) {
    std::vector<Box> boxes(items.size());
    std::ranges::transform(items, boxes.begin(), box_of_item);
    std::vector<int> order;
    const kernels::MeshArray<kernels::MeshNode> nodes =
        append(build_nodes(boxes, leaf_size, order));
    std::vector<Item> sorted(items.size());
    std::ranges::transform(order, sorted.begin(), [&](int index) { return at(items, index); });
    return {append(sorted), nodes};
  }

  // Stores the header, and the mesh's digest.
  void finish();

  kernels::MeshHeader header{};

 private:
  Mesh* mesh_;
};

}  // namespace steel_sweep
