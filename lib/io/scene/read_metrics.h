// From the `metrics` blocks of a scene and a sweep to Metrics.
#pragma once

#include "lib/io/scene/compile_scene.h"
#include "lib/io/yaml/node.h"
#include "lib/measure/metric.h"

namespace steel_sweep {

// Reads the `metrics` blocks in order. A later metric replaces an earlier one of the same name.
Metrics read_metrics(const std::vector<const Node*>& blocks, const SceneModel& model);

// Checks the metrics' kinds and keys, which is possible even if the scene could not be read.
void check_metric_keys(const std::vector<const Node*>& blocks, ErrorList& errors);

}  // namespace steel_sweep
