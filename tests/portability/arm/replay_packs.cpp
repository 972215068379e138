// Steps the packs on standard input, and fails unless each ends with the recorded bits. See
// recorded_pack.h.
#include <cstdio>
#include <vector>

#include "tests/portability/recorded_pack.h"

namespace steel_sweep {
namespace {

bool read_bytes(void* bytes, std::size_t count) {
  return std::fread(bytes, 1, count, stdin) == count;
}

// A mesh's first word is its length.
bool read_mesh(std::vector<int>& words) {
  words.resize(1);
  if (!read_bytes(words.data(), sizeof(int))) return false;
  words.resize(static_cast<std::size_t>(words[0]));
  return read_bytes(words.data() + 1, (words.size() - 1) * sizeof(int));
}

bool replay(RecordedPack& pack) {
  std::vector<std::byte> buffer(pack.topology_bytes);
  const auto rebase = [&]<class... Record>(const Record*&... arrays) {
    ((arrays = reinterpret_cast<const Record*>(
          buffer.data() + (reinterpret_cast<const std::byte*>(arrays) - pack.topology))),
     ...);
  };
  kernels::Topology& topology = pack.args.topology;
  rebase(pack.args.shapes, topology.body_infos, topology.dof_infos, topology.articulations,
         topology.articulation_links, topology.mimic_infos, topology.loop_infos,
         topology.exclusions, topology.listed_pairs, topology.transmission_infos,
         topology.element_infos, topology.actuator_transmissions);

  const kernels::Layout layout = backend_of(pack).plan_memory(pack.args, pack.pair_capacity);
  const kernels::Segment bodies = layout.state[kernels::kStates];
  const AlignedBytes state = aligned_zeros(layout.state_bytes);
  const AlignedBytes scratch = aligned_zeros(layout.scratch_bytes);
  std::vector<std::byte> expected(bodies.bytes);
  if (!read_bytes(buffer.data(), buffer.size())) return false;
  std::vector<std::vector<int>> meshes(pack.mesh_count);
  std::vector<const kernels::MeshHeader*> headers;
  for (std::vector<int>& words : meshes) {
    if (!read_mesh(words)) return false;
    headers.push_back(reinterpret_cast<const kernels::MeshHeader*>(words.data()));
  }
  topology.meshes = headers.data();
  if (!read_bytes(state.get(), layout.state_bytes) || !read_bytes(expected.data(), expected.size()))
    return false;
  backend_of(pack).advance(pack.args, layout, {state.get(), scratch.get()}, pack.steps);
  return std::memcmp(state.get() + bodies.offset, expected.data(), bodies.bytes) == 0;
}

}  // namespace
}  // namespace steel_sweep

int main() {
  int packs = 0;
  for (steel_sweep::RecordedPack pack{}; steel_sweep::read_bytes(&pack, sizeof pack); ++packs) {
    if (steel_sweep::replay(pack)) continue;
    std::printf("`%s` on %d lanes ends with other bits.\n", pack.label, pack.lanes);
    return 1;
  }
  std::printf("%d packs end with the same bits.\n", packs);
  return packs > 0 ? 0 : 1;
}
