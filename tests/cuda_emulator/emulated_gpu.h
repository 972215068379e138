// A GPU for machines that have none. It is a process of its own, made before the test's data, so a
// kernel cannot follow a pointer of the host's, and the host cannot touch the GPU's memory except
// by a copy. Each allocation lies between pages that fault.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>

#include "tests/cuda_emulator/threads.h"

namespace emulator {

// Only one Gpu exists at a time, and all CUDA calls go to it.
class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  Order order = Order::kForward;
  int multiprocessors = 132;
  std::size_t capacity = std::size_t{1} << 30U;  // Bytes.
  std::size_t unannounced = 0;                   // Bytes that another program takes later.
  float launch_milliseconds = 1;
  long long failing_call = -1;  // A CUDA call fails when `calls` has this value.
  std::function<void(Kernel&)> before_launch;

  long long calls = 0;  // Counts CUDA calls, except those that only release a resource.
  long long barriers = 0;
  std::size_t stack_bytes = 0;  // For each thread, as it was last set.
  std::size_t bytes_fetched = 0;
  int events = 0;
  float clock = 0;                                      // ms
  std::map<const std::byte*, std::size_t> allocations;  // Sizes by address.

  bool fails_now() { return calls++ == failing_call; }
  std::size_t free_bytes() const;
  std::byte* allocate(std::size_t bytes);
  bool release(void* address);

  // with_access lets the host touch whichever of the two ranges lie on the GPU while `work` runs.
  // It returns false if a range overruns its allocation.
  struct Stretch {
    const void* first;
    std::size_t bytes;
  };
  bool with_access(Stretch target, Stretch source, const std::function<void()>& work);
  bool holds(const void* address) const;

  // Returns false if the GPU has crashed.
  bool run(const Kernel& kernel);

 private:
  struct Request;

  bool ask(const Request& request);
  [[noreturn]] void serve() const;

  std::byte* arena_;
  std::size_t next_ = 0;
  int socket_;
  pid_t process_;
};

}  // namespace emulator
