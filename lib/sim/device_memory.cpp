#include "lib/sim/device_memory.h"

#include <fmt/core.h>

#include "lib/sim/engine.h"

namespace steel_sweep {

void check_cuda(kernels::cuda::Failure failure, const char* doing) {
  if (failure == nullptr) return;
  throw RunError(
      fmt::format("CUDA failed while {}: {}; --device cpu gives the same results", doing, failure));
}

void copy_across(void* target, const void* source, std::size_t bytes, const char* doing) {
  if (bytes > 0) check_cuda(kernels::cuda::copy(target, source, {bytes, 1, bytes, bytes}), doing);
}

DeviceBuffer allocate_on_device(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  std::byte* memory = nullptr;
  const kernels::cuda::Failure failure = kernels::cuda::allocate_zeroed(memory, bytes);
  DeviceBuffer buffer(memory);
  check_cuda(failure, "allocating device memory");
  if (buffer) return buffer;
  throw BatchTooLarge(
      fmt::format("the GPU has no room for {} MB more; --device cpu gives the same results",
                  format_rounded(static_cast<double>(bytes) / 1e6, 3)));
}

DeviceArena::Block& DeviceArena::block_with_room(std::size_t bytes, Use use) {
  constexpr std::size_t kSmallest = std::size_t{1} << 14U;
  constexpr std::size_t kLargest = std::size_t{1} << 26U;
  Block*& block = latest_[use];
  if (block != nullptr && block->used + bytes <= block->capacity) return *block;
  const std::size_t capacity =
      std::max(bytes, block == nullptr ? kSmallest : std::min(2 * block->capacity, kLargest));
  Block made = {use, allocate_on_device(capacity), capacity};
  if (use != Use::kWorking) made.mirror.resize(capacity);
  const std::byte* address = made.memory.get();
  block = &blocks_.emplace(address, std::move(made)).first->second;
  return *block;
}

void* DeviceArena::zero_bytes(std::size_t bytes, Use use) {
  if (bytes == 0) return nullptr;
  bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  Block& block = block_with_room(bytes, use);
  return block.memory.get() + std::exchange(block.used, block.used + bytes);
}

const void* DeviceArena::copy_bytes(const void* source, std::size_t bytes) {
  const auto* address = static_cast<std::byte*>(zero_bytes(bytes, Use::kGiven));
  if (address == nullptr) return nullptr;
  Block& block = *latest_[Use::kGiven];
  std::memcpy(block.mirror.data() + (address - block.memory.get()), source, bytes);
  return address;
}

const void* DeviceArena::borrow_bytes(const void* source, std::size_t bytes) {
  const void*& address = borrowed_[{source, bytes}];
  if (address == nullptr) address = copy_bytes(source, bytes);
  return address;
}

const void* DeviceArena::host_address(const void* address) const {
  const auto* target = static_cast<const std::byte*>(address);
  const auto& [start, block] = *std::prev(blocks_.upper_bound(target));
  return block.mirror.data() + (target - start);
}

void DeviceArena::send() {
  for (auto& [address, block] : blocks_) {
    if (block.use != Use::kGiven) continue;
    const std::size_t first = std::exchange(block.sent, block.used);
    copy_across(block.memory.get() + first, block.mirror.data() + first, block.used - first,
                "sending the model and its metrics");
  }
}

void DeviceArena::fetch(Use use) {
  for (auto& [address, block] : blocks_) {
    if (block.use == use) copy_across(block.mirror.data(), address, block.used, "fetching results");
  }
}

std::size_t DeviceArena::bytes() const {
  std::size_t total = 0;
  for (const auto& [address, block] : blocks_) total += block.capacity;
  return total;
}

}  // namespace steel_sweep
