// Whatever a valid scene holds, no solver crashes, and none calls a non-finite state `ok`.
#include <fmt/core.h>

#include <random>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// Sizes, masses and speeds span many orders, so that plenty of the runs blow up.
class SceneMaker {
 public:
  explicit SceneMaker(unsigned seed) : random_(seed) {}

  std::string scene() {
    std::string text = fmt::format("duration: 0.3\nground: {}\nbodies:\n", chance(0.8));
    if (chance(0.3))
      text += fmt::format(
          "- {{type: static, heightfield: {{size: [1, 1], cells: [4, 4], height: {} * x * y}}}}\n",
          between(-1, 1));
    const auto count = static_cast<int>(between(1, 7));
    for (int index = 0; index < count; ++index) {
      const std::string shape = form();
      const std::string place = fmt::format("position: {}, ", vector(chance(0.1) ? 0 : 0.4));
      const std::string turn = vector(3);
      text += fmt::format("- {{name: b{}, {}, {}rpy: {}, ", index, shape, place, turn);
      text += fmt::format("density: {}, ", decades(-1, 7));
      text += fmt::format("mu: {}, ", chance(0.2) ? 0 : decades(-2, 1));
      text += (chance(0.5) ? joint(index) : "velocity: " + vector(decades(-2, 4))) + "}\n";
    }
    return text;
  }

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  bool chance(double share) { return between(0, 1) < share; }
  double decades(double low, double high) { return std::pow(10, between(low, high)); }
  std::string pick(const Names& words) { return words[random_() % words.size()]; }

  std::string vector(double bound) {
    const Vector v = {between(-bound, bound), between(-bound, bound), between(-bound, bound)};
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
  }

  std::string form() {
    const Vector s = {decades(-2.5, 0), decades(-2.5, 0), decades(-2.5, 0)};
    return fmt::format(
        fmt::runtime(pick({"sphere: {0}", "box: [{0}, {1}, {2}]", "capsule: [{0}, {1}]",
                           "cylinder: [{0}, {1}]", "cone: [{0}, {1}]", "ellipsoid: [{0}, {1}, {2}]",
                           "hull: [[0, 0, 0], [{0}, 0, 0], [0, {1}, 0], [0, 0, {2}]]"})),
        s.x, s.y, s.z);
  }

  std::string joint(int index) {
    const std::string type = pick({"revolute", "prismatic", "ball", "fixed"});
    std::string text =
        fmt::format("joint: {{type: {}, parent: {}", type,
                    index == 0 || chance(0.3) ? "world" : fmt::format("b{}", index - 1));
    if (type == "revolute" || type == "prismatic") {
      text += ", limits: [-1, 1], target: 0.5, axis: " + vector(1);
      for (const char* gain : {"ke", "kd", "stiffness"})
        text += fmt::format(", {}: {}", gain, chance(0.4) ? 0 : decades(-2, 8));
    }
    return text + "}";
  }

  std::mt19937 random_;
};

TEST(RandomScenes, NeverPassAfterBlowingUpOrRunningAway) {
  Names names;
  for (const Solver& solver : solvers()) names.push_back(solver.name);
  std::array<int, 2> counts{};
  for (unsigned seed = 0; seed < (kIsSanitized ? 60U : 300U); ++seed) {
    const std::string scene = SceneMaker(seed).scene();
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, scene));
    const Outcome outcome = run_text(scene, {"solver=" + join(names, ",")});
    for (std::size_t run = 0; run < names.size(); ++run) {
      ASSERT_NE(outcome.status(run), Status::kError) << outcome.message(run);
      ++counts.at(outcome.passed(run) ? 1 : 0);
      if (!outcome.passed(run)) continue;
      // Step again without a monitor, since a replay repeats the last finite pose.
      const Frame end = frame_after(outcome.plan.runs[run], outcome.plan.runs[run].clock.steps);
      EXPECT_FALSE(end.blown_up) << names[run];
      for (const BodyState& state : end.states)
        EXPECT_LE(length(state.velocity), outcome.plan.runs[run].settings.number("runaway_speed"))
            << names[run];
    }
  }
  EXPECT_GT(std::ranges::min(counts), 30);
}

}  // namespace
}  // namespace steel_sweep
