# Third-party libraries, all from the system. scripts/setup.sh names their Debian packages.

find_package(CLI11 2 QUIET)
find_path(csv_INCLUDE_DIR csv.h)
if(SKBUILD AND NOT (CLI11_FOUND AND csv_INCLUDE_DIR))
  file(READ ${PROJECT_SOURCE_DIR}/scripts/setup.sh setup)
  string(REGEX MATCH "program_packages=\\(([^)]*)" setup "${setup}")
  string(REGEX REPLACE "[ \n]+" " " packages "${CMAKE_MATCH_1}")
  message(FATAL_ERROR "A build from source needs system libraries. Install a wheel, or on Debian or "
    "Ubuntu first run: sudo apt-get install python3-dev ${packages}")
endif()

find_package(Threads REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)

# Before 0.8 its target has no namespace.
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Not every distribution ships these with a CMake package that works without C and Boost.
function(find_plain_library name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES urdfdom urdfdom_headers REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(plain::${name} UNKNOWN IMPORTED)
  set_target_properties(plain::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()
find_plain_library(assimp assimp/Importer.hpp)
find_plain_library(console_bridge console_bridge/console.h)
find_plain_library(csv csv.h)
find_plain_library(muparser muParser.h)
find_plain_library(nlopt nlopt.h)
find_plain_library(qhull_r libqhull_r/qhull_ra.h)
find_plain_library(tinyxml2 tinyxml2.h)
find_plain_library(urdfdom_model urdf_parser/urdf_parser.h)
find_plain_library(utf8proc utf8proc.h)

# The page's libraries, which are built into the program: three.js r111 and Chart.js 3.
find_file(THREE_JS three.min.js PATHS /usr/share/javascript/three REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# The terms of what is built into the program, as the system's packages of them give those.
set(built_in_packages libjs-three libjs-chart.js libcli11-dev libeigen3-dev libfmt-dev
  nlohmann-json3-dev liburdfdom-headers-dev)
function(install_terms destination)
  foreach(package IN LISTS ARGN)
    file(REAL_PATH /usr/share/doc/${package}/copyright terms)
    install(FILES ${terms} DESTINATION ${destination} RENAME ${package} OPTIONAL)
  endforeach()
endfunction()

if(STEEL_SWEEP_TESTS)
  find_package(GTest REQUIRED)
  find_plain_library(boost_context boost/context/fiber.hpp)
endif()
if(STEEL_SWEEP_BENCHMARKS)
  find_package(benchmark REQUIRED)
endif()

# The CUDA back end takes minutes to compile for each architecture, so by default only a machine
# with a GPU builds it, and only for that GPU.
set(wants_cuda ${STEEL_SWEEP_CUDA})
if(STEEL_SWEEP_CUDA STREQUAL AUTO)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" capabilities "${capabilities}")
  string(REGEX REPLACE "[.\n]" "" own_architectures "${capabilities}")
  list(REMOVE_DUPLICATES own_architectures)
  list(LENGTH own_architectures wants_cuda)
endif()

if(wants_cuda)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      # The source is compiled once, to PTX for the oldest GPU. That is kept for any newer one, and is
      # made into machine code for those that the toolkit knows.
      set(architectures ${own_architectures})
      if(NOT own_architectures)
        set(architectures 80 90 120)
      endif()
      set(oldest ${architectures} 80)
      list(SORT oldest COMPARE NATURAL)
      list(GET oldest 0 oldest)
      execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known_codes)
      set(codes compute_${oldest})
      foreach(architecture IN LISTS architectures)
        if(known_codes MATCHES "sm_${architecture}\n")
          string(APPEND codes ",sm_${architecture}")
        endif()
      endforeach()
      set(STEEL_SWEEP_CUDA_CODES --gpu-architecture=compute_${oldest} --gpu-code=${codes})
      set(CMAKE_CUDA_ARCHITECTURES OFF)
    endif()
    # The kernels need nothing of C++20, which CMake cannot ask of nvcc before 3.25.2.
    set(CMAKE_CUDA_STANDARD 17)
    enable_language(CUDA)
    set(STEEL_SWEEP_HAS_CUDA ON)
  endif()
endif()
