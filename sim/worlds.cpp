// The installed interface, over the same plan, engine and meters that the program uses.
#include "steel_sweep/worlds.h"

#include "lib/check/check.h"
#include "lib/input/write_yaml.h"
#include "lib/run/observer.h"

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
  struct World {
    Observer observer;
    Frame frame;
  };

  Plan plan;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Batch> batch;
  HostStore store;
  std::vector<World> worlds;
  int frame = -1;

  const Run& run() const { return plan.runs[0]; }
  const World& world(int index) const { return worlds.at(static_cast<std::size_t>(index)); }
};

Worlds::Worlds(const Scene& scene, const Keys& settings, int threads)
    : parts_(std::make_unique<Parts>()) {
  parts_->plan = plan_for(scene, settings);
  const Run& run = parts_->run();
  Briefing briefing(parts_->store);
  std::vector<WorldStart> starts;
  for (int world = 0; world < run.worlds; ++world) {
    starts.push_back({&run, start_states(run.model(), run.jitter, world)});
    parts_->worlds.push_back({Observer(briefing, run), {}});
  }
  parts_->engine = make_cpu_engine();
  parts_->batch = parts_->engine->make_batch(starts, std::max(threads, 1));
  advance();
}

Worlds::Worlds(Worlds&& other) noexcept = default;
Worlds& Worlds::operator=(Worlds&& other) noexcept = default;
Worlds::~Worlds() = default;

bool Worlds::advance() {
  const Clock& clock = parts_->run().clock;
  if (parts_->frame + 1 == clock.frames) return false;
  parts_->batch->advance(clock.step_at(++parts_->frame));
  for (std::size_t index = 0; index < parts_->worlds.size(); ++index) {
    Parts::World& world = parts_->worlds[index];
    parts_->batch->read(index, world.frame);
    world.observer.observe(world.frame);
  }
  return true;
}

int Worlds::count() const { return parts_->run().worlds; }
double Worlds::time() const { return parts_->run().clock.frame_time(parts_->frame); }

BodyState Worlds::state(const std::string& body, int world) const {
  const Model& model = parts_->run().model();
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    if (model.source_of(index).name != body) continue;
    const steel_sweep::BodyState& own = parts_->world(world).frame.states[index];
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
  return parts_->world(world).observer.outcome().figures[static_cast<std::size_t>(found -
                                                                                  metrics.begin())];
}

std::string Worlds::fault(int world) const {
  return parts_->world(world).observer.outcome().diagnosis.message;
}
const std::vector<std::string>& Worlds::notes() const { return parts_->plan.notes; }

}  // namespace steel_sweep::sim
