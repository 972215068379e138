cmake_minimum_required(VERSION 3.22)
project(towers LANGUAGES CXX)

set(STEEL_SWEEP_URL "" CACHE STRING "A git URL to build steel-sweep from, if it is not installed")
if(STEEL_SWEEP_URL)
  include(FetchContent)
  FetchContent_Declare(steel_sweep GIT_REPOSITORY ${STEEL_SWEEP_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(steel_sweep)
else()
  find_package(steel_sweep 0.1 REQUIRED)
endif()

add_executable(towers main.cpp)
target_link_libraries(towers PRIVATE steel_sweep::sim)
