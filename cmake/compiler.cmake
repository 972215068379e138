# Settings that every target of the project takes from `steel_sweep_settings`.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # It all goes into the shared library too.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, a wheel's build and one of another checkout reuse these objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

add_library(steel_sweep_settings INTERFACE)

# A fused multiply-add rounds once where other machines round twice, so contraction is off in
# everything that feeds a step. Without errno, sqrt is one instruction.
set(cxx_options -ffp-contract=off -fno-math-errno -fno-semantic-interposition
  -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wdouble-promotion)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 sees an overlap in every `"text" + std::string` (its bug 105329).
  list(APPEND cxx_options -Wno-restrict)
endif()
list(APPEND cxx_options -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(STEEL_SWEEP_WERROR)
  list(APPEND cxx_options -Werror)
endif()
if(STEEL_SWEEP_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND cxx_options ${sanitizers} -D_GLIBCXX_ASSERTIONS -DSTEEL_SWEEP_SANITIZE)
  target_link_options(steel_sweep_settings INTERFACE ${sanitizers})
endif()
target_compile_options(steel_sweep_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")

# Most of a source's compile time goes on the standard headers, so a folder's sources are compiled as
# one. Names in their anonymous namespaces must therefore differ.
function(group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    # Nobody edits and rebuilds under the sanitizers, so there a whole layer of lib/ is one unit.
    if(STEEL_SWEEP_SANITIZE)
      string(REGEX REPLACE "/.*" "" folder ${folder})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
