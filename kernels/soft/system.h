// The problem of one step in MuJoCo's constraint model: find the accelerations a that minimise
//
//   ½(a - a₀)ᵀM(a - a₀) + s(J·a - a_ref),
//
// where a₀ are those without constraints, and s is a convex cost whose gradient is minus their
// forces. The dofs are those of the articulations, and then six for each free body.
#pragma once

#include "kernels/soft/matrix.h"

namespace KERNEL_NAMESPACE {

using Softness = SoftnessOf<Real>;

// The dofs that a row of J moves, in descending order, and its entries for them.
struct SparseRow {
  int count;
  int* dofs;
  Real* weights;  // A contact's rows follow one another.
};

// An equality, a limit or dry friction. With x = J·a - a_ref, its force is -x/R within its bounds.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the formulas.
struct SoftRow {
  SparseRow jacobian;
  Real reference;             // a_ref
  Real compliance, firmness;  // R and 1/R
  Real lower, upper;          // Of minus the force.
  Real residual, rate;        // x, and its change along the search direction

  Real regime;     // Tells the pieces of its cost apart.
  bool is_wanted;  // By a lane that is still iterating.
};

constexpr int kMaxContactRows = 6;

// A contact's rows are along its normal and two tangents, and then about the same three.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the formulas.
struct SoftContact {
  SparseRow jacobian;
  Matrix frame;
  Real firmness;                    // 1/R of the normal row, or of each edge of a pyramid
  Real cone_slope;                  // μ of an elliptic cone, once `impratio` has scaled it
  Real frictions[kMaxContactRows];  // The first is unused. Zero for a kind that is switched off.
  Real references[kMaxContactRows];
  Real residuals[kMaxContactRows], rates[kMaxContactRows], gradients[kMaxContactRows];
  Real regimes[kMaxContactRows];
  bool is_wanted;
};

// Each has an entry for every dof.
enum DofVector : int {
  kSpeeds,
  kSmoothForces,
  kFreeAccelerations,  // a₀
  kAccelerations,
  kInertialForces,  // M(a - a₀)
  kGradient,
  kNextGradient,
  kSearch,
  kMassTimesSearch,
  kPreconditioned,  // M⁻¹ times the gradient
  kOriginShifts,    // See dynamics.h.
  kDampings,        // What the integrator takes implicitly, on the diagonal.
  kDenseRow,        // All zeros between uses.
  kDofVectorCount
};

// The solver's arrays. The matrices are M, its factors, and a third for other factors.
struct SoftArrays {
  Real* numbers;  // The three matrices, the dof vectors, and then J's entries.
  int* indices;   // The two patterns, each body's first dof, and then J's dofs.
  unsigned char* marks;
  SoftRow* rows;
  SoftContact* contacts;
};

KERNEL_INLINE int most_soft_rows(const World& world) {
  return 3 * world.dof_count + world.mimic_count + 6 * world.loop_count +
         3 * world.transmission_count;
}

KERNEL_INLINE int widest_contact(const World& world) {
  const int widest = world.widest_articulation > 6 ? world.widest_articulation : 6;
  return 2 * widest < all_dof_count(world) ? 2 * widest : all_dof_count(world);
}

template <class Scratch>
KERNEL_INLINE void visit_soft_arrays(World& world, Scratch scratch) {
  auto& arrays = own_arrays<SoftArrays>(world);
  const int size = all_dof_count(world);
  const std::size_t entries = place_of(most_soft_rows(world), world.widest_articulation);
  const std::size_t of_contacts = place_of(contact_capacity(world), widest_contact(world));
  scratch(arrays.numbers, place_of(size, 3 * size + kDofVectorCount) + entries +
                              of_contacts * static_cast<std::size_t>(rows_per_contact(world)));
  scratch(arrays.indices,
          place_of(size, 2 * size + 2) + place_of(world.body_count, 1) + entries + of_contacts);
  scratch(arrays.marks, place_of(size, 2 * size));
  scratch(arrays.rows, most_soft_rows(world));
  scratch(arrays.contacts, contact_capacity(world));
}

struct SoftSystem {
  int size;
  SymmetricMatrix mass, mass_factors, hessian;
  Real* vectors;
  int* first_dofs;  // Of each free body.
  SoftRow* rows;
  SoftContact* contacts;  // One for each of World::contacts.
  int row_count;
  Real* free_weights;  // Where the next row of J goes.
  int* free_dofs;

  KERNEL_INLINE Real* operator[](DofVector vector) const {
    return vectors + place_of(vector, size);
  }
};

KERNEL SoftSystem open_soft_system(World& world) {
  const SoftArrays& arrays = own_arrays<SoftArrays>(world);
  const int size = all_dof_count(world);
  const std::size_t square_size = place_of(size, size);
  int* counts = arrays.indices + 2 * square_size;
  const Pattern tree = {size, arrays.marks, arrays.indices, counts};
  const Pattern whole = {size, arrays.marks + square_size, arrays.indices + square_size,
                         counts + size};
  Real* vectors = arrays.numbers + 3 * square_size;
  int* first_dofs = counts + place_of(2, size);
  for (int body = 0, next = world.dof_count; body < world.body_count; ++body) {
    first_dofs[body] = next;
    next += world.body_infos[body].role == Role::kFree ? 6 : 0;
  }
  return {size,
          {tree, arrays.numbers},
          {tree, arrays.numbers + square_size},
          {whole, arrays.numbers + 2 * square_size},
          vectors,
          first_dofs,
          arrays.rows,
          arrays.contacts,
          0,
          vectors + place_of(kDofVectorCount, size),
          first_dofs + world.body_count};
}

KERNEL_INLINE Real times_row(SparseRow row, int which, const Real* x) {
  const Real* weights = row.weights + place_of(which, row.count);
  Real sum = 0.0F;
  for (int i = 0; i < row.count; ++i) sum += weights[i] * x[row.dofs[i]];
  return sum;
}

KERNEL_INLINE void add_row(SparseRow row, int which, Real scale, Real* x) {
  const Real* weights = row.weights + place_of(which, row.count);
  for (int i = 0; i < row.count; ++i) x[row.dofs[i]] += weights[i] * scale;
}

// The same two for all the rows of a contact at once, which reads each dof only once.
template <int Rows>
KERNEL_INLINE void times_rows(SparseRow row, const Real* x, Real* products) {
  Real sums[static_cast<unsigned>(Rows)];
  KERNEL_UNROLL(6)
  for (int which = 0; which < Rows; ++which) sums[which] = 0.0F;
  for (int i = 0; i < row.count; ++i) {
    const Real value = x[row.dofs[i]];
    KERNEL_UNROLL(6)
    for (int which = 0; which < Rows; ++which)
      sums[which] += row.weights[which * row.count + i] * value;
  }
  KERNEL_UNROLL(6)
  for (int which = 0; which < Rows; ++which) products[which] = sums[which];
}

template <int Rows>
KERNEL_INLINE void add_rows(SparseRow row, const Real* scales, Real* x) {
  for (int i = 0; i < row.count; ++i) {
    Real sum = x[row.dofs[i]];
    KERNEL_UNROLL(6)
    for (int which = 0; which < Rows; ++which)
      sum += row.weights[which * row.count + i] * scales[which];
    x[row.dofs[i]] = sum;
  }
}

// A body's dofs, from its last to the first that moves it.
class DofChain {
 public:
  KERNEL_INLINE DofChain(const World& world, const SoftSystem& system, int body)
      : infos_(world.dof_infos), body_(body) {
    if (body == kStaticBody) return;
    is_free_ = world.body_infos[body].role == Role::kFree;
    first_ = system.first_dofs[body];
    dof_ = is_free_ ? first_ + 5 : world.body_infos[body].last_dof;
  }

  KERNEL_INLINE int dof() const { return dof_; }
  KERNEL_INLINE void climb() {
    const int below = dof_ > first_ ? dof_ - 1 : kNoDof;
    dof_ = is_free_ ? below : infos_[dof_].parent;
  }

  // Returns the velocity at a point when the present dof has unit speed.
  KERNEL_INLINE Velocity motion_at(const World& world, const Vec3& point) const {
    const bool is_angular = is_free_ ? dof_ - first_ >= 3 : infos_[dof_].is_angular != 0;
    const DofFrame frame =
        is_free_ ? DofFrame{unit_axis((dof_ - first_) % 3), world.states[body_].position}
                 : world.dof_frames[dof_];
    if (!is_angular) return {frame.direction, zero3()};
    return {cross(frame.direction, point - frame.point), frame.direction};
  }

 private:
  const DofInfo* infos_;
  int body_;
  int first_ = 0, dof_ = kNoDof;
  bool is_free_ = false;
};

// World::softnesses has those of the shapes, the listed pairs, the dofs' limits and their friction,
// the mimics, the loops, and the transmissions' limits and their friction.
enum class SoftPart : int {
  kShape,
  kPair,
  kLimit,
  kFriction,
  kMimic,
  kLoop,
  kTendonLimit,
  kTendonFriction
};

KERNEL_INLINE const Softness& softness_of(const World& world, SoftPart part, int index) {
  const int counts[] = {world.shape_count,       world.listed_pair_count, world.dof_count,
                        world.dof_count,         world.mimic_count,       world.loop_count,
                        world.transmission_count};
  for (int earlier = 0; earlier < static_cast<int>(part); ++earlier) index += counts[earlier];
  return world.softnesses[index];
}

// World::inverse_weights has each body's for moving and for turning, then each dof's and each
// transmission's, and last the mean of M's diagonal.
KERNEL_INLINE Real& dof_weight(const World& world, int dof) {
  return world.inverse_weights[2 * world.body_count + dof];
}
KERNEL_INLINE Real& transmission_weight(const World& world, int index) {
  return dof_weight(world, world.dof_count + index);
}
KERNEL_INLINE Real& mean_inertia(const World& world) {
  return transmission_weight(world, world.transmission_count);
}
KERNEL_INLINE Real body_weight(const World& world, int body, bool turns) {
  return body == kStaticBody ? Real(0.0F) : world.inverse_weights[2 * body + (turns ? 1 : 0)];
}

}  // namespace KERNEL_NAMESPACE
