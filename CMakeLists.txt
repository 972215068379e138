cmake_minimum_required(VERSION 3.22)

file(STRINGS lib/base/version.h version_line REGEX "kVersion")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(steel-sweep VERSION ${version} LANGUAGES CXX)

option(STEEL_SWEEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STEEL_SWEEP_BENCHMARKS "Build steel-bench" ${PROJECT_IS_TOP_LEVEL})
option(STEEL_SWEEP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(STEEL_SWEEP_WERROR "Treat compiler warnings as errors" OFF)
option(STEEL_SWEEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(STEEL_SWEEP_FUZZ "Build the libFuzzer targets, which need Clang" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(kernels)
add_subdirectory(lib)
add_subdirectory(apps)
if(STEEL_SWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
