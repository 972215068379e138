#include "lib/sim/packing.h"

#include <algorithm>
#include <limits>

#include "lib/measure/monitor_setup.h"
#include "lib/sim/arena.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

kernels::MatrixOf<float> numbers_of(const Tensor& m) {
  return {{narrow(m[0]), narrow(m[1]), narrow(m[2])}};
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
                           ? body.info.role != Role::kKinematic && body.mass > 0
                           : body.info.role == Role::kFree;
  // A kinematic body takes neither damping nor pushes, and a link's pushes go through its joints.
  const double damps = body.info.role == Role::kKinematic ? 0 : 1;
  return {.mass = narrow(body.mass),
          .inverse_mass = is_free ? narrow(1 / body.mass) : 0,
          .inertia = numbers_of(body.inertia),
          .inverse_inertia = numbers_of(is_free ? body.inverse_inertia : Tensor{}),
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

kernels::DofOf<float> numbers_of(const ModelDof& dof) {
  return {narrow(dof.direction),    narrow(dof.armature),
          narrow(dof.stiffness),    narrow(dof.rest_q),
          narrow(dof.damping),      narrow(dof.friction),
          narrow(dof.ke),           narrow(dof.kd),
          narrow(dof.effort_limit), narrow(dof.velocity_limit),
          narrow(dof.lower),        narrow(dof.upper)};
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

void write_articulations(const Lane& lane, const WorldStart& start) {
  const Model& model = start.run->model();
  std::size_t mimics = 0;
  std::size_t loops = 0;
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t index : articulation.links) {
      const ModelBody& body = model.bodies[index];
      scatter(lane, kernels::kJoints, index,
              joint_between(model, body.info.parent, body.parent_anchor, static_cast<int>(index),
                            body.child_anchor));
      scatter(lane, kernels::kBallRotations, index,
              narrow(joint_rotation_of(model, start.states, index)));
    }
    for (const ModelMimic& mimic : articulation.mimics)
      scatter(lane, kernels::kMimics, mimics++,
              kernels::MimicOf<float>{narrow(mimic.ratio), narrow(mimic.offset)});
    for (const ModelLoop& loop : articulation.loops) {
      scatter(lane, kernels::kLoops, loops++,
              kernels::LoopOf<float>{joint_between(model, loop.parent, loop.parent_anchor,
                                                   loop.child, loop.child_anchor),
                                     narrow(loop.axis)});
    }
  }
  const DofStates dofs = dofs_of(start);
  for (std::size_t index = 0; index < dofs.size(); ++index) {
    scatter(lane, kernels::kDofs, index, numbers_of(model.dofs[index]));
    scatter(lane, kernels::kDofStates, index,
            kernels::DofStateOf<float>{narrow(dofs[index].position), narrow(dofs[index].speed)});
  }
}

}  // namespace

PackArgs::PackArgs(const Run& run, bool is_monitored)
    : options_(step_options_of(run)),
      body_count_(static_cast<int>(run.model().bodies.size())),
      shape_count_(static_cast<int>(run.model().shapes.size())),
      topology_buffer_(run, is_monitored) {}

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

void write_world(const Lane& lane, const WorldStart& start, bool running) {
  const Model& model = start.run->model();
  write_controls(lane,
                 start.run->controls->at_tick(start.run->clock.controls.tick_at(start.first_step)));
  if (start.is_judged) write_monitor(lane, *start.run);
  write_articulations(lane, start);
  kernels::CountersOf<float> counters{};
  counters.running = running ? 1.0F : 0.0F;
  scatter(lane, kernels::kCounters, 0, counters);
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
  frame.states.resize(run.model().bodies.size());
  frame.dofs.resize(run.model().dofs.size());
  frame.touches.resize(static_cast<std::size_t>(header_of(lane).touch_count));
  frame.awake.resize(lane.layout->state[kernels::kSleep].bytes > 0 ? frame.states.size() : 0);
  const FrameView view =
      read_frame(lane, run.clock.dt, {frame.states, frame.dofs, frame.touches, frame.awake});
  static_cast<FrameInfo&>(frame) = view;
  frame.touches.resize(view.touches.size());
}

ControlTableView track_in(Arena& arena, const ControlTable& table) {
  ControlTableView track = table.track();
  track.all = {arena.borrow(table.dofs), arena.borrow(table.bodies)};
  return track;
}

PackBytes pack_bytes(const Run& run) {
  if (!is_native(run)) return {1e3 * static_cast<double>(run.model().shapes.size()), 0};
  const PackArgs pack(run);
  const kernels::Layout layout =
      kernels::kScalarBackend.plan_memory(pack.args(), 3 * pack.args().shape_count);
  return {static_cast<double>(layout.state_bytes), static_cast<double>(layout.scratch_bytes)};
}

}  // namespace steel_sweep
