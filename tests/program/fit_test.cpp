// `fit`, on logs that closed forms and a fine integrator of our own make. MuJoCo's are in
// tests/engines.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

constexpr double kDamping = 3, kArmature = 0.5, kFriction = 0.8, kDelay = 0.02;
constexpr std::array<std::pair<const char*, double>, 4> kTruth = {
    {{"joints.cart.damping", kDamping},
     {"joints.cart.armature", kArmature},
     {"joints.cart.friction", kFriction},
     {"joints.cart.delay", kDelay}}};

class Fitting : public Program {
 protected:
  // A 1 kg cart under a drive with ke = 100, in 10 µs steps. It starts in motion, its rows are
  // uneven, and every seventh is a gap.
  static std::string cart_log(unsigned seed, double friction = kFriction) {
    constexpr double kStep = 1e-5;
    std::mt19937 generator(seed);
    std::normal_distribution<double> noise(0, 2e-4);
    const auto target = [](double t) {
      return t < 0 ? 0 : 0.2 * std::sin(2 * t + 1.5 * t * t) / (1 + t * t / 4);
    };
    std::string csv = "t,cart.target,cart.q\n";
    double q = 0.1;
    double speed = -0.5;
    for (int step = 0, row = 0, next = 0; step <= 500000; ++step) {
      const double t = step * kStep;
      if (step == next) {
        csv += fmt::format("{:.5f},{:.6f},{}\n", t, target(t),
                           row % 7 == 6 ? (row % 2 == 0 ? "" : "nan")
                                        : fmt::format("{:.6f}", q + noise(generator)));
        next += 300 + 100 * (row++ % 4);
      }
      const double force =
          100 * (target(t - kDelay) - q) - kDamping * speed - friction * std::tanh(1e4 * speed);
      speed += kStep * force / (1 + kArmature);
      q += kStep * speed;
    }
    return csv;
  }

  Json fit(const std::string& rest, const std::string& scene = "cart.yaml") {
    write("cart.yaml",
          "gravity: [0, 0, 0]\nbodies: [{name: cart, sphere: 0.1, mass: 1, joint: {type: "
          "prismatic, axis: x, ke: 100}}]");
    write("f.yaml", "scene: " + scene + "\n" + rest);
    last = run({"fit", "f.yaml", "--format=json", "--out=out"});
    return last.code <= 1 ? Json::parse(last.out) : Json::object();
  }

  static constexpr const char* kAllFour = R"(
fit:
  joints.cart.damping: {min: 0, max: 10}
  joints.cart.armature: {min: 0, max: 2}
  joints.cart.friction: {min: 0, max: 3}
  joints.cart.delay: {min: 0, max: 0.05}
)";

  Exit last;
};

TEST_F(Fitting, ANoisyUnevenLogWithGapsGivesTheTrueValuesAndRepeats) {
  write("a.csv", cart_log(1));
  write("b.csv", cart_log(2));
  const std::string task =
      std::string("logs: [{file: a.csv}, {file: b.csv, hold_out: true}]") + kAllFour;
  const Json found = fit(task);
  ASSERT_EQ(last.code, 0) << last.err;
  for (const auto& [field, truth] : kTruth) {
    const Json& one = found["parameters"][field];
    EXPECT_NEAR(one["value"], truth, 0.03 * truth) << field;
    EXPECT_TRUE(one["identifiable"]) << field;
  }
  EXPECT_NEAR(found["rms"]["held_out"], 2e-4, 0.5e-4);
  EXPECT_GT(found["rms"]["before"], 0.01);
  EXPECT_EQ(fit(task)["parameters"], found["parameters"]);
  EXPECT_TRUE(exists("out/previous/fitted.yaml"));
  EXPECT_EQ(run({"out/fitted.yaml", "--no-cost"}).code, 0);
}

// Of 80 intervals at 95%, fewer than 70 would hold the truth once in 500 times.
TEST_F(Fitting, TheIntervalsHoldTheTruth) {
  int held = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    write("a.csv", cart_log(seed));
    const Json found = fit(std::string("logs: [a.csv]") + kAllFour);
    for (const auto& [key, truth] : kTruth) {
      const Json& one = found["parameters"][key];
      EXPECT_LT(one["high"].get<double>() - one["low"].get<double>(), 0.1 * truth) << key;
      held += one["low"] <= truth && one["high"] >= truth ? 1 : 0;
    }
  }
  EXPECT_GE(held, 70);
}

TEST_F(Fitting, ItNamesWhatTheLogCannotShowAndWhatSitsOnABound) {
  write("a.csv", cart_log(3, 0));
  const Json values = fit(R"(
logs: [a.csv]
set: {joints.cart.armature: 0.5, joints.cart.delay: 0.02}
fit:
  joints.cart.damping: {min: 0, max: 10}
  joints.cart.kd: {min: 0, max: 10}
  joints.cart.effort_limit: {min: 500, max: 900}
)")["parameters"];
  EXPECT_FALSE(values["joints.cart.effort_limit"]["identifiable"]);
  EXPECT_TRUE(values["joints.cart.effort_limit"]["confused_with"].empty());
  EXPECT_FALSE(values["joints.cart.kd"]["identifiable"]);
  EXPECT_EQ(values["joints.cart.kd"]["confused_with"], Json::array({"joints.cart.damping"}));
  EXPECT_TRUE(has(file("out/fitted.yaml"), "# joints.cart.effort_limit"));

  const Json bounded =
      fit("logs: [a.csv]\nset: {joints.cart.armature: 0.5, joints.cart.delay: 0.02}\n"
          "fit: {joints.cart.damping: {min: 0, max: 2}}");
  EXPECT_TRUE(bounded["parameters"]["joints.cart.damping"]["on_bound"]);
  EXPECT_TRUE(has(file("out/fitted.yaml"), "the model lacks something"));
}

TEST_F(Fitting, ADropoutIsNotSimulatedAcross) {
  std::string csv = cart_log(4);
  for (const char* second : {"1", "3"}) {
    const std::size_t from = csv.find(fmt::format("\n{}.2", second));
    csv.erase(from, csv.find(fmt::format("\n{}.6", second)) - from);
  }
  write("a.csv", csv);
  const Json found = fit(std::string("logs: [a.csv]") + kAllFour);
  for (const auto& [key, truth] : kTruth)
    EXPECT_NEAR(found["parameters"][key]["value"], truth, 0.03 * truth) << key;
  EXPECT_TRUE(found["warnings"].empty());
}

TEST_F(Fitting, AFitThatMissesItsLogOrTheHeldOutOneFails) {
  write("a.csv", cart_log(5));
  write("b.csv", cart_log(5, 3));
  fit(std::string("logs: [a.csv, {file: b.csv, hold_out: true}]") + kAllFour);
  EXPECT_EQ(last.code, 1);
  EXPECT_TRUE(has(last.out, "do not carry over"));
  fit(std::string("method: local\nlogs: [{file: a.csv, scale: {cart.q: 57.3}}]") + kAllFour);
  EXPECT_EQ(last.code, 1);
  EXPECT_TRUE(has(last.out, "mean nothing")) << last.out;
}

// A box that is thrown at v slides v·t - μ·g·t²/2, until it stops.
TEST_F(Fitting, ASlidingBoxGivesItsFriction) {
  std::string csv = "t,box.x\n";
  for (int row = 0; row <= 100; ++row) {
    const double t = std::min(0.01 * row, 2 / (0.3 * 9.81));
    csv += fmt::format("{},{:.5f}\n", 0.01 * row, 2 * t - 0.3 * 9.81 * t * t / 2);
  }
  write("slide.csv", csv);
  const Json found =
      fit("logs: [slide.csv]\nfit: {material.mu: {min: 0.05, max: 1}}",
          "{ground: true, bodies: [{name: box, box: [0.2, 0.2, 0.02], position: [0, 0, 0.02]}]}");
  ASSERT_EQ(last.code, 0) << last.err;
  EXPECT_NEAR(found["parameters"]["material.mu"]["value"], 0.3, 0.003);
  EXPECT_TRUE(found["global"]);
}

TEST_F(Fitting, AnotherSolversRunOrAReplayIsALog) {
  const std::string common =
      "set: {dt: 0.001, duration: 1, joints.cart.target: 0.1}\nfit: {joints.cart.kd: {min: 0, max: "
      "20}}\n";
  Json found = fit(common + "logs: [{solver: featherstone, set: {dt: 0.0001, joints.cart.kd: 6}}]");
  ASSERT_EQ(last.code, 0) << last.err;
  // An implicit step adds a damping of dt·ke.
  EXPECT_NEAR(found["parameters"]["joints.cart.kd"]["value"], 6 - 0.1, 0.05);
  ASSERT_EQ(run({"cart.yaml", "--set=dt=0.001", "--set=duration=1", "--set=joints.cart.target=0.1",
                 "--set=joints.cart.kd=4", "--out=old", "--no-cost"})
                .code,
            0);
  found = fit(common + "logs: [{replay: old/replay.json}]");
  ASSERT_EQ(last.code, 0) << last.err;
  EXPECT_NEAR(found["parameters"]["joints.cart.kd"]["value"], 4, 0.02);
}

TEST_F(Fitting, AUrdfGetsItsElementsAndThePageEscapesNames) {
  write("<b>.csv", contents_of(source_path("sweeps/fit/waves.csv")));
  fit("logs: [<b>.csv]\nset: {joints.*.ke: 25, joints.*.kd: 0.3}\nmethod: local\nfit: "
      "{joints.hip.damping: {min: 0, max: 1}}",
      source_path("sweeps/fit/leg.urdf"));
  EXPECT_TRUE(has(file("out/fitted.xml"), "<joint name=\"hip\">"));
  EXPECT_TRUE(has(file("out/report.html"), "&lt;b&gt;.csv"));
  EXPECT_FALSE(has(file("out/report.html"), "<b>"));
}

TEST_F(Fitting, BadInputIsRefusedWithItsCause) {
  write("a.csv", cart_log(1));
  write("short.csv", file("a.csv").substr(0, file("a.csv").find("\n0.1")));
  write("commands.csv", "t,cart.target\n0,0\n1,1\n");
  for (const auto& [task, cause] : std::vector<std::pair<std::string, std::string>>{
           {"logs: [a.csv]\nfit: {joints.cart.damping: {min: 1, max: 1}}", "`min` must be less"},
           {"logs: [a.csv]\nfit: {joints.cart.dampng: {min: 0, max: 1}}", "damping"},
           {"logs: [a.csv]\nfit: {joints.cart.kd: {min: 0, max: 1, scale: log}}",
            "cannot reach zero"},
           {std::string("logs: [{file: a.csv, hold_out: true}]") + kAllFour, "no log to fit"},
           {std::string("logs: [short.csv]") + kAllFour, "too short"},
           {std::string("logs: [{file: a.csv, scale: {t: 1000}}]\nset: {dt: 0.1, fps: 1}") +
                kAllFour,
            "milliseconds"},
           {std::string("logs: [commands.csv]") + kAllFour, "no column of measurements"}}) {
    fit(task);
    EXPECT_EQ(last.code, 2) << task;
    EXPECT_TRUE(has(last.err, cause)) << last.err;
  }
}

// The cart stays at 0 while the log rises to 0.3, so the error's root mean square is 0.3/√3.
TEST_F(Fitting, ALogErrorIsTheDistanceFromTheLog) {
  write("a.csv", "t,cart.force,cart.q\n0,0,0\n0.4,0,\n0.5,0,0.15\n1,0,0.3\n");
  write("s.yaml",
        "trajectory: {file: a.csv}\nbodies: [{name: cart, sphere: 0.1, joint: {type: prismatic, "
        "axis: x}}]\n"
        "metrics: {e: {kind: log_error}, most: {kind: log_error, reduce: max}}");
  const Names words = {"s.yaml", "--format=json", "--no-cost", "--set=dt=0.001"};
  const Json metrics = Json::parse(run(words).out)["runs"][0]["metrics"];
  EXPECT_NEAR(metrics["e"], 0.3 / std::sqrt(3), 2e-4);
  EXPECT_NEAR(metrics["most"], 0.3, 1e-6);
  write("a.csv", "t,cart.force\n0,0\n1,0\n");
  EXPECT_TRUE(has(run(words).err, "no logged `cart.q`"));
}

}  // namespace
}  // namespace steel_sweep
