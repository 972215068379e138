# Shared, with everything else linked in and hidden, so that its users need none of our dependencies'
# headers and we may change anything behind include/.
add_library(steel_sweep_sim SHARED worlds.cpp)
add_library(steel_sweep::sim ALIAS steel_sweep_sim)
target_link_libraries(steel_sweep_sim PRIVATE steel_sweep_lib_study)
target_compile_features(steel_sweep_sim PUBLIC cxx_std_17)
target_include_directories(steel_sweep_sim PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(steel_sweep_sim PRIVATE
  -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,--as-needed)
set_target_properties(steel_sweep_sim PROPERTIES
  OUTPUT_NAME steel-sweep EXPORT_NAME sim VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
