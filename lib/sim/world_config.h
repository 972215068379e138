// Everything that decides how a world moves.
#pragma once

#include <memory>

#include "lib/model/state.h"
#include "lib/sim/controls.h"
#include "lib/sim/monitor.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {

// What a world's frames must include. Each takes time, so it is left out unless it is asked for.
struct Outputs {
  bool row_counts = false;
  bool depths = false, forces = false;  // Of contacts. The built-in solvers always give them.
};

// A model file that an external engine loads by itself. The engine is told of what the world's own
// model changes or adds.
struct ModelFile {
  std::string request;                 // How to load it, as JSON for the worker.
  std::string call;                    // The same as a line of Python.
  std::shared_ptr<const Model> model;  // Our reading of the file alone.
  std::shared_ptr<const ControlTable> controls;
  bool has_dropped_parts = false;  // The file has physics that our reading lacks.
};

struct WorldConfig {
  std::shared_ptr<const Model> model;
  std::shared_ptr<const Solver> solver;
  SolverOptions options;
  // An external engine's options are known only once it is installed, so they go by name.
  Settings engine_settings = {};

  std::shared_ptr<const ControlTable> controls = {};  // If null, every control is zero.
  Cadence control_cadence = {};                       // The steps at which the table's rows apply.
  std::shared_ptr<const Monitor> monitor = {};        // May be null.
  Outputs outputs = {};
  std::shared_ptr<const ModelFile> file = {};  // If null, an engine builds the model from ours.
  bool is_steered = false;  // Its caller will give it other controls than the table's.

  ControlTableView control_table() const {
    return controls ? controls->view() : ControlTableView();
  }
};

// A built-in solver with its default options.
WorldConfig default_config(std::shared_ptr<const Model> model, const Solver& solver = solvers()[0]);

struct WorldStart {
  std::shared_ptr<const WorldConfig> config;
  State state;
  // The step of the control table at which the world starts. All worlds of a batch share it.
  int first_step = 0;
};

// Returns a pointer that does not own the object, which must outlive every holder of the pointer.
template <class Object>
std::shared_ptr<const Object> unowned(const Object& object) {
  return {std::shared_ptr<const Object>(), &object};
}

}  // namespace steel_sweep
