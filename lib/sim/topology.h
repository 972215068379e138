// A model's shapes and joints as the kernels' Topology.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "lib/sim/world_config.h"

namespace steel_sweep {

// Every array in one block of integers, so that a device gets them in one copy. The meshes stay
// where they are, and the block has only their digests.
class TopologyBuffer {
 public:
  explicit TopologyBuffer(const WorldConfig& config);

  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }

  const std::vector<std::shared_ptr<const Mesh>>& meshes() const { return meshes_; }

  // Points the arguments at a copy of those bytes, and at the meshes on the host.
  void attach(kernels::KernelArgs& args, const std::byte* copy) const;

 private:
  template <class Record>
  std::size_t append(const std::vector<Record>& records);

  std::vector<int> words_;
  std::vector<std::shared_ptr<const Mesh>> meshes_;
  std::vector<const kernels::MeshHeader*> headers_;
  std::array<std::size_t, 14> offsets_{};  // In bytes, in the order in which `attach` takes them.
  kernels::Topology counts_{};
  kernels::MonitorInfo monitor_{};
};

kernels::ShapeInfo shape_info_of(const Model& model, const ModelShape& shape,
                                 int mesh = kernels::kNoMesh);
std::vector<kernels::ExcludedPair> excluded_pairs(const Model& model);

std::vector<kernels::ListedPair> listed_pairs(const Model& model);

// Returns why Steel would turn `enable_bilateral_preelimination` off, or "" if it would not.
std::string obstacle_to_elimination(const Model& model, const SolverOptions& options);

}  // namespace steel_sweep
