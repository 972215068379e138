#include "lib/remote/worker_batch.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/io/files/stored_json.h"
#include "lib/remote/coordinates.h"
#include "lib/remote/mjcf.h"
#include "lib/remote/newton_script.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kMaxWarnings = 8;  // Of one run.

// Numbers a record, as in worker/engine.py.
constexpr std::size_t kBodyWidth = 13;
constexpr std::size_t kParticleWidth = 6;
constexpr std::size_t kTouchWidth = 7;

Vector vector_at(std::span<const double> numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

// Steps after which everything that Newton's Python decides comes round again, or 0 if the step
// cannot be replayed as a graph at all. The two states swap on every step.
long long replay_cycle(const Settings& settings) {
  if (settings.is_on("use_mujoco_cpu")) return 0;
  long long cycle = 2;
  for (const char* name :
       {"collide_every", "update_mass_matrix_interval", "update_data_interval"}) {
    const auto* steps = std::get_if<long long>(settings.find(name));
    if (steps != nullptr && *steps > 0) cycle = std::lcm(cycle, std::min(*steps, 1LL << 20U));
  }
  return cycle;
}

nlohmann::ordered_json changed_options(const Run& run) {
  nlohmann::ordered_json options = nlohmann::ordered_json::object();
  for (const Option& option : run.solver->options) {
    const Value& value = run.settings.at(option.name);
    if (value == option.default_value) continue;
    std::visit(
        [&]<class Held>(const Held& held) {
          if constexpr (!std::is_same_v<Held, std::monostate>) options[option.maker_name] = held;
        },
        value);
  }
  return options;
}

// By step: each changed actuator's control and its joint's applied force, and each kinematic body's
// velocity and its spin in its own axes, which keep it on its path.
nlohmann::ordered_json mujoco_changes(const Run& run, const CoordinateLayout& layout) {
  const std::vector<std::size_t> dofs = scalar_dofs(run.model());
  nlohmann::ordered_json all = nlohmann::ordered_json::array();
  for (const ControlChange& change : control_changes(run)) {
    const auto set = [&](const char* array, std::size_t index, double value) {
      all.push_back({change.step, array, index, value});
    };
    for (const auto& [place, control] : change.dofs) {
      const ModelDof& dof = run.model().dofs[dofs[place]];
      set("ctrl", place, dof.ke * control.target + dof.kd * control.target_velocity);
      set("qfrc_applied", layout.of_dof(dofs[place]).speed, control.force);
    }
    for (const auto& [body, state] : change.bodies) {
      for (std::size_t i = 0; i < 3; ++i) {
        set("qvel", layout.of_body(body).speed + i, state.velocity.components()[i]);
        set("qvel", layout.of_body(body).speed + 3 + i,
            (inverse(state.rotation) * state.angular_velocity).components()[i]);
      }
    }
  }
  return all;
}

Message build_request(std::span<const WorldStart> worlds, const std::string& device, int threads) {
  const Run& run = *worlds[0].run;
  const bool is_newton = run.solver->family == Family::kNewton;
  Message request = {{{"do", "build"},
                      {"family", family_name(run.solver->family)},
                      {"source", is_newton ? newton_definitions(run) : to_mjcf(run)},
                      {"options", changed_options(run)},
                      {"worlds", worlds.size()},
                      {"device", device},
                      {"threads", threads},
                      {"dt", run.clock.dt},
                      {"collide_every", run.settings.integer("collide_every")},
                      {"cycle", replay_cycle(run.settings)},
                      {"first_step", worlds[0].first_step},
                      {"maximal", run.solver->maximal_coordinates},
                      {"depths", has_kind(run.metrics(), "penetration")},
                      {"forces", has_kind(run.metrics(), "contact_force")}}};
  const CoordinateLayout layout(run.model(), run.solver->family);
  for (const WorldStart& world : worlds) layout.write(world, request.numbers);
  request.header["positions"] = layout.size().position;
  auto& slots = request.header["axes"] = nlohmann::ordered_json::array();
  for (const std::size_t dof : scalar_dofs(run.model()))
    slots.push_back({layout.of_dof(dof).position, layout.of_dof(dof).speed});
  if (!is_newton) request.header["changes"] = mujoco_changes(run, layout);
  return request;
}

class WorkerBatch : public Batch {
 public:
  WorkerBatch(Worker& worker, std::span<const WorldStart> worlds, const std::string& device,
              int threads)
      : worker_(&worker),
        run_(worlds[0].run),
        recipe_(build_request(worlds, device, threads)),
        axes_(scalar_dofs(run_->model())),
        frames_(worlds.size()) {
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      Frame& frame = frames_[world];
      frame.states = worlds[world].states;
      frame.dofs = dofs_of(worlds[world]);
      frame.knows_sleep = false;
      frame.has_forces = run_->solver->has(Feature::kForceMetric);
      if (const auto& cloth = run_->model().scene.cloth)
        frame.particles.resize(static_cast<std::size_t>(cloth->particle_count()));
    }
    ++worker_->users;
  }
  WorkerBatch(const WorkerBatch&) = delete;
  WorkerBatch& operator=(const WorkerBatch&) = delete;

  ~WorkerBatch() override {
    const std::lock_guard lock(worker_->mutex);
    worker_->drop_batch(number_);
    --worker_->users;
  }

  void advance(int last_step) override { timed_advance(last_step); }

  double timed_advance(int last_step) override {
    // An engine may crash or stall on non-finite numbers, and there is nothing left to learn.
    if (std::ranges::all_of(frames_, &Frame::blown_up)) {
      for (Frame& frame : frames_) frame.step = last_step;
      return 0;
    }
    if (last_step == step_) return 0;
    double seconds = 0;
    ask({{"do", "advance"}, {"steps", last_step - step_}},
        [&](const Message& reply) { seconds = reply.header.at("seconds"); });
    step_ = last_step;
    return seconds;
  }

  void read(std::size_t world, Frame& frame) override {
    if (step_read_ != step_) ask({{"do", "read"}}, [&](const Message& reply) { unpack(reply); });
    step_read_ = step_;
    frame = frames_[world];
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    ask({{"do", "measure"}}, [&](const Message& reply) { bytes = reply.header.at("memory"); });
    return bytes;
  }

  Names warnings() const override { return warnings_; }

 private:
  Message call(Message request) const {
    Message reply = worker_->call(std::move(request));
    for (const std::string& warning : reply.header.at("warnings").get<Names>()) {
      if (!contains(warnings_, warning) && warnings_.size() < kMaxWarnings)
        warnings_.push_back(warning);
    }
    return reply;
  }

  // If another batch has brought the worker down, this one is built again and catches up.
  void ask(nlohmann::ordered_json request, const std::function<void(const Message&)>& use) const {
    const std::lock_guard lock(worker_->mutex);
    try {
      if (!worker_->holds(number_)) {
        call(recipe_);
        number_ = worker_->latest_batch();
        if (step_ > 0) call({{{"do", "advance"}, {"batch", number_}, {"steps", step_}}});
      }
      request["batch"] = number_;
      use(call({std::move(request)}));
    } catch (const nlohmann::json::exception& error) {
      worker_->reject(std::string("gave an answer that makes no sense: ") + error.what());
    }
  }

  void unpack(const Message& reply) {
    const std::size_t body_numbers = frames_[0].states.size() * kBodyWidth;
    const std::size_t particle_numbers = frames_[0].particles.size() * kParticleWidth;
    const std::size_t fixed = frames_.size() * (body_numbers + particle_numbers + 2 * axes_.size());
    const std::span<const double> numbers = reply.numbers;
    if (numbers.size() < fixed || (numbers.size() - fixed) % kTouchWidth != 0)
      worker_->reject("sent a state of the wrong size");
    const auto particles = numbers.subspan(frames_.size() * body_numbers);
    const auto dofs = particles.subspan(frames_.size() * particle_numbers);
    std::vector<std::size_t> overflowed;
    for (const Stored& world : reply.header.at("overflowed"))
      overflowed.push_back(static_cast<std::size_t>(whole_number(world)));
    for (std::size_t world = 0; world < frames_.size(); ++world) {
      Frame& frame = frames_[world];
      const double elapsed =
          step_ * run_->clock.dt - std::exchange(frame.time, step_ * run_->clock.dt);
      frame.step = step_;
      frame.touches.clear();
      unpack_states(numbers.subspan(world * body_numbers, body_numbers),
                    particles.subspan(world * particle_numbers, particle_numbers), frame);
      if (!frame.blown_up) unpack_dofs(dofs.subspan(2 * axes_.size() * world), elapsed, frame);
      for (std::size_t mark = 0; mark < kWatermarkCount; ++mark)
        frame.watermarks[mark] =
            reply.header.at("watermarks").value(kWatermarkNames[mark], kMissing);
      const bool is_full = std::ranges::binary_search(overflowed, world);
      // Newton counts these over all worlds.
      for (const Watermark steps : {kOverflowSteps, kJointOverflowSteps})
        frame.watermarks[steps] = is_full ? std::max(0.0, frame.watermarks[steps]) : 0;
      if (is_full && !has_overflowed(frame.watermarks)) frame.watermarks[kOverflowSteps] = 1;
      if (is_full) frame.full_capacity = reply.header.at("capacity");
    }
    for (std::size_t first = fixed; first < numbers.size(); first += kTouchWidth)
      unpack_touch(numbers.subspan(first, kTouchWidth));
  }

  void unpack_states(std::span<const double> bodies, std::span<const double> particles,
                     Frame& frame) const {
    const auto is_finite = [](double number) { return std::isfinite(number); };
    frame.blown_up = frame.blown_up || !std::ranges::all_of(bodies, is_finite) ||
                     !std::ranges::all_of(particles, is_finite);
    if (frame.blown_up) return;
    for (std::size_t body = 0; body < frame.states.size(); ++body) {
      const std::size_t first = body * kBodyWidth;
      const Transform pose = {vector_at(bodies, first),
                              {vector_at(bodies, first + 3), bodies[first + 6]}};
      frame.states[body] = {pose * run_->model().bodies[body].centre, pose.rotation,
                            vector_at(bodies, first + 7), vector_at(bodies, first + 10)};
    }
    for (std::size_t particle = 0; particle < frame.particles.size(); ++particle) {
      const std::size_t first = particle * kParticleWidth;
      frame.particles[particle] = {vector_at(particles, first), vector_at(particles, first + 3)};
    }
  }

  // From poses alone an angle is known only within a turn, so its speed says which.
  void unpack_dofs(std::span<const double> numbers, double elapsed, Frame& frame) const {
    constexpr double kTurn = 2 * portable::kPi;
    for (std::size_t place = 0; place < axes_.size(); ++place) {
      DofState& state = frame.dofs[axes_[place]];
      DofState now = {numbers[2 * place], numbers[2 * place + 1]};
      const double expected = state.position + elapsed * (state.speed + now.speed) / 2;
      if (run_->solver->maximal_coordinates && run_->model().dofs[axes_[place]].is_angular)
        now.position += kTurn * std::round((expected - now.position) / kTurn);
      state = now;
    }
  }

  void unpack_touch(std::span<const double> touch) {
    const auto index_below = [&](double number, std::size_t count) {
      if (!(number >= 0 && number < static_cast<double>(count)))
        worker_->reject("sent a contact of a shape or world that there is not");
      return static_cast<std::size_t>(number);
    };
    const std::size_t shapes = run_->model().shapes.size();
    frames_[index_below(touch[0], frames_.size())].touches.push_back(
        {index_below(touch[1], shapes), index_below(touch[2], shapes), touch[3],
         vector_at(touch, 4)});
  }

  Worker* worker_;
  const Run* run_;
  Message recipe_;
  std::vector<std::size_t> axes_;
  std::vector<Frame> frames_;
  int step_ = 0;
  int step_read_ = -1;
  mutable int number_ = -1;  // In the worker.
  mutable Names warnings_;
};

}  // namespace

const char* family_name(Family family) { return family == Family::kNewton ? "newton" : "mujoco"; }

std::unique_ptr<Batch> make_worker_batch(Worker& worker, std::span<const WorldStart> worlds,
                                         const std::string& device, int threads) {
  return std::make_unique<WorkerBatch>(worker, worlds, device, threads);
}

}  // namespace steel_sweep
