// Other engines, to be timed beside our solvers. They take free and static boxes and spheres.
#pragma once

#include "lib/sim/engine.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

class PeerWorld {
 public:
  virtual ~PeerWorld() = default;
  virtual void step() = 0;
  virtual void read(States& states) = 0;
};

struct Peer {
  std::string name;  // Includes the engine's version.
  std::unique_ptr<PeerWorld> (*make_world)(const WorldStart& start);
};

// Both peers use run_for's `iterations`. Only Jolt uses its `position_steps`.
Peer jolt_peer();
Peer bullet_peer();

// Returns a copy of `run` for the peer, with the same scene, step, jitter and limits.
Run run_for(const Peer& peer, Run run, int iterations, int position_steps);

// Steps the peers' runs on one thread, and leaves the others to `rest`.
std::unique_ptr<Engine> with_peers(std::unique_ptr<Engine> rest);

// What a peer is given: one shape for each body, static or free.
struct PeerBody {
  bool is_sphere;
  Vector size;  // The ground is given as a flat box.
  Material material;
  double mass = 0;  // 0 if static.
  BodyState state;
  double linear_damping = 0, angular_damping = 0;
};

// Throws RunError if the scene has anything that a PeerBody cannot describe.
std::vector<PeerBody> peer_bodies(const WorldStart& start);

}  // namespace steel_sweep
