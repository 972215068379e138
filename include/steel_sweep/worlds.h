// Copies of a scene that step together, one to a SIMD lane, with the same results, bit for bit, as
// the steel-sweep program.
#pragma once

#include <array>
#include <memory>

#include "steel_sweep/scene.h"

namespace steel_sweep::sim {

// SI units, in world axes.
struct BodyState {
  std::array<double, 3> position;  // Of the body's frame.
  std::array<double, 4> rotation;  // x, y, z, w
  std::array<double, 3> velocity;  // Of the centre of mass.
  std::array<double, 3> angular_velocity;
};

// In m and m/s for a slide, or rad and rad/s for a hinge.
struct JointState {
  double position, velocity;
};

// A command for a joint's drive. The drive applies
//   ke·(target - position) + kd·(target_velocity - velocity) + force.
struct JointCommand {
  double target = 0, target_velocity = 0, force = 0;
};

// Bad input throws std::runtime_error, with the cause and the remedy. An unknown name or world
// throws std::out_of_range. Use each Worlds object from one thread at a time.
class Worlds {
 public:
  // The settings are those of a sweep's `set`, such as `solver`, `iterations`, `worlds` and
  // `jitter_xy`. The solver must be a built-in one. No result depends on `threads`.
  explicit Worlds(const Scene& scene, const Keys& settings = {}, int threads = 1);
  Worlds(Worlds&& other) noexcept;
  Worlds& operator=(Worlds&& other) noexcept;
  ~Worlds();

  // Steps every world to the next frame. Returns false, and moves nothing, once `duration` has
  // passed.
  bool advance();

  int count() const;
  double time() const;  // s

  // Returns the state of a body that is not static.
  BodyState state(const std::string& body, int world = 0) const;

  // Returns the state of a revolute or prismatic joint, or of one dof of a d6, as in "wrist[1]".
  JointState joint_state(const std::string& joint, int world = 0) const;

  // Overrides the scene's commands for that joint, from now until the next call. The joint's
  // `target_rate` still applies. Throws std::invalid_argument for a number that is not finite.
  void steer(const std::string& joint, const JointCommand& command, int world = 0);

  // Puts the world back as it started, and clears its fault. Time and commands carry on, and a
  // `target_rate` ramps from the start again. Throws std::invalid_argument if this frame falls
  // between two collision passes or mass matrix updates.
  void reset(int world = 0);

  // Returns the metric's value over the frames so far, in the metric's unit, or NaN if there is
  // none. A world that has been reset has no values. A steered joint has no overshoot or settling
  // time unless the metric has a `target`.
  double metric(const std::string& name, int world = 0) const;

  // Returns how the world diverged or overflowed, or an empty string if it is sound. Check this
  // before trusting a metric. Every step is looked at, or only each sample if `sample_hz` is set.
  std::string fault(int world = 0) const;

  // Returns warnings about input that is allowed, but may not be what you meant.
  const std::vector<std::string>& notes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace steel_sweep::sim
