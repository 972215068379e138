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

  // Its figure over the frames so far, in its own unit; NaN if it has none.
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
