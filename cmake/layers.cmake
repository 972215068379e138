# The layers of lib/.
#
# The source root is on no layer's include path. Each layer gets a folder in the build tree that
# holds a link to its own sources alone, and passes that on to the layers that use it. So including
# a header of a later layer does not compile.

# expose_folder(TARGET SCOPE FOLDER) lets TARGET include "FOLDER/...".
function(expose_folder target scope folder)
  get_filename_component(name ${folder} NAME)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# The kernels' headers, without their code.
add_library(steel_sweep_lib_kernels INTERFACE)
expose_folder(steel_sweep_lib_kernels INTERFACE kernels)

# For what lies outside the layers: the programs, the tests and the kernels themselves.
add_library(steel_sweep_source_root INTERFACE)
target_include_directories(steel_sweep_source_root INTERFACE ${PROJECT_SOURCE_DIR})

# add_layer(NAME [USES LAYER...] [PUBLIC LIBRARY...] [PRIVATE LIBRARY...]) builds lib/NAME.
function(add_layer name)
  cmake_parse_arguments(layer "" "" "USES;PUBLIC;PRIVATE" ${ARGN})
  set(target steel_sweep_lib_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  group_by_folder(${target})
  expose_folder(${target} PUBLIC lib/${name})
  list(TRANSFORM layer_USES PREPEND steel_sweep_lib_)
  target_link_libraries(${target}
    PUBLIC steel_sweep_settings ${layer_USES} ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  # Eigen's own SIMD sums in an order, and fuses in a way, that depends on the processor.
  target_compile_definitions(${target} PUBLIC EIGEN_DONT_VECTORIZE)
  if(STEEL_SWEEP_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()
