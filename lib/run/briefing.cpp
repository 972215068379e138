#include "lib/run/briefing.h"

#include "kernels/measure/fall_through.h"
#include "lib/engine/packing.h"
#include "lib/engine/schedule.h"
#include "lib/model/solids.h"

namespace steel_sweep {
namespace {

// A cell below the ground, since the solvers let particles sink a little.
double cloth_floor_of(const Scene& scene) {
  if (!scene.cloth || !scene.ground || !scene.ground->collide) return -kInfinity;
  return -scene.cloth->size[0] / scene.cloth->cells[0];
}

measure::Model model_in(Store& store, const Model& model) {
  std::vector<double> depenetration_limits;
  for (std::size_t body = 0; body < model.bodies.size(); ++body)
    depenetration_limits.push_back(model.source_of(body).max_depenetration_velocity);
  std::vector<measure::Shape> shapes;
  for (const ModelShape& shape : model.shapes) {
    Solid solid = solid_of(shape);
    solid.points = store.borrow(solid.points);
    solid.triangles = store.borrow(solid.triangles);
    shapes.push_back({solid, shape.pose, link_of(model, shape), shape.owner, shape.thickness});
  }
  std::vector<measure::Axis> axes;
  for (const ModelAxis& axis : model.axes)
    axes.push_back({axis, axis.body, axis.is_scalar, axis.target_velocity.is_set()});
  std::vector<ModelMimic> mimics;
  std::vector<measure::Loop> loops;
  for (int index = 0; index < std::ssize(model.trees); ++index) {
    const ModelTree& tree = at(model.trees, index);
    mimics.insert(mimics.end(), tree.mimics.begin(), tree.mimics.end());
    for (const ModelLoop& loop : tree.loops)
      loops.push_back({index, loop.parent, loop.child, loop.parent_anchor, loop.child_anchor});
  }
  return {.gravity = model.scene.gravity,
          .bodies = store.borrow(model.bodies),
          .depenetration_limits = store.copy(depenetration_limits),
          .shapes = store.copy(shapes),
          .axes = store.copy(axes),
          .mimics = store.copy(mimics),
          .loops = store.copy(loops),
          .exclusions = store.copy(exclusion_links(model)),
          .has_trees = !model.trees.empty(),
          .cloth_floor = cloth_floor_of(model.scene)};
}

measure::Gauge gauge_in(Store& store, const Run& run, const Metric& metric,
                        std::size_t first_flight) {
  std::vector<double> last_targets;
  if (contains(metric.kind->keys, "target")) {
    const double time = run.controls->last_taken_before(metric.to.value_or(kInfinity));
    for (const ModelAxis& axis : run.model().axes) last_targets.push_back(axis.target.at(time));
  }
  return {metric,
          metric.kind->quantity,
          window_of(metric, run.settings.number("duration")),
          metric.kind->window_start > 0,
          metric.unit == "%",
          metric.relative_to,
          store.borrow(metric.bodies),
          store.borrow(metric.against),
          store.copy(last_targets),
          store.borrow(metric.expression),
          first_flight};
}

std::vector<measure::Bound> bounds_of(const Run& run) {
  const Metrics& metrics = run.metrics();
  std::vector<measure::Bound> bounds;
  for (const Limit& limit : run.limits) {
    measure::Bound& bound = bounds.emplace_back(measure::Bound{{}, limit.min, limit.max});
    const auto metric = std::ranges::find(metrics, limit.metric, &Metric::name);
    if (metric != metrics.end()) bound.gauge = static_cast<std::size_t>(metric - metrics.begin());
  }
  return bounds;
}

std::size_t particle_count(const Model& model) {
  return model.scene.cloth ? static_cast<std::size_t>(model.scene.cloth->particle_count()) : 0;
}

measure::Tape tape_in(Store& store, const Run& run) {
  constexpr Store::Use kUse = Store::Use::kRecording;
  const auto frames = static_cast<std::size_t>(run.clock.frames);
  const std::size_t bodies = run.model().bodies.size();
  const bool sleeps = is_native(run) && schedule_of(run).contacts.sleeping;
  return {store.zeros<float>(frames * bodies * measure::kPoseWidth, kUse),
          store.zeros<double>(frames * run.metrics().size(), kUse),
          store.zeros<int>(sleeps ? frames * bodies : 0, kUse),
          store.zeros<float>(frames * particle_count(run.model()) * 3, kUse)};
}

}  // namespace

Briefing::Entry Briefing::describe(const Run& run) {
  const Model& model = run.model();
  if (!models_.contains(&model)) models_[&model] = model_in(*store_, model);
  Entry entry{};
  for (const ModelShape& shape : model.shapes) {
    if (measure::is_mover(link_of(model, shape))) ++entry.movers;
  }
  std::vector<measure::Gauge> gauges;
  for (const Metric& metric : run.metrics()) {
    gauges.push_back(gauge_in(*store_, run, metric, entry.flights));
    if (metric.reduce == Reduce::kApex) entry.flights += metric.bodies.size();
    entry.stack_depth = std::max(entry.stack_depth, metric.expression.size());
  }
  const Solver& solver = *run.solver;
  const measure::Brief brief = {
      .model = models_[&model],
      .clock = run.clock,
      .controls = track_in(*store_, *run.controls),
      .gauges = store_->copy(gauges),
      .bounds = store_->copy(bounds_of(run)),
      .speed_limit = run.settings.number("runaway_speed"),
      .energy_limit = run.settings.number("runaway_energy"),
      .fall_through_depth = run.settings.number("fall_through_depth"),
      // In maximal coordinates a drive may act anew in each pass, and so be many times too stiff.
      .has_explicit_drives = solver.explicit_parts.drive_stiffness || solver.maximal_coordinates,
      .limits_effort = solver.has(Feature::kEffortLimit),
      .counts_rows = is_native(run) && counts_rows(run)};
  entry.brief = store_->copy(std::array{brief}).data();
  return entry;
}

measure::Watch Briefing::make_watch(const Run& run, const WatchOrder& order) {
  if (!entries_.contains(&run)) entries_[&run] = describe(run);
  const Entry& entry = entries_[&run];
  Store& store = *store_;
  const std::size_t gauges = run.metrics().size();
  const std::size_t bodies = run.model().bodies.size();
  const std::size_t axes = run.model().axes.size();
  return {.brief = entry.brief,
          .reference = store.borrow(order.reference),
          .stops_early = order.stops_early,
          .standing = store.zeros<measure::Standing>(1, Store::Use::kVerdict).data(),
          .figures = store.zeros<double>(gauges, Store::Use::kVerdict),
          .tape = order.records ? tape_in(store, run) : measure::Tape(),
          .earlier_states = store.zeros<BodyState>((1 + gauges) * bodies),
          .earlier_axes = store.zeros<AxisState>((1 + gauges) * axes),
          .start_particles = store.zeros<Particle>(particle_count(run.model())),
          .samples = store.zeros<double>(gauges),
          .reductions = store.zeros<measure::Reduction>(gauges),
          .flights = store.zeros<measure::Flight>(entry.flights),
          .stack = store.zeros<double>(entry.stack_depth),
          .balance = store.zeros<measure::Balance>(1).data(),
          .accounts = store.zeros<measure::Account>(bodies),
          .axes_before = store.zeros<AxisState>(axes),
          .placements = store.zeros<measure::Placement>(2 * run.model().shapes.size()),
          .movers = store.zeros<measure::Mover>(entry.movers)};
}

}  // namespace steel_sweep
