file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_library(steel_sweep STATIC ${sources})
group_by_folder(steel_sweep)
set_target_properties(steel_sweep PROPERTIES CXX_VISIBILITY_PRESET hidden)

# Apart, because a target with generated sources compiles nothing until all that it links is built.
add_library(steel_sweep_embedded OBJECT)
set_target_properties(steel_sweep_embedded PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(steel_sweep_embedded PRIVATE steel_sweep_settings)
target_sources(steel_sweep PRIVATE $<TARGET_OBJECTS:steel_sweep_embedded>)
set(worker ${PROJECT_SOURCE_DIR}/python/steel_sweep/worker)
file(GLOB worker_files CONFIGURE_DEPENDS ${worker}/*.py ${worker}/*.txt)
embed(steel_sweep_embedded worker_files ${worker} ${worker_files})
file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
embed(steel_sweep_embedded page_files ${PROJECT_SOURCE_DIR}/web ${page_files} ${THREE_JS} ${CHART_JS})
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/* ${PROJECT_SOURCE_DIR}/sweeps/*)
embed(steel_sweep_embedded example_files ${PROJECT_SOURCE_DIR} ${examples})

target_link_libraries(steel_sweep
  PUBLIC steel_sweep_settings fmt::fmt
  PRIVATE steel_sweep_kernels Eigen3::Eigen nlohmann_json::nlohmann_json OpenSSL::Crypto
          Threads::Threads yaml-cpp::yaml-cpp plain::assimp plain::console_bridge plain::muparser
          plain::qhull_r plain::tinyxml2 plain::urdfdom_model)

# Eigen's own SIMD sums in an order, and fuses in a way, that depends on the processor.
target_compile_definitions(steel_sweep PUBLIC EIGEN_DONT_VECTORIZE)
