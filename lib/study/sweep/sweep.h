// A sweep file, checked for shape and with its scenes loaded, but not yet expanded.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/study/sweep/finding_codes.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct SceneSource {
  std::string name;
  Node root;  // The scene, with its imports expanded.
  std::string fingerprint;
};

// What the sweep as a whole, one of its variants, or the command line says.
struct Layer {
  std::string label;
  std::shared_ptr<const SceneSource> scene;
  std::vector<Node> set;
  std::vector<Node> grid;
  std::vector<Node> exclude;
  std::vector<Node> limits;
  std::vector<Node> randomize;
  std::optional<Node> metrics;
  std::string options_for;  // The solver that the options were written for, or empty.
  SourceLocation place;
};

// The metric that `tune` makes least or greatest, in place of the cost.
struct Goal {
  std::string metric;
  bool is_maximized = false;
  SourceLocation place;
};

struct Sweep {
  Layer top;
  std::vector<Layer> variants;  // At least one, and each has a scene.
  Gate gate = Gate::kAll;
  std::optional<CostRequest> cost;
  std::vector<InputFile> inputs;
  std::optional<Node> search;
  std::vector<Node> defaults;    // Of the target that the sweep is being tuned for.
  Names allowed;                 // The codes of the findings that the user accepts.
  ImportOptions import_options;  // From the command line and from the sweep.
  std::optional<Goal> goal = {};
  std::optional<std::size_t> budget = {};  // The most candidates that `tune` may try.
  MetricTolerances tolerances = {};
};

// Adds to Sweep::allowed. Throws InputError at `place` for an unknown code.
void allow(Sweep& sweep, const std::string& code, const SourceLocation& place);

const Names& sweep_keys();
const Names& variant_keys();

// Reads a YAML file, or for `-` the standard input. A model file becomes a scene that imports it.
Document load_input(const std::filesystem::path& file);

Sweep read_sweep(Document document, const Importer& importer = {});
Sweep read_sweep(const std::filesystem::path& file, const Importer& importer = {});

// `KEY=VALUE` sets, and `KEY=1,2,4` makes a grid axis. A key's last value wins.
Layer read_command_line(const Names& overrides);

// Returns the entries of `randomize` for a variant. Its own replace the sweep's, and `none` removes
// one.
std::vector<Node> randomized_in(const Sweep& sweep, const Layer& variant);

}  // namespace steel_sweep
