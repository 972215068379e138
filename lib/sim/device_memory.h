// A GPU's memory, with every call checked.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "kernels/backends/cuda.h"
#include "lib/sim/arena.h"

namespace steel_sweep {

// Throws RunError for a failure.
void check_cuda(kernels::cuda::Failure failure, const char* doing);

void copy_across(void* target, const void* source, std::size_t bytes, const char* doing);

struct DeviceRelease {
  // A failure here can only repeat a failure that has already been thrown.
  void operator()(std::byte* memory) const { kernels::cuda::release(memory); }
};
using DeviceBuffer = std::unique_ptr<std::byte, DeviceRelease>;

// Allocates zeroed memory. Throws BatchTooLarge if the GPU is full.
DeviceBuffer allocate_on_device(std::size_t bytes);

// Lists of one use lie together in a few large blocks, so that they cross in a few copies.
class DeviceArena : public Arena {
 public:
  // Sends what has been borrowed or copied since the last time.
  void send();
  void fetch(Use use) override;

  std::size_t bytes() const;

 private:
  struct Block {
    Use use;
    DeviceBuffer memory;
    std::size_t capacity, used = 0, sent = 0;
    std::vector<std::byte> mirror = {};  // Empty for working memory.
  };

  const void* borrow_bytes(const void* source, std::size_t bytes) override;
  const void* copy_bytes(const void* source, std::size_t bytes) override;
  void* zero_bytes(std::size_t bytes, Use use) override;
  const void* host_address(const void* address) const override;

  Block& block_with_room(std::size_t bytes, Use use);

  std::map<const std::byte*, Block> blocks_;  // By their addresses on the device.
  std::map<Use, Block*> latest_;
  std::map<std::pair<const void*, std::size_t>, const void*> borrowed_;
};

}  // namespace steel_sweep
