// Newton and MuJoCo, in worker processes. A crash there costs one run, and their runtimes stay out
// of ours. Nothing starts until an external solver is asked for.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "lib/io/settings/catalog.h"
#include "lib/remote/setup.h"
#include "lib/sim/engine.h"

namespace steel_sweep {

class Worker;

// What the installed package says of a solver.
struct Availability {
  std::shared_ptr<const Solver> solver;  // Null if the solver cannot run here.
  std::string obstacle;                  // The engine's error, if `solver` is null.
};

struct CaptureRequest {
  std::filesystem::path script;
  Names arguments;
  double duration = 10;           // s of simulated time, after which the script is stopped
  std::filesystem::path builder;  // Where the script's ModelBuilder is to be saved.
};

class Engines : public Catalog {
 public:
  explicit Engines(EngineSetup setup);
  Engines(const Engines&) = delete;
  Engines& operator=(const Engines&) = delete;
  ~Engines() override;

  std::shared_ptr<const Solver> find(const std::string& name,
                                     const SourceLocation& place) const override;

  // Asks the installed packages if a worker has been used, and otherwise uses the last known
  // options.
  Names owners_of(const std::string& option) const override;

  const Availability& inspect(const Solver& outline) const;
  std::string obstacle_to_running(const Solver& outline) const override {
    return inspect(outline).obstacle;
  }

  // Runs a user's script, and returns the JSON of the worker's newton_capture.py. Throws RunError.
  std::string capture(const CaptureRequest& request) const;

  // Empty if no Python interpreter was found.
  const std::string& interpreter() const { return setup_.python; }

  // Returns an engine that steps external solvers' runs in the workers, and the other runs on
  // `native`. The engine must not outlive this object.
  std::unique_ptr<Engine> beside(std::unique_ptr<Engine> native) const;

 private:
  EngineSetup setup_;
  std::string controller_python_;
  std::vector<std::unique_ptr<Worker>> workers_;
  mutable std::map<std::string, Availability> known_;
};

}  // namespace steel_sweep
