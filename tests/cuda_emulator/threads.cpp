#include "tests/cuda_emulator/threads.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

dim3 threadIdx, blockIdx, blockDim;  // NOLINT(readability-identifier-naming)

namespace emulator {
namespace {

namespace context = boost::context;

constexpr unsigned kWarp = 32;
constexpr int kEnded = -1;

struct Member {
  context::fiber own, scheduler;
  int line = 0;                                   // The source line of its current barrier.
  std::array<std::uint32_t, 2> brought = {0, 0};  // Values for the even and the odd barriers.
  std::vector<std::byte> stack;
};

std::array<Member, kWarp> members;
long long barriers = 0;

// A stack allocator that lets the next fibre reuse the last one's stack.
struct OwnStack {
  std::vector<std::byte>* stack;

  context::stack_context allocate() const {
    stack->resize(std::size_t{1} << 19U);
    context::stack_context given;
    given.size = stack->size();
    given.sp = stack->data() + stack->size();
    return given;
  }
  static void deallocate(context::stack_context& /*given*/) {}
};

[[noreturn]] void fault(const char* what) {
  (void)std::fprintf(stderr, "In block %u, team %u: %s\n", blockIdx.x, threadIdx.y, what);
  _exit(1);
}

std::vector<unsigned> in_order(unsigned count, Order order) {
  std::vector<unsigned> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (order != Order::kForward) std::ranges::reverse(numbers);
  return numbers;
}

void run_team(const Kernel& kernel, Order order) {
  static std::minstd_rand generator(1);
  std::vector<unsigned> ranks = in_order(blockDim.x, order);
  for (const unsigned rank : ranks) {
    Member& member = members.at(rank);
    member.own = context::fiber(std::allocator_arg, OwnStack{&member.stack},
                                [&kernel, &member](context::fiber&& scheduler) {
                                  member.scheduler = std::move(scheduler);
                                  kernel.call(kernel);
                                  member.line = kEnded;
                                  return std::move(member.scheduler);
                                });
  }
  for (;; ++barriers) {
    if (order == Order::kShuffled) std::shuffle(ranks.begin(), ranks.end(), generator);
    for (const unsigned rank : ranks) {
      threadIdx.x = rank;
      members[rank].own = std::move(members[rank].own).resume();
      if (members[rank].line != members[ranks[0]].line) fault("the threads have parted ways");
    }
    if (members[0].line == kEnded) return;
  }
}

}  // namespace

std::uint32_t wait_at_barrier(unsigned mask, int line, std::uint32_t brought, unsigned lane) {
  const unsigned first = threadIdx.y * blockDim.x;
  if (mask != ((std::uint64_t{1} << blockDim.x) - 1) << first || lane - first >= blockDim.x)
    fault("a thread waits for one of another team");
  const auto parity = static_cast<std::size_t>(barriers % 2);
  Member& member = members[threadIdx.x];
  member.line = line;
  member.brought[parity] = brought;
  member.scheduler = std::move(member.scheduler).resume();
  return members[lane - first].brought[parity];
}

long long run_threads(const Kernel& kernel, Order order) {
  blockDim = kernel.block;
  if (blockDim.x * blockDim.y != kWarp) fault("a block is not one warp");
  barriers = 0;
  for (const unsigned block : in_order(kernel.grid.x, order)) {
    blockIdx.x = block;
    for (const unsigned team : in_order(blockDim.y, order)) {
      threadIdx.y = team;
      run_team(kernel, order);
    }
  }
  return barriers;
}

}  // namespace emulator
