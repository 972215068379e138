#include "lib/measure/metrics_factory.h"

#include "kernels/measure/fall_through.h"
#include "kernels/measure/islands.h"
#include "lib/measure/monitor_setup.h"
#include "lib/model/solids.h"
#include "lib/sim/packing.h"
#include "lib/sim/step_options.h"
#include "lib/study/sweep/automatic.h"
#include "lib/study/sweep/limits.h"

namespace steel_sweep {
namespace {

// A cell below the ground, since the solvers let particles sink a little.
double cloth_floor_of(const Scene& scene) {
  if (!scene.cloth || !scene.ground || !scene.ground->collide) return -kInfinity;
  return -scene.cloth->size[0] / scene.cloth->cells[0];
}

// The shape's own box less its thickness, shrunk until its corners are half as deep as the centre.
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

measure::Model model_in(Arena& arena, const Model& model) {
  std::vector<double> depenetration_limits;
  for (std::size_t body = 0; body < model.bodies.size(); ++body)
    depenetration_limits.push_back(model.source_of(body).max_depenetration_velocity);
  std::vector<measure::Shape> shapes;
  double widest_gap = 0;
  for (const ModelShape& shape : model.shapes) {
    widest_gap = std::max(widest_gap, shape.material.gap + shape.material.margin);
    Solid solid = solid_of(shape);
    solid.points = arena.borrow(solid.points);
    solid.triangles = arena.borrow(solid.triangles);
    shapes.push_back({solid, shape.pose, shape_info_of(model, shape), shape.owner, shape.thickness,
                      core_of(shape)});
  }
  std::vector<measure::Dof> dofs;
  for (const ModelDof& dof : model.dofs) dofs.push_back(judged_dof(dof));
  std::vector<ModelMimic> mimics;
  std::vector<measure::Loop> loops;
  for (int index = 0; index < std::ssize(model.articulations); ++index) {
    const Articulation& articulation = at(model.articulations, index);
    mimics.insert(mimics.end(), articulation.mimics.begin(), articulation.mimics.end());
    for (const ModelLoop& loop : articulation.loops)
      loops.push_back({index, loop.parent, loop.child, loop.parent_anchor, loop.child_anchor});
  }
  return {.gravity = model.scene.gravity,
          .bodies = arena.borrow(model.bodies),
          .depenetration_limits = arena.copy(depenetration_limits),
          .shapes = arena.copy(shapes),
          .dofs = arena.copy(dofs),
          .mimics = arena.copy(mimics),
          .loops = arena.copy(loops),
          .exclusions = arena.copy(excluded_pairs(model)),
          .has_articulations = !model.articulations.empty(),
          .contact_range = 2 * widest_gap,
          .cloth_floor = cloth_floor_of(model.scene)};
}

constexpr double kMaxEnergyAllowance = 1;  // J/kg

// J/kg: what would lift each body by its own size, or a link by that of its articulation.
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
    size = std::clamp(size * length(model.scene.gravity), kMinimum, kMaxEnergyAllowance);
  return sizes;
}

// s. A soft contact may sink and recover; MuJoCo's default one has a time constant of 0.02 s. A
// rigid one has only the few steps that a hard landing takes to be put right.
double recovery_time_of(const Run& run) {
  const std::string& name = run.solver->name;
  const bool is_rigid = name.ends_with("steel")
                            ? !run.settings.is_on("contact_compliance") &&
                                  run.settings.number("contact_regularization") == 0
                            : name.ends_with("xpbd") || name.ends_with("kamino");
  if (!is_rigid) return 0.25;
  return run.clock.samples.is_every_step() ? 0.02 : 0;
}

// A solver that has effort limits applies them to the force itself, which no state shows.
measure::JudgedLimits judged_limits_of(const Run& run) {
  const auto is_judged = [&](const char* option, const char* code) {
    return !is_switched_off_by_user(run, option) && !contains(run.allowed, code);
  };
  // A limit on the gap says how much of one the user accepts.
  const auto has_no_own_limit = [&](const char* kind) {
    return !contains(run.allowed, "broken-coupling") &&
           std::ranges::none_of(run.limits, [&](const Limit& limit) {
             return limit.place && run.metrics()[*limit.place].kind->name == kind;
           });
  };
  const bool has_no_limits =
      run.settings.is_on("disable.limit") || run.settings.is_on("disable.constraint");
  return {
      is_judged("enable_joint_limits", "limit-exceeded") && !has_no_limits,
      is_judged("enable_joint_velocity_limits", "velocity-limit-exceeded"),
      !run.solver->has(Feature::kEffortLimit) && !contains(run.allowed, "effort-limit-exceeded"),
      !contains(run.allowed, "broken-coupling"),
      run.solver->maximal_coordinates && has_no_own_limit("joint_gap") &&
          has_no_own_limit("joint_bend"),
      has_no_own_limit("loop_gap")};
}

std::vector<measure::MetricLimit> limits_of(const Run& run) {
  std::vector<measure::MetricLimit> limits;
  for (const Limit& limit : run.limits) limits.push_back({limit.place, limit.min, limit.max});
  return limits;
}

std::size_t particle_count(const Model& model) {
  return model.scene.cloth ? static_cast<std::size_t>(model.scene.cloth->particle_count()) : 0;
}

measure::RecordingBuffers allocate_recording(Arena& arena, const Run& run) {
  constexpr Arena::Use kUse = Arena::Use::kRecording;
  const auto frames = static_cast<std::size_t>(run.clock.frames.ticks);
  const std::size_t bodies = run.model().bodies.size();
  const bool sleeps = is_native(run) && step_options_of(run).contacts.sleeping;
  return {arena.zeros<float>(frames * bodies * measure::kPoseWidth, kUse),
          arena.zeros<double>(frames * run.metrics().size(), kUse),
          arena.zeros<int>(sleeps ? frames * bodies : 0, kUse),
          arena.zeros<float>(frames * particle_count(run.model()) * 3, kUse)};
}

}  // namespace

std::optional<Cadence> reference_cadence(const Run& run) {
  constexpr double kMaxKeptPoses = 1e7;  // Of 28 bytes.
  if (!run.reference) return std::nullopt;
  const Clock& clock = run.reference->clock;
  const double poses = static_cast<double>(run.model().bodies.size()) * clock.steps * run.worlds;
  const bool keeps_steps =
      clock.samples.is_every_step() && run.clock.samples.is_every_step() && poses <= kMaxKeptPoses;
  return keeps_steps ? clock.samples : clock.frames;
}

MetricsFactory::Entry MetricsFactory::describe(const Run& run) {
  const Model& model = run.model();
  if (!models_.contains(&model)) {
    const auto has_centre = [&](const ModelShape& shape) {
      return measure::has_centre(shape_info_of(model, shape));
    };
    models_[&model] = {
        model_in(*arena_, model), arena_->copy(energy_allowances(model)),
        static_cast<std::size_t>(std::ranges::count_if(model.bodies, measure::can_be_pushed)),
        static_cast<std::size_t>(std::ranges::count_if(model.shapes, has_centre))};
  }
  Entry entry = {nullptr, 0, 0, measure::kFixedRows, 0};
  std::vector<measure::MetricSpec> specs;
  bool samples_untracked = false;
  for (const Metric& metric : run.metrics()) {
    const measure::Window window = window_of(metric, run);
    const bool has_trackers = is_tracked(metric, run);
    specs.push_back(
        {metric, metric.kind->quantity, window, metric.kind->window_start > 0, metric.unit == "%",
         metric.relative_to, arena_->borrow(metric.bodies), arena_->borrow(metric.against),
         arena_->copy(goals_of(metric, run)), arena_->borrow(metric.expression), entry.reductions,
         measures_from_window(metric) && window.first_step > 0 ? entry.rows++ : measure::kStartRow,
         has_trackers ? std::optional(entry.trackers) : std::nullopt,
         tracks_every_dof(metric, run)});
    entry.reductions += metric.bodies.size();
    entry.trackers += tracked_subjects(metric, run).size();
    entry.stack_depth = std::max(entry.stack_depth, metric.expression.size());
    samples_untracked = samples_untracked || (needs_every_sample(metric) && !has_trackers);
  }
  const bool scales_energy = run.settings.at("runaway_energy") == Value(kAutomatic);
  const double energy_limit =
      scales_energy ? kMaxEnergyAllowance : run.settings.number("runaway_energy");
  const Solver& solver = *run.solver;
  const measure::MetricsConfig config = {
      .model = models_[&model].model,
      .clock = run.clock,
      .controls = track_in(*arena_, *run.controls),
      .specs = arena_->copy(specs),
      .limits = arena_->copy(limits_of(run)),
      .speed_limit = run.settings.number("runaway_speed"),
      .cloth_energy_limit = energy_limit,
      .energy_limits = scales_energy ? models_[&model].energy_limits
                                     : arena_->copy(std::vector(model.bodies.size(), energy_limit)),
      .fall_through_depth = run.settings.number("fall_through_depth"),
      .recovery_time = recovery_time_of(run),
      .has_explicit_drives = has_explicit_drives(solver),
      .limits_effort = solver.has(Feature::kEffortLimit),
      .counts_rows = solver.has(Feature::kRowsMetric) && counts_rows(run),
      .judged_limits = judged_limits_of(run),
      .samples_untracked = samples_untracked,
      .reference_poses = reference_cadence(run)};
  entry.config = arena_->copy(std::array{config}).data();
  return entry;
}

measure::MetricsState MetricsFactory::make_state(const Run& run, const MetricsRequest& order) {
  if (!entries_.contains(&run)) entries_[&run] = describe(run);
  const Entry& entry = entries_[&run];
  Arena& arena = *arena_;
  const std::size_t specs = run.metrics().size();
  const std::size_t bodies = run.model().bodies.size();
  const std::size_t dofs = run.model().dofs.size();
  const std::size_t shapes = run.model().shapes.size();
  return {.config = entry.config,
          .reference = arena.borrow(order.reference),
          .stops_early = order.stops_early,
          .samples_each_frame = order.records || order.stops_early || order.reports_each_frame,
          .status = arena.zeros<measure::WorldStatus>(1, Arena::Use::kVerdict).data(),
          .figures = arena.zeros<measure::Extremes>(specs, Arena::Use::kVerdict),
          .buffers = order.records ? allocate_recording(arena, run) : measure::RecordingBuffers(),
          .earlier_states = arena.zeros<BodyState>(entry.rows * bodies),
          .earlier_dofs = arena.zeros<DofState>(entry.rows * dofs),
          .start_particles = arena.zeros<Particle>(particle_count(run.model())),
          .samples = arena.zeros<double>(specs),
          .reductions = arena.zeros<measure::Reduction>(entry.reductions),
          .stack = arena.zeros<double>(entry.stack_depth),
          .search = arena.zeros<measure::FaultSearch>(1).data(),
          .energies = arena.zeros<measure::BodyEnergy>(bodies),
          .peaks = arena.zeros<kernels::DofPeaksOf<double>>(dofs),
          .sorted_bodies = arena.zeros<measure::Sorted>(models_[&run.model()].pushed_bodies),
          .placements = arena.zeros<measure::Placement>(2 * shapes),
          .sorted_shapes = arena.zeros<measure::Sorted>(models_[&run.model()].centres),
          .entries = arena.zeros<measure::Entry>(2 * shapes)};
}

}  // namespace steel_sweep
