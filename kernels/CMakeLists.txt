set(CMAKE_CXX_VISIBILITY_PRESET hidden)  # So that position-independent code costs nothing.
add_library(steel_sweep_kernels STATIC)
target_link_libraries(steel_sweep_kernels PRIVATE steel_sweep_settings steel_sweep_source_root)

# One source, compiled once for each lane width. Only the wide copies may use AVX.
set(widths 1 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND widths 8 16)
  set(options_8 -mavx2)
  set(options_16 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
endif()
# GCC copies a record 16 bytes at a time, or by `rep movs`. Reading a wide vector from that stalls.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12 AND options_8)
  set(copying -mstringop-strategy=vector_loop --param=sra-max-scalarization-size-Ospeed=4096
    -finline-limit=2000)
  list(APPEND options_1 ${copying} -fno-tree-vectorize)
  list(APPEND options_4 ${copying})
  list(APPEND options_8 ${copying} -mmove-max=256 -mstore-max=256)
  list(APPEND options_16 ${copying} -mmove-max=512 -mstore-max=512)
endif()
foreach(width IN LISTS widths)
  add_library(steel_sweep_lanes${width} OBJECT backends/cpu.cpp)
  target_compile_definitions(steel_sweep_lanes${width} PRIVATE STEEL_SWEEP_LANES=${width})
  target_compile_options(steel_sweep_lanes${width} PRIVATE ${options_${width}})
  target_link_libraries(steel_sweep_lanes${width} PRIVATE steel_sweep_settings steel_sweep_source_root)
  target_sources(steel_sweep_kernels PRIVATE $<TARGET_OBJECTS:steel_sweep_lanes${width}>)
endforeach()

if(STEEL_SWEEP_HAS_CUDA)
  target_sources(steel_sweep_kernels PRIVATE backends/cuda.cu)

  target_compile_definitions(steel_sweep_kernels PRIVATE STEEL_SWEEP_LANES=1)
  # As on the CPU: no fusing, no approximate division or root, and no flushing to zero.
  target_compile_options(steel_sweep_kernels PRIVATE ${STEEL_SWEEP_CUDA_CODES} --threads=0
    --fmad=false --prec-div=true --prec-sqrt=true --ftz=false
    --no-compress  # So that scripts/check-portability can read the PTX that is shipped.
    --expt-relaxed-constexpr  # For std::min, std::array and their like in kernels/measure.
    $<$<BOOL:${STEEL_SWEEP_WERROR}>:--Werror=all-warnings>)
else()
  target_sources(steel_sweep_kernels PRIVATE backends/no_cuda.cpp)
endif()
