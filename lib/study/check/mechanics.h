// The stiffness of a model in its start pose, independent of the solver and the step.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "lib/sim/contact_query.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

constexpr double kAnyStep = std::numeric_limits<double>::infinity();

// m·q̈ + c·q̇ + k·q = 0
struct Oscillator {
  double inertia = 0, stiffness = 0, damping = 0;

  double omega_n() const { return std::sqrt(stiffness / inertia); }
  double zeta() const {
    return stiffness > 0 ? damping / (2 * std::sqrt(stiffness * inertia)) : kMissing;
  }

  // Semi-implicit Euler is stable while k·h² + 2c·h < 4m. At ζ = 1 that is ω_n·h < 0.83, not 2.
  double explicit_max_dt() const {
    return 4 * inertia / (damping + std::sqrt(damping * damping + 4 * stiffness * inertia));
  }
};

struct JointFigures {
  std::size_t dof = 0;
  double inertia = 0;            // The dof's diagonal entry of the mass matrix, armature included.
  double gravity_force = 0;      // The force or torque that holds the dof still against gravity.
  double effective_inertia = 0;  // 1/(H⁻¹)ᵢᵢ, which the dof feels when all other dofs are free.
};

// A drive or spring. Its inertia is the dof's effective one.
struct SpringFigures : Oscillator {
  std::size_t dof = 0;
  bool is_drive = true;
};

// Among the contacts of two bodies, the one with the least effective mass, (J M⁻¹ Jᵀ)⁻¹.
struct ContactFigures : Oscillator {
  std::size_t shape_a = 0, shape_b = 0;
  double separation = 0;   // m, the least; infinite if coarse
  bool is_coarse = false;  // The shapes are too far apart to have a Jacobian.
};

// The longest stable step of the joints all together, and the dof that sets it.
struct StepLimit {
  double dt = kAnyStep;  // s
  std::size_t dof = 0;
};

struct Mechanics {
  int dofs = 0;
  double mass = 0;  // kg, of all that moves
  std::vector<JointFigures> joints;
  std::vector<SpringFigures> springs;
  std::vector<ContactFigures> contacts;
  std::vector<StartContact> start_contacts;
  std::vector<std::vector<double>> mass_matrices;  // One for each articulation.
  std::vector<std::size_t> singular_articulations;
};

// Returns the force or torque on each dof that holds the start pose against gravity.
std::vector<double> gravity_forces(const Model& model);

Mechanics analyse(const Run& run);

StepLimit step_limit(const Model& model, const Mechanics& mechanics, const Explicit& parts);

// How near the explicit PD drives are to instability, all together. At 1 they reach it.
struct PdLoad {
  double ratio = 0;
  std::size_t dof = 0;  // The one that counts most.
};

PdLoad explicit_pd_load(const Run& run, const Mechanics& mechanics);

// Returns the Δt of a spring's ω_n·Δt: the step, or an explicit PD's period, plus a drive's delay.
double lag_of(const Run& run, const SpringFigures& spring);

}  // namespace steel_sweep
