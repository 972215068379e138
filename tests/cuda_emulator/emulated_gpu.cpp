#include "tests/cuda_emulator/emulated_gpu.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace emulator {
namespace {

constexpr std::size_t kArenaBytes = std::size_t{8} << 30U;  // Address space only.
constexpr std::size_t kPage = 65536;                        // A multiple of any page size.

Gpu* gpu = nullptr;

std::size_t whole_pages(std::size_t bytes) { return (bytes + kPage - 1) / kPage * kPage; }

void protect(const std::byte* first, std::size_t bytes, int access) {
  if (mprotect(const_cast<std::byte*>(first), whole_pages(bytes), access) != 0) std::abort();
}

}  // namespace

struct Gpu::Request {
  enum { kAllocate, kRelease, kRun } action;
  std::byte* first;
  std::size_t bytes;
  Order order;
  Kernel kernel;
};

Gpu::Gpu()
    : arena_(static_cast<std::byte*>(mmap(nullptr, kArenaBytes, PROT_NONE,
                                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  std::array<int, 2> ends{};
  if (arena_ == MAP_FAILED || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0)
    throw std::runtime_error("cannot make the emulated GPU");
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("cannot start the emulated GPU");
  socket_ = ends[process_ == 0 ? 0 : 1];
  close(ends[process_ == 0 ? 1 : 0]);
  if (process_ == 0) serve();
  gpu = this;
}

Gpu::~Gpu() {
  gpu = nullptr;
  close(socket_);
  waitpid(process_, nullptr, 0);
  munmap(arena_, kArenaBytes);
}

void Gpu::serve() const {
  for (Request request{}; recv(socket_, &request, sizeof request, 0) == sizeof request;) {
    const std::size_t pages = whole_pages(request.bytes);
    long long answer = 0;
    if (request.action == Request::kAllocate) {
      protect(request.first, pages, PROT_READ | PROT_WRITE);
      ASAN_POISON_MEMORY_REGION(request.first + request.bytes, pages - request.bytes);
      std::memset(request.first, 0xA5, request.bytes);
    } else if (request.action == Request::kRelease) {
      ASAN_UNPOISON_MEMORY_REGION(request.first + request.bytes, pages - request.bytes);
      madvise(request.first, pages, MADV_REMOVE);
      protect(request.first, pages, PROT_NONE);
    } else {
      answer = run_threads(request.kernel, request.order);
    }
    send(socket_, &answer, sizeof answer, MSG_NOSIGNAL);
  }
  _exit(0);
}

bool Gpu::ask(const Request& request) {
  long long answer = 0;
  const bool lives = send(socket_, &request, sizeof request, MSG_NOSIGNAL) == sizeof request &&
                     recv(socket_, &answer, sizeof answer, 0) == sizeof answer;
  barriers += answer;
  return lives;
}

std::size_t Gpu::free_bytes() const {
  std::size_t free = capacity;
  for (const auto& [first, bytes] : allocations) free -= bytes;
  return free;
}

std::byte* Gpu::allocate(std::size_t bytes) {
  if (allocations.empty()) next_ = 0;
  if (bytes + unannounced > free_bytes() || next_ + bytes + 3 * kPage > kArenaBytes) return nullptr;
  std::byte* first = arena_ + next_ + kPage;
  next_ += kPage + whole_pages(bytes);
  allocations[first] = bytes;
  ask({Request::kAllocate, first, bytes, order, {}});
  return first;
}

bool Gpu::release(void* address) {
  const auto entry = allocations.extract(static_cast<std::byte*>(address));
  return entry &&
         ask({Request::kRelease, static_cast<std::byte*>(address), entry.mapped(), order, {}});
}

bool Gpu::holds(const void* address) const {
  return address >= arena_ && address < arena_ + kArenaBytes;
}

bool Gpu::with_access(Stretch target, Stretch source, const std::function<void()>& work) {
  const auto set_access = [&](Stretch stretch, int access) {
    if (!holds(stretch.first)) return true;
    const auto* start = static_cast<const std::byte*>(stretch.first);
    const auto later = allocations.upper_bound(start);
    if (later == allocations.begin()) return false;
    const auto [first, bytes] = *std::prev(later);
    protect(first, bytes, access);
    return start + stretch.bytes <= first + bytes;
  };
  const bool fits =
      set_access(source, PROT_READ | PROT_WRITE) && set_access(target, PROT_READ | PROT_WRITE);
  if (fits) work();
  set_access(source, PROT_NONE);
  set_access(target, PROT_NONE);
  return fits;
}

bool Gpu::run(const Kernel& kernel) { return ask({Request::kRun, nullptr, 0, order, kernel}); }

cudaError_t launch(Kernel& kernel) {
  if (gpu->fails_now() || kernel.grid.x == 0) return cudaErrorInvalidValue;
  if (gpu->before_launch) gpu->before_launch(kernel);
  gpu->clock += gpu->launch_milliseconds;
  return gpu->run(kernel) ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace emulator

// NOLINTBEGIN(readability-identifier-naming)
using emulator::gpu;

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error", "out of memory", "invalid argument", "the kernel crashed"}.at(
      error);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"Emulated GPU", gpu->multiprocessors};
  return cudaDeviceSynchronize();
}

cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, std::size_t value) {
  gpu->stack_bytes = value;
  return cudaDeviceSynchronize();
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *free_bytes = gpu->free_bytes();
  *total_bytes = gpu->capacity;
  return cudaDeviceSynchronize();
}

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  if (gpu->fails_now()) return cudaErrorInvalidValue;
  *address = gpu->allocate(bytes);
  return *address != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* address) {
  return gpu->release(address) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemset(void* address, int value, std::size_t bytes) {
  const bool is_done =
      !gpu->fails_now() && gpu->holds(address) &&
      gpu->with_access({address, bytes}, {}, [&] { std::memset(address, value, bytes); });
  return is_done ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(target, bytes, source, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t bytes, std::size_t rows,
                         cudaMemcpyKind /*kind*/) {
  if (gpu->fails_now() || bytes > std::min(target_pitch, source_pitch))
    return cudaErrorInvalidValue;
  if (!gpu->holds(target)) gpu->bytes_fetched += rows * bytes;
  const auto copy = [&] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(static_cast<std::byte*>(target) + row * target_pitch,
                  static_cast<const std::byte*>(source) + row * source_pitch, bytes);
  };
  const bool fits = gpu->with_access({target, (rows - 1) * target_pitch + bytes},
                                     {source, (rows - 1) * source_pitch + bytes}, copy);
  return fits ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  if (gpu->fails_now()) return cudaErrorInvalidValue;
  *event = new float();
  ++gpu->events;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event) {
  *event = gpu->clock;
  return cudaDeviceSynchronize();
}

// NOLINTNEXTLINE(readability-non-const-parameter)
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = *end - *start;
  return cudaDeviceSynchronize();
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {  // NOLINT(readability-non-const-parameter)
  delete event;
  --gpu->events;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return gpu->fails_now() ? cudaErrorInvalidValue : cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
