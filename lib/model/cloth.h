// A sheet of cloth, which only some of Newton's solvers can simulate.
#pragma once

#include <array>

#include "kernels/precise/geometry.h"
#include "lib/base/text.h"

namespace steel_sweep {

// A flat sheet of particles, centred on its pose and lying in that frame's xy plane.
struct Cloth {
  Transform pose;
  std::array<double, 2> size = {1, 1};  // m
  std::array<int, 2> cells = {16, 16};
  Names pinned;            // Edges: left and right at -x and +x, bottom and top at -y and +y.
  double density = 0.2;    // kg/m²
  double stiffness = 100;  // N/m, against stretching
  double bending = 1e-4;   // Newton's `edge_ke`
  double damping = 0.01;   // Newton's `tri_kd`
  double radius = 0.005;   // m, of a particle

  int particle_count() const { return (cells[0] + 1) * (cells[1] + 1); }
  double particle_mass() const { return density * size[0] * size[1] / particle_count(); }
};

}  // namespace steel_sweep
