#include "lib/sim/packing.h"

#include <algorithm>
#include <cassert>

#include "lib/model/softness.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

kernels::MatrixOf<float> matrix_of(const Tensor& m) {
  return {{narrow(m[0]), narrow(m[1]), narrow(m[2])}};
}

bool is_anisotropic(const Tensor& inertia) {
  const double moment = inertia[0].x;
  const double departure = length(inertia[0] - Vector{moment, 0, 0}) +
                           length(inertia[1] - Vector{0, moment, 0}) +
                           length(inertia[2] - Vector{0, 0, moment});
  return departure > 1e-9 * moment;
}

// Copies each field of the table from `source` to the member of that name in `record`.
#define COPY_FIELD(name, ...) record.name = narrow(source.name);

kernels::BodyOf<float> record_of(const ModelBody& source, const WorldConfig& config) {
  const Solver& solver = *config.solver;
  const Role role = source.info.role;
  const bool is_free = solver.maximal_coordinates ? role != Role::kKinematic && source.mass > 0
                                                  : role == Role::kFree;
  kernels::BodyOf<float> record{};
  STEEL_SWEEP_BODY_FIELDS(COPY_FIELD)
  record.mass = narrow(source.mass);
  // A kinematic body takes no impulses, and impulses on a link go through its joints.
  record.inverse_mass = is_free ? narrow(1 / source.mass) : 0;
  record.inertia = matrix_of(source.inertia);
  record.inverse_inertia = matrix_of(is_free ? source.inverse_inertia : Tensor{});
  record.anisotropic = is_anisotropic(source.inertia) ? 1.0F : 0.0F;
  record.radius = narrow(source.radius);
  record.centre = narrow(source.centre);
  if (!solver.has(Feature::kLinearDamping)) record.linear_damping = 0;
  if (!solver.has(Feature::kOwnAngularDamping))
    record.angular_damping =
        solver.has(Feature::kAngularDamping) ? narrow(config.options.angular_damping) : 0;
  if (role == Role::kKinematic) record.linear_damping = record.angular_damping = 0;
  return record;
}

kernels::ShapeOf<float> record_of(const ModelShape& shape, const WorldConfig& config) {
  const Material source = with_spin_overrides(shape.material, config.options);
  const Vector centre = shape.body == kNoBody ? Vector{} : config.model->body_of(shape).centre;
  kernels::ShapeOf<float> record{};
  STEEL_SWEEP_MATERIAL_FIELDS(COPY_FIELD)
  record.position = narrow(shape.pose.position - centre);
  record.orientation = narrow(shape.pose.rotation);
  record.size = narrow(shape.size);
  record.radius = shape.kind == ShapeKind::kPlane ? narrow(kInfinity) : narrow(shape.radius);
  record.restitution = std::clamp(record.restitution, 0.0F, 1.0F);
  record.widest_margin = record.margin;
  record.resists_slide = source.resists_slide() ? 1.0F : 0.0F;
  record.resists_twist = resists_twist(shape.material, config.options) ? 1.0F : 0.0F;
  record.resists_roll = resists_roll(shape.material, config.options) ? 1.0F : 0.0F;
  return record;
}

kernels::DofOf<float> record_of(const DofParameters& source) {
  kernels::DofOf<float> record{};
  STEEL_SWEEP_DOF_FIELDS(COPY_FIELD)
  record.direction = narrow(source.direction);
  record.lower = narrow(source.lower);
  record.upper = narrow(source.upper);
  return record;
}

kernels::TransmissionOf<float> record_of(const ModelTransmission& source, const Model& model) {
  kernels::TransmissionOf<float> record{};
  STEEL_SWEEP_TENDON_FIELDS(COPY_FIELD)
  record.lower = narrow(source.limits.lower);
  record.upper = narrow(source.limits.upper);
  record.rest_lower = narrow(source.rest_length.lower);
  record.rest_upper = narrow(source.rest_length.upper);
  record.is_cable =
      source.is_spatial() && source.rest_length.lower == 0 && source.rest_length.upper > 0 ? 1.0F
                                                                                           : 0.0F;
  record.tolerance = narrow(tolerance_of(model, source));
  return record;
}

kernels::ActuatorOf<float> record_of(const ModelActuator& source) {
  kernels::ActuatorOf<float> record{};
  STEEL_SWEEP_ACTUATOR_FIELDS(COPY_FIELD)
  record.control_lower = narrow(source.control_range.lower);
  record.control_upper = narrow(source.control_range.upper);
  record.force_lower = narrow(source.force_range.lower);
  record.force_upper = narrow(source.force_range.upper);
  record.activation_lower = narrow(source.activation_range.lower);
  record.activation_upper = narrow(source.activation_range.upper);
  record.integrates = source.integrates ? 1.0F : 0.0F;
  record.explicit_filter = source.explicit_filter ? 1.0F : 0.0F;
  record.actearly = source.actearly ? 1.0F : 0.0F;
  return record;
}

kernels::SoftnessOf<float> record_of(const SoftParameters& source) {
  kernels::SoftnessOf<float> record{};
  STEEL_SWEEP_SOFTNESS_FIELDS(COPY_FIELD)
  return record;
}

#undef COPY_FIELD

Vector from_centre(const Model& model, int body, const Vector& point) {
  return body == kNoBody ? point : point - at(model.bodies, body).centre;
}

kernels::JointOf<float> joint_between(const Model& model, int parent, const Transform& on_parent,
                                      int child, const Transform& on_child) {
  return {narrow(from_centre(model, parent, on_parent.position)),
          narrow(from_centre(model, child, on_child.position)), narrow(on_parent.rotation),
          narrow(on_child.rotation)};
}

// Writes make_record(item) for each item, from the start of the array.
template <class Items, class MakeRecord = std::identity>
void write_array(const Lane& lane, kernels::StateArray array, const Items& items,
                 MakeRecord make_record = {}) {
  for (std::size_t index = 0; index < items.size(); ++index)
    scatter(lane, array, index, make_record(items[index]));
}

// Call this once the shapes are written.
void write_pairs(const Lane& lane, const Model& model) {
  using Shape = kernels::ShapeOf<float>;
  std::size_t index = 0;
  for (const auto& [shapes, rules] : model.pairs) {
    scatter(lane, kernels::kPairs, index++,
            kernels::PairOf<float>{rules.condim >= 3 ? narrow(rules.mu) : 0,
                                   rules.condim >= 4 ? narrow(rules.mu_torsional) : 0,
                                   rules.condim >= 6 ? narrow(rules.mu_rolling) : 0,
                                   narrow(rules.margin)});
    for (const int shape : {shapes.first, shapes.second}) {
      float& widest = number_in<Shape>(lane, kernels::kShapes, static_cast<std::size_t>(shape),
                                       offsetof(Shape, widest_margin));
      widest = std::max(widest, narrow(rules.margin / 2));
    }
  }
}

void write_transmissions(const Lane& lane, const Model& model) {
  write_array(lane, kernels::kTransmissions, model.transmissions,
              [&](const ModelTransmission& one) { return record_of(one, model); });
  write_array(lane, kernels::kActuators, model.actuators,
              [](const ModelActuator& one) { return record_of(one); });
  std::size_t index = 0;
  for (const ModelTransmission& transmission : model.transmissions) {
    for (const ModelElement& element : transmission.elements)
      scatter(lane, kernels::kElements, index++,
              kernels::ElementOf<float>{
                  narrow(element.scale), narrow(element.radius),
                  narrow(from_centre(model, element.body, element.point)),
                  narrow(element.direction), narrow(element.torque),
                  narrow(from_centre(model, element.side_body, element.side.value_or(Vector())))});
  }
}

// Links start with the velocity of their kinematic parent, so they feel no jerk in the first step.
void write_base_velocities(const Lane& lane, const States& states, const ControlView& controls) {
  const auto write = [&](std::size_t body, const BodyState& state) {
    scatter(lane, kernels::kBaseVelocities, body,
            std::array{narrow(state.velocity), narrow(state.angular_velocity)});
  };
  for (std::size_t body = 0; body < states.size(); ++body) write(body, states[body]);
  for (const auto& [body, state] : controls.bodies) write(body, state);
}

void write_monitor(const Lane& lane, const Monitor& monitor) {
  scatter(lane, kernels::kWorldMonitor, 0, monitor.world);
  write_array(lane, kernels::kBodyMonitors, monitor.bodies);
  write_array(lane, kernels::kSafeDepths, monitor.safe_depths);
  write_array(lane, kernels::kTrackers, monitor.trackers);
}

}  // namespace

PackArgs::PackArgs(const WorldConfig& config, Purpose purpose)
    : options_(step_options_of(config)),
      body_count_(static_cast<int>(config.model->bodies.size())),
      shape_count_(static_cast<int>(config.model->shapes.size())),
      topology_buffer_(config) {
  assert(config.solver->is_built_in());
  options_.lists_contacts = purpose == kListsContacts;
}

kernels::KernelArgs PackArgs::args(const std::byte* copy) const {
  kernels::KernelArgs args = {options_, body_count_, shape_count_, nullptr, {},
                              {},       nullptr,     nullptr,      false};
  topology_buffer_.attach(args, copy != nullptr ? copy : topology_buffer().data());
  return args;
}

std::string PackArgs::key() const {
  std::string key = key_of(options_);
  key.append(reinterpret_cast<const char*>(topology_buffer().data()), topology_buffer().size());
  return key;
}

void write_states(const Lane& lane, const States& states) {
  for (std::size_t index = 0; index < states.size(); ++index)
    scatter(lane, kernels::kStates, index, narrow(states[index]));
}

void write_gaps(const Lane& lane, std::size_t shapes, double gap) {
  for (std::size_t index = 0; index < shapes; ++index) {
    auto shape = gather<kernels::ShapeOf<float>>(lane, kernels::kShapes, index);
    shape.gap = narrow(gap);
    scatter(lane, kernels::kShapes, index, shape);
  }
}

std::vector<StartContact> read_start_contacts(const Lane& lane) {
  constexpr std::size_t kSlots = kernels::kMaxManifoldPoints;
  std::vector<StartContact> contacts;
  const auto touches = static_cast<std::size_t>(header_of(lane).touch_count);
  for (std::size_t index = 0; index < kSlots * touches; ++index) {
    const auto contact =
        gather<kernels::StartContactOf<float>>(lane, kernels::kStartContacts, index);
    const auto [a, b] = array_in<kernels::ShapePair>(lane, kernels::kTouchPairs)[index / kSlots];
    if (contact.present == 0) continue;
    contacts.push_back({static_cast<std::size_t>(a), static_cast<std::size_t>(b),
                        widen(contact.separation), widen(contact.normal), widen(contact.point)});
  }
  return contacts;
}

void write_parameters(const Lane& lane, const WorldConfig& config) {
  const Model& model = *config.model;
  scatter(lane, kernels::kParameters, 0, parameters_of(config));
  write_array(lane, kernels::kBodies, model.bodies,
              [&](const ModelBody& body) { return record_of(body, config); });
  write_array(lane, kernels::kShapes, model.shapes,
              [&](const ModelShape& shape) { return record_of(shape, config); });
  write_array(lane, kernels::kDofs, model.dofs,
              [](const ModelDof& dof) { return record_of(dof.as_solved()); });
  write_pairs(lane, model);
  write_transmissions(lane, model);
  if (lane.layout->state[kernels::kSoftnesses].bytes > 0)
    write_array(lane, kernels::kSoftnesses, softnesses_of(model),
                [](const SoftParameters& one) { return record_of(one); });
  write_array(lane, kernels::kMimics, model.mimics, [](const ModelMimic& mimic) {
    return kernels::MimicOf<float>{narrow(mimic.ratio), narrow(mimic.offset)};
  });
  write_array(lane, kernels::kLoops, model.loops, [&](const ModelLoop& loop) {
    return kernels::LoopOf<float>{
        joint_between(model, loop.parent, loop.parent_anchor, loop.child, loop.child_anchor),
        narrow(loop.axis)};
  });
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t link : articulation.links) {
      const ModelBody& body = model.bodies[link];
      scatter(lane, kernels::kJoints, link,
              joint_between(model, body.info.parent, body.parent_anchor, static_cast<int>(link),
                            body.child_anchor));
    }
  }
}

void write_world(const Lane& lane, const WorldStart& start, bool running) {
  const WorldConfig& config = *start.config;
  const Model& model = *config.model;
  assert(start.state.bodies.size() == model.bodies.size());
  write_parameters(lane, config);
  const ControlView controls =
      config.control_table().at_tick(config.control_cadence.tick_at(start.first_step));
  write_controls(lane, controls);
  if (has_kinematic_parent(model)) write_base_velocities(lane, start.state.bodies, controls);
  write_array(lane, kernels::kActivations, model.actuators,
              [](const ModelActuator& actuator) { return narrow(actuator.activation); });
  if (config.monitor) write_monitor(lane, *config.monitor);

  kernels::CountersOf<float> counters{};
  counters.running = running ? 1.0F : 0.0F;
  scatter(lane, kernels::kCounters, 0, counters);
  write_states(lane, start.state.bodies);
  write_array(lane, kernels::kDofStates, dofs_of(model, start.state), [](const DofState& dof) {
    return kernels::DofStateOf<float>{narrow(dof.position), narrow(dof.speed)};
  });
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t link : articulation.links)
      scatter(lane, kernels::kBallRotations, link,
              narrow(joint_rotation_of(model, start.state.bodies, link)));
  }
}

void copy_array(const Lane& source, const Lane& target, kernels::StateArray array) {
  const std::size_t words = source.layout->state[array].bytes / kWordBytes / source.width;
  assert(words * kWordBytes * target.width == target.layout->state[array].bytes);
  for (std::size_t word = 0; word < words; ++word)
    scatter(target, array, word, gather<float>(source, array, word));
}

void read_world(const Lane& lane, const WorldConfig& config, Frame& frame) {
  frame.states.resize(config.model->bodies.size());
  frame.dofs.resize(config.model->dofs.size());
  frame.touches.resize(static_cast<std::size_t>(header_of(lane).touch_count));
  frame.awake.resize(lane.layout->state[kernels::kSleep].bytes > 0 ? frame.states.size() : 0);
  const FrameView view =
      read_frame(lane, config.options.dt, {frame.states, frame.dofs, frame.touches, frame.awake});
  static_cast<FrameInfo&>(frame) = view;
  frame.touches.resize(view.touches.size());
}

ControlTableView view_in(Arena& arena, const ControlTable* table) {
  if (table == nullptr) return {};
  ControlTableView view = table->view();
  view.all = {arena.borrow(table->dofs), arena.borrow(table->bodies),
              arena.borrow(table->actuators), arena.borrow(table->wrenches)};
  return view;
}

PackBytes pack_bytes(const WorldConfig& config) {
  if (!config.solver->is_built_in())
    return {1e3 * static_cast<double>(config.model->shapes.size()), 0};
  const PackArgs pack(config);
  const kernels::Layout layout =
      kernels::kScalarBackend.plan_memory(pack.args(), 3 * pack.args().shape_count);
  return {static_cast<double>(layout.state_bytes), static_cast<double>(layout.scratch_bytes)};
}

}  // namespace steel_sweep
