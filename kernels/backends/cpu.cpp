// The CPU entry point, compiled once for each lane width.
#include "kernels/solvers/advance.h"

namespace KERNEL_NAMESPACE {

void advance(const KernelArgs& args, const Layout& layout, PackMemory memory, int last_step) {
  World world = open_world(args, layout, memory);
  advance_world(world, last_step);
}

}  // namespace KERNEL_NAMESPACE

namespace steel_sweep::kernels {

#if STEEL_SWEEP_LANES == 16
const Backend kSixteenLaneBackend = {
    "AVX-512", 16, lanes16::plan_memory, lanes16::advance, lanes16::answer_box_tasks, nullptr};
#elif STEEL_SWEEP_LANES == 8
const Backend kEightLaneBackend = {
    "AVX2", 8, lanes8::plan_memory, lanes8::advance, lanes8::answer_box_tasks, nullptr};
#elif STEEL_SWEEP_LANES == 4 && defined(__SSE2__)
const Backend kFourLaneBackend = {
    "SSE2", 4, lanes4::plan_memory, lanes4::advance, lanes4::answer_box_tasks, nullptr};
#elif STEEL_SWEEP_LANES == 4
const Backend kFourLaneBackend = {
    "128-bit SIMD", 4, lanes4::plan_memory, lanes4::advance, lanes4::answer_box_tasks, nullptr};
#else
const Backend kScalarBackend = {"scalar",        1,       lanes1::plan_memory,
                                lanes1::advance, nullptr, lanes1::convex::collide_convex};
const SolverInfo* const* const kSolverInfos = lanes1::Solvers::kInfo;
#endif

}  // namespace steel_sweep::kernels
