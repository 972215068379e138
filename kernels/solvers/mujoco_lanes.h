// The `mujoco_lanes` solver: MuJoCo's constraint model, written from its published mathematics.
#pragma once

#include "kernels/constraints/touches.h"
#include "kernels/soft/integrate.h"
#include "kernels/soft/minimise.h"
#include "kernels/soft/rows.h"
#include "kernels/soft/weights.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct MujocoLanes {
  enum Option : int {
    kIterations,
    kLineIterations,
    kTolerance,
    kLineTolerance,
    kMethod,
    kCone,
    kImpratio,
    kIntegrator,
    kNoWarmStart,
    kNoEulerDamping,
    kNoSafeReference
  };

  static void adjust(StepOptions& options) {
    options.patch_friction = false;
    options.collide_every = 1;
    options.has_soft_model = true;
    options.joints = {};
    options.contacts.follows_newton = false;
    options.contacts.follows_mujoco = true;
  }

  // From a warm start, Newton's method mostly needs one iteration, whatever it is allowed. Free
  // bodies that touch fill in the factor of its Hessian.
  static double step_cost(const StepOptions& options, const Workload& load) {
    const bool is_newton = options.own[kMethod] == 0;
    const double usual = is_newton ? 1.2 : 4;
    const double iterations = options.own[kIterations] < usual ? options.own[kIterations] : usual;
    const Workload near = with_near_contacts_only(load);
    const double free_bodies = load.bodies > load.dofs ? load.bodies - load.dofs : 0;
    const double iteration = (0.01 + 0.005 * free_bodies) * near.contacts * (is_newton ? 1 : 0.4) *
                             (options.own[kCone] == 0 ? 1 : 1.2);
    return collision_cost(options, near) +
           (options.own[kIntegrator] == 0 ? 0.35 : 0.4) * dynamics_cost(load) +
           iteration * iterations;
  }

  static constexpr SolverInfo kInfo = {
      "mujoco_lanes",
      "MuJoCo's soft constraints, solvers and integrators, in an independent implementation.",
      0,
      false,
      ContactModel::kSoft,
      {{"iterations", OptionKind::kCount, 100, 0, 1e6, "", "The most iterations of the solver."},
       {"ls_iterations", OptionKind::kCount, 50, 1, 1e6, "",
        "The most evaluations in a line search."},
       {"tolerance", OptionKind::kNumber, 1e-8, 0, kUnbounded, "",
        "The solver stops once its gain or its gradient, over the trace of the mass matrix, is "
        "below this."},
       {"ls_tolerance", OptionKind::kNumber, 0.01, 0, kUnbounded, "",
        "Scales `tolerance` for the line search."},
       {"engine.solver", OptionKind::kChoice, 0, 0, 0, "newton, cg",
        "Newton's method, or conjugate gradients."},
       {"cone", OptionKind::kChoice, 0, 0, 0, "pyramidal, elliptic",
        "The shape of the friction cone."},
       {"impratio", OptionKind::kNumber, 1, 1e-6, kUnbounded, "",
        "How much stiffer friction is than a contact's normal."},
       {"integrator", OptionKind::kChoice, 0, 0, 0, "euler, implicitfast",
        "`euler` takes only the joints' dampers implicitly, and `implicitfast` the drives' too."},
       {"disable.warmstart", OptionKind::kSwitch, 0, 0, 1, "",
        "Never start from the last step's accelerations."},
       {"disable.eulerdamp", OptionKind::kSwitch, 0, 0, 1, "",
        "Under `euler`, take the dampers explicitly."},
       {"disable.refsafe", OptionKind::kSwitch, 0, 0, 1, "",
        "Let a time constant in `solref` be shorter than two steps."}},
      {Feature::kBodies,
       Feature::kAveragedFriction,
       Feature::kMargin,
       Feature::kContactStiffness,
       Feature::kContactDamping,
       Feature::kSoftness,
       Feature::kTorsionalFriction,
       Feature::kRollingFriction,
       Feature::kKinematic,
       Feature::kMasslessLink,
       Feature::kLoops,
       Feature::kMimics,
       Feature::kArmature,
       Feature::kJointSpring,
       Feature::kJointDamping,
       Feature::kQuadraticDamping,
       Feature::kJointFriction,
       Feature::kEffortLimit,
       Feature::kGravityCompensation,
       Feature::kFrictionRule,
       Feature::kPairs,
       Feature::kTendons,
       Feature::kActuators,
       Feature::kBallLimits,
       Feature::kForceMetric},
      adjust,
      step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_soft_arrays(world, scratch);
    scratch(world.saved_states, world.body_count);
  }

  static KERNEL Real reach(const World& /*world*/) { return 0.0F; }

  template <int Rows>
  static KERNEL void minimise(const World& world, const SoftSystem& system) {
    const SearchOptions options = {
        own_count(world, kMethod) == 0, own_count(world, kNoWarmStart) == 0,
        own_count(world, kIterations),  own_count(world, kLineIterations),
        own_number(world, kTolerance),  own_number(world, kLineTolerance)};
    own_count(world, kCone) == 0 ? Minimiser<Rows, false>(world, system, options).run()
                                 : Minimiser<Rows, true>(world, system, options).run();
  }

  // The gaps are those that the step will leave, to first order.
  static KERNEL void record_outcomes(World& world, const SoftSystem& system) {
    const float dt = world.options.dt;
    for (int index = 0; index < world.contact_count; ++index) {
      const SoftContact& contact = system.contacts[index];
      const Contact& found = world.contacts[index];
      const Vec3 carried = carried_velocity(world, found.body_b, found.point_b).linear -
                           carried_velocity(world, found.body_a, found.point_a).linear;
      const Real speed = times_row(contact.jacobian, 0, system[kSpeeds]) +
                         dot(carried, found.normal) +
                         times_row(contact.jacobian, 0, system[kSearch]) * dt;
      world.outcomes[index] = {found.separation + speed * dt,
                               contact.frame * load_vec3(contact.gradients) * -dt};
    }
  }

  static KERNEL void count_rows(World& world, Real rows) {
    Real contacts = 0.0F;
    for (int index = 0; index < world.contact_count; ++index)
      contacts += one_if(world.contacts[index].active);
    Counters& counters = *world.counters;
    counters.contact_high_water = max(counters.contact_high_water, contacts);
    Real& most = counters.articulation.requested_high_water;
    most = select(running(world), max(most, rows), most);
  }

  static KERNEL_APART void solve_and_move(World& world, bool report) {
    const bool is_fast = own_count(world, kIntegrator) == 1;
    SoftSystem system = open_soft_system(world);
    enter(world, Stage::kDynamics);
    if (any(world.parameters->has_new_masses > 0.0F)) find_inverse_weights(world, system);
    assemble_system(world, system);
    find_free_accelerations(world, system, is_fast);
    enter(world, Stage::kRows);
    // As in MuJoCo, shapes that only just touch do not push.
    for (int index = 0; index < world.contact_count; ++index) {
      Contact& contact = world.contacts[index];
      contact.active = contact.found && contact.separation < 0.0F;
    }
    const float shortest = own_count(world, kNoSafeReference) == 0 ? 2 * world.options.dt : 0.0F;
    count_rows(world,
               RowBuilder(world, system,
                          {shortest, own_count(world, kCone) == 1, own_number(world, kImpratio)})
                   .build());
    enter(world, Stage::kSolve);
    rows_per_contact(world) == 3 ? minimise<3>(world, system)
                                 : minimise<kMaxContactRows>(world, system);
    enter(world, Stage::kIntegration);
    find_step_accelerations(world, system, is_fast, own_count(world, kNoEulerDamping) == 0);
    if (report) record_outcomes(world, system);
    move_system(world, system);
    enter(world, Stage::kSolve);
  }

  // One thread of a GPU's team takes the whole solve.
  static KERNEL void step(World& world, bool report) {
    once([&] { solve_and_move(world, report); });
    account_for_transmissions(world);
    if (report) report_touches(world);
  }
};

}  // namespace KERNEL_NAMESPACE
