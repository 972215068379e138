# Each folder is a library that may use only those before it. add_layer is in cmake/layers.cmake.
add_layer(base PUBLIC fmt::fmt PRIVATE TBB::tbb plain::utf8proc)
add_layer(model USES base kernels PRIVATE Eigen3::Eigen plain::qhull_r)
add_layer(sim USES model PRIVATE steel_sweep_kernels)
add_layer(measure USES sim)
add_layer(io USES measure
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json OpenSSL::Crypto yaml-cpp::yaml-cpp plain::assimp
          plain::console_bridge plain::csv plain::muparser plain::tinyxml2 plain::urdfdom_model)
add_layer(remote USES io PRIVATE nlohmann_json::nlohmann_json plain::tinyxml2 Threads::Threads)
add_layer(study USES remote PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json plain::nlopt)
add_layer(report USES study PRIVATE nlohmann_json::nlohmann_json plain::tinyxml2)

# For the programs and the tests, which may use every layer.
add_library(steel_sweep INTERFACE)
target_link_libraries(steel_sweep INTERFACE steel_sweep_lib_report steel_sweep_source_root)

# Apart, because a target with generated sources compiles nothing until all that it links is built.
add_library(steel_sweep_embedded OBJECT)
set_target_properties(steel_sweep_embedded PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(steel_sweep_embedded PRIVATE steel_sweep_settings steel_sweep_source_root)
target_sources(steel_sweep_lib_io PRIVATE $<TARGET_OBJECTS:steel_sweep_embedded>)
set(worker ${PROJECT_SOURCE_DIR}/python/steel_sweep/worker)
file(GLOB worker_files CONFIGURE_DEPENDS ${worker}/*.py ${worker}/*.txt)
embed(steel_sweep_embedded worker_files ${worker} ${worker_files})
file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
embed(steel_sweep_embedded page_files ${PROJECT_SOURCE_DIR}/web ${page_files} ${THREE_JS} ${CHART_JS})
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/* ${PROJECT_SOURCE_DIR}/sweeps/*)
embed(steel_sweep_embedded example_files ${PROJECT_SOURCE_DIR} ${examples})
