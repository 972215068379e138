// Marks code that does not depend on the lane width, and that the host and a GPU both run.
#pragma once

#include "kernels/assert.h"

#if defined(__CUDACC__)
#define SHARED __device__ inline
#define SHARED_INLINE __device__ __forceinline__
#define SHARED_APART __device__ __noinline__ inline
#else
#define SHARED inline
// A SHARED_INLINE function emits no symbol, so code of any lane width may call it; see interface.h.
#define SHARED_INLINE inline __attribute__((always_inline))
#define SHARED_APART inline
#endif
