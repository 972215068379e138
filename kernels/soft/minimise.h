// Minimises the cost of soft/system.h, by Newton's method or by conjugate gradients, with an exact
// line search. Each lane stops by its own tests, and then takes no more steps.
#pragma once

#include "kernels/soft/costs.h"
#include "kernels/soft/line_search.h"

namespace KERNEL_NAMESPACE {

struct SearchOptions {
  bool is_newton, starts_warm;
  int iterations, line_iterations;
  Real tolerance, line_tolerance;
};

template <int Rows, bool IsElliptic>
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, on the stack.
class Minimiser {
 public:
  KERNEL_INLINE Minimiser(const World& world, const SoftSystem& system,
                          const SearchOptions& options)
      : world_(world),
        system_(system),
        options_(options),
        size_(system.size),
        inertia_(mean_inertia(world) * to_real(system.size)) {}

  // Leaves the answer in kAccelerations, and the contacts' forces in their gradients.
  KERNEL_APART void run() {
    const Real start_cost = start();
    Standing standing = find_gradient(true);
    Mask lanes = running(world_) && standing.gradient_squared > 0.0F;
    Real agreement = 0.0F;
    for (int iteration = 0; iteration < options_.iterations && any(lanes); ++iteration) {
      keep_constraints_of(lanes);
      options_.is_newton ? aim_by_newton() : aim_by_gradients(iteration == 0, agreement);
      const Real gain = search_line(lanes, standing.cost);
      standing = find_gradient(lanes);
      // Float cannot resolve a gain that is a minute share of the cost.
      const Real least = options_.tolerance * inertia_;
      lanes = lanes && gain > max(least, 1e-11F * start_cost) &&
              standing.gradient_squared > square(least);
      // Where the cost is one quadratic throughout, a step of Newton's is exact.
      if (options_.is_newton) lanes = lanes && standing.has_new_curvature;
    }
  }

 private:
  template <class OfRow, class OfContact>
  KERNEL_INLINE void for_each_constraint(OfRow of_row, OfContact of_contact) const {
    for (int index = 0; index < system_.row_count; ++index) {
      if (system_.rows[index].is_wanted) of_row(system_.rows[index]);
    }
    for (int index = 0; index < world_.contact_count; ++index) {
      if (system_.contacts[index].is_wanted) of_contact(system_.contacts[index]);
    }
  }

  // Leaves out the constraints that only other lanes have. They would add exact zeros to these.
  KERNEL_INLINE void keep_constraints_of(Mask lanes) const {
    for_each_constraint(
        [&](SoftRow& row) { row.is_wanted = any(lanes && row.lower < row.upper); },
        [&](SoftContact& contact) { contact.is_wanted = any(lanes && contact.firmness > 0.0F); });
  }

  KERNEL_INLINE static Cost<Rows> cost_at(const SoftContact& contact, const Real* x) {
    return cost_of<Rows, IsElliptic>(contact, x);
  }

  // Sets each row's rate to J times a vector.
  KERNEL void find_rates(const Real* vector) const {
    for_each_constraint(
        [&](SoftRow& row) { row.rate = times_row(row.jacobian, 0, vector); },
        [&](SoftContact& contact) { times_rows<Rows>(contact.jacobian, vector, contact.rates); });
  }

  // The constraints' part of the cost, at a step along the search direction.
  KERNEL_INLINE LinePoint constraints_at(Real step) const {
    LinePoint point = {step, 0.0F, 0.0F, 0.0F};
    const auto add = [&](const auto& cost, const Real* rates, int rows) {
      point.cost += cost.value;
      KERNEL_UNROLL(6)
      for (int i = 0; i < rows; ++i) {
        point.slope += cost.gradient[i] * rates[i];
        point.curvature += hessian_times(cost, i, rates, 1) * rates[i];
      }
    };
    for_each_constraint(
        [&](const SoftRow& row) {
          add(cost_of(row, row.residual + step * row.rate), &row.rate, 1);
        },
        [&](const SoftContact& contact) {
          Real x[static_cast<unsigned>(Rows)];
          KERNEL_UNROLL(6)
          for (int i = 0; i < Rows; ++i) x[i] = contact.residuals[i] + step * contact.rates[i];
          add(cost_at(contact, x), contact.rates, Rows);
        });
    return point;
  }

  KERNEL void take_step(Mask lanes, Real step) const {
    const auto move = [&](Real& value, Real rate) {
      value = select(lanes, value + step * rate, value);
    };
    for (int dof = 0; dof < size_; ++dof) {
      move(system_[kAccelerations][dof], system_[kSearch][dof]);
      move(system_[kInertialForces][dof], system_[kMassTimesSearch][dof]);
    }
    for_each_constraint([&](SoftRow& row) { move(row.residual, row.rate); },
                        [&](SoftContact& contact) {
                          KERNEL_UNROLL(6)
                          for (int i = 0; i < Rows; ++i)
                            move(contact.residuals[i], contact.rates[i]);
                        });
  }

  // Starts from a₀, or from the last step's answer if that costs less. Returns the cost there.
  KERNEL Real start() const {
    const Real* unconstrained = system_[kFreeAccelerations];
    find_rates(unconstrained);
    for_each_constraint([&](SoftRow& row) { row.residual = row.rate - row.reference; },
                        [&](SoftContact& contact) {
                          KERNEL_UNROLL(6)
                          for (int i = 0; i < Rows; ++i)
                            contact.residuals[i] = contact.rates[i] - contact.references[i];
                        });
    for (int dof = 0; dof < size_; ++dof) {
      system_[kAccelerations][dof] = unconstrained[dof];
      system_[kInertialForces][dof] = 0.0F;
      system_[kSearch][dof] = world_.warm_accelerations[dof] - unconstrained[dof];
    }
    const Real cold = constraints_at(0.0F).cost;
    if (!options_.starts_warm) return cold;
    multiply(system_.mass, system_[kSearch], system_[kMassTimesSearch]);
    find_rates(system_[kSearch]);
    const Real warm =
        0.5F * dot(system_[kSearch], system_[kMassTimesSearch], size_) + constraints_at(1.0F).cost;
    take_step(warm < cold, 1.0F);
    return select(warm < cold, warm, cold);
  }

  struct Standing {
    Real cost;  // The constraints' part.
    Real gradient_squared;
    Mask has_new_curvature;  // Some constraint has left the quadratic that it was on at the last
                             // call.
  };

  KERNEL Standing find_gradient(Mask lanes) const {
    Real* gradient = system_[kNextGradient];
    for (int dof = 0; dof < size_; ++dof) gradient[dof] = system_[kInertialForces][dof];
    Standing standing = {0.0F, 0.0F, false};
    const auto note = [&](Real value, Real curvature, Real& last) {
      standing.cost += value;
      standing.has_new_curvature = standing.has_new_curvature || curvature != last;
      last = curvature;
    };
    for_each_constraint(
        [&](SoftRow& row) {
          const Cost<1> cost = cost_of(row, row.residual);
          add_row(row.jacobian, 0, cost.gradient[0], gradient);
          // Dry friction that reverses changes no curvature, and so is told by its force.
          note(cost.value, select(cost.hessian[0][0] > 0.0F, kHuge, cost.gradient[0]), row.regime);
        },
        [&](SoftContact& contact) {
          const Cost<Rows> cost = cost_at(contact, contact.residuals);
          add_rows<Rows>(contact.jacobian, cost.gradient, gradient);
          KERNEL_UNROLL(6)
          for (int i = 0; i < Rows; ++i) {
            contact.gradients[i] = select(lanes, cost.gradient[i], contact.gradients[i]);

            note(i == 0 ? cost.value : Real(0.0F),
                 cost.hessian[i][0] + (i == 0 ? Real(0.0F) : 3.0F * cost.hessian[i][i]),
                 contact.regimes[i]);
          }
        });
    for (int dof = 0; dof < size_; ++dof)
      system_[kGradient][dof] = select(lanes, gradient[dof], system_[kGradient][dof]);
    standing.gradient_squared = dot(gradient, gradient, size_);
    return standing;
  }

  // H += JᵀWJ, where W is the constraint's own Hessian.
  template <int Own>
  KERNEL_INLINE void add_curvature(SparseRow row, const Cost<Own>& cost) const {
    if (!any(cost.hessian[0][0] != 0.0F)) return;
    for (int first = 0; first < row.count; ++first) {
      Real weighted[static_cast<unsigned>(Own)];
      KERNEL_UNROLL(6)
      for (int i = 0; i < Own; ++i)
        weighted[i] = hessian_times(cost, i, row.weights + first, row.count);
      Real* entries = &system_.hessian(row.dofs[first], 0);
      for (int second = first; second < row.count; ++second) {
        Real sum = weighted[0] * row.weights[second];
        KERNEL_UNROLL(6)
        for (int i = 1; i < Own; ++i) sum += weighted[i] * row.weights[i * row.count + second];
        entries[row.dofs[second]] += sum;
      }
    }
  }

  KERNEL void aim_by_newton() const {
    copy_matrix(system_.mass, system_.hessian);
    for_each_constraint(
        [&](const SoftRow& row) { add_curvature(row.jacobian, cost_of(row, row.residual)); },
        [&](const SoftContact& contact) {
          add_curvature(contact.jacobian, cost_at(contact, contact.residuals));
        });
    factor(system_.hessian, system_.mass);
    for (int dof = 0; dof < size_; ++dof) system_[kSearch][dof] = -system_[kGradient][dof];
    solve_factored(system_.hessian, system_[kSearch]);
  }

  // Polak and Ribière's rule, preconditioned by M. `agreement` is the last gradient's gᵀM⁻¹g.
  KERNEL void aim_by_gradients(bool is_first, Real& agreement) const {
    const Real* gradient = system_[kGradient];
    Real* preconditioned = system_[kPreconditioned];
    const Real overlap = is_first ? Real(0.0F) : dot(gradient, preconditioned, size_);
    for (int dof = 0; dof < size_; ++dof) preconditioned[dof] = gradient[dof];
    solve_factored(system_.mass_factors, preconditioned);
    const Real own = dot(gradient, preconditioned, size_);
    const Real share = is_first ? Real(0.0F) : max((own - overlap) / max(agreement, kTiny), 0.0F);
    agreement = own;
    for (int dof = 0; dof < size_; ++dof)
      system_[kSearch][dof] = system_[kSearch][dof] * share - preconditioned[dof];
  }

  // Moves to the least cost along the search direction, and returns about how much the cost fell.
  KERNEL Real search_line(Mask lanes, Real cost_here) const {
    const Real* search = system_[kSearch];
    multiply(system_.mass, search, system_[kMassTimesSearch]);
    find_rates(search);
    const Real lean = dot(search, system_[kInertialForces], size_);
    const Real bend = dot(search, system_[kMassTimesSearch], size_);
    const auto point_at = [&](Real step) {
      const LinePoint point = constraints_at(step);
      return LinePoint{step, point.cost - cost_here + step * (lean + 0.5F * step * bend),
                       point.slope + lean + step * bend, point.curvature + bend};
    };
    const Real slope = dot(search, system_[kGradient], size_);
    const LinePoint start = {0.0F, 0.0F, slope,
                             options_.is_newton ? -slope : point_at(0.0F).curvature};
    // The second bound is the rounding error of a slope.
    const Real flat = max(
        options_.tolerance * options_.line_tolerance * inertia_ * sqrt(dot(search, search, size_)),
        -2e-5F * slope + 2e-6F * abs(lean));
    lanes = lanes && slope < 0.0F;
    const Real step = least_along_line(point_at, start, flat, options_.line_iterations, lanes);
    take_step(lanes, step);
    return select(lanes, -0.5F * step * slope, 0.0F);
  }

  const World& world_;
  const SoftSystem& system_;
  SearchOptions options_;
  int size_;
  Real inertia_;  // The trace of M in the reference pose, which scales the tolerances.
};

}  // namespace KERNEL_NAMESPACE
