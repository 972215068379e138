// A GPU for machines that have none. It is a process of its own, made before the test's data, so a
// kernel cannot follow a pointer of the host's, and the host cannot touch the GPU's memory except
// by a copy. Each allocation lies between pages that fault.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>

#include "tests/cuda_emulator/threads.h"

namespace emulator {

// CUDA's calls go to the one that exists.
class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  Order order = Order::kForward;
  int multiprocessors = 132;
  std::size_t capacity = std::size_t{1} << 30U;  // Bytes.
  std::size_t unannounced = 0;                   // Of those, taken by another program later.
  float launch_milliseconds = 1;
  long long failing_call = -1;  // It fails when `calls` has this value.
  std::function<void(Kernel&)> before_launch;

  long long calls = 0;  // But for those that only release.
  long long meetings = 0;
  std::size_t bytes_fetched = 0;
  int events = 0;
  float clock = 0;                                      // ms
  std::map<const std::byte*, std::size_t> allocations;  // And their sizes.

  bool fails_now() { return calls++ == failing_call; }
  std::size_t free_bytes() const;
  std::byte* allocate(std::size_t bytes);
  bool release(void* address);

  // Opens to the host, for the time of `work`, those of the stretches that lie on the GPU. Returns
  // false if one runs out of its allocation.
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
