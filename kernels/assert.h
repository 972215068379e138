// Assertions for code that runs inside a step. The rest of the program uses `assert`.
//
// They cost too much to keep in the program, so they are on only under the sanitizers and in the
// CUDA emulator, which between them take every kernel through the tests.
#pragma once

#if defined(STEEL_SWEEP_SANITIZE) || defined(STEEL_SWEEP_CUDA_EMULATOR)
#include <cassert>
#define KERNEL_ASSERT(condition) assert(condition)
#else
#define KERNEL_ASSERT(condition) static_cast<void>(0)
#endif
