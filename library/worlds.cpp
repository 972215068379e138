// The installed interface, over the same planner, simulator and judge that the program uses.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/measure/meter.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/io/yaml/yaml.h"
#include "lib/measure/observer.h"
#include "lib/sim/contact_query.h"
#include "lib/sim/engine.h"
#include "lib/study/check/check.h"
#include "lib/study/run/control_loop.h"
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
    bool was_reset = false;
  };

  Plan plan;
  Measurement measurement;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Batch> batch;
  HostArena arena;
  std::vector<World> worlds;
  std::unique_ptr<ControlLoop> loop;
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
};

Worlds::Worlds(const Scene& scene, const Keys& settings, int threads)
    : parts_(std::make_unique<Parts>()) {
  parts_->plan = plan_for(scene, settings);
  const Run& run = parts_->run();
  if (has_controller(run))
    throw InputError({}, "the library runs no Python, so a scene cannot have a `controller`",
                     "call `steer` instead");
  Run steerable = run;
  steerable.is_steered = true;
  parts_->measurement = measurement_of(steerable);
  MetricsFactory factory(parts_->arena);
  std::vector<WorldStart> starts;
  std::vector<measure::MetricsState> metrics_states;
  for (int world = 0; world < run.worlds; ++world) {
    starts.push_back({parts_->measurement.world, start_of(run, run.first_world + world)});
    parts_->worlds.push_back(
        {Observer(factory, parts_->measurement, {.reports_each_frame = true})});
    metrics_states.push_back(parts_->worlds.back().observer.metrics());
  }
  parts_->engine = make_cpu_engine();
  parts_->batch = parts_->engine->make_batch(starts, std::max(threads, 1));
  parts_->batch->take_metrics_states(parts_->arena.copy(metrics_states));
  parts_->loop = std::make_unique<ControlLoop>(
      *parts_->batch, std::vector(parts_->worlds.size(), &run), starts, std::max(threads, 1));
  for (std::size_t world = 0; world < parts_->worlds.size(); ++world)
    parts_->loop->set_observer(world, parts_->worlds[world].observer);
  advance();
}

Worlds::Worlds(Worlds&& other) noexcept = default;
Worlds& Worlds::operator=(Worlds&& other) noexcept = default;
Worlds::~Worlds() = default;

bool Worlds::advance() {
  const Cadence& frames = parts_->run().clock.frames;
  if (parts_->frame + 1 == frames.ticks) return false;
  parts_->loop->advance(parts_->step = frames.step_at(++parts_->frame));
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
  Steering& steering = parts_->loop->steering(parts_->index_of(world));
  const std::size_t dof = parts_->dof_of(joint);
  const auto [target, velocity, force] = command;
  if (!(std::abs(target) + std::abs(velocity) + std::abs(force) <= kLargestNumber))
    throw std::invalid_argument("the command for `" + joint + "` is not finite");
  steering.command(dof, 0, target);
  steering.command(dof, 1, velocity);
  steering.command(dof, 2, force);
  parts_->loop->wake();
}

void Worlds::reset(int world) {
  const std::size_t index = parts_->index_of(world);
  const Run& run = parts_->run();
  Frame frame = first_frame({parts_->measurement.world, parts_->loop->reset(index)});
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
  const auto is_steered = [&](std::size_t dof) {
    return parts_->loop->steering(parts_->index_of(world)).is_commanded(dof);
  };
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
