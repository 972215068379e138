// Steps a pack of each run of a sweep, and writes it to standard output. See recorded_pack.h.
#include <iostream>

#include "lib/sim/packing.h"
#include "lib/study/sweep/plan.h"
#include "tests/portability/recorded_pack.h"

namespace steel_sweep {
namespace {

void write_bytes(const void* bytes, std::size_t count) {
  std::cout.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

void record(const Run& run, int lanes) {
  constexpr int kSteps = 60;
  const auto config = std::make_shared<WorldConfig>(config_of(run));

  const PackArgs args(*config);
  const int shapes = args.args().shape_count;
  RecordedPack pack = {{},
                       args.args(),
                       args.topology_buffer().data(),
                       args.topology_buffer().size(),
                       args.meshes().size(),
                       lanes,
                       2 * shapes * shapes,
                       kSteps};
  pack.args.options.contacts.skips_far_pairs = false;  // So that no step has to be taken again.
  run.label.copy(pack.label, sizeof pack.label - 1);

  const kernels::Layout layout = backend_of(pack).plan_memory(pack.args, pack.pair_capacity);
  const AlignedBytes state = aligned_zeros(layout.state_bytes);
  const AlignedBytes scratch = aligned_zeros(layout.scratch_bytes);
  for (int lane = 0; lane < lanes; ++lane) {
    write_world(
        {state.get(), &layout, static_cast<std::size_t>(lanes), static_cast<std::size_t>(lane)},
        {config, start_of(run, lane)}, true);
  }
  write_bytes(&pack, sizeof pack);
  write_bytes(pack.topology, pack.topology_bytes);
  for (const auto& mesh : args.meshes())
    write_bytes(mesh->words.data(), mesh->words.size() * sizeof(int));
  write_bytes(state.get(), layout.state_bytes);
  backend_of(pack).advance(pack.args, layout, {state.get(), scratch.get()}, pack.steps);
  if (header_of({state.get(), &layout}).step != kSteps)
    throw RunError(run.label + " stopped early");
  write_bytes(state.get() + layout.state[kernels::kStates].offset,
              layout.state[kernels::kStates].bytes);
}

}  // namespace
}  // namespace steel_sweep

int main(int count, char** words) try {
  if (count != 2) throw std::runtime_error("usage: record-packs SWEEP");
  const steel_sweep::Plan plan = steel_sweep::make_plan(words[1], {});
  for (const steel_sweep::Run& run : plan.runs) {
    for (const int lanes : {1, 4}) steel_sweep::record(run, lanes);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
