add_library(test_support STATIC support/steering.cpp support/support.cpp)
group_by_folder(test_support)
target_compile_options(test_support PRIVATE -O0)
target_link_libraries(test_support PUBLIC steel_sweep GTest::gtest_main)
target_compile_definitions(test_support PUBLIC
  STEEL_SWEEP_LANES=1 STEEL_SWEEP_ROOT="${PROJECT_SOURCE_DIR}")

add_executable(fake-worker fake_worker/main.cpp)
target_link_libraries(fake-worker PRIVATE steel_sweep_settings nlohmann_json::nlohmann_json)
target_compile_options(fake-worker PRIVATE -O0)

add_executable(steel-sweep-tests
  kernels/collision_test.cpp
  kernels/friction_test.cpp
  lib/batch_test.cpp
  lib/check_test.cpp
  lib/engine_test.cpp
  lib/input_test.cpp
  lib/joint_input_test.cpp
  lib/library_test.cpp
  lib/mesh_formats_test.cpp
  lib/metrics_test.cpp
  lib/monitor_test.cpp
  lib/plan_test.cpp
  lib/randomize_test.cpp
  lib/report_test.cpp
  lib/status_test.cpp
  lib/target_test.cpp
  lib/tune_test.cpp
  lib/validity_test.cpp
  physics/actuation_test.cpp
  physics/closed_form_test.cpp
  physics/contact_options_test.cpp
  physics/dense_solve_test.cpp
  physics/fidelity_test.cpp
  physics/joint_dynamics_test.cpp
  physics/joint_test.cpp
  physics/joint_tutorials_test.cpp
  physics/published_test.cpp
  physics/random_scenes_test.cpp
  physics/reference_solver_test.cpp
  physics/mesh_collision_test.cpp
  physics/meshes_test.cpp
  physics/shapes_test.cpp
  physics/mujoco_lanes_test.cpp
  physics/solvers_test.cpp
  physics/transmissions_test.cpp
  physics/user_cases_test.cpp
  program/advice_test.cpp
  program/diff_test.cpp
  program/gates_test.cpp
  program/fit_test.cpp
  program/goals_test.cpp
  program/import_test.cpp
  program/kept_results_test.cpp
  program/model_gate_test.cpp
  program/program_test.cpp
  program/replay_series_test.cpp
  program/noise_test.cpp
  program/session_test.cpp
  program/stored_files_test.cpp
  program/trajectory_test.cpp
  program/verdicts_test.cpp
  program/worker_test.cpp)
target_link_libraries(steel-sweep-tests PRIVATE
  test_support steel_sweep::sim Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_definitions(steel-sweep-tests PRIVATE
  STEEL_SWEEP_PROGRAM="$<TARGET_FILE:steel-sweep>"
  STEEL_SWEEP_FAKE_WORKER="$<TARGET_FILE:fake-worker>")
add_dependencies(steel-sweep-tests steel-sweep fake-worker)
group_by_folder(steel-sweep-tests)
# The time goes in the library, and the tests' own code builds twice as fast unoptimised.
target_compile_options(steel-sweep-tests PRIVATE -O0)

# A program of its own, because its build of cuda.cu takes the place of nvcc's at link time.
add_executable(steel-sweep-cuda-emulator
  cuda_emulator/back_end.cpp cuda_emulator/emulated_gpu.cpp
  cuda_emulator/cuda_emulator_test.cpp cuda_emulator/threads.cpp)
target_include_directories(steel-sweep-cuda-emulator PRIVATE cuda_emulator)
target_compile_definitions(steel-sweep-cuda-emulator PRIVATE STEEL_SWEEP_CUDA_EMULATOR)
target_link_libraries(steel-sweep-cuda-emulator PRIVATE test_support plain::boost_context)

# These need Newton and MuJoCo, or Slurm, so scripts build and run them, and ctest does not.
add_executable(steel-sweep-live EXCLUDE_FROM_ALL engines/live_test.cpp engines/mjcf_test.cpp engines/mujoco_lanes_live_test.cpp
  engines/diff_test.cpp engines/fit_test.cpp engines/hand_over_test.cpp engines/own_file_test.cpp engines/steering_test.cpp)
group_by_folder(steel-sweep-live)
add_executable(steel-sweep-slurm EXCLUDE_FROM_ALL cluster/slurm_test.cpp)
foreach(target steel-sweep-live steel-sweep-slurm)
  target_link_libraries(${target} PRIVATE test_support nlohmann_json::nlohmann_json)
  target_compile_definitions(${target} PRIVATE STEEL_SWEEP_PROGRAM="$<TARGET_FILE:steel-sweep>")
  target_compile_options(${target} PRIVATE -O0)
  add_dependencies(${target} steel-sweep)
endforeach()

# For scripts/check-portability.
add_executable(record-packs EXCLUDE_FROM_ALL portability/record_packs.cpp)
target_link_libraries(record-packs PRIVATE steel_sweep steel_sweep_kernels)
target_compile_options(record-packs PRIVATE -O0)

if(STEEL_SWEEP_FUZZ)
  add_executable(steel-sweep-fuzz fuzz/main.cpp)
  target_link_libraries(steel-sweep-fuzz PRIVATE steel_sweep nlohmann_json::nlohmann_json)
  target_link_options(steel-sweep-fuzz PRIVATE -fsanitize=fuzzer)
endif()

include(GoogleTest)
gtest_discover_tests(steel-sweep-cuda-emulator DISCOVERY_TIMEOUT 60)
gtest_discover_tests(steel-sweep-tests DISCOVERY_TIMEOUT 60)

if(TARGET steel-bench)
  add_test(NAME Benchmark.Runs
    COMMAND steel-bench ${PROJECT_SOURCE_DIR}/scenes/ball.yaml --benchmark_filter=lanes:4)
endif()
