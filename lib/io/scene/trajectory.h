// A scene's `trajectory`: its joints' and actuators' commands, from a CSV file.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/scene.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

const Names& trajectory_keys();

// These functions take a block whose file resolve_files has found, and throw InputError.

// Returns the time in the run of the file's last row, in seconds.
double trajectory_end(const Node& block);
// Whether the file has more than measurements.
bool has_commands(const Node& block);

struct LoggedColumn {
  std::string name;            // As in "knee.q".
  std::vector<double> values;  // In SI units, with NaN for a gap.
  SourceLocation place;
  bool must_be_known = true;  // False for a heading that `columns` leaves as it is.
};

struct LoggedColumns {
  std::vector<double> times;  // s, on the run's clock
  std::vector<LoggedColumn> measured;
};

// Returns the columns of joints' positions and speeds, and of bodies' positions.
LoggedColumns read_measurements(const Node& block, const Scope& params);

// Replaces the signals that the file has columns for, and refuses a setting that reaches only
// those.
void apply_trajectory(const Node& block, const Assignments& assignments, Scene& scene);

}  // namespace steel_sweep
