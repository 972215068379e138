#include "lib/report/run_record.h"

namespace steel_sweep {

RunRecord planned_record_of(const Run& run) {
  return {run.id,
          run.label,
          run.compiled->scene_name,
          run.compiled->fingerprint.substr(0, 12),
          run.settings.entries(),
          run.limits};
}

RunRecord record_of(const Run& run, const RunResult& result) {
  RunRecord record = planned_record_of(run);
  record.status = name_of(result.diagnosis.status);
  record.message = result.diagnosis.message;
  record.passed = result.passed();
  record.broken_limits = result.broken_limits;
  for (std::size_t index = 0; index < result.figures.size(); ++index) {
    const MetricStats& stats = result.figures[index];
    const Metric& metric = run.metrics()[index];
    record.figures.push_back(
        {metric.name, metric.unit, stats.mean, stats.min, stats.max, metric.kind->name});
  }
  for (const ErrorFinding& error : run.errors) {
    if (contains(run.allowed, error.code)) record.allowed.push_back(error);
  }
  record.stiffness = run.stiffness;
  record.modelled_cost = run.modelled_cost;
  if (!is_built_in(run)) record.engine = engine_record_of(*run.solver);
  if (record.engine && run.file) record.engine->loader = run.file->call;
  record.warnings = result.warnings;
  if (result.tally) record.worlds = worlds_record_of(run, *result.tally, WorldTally::kMaxListed);
  if (run.settings.is_on("row_watermark")) record.watermarks = result.watermarks;
  return record;
}

EngineRecord engine_record_of(const Solver& solver) {
  return {solver.gpu.empty() ? "cpu" : solver.gpu, solver.versions};
}

WorldsRecord worlds_record_of(const Run& run, const WorldTally& tally, std::size_t most) {
  WorldsRecord record = {tally.passed, tally.failed};
  std::vector<FailedWorld> listed = tally.first_failures;
  if (listed.empty() && run.worlds == 1 && run.first_world > 0) listed = {{run.first_world, ""}};
  listed.resize(std::min(listed.size(), most));
  for (const auto& [world, reason] : listed)
    record.listed.push_back({world, reason, draws_of(run, world)});
  return record;
}

}  // namespace steel_sweep
