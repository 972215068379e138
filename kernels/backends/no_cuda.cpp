// Stands in for cuda.cu in a build without the CUDA Toolkit: every call fails, and says why.
#include "kernels/backends/cuda.h"

namespace steel_sweep::kernels::cuda {

constexpr Failure kNotBuilt =
    "this program was built without CUDA (configure with -DSTEEL_SWEEP_CUDA=ON)";

Failure describe_device(DeviceInfo& /*info*/) { return kNotBuilt; }
Failure allocate_zeroed(std::byte*& /*memory*/, std::size_t /*bytes*/) { return kNotBuilt; }
Failure release(std::byte* /*memory*/) { return kNotBuilt; }
Failure copy(void* /*target*/, const void* /*source*/, Rows /*rows*/) { return kNotBuilt; }
Failure advance(const Launch& /*launch*/, float& /*milliseconds*/) { return kNotBuilt; }

}  // namespace steel_sweep::kernels::cuda
