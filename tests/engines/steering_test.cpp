// Steering, resetting and changing worlds in a worker.
#include "tests/support/steering.h"
#include "lib/remote/engines.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

double farthest_apart(const steering::Histories& first, const steering::Histories& second) {
  double distance = 0;
  for (std::size_t world = 0; world < first.size(); ++world) {
    for (std::size_t step = 0; step < first[world].size(); ++step) {
      for (std::size_t body = 0; body < first[world][step].size(); ++body)
        distance = std::max(
            distance, length(first[world][step][body].centre - second[world][step][body].centre));
    }
  }
  return distance;
}

TEST(LiveSteering, SteeredAndResetWorldsMoveInABatchAsTheyDoAlone) {
  EngineSetup setup;
  setup.device = "cpu";
  const Engines engines(setup);
  const std::unique_ptr<Engine> engine = engines.beside(make_cpu_engine());
  for (const char* name : {"mujoco", "newton.steel"}) {
    SCOPED_TRACE(name);
    const std::shared_ptr<const Solver> solver = engines.find(name, {});
    const WorldConfig config = steering::config_for(*solver);
    const steering::Histories alone = steering::run_alone(*engine, config, 4);
    EXPECT_LT(farthest_apart(steering::run_together(*engine, config, 4), alone), 2e-6);
    // The comparison above means something only if the parameters and controls affect the motion.
    EXPECT_GT(farthest_apart({alone[0]}, {alone[3]}), 5e-5);
    EXPECT_LT(alone[0].back()[steering::kBox].centre.y, 0.49);
    EXPECT_GT(alone[0].back()[1].centre.z, 0.055);
  }
}

}  // namespace

}  // namespace steel_sweep
