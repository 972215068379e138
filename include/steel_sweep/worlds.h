// Copies of a scene that step together, one to a SIMD lane, with the same bits as the program's.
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

// What a joint's drive is asked for. It pushes with
//   ke·(target - position) + kd·(target_velocity - velocity) + force.
struct JointCommand {
  double target = 0, target_velocity = 0, force = 0;
};

// Bad input throws std::runtime_error, with the cause and the remedy. An unknown name or world
// throws std::out_of_range. Use one from one thread at a time.
class Worlds {
 public:
  // The settings are those of a sweep's `set`, such as `solver`, `iterations`, `worlds` and
  // `jitter_xy`. The solver must be a built-in one. No result depends on `threads`.
  explicit Worlds(const Scene& scene, const Keys& settings = {}, int threads = 1);
  Worlds(Worlds&& other) noexcept;
  Worlds& operator=(Worlds&& other) noexcept;
  ~Worlds();

  // Steps every world to the next frame. False, and nothing moves, once `duration` has passed.
  bool advance();

  int count() const;
  double time() const;  // s

  // Of a body that moves.
  BodyState state(const std::string& body, int world = 0) const;

  // Of a revolute or prismatic joint, or of one axis of a d6, as in "wrist[1]".
  JointState joint_state(const std::string& joint, int world = 0) const;

  // Takes the place of the scene's commands for that joint, from now until the next call. The
  // joint's `target_rate` still applies. Throws std::invalid_argument for a number that is not
  // finite.
  void steer(const std::string& joint, const JointCommand& command, int world = 0);

  // Puts the world back as it started, and clears its fault. Time and commands carry on. Throws
  // std::invalid_argument if this frame falls between two collision passes or mass matrices.
  void reset(int world = 0);

  // Its figure over the frames so far, in its own unit; NaN if it has none. A world that has
  // been reset has none, and nor has a steered joint's overshoot or settling time without a
  // `target`.
  double metric(const std::string& name, int world = 0) const;

  // Empty while the world is sound; otherwise how it diverged or overflowed. Check it before
  // trusting a figure.
  std::string fault(int world = 0) const;

  // What is allowed, but may not be what you meant: the program's notes and findings.
  const std::vector<std::string>& notes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace steel_sweep::sim
