// The installed interface, over the same plan, engine and meters that the program uses.
#include "steel_sweep/worlds.h"

#include "kernels/measure/meter.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/measure/observer.h"
#include "lib/study/check/check.h"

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

// Through its text, so that an error can show the line, and a key given twice is caught.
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
  Plan plan;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Batch> batch;
  HostArena arena;
  std::vector<Observer> observers;
  int frame = -1;

  const Run& run() const { return plan.runs[0]; }
  const Observer& observer(int world) const {
    return observers.at(static_cast<std::size_t>(world));
  }
};

Worlds::Worlds(const Scene& scene, const Keys& settings, int threads)
    : parts_(std::make_unique<Parts>()) {
  parts_->plan = plan_for(scene, settings);
  const Run& run = parts_->run();
  MetricsFactory factory(parts_->arena);
  std::vector<WorldStart> starts;
  std::vector<measure::MetricsState> metrics_states;
  for (int world = 0; world < run.worlds; ++world) {
    starts.push_back({&run, start_states(run.model(), run.jitter, world), {}, 0, true});
    metrics_states.push_back(
        parts_->observers.emplace_back(factory, run, MetricsRequest{.reports_each_frame = true})
            .metrics());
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
  parts_->batch->advance(frames.step_at(++parts_->frame));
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
    if (model.source_of(index).name != body) continue;
    if (world < 0 || world >= count()) throw std::out_of_range("there is no such world");
    Frame frame;
    parts_->batch->read(static_cast<std::size_t>(world), frame);
    const steel_sweep::BodyState& own = frame.states[index];
    const auto [p, q] = pose_of(model.bodies[index], own);
    return {p.components(),
            {q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w},
            own.velocity.components(),
            own.angular_velocity.components()};
  }
  throw std::out_of_range("no moving body is called `" + body + "`");
}

double Worlds::metric(const std::string& name, int world) const {
  const Metrics& metrics = parts_->run().metrics();
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  if (found == metrics.end()) throw std::out_of_range("no metric is called `" + name + "`");
  const auto place = static_cast<std::size_t>(found - metrics.begin());
  return measure::worst_of(parts_->observer(world).outcome().figures[place], found->reduce);
}

std::string Worlds::fault(int world) const {
  const Diagnosis own = parts_->observer(world).outcome().diagnosis;
  return (own.status == Status::kOk ? first_error_finding(parts_->run()) : own).message;
}

const std::vector<std::string>& Worlds::notes() const { return parts_->plan.notes; }

}  // namespace steel_sweep::sim
