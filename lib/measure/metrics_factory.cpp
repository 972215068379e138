#include "lib/measure/metrics_factory.h"

#include "kernels/measure/fall_through.h"
#include "kernels/measure/islands.h"
#include "lib/measure/monitor_setup.h"
#include "lib/model/solids.h"
#include "lib/sim/packing.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

// Returns the height one cloth cell below the ground, since the solvers let particles sink a
// little.
double cloth_floor_of(const Model& model) {
  if (!model.cloth || model.ground() == nullptr || !model.ground()->material.collide)
    return -kInfinity;
  return -model.cloth->size[0] / model.cloth->cells[0];
}

// Returns the half extents of a box well inside the shape: the shape's extents less its thickness,
// shrunk until the corners are at least half as deep as the centre.
Vector core_of(const ModelShape& shape) {
  if (shape.kind == ShapeKind::kPlane || shape.kind == ShapeKind::kMesh) return {};
  const auto half = [&](const Vector& axis) {
    return std::max(
        std::min(extent_along(shape, axis), extent_along(shape, axis * -1)) - shape.thickness, 0.0);
  };
  const Vector whole = {half({1, 0, 0}), half({0, 1, 0}), half({0, 0, 1})};
  const Solid solid = solid_of(shape);
  for (const double share : {1.0, 0.7, 0.5, 0.3}) {
    const Vector core = whole * share;
    double depth = kInfinity;
    for (const double x : {-core.x, core.x}) {
      for (const double y : {-core.y, core.y}) {
        for (const double z : {-core.z, core.z})
          depth = std::min(depth, depth_in(solid, {x, y, z}));
      }
    }
    if (depth >= shape.thickness / 2) return core;
  }
  return {};
}

// A transmission's work is booked to the first dof of its articulation.
std::vector<measure::BodyPair> bodies_tied_by_transmissions(const Model& model) {
  std::vector<measure::BodyPair> pairs;
  for (const ModelTransmission& transmission : model.transmissions) {
    if (transmission.articulation == kernels::kNoArticulation) continue;
    const Articulation& articulation = at(model.articulations, transmission.articulation);
    if (articulation.dof_count == 0) continue;
    for (const ModelElement& element : transmission.elements)
      pairs.push_back({static_cast<int>(model.dofs[articulation.first_dof].body), element.body});
  }
  return pairs;
}

measure::Model model_in(Arena& arena, const Measurement& measurement) {
  const Model& model = measurement.model();
  std::vector<measure::Shape> shapes;
  double widest_gap = 0;
  for (const ModelShape& shape : model.shapes) {
    widest_gap = std::max(widest_gap, shape.material.gap + shape.material.margin);
    Solid solid = solid_of(shape);
    solid.points = arena.borrow(solid.points);
    solid.triangles = arena.borrow(solid.triangles);
    solid.words = arena.borrow(solid.words);
    shapes.push_back({solid, shape.pose, shape_info_of(model, shape), shape.owner, shape.thickness,
                      core_of(shape), shape.mesh ? shape.mesh->inner_point : Vector{}});
  }
  std::vector<measure::Dof> dofs;
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof)
    dofs.push_back(judged_dof(measurement, dof));
  return {.gravity = model.gravity,
          .bodies = arena.borrow(model.bodies),

          .shapes = arena.copy(shapes),
          .dofs = arena.copy(dofs),
          .mimics = arena.borrow(model.mimics),
          .loops = arena.borrow(model.loops),
          .exclusions = arena.copy(excluded_pairs(model)),
          .listed_pairs = arena.copy(listed_pairs(model)),
          .tied_bodies = arena.copy(bodies_tied_by_transmissions(model)),
          .has_articulations = !model.articulations.empty(),
          .contact_range = 2 * widest_gap,
          .cloth_floor = cloth_floor_of(model)};
}

constexpr double kMaxEnergyAllowance = 1;  // J/kg

// Returns the energy in J/kg that would lift each body by its size, or a link by its
// articulation's.
std::vector<double> energy_allowances(const Model& model) {
  constexpr double kMinimum = 1e-3;  // J/kg, a speed of 4.5 cm/s
  std::vector<double> sizes;
  for (const ModelBody& body : model.bodies) {
    const double moments = body.inertia[0].x + body.inertia[1].y + body.inertia[2].z;
    sizes.push_back(2 *
                    std::max(body.radius, body.mass > 0 ? std::sqrt(moments / 2 / body.mass) : 0));
  }
  const States start = model.articulations.empty() ? States() : start_states(model, {}, 0);
  for (const Articulation& articulation : model.articulations) {
    double size = 0;
    for (const std::size_t link : articulation.links) {
      const ModelBody& body = model.bodies[link];
      size = std::max(size, sizes[link] +
                                length(start[link].centre - start[articulation.links[0]].centre) +
                                2 * length(body.centre - body.child_anchor.position));
    }
    for (const std::size_t link : articulation.links) sizes[link] = size;
  }
  for (double& size : sizes)
    size = std::clamp(size * length(model.gravity), kMinimum, kMaxEnergyAllowance);
  return sizes;
}

// Returns the seconds for which a shape's centre may stay inside another. A soft contact may sink
// and recover; MuJoCo's default one has a time constant of 0.02 s. A rigid one has only the few
// steps that a hard landing takes to be put right.
double recovery_time_of(const Measurement& measurement) {
  const SolverOptions& options = measurement.world->options;
  const bool is_softened = options.contact_compliance || options.contact_regularization != 0;
  if (measurement.solver().contacts != kernels::ContactModel::kRigid || is_softened) return 0.25;
  return measurement.clock.samples.is_every_step() ? 0.02 : 0;
}

// A `max` on a gap or a bend says how much the user accepts, of the loops or joints that it bounds.
std::vector<measure::Waiver> waivers_of(const Measurement& measurement) {
  std::vector<measure::Waiver> waivers;
  for (const measure::MetricLimit& limit : measurement.limits) {
    if (!limit.spec || !limit.max) continue;
    const Metric& metric = (*measurement.metrics)[*limit.spec];
    const Quantity quantity = metric.kind->quantity;
    const bool is_gap = quantity == Quantity::kLoopGap || quantity == Quantity::kJointGap ||
                        quantity == Quantity::kJointBend;
    if (!is_gap || metric.across == measure::Across::kMin || metric.reduce == Reduce::kMin)
      continue;
    for (const std::size_t subject : metric.bodies) waivers.push_back({quantity, subject});
  }
  return waivers;
}

// Of n samples, the 95th percentile is the one of rank ⌈0.95·n⌉, and so the least of the largest
// ⌊n/20⌋ + 1.
std::size_t kept_for_percentile(const Metric& metric, const measure::Window& window,
                                const Cadence& samples) {
  if (metric.reduce != Reduce::kP95 || window.first_step > window.last_step) return 0;
  const int count = samples.tick_at(window.last_step) - samples.tick_at(window.first_step) + 1;
  return static_cast<std::size_t>(count) / 20 + 1;
}

std::size_t particle_count(const Model& model) {
  return model.cloth ? static_cast<std::size_t>(model.cloth->particle_count()) : 0;
}

measure::RecordingBuffers allocate_recording(Arena& arena, const Measurement& measurement) {
  constexpr Arena::Use kUse = Arena::Use::kRecording;
  const auto frames = static_cast<std::size_t>(measurement.clock.frames.ticks);
  const std::size_t bodies = measurement.model().bodies.size();
  const std::size_t dofs = measurement.model().dofs.size();
  const bool sleeps =
      measurement.solver().is_built_in() && measurement.world->options.enable_sleeping;
  return {arena.zeros<float>(frames * bodies * measure::kPoseWidth, kUse),
          arena.zeros<double>(frames * measurement.metrics->size(), kUse),
          arena.zeros<int>(sleeps ? frames * bodies : 0, kUse),
          arena.zeros<float>(frames * particle_count(measurement.model()) * 3, kUse),
          arena.zeros<DofState>(frames * dofs, kUse),
          arena.zeros<double>(frames * dofs, kUse),
          arena.zeros<measure::BodyContact>(dofs > 0 ? frames * bodies : 0, kUse)};
}

}  // namespace

MetricsFactory::Entry MetricsFactory::describe(const Measurement& measurement) {
  const Model& model = measurement.model();
  if (!models_.contains(&model)) {
    const auto has_centre = [&](const ModelShape& shape) {
      return measure::has_centre(shape_info_of(model, shape));
    };
    models_[&model] = {
        model_in(*arena_, measurement), arena_->copy(energy_allowances(model)),
        static_cast<std::size_t>(std::ranges::count_if(model.bodies, measure::can_be_pushed)),
        static_cast<std::size_t>(std::ranges::count_if(model.shapes, has_centre))};
  }
  Entry entry = {nullptr, 0, 0, measure::kFixedRows, 0, 0};
  std::vector<measure::MetricSpec> specs;
  bool samples_untracked = false;
  for (const Metric& metric : *measurement.metrics) {
    const measure::Window window = measurement.window_of(metric);
    const bool has_trackers = is_tracked(metric, measurement);
    const std::size_t largest = kept_for_percentile(metric, window, measurement.clock.samples);
    specs.push_back(
        {metric, metric.kind->quantity, window, metric.kind->window_start > 0, metric.unit == "%",
         metric.relative_to, arena_->borrow(metric.bodies), arena_->borrow(metric.against),
         arena_->copy(goals_of(metric, measurement)), arena_->borrow(metric.expression),
         entry.reductions,
         measures_from_window(metric) && window.first_step > 0 ? entry.rows++ : measure::kStartRow,
         has_trackers ? std::optional(entry.trackers) : std::nullopt, entry.largest, largest,
         tracks_every_dof(metric, measurement), arena_->borrow(metric.logged),
         arena_->borrow(metric.logged_ends)});
    entry.largest += largest * metric.bodies.size();
    entry.reductions += metric.bodies.size();
    entry.trackers += tracked_subjects(metric, measurement).size();
    entry.stack_depth = std::max(entry.stack_depth, metric.expression.size());
    samples_untracked = samples_untracked || (needs_every_sample(metric) && !has_trackers);
  }
  const bool scales_energy = !measurement.fault_limits.runaway_energy;
  const double energy_limit = measurement.fault_limits.runaway_energy.value_or(kMaxEnergyAllowance);
  const Solver& solver = measurement.solver();
  const measure::MetricsConfig config = {
      .model = models_[&model].model,
      .clock = measurement.clock,
      .controls = view_in(*arena_, measurement.world->controls.get()),
      .specs = arena_->copy(specs),
      .limits = arena_->copy(measurement.limits),
      .speed_limit = measurement.fault_limits.runaway_speed,
      .cloth_energy_limit = energy_limit,
      .energy_limits = scales_energy ? models_[&model].energy_limits
                                     : arena_->copy(std::vector(model.bodies.size(), energy_limit)),
      .fall_through_depth = measurement.fault_limits.fall_through_depth,
      .recovery_time = recovery_time_of(measurement),
      .has_explicit_drives = has_explicit_drives(solver),
      .limits_effort = solver.has(Feature::kEffortLimit),
      .counts_rows = solver.has(Feature::kRowsMetric) && measurement.world->outputs.row_counts,
      .judged_limits = measurement.judged_limits,
      .waivers = arena_->copy(waivers_of(measurement)),
      .samples_untracked = samples_untracked,
      .reference_poses = measurement.reference_poses};
  entry.config = arena_->copy(std::array{config}).data();
  return entry;
}

measure::MetricsState MetricsFactory::make_state(const Measurement& measurement,
                                                 const MetricsRequest& request) {
  if (!entries_.contains(&measurement)) entries_[&measurement] = describe(measurement);
  const Entry& entry = entries_[&measurement];
  Arena& arena = *arena_;
  const std::size_t specs = measurement.metrics->size();
  const std::size_t bodies = measurement.model().bodies.size();
  const std::size_t dofs = measurement.model().dofs.size();
  const std::size_t shapes = measurement.model().shapes.size();
  const bool is_steered = measurement.world->is_steered;
  return {
      .config = entry.config,
      .reference = arena.borrow(request.reference),
      .stops_early = request.stops_early,
      .samples_each_frame = request.records || request.stops_early || request.reports_each_frame,
      .status = arena.zeros<measure::WorldStatus>(1, Arena::Use::kVerdict).data(),
      .figures = arena.zeros<measure::Extremes>(specs, Arena::Use::kVerdict),
      .buffers =
          request.records ? allocate_recording(arena, measurement) : measure::RecordingBuffers(),
      .earlier_states = arena.zeros<BodyState>(entry.rows * bodies),
      .earlier_dofs = arena.zeros<DofState>(entry.rows * dofs),
      .start_particles = arena.zeros<Particle>(particle_count(measurement.model())),
      .samples = arena.zeros<double>(specs),
      .reductions = arena.zeros<measure::Reduction>(entry.reductions),
      .largest = arena.zeros<float>(entry.largest),
      .stack = arena.zeros<double>(entry.stack_depth),
      .steered_dofs = arena.zeros<measure::SteeredDof>(is_steered ? dofs : 0),
      .steered_wrenches = arena.zeros<BodyWrench>(is_steered ? bodies : 0),
      .search = arena.zeros<measure::FaultSearch>(1).data(),
      .energies = arena.zeros<measure::BodyEnergy>(bodies),
      .peaks = arena.zeros<kernels::DofPeaksOf<double>>(dofs),
      .sorted_bodies = arena.zeros<measure::Sorted>(models_[&measurement.model()].pushed_bodies),
      .placements = arena.zeros<measure::Placement>(2 * shapes),
      .sorted_shapes = arena.zeros<measure::Sorted>(models_[&measurement.model()].centres),
      .entries = arena.zeros<measure::PenetrationPoint>(2 * shapes)};
}

}  // namespace steel_sweep
