#include "lib/engine/packing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace steel_sweep {
namespace {

using Floats3 = kernels::VectorOf<float>;

float narrow(double value) { return static_cast<float>(value); }
Floats3 narrow(const Vector& v) { return {narrow(v.x), narrow(v.y), narrow(v.z)}; }
kernels::MatrixOf<float> narrow(const Tensor& m) {
  return {{narrow(m[0]), narrow(m[1]), narrow(m[2])}};
}
kernels::QuaternionOf<float> narrow(const Rotation& q) {
  return {narrow(q.imaginary.x), narrow(q.imaginary.y), narrow(q.imaginary.z), narrow(q.w)};
}
double widen(float value) { return static_cast<double>(value); }
Vector widen(const Floats3& v) { return {widen(v.x), widen(v.y), widen(v.z)}; }

template <class Record>
using Words = std::array<float, sizeof(Record) / sizeof(float)>;

template <class Record>
std::byte* word_address(const Lane& lane, kernels::StateArray array, std::size_t item,
                        std::size_t word) {
  const std::size_t place = (item * Words<Record>().size() + word) * lane.width + lane.index;
  return lane.state + lane.layout->state[array].offset + place * sizeof(float);
}

template <class Record>
void scatter(const Lane& lane, kernels::StateArray array, std::size_t item, const Record& record) {
  const auto words = std::bit_cast<Words<Record>>(record);
  for (std::size_t word = 0; word < words.size(); ++word) {
    std::memcpy(word_address<Record>(lane, array, item, word), &words[word], sizeof(float));
  }
}

template <class Record>
Record gather(const Lane& lane, kernels::StateArray array, std::size_t item) {
  Words<Record> words{};
  for (std::size_t word = 0; word < words.size(); ++word) {
    std::memcpy(&words[word], word_address<Record>(lane, array, item, word), sizeof(float));
  }
  return std::bit_cast<Record>(words);
}

kernels::Combine combine_of(const std::string& name) {
  if (name == "average") return kernels::Combine::kAverage;
  if (name == "multiply") return kernels::Combine::kMultiply;
  return name == "min" ? kernels::Combine::kMin : kernels::Combine::kMax;
}

kernels::ContactOrder order_of(const std::string& name) {
  if (name == "interleaved") return kernels::ContactOrder::kInterleaved;
  return name == "by_pair" ? kernels::ContactOrder::kByPair : kernels::ContactOrder::kShuffled;
}

kernels::Schedule schedule_of(const Run& run) {
  const Settings& settings = run.settings;
  const auto count = [&](const char* name) { return static_cast<int>(settings.integer(name)); };
  const kernels::ContactOrder order = order_of(settings.text("contact_order"));
  return {.dt = narrow(run.clock.dt),
          .collide_every = count("collide_every"),
          .iterations = count("iterations"),
          .velocity_iterations = count("velocity_iterations"),
          .friction_iterations = count("contact_friction_position_iterations"),
          .contact_order = order,
          .shuffle_seed = order == kernels::ContactOrder::kShuffled ? run.jitter.seed : 0,
          .friction_combine = combine_of(settings.text("friction_combine")),
          .restitution_combine = combine_of(settings.text("restitution_combine")),
          .patch_friction = settings.number("friction_anchor_beta") > 0,
          .momentum = settings.flag("nesterov_momentum"),
          .warm_start = settings.flag("contact_warmstart"),
          .shared_anchor = settings.flag("contact_shared_anchor"),
          .friction_shared_anchor = settings.flag("contact_friction_shared_anchor")};
}

kernels::ParametersOf<float> parameters_of(const Run& run) {
  const auto number = [&](const char* name) { return narrow(run.settings.number(name)); };
  return {.gravity = narrow(run.model().scene.gravity),
          .baumgarte = number("baumgarte"),
          .cfm = number("cfm"),
          .relaxation = number("relaxation"),
          .regularization = number("contact_regularization"),
          .speculative_scale = number("contact_speculative_scale"),
          .gap_gate = number("contact_gap_gate"),
          .friction_anchor_beta = number("friction_anchor_beta"),
          .friction_gap_max = number("contact_friction_gap_max"),
          .friction_scale = number("contact_friction_scale"),
          .restitution_threshold = run.settings.flag("enable_restitution")
                                       ? number("restitution_velocity_threshold")
                                       : std::numeric_limits<float>::infinity(),
          .warm_start_decay = number("contact_warmstart_decay"),
          .row_capacity = number("free_body_constraint_max")};
}

bool is_anisotropic(const Tensor& inertia) {
  const double moment = inertia[0].x;
  const double departure = length(inertia[0] - Vector{moment, 0, 0}) +
                           length(inertia[1] - Vector{0, moment, 0}) +
                           length(inertia[2] - Vector{0, 0, moment});
  return departure > 1e-9 * moment;
}

kernels::BodyOf<float> numbers_of(const ModelBody& body, const SceneBody& source) {
  return {.inverse_mass = narrow(1 / body.mass),
          .inertia = narrow(body.inertia),
          .inverse_inertia = narrow(body.inverse_inertia),
          .anisotropic = is_anisotropic(body.inertia) ? 1.0F : 0.0F,
          .radius = narrow(body.radius),
          .linear_damping = narrow(source.linear_damping),
          .angular_damping = narrow(source.angular_damping),
          .max_depenetration_velocity = narrow(source.max_depenetration_velocity)};
}

kernels::ShapeOf<float> numbers_of(const ModelShape& shape, const Model& model) {
  const Vector centre = shape.body == kNoBody ? Vector{} : model.body_of(shape).centre;
  return {.position = narrow(shape.pose.position - centre),
          .orientation = narrow(shape.pose.rotation),
          .size = narrow(shape.size),
          .radius = shape.kind == ShapeKind::kPlane ? std::numeric_limits<float>::infinity()
                                                    : narrow(shape.radius),
          .mu = narrow(shape.material.mu),
          .restitution = narrow(std::clamp(shape.material.restitution, 0.0, 1.0)),
          .gap = narrow(shape.material.gap),
          .margin = narrow(shape.material.margin)};
}

void read_touches(const Lane& lane, double dt, Frame& frame) {
  const auto count = static_cast<std::size_t>(read_header(lane.state, *lane.layout).touch_count);
  const std::byte* pairs = lane.state + lane.layout->state[kernels::kTouchPairs].offset;
  for (std::size_t index = 0; index < count; ++index) {
    const auto touch = gather<kernels::TouchOf<float>>(lane, kernels::kTouches, index);
    if (touch.present == 0) continue;
    kernels::ShapePair pair{};
    std::memcpy(&pair, pairs + index * sizeof pair, sizeof pair);
    frame.touches.push_back({static_cast<std::size_t>(pair.a), static_cast<std::size_t>(pair.b),
                             widen(touch.separation), widen(touch.impulse) * (1 / dt)});
  }
}

}  // namespace

PackProgram::PackProgram(const Run& run)
    : schedule_(schedule_of(run)), body_count_(static_cast<int>(run.model().bodies.size())) {
  static_assert(kNoBody == kernels::kStaticBody);
  for (const ModelShape& shape : run.model().shapes) {
    links_.push_back(
        {static_cast<kernels::ShapeType>(shape.kind), shape.body, shape.material.collide ? 1 : 0});
  }
}

kernels::Program PackProgram::program() const {
  return {schedule_, body_count_, static_cast<int>(links_.size()), links_.data()};
}

std::string PackProgram::key() const {
  // The binding stops compiling when Schedule gains a member that the key would miss.
  const auto [dt, collide_every, iterations, velocity_iterations, friction_iterations, order, seed,
              friction, restitution, patches, momentum, warm_start, shared, friction_shared] =
      schedule_;
  std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} ", dt, collide_every, iterations,
                  velocity_iterations, friction_iterations, static_cast<int>(order), seed,
                  static_cast<int>(friction), static_cast<int>(restitution), patches, momentum,
                  warm_start, shared, friction_shared);
  key.append(reinterpret_cast<const char*>(links_.data()),
             links_.size() * sizeof(kernels::ShapeLink));
  return key;
}

void write_world(const Lane& lane, const WorldStart& start, bool running) {
  const Model& model = start.run->model();
  kernels::TallyOf<float> tally{};
  tally.running = running ? 1.0F : 0.0F;
  scatter(lane, kernels::kTally, 0, tally);
  scatter(lane, kernels::kParameters, 0, parameters_of(*start.run));
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    const ModelBody& body = model.bodies[index];
    const BodyState& state = start.states[index];
    scatter(lane, kernels::kBodies, index, numbers_of(body, model.source_of(index)));
    scatter(lane, kernels::kStates, index,
            kernels::BodyStateOf<float>{narrow(state.centre), narrow(state.rotation),
                                        narrow(state.velocity), narrow(state.angular_velocity)});
  }
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    scatter(lane, kernels::kShapes, index, numbers_of(model.shapes[index], model));
  }
}

void read_world(const Lane& lane, const Run& run, Frame& frame) {
  frame.time = read_header(lane.state, *lane.layout).step * run.clock.dt;
  frame.states.resize(run.model().bodies.size());
  for (std::size_t index = 0; index < frame.states.size(); ++index) {
    const auto state = gather<kernels::BodyStateOf<float>>(lane, kernels::kStates, index);
    const auto& q = state.orientation;
    frame.states[index] = {widen(state.position),
                           {widen({q.x, q.y, q.z}), widen(q.w)},
                           widen(state.velocity),
                           widen(state.angular_velocity)};
  }
  const auto tally = gather<kernels::TallyOf<float>>(lane, kernels::kTally, 0);
  frame.blown_up = tally.running == 0;
  frame.watermarks[kRowsRequested] = widen(tally.rows_requested_high_water);
  frame.watermarks[kRowsKept] = widen(tally.rows_kept_high_water);
  frame.watermarks[kRowsOverCapacity] = widen(tally.rows_over_capacity_high_water);
  frame.watermarks[kRowsDropped] = widen(tally.rows_dropped_high_water);
  frame.watermarks[kContacts] = widen(tally.contact_high_water);
  frame.watermarks[kOverflowSteps] = widen(tally.overflow_steps);
  frame.touches.clear();
  if (!frame.blown_up) read_touches(lane, run.clock.dt, frame);
}

kernels::PackHeader read_header(const std::byte* state, const kernels::Layout& layout) {
  kernels::PackHeader header{};
  std::memcpy(&header, state + layout.state[kernels::kHeader].offset, sizeof header);
  return header;
}

}  // namespace steel_sweep
