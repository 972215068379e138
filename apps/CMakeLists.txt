set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(steel-sweep
  steel-sweep/arguments.cpp
  steel-sweep/check_commands.cpp
  steel-sweep/commands.cpp
  steel-sweep/console.cpp
  steel-sweep/fit_command.cpp
  steel-sweep/flags.cpp
  steel-sweep/main.cpp
  steel-sweep/manuals.cpp
  steel-sweep/model_commands.cpp
  steel-sweep/run_command.cpp)
group_by_folder(steel-sweep)
target_link_libraries(steel-sweep PRIVATE steel_sweep CLI11::CLI11)

if(STEEL_SWEEP_BENCHMARKS)
  add_executable(steel-bench steel-bench/main.cpp)
  target_link_libraries(steel-bench PRIVATE steel_sweep benchmark::benchmark)
endif()

# Jolt and Bullet are peers to time against, never dependencies. scripts/bench fetches them.
find_package(Jolt QUIET)
find_package(Bullet MODULE QUIET)
if(Jolt_FOUND AND BULLET_FOUND)
  add_executable(steel-peers EXCLUDE_FROM_ALL
    steel-peers/bullet.cpp steel-peers/contests.cpp steel-peers/jolt.cpp steel-peers/main.cpp
    steel-peers/peers.cpp)
  target_include_directories(steel-peers SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  # In `Release` its target asks for a profiler and a renderer, which the library was built without.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "JPH_PROFILE_ENABLED|JPH_DEBUG_RENDERER")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
  target_link_libraries(steel-peers PRIVATE steel_sweep Jolt::Jolt ${BULLET_LIBRARIES})
endif()
