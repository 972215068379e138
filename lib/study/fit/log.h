// Measurements over time, from a CSV file, a stored replay or another solver's run.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

// A joint's position or speed, or a component of a body's position or velocity.
struct Coordinate {
  bool is_of_body = false, is_rate = false;
  std::size_t index = 0;  // Of the dof or the body.
  int component = 0;

  bool operator==(const Coordinate&) const = default;
};

struct Channel {
  std::string name, unit;
  Coordinate coordinate;
  std::vector<double> values;  // One for each time; NaN in a gap.
};

struct Log {
  std::string name;
  std::vector<double> times;  // s
  std::vector<Channel> channels;
  bool is_held_out = false;
  bool starts_as_scene = false;  // It is a simulation, so its start is known and it has no noise.
  double step = 0;               // s, of the simulator that wrote the CSV file. A robot has none.
};

// The median time between rows, in seconds. Rows that share a time count once.
double usual_interval(const Log& log);

// `block` is as a scene's `trajectory`. All three throw InputError.
Log log_from_csv(const Node& block, const Run& run);
Log log_from_replay(const Node& block, const std::filesystem::path& file, const Run& run);
Log log_from_run(const Run& run, const SourceLocation& place, const RunContext& context);

}  // namespace steel_sweep
