// Links that are fixed to each other, taken as the one rigid body that they are.
#pragma once

#include <span>

#include "lib/model/state.h"

namespace steel_sweep {

// Returns the first of the links that the body is fixed to, or kNoBody if that is the world.
int rigid_root(const Model& model, int body);

// Returns each rigid body's links, by its rigid_root.
std::map<int, std::vector<std::size_t>> rigid_bodies(const Model& model);

// The centre is in the world, and the inertia is about it in world axes.
struct RigidMass {
  double mass = 0;  // kg
  Vector centre;    // m
  Tensor inertia;   // kg·m²
};

RigidMass rigid_mass(const Model& model, const States& states, std::span<const std::size_t> links);

// Returns the moments in ascending order.
std::array<double, 3> principal_moments(const Tensor& inertia);

// "1, 2 and 3 kg·m²"
std::string describe_moments(const Tensor& inertia);

// Returns, for each body, the mass of the rigid body that it is a part of. The world's is infinite.
std::vector<double> rigid_masses(const Model& model);

}  // namespace steel_sweep
