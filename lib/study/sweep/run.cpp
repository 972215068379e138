#include "lib/study/sweep/run.h"

namespace steel_sweep {

SolverOptions options_of(const Run& run) {
  SolverOptions options = options_from(*run.solver, run.settings);
  options.dt = run.clock.dt;
  options.collide_every = static_cast<int>(run.settings.integer("collide_every"));
  options.angular_damping = run.settings.number("angular_damping");
  if (run.settings.find("friction_combine") == nullptr)
    options.friction_combine = run.model().scene.friction_combine;
  options.seed = run.jitter.seed;
  options.grows_free_body_rows = contains(run.automatic, kFreeBodyRows);
  options.grows_articulation_rows = contains(run.automatic, kArticulationRows);
  return options;
}

WorldConfig config_of(const Run& run) {
  WorldConfig config = {{run.compiled, &run.model()}, run.solver, options_of(run)};
  if (!is_built_in(run)) config.engine_settings = run.settings;
  config.file = run.file;
  config.is_steered = run.is_steered;
  config.controls = run.controls;
  config.control_cadence = run.clock.controls;
  config.outputs = {.row_counts = has_kind(run.metrics(), "rows") || config.options.row_watermark,
                    .depths = has_kind(run.metrics(), "penetration") ||
                              has_kind(run.metrics(), "contact_slip") ||
                              has_kind(run.metrics(), "air_time"),
                    .forces = has_kind(run.metrics(), "contact_force")};
  return config;
}

WorldConfig exported_config_of(const Run& run) {
  WorldConfig config = config_of(run);
  config.engine_settings = run.settings;
  return config;
}

State start_of(const Run& run, int world) { return {start_states(run.model(), run.jitter, world)}; }

}  // namespace steel_sweep
