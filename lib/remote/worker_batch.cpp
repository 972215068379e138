#include "lib/remote/worker_batch.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/io/files/stored_json.h"
#include "lib/remote/coordinates.h"
#include "lib/remote/describe_model.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kMaxWarnings = 8;  // For one run.

// A batch keeps what it has asked for, to ask again if another batch brings the worker down.
constexpr std::size_t kMaxHistoryBytes = std::size_t{1} << 28U;
constexpr std::size_t kHeaderBytes = 1000;  // Roughly, of one request in memory.

// The doubles in each kind of record, as in worker/engine.py.
constexpr std::size_t kBodyWidth = 13;
constexpr std::size_t kParticleWidth = 6;
constexpr std::size_t kTouchWidth = 13;

Vector vector_at(std::span<const double> numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

// Returns the period, in steps, of the decisions that Newton makes in Python, or 0 if a step cannot
// be replayed as a graph at all. The two states swap on every step, so the period is even.
long long replay_cycle(const WorldConfig& config) {
  const Settings& settings = config.engine_settings;
  if (settings.is_on("use_mujoco_cpu")) return 0;
  long long cycle = std::lcm(2, config.options.collide_every);
  for (const char* name : {"update_mass_matrix_interval", "update_data_interval"}) {
    const auto* steps = std::get_if<long long>(settings.find(name));
    if (steps != nullptr && *steps > 0) cycle = std::lcm(cycle, std::min(*steps, 1LL << 20U));
  }
  return cycle;
}

Message build_request(std::span<const WorldStart> worlds, const std::string& device, int threads) {
  const WorldConfig& config = *worlds[0].config;
  const Solver& solver = *config.solver;
  Message request = {{{"do", "build"},
                      {"family", family_name(solver.family)},
                      {"scene", describe_model(config, solver)},
                      {"worlds", worlds.size()},
                      {"device", device},
                      {"threads", threads},
                      {"cycle", replay_cycle(config)},
                      {"maximal", solver.maximal_coordinates},
                      {"depths", config.outputs.depths},
                      {"forces", config.outputs.forces}}};
  const CoordinateLayout layout(*config.model, solver.family);
  for (const WorldStart& world : worlds) layout.write(world.state, request.numbers);
  return request;
}

// `changes` has the steps, from now, after which each of the tables in `numbers` applies. A table
// has `rows` rows: one for each world, or one for them all.
Message advance_request(int steps, const std::vector<int>& changes = {},
                        std::vector<double> numbers = {}, std::size_t rows = 1) {
  const std::size_t width = changes.empty() ? 0 : numbers.size() / changes.size() / rows;
  return {{{"do", "advance"}, {"steps", steps}, {"changes", changes}, {"shape", {rows, width}}},
          std::move(numbers)};
}

Message reset_request(std::size_t world, const WorldConfig& config, const State& state) {
  Message request = {{{"do", "reset"}, {"world", world}}};
  CoordinateLayout(*config.model, config.solver->family).write(state, request.numbers);
  return request;
}

Message parameters_request(std::size_t world, const WorldConfig& config) {
  return {{{"do", "set_parameters"},
           {"world", world},
           {"scene", describe_model(config, *config.solver)}}};
}

class WorkerBatch : public Batch {
 public:
  WorkerBatch(Worker& worker, std::span<const WorldStart> worlds, const std::string& device,
              int threads)
      : worker_(&worker),
        config_(worlds[0].config),
        world_configs_(worlds.size(), config_),
        first_step_(worlds[0].first_step),
        history_{build_request(worlds, device, threads)},
        dofs_(scalar_dofs(model())),
        frames_(worlds.size()) {
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      world_configs_[world] = worlds[world].config;
      start_frame(world, worlds[world].state);
      if (worlds[world].config->model == config_->model) continue;
      history_.push_back(parameters_request(world, *worlds[world].config));
      history_.push_back(reset_request(world, *worlds[world].config, worlds[world].state));
    }
    const ControlView start =
        config_->control_table().at_tick(config_->control_cadence.tick_at(first_step_));
    std::vector<double> row;
    append_controls(model(), start, row);
    if (config_->controls && !row.empty()) history_.push_back(advance_request(0, {0}, row));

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
    if (last_step == step_) return 0;
    // An engine may crash or stall on non-finite numbers, and there is nothing left to learn.
    if (std::ranges::all_of(frames_, &Frame::blown_up)) {
      for (Frame& frame : frames_) frame.step = last_step;
      step_ = step_read_ = last_step;
      return 0;
    }
    std::vector<int> changes;
    std::vector<double> numbers;
    if (follows_table_) {
      for (const auto& [step, controls] :
           control_changes(*config_, first_step_ + step_, first_step_ + last_step)) {
        changes.push_back(step - first_step_ - step_);
        append_controls(model(), controls, numbers);
      }
    }
    double seconds = 0;
    change(advance_request(last_step - step_, changes, std::move(numbers)),
           [&](const Message& reply) { seconds = reply.header.at("seconds"); });
    step_ = last_step;
    return seconds;
  }

  void set_controls(std::span<const Control> controls) override {
    check_controls(model(), frames_.size(), controls);
    std::vector<double> numbers;
    for (const Control& control : controls) append_controls(model(), control.view(), numbers);
    change(advance_request(0, {0}, std::move(numbers), controls.size()));
    follows_table_ = false;
  }

  void reset(std::size_t world, const State& state) override {
    const WorldConfig& config = config_of(world);
    check_reset(config, state, step_);
    change(reset_request(world, config, state));
    start_frame(world, state);
  }

  void set_parameters(std::size_t world, std::shared_ptr<const Model> model) override {
    std::shared_ptr<const WorldConfig> config = with_parameters(config_of(world), std::move(model));
    change(parameters_request(world, *config));
    world_configs_[world] = std::move(config);
  }

  void read(std::size_t world, Frame& frame) override {
    if (step_read_ != step_) ask({{{"do", "read"}}}, [&](const Message& reply) { unpack(reply); });
    step_read_ = step_;
    frame = frames_[world];
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    ask({{{"do", "measure"}}}, [&](const Message& reply) { bytes = reply.header.at("memory"); });
    return bytes;
  }

  Names warnings() const override { return warnings_; }

 private:
  using Use = std::function<void(const Message&)>;

  const Model& model() const { return *config_->model; }

  const WorldConfig& config_of(std::size_t world) const {
    if (world >= frames_.size()) throw std::invalid_argument("there is no such world");
    return *world_configs_[world];
  }

  void start_frame(std::size_t world, const State& state) {
    Frame& frame = frames_[world] = {};
    frame.time = step_ * config_->options.dt;
    frame.states = state.bodies;
    frame.dofs = dofs_of(*world_configs_[world]->model, state);
    frame.knows_sleep = false;
    frame.has_forces = config_->solver->has(Feature::kForceMetric);
    if (const auto& cloth = model().cloth)
      frame.particles.resize(static_cast<std::size_t>(cloth->particle_count()));
  }

  // Sends a request that changes the worlds, and adds it to the history. Steps without new controls
  // are merged into the last entry, so that they do not grow the history.
  void change(
      Message request, const Use& use = [](const Message& /*reply*/) {}) {
    ask(request, use);
    step_read_ = -1;
    if (history_.empty()) return;
    nlohmann::ordered_json& last = history_.back().header;
    if (last["do"] == "advance" && request.header["do"] == "advance" &&
        request.header["changes"].empty()) {
      last["steps"] = last["steps"].get<int>() + request.header["steps"].get<int>();
      return;
    }
    history_bytes_ += sizeof(double) * request.numbers.size() + kHeaderBytes;
    history_.push_back(std::move(request));
    if (history_bytes_ > kMaxHistoryBytes) history_.clear();
  }

  Message call(Message request) const {
    Message reply = worker_->call(std::move(request));
    for (const std::string& warning : reply.header.at("warnings").get<Names>()) {
      if (!contains(warnings_, warning) && warnings_.size() < kMaxWarnings)
        warnings_.push_back(warning);
    }
    return reply;
  }

  // If another batch has brought the worker down, this one is built again and catches up.
  void ask(Message request, const Use& use) const {
    const std::lock_guard lock(worker_->mutex);
    try {
      if (!worker_->holds(number_)) {
        if (history_.empty())
          throw EngineFailure("the worker has ended, and the run is too long to repeat");
        call(history_[0]);
        number_ = worker_->latest_batch();
        for (Message earlier : std::span(history_).subspan(1)) {
          earlier.header["batch"] = number_;
          call(std::move(earlier));
        }
      }
      request.header["batch"] = number_;
      use(call(std::move(request)));
    } catch (const nlohmann::json::exception& error) {
      worker_->reject(std::string("gave an answer that makes no sense: ") + error.what());
    }
  }

  void unpack(const Message& reply) {
    const std::size_t body_numbers = frames_[0].states.size() * kBodyWidth;
    const std::size_t particle_numbers = frames_[0].particles.size() * kParticleWidth;
    const std::size_t fixed = frames_.size() * (body_numbers + particle_numbers + 2 * dofs_.size());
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
          step_ * config_->options.dt - std::exchange(frame.time, step_ * config_->options.dt);
      frame.step = step_;
      frame.touches.clear();
      unpack_states(numbers.subspan(world * body_numbers, body_numbers),
                    particles.subspan(world * particle_numbers, particle_numbers),
                    *world_configs_[world]->model, frame);
      if (!frame.blown_up) unpack_dofs(dofs.subspan(2 * dofs_.size() * world), elapsed, frame);
      for (std::size_t mark = 0; mark < kWatermarkCount; ++mark)
        frame.watermarks[mark] =
            reply.header.at("watermarks").value(kWatermarkNames[mark], kMissing);
      if (const Stored reports = reply.header.value("transmissions", Stored::array());
          !reports.empty())
        unpack_transmissions(reports.at(world), frame);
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

  static void unpack_states(std::span<const double> bodies, std::span<const double> particles,
                            const Model& world_model, Frame& frame) {
    const auto is_finite = [](double number) { return std::isfinite(number); };
    frame.blown_up = frame.blown_up || !std::ranges::all_of(bodies, is_finite) ||
                     !std::ranges::all_of(particles, is_finite);
    if (frame.blown_up) return;
    for (std::size_t body = 0; body < frame.states.size(); ++body) {
      const std::size_t first = body * kBodyWidth;
      const Transform pose = {vector_at(bodies, first),
                              {vector_at(bodies, first + 3), bodies[first + 6]}};
      frame.states[body] = {pose * world_model.bodies[body].centre, pose.rotation,
                            vector_at(bodies, first + 7), vector_at(bodies, first + 10)};
    }
    for (std::size_t particle = 0; particle < frame.particles.size(); ++particle) {
      const std::size_t first = particle * kParticleWidth;
      frame.particles[particle] = {vector_at(particles, first), vector_at(particles, first + 3)};
    }
  }

  // Poses give an angle only modulo 2π, so the dof's speed chooses the number of revolutions.
  void unpack_dofs(std::span<const double> numbers, double elapsed, Frame& frame) const {
    constexpr double kRevolution = 2 * portable::kPi;
    for (std::size_t index = 0; index < dofs_.size(); ++index) {
      DofState& state = frame.dofs[dofs_[index]];
      DofState now = {numbers[2 * index], numbers[2 * index + 1]};
      const double expected = state.position + elapsed * (state.speed + now.speed) / 2;
      if (config_->solver->maximal_coordinates && model().dofs[dofs_[index]].is_angular)
        now.position += kRevolution * std::round((expected - now.position) / kRevolution);
      state = now;
    }
  }

  void unpack_transmissions(const Stored& report, Frame& frame) const {
    frame.other_work = report.at("work");
    frame.overrun = {};
    if (!report.contains("overrun")) return;
    frame.overrun = {static_cast<std::size_t>(whole_number(report["overrun"].at(0))),
                     report["overrun"].at(1), report["overrun"].at(2)};
    if (frame.overrun.transmission >= model().transmissions.size())
      worker_->reject("named a tendon that there is not");
  }

  void unpack_touch(std::span<const double> touch) {
    const auto index_below = [&](double number, std::size_t count) {
      if (!(number >= 0 && number < static_cast<double>(count)))
        worker_->reject("sent a contact of a shape or world that there is not");
      return static_cast<std::size_t>(number);
    };
    const std::size_t shapes = model().shapes.size();
    frames_[index_below(touch[0], frames_.size())].touches.push_back(
        {index_below(touch[1], shapes), index_below(touch[2], shapes), touch[3],
         vector_at(touch, 4), vector_at(touch, 7), vector_at(touch, 10)});
  }

  Worker* worker_;
  std::shared_ptr<const WorldConfig> config_;
  std::vector<std::shared_ptr<const WorldConfig>>
      world_configs_;  // The worlds' configs differ only in their parameters.
  int first_step_;
  bool follows_table_ = true;
  std::vector<Message> history_;  // The request to build comes first. Empty once it is too long.
  std::size_t history_bytes_ = 0;
  std::vector<std::size_t> dofs_;
  std::vector<Frame> frames_;
  int step_ = 0;
  int step_read_ = -1;
  mutable int number_ = -1;  // The batch's number in the worker.
  mutable Names warnings_;
};

}  // namespace

const char* family_name(Family family) { return family == Family::kNewton ? "newton" : "mujoco"; }

std::unique_ptr<Batch> make_worker_batch(Worker& worker, std::span<const WorldStart> worlds,
                                         const std::string& device, int threads) {
  return std::make_unique<WorkerBatch>(worker, worlds, device, threads);
}

}  // namespace steel_sweep
