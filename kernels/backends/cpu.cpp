// The CPU entry point, compiled once for each lane width.
#include "kernels/solvers/advance.h"

namespace KERNEL_NAMESPACE {

void advance(const KernelArgs& args, const Layout& layout, PackMemory memory, int last_step) {
  World world = open_world(args, layout, memory);
  advance_world<Solvers>(world, last_step);
}

// Held contacts need no clearing, because a lane is reset only just before a collision pass.
void forget_contacts(const KernelArgs& args, const Layout& layout, PackMemory memory, int lane) {
  const World world = open_world(args, layout, memory);
  KERNEL_ASSERT(world.header->step % world.options.collide_every == 0);
  const Mask others = !only_lane(lane);
  for (int index = 0; index < world.header->anchor_count; ++index)
    world.past_anchors[index].unreleased = world.past_anchors[index].unreleased && others;
  for (int index = 0; index < world.header->warm_count; ++index)
    world.warm_contacts[index].unclaimed = world.warm_contacts[index].unclaimed && others;
  for (int index = 0; index < world.header->touch_count; ++index)
    world.touches[index].present = select(others, world.touches[index].present, 0.0F);
}

}  // namespace KERNEL_NAMESPACE

namespace steel_sweep::kernels {

#if STEEL_SWEEP_LANES == 16
const Backend kSixteenLaneBackend = {"AVX-512",
                                     16,
                                     lanes16::plan_memory,
                                     lanes16::advance,
                                     lanes16::forget_contacts,
                                     lanes16::answer_box_tasks,
                                     nullptr};
#elif STEEL_SWEEP_LANES == 8
const Backend kEightLaneBackend = {"AVX2",
                                   8,
                                   lanes8::plan_memory,
                                   lanes8::advance,
                                   lanes8::forget_contacts,
                                   lanes8::answer_box_tasks,
                                   nullptr};
#elif STEEL_SWEEP_LANES == 4 && defined(__SSE2__)
const Backend kFourLaneBackend = {"SSE2",
                                  4,
                                  lanes4::plan_memory,
                                  lanes4::advance,
                                  lanes4::forget_contacts,
                                  lanes4::answer_box_tasks,
                                  nullptr};
#elif STEEL_SWEEP_LANES == 4
const Backend kFourLaneBackend = {
    "128-bit SIMD",           4,      lanes4::plan_memory, lanes4::advance, lanes4::forget_contacts,
    lanes4::answer_box_tasks, nullptr};
#else
const Backend kScalarBackend = {"scalar",
                                1,
                                lanes1::plan_memory,
                                lanes1::advance,
                                lanes1::forget_contacts,
                                nullptr,
                                lanes1::epa::overlap_of_cores};
const SolverInfo* const* const kSolverInfos = lanes1::Solvers::kInfo;
#endif

}  // namespace steel_sweep::kernels
