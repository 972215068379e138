// The real CUDA source, compiled for the pretend card.
#include "kernels/backends/cuda.cu"

namespace steel_sweep::kernels::cuda {

View views[kWarpSize];

}  // namespace steel_sweep::kernels::cuda
