#include "lib/engine/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "lib/engine/schedule.h"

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

bool is_anisotropic(const Tensor& inertia) {
  const double moment = inertia[0].x;
  const double departure = length(inertia[0] - Vector{moment, 0, 0}) +
                           length(inertia[1] - Vector{0, moment, 0}) +
                           length(inertia[2] - Vector{0, 0, moment});
  return departure > 1e-9 * moment;
}

double angular_damping_of(const SceneBody& source, const Run& run) {
  if (run.solver->has(Feature::kOwnAngularDamping)) return source.angular_damping;
  return run.solver->has(Feature::kAngularDamping) ? run.settings.number("angular_damping") : 0;
}

kernels::BodyOf<float> numbers_of(const ModelBody& body, const SceneBody& source, const Run& run) {
  const bool is_free = run.solver->maximal_coordinates
                           ? body.link.role != Role::kKinematic && body.mass > 0
                           : body.link.role == Role::kFree;
  // A kinematic body takes neither damping nor pushes, and a link's pushes go through its joints.
  const double damps = body.link.role == Role::kKinematic ? 0 : 1;
  return {.mass = narrow(body.mass),
          .inverse_mass = is_free ? narrow(1 / body.mass) : 0,
          .inertia = narrow(body.inertia),
          .inverse_inertia = narrow(is_free ? body.inverse_inertia : Tensor{}),
          .anisotropic = is_anisotropic(body.inertia) ? 1.0F : 0.0F,
          .radius = narrow(body.radius),
          .linear_damping =
              run.solver->has(Feature::kLinearDamping) ? narrow(damps * source.linear_damping) : 0,
          .angular_damping = narrow(damps * angular_damping_of(source, run)),
          .max_depenetration_velocity = narrow(source.max_depenetration_velocity)};
}

kernels::ShapeOf<float> numbers_of(const ModelShape& shape, const Model& model,
                                   const SpinOverrides& spin) {
  const Vector centre = shape.body == kNoBody ? Vector{} : model.body_of(shape).centre;
  return {.position = narrow(shape.pose.position - centre),
          .orientation = narrow(shape.pose.rotation),
          .size = narrow(shape.size),
          .radius = shape.kind == ShapeKind::kPlane ? std::numeric_limits<float>::infinity()
                                                    : narrow(shape.radius),
          .mu = narrow(shape.material.mu),
          .restitution = narrow(std::clamp(shape.material.restitution, 0.0, 1.0)),
          .gap = narrow(shape.material.gap),
          .margin = narrow(shape.material.margin),
          .ke = narrow(shape.material.ke),
          .kd = narrow(shape.material.kd),
          .kf = narrow(shape.material.kf),
          .mu_torsional = narrow(spin.torsional.value_or(shape.material.mu_torsional)),
          .mu_rolling = narrow(spin.rolling.value_or(shape.material.mu_rolling)),
          .resists_twist = spin.resists_twist(shape.material) ? 1.0F : 0.0F,
          .resists_roll = spin.resists_roll(shape.material) ? 1.0F : 0.0F};
}

kernels::BodyStateOf<float> numbers_of(const BodyState& state) {
  return {narrow(state.centre), narrow(state.rotation), narrow(state.velocity),
          narrow(state.angular_velocity)};
}

kernels::AxisOf<float> numbers_of(const ModelAxis& axis) {
  return {narrow(axis.direction),    narrow(axis.armature),
          narrow(axis.stiffness),    narrow(axis.rest_q),
          narrow(axis.damping),      narrow(axis.friction),
          narrow(axis.ke),           narrow(axis.kd),
          narrow(axis.effort_limit), narrow(axis.velocity_limit),
          narrow(axis.lower),        narrow(axis.upper)};
}

kernels::JointOf<float> joint_between(const Model& model, int parent, const Transform& on_parent,
                                      int child, const Transform& on_child) {
  const auto centre_of = [&](int body) {
    return body == kNoBody ? Vector{} : at(model.bodies, body).centre;
  };
  return {narrow(on_parent.position - centre_of(parent)),
          narrow(on_child.position - centre_of(child)), narrow(on_parent.rotation),
          narrow(on_child.rotation)};
}

void write_trees(const Lane& lane, const WorldStart& start) {
  const Model& model = start.run->model();
  std::size_t mimics = 0;
  std::size_t loops = 0;
  for (const ModelTree& tree : model.trees) {
    for (const std::size_t index : tree.links) {
      const ModelBody& body = model.bodies[index];
      scatter(lane, kernels::kJoints, index,
              joint_between(model, body.link.parent, body.parent_anchor, static_cast<int>(index),
                            body.child_anchor));
      scatter(lane, kernels::kBallTurns, index, narrow(turn_of(model, start.states, index)));
    }
    for (const ModelMimic& mimic : tree.mimics)
      scatter(lane, kernels::kMimics, mimics++,
              kernels::MimicOf<float>{narrow(mimic.ratio), narrow(mimic.offset)});
    for (const ModelLoop& loop : tree.loops) {
      scatter(lane, kernels::kLoops, loops++,
              kernels::LoopOf<float>{joint_between(model, loop.parent, loop.parent_anchor,
                                                   loop.child, loop.child_anchor),
                                     narrow(loop.axis)});
    }
  }
  const AxisStates axes = axes_of(start);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    scatter(lane, kernels::kAxes, index, numbers_of(model.axes[index]));
    scatter(lane, kernels::kAxisStates, index,
            kernels::AxisStateOf<float>{narrow(axes[index].position), narrow(axes[index].speed)});
  }
}

// The first four of each kind of row come in the same order.
void read_row_tally(const kernels::RowTallyOf<float>& tally, Watermark first, Watermark steps,
                    Watermarks& marks) {
  marks[first] = widen(tally.requested_high_water);
  marks[first + 1] = widen(tally.kept_high_water);
  marks[first + 2] = widen(tally.over_capacity_high_water);
  marks[first + 3] = widen(tally.dropped_high_water);
  marks[steps] = widen(tally.overflow_steps);
}

kernels::ShapePair touch_pair(const Lane& lane, std::size_t index) {
  kernels::ShapePair pair{};
  std::memcpy(&pair,
              lane.state + lane.layout->state[kernels::kTouchPairs].offset + index * sizeof pair,
              sizeof pair);
  return pair;
}

void read_touches(const Lane& lane, double dt, Frame& frame) {
  const auto count = static_cast<std::size_t>(read_header(lane.state, *lane.layout).touch_count);

  for (std::size_t index = 0; index < count; ++index) {
    const auto touch = gather<kernels::TouchOf<float>>(lane, kernels::kTouches, index);
    if (touch.present == 0) continue;
    const kernels::ShapePair pair = touch_pair(lane, index);
    frame.touches.push_back({static_cast<std::size_t>(pair.a), static_cast<std::size_t>(pair.b),
                             widen(touch.separation), widen(touch.impulse) * (1 / dt)});
  }
}

}  // namespace

static_assert(kNoBody == kernels::kStaticBody);

PackProgram::PackProgram(const Run& run)
    : schedule_(schedule_of(run)),
      body_count_(static_cast<int>(run.model().bodies.size())),
      shape_count_(static_cast<int>(run.model().shapes.size())),
      wiring_(run) {}

kernels::Program PackProgram::program(const std::byte* copy) const {
  kernels::Program program = {schedule_, body_count_, shape_count_, nullptr,
                              {},        nullptr,     nullptr,      false};
  wiring_.attach(program, copy != nullptr ? copy : wiring().data());
  return program;
}

std::string PackProgram::key() const {
  std::string key = key_of(schedule_);
  key.append(reinterpret_cast<const char*>(wiring().data()), wiring().size());
  return key;
}

void write_states(const Lane& lane, const States& states) {
  for (std::size_t index = 0; index < states.size(); ++index)
    scatter(lane, kernels::kStates, index, numbers_of(states[index]));
}

void write_gaps(const Lane& lane, std::size_t shapes, double gap) {
  for (std::size_t index = 0; index < shapes; ++index) {
    auto shape = gather<kernels::ShapeOf<float>>(lane, kernels::kShapes, index);
    shape.gap = narrow(gap);
    scatter(lane, kernels::kShapes, index, shape);
  }
}

void write_controls(const Lane& lane, const Controls& controls) {
  for (std::size_t axis = 0; axis < controls.axes.size(); ++axis) {
    const auto& [target, velocity, force] = controls.axes[axis];
    scatter(lane, kernels::kControls, axis,
            kernels::ControlOf<float>{narrow(target), narrow(velocity), narrow(force)});
  }
  for (const auto& [body, state] : controls.bodies)
    scatter(lane, kernels::kStates, body, numbers_of(state));
}

std::vector<StartContact> read_start_contacts(const Lane& lane) {
  constexpr std::size_t kSlots = kernels::kMaxManifoldPoints;
  std::vector<StartContact> contacts;
  const auto touches = static_cast<std::size_t>(read_header(lane.state, *lane.layout).touch_count);
  for (std::size_t index = 0; index < kSlots * touches; ++index) {
    const auto contact =
        gather<kernels::StartContactOf<float>>(lane, kernels::kStartContacts, index);
    const auto [a, b] = touch_pair(lane, index / kSlots);
    if (contact.present == 0) continue;
    contacts.push_back({static_cast<std::size_t>(a), static_cast<std::size_t>(b),
                        widen(contact.separation), widen(contact.normal), widen(contact.point)});
  }
  return contacts;
}

void write_world(const Lane& lane, const WorldStart& start, bool running) {
  const Model& model = start.run->model();
  write_controls(lane, start.run->controls->at_frame(start.run->clock.frame_at(start.first_step)));
  write_trees(lane, start);
  kernels::TallyOf<float> tally{};
  tally.running = running ? 1.0F : 0.0F;
  scatter(lane, kernels::kTally, 0, tally);
  scatter(lane, kernels::kParameters, 0, parameters_of(*start.run));
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    const ModelBody& body = model.bodies[index];
    scatter(lane, kernels::kBodies, index, numbers_of(body, model.source_of(index), *start.run));
  }
  write_states(lane, start.states);
  const SpinOverrides spin(*start.run);
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    scatter(lane, kernels::kShapes, index, numbers_of(model.shapes[index], model, spin));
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
  read_row_tally(tally.free_body, kRowsRequested, kOverflowSteps, frame.watermarks);
  read_row_tally(tally.articulation, kJointRowsRequested, kJointOverflowSteps, frame.watermarks);
  frame.watermarks[kContacts] = widen(tally.contact_high_water);
  // They may then lack far pairs, by a choice that depends on the neighbours.
  if (!has_overflowed(frame.watermarks) && !counts_rows(run)) frame.watermarks = {};
  frame.axes.resize(run.model().axes.size());
  for (std::size_t index = 0; index < frame.axes.size(); ++index) {
    const auto state = gather<kernels::AxisStateOf<float>>(lane, kernels::kAxisStates, index);
    frame.axes[index] = {widen(state.position), widen(state.speed)};
  }
  frame.awake.resize(lane.layout->state[kernels::kSleep].bytes > 0 ? frame.states.size() : 0);
  for (std::size_t index = 0; index < frame.awake.size(); ++index)
    frame.awake[index] =
        gather<kernels::SleepOf<float>>(lane, kernels::kSleep, index).asleep > 0 ? 0 : 1;
  frame.touches.clear();

  if (!frame.blown_up) read_touches(lane, run.clock.dt, frame);
}

PackBytes pack_bytes(const Run& run) {
  if (!is_native(run)) return {1e3 * static_cast<double>(run.model().shapes.size()), 0};
  const PackProgram pack(run);
  const kernels::Layout layout =
      kernels::kScalarBackend.plan_memory(pack.program(), 3 * pack.program().shape_count);
  return {static_cast<double>(layout.state_bytes), static_cast<double>(layout.scratch_bytes)};
}

kernels::PackHeader read_header(const std::byte* state, const kernels::Layout& layout) {
  kernels::PackHeader header{};
  std::memcpy(&header, state + layout.state[kernels::kHeader].offset, sizeof header);
  return header;
}

}  // namespace steel_sweep
