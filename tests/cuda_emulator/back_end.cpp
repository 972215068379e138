// The real CUDA source, compiled for the emulated GPU.
#include "kernels/backends/cuda.cu"

namespace steel_sweep::kernels::cuda {

View views[kWarpSize];

}  // namespace steel_sweep::kernels::cuda
