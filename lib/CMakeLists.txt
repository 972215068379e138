add_library(steel_sweep STATIC
  base/caps.cpp
  base/digest.cpp
  base/error.cpp
  base/files.cpp
  base/output_folder.cpp
  base/parallel.cpp
  base/portable_math.cpp
  base/text.cpp
  input/encoding.cpp
  input/expression.cpp
  input/fields.cpp
  input/node.cpp
  input/stored_json.cpp
  input/yaml.cpp
  settings/external_solvers.cpp
  settings/option.cpp
  settings/solvers.cpp
  settings/steel_options.cpp
  scene/read_body.cpp
  scene/read_cloth.cpp
  scene/read_joint.cpp
  scene/read_material.cpp
  scene/read_scene.cpp
  scene/scene.cpp
  model/controls.cpp
  model/kinematics.cpp
  model/mass_properties.cpp
  model/model.cpp
  model/trees.cpp
  metrics/joint_kinds.cpp
  metrics/kinds.cpp
  metrics/meter.cpp
  metrics/read_metrics.cpp
  plan/features.cpp
  plan/grid.cpp
  plan/limits.cpp
  plan/notes.cpp
  plan/plan.cpp
  plan/references.cpp
  plan/resolve.cpp
  plan/sweep.cpp
  engine/choose_engine.cpp
  engine/cpu_engine.cpp
  engine/cuda_engine.cpp
  engine/packing.cpp
  engine/schedule.cpp
  engine/topology.cpp
  external/coordinates.cpp
  external/engines.cpp
  external/mjcf.cpp
  external/newton_joints.cpp
  external/newton_scene.cpp
  external/newton_script.cpp
  external/process.cpp
  external/protocol.cpp
  external/python_text.cpp
  external/read_options.cpp
  external/setup.cpp
  external/worker_batch.cpp
  run/contact_marks.cpp
  run/cost.cpp
  run/fall_through.cpp
  run/health.cpp
  run/insights.cpp
  run/reference_tracks.cpp
  run/run_plan.cpp
  run/runaway.cpp
  run/simulate.cpp
  run/supplied_energy.cpp
  run/verdict.cpp
  check/body_faults.cpp
  check/check.cpp
  check/contact_faults.cpp
  check/joint_faults.cpp
  check/mechanics.cpp
  check/verify.cpp
  report/check_json.cpp
  report/check_tables.cpp
  run/cost_model.cpp
  tune/search.cpp
  tune/space.cpp
  tune/tune.cpp
  compare/compare.cpp
  report/compare_report.cpp
  report/cost_table.cpp
  report/engine_tables.cpp
  report/json.cpp
  report/junit.cpp
  report/option_tables.cpp
  report/profile_table.cpp
  report/replay_json.cpp
  session/results_folder.cpp
  report/results_json.cpp
  report/run_tables.cpp
  report/stored_run.cpp
  report/table.cpp
  report/tune_report.cpp
  report/tuned_sweep.cpp
  page/assemble.cpp
  page/check_replay.cpp
  page/page.cpp
  page/page_data.cpp
  session/estimate.cpp
  session/journal.cpp
  session/session.cpp
  session/shards.cpp
  session/survey.cpp
  cluster/slurm.cpp
)
group_by_folder(steel_sweep)

file(GLOB worker_files CONFIGURE_DEPENDS external/worker/*.py external/worker/*.txt)
embed(steel_sweep worker_files ${CMAKE_CURRENT_SOURCE_DIR}/external/worker ${worker_files})
file(GLOB page_files CONFIGURE_DEPENDS page/web/*)
embed(steel_sweep page_files ${CMAKE_CURRENT_SOURCE_DIR}/page/web ${page_files} ${THREE_JS} ${CHART_JS})

target_link_libraries(steel_sweep
  PUBLIC steel_sweep_settings fmt::fmt
  PRIVATE steel_sweep_kernels Eigen3::Eigen muparser::library nlohmann_json::nlohmann_json
          OpenSSL::Crypto Threads::Threads yaml-cpp::yaml-cpp)

# Eigen's own SIMD sums in an order, and fuses in a way, that depends on the processor.
target_compile_definitions(steel_sweep PUBLIC EIGEN_DONT_VECTORIZE)
