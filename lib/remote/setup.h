// How to reach the external engines, and how to install them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace steel_sweep {

constexpr double kDefaultEngineTimeout = 900;  // s. A solver's first use compiles for minutes.

struct EngineSetup {
  std::string python;           // The user's interpreter; see find_interpreter.
  std::string device = "auto";  // Or cpu, or cuda. With auto, Newton takes a GPU if it sees one.
  double timeout = kDefaultEngineTimeout;  // s, for one answer from a worker
  int threads = 1;
  // Called often, from any thread, with how long a worker has kept us waiting. It may throw
  // Interrupted.
  std::function<void(double seconds)> waiting = [](double /*seconds*/) {};
  // The Python in which our package is installed, if it started this program.
  std::string package_python = {};
  // Returns what shows the progress of a mesh's preparation. It may be empty.
  std::function<std::function<void(double done)>(const std::string& activity)> start_progress = {};
};

// STEEL_SWEEP_ENGINES, or steel-sweep/engines in the user's data folder.
std::filesystem::path private_environment();

// Returns the first of `named`, STEEL_SWEEP_PYTHON, and the private environment if it is whole and
// holds this version's packages. Empty if there is none.
std::string find_interpreter(const std::string& named);

// Returns the private environment's interpreter, or "" if it is not installed.
std::string installed_interpreter();

// Returns the first of the user's interpreter, STEEL_SWEEP_PYTHON, the package's, the private
// environment's and python3.
std::string find_controller_interpreter(const EngineSetup& setup);

// What to do about an engine that is missing from `interpreter`, which may be empty.
std::string installation_advice(const std::string& interpreter);

// Makes or updates the private environment, from `base` or else python3. Returns its
// interpreter. Throws RunError.
std::string install_engines(const std::string& base);

}  // namespace steel_sweep
