set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(steel-sweep steel-sweep/arguments.cpp steel-sweep/console.cpp steel-sweep/main.cpp)
target_link_libraries(steel-sweep PRIVATE steel_sweep CLI11::CLI11)

if(STEEL_SWEEP_BENCHMARKS)
  add_executable(steel-bench steel-bench/main.cpp)
  target_link_libraries(steel-bench PRIVATE steel_sweep benchmark::benchmark)
endif()
