// The installed interface, over the same planner, simulator and judge that the program uses.
#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "kernels/measure/meter.h"
#include "lib/io/scene/control_table.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/io/yaml/yaml.h"
#include "lib/measure/observer.h"
#include "lib/sim/contact_query.h"
#include "lib/sim/engine.h"
#include "lib/study/check/check.h"
#include "lib/study/run/measurement_of.h"
#include "lib/study/run/verdict.h"
#include "steel_sweep/worlds.h"

namespace steel_sweep::sim {
namespace {

Node node_of(const Value& value) {
  if (value.kind == Value::Kind::kText) return text_node(value.text);
  Node node = value.kind == Value::Kind::kList ? list_node({}) : map_node();
  for (std::size_t index = 0; index < value.items.size(); ++index) {
    node.items.push_back(node_of(value.items[index]));
    if (node.is_map()) node.items.back().key = value.keys.at(index);
  }
  return node;
}

// Plans the scene by way of YAML text, so that an error can show the line and a duplicate key is
// caught.
Plan plan_for(const Scene& scene, const Keys& settings) {
  Keys keys = scene.keys;
  if (!scene.bodies.empty())
    keys.emplace_back("bodies", std::vector<Value>(scene.bodies.begin(), scene.bodies.end()));
  keys.emplace_back("metrics", scene.metrics);
  const std::string text = yaml_block(node_of(Keys{{"scene", keys}, {"set", settings}}));
  Plan plan = make_plan({"scene", "", parse_yaml("scene", text)}, {}, {});
  add_checks(plan);
  return plan;
}

}  // namespace

Value::Value(double number) : text(format_exact(number)) {}

Value::Value(const Keys& entries) : kind(Kind::kMap) {
  for (const auto& [key, value] : entries) {
    keys.push_back(key);
    items.push_back(value);
  }
}

struct Worlds::Parts {
  struct World {
    Observer observer;
    std::map<std::size_t, DofControl> commands = {};  // The caller's, by dof.
    bool was_reset = false;
  };

  Plan plan;
  Measurement measurement;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Batch> batch;
  HostArena arena;
  std::vector<World> worlds;
  std::vector<Control> controls;  // As last given to the batch. Empty while all follow the scene.
  int frame = -1;
  int step = 0;

  const Run& run() const { return plan.runs[0]; }

  std::size_t index_of(int world) const {
    if (world < 0 || world >= std::ssize(worlds)) throw std::out_of_range("there is no such world");
    return static_cast<std::size_t>(world);
  }

  std::size_t dof_of(const std::string& joint) const {
    const Model& model = run().model();
    for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
      if (model.dofs[dof].is_scalar && model.dof_name(dof) == joint) return dof;
    }
    throw std::out_of_range("no joint with a coordinate is called `" + joint + "`");
  }

  Frame frame_of(int world) const {
    Frame read;
    batch->read(index_of(world), read);
    return read;
  }

  // Gives each world controls of its own, if the worlds still share the scene's.
  void separate_controls() {
    if (!controls.empty()) return;
    const int latest_tick = run().clock.controls.tick_at(std::max(step - 1, 0));
    controls.assign(worlds.size(), copy_of(run().controls->at_tick(latest_tick)));
  }

  // Gives the batch the scene's controls at a tick, with the caller's commands laid over them.
  // Each world has its own ramp for a `target_rate`.
  void set_controls(int tick) {
    const Cadence& cadence = run().clock.controls;
    const ControlView scene = run().controls->at_tick(tick);
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      const auto& commands = worlds[world].commands;
      Control next = copy_of(scene);
      for (const auto& [dof, command] : commands) next.dofs[dof] = command;
      for (std::size_t dof = 0; dof < next.dofs.size(); ++dof) {
        const SceneAxis& axis = run().model().axis_of(dof);
        if (!std::isfinite(axis.target_rate)) continue;
        double& target = next.dofs[dof].target;
        if (!commands.contains(dof)) target = axis.target.at(cadence.time_of(tick));
        target = rate_limited(axis, controls[world].dofs[dof].target, target, 1 / cadence.hz);
      }
      controls[world] = std::move(next);
    }
    batch->set_controls(controls);
  }

  // Starts a world's `target_rate` ramps from the joints' first positions again.
  void restart_ramps(std::size_t world) {
    bool has_ramp = false;
    for (std::size_t dof = 0; dof < run().model().dofs.size(); ++dof) {
      const SceneAxis& axis = run().model().axis_of(dof);
      if (!std::isfinite(axis.target_rate)) continue;
      separate_controls();
      controls[world].dofs[dof].target = axis.q;
      has_ramp = true;
    }
    if (has_ramp) batch->set_controls(controls);
  }

  // As in a scene, commands are taken at the ticks of `control_hz`. If the scene's controls never
  // change, the first tick in a frame serves for the whole frame.
  void advance_to(int last_step) {
    const Cadence& cadence = run().clock.controls;
    for (bool is_stale = !controls.empty(); is_stale && step < last_step;) {
      if (cadence.ticks_at(step)) {
        set_controls(cadence.tick_at(step));
        is_stale = run().controls->varies();
      }
      if (is_stale) batch->advance(step = std::min(cadence.next_step_after(step), last_step));
    }
    batch->advance(step = last_step);
  }
};

Worlds::Worlds(const Scene& scene, const Keys& settings, int threads)
    : parts_(std::make_unique<Parts>()) {
  parts_->plan = plan_for(scene, settings);
  const Run& run = parts_->run();
  const Measurement& measurement = parts_->measurement = measurement_of(run);
  MetricsFactory factory(parts_->arena);
  std::vector<WorldStart> starts;
  std::vector<measure::MetricsState> metrics_states;
  for (int world = 0; world < run.worlds; ++world) {
    starts.push_back({measurement.world, start_of(run, world)});
    parts_->worlds.push_back({Observer(factory, measurement, {.reports_each_frame = true})});
    metrics_states.push_back(parts_->worlds.back().observer.metrics());
  }
  parts_->engine = make_cpu_engine();
  parts_->batch = parts_->engine->make_batch(starts, std::max(threads, 1));
  parts_->batch->take_metrics_states(parts_->arena.copy(metrics_states));
  advance();
}

Worlds::Worlds(Worlds&& other) noexcept = default;
Worlds& Worlds::operator=(Worlds&& other) noexcept = default;
Worlds::~Worlds() = default;

bool Worlds::advance() {
  const Cadence& frames = parts_->run().clock.frames;
  if (parts_->frame + 1 == frames.ticks) return false;
  parts_->advance_to(frames.step_at(++parts_->frame));
  return true;
}

int Worlds::count() const { return parts_->run().worlds; }

double Worlds::time() const {
  const Clock& clock = parts_->run().clock;
  return std::min(clock.frames.time_of(parts_->frame),
                  clock.samples.time_of(clock.samples.ticks - 1));
}

BodyState Worlds::state(const std::string& body, int world) const {
  const Model& model = parts_->run().model();
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    if (model.body_name(index) != body) continue;
    const steel_sweep::BodyState body_state = parts_->frame_of(world).states[index];
    const auto [p, q] = pose_of(model.bodies[index], body_state);
    return {p.components(),
            {q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w},
            body_state.velocity.components(),
            body_state.angular_velocity.components()};
  }
  throw std::out_of_range("no moving body is called `" + body + "`");
}

JointState Worlds::joint_state(const std::string& joint, int world) const {
  const auto [position, speed] = parts_->frame_of(world).dofs[parts_->dof_of(joint)];
  return {position, speed};
}

void Worlds::steer(const std::string& joint, const JointCommand& command, int world) {
  Parts::World& slot = parts_->worlds[parts_->index_of(world)];
  const std::size_t dof = parts_->dof_of(joint);
  const auto [target, velocity, force] = command;
  if (!(std::abs(target) + std::abs(velocity) + std::abs(force) <= kLargestNumber))
    throw std::invalid_argument("the command for `" + joint + "` is not finite");
  slot.commands[dof] = {target, velocity, force};
  slot.observer.mark_steered();
  parts_->separate_controls();
}

void Worlds::reset(int world) {
  const std::size_t index = parts_->index_of(world);
  const Run& run = parts_->run();
  WorldStart start = {parts_->measurement.world, start_of(run, world)};
  // Kinematic bodies follow the clock, which carries on.
  for (const auto& [body, state] : run.controls->at_tick(0).bodies)
    start.state.bodies[body] = parts_->frame_of(world).states[body];
  parts_->batch->reset(index, start.state);
  parts_->restart_ramps(index);
  Frame frame = first_frame(start);
  frame.step = parts_->step;
  frame.time = parts_->step * run.clock.dt;
  parts_->worlds[index].observer.restart(frame);
  parts_->worlds[index].was_reset = true;
}

double Worlds::metric(const std::string& name, int world) const {
  const Metrics& metrics = parts_->run().metrics();
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  if (found == metrics.end()) throw std::out_of_range("no metric is called `" + name + "`");
  const Parts::World& slot = parts_->worlds[parts_->index_of(world)];
  // Overshoot and settling time are measured against the scene's last target, which a steered joint
  // does not follow.
  const Quantity quantity = found->kind->quantity;
  const bool needs_goal =
      (quantity == Quantity::kOvershoot || quantity == Quantity::kUnsettled) && !found->target;
  const auto is_steered = [&](std::size_t dof) { return slot.commands.contains(dof); };
  if (slot.was_reset || (needs_goal && std::ranges::any_of(found->bodies, is_steered)))
    return kMissing;
  const auto index = static_cast<std::size_t>(found - metrics.begin());
  return measure::worst_of(slot.observer.outcome().figures[index], found->reduce);
}

std::string Worlds::fault(int world) const {
  const Diagnosis diagnosis = parts_->worlds[parts_->index_of(world)].observer.outcome().diagnosis;
  return (diagnosis.status == Status::kOk ? first_error_finding(parts_->run()) : diagnosis).message;
}

const std::vector<std::string>& Worlds::notes() const { return parts_->plan.notes; }

}  // namespace steel_sweep::sim
