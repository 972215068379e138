// Steering, resetting and changing the worlds of a batch.
#include "lib/model/builder.h"
#include "lib/sim/contact_query.h"
#include "tests/support/steering.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

TEST(Batch, SixtyFourWorldsThatAreSteeredAndResetHaveTheBitsOfEachAlone) {
  for (const Solver& solver : solvers()) {
    SCOPED_TRACE(solver.name);
    const WorldConfig config = steering::config_for(solver);
    const steering::Histories alone = steering::run_alone(*make_cpu_engine(1), config, 64);
    for (const int lanes : available_lanes())
      EXPECT_TRUE(steering::run_together(*make_cpu_engine(lanes), config, 64) == alone)
          << lanes << " lanes";

    // The task does something, the worlds differ, and a reset takes the paddle back.
    const auto y_of = [&](std::size_t body, std::size_t world, int step) {
      return at(alone[world], step)[body].centre.y;
    };
    EXPECT_LT(y_of(steering::kBox, 0, steering::kSteps - 1), 0.49);
    EXPECT_GT(alone[0].back()[1].centre.z, 0.055);
    EXPECT_NE(alone[0].back(), alone[3].back());
    const int reset_step = steering::reset_step_of(61);
    EXPECT_GT(y_of(steering::kPaddle, 61, reset_step),
              y_of(steering::kPaddle, 61, reset_step - 1) + 0.005);
  }
}

TEST(Batch, AResetWorldForgetsItsContactsUnderEveryOption) {
  const Plan plan = make_plan(source_path("tests/data/every-option.yaml"), {"worlds=1"});
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  for (const steel_sweep::Run& run : plan.runs) {
    WorldConfig config = config_of(run);
    // A shuffled order and a table of controls both follow the batch's count of steps.
    if (config.options.contact_order == ContactOrder::kShuffled) continue;
    config.controls = std::make_shared<const ControlTable>(holding(run.controls->at_tick(0)));
    const WorldStart start = {std::make_shared<const WorldConfig>(config), start_of(run, 0)};
    const std::unique_ptr<Batch> batch = engine->make_batch(std::vector(3, start), 1);
    const int steps =
        20 * config.options.collide_every * config.options.update_mass_matrix_interval;
    Frame first;
    batch->advance(steps);
    batch->read(1, first);
    batch->reset(1, start.state);
    batch->advance(2 * steps);
    Frame again;
    batch->read(1, again);
    EXPECT_TRUE(again.states == first.states && again.dofs == first.dofs) << run.label;
  }
}

std::shared_ptr<const Model> flywheel(double inertia) {
  BodySpec wheel;
  wheel.mass = 1;
  wheel.inertia = Tensor{{{inertia, 0, 0}, {0, inertia, 0}, {0, 0, inertia}}};
  JointSpec axle;
  axle.type = JointType::kRevolute;
  axle.dofs.emplace_back();
  ModelBuilder builder;
  builder.add_joint(builder.add_body(wheel), axle);
  return std::make_shared<const Model>(builder.finalize());
}

std::unique_ptr<Batch> batch_of(const WorldConfig& config, std::size_t worlds) {
  const WorldStart start = {std::make_shared<const WorldConfig>(config),
                            {start_states(*config.model, {}, 0)}};
  return make_cpu_engine()->make_batch(std::vector(worlds, start), 1);
}

// ω = τ·t / I
TEST(Batch, EachWorldAcceleratesByItsOwnTorqueAndInertia) {
  const std::unique_ptr<Batch> batch = batch_of(default_config(flywheel(0.5)), 3);
  batch->set_parameters(2, flywheel(2));
  batch->set_controls(std::vector<Control>{{{{.force = 1}}}, {{{.force = -3}}}, {{{.force = 1}}}});
  batch->advance(240);
  for (const auto& [world, speed] : {std::pair<std::size_t, double>{0, 2}, {1, -6}, {2, 0.5}}) {
    Frame frame;
    batch->read(world, frame);
    EXPECT_NEAR(frame.dofs[0].speed, speed, 1e-4);
  }
}

TEST(Batch, AResetRevivesAWorldThatBlewUp) {
  const WorldConfig config = default_config(flywheel(0.5));
  const std::unique_ptr<Batch> batch = batch_of(config, 2);
  batch->set_controls(std::vector<Control>{{{{.force = 1e30}}}, {{{}}}});
  batch->advance(5);
  Frame frame;
  batch->read(0, frame);
  ASSERT_TRUE(frame.blown_up);
  batch->set_controls(std::vector<Control>(2, {{{}}}));
  batch->reset(0, {start_states(*config.model, {}, 0), {{0.25, 1}}});
  batch->advance(245);
  batch->read(0, frame);
  EXPECT_FALSE(frame.blown_up);
  EXPECT_NEAR(frame.dofs[0].position, 1.25, 1e-4);
}

TEST(Batch, RefusesWhatDoesNotFit) {
  WorldConfig config = default_config(flywheel(0.5));
  config.options.collide_every = 4;
  const State start = {start_states(*config.model, {}, 0)};
  const std::unique_ptr<Batch> batch = batch_of(config, 2);
  EXPECT_THROW(batch->set_controls(std::vector<Control>(1, {{{}}})), std::invalid_argument);
  EXPECT_THROW(batch->set_controls(std::vector<Control>(2)), std::invalid_argument);
  EXPECT_THROW(batch->set_parameters(0, steering::model_of(0)), std::invalid_argument);
  EXPECT_THROW(batch->reset(2, start), std::invalid_argument);
  EXPECT_THROW(batch->reset(0, {}), std::invalid_argument);
  batch->advance(6);
  EXPECT_THROW(batch->reset(0, start), std::invalid_argument);
  batch->advance(8);
  EXPECT_NO_THROW(batch->reset(0, start));
}

}  // namespace

}  // namespace steel_sweep
