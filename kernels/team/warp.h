// A team of GPU threads within one warp. Include team.h, not this.
//
// A block is one warp: blockDim.x is the size of a team, a power of two, and blockDim.y the number
// of teams.
#pragma once

#include <cuda_runtime.h>

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

constexpr bool kSharesWork = true;

KERNEL_INLINE int team_size() { return static_cast<int>(blockDim.x); }
KERNEL_INLINE int team_rank() { return static_cast<int>(threadIdx.x); }
KERNEL_INLINE unsigned team_members() {
  return 0xFFFFFFFFU >> (32 - blockDim.x) << (threadIdx.y * blockDim.x);
}

// The first barrier keeps a fast thread from writing what a slow one has yet to read.
template <class Work>
KERNEL_INLINE void for_each(int count, Work work) {
  __syncwarp(team_members());
  for (int i = team_rank(); i < count; i += team_size()) work(i);
  __syncwarp(team_members());
}

template <class Number, class Measure, class Store>
KERNEL_INLINE Number running_sum(int count, Measure measure, Store store) {
  const unsigned members = team_members();
  __syncwarp(members);
  Number total = {};
  for (int first = 0; first < count; first += team_size()) {
    const int i = first + team_rank();
    using Item = decltype(measure(i));
    const Item item = i < count ? measure(i) : Item();
    const Number amount = item.amount;
    Number sum = amount;
    for (int distance = 1; distance < team_size(); distance *= 2) {
      const Number earlier = __shfl_up_sync(members, sum, distance, team_size());
      if (team_rank() >= distance) sum += earlier;
    }
    if (i < count) store(i, item, total + (sum - amount));
    total += __shfl_sync(members, sum, team_size() - 1, team_size());
  }
  __syncwarp(members);
  return total;
}

KERNEL_INLINE int take_ticket(int& counter) { return atomicAdd(&counter, 1); }

}  // namespace KERNEL_NAMESPACE
