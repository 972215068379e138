#include "tests/support/steering.h"

#include "lib/model/builder.h"

namespace steel_sweep::steering {
namespace {

BodySpec box_at(const std::string& name, const Vector& position, const Vector& half,
                const Material& material) {
  BodySpec body;
  body.name = name;
  body.pose.position = position;
  body.has_position = true;
  body.shapes = {{ShapeKind::kBox, half, {}, material}};
  return body;
}

Frame frame_of(Batch& batch, std::size_t world) {
  Frame frame;
  batch.read(world, frame);
  return frame;
}

// Takes one step of a batch of one world, which has taken `step` already.
States step_alone(Batch& batch, const Model& model, int step) {
  const Control control = control_for(model, frame_of(batch, 0));
  batch.set_controls({&control, 1});
  batch.advance(step + 1);
  return frame_of(batch, 0).states;
}

}  // namespace

std::shared_ptr<const Model> model_of(std::size_t world) {
  const double more = 1 + 0.01 * static_cast<double>(world);
  Material material;
  material.density = 300 * more;
  material.mu = 0.6 * more;
  material.gap = 0.01;
  material.kd = 5;
  material.kf = 20;
  ModelBuilder builder(material);
  builder.set_gravity({0, 0, -9.81 / more});
  const int trunk = builder.add_body(box_at("trunk", {0, 0, 0.05}, {0.1, 0.1, 0.05}, material));
  for (const double side : {-1.0, 1.0}) {
    JointSpec hip;
    hip.name = side < 0 ? "rear" : "front";
    hip.type = JointType::kRevolute;
    hip.parent = trunk;
    hip.child_anchor.position = {-0.1 * side, 0, 0};
    DofSpec& dof = hip.dofs.emplace_back();
    dof.direction = {0, -side, 0};
    dof.ke = 10 * more;
    dof.kd = 0.1;
    builder.add_joint(
        builder.add_body(box_at(hip.name, {0.22 * side, 0, 0.05}, {0.1, 0.08, 0.05}, material)),
        hip);
  }
  builder.add_body(box_at("box", {0, 0.5, 0.1}, {0.1, 0.1, 0.1}, material));
  BodySpec paddle = box_at("paddle", {0, 0.72, 0.12}, {0.2, 0.1, 0.1}, material);
  paddle.is_kinematic = true;
  builder.add_body(paddle);
  return std::make_shared<const Model>(builder.finalize());
}

WorldConfig config_for(const Solver& solver) {
  WorldConfig config = default_config(model_of(0), solver);
  Settings softer;  // So that `semi_implicit` is stable with such light links.
  softer.set("joint_attach_kd", 5.0);
  if (solver.name == "semi_implicit") config.options = options_from(solver, softer);
  config.options.dt = 1.0 / 500;
  // Impulses and friction anchors both last from step to step, and a reset must drop both.
  config.options.contact_warmstart = solver.is_steel && solver.is_built_in();
  return config;
}

Control control_for(const Model& model, const Frame& frame) {
  Control control = {std::vector<DofControl>(model.dofs.size())};
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (!model.dofs[dof].is_scalar) continue;
    const auto [position, speed] = frame.dofs[dof];
    control.dofs[dof] = {position + 0.3 - frame.states[0].centre.z, 0.1 * speed, 0.2 * position};
  }
  BodyState paddle = frame.states[kPaddle];
  paddle.velocity = {0, 2 * (frame.states[kBox].centre.y - paddle.centre.y), 0};
  control.bodies = {{kPaddle, paddle}};
  return control;
}

int reset_step_of(std::size_t world) {
  return world % 3 == 1 ? 30 + static_cast<int>(world) / 2 : 0;
}

State state_after_reset(const Model& model, std::size_t world) {
  return {start_states(model, {0.001, 0.002, 7}, static_cast<int>(world))};
}

Histories run_together(const Engine& engine, const WorldConfig& config, std::size_t worlds) {
  const Model& model = *config.model;
  const WorldStart start = {std::make_shared<const WorldConfig>(config),
                            {start_states(model, {}, 0)}};
  const std::unique_ptr<Batch> batch = engine.make_batch(std::vector(worlds, start), 2);
  for (std::size_t world = 1; world < worlds; ++world)
    batch->set_parameters(world, model_of(world));
  batch->advance(0);
  Histories histories(worlds);
  std::vector<Control> controls(worlds);
  for (int step = 0; step < kSteps; ++step) {
    for (std::size_t world = 0; world < worlds; ++world) {
      if (step > 0 && step == reset_step_of(world))
        batch->reset(world, state_after_reset(model, world));
      controls[world] = control_for(model, frame_of(*batch, world));
    }
    batch->set_controls(controls);
    batch->advance(step + 1);
    for (std::size_t world = 0; world < worlds; ++world)
      histories[world].push_back(frame_of(*batch, world).states);
  }
  return histories;
}

Histories run_alone(const Engine& engine, const WorldConfig& config, std::size_t worlds) {
  Histories histories(worlds);
  for (std::size_t world = 0; world < worlds; ++world) {
    const auto own = std::make_shared<WorldConfig>(config);
    own->model = model_of(world);
    const auto run_from = [&](const State& state, int steps) {
      const std::unique_ptr<Batch> batch = engine.make_batch(std::array{WorldStart{own, state}}, 1);
      batch->advance(0);
      for (int step = 0; step < steps; ++step)
        histories[world].push_back(step_alone(*batch, *own->model, step));
    };
    const int reset_step = reset_step_of(world);
    run_from({start_states(*config.model, {}, 0)}, reset_step > 0 ? reset_step : kSteps);
    if (reset_step > 0) run_from(state_after_reset(*config.model, world), kSteps - reset_step);
  }
  return histories;
}

}  // namespace steel_sweep::steering
